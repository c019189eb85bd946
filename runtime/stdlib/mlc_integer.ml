(* What Int32, Int64 and Nativeint share. The primitives follow whichever type [t] is. *)

module Make (Width : sig
  type t

  val bits : int
  val parse_failure : string
end) =
struct
  (* It is not exported, so that the functions have the primitive type, as in OCaml. *)
  open struct
    type t = Width.t
  end

  external neg : t -> t = "%neg"
  external add : t -> t -> t = "%add"
  external sub : t -> t -> t = "%sub"
  external mul : t -> t -> t = "%mul"
  external div : t -> t -> t = "%div"
  external rem : t -> t -> t = "%rem"
  external logand : t -> t -> t = "%and"
  external logor : t -> t -> t = "%or"
  external logxor : t -> t -> t = "%xor"
  external shift_left : t -> int -> t = "%shift_left"
  external shift_right : t -> int -> t = "%shift_right"
  external shift_right_logical : t -> int -> t = "%shift_right_logical"
  external of_int : int -> t = "%convert"
  external to_int : t -> int = "%convert"
  external of_float : float -> t = "%convert"
  external to_float : t -> float = "%convert"
  external compare : t -> t -> int = "%compare"
  external equal : t -> t -> bool = "%equal"

  open struct
    external widen : t -> int64 = "%convert"
    external narrow : int64 -> t = "%convert"
    external string_length : string -> int = "%array_length"
    external print : int64 -> string = "mlc_string_of_integer"
    external parse : string -> int -> int -> int64 = "mlc_parse_integer"
    external parse_succeeded : unit -> bool = "mlc_parse_succeeded"

    let is_negative (number : t) : bool = number < of_int 0
    let flip_sign (number : t) : t = logxor number (shift_left (of_int 1) (Width.bits - 1))
  end

  let succ (number : t) : t = add number (of_int 1)
  let pred (number : t) : t = sub number (of_int 1)
  let abs (number : t) : t = if is_negative number then neg number else number
  let lognot (number : t) : t = logxor number (of_int (-1))
  let min (left : t) (right : t) : t = min left right
  let max (left : t) (right : t) : t = max left right
  let unsigned_compare (left : t) (right : t) : int = compare (flip_sign left) (flip_sign right)

  (* Half the dividend is not negative, and twice its quotient is at most 1 too small. *)
  let unsigned_div (dividend : t) (divisor : t) : t =
    let estimate =
      if is_negative divisor then of_int 0
      else shift_left (div (shift_right_logical dividend 1) divisor) 1
    in
    if unsigned_compare (sub dividend (mul estimate divisor)) divisor >= 0 then succ estimate
    else estimate

  let unsigned_rem (dividend : t) (divisor : t) : t =
    sub dividend (mul (unsigned_div dividend divisor) divisor)

  let unsigned_to_int (number : t) : int option =
    if Width.bits = 32 then Some (to_int number land 0xFFFF_FFFF)
    else if is_negative number || number > of_int max_int then None
    else Some (to_int number)

  let to_string (number : t) : string = print (widen number)

  let of_string_opt (text : string) : t option =
    let number = parse text (string_length text) Width.bits in
    if parse_succeeded () then Some (narrow number) else None

  let of_string (text : string) : t =
    match of_string_opt text with Some number -> number | None -> failwith Width.parse_failure

  let seeded_hash (seed : int) (number : t) : int = Mlc_hash.seeded seed number
  let hash (number : t) : int = seeded_hash 0 number
end
