(* MinCaml's own library, which is open in every program. *)

external create_array : int -> 'a -> 'a array = "%array_make"
external fabs : float -> float = "%abs"
external fneg : float -> float = "%neg"

let print_byte (code : int) : unit = output_byte stdout code
let prerr_byte (code : int) : unit = output_byte stderr code
let fsqr (number : float) : float = number *. number
let fhalf (number : float) : float = number *. 0.5
let fless (left : float) (right : float) : bool = left < right
let fispos (number : float) : bool = number > 0.0
let fisneg (number : float) : bool = number < 0.0
let fiszero (number : float) : bool = number = 0.0
let xor (left : bool) (right : bool) : bool = left <> right
