(* Rounds that run side by side still print, store and fail in their own order. *)
let escape limit c =
  let z = ref 0. and count = ref 0 in
  while !count < limit && !z < 4. do z := !z *. !z +. c; incr count done;
  !count

let n = Sys.opaque_identity 45
let limits = Array.init 38 (fun i -> 10 + i)
let show a = Array.iter (Printf.printf "%d ") a; print_newline ()

let () =
  let out = Array.make n 0 in
  (try for i = 0 to n - 1 do out.(i) <- escape limits.(i) (0.5 -. float i /. 150.) done
   with Invalid_argument _ -> print_endline "past the limits");
  show out;
  (try for i = n downto 0 do Printf.printf "%d " (escape 30 (float i /. 90.) / (i - 7)) done
   with Division_by_zero -> print_endline "zero")

(* The array that is written is, the second time, the one that is read. *)
let[@inline never] pull source target =
  for i = 0 to Array.length target - 1 do
    let force = ref 0. in
    for j = 0 to Array.length source - 1 do
      if j <> i then force := !force +. 1. /. (source.(j) -. source.(i) +. 0.25)
    done;
    target.(i) <- !force
  done

let () =
  let a = Array.init n float and b = Array.make n 0. in
  pull a b;
  pull b b;
  Printf.printf "%h %h\n" b.(3) b.(n - 1)

(* A search never sees the rounds after its last, which here would not end. *)
let rec steps n count = if n = 1 then count else steps (if n land 1 = 0 then n / 2 else 3 * n + 1) (count + 1)
let rec search start sum = match steps start 0 with 0 -> sum | more -> search (start - 1) (sum + more)
let () = Printf.printf "%d\n" (search (Sys.opaque_identity 158) 0)

let () =
  let odd = [| nan; infinity; -1e19; 4.7e18; -0.9; 2.5 |] and sum = ref 0 in
  for i = 0 to n do
    let x = ref odd.(i mod 6) in
    for j = 1 to i land 7 do x := !x *. 1.01 +. float (j * (i - 20) * 1234567890123457) done;
    sum := !sum * 3 + truncate !x + (max_int - i) / (i + 3) + (i - 30) mod (i + 1)
  done;
  Printf.printf "%d\n" !sum

(* A sum that is kept in an array, which the second time is also a row that it reads. *)
let[@inline never] add_columns rows sums =
  for j = 0 to n - 1 do
    for k = 0 to n - 1 do sums.(j) <- sums.(j) +. rows.(k).(j) /. rows.(j).((j + k) mod n) done
  done

let () =
  let rows = Array.init n (fun i -> Array.init n (fun j -> float (i + j + 1))) and sums = Array.make n 1. in
  add_columns rows sums;
  add_columns rows rows.(20);
  Printf.printf "%h %h %h\n" sums.(40) rows.(20).(5) rows.(20).(40)
