(* Message digests: MD5 at the top level, and BLAKE2b in three sizes. *)

module type S = sig
  type t = string

  val hash_length : int
  val compare : t -> t -> int
  val equal : t -> t -> bool
  val string : string -> t
  val bytes : bytes -> t
  val substring : string -> int -> int -> t
  val subbytes : bytes -> int -> int -> t
  val channel : in_channel -> int -> t
  val file : string -> t
  val output : out_channel -> t -> unit
  val input : in_channel -> t
  val to_hex : t -> string
  val of_hex : string -> t
end

open struct
  (* Each adds part of a text to a state, which after the last part starts with the digest. *)
  external md5 : bytes -> string -> int -> int -> bool -> unit = "mlc_digest_md5"
  external blake : int -> bytes -> string -> int -> int -> bool -> unit = "mlc_digest_blake"

  let new_state () : bytes = Bytes.make 72 '\000'

  let hex_digits : string = "0123456789abcdef"

  module Make (Algorithm : sig
    val hash_length : int
    val bad_length : string
    val add : bytes -> string -> int -> int -> bool -> unit
  end) : S = struct
    type t = string

    let hash_length : int = Algorithm.hash_length
    let compare (left : t) (right : t) : int = compare left right
    let equal (left : t) (right : t) : bool = left = right

    let finish (state : bytes) (text : string) (start : int) (length : int) : t =
      Algorithm.add state text start length true;
      Bytes.sub_string state 0 hash_length

    let string (text : string) : t = finish (new_state ()) text 0 (String.length text)
    let bytes (bytes : bytes) : t = string (Bytes.unsafe_to_string bytes)

    let substring (text : string) (start : int) (length : int) : t =
      if Mlc_slice.fits start length (String.length text) then
        finish (new_state ()) text start length
      else invalid_arg "Digest.substring"

    let subbytes (bytes : bytes) (start : int) (length : int) : t =
      substring (Bytes.unsafe_to_string bytes) start length

    (* The buffer holds a part and one more byte, which shows that the part is not the last. *)
    let channel (source : in_channel) (length : int) : t =
      let state = new_state () and part = 4096 in
      let buffer = Bytes.create (part + 1) in
      let rec read held left =
        if held > part then (
          Algorithm.add state (Bytes.unsafe_to_string buffer) 0 part false;
          Bytes.set buffer 0 (Bytes.get buffer part);
          read 1 left)
        else
          match input source buffer held (min left (part + 1 - held)) with
          | 0 when length >= 0 && left > 0 -> raise End_of_file
          | 0 -> finish state (Bytes.unsafe_to_string buffer) 0 held
          | count -> read (held + count) (left - count)
      in
      read 0 (if length < 0 then max_int else length)

    let file (path : string) : t = In_channel.with_open_bin path (fun source -> channel source (-1))
    let output (out : out_channel) (digest : t) : unit = output_string out digest
    let input (source : in_channel) : t = really_input_string source hash_length

    let to_hex (digest : t) : string =
      let digit index = (Char.code digest.[index / 2] lsr (4 - (4 * (index land 1)))) land 15 in
      if String.length digest <> hash_length then invalid_arg "Digest.to_hex";
      String.init (2 * hash_length) (fun index -> hex_digits.[digit index])

    let of_hex (text : string) : t =
      let digit index =
        match String.index_opt hex_digits (Char.lowercase_ascii text.[index]) with
        | Some value -> value
        | None -> invalid_arg "Digest.of_hex"
      in
      if String.length text <> 2 * hash_length then invalid_arg Algorithm.bad_length;
      String.init hash_length (fun index ->
          Char.chr ((16 * digit (2 * index)) + digit ((2 * index) + 1)))
  end

  module Blake (Size : sig val bytes : int end) = Make (struct
    let hash_length : int = Size.bytes
    let bad_length : string = "Digest.of_hex"

    let add (state : bytes) (text : string) (start : int) (length : int) (is_last : bool) : unit =
      blake Size.bytes state text start length is_last
  end)
end

module BLAKE128 = Blake (struct let bytes : int = 16 end)
module BLAKE256 = Blake (struct let bytes : int = 32 end)
module BLAKE512 = Blake (struct let bytes : int = 64 end)

module MD5 = Make (struct
  let hash_length : int = 16
  let bad_length : string = "Digest.from_hex"

  let add (state : bytes) (text : string) (start : int) (length : int) (is_last : bool) : unit =
    md5 state text start length is_last
end)

include MD5

let from_hex (text : string) : t = of_hex text
