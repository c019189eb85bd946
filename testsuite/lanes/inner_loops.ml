(* Loops for the pass `vectors`, at lengths around those of a vector, and with each reason to stop. *)

let show (a : int array) = Printf.printf "%d " (Array.fold_left (fun h x -> (h * 31) + x) 0 a)
let attempt f = try f () with Invalid_argument _ -> print_string "out "
let numbers n = Array.init n (fun i -> ((i * i * 37) + 11) mod 101)

(* The write is [lead] elements ahead of the read, in what may be the same array. *)
let[@inline never] shift (a : int array) b lead last =
  for i = 10 to last do b.(i + lead) <- a.(i) + 1 done

(* The element at [k] changes on the way. *)
let[@inline never] relax (row : int array) k =
  for j = 0 to Array.length row - 1 do
    if row.(k) - 7 < row.(j) then row.(j) <- row.(k) - 7
  done

let[@inline never] place_of_least (a : int array) =
  let best = ref 0 in
  for i = 1 to Array.length a - 1 do if a.(i) < a.(!best) then best := i done;
  !best

let[@inline never] rec find (a : int array) x i = if a.(i) = x then i else find a x (i + 1)

let[@inline never] edit_row (above : int array) (row : int array) (text : int array) letter =
  for j = 1 to Array.length row - 1 do
    let change = above.(j - 1) + if text.(j) = letter then 0 else 1 in
    row.(j) <- min change (1 + min above.(j) row.(j - 1))
  done

let[@inline never] remainders (a : int array) factor modulus =
  for i = Array.length a - 1 downto 0 do a.(i) <- (a.(i) * factor mod modulus) + (factor / (i + 1)) done

let[@inline never] series n =
  let sum = ref 0. in
  for i = 1 to n do sum := !sum +. (1. /. sqrt (float i)) done;
  !sum

let[@inline never] smooth_ring (a : int array) b =
  let n = Array.length a in
  for i = 0 to n - 1 do
    let sum = ref 0 in
    for step = -1 to 1 do sum := !sum + a.((i + step + n) mod n) done;
    b.(i) <- !sum
  done

let[@inline never] shout (text : bytes) =
  for i = 0 to Bytes.length text - 1 do
    if Bytes.get text i = '.' then Bytes.set text i '!'
  done

open Bigarray

let[@inline never] halve (a : (float, float32_elt, c_layout) Array1.t) (b : (float, float32_elt, c_layout) Array1.t) =
  for i = 0 to Array1.dim b - 1 do b.{i} <- (a.{i} *. 0.5) +. 0.1 done

let try_length n =
  List.iter
    (fun lead ->
      let a = numbers (n + 20) in
      attempt (fun () -> shift a a lead (n + 11));
      attempt (fun () -> shift a (numbers n) lead n);
      show a)
    [ -9; -1; 0; 1; 7; 8; 9 ];
  let row = numbers n in
  relax row (n / 2);
  show row;
  Printf.printf "%d " (place_of_least (Array.init n (fun i -> abs (i - (2 * n / 3)) lxor 5)));
  attempt (fun () -> Printf.printf "%d " (find (Array.init n (fun i -> i)) 60 0));
  List.iter
    (fun base ->
      let row = Array.make n base in
      edit_row (Array.map (fun x -> base + (x / 9)) (numbers n)) row (Array.map (fun x -> x land 3) (numbers n)) 2;
      show row)
    [ 0; -50; max_int - 8 ];
  List.iter
    (fun (factor, modulus) -> let a = numbers n in remainders a factor modulus; show a)
    [ (3, 7); (1 lsl 55, 1_000_000_007); (1 lsl 55, 3); (-5, 11); (max_int / 100, max_int) ];
  let ring = Array.make n 0 in
  smooth_ring (numbers n) ring;
  show ring;
  let text = Bytes.init n (fun i -> "ab.cd".[i mod 5]) in
  shout text;
  shout (Bytes.unsafe_of_string "a constant with no full stop, which is long enough to fill a whole vector");
  let whole = Array1.init float32 c_layout (n + 9) float in
  List.iter (fun start -> halve whole (Array1.sub whole start n)) [ 0; 3; 9 ];
  Printf.printf "%h %h %s\n" (series n) whole.{n} (Bytes.to_string text)

let () = List.iter try_length [ 1; 8; 9; 16; 33; 64; 107 ]
