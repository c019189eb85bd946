(* Work that is done ahead of its turn must not see stale memory, nor fail before its effects. *)
let n = Sys.opaque_identity 30
let matrix rows = Array.init n (fun i -> Array.init (rows i) (fun j -> float (((i * 7) + (j * 3)) mod 11) /. 64.))
let show m = Printf.printf "%h\n" (Array.fold_left (Array.fold_left ( +. )) 0. m)

let[@inline never] multiply a b c =
  for i = 0 to n - 1 do
    for j = 0 to n - 1 do
      let sum = ref 0. in
      for k = 0 to n - 1 do sum := !sum +. (a.(i).(k) *. b.(k).(j)) done;
      c.(i).(j) <- !sum
    done
  done

let attempt a b c =
  (try multiply a b c with Invalid_argument message -> print_endline message);
  show c

let () =
  let square () = matrix (fun _ -> n) in
  attempt (square ()) (square ()) (square ());
  (let a = square () in attempt a (square ()) a);
  (let b = square () in attempt (square ()) b b);
  attempt (square ()) (matrix (fun i -> if i = 20 then 18 else n)) (square ());
  attempt (square ()) (square ()) (matrix (fun i -> n - i))

(* The inner loop is skipped in some rounds, and would divide by zero or never end in those. *)
let () =
  let total = ref 0 in
  for d = n downto -n do
    if d > 0 && d mod 5 <> 0 then begin
      let rec go k x = if k > 400 then x else go (k + d) (((x * 31) + (k / d)) mod 1009) in
      total := (!total * 3) + go 0 d
    end
  done;
  Printf.printf "%d\n" !total

(* Counters at the ends of the ints. *)
let[@inline never] fill a first last shift =
  let i = ref first in
  try while !i <= last do a.(!i - shift) <- !i land 7; incr i done with Invalid_argument _ -> print_string "stop "

let () =
  List.iter
    (fun (first, last, shift) ->
      let a = Array.make 20 9 in
      fill a first last shift;
      Array.iter print_int a;
      print_newline ())
    [ (0, 19, 0); (0, 20, 0); (-1, 5, 0); (5, 4, 0); (max_int - 9, max_int, max_int - 9); (min_int, min_int + 15, min_int) ]

(* The pointer in a flat variant is an array in only one of its cases. *)
type source = Rows of int array array | Text of string | Nothing

let[@inline never] total source =
  let sum = ref 0 in
  for i = 0 to n - 1 do
    match source with
    | Rows rows -> sum := !sum + rows.(1).(i)
    | Text text -> sum := !sum + Char.code text.[i]
    | Nothing -> incr sum
  done;
  !sum

let () =
  List.iter
    (fun source -> Printf.printf "%d\n" (total source))
    [ Rows (Array.make_matrix 2 n 3); Text (String.make n '\255'); Nothing ]
