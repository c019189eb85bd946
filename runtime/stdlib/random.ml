(* Pseudo-random numbers, in OCaml 5's sequences. The generator is L64X128MixRandom, from Steele and
   Vigna's "LXM: better splittable pseudorandom number generators" (2021). *)

open struct
  external digest_seed : int array -> int64 array -> unit = "mlc_digest_seed"
  external entropy : unit -> int = "mlc_system_entropy"
  external ( +! ) : int64 -> int64 -> int64 = "%add"
  external ( -! ) : int64 -> int64 -> int64 = "%sub"
  external ( *! ) : int64 -> int64 -> int64 = "%mul"
  external rem : int64 -> int64 -> int64 = "%rem"
  external logand : int64 -> int64 -> int64 = "%and"
  external logor : int64 -> int64 -> int64 = "%or"
  external logxor : int64 -> int64 -> int64 = "%xor"
  external shift_left : int64 -> int -> int64 = "%shift_left"
  external shift_right : int64 -> int -> int64 = "%shift_right"
  external shift_right_logical : int64 -> int -> int64 = "%shift_right_logical"
  external convert : 'a -> 'b = "%convert"
  external int_of_int64 : int64 -> int = "%convert"

  (* A linear congruential generator with an odd increment, and a xoroshiro128 generator. *)
  type generator = {
    mutable increment : int64;
    mutable linear : int64;
    mutable low : int64;
    mutable high : int64;
  } [@@abstract]

  (* A uniform generator, which Obj or Marshal may see, is OCaml's: a Bigarray of the four words. *)
  external is_uniform : generator -> bool = "%is_uniform"
  external makes_uniform : unit -> bool = "%makes_uniform"
  external block : generator -> Mlc_bigarray.block = "%identity"
  external of_bigarray : (unit, unit, unit) Mlc_bigarray.t -> generator = "%identity"

  type words = int64 * int64 * int64 * int64

  let int64_kind : int = 7

  let[@inline] words (state : generator) : words =
    if is_uniform state then
      let word = Mlc_bigarray.get64 (block state) in
      (word 0, word 1, word 2, word 3)
    else (state.increment, state.linear, state.low, state.high)

  let[@inline] set_words (state : generator) ((increment, linear, low, high) : words) : unit =
    if is_uniform state then (
      let set = Mlc_bigarray.set64 (block state) in
      set 0 increment; set 1 linear; set 2 low; set 3 high)
    else (
      state.increment <- increment;
      state.linear <- linear;
      state.low <- low;
      state.high <- high)

  let with_words ((increment, linear, low, high) as words : words) : generator =
    if makes_uniform () then (
      let state = of_bigarray (Mlc_bigarray.create int64_kind [| 4 |]) in
      set_words state words;
      state)
    else { increment; linear; low; high }

  let rotate (word : int64) (count : int) : int64 =
    logor (shift_left word count) (shift_right_logical word (64 - count))

  let fold (word : int64) : int64 = logxor word (shift_right_logical word 32)

  let next (state : generator) : int64 =
    let increment, linear, low, high = words state in
    let mixed = logxor low high in
    set_words state
      ( increment,
        (linear *! 0xd1342543de82ef95L) +! increment,
        logxor (logxor (rotate low 24) mixed) (shift_left mixed 16),
        rotate mixed 37 );
    fold (fold (fold (linear +! low) *! 0xdaba0b6eb09322e3L) *! 0xdaba0b6eb09322e3L)

  (* Asks for words 0 to 3 in order. *)
  let of_words (word : int -> int64) : generator =
    let increment = logor (word 0) 1L in
    let linear = word 1 in
    let low = match word 2 with 0L -> 1L | low -> low in
    let high = match word 3 with 0L -> 2L | high -> high in
    with_words (increment, linear, low, high)

  (* Draws from 0 to [largest], and rejects the incomplete last run of [bound] values. *)
  let[@inline] below (draw : unit -> int64) (largest : int64) (bound : int64) : int64 =
    let rec attempt () =
      let drawn = draw () in
      let result = rem drawn bound in
      if drawn -! result > largest -! bound +! 1L then attempt () else result
    in
    attempt ()

  let[@inline] int_below (state : generator) (mask : int) (bound : int) : int =
    let mask : int64 = convert mask in
    int_of_int64 (below (fun () -> logand (next state) mask) mask (convert bound))

  (* For a range so wide that most draws of that many bits fall inside it. *)
  let rec wide_range (state : generator) (bits : int) (min : int64) (max : int64) : int64 =
    let drawn = shift_right (shift_left (next state) (64 - bits)) (64 - bits) in
    if drawn < min || drawn > max then wide_range state bits min max else drawn

  (* These two serve int32, int64 and nativeint, by their number of bits. *)
  let sized_below (state : generator) (bits : int) (name : string) (bound : int64) : int64 =
    let top_bits word = shift_right_logical (shift_left word (64 - bits)) (65 - bits) in
    if bound <= 0L then invalid_arg name
    else below (fun () -> top_bits (next state)) (top_bits (-1L)) bound

  let sized_range (state : generator) (bits : int) (name : string) (min : int64) (max : int64) :
      int64 =
    let span = max -! min +! 1L in
    if min > max then invalid_arg name
    else if span <= 0L || shift_right_logical span (bits - 1) <> 0L then
      wide_range state bits min max
    else min +! sized_below state bits name span

  let serial_prefix : string = "lxm1:"
end

module State = struct
  type t = generator

  let make (seed : int array) : t =
    let words = [| 0L; 0L; 0L; 0L |] in
    digest_seed seed words;
    of_words (Array.get words)

  let make_self_init () : t = make [| entropy (); entropy (); entropy (); entropy () |]
  let copy (state : t) : t = with_words (words state)
  let split (state : t) : t = of_words (fun _ -> next state)
  let bits (state : t) : int = int_of_int64 (next state) land 0x3FFF_FFFF
  let bits32 (state : t) : int32 = convert (next state)
  let bits64 (state : t) : int64 = next state
  let nativebits (state : t) : nativeint = convert (next state)
  let bool (state : t) : bool = next state < 0L

  let int (state : t) (bound : int) : int =
    if bound <= 0 || bound > 0x3FFF_FFFF then invalid_arg "Random.int"
    else int_below state 0x3FFF_FFFF bound

  (* This and the next draw only as many bits as an int would have on a smaller platform. *)
  let full_int (state : t) (bound : int) : int =
    let mask =
      if bound < 1 lsl 30 then 0x3FFF_FFFF else if bound < 1 lsl 31 then 0x7FFF_FFFF else max_int
    in
    if bound <= 0 then invalid_arg "Random.full_int" else int_below state mask bound

  let int_in_range (state : t) ~(min : int) ~(max : int) : int =
    let fits bits = min >= -1 lsl (bits - 1) && max < 1 lsl (bits - 1) in
    let bits = if fits 31 then 31 else if fits 32 then 32 else 63 in
    let mask = (1 lsl (bits - 1)) - 1 and span = max - min + 1 in
    if min > max then invalid_arg "Random.int_in_range"
    else if span > 0 && span <= mask then min + int_below state mask span
    else int_of_int64 (wide_range state bits (convert min) (convert max))

  let int32 (state : t) (bound : int32) : int32 =
    convert (sized_below state 32 "Random.int32" (convert bound))

  let int32_in_range (state : t) ~(min : int32) ~(max : int32) : int32 =
    convert (sized_range state 32 "Random.int32_in_range" (convert min) (convert max))

  let int64 (state : t) (bound : int64) : int64 = sized_below state 64 "Random.int64" bound

  let int64_in_range (state : t) ~(min : int64) ~(max : int64) : int64 =
    sized_range state 64 "Random.int64_in_range" min max

  let nativeint (state : t) (bound : nativeint) : nativeint =
    convert (sized_below state 64 "Random.nativeint" (convert bound))

  let nativeint_in_range (state : t) ~(min : nativeint) ~(max : nativeint) : nativeint =
    convert (sized_range state 64 "Random.nativeint_in_range" (convert min) (convert max))

  let rec float (state : t) (bound : float) : float =
    let mantissa = shift_right_logical (next state) 11 in
    if mantissa = 0L then float state bound else convert mantissa *. 0x1p-53 *. bound

  let to_binary_string (state : t) : string =
    let increment, linear, low, high = words state in
    let words = Bytes.create 32 in
    List.iteri (fun index -> Bytes.set_int64_le words (8 * index)) [ increment; linear; low; high ];
    serial_prefix ^ Bytes.to_string words

  let of_binary_string (text : string) : t =
    if String.length text <> 37 || not (String.starts_with ~prefix:serial_prefix text) then
      failwith "Random.State.of_binary_string: expected a format compatible with OCaml 5.3.0";
    of_words (fun index -> String.get_int64_le text (5 + (8 * index)))
end

open struct
  let initial () : State.t = State.make [| 314159265 |]
  let main : State.t = initial ()
  let others : State.t Mlc_local.key = Mlc_local.new_key initial

  let others : State.t Mlc_local.key =
    Mlc_local.inherit_from (fun () -> State.split (Mlc_local.or_else main others)) others

  let[@inline] own () : State.t = Mlc_local.or_else main others
end

let get_state () : State.t = State.copy (own ())

let set_state (state : State.t) : unit = set_words (own ()) (words state)

let full_init (seed : int array) : unit = set_state (State.make seed)
let init (seed : int) : unit = full_init [| seed |]
let self_init () : unit = set_state (State.make_self_init ())
let split () : State.t = State.split (own ())
let bits () : int = State.bits (own ())
let bits32 () : int32 = State.bits32 (own ())
let bits64 () : int64 = State.bits64 (own ())
let nativebits () : nativeint = State.nativebits (own ())
let bool () : bool = State.bool (own ())
let float (bound : float) : float = State.float (own ()) bound
let full_int (bound : int) : int = State.full_int (own ()) bound
let int (bound : int) : int = State.int (own ()) bound
let int_in_range ~(min : int) ~(max : int) : int = State.int_in_range (own ()) ~min ~max
let int32 (bound : int32) : int32 = State.int32 (own ()) bound
let int32_in_range ~(min : int32) ~(max : int32) : int32 = State.int32_in_range (own ()) ~min ~max
let int64 (bound : int64) : int64 = State.int64 (own ()) bound
let int64_in_range ~(min : int64) ~(max : int64) : int64 = State.int64_in_range (own ()) ~min ~max
let nativeint (bound : nativeint) : nativeint = State.nativeint (own ()) bound

let nativeint_in_range ~(min : nativeint) ~(max : nativeint) : nativeint =
  State.nativeint_in_range (own ()) ~min ~max
