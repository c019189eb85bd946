(* The elements that a Dynarray has room for, but does not use, survive Marshal. *)
let () =
  let names = Dynarray.create () in
  Dynarray.add_last names (String.make 2 'a');
  let copy : string Dynarray.t = Marshal.from_string (Marshal.to_string names []) 0 in
  Dynarray.add_last copy "b";
  Dynarray.iter print_endline copy
