(* Names by which C finds values, with [caml_named_value]. *)

open struct
  type value

  external uniform : 'a -> value = "%identity"
  external name_value : string -> value -> unit = "mlc_value_register"
  external name_exception : string -> exn -> unit = "mlc_value_register_exception"
end

let register (name : string) (value : 'a) : unit = name_value name (uniform value)
let register_exception (name : string) (sample : exn) : unit = name_exception name sample
