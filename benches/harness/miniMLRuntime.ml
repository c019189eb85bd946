(* MinCaml's library, which lets ocamlopt compile MinCaml programs. *)

let print_byte (byte : int) : unit = output_byte stdout byte
let prerr_byte (byte : int) : unit = output_byte stderr byte
let fabs (x : float) : float = abs_float x
let fneg (x : float) : float = -.x
let fsqr (x : float) : float = x *. x
let fhalf (x : float) : float = x *. 0.5
let fless (x : float) (y : float) : bool = x < y
let fispos (x : float) : bool = x > 0.
let fisneg (x : float) : bool = x < 0.
let fiszero (x : float) : bool = x = 0.
let xor (a : bool) (b : bool) : bool = a <> b
let create_array (length : int) (value : 'a) : 'a array = Array.make length value
