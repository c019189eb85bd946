(** How long a line of output may be. *)
let width () =
  if not (Unix.isatty Unix.stdout) then max_int
  else Option.value (Option.bind (Sys.getenv_opt "COLUMNS") int_of_string_opt) ~default:120
