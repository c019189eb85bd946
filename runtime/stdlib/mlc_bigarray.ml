(* How a Bigarray is stored, compared and hashed.

   An element has its kind's width. Where that is the width of its ML type, as for [float64], the
   elements sit in a plain array. A narrower kind, such as [int16_signed], packs them in bytes,
   or in words of 32 bits. *)

type cells = { bytes : bytes; words : int32 array }

(* Both take the index of an element, and do not check it. *)
type 'a packing = { read : cells -> int -> 'a; write : cells -> int -> 'a -> unit }

(* What the hash takes in: the first 256 packed bytes, or so many elements, one by one. *)
type 'a hashing = Packed_bytes | Elements of int * (int32 -> 'a -> int32)

type ('a, 'elt) kind = {
  (* The position of the kind's constructor in OCaml. *)
  number : int;
  width : int;
  zero : 'a;
  packing : 'a packing option;
  hashing : 'a hashing;
}

(* Indices start at 0 and the last varies fastest, or start at 1 and the first does. *)
type 'layout layout = { origin : int } [@@unboxed]

(* Of the three arrays in [plain] and [packed], two are empty. Unused dimensions are 1. *)
type ('a, 'elt, 'layout) view = {
  kind : ('a, 'elt) kind;
  layout : 'layout layout;
  plain : 'a array;
  packed : cells;
  offset : int;
  dim1 : int;
  dim2 : int;
  dim3 : int;
}

let size (view : ('a, 'e, 'l) view) : int = view.dim1 * view.dim2 * view.dim3
let dimensions (view : ('a, 'e, 'l) view) : int * int * int = (view.dim1, view.dim2, view.dim3)

let allocate (kind : ('a, 'e) kind) (layout : 'l layout) (dim1 : int) (dim2 : int) (dim3 : int) :
    ('a, 'e, 'l) view =
  if dim1 lor dim2 lor dim3 < 0 then invalid_arg "Bigarray.create: negative dimension";
  let times a b = if b > 0 && a > Sys.max_array_length / b then raise Out_of_memory else a * b in
  let count = times (times dim1 dim2) dim3 in
  let none = { bytes = Bytes.empty; words = [||] } in
  let plain, packed =
    match kind.packing with
    | None -> (Array.make count kind.zero, none)
    | Some _ when kind.width < 4 ->
      ([||], { none with bytes = Bytes.make (times count kind.width) '\000' })
    | Some _ -> ([||], { none with words = Array.make (times count (kind.width / 4)) 0l })
  in
  { kind; layout; plain; packed; offset = 0; dim1; dim2; dim3 }

let[@inline] load (view : ('a, 'e, 'l) view) (position : int) : 'a =
  match view.kind.packing with
  | None -> Array.unsafe_get view.plain (view.offset + position)
  | Some { read; _ } -> read view.packed (view.offset + position)

let[@inline] save (view : ('a, 'e, 'l) view) (position : int) (x : 'a) : unit =
  match view.kind.packing with
  | None -> Array.unsafe_set view.plain (view.offset + position) x
  | Some { write; _ } -> write view.packed (view.offset + position) x

let fill (view : ('a, 'e, 'l) view) (x : 'a) : unit =
  for position = 0 to size view - 1 do
    save view position x
  done

let blit (source : ('a, 'e, 'l) view) (target : ('a, 'e, 'l) view) : unit =
  if dimensions source <> dimensions target then invalid_arg "Bigarray.blit: dimension mismatch";
  let copy blit from into ~cells =
    blit from (cells * source.offset) into (cells * target.offset) (cells * size source)
  in
  let { width; packing; _ } = source.kind in
  match packing with
  | None -> copy Array.blit source.plain target.plain ~cells:1
  | Some _ when width < 4 -> copy Bytes.blit source.packed.bytes target.packed.bytes ~cells:width
  | Some _ -> copy Array.blit source.packed.words target.packed.words ~cells:(width / 4)

(* ---- The narrow kinds ---- *)

open struct
  let[@inline] get8 (cells : cells) (index : int) : int =
    Char.code (Bytes.unsafe_get cells.bytes index)

  let[@inline] set8 (cells : cells) (index : int) (n : int) : unit =
    Bytes.unsafe_set cells.bytes index (Char.unsafe_chr (n land 0xFF))

  let[@inline] get16 (cells : cells) (index : int) : int =
    get8 cells (2 * index) lor (get8 cells ((2 * index) + 1) lsl 8)

  let[@inline] set16 (cells : cells) (index : int) (n : int) : unit =
    set8 cells (2 * index) n;
    set8 cells ((2 * index) + 1) (n lsr 8)

  let[@inline] get_single (cells : cells) (index : int) : float =
    Int32.float_of_bits (Array.unsafe_get cells.words index)

  let[@inline] set_single (cells : cells) (index : int) (x : float) : unit =
    Array.unsafe_set cells.words index (Int32.bits_of_float x)

  let[@inline] signed ~(sign_bit : int) (unsigned : int) : int = (unsigned lxor sign_bit) - sign_bit
end

let chars : char packing =
  { read = (fun cells index -> Bytes.unsafe_get cells.bytes index);
    write = (fun cells index c -> Bytes.unsafe_set cells.bytes index c) }

let unsigned8 : int packing = { read = get8; write = set8 }
let unsigned16 : int packing = { read = get16; write = set16 }
let singles : float packing = { read = get_single; write = set_single }

let signed8 : int packing =
  { read = (fun cells index -> signed ~sign_bit:0x80 (get8 cells index)); write = set8 }

let signed16 : int packing =
  let read cells index = signed ~sign_bit:0x8000 (get16 cells index) in
  { read; write = set16 }

let single_pairs : Complex.t packing =
  let read cells index =
    { Complex.re = get_single cells (2 * index); im = get_single cells ((2 * index) + 1) }
  and write cells index { Complex.re; im } =
    set_single cells (2 * index) re;
    set_single cells ((2 * index) + 1) im
  in
  { read; write }

(* ---- Comparison ---- *)

let[@compared] compared_kind (kind : ('a, 'e) kind) : int = kind.number
let[@hashed] hashed_kind (kind : ('a, 'e) kind) : int = kind.number

(* The dimensions, a few elements, and a view of the rest: comparing never copies a whole array. *)
let[@compared] compared (view : ('a, 'e, 'l) view) :
    (int * int * int) * 'a array * ('a, 'e, 'l) view option =
  let count = min 64 (size view) in
  let rest =
    { view with offset = view.offset + count; dim1 = size view - count; dim2 = 1; dim3 = 1 }
  in
  (dimensions view, Array.init count (load view), if rest.dim1 = 0 then None else Some rest)

(* ---- Hashing, by the steps of MurmurHash3 ---- *)

let mix_int32 (hash : int32) (word : int32) : int32 =
  let rotate n count = Int32.(logor (shift_left n count) (shift_right_logical n (32 - count))) in
  let word = Int32.mul (rotate (Int32.mul word 0xCC9E2D51l) 15) 0x1B873593l in
  Int32.add (Int32.mul (rotate (Int32.logxor hash word) 13) 5l) 0xE6546B64l

let mix_int64 (hash : int32) (n : int64) : int32 =
  mix_int32 (mix_int32 hash (Int64.to_int32 n)) (Int64.to_int32 (Int64.shift_right n 32))

(* One word, which is the number itself if that fits in 32 bits. *)
let mix_folded (hash : int32) (n : int64) : int32 =
  mix_int32 hash Int64.(to_int32 (logxor n (logxor (shift_right n 32) (shift_right n 63))))

(* Equal floats hash alike, and so do all NaNs. Adding 0 turns -0 into 0. *)
let mix_double (hash : int32) (x : float) : int32 =
  mix_int64 hash (if x = x then Int64.bits_of_float (x +. 0.) else 0x7FF0_0000_0000_0001L)

let mix_single (hash : int32) (x : float) : int32 =
  mix_int32 hash (if x = x then Int32.bits_of_float (x +. 0.) else 0x7F80_0001l)

(* The 32 bits that [Hashtbl.hash] takes in for the whole array. *)
let[@hashed] hashed (view : ('a, 'e, 'l) view) : int32 =
  let hash = ref 0l in
  (match view.kind.hashing with
  | Elements (most, mix) ->
    for position = 0 to min most (size view) - 1 do
      hash := mix !hash (load view position)
    done
  | Packed_bytes ->
    let length = min 256 (view.kind.width * size view) in
    let padded = Bytes.make (length + 3) '\000' in
    Bytes.blit view.packed.bytes (view.kind.width * view.offset) padded 0 length;
    for word = 0 to ((length + 3) / 4) - 1 do
      hash := mix_int32 !hash (Bytes.get_int32_le padded (4 * word))
    done);
  !hash
