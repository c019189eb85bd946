(* Parts of Array, Float and Sys that few programs use. *)
module Number = Sys.Immediate64.Make (Int) (Int64)

let five : Number.t = match Number.repr with Immediate -> 5 | Non_immediate -> 5L
let () = print_endline (match Number.repr with Immediate -> string_of_int five | Non_immediate -> "boxed")

let () =
  let floats = Array.Floatarray.create 2 in
  Array.Floatarray.set floats 0 1.5;
  Array.Floatarray.unsafe_set floats 1 nan;
  let open Float.ArrayLabels in
  let doubled = map floats ~f:(fun x -> 2. *. x) in
  Printf.printf "%g %d %b %b\n" (get doubled 0) (length (sub doubled ~pos:1 ~len:1))
    (mem nan ~set:doubled) (mem_ieee nan ~set:doubled);
  Array.iter print_endline (map_to_array (init 2 ~f:float_of_int) ~f:string_of_float)

let () =
  Sys.enable_runtime_warnings true;
  let settings = String.split_on_char ',' (Sys.runtime_parameters ()) in
  List.iter (fun setting -> print_char setting.[0]) settings;
  print_endline (List.nth settings 13)
