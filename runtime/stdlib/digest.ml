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
  external md5 : string -> int -> int -> string = "mlc_digest_md5"
  external blake : int -> string -> int -> int -> string = "mlc_digest_blake"

  let hex_digits : string = "0123456789abcdef"

  module Make (Algorithm : sig
    val hash_length : int
    val hash : string -> int -> int -> string
  end) : S = struct
    type t = string

    let hash_length : int = Algorithm.hash_length
    let compare (left : t) (right : t) : int = compare left right
    let equal (left : t) (right : t) : bool = left = right
    let string (text : string) : t = Algorithm.hash text 0 (String.length text)
    let bytes (bytes : bytes) : t = string (Bytes.unsafe_to_string bytes)

    let substring (text : string) (start : int) (length : int) : t =
      if Mlc_slice.fits start length (String.length text) then Algorithm.hash text start length
      else invalid_arg "Digest.substring"

    let subbytes (bytes : bytes) (start : int) (length : int) : t =
      substring (Bytes.unsafe_to_string bytes) start length

    let channel (source : in_channel) (length : int) : t =
      string (if length < 0 then In_channel.input_all source else really_input_string source length)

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
      if String.length text <> 2 * hash_length then invalid_arg "Digest.of_hex";
      String.init hash_length (fun index ->
          Char.chr ((16 * digit (2 * index)) + digit ((2 * index) + 1)))
  end

  module Blake (Size : sig val bytes : int end) = Make (struct
    let hash_length : int = Size.bytes

    let hash (text : string) (start : int) (length : int) : string =
      blake Size.bytes text start length
  end)
end

module BLAKE128 = Blake (struct let bytes : int = 16 end)
module BLAKE256 = Blake (struct let bytes : int = 32 end)
module BLAKE512 = Blake (struct let bytes : int = 64 end)

module MD5 = Make (struct
  let hash_length : int = 16
  let hash (text : string) (start : int) (length : int) : string = md5 text start length
end)

include MD5

let from_hex (text : string) : t = of_hex text
