(* An array that no machine can hold raises Out_of_memory, which can be caught. *)
let size length =
  match Array.make length 0.5 with
  | array -> string_of_int (Array.length (Sys.opaque_identity array))
  | exception Out_of_memory -> "Out_of_memory"
  | exception Invalid_argument text -> text

let () = List.iter (fun length -> print_endline (size length)) [ 10; 1 lsl 50; max_int; 100_000 ]
