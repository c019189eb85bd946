(* Float, Complex and the sized integers on every pair of edge values. *)

(* Each section prints its first lines, and a digest of all of them. *)
let lines = Buffer.create 4096
let count = ref 0

let note line =
  if !count < 12 then print_endline line;
  incr count;
  Buffer.add_string lines line;
  Buffer.add_char lines (Char.chr 10)

let section name =
  print_endline (name ^ ": " ^ Digest.to_hex (Digest.string (Buffer.contents lines)));
  Buffer.clear lines;
  count := 0

let pairs values f = List.iter (fun x -> List.iter (f x) values) values
let show x = if Float.is_nan x then "nan" else Printf.sprintf "%h" x
let floats list = note (String.concat " " (List.map show list))
let guard f = try f () with Division_by_zero -> "by zero"

let () =
  let edges = [ 2.5; -0.0; 0.0; -1.5; 0.49999999999999994; 7.0; 5e-324; -1e300; infinity; neg_infinity; nan ] in
  List.iter
    (fun x ->
      let open Float in
      floats [ round x; trunc x; succ x; pred x; fst (modf x); snd (modf x); fst (frexp x); ldexp x 3; Int32.(float_of_bits (bits_of_float x)) ];
      note (Printf.sprintf "%d %b %b %b %b %d %d" (snd (frexp x)) (is_integer x) (is_finite x) (is_infinite x) (sign_bit x) (hash x)
        (match classify_float x with FP_normal -> 0 | FP_subnormal -> 1 | FP_zero -> 2 | FP_infinite -> 3 | FP_nan -> 4)))
    edges;
  pairs edges (fun x y ->
      let open Float in
      floats [ min x y; max x y; min_num x y; max_num x y; fst (min_max x y); snd (min_max_num x y); rem x y; copy_sign x y; fma x y 1.; of_int (compare x y) ]);
  section "floats";
  pairs [ 3.0; -0.25; 0.0; 1e200 ] (fun re im ->
      let open Complex in
      let z = { re; im } and w = { re = im +. 1.; im = 2. } in
      List.iter (fun z -> floats [ z.re; z.im ]) [ mul z w; div w z; inv z; sqrt z; sub (neg z) (conj w) ];
      note (Printf.sprintf "%.12g %.12g" (Float.abs (pow w i).re) (norm z +. arg z)));
  section "complex";
  let edges = [ 7L; -1L; 0L; 1L; -7L; 0x7FFFFFFFL; 0x80000000L; 0x4000000000000000L; Int64.max_int; Int64.min_int ] in
  pairs edges (fun a b ->
      Int64.(
        note (guard (fun () -> Printf.sprintf "%Ld %Ld %Ld %Ld" (div a b) (rem a b) (unsigned_div a b) (unsigned_rem a b)));
        note (Printf.sprintf "%Ld %Ld %Ld %d %d %d" (mul a b) (abs (lognot a)) (max a (pred b)) (unsigned_compare a b) (hash a)
          (Option.value (unsigned_to_int a) ~default:(-1))));
      let n = Int64.to_nativeint a and a = Int64.to_int32 a and b = Int64.to_int32 b in
      Int32.(
        note (guard (fun () -> Printf.sprintf "%ld %ld %ld %ld" (div a b) (rem a b) (unsigned_div a b) (unsigned_rem a b)));
        note (Printf.sprintf "%ld %ld %ld %d %d %d" (mul a b) (shift_right_logical a 3) (shift_left b 5) (unsigned_compare a b) (hash a)
          (Option.get (unsigned_to_int a))));
      note Nativeint.(to_string (shift_right (succ n) 1) ^ " " ^ string_of_int (hash n)));
  section "integers";
  let array = Float.Array.init 5 (fun index -> float (index * 7 mod 5)) in
  Float.Array.sort compare array;
  floats Float.Array.(to_list (append (map sqrt array) (sub array 1 2)));
  section "arrays"
