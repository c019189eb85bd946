(* A remainder of a sum is first tried with no division. *)
let edges = [ min_int; min_int / 2; -7; -1; 1; 2; 7; max_int / 2; (max_int / 2) + 1; max_int ]

let () =
  List.iter
    (fun divisor ->
      let hash = ref 0 in
      List.iter
        (fun start ->
          for step = -15 to 15 do
            hash := (!hash * 31) + ((start + step) mod divisor)
          done)
        (Sys.opaque_identity edges);
      Printf.printf "%d\n" !hash)
    (Sys.opaque_identity edges)
