(* A value that is passed off as [()] is still there when it is cast back. *)
let run (f : unit -> unit) : unit = let r = f () in print_string "ran "; r
let () = print_endline (Obj.magic (run (Obj.magic (fun () -> "kept"))))

type 'a output = { write : string -> unit; close : unit -> 'a }
let close_any (output : unit output) : unit = match output.close () with result -> print_string "closed "; result
let close (output : 'a output) : 'a = Obj.magic (close_any (Obj.magic output))

let () =
  let buffer = Buffer.create 1 and table = Hashtbl.create 1 in
  let text = { write = Buffer.add_string buffer; close = (fun () -> Buffer.contents buffer) } in
  List.iter (fun word -> text.write word; Hashtbl.replace table word ()) [ "a"; "b"; "a" ];
  at_exit (fun () -> Format.printf "@[%d@]@." (Hashtbl.length table));
  (try Array.iter (fun () -> raise Exit) [| (); () |] with Exit -> Lazy.force (lazy (print_string "lazy ")));
  Printf.printf "%s\n" (close text);
  Printf.printf "%g\n" (close { write = ignore; close = (fun () -> 2.5) })
