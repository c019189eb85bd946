(* How a Bigarray is stored, compared and hashed.

   An element has its kind's width. Those of [float64] and [int] sit in a plain array, which takes
   a word for each even where it is uniform. Every other kind packs them in cells. *)

(* The fields of an extension keep their layout when it becomes uniform, so these stay unboxed. *)
type cells = ..
type cells += Of_bytes of bytes | Of_words of int32 array | Of_long_words of int64 array

let[@inline] bytes_in (cells : cells) : bytes =
  match cells with Of_bytes bytes -> bytes | _ -> assert false

let[@inline] words_in (cells : cells) : int32 array =
  match cells with Of_words words -> words | _ -> assert false

let[@inline] long_words_in (cells : cells) : int64 array =
  match cells with Of_long_words words -> words | _ -> assert false

(* A cell is 1, 4 or 8 bytes. Both functions take the index of an element, and do not check it. *)
type 'a packing = { cell : int; read : cells -> int -> 'a; write : cells -> int -> 'a -> unit }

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

(* One of [plain] and [packed] is empty. Unused dimensions are 1. *)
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
  let plain, packed =
    match kind.packing with
    | None -> (Array.make count kind.zero, Of_bytes Bytes.empty)
    | Some { cell; _ } ->
      let count = times count (kind.width / cell) in
      ( [||],
        if cell = 1 then Of_bytes (Bytes.make count '\000')
        else if cell = 4 then Of_words (Array.make count 0l)
        else Of_long_words (Array.make count 0L) )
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
  | Some { cell = 1; _ } ->
    copy Bytes.blit (bytes_in source.packed) (bytes_in target.packed) ~cells:width
  | Some { cell = 4; _ } ->
    copy Array.blit (words_in source.packed) (words_in target.packed) ~cells:(width / 4)
  | Some _ ->
    copy Array.blit (long_words_in source.packed) (long_words_in target.packed) ~cells:(width / 8)

(* ---- The packed kinds ---- *)

open struct
  let[@inline] get8 (cells : cells) (index : int) : int =
    Char.code (Bytes.unsafe_get (bytes_in cells) index)

  let[@inline] set8 (cells : cells) (index : int) (n : int) : unit =
    Bytes.unsafe_set (bytes_in cells) index (Char.unsafe_chr (n land 0xFF))

  let[@inline] get16 (cells : cells) (index : int) : int =
    get8 cells (2 * index) lor (get8 cells ((2 * index) + 1) lsl 8)

  let[@inline] set16 (cells : cells) (index : int) (n : int) : unit =
    set8 cells (2 * index) n;
    set8 cells ((2 * index) + 1) (n lsr 8)

  let[@inline] in_words (of_bits : int32 -> 'a) (to_bits : 'a -> int32) : 'a packing =
    { cell = 4;
      read = (fun cells index -> of_bits (Array.unsafe_get (words_in cells) index));
      write = (fun cells index x -> Array.unsafe_set (words_in cells) index (to_bits x)) }

  let[@inline] in_long_words (of_bits : int64 -> 'a) (to_bits : 'a -> int64) : 'a packing =
    { cell = 8;
      read = (fun cells index -> of_bits (Array.unsafe_get (long_words_in cells) index));
      write = (fun cells index x -> Array.unsafe_set (long_words_in cells) index (to_bits x)) }

  let[@inline] pairs ({ cell; read; write } : float packing) : Complex.t packing =
    let read_pair cells index =
      { Complex.re = read cells (2 * index); im = read cells ((2 * index) + 1) }
    and write_pair cells index { Complex.re; im } =
      write cells (2 * index) re;
      write cells ((2 * index) + 1) im
    in
    { cell; read = read_pair; write = write_pair }

  let[@inline] signed ~(sign_bit : int) (unsigned : int) : int = (unsigned lxor sign_bit) - sign_bit
end

let chars : char packing =
  { cell = 1;
    read = (fun cells index -> Bytes.unsafe_get (bytes_in cells) index);
    write = (fun cells index c -> Bytes.unsafe_set (bytes_in cells) index c) }

let unsigned8 : int packing = { cell = 1; read = get8; write = set8 }
let unsigned16 : int packing = { cell = 1; read = get16; write = set16 }
let int32s : int32 packing = in_words Fun.id Fun.id
let int64s : int64 packing = in_long_words Fun.id Fun.id
let nativeints : nativeint packing = in_long_words Int64.to_nativeint Int64.of_nativeint
let singles : float packing = in_words Int32.float_of_bits Int32.bits_of_float

let signed8 : int packing =
  { cell = 1; read = (fun cells index -> signed ~sign_bit:0x80 (get8 cells index)); write = set8 }

let signed16 : int packing =
  let read cells index = signed ~sign_bit:0x8000 (get16 cells index) in
  { cell = 1; read; write = set16 }

let single_pairs : Complex.t packing = pairs singles
let double_pairs : Complex.t packing = pairs (in_long_words Int64.float_of_bits Int64.bits_of_float)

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
    Bytes.blit (bytes_in view.packed) (view.kind.width * view.offset) padded 0 length;
    for word = 0 to ((length + 3) / 4) - 1 do
      hash := mix_int32 !hash (Bytes.get_int32_le padded (4 * word))
    done);
  !hash
