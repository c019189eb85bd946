(* Wherever a handler could catch Failure, reading is OCaml's: a whole line must be one number. *)
let attempt read = print_endline (match read () with text -> text | exception Failure why -> why)
let helper () = string_of_int (read_int ())
let readers = [| read_float |]
let curried _ () = read_int ()
let () =
  attempt helper; attempt helper; attempt helper;
  attempt (fun () -> string_of_float (readers.(0) ()));
  attempt (fun () -> string_of_float (readers.(0) ()));
  let waiting = curried 1 in
  print_int (try waiting () with _ -> -1)
