(* A runtime beside the program is the one that it opens, and may use the old name of Stdlib. *)
open MiniMLRuntime
let () = print_byte 65; Pervasives.print_newline ()
