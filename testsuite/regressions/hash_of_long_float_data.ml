(* The hash stops after ten numbers, even in the middle of an array or a record of floats. *)
type point = { x : float; y : float }

let show value = Printf.printf "%d\n" (Hashtbl.hash value)
let () = List.iter (fun length -> show (Array.init length float)) [9; 10; 11; 300]
let () = show (1, 2, Array.init 20 float)
let () = show (1, 2, 3, 4, 5, 6, 7, 8, 9, { x = 1.; y = 2. })
