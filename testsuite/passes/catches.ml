let total () = try read_int () with Failure _ -> 0
let () = if Sys.opaque_identity false then print_int (total ())
