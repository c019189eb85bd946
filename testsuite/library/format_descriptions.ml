(* The description of a tag or a box is itself a format. *)
let () =
  Format.set_mark_tags true;
  Format.printf "@{<@@>a@} @{<x@@%dy@%%>b@}@." 1;
  Format.printf "@{<a@ b@,c>d@} @{<a@\nb>c@} @{<a@.b%!c>d@}@.";
  Format.printf "@{<%a@@%t>a@} @{<@[a@ b@]>c@} @{<@x>y@}@." Format.pp_print_int 3 ignore;
  print_endline (Format.sprintf "@[<v %s%!>a@ b@]" "1");
  Printf.printf "@{<@@%d@ >a@}\n" 1
