(* Primitives and runtime functions, declared as libraries declare them. *)
external format_float : string -> float -> string = "caml_format_float"
external format_int : string -> int -> string = "caml_format_int"
external format_int32 : string -> int32 -> string = "caml_int32_format"
external format_int64 : string -> int64 -> string = "caml_int64_format"
external hexstring : float -> int -> char -> string = "caml_hexstring_of_float"
external hash : int -> int -> int -> 'a -> int = "caml_hash" [@@noalloc]
external compare_chars : char -> char -> int = "caml_int_compare"
external bits : (float[@unboxed]) -> (int64[@unboxed])
  = "caml_int64_bits_of_float" "caml_int64_bits_of_float_unboxed" [@@noalloc]
external log1p : float -> float = "caml_log1p_float" "caml_log1p" [@@unboxed] [@@noalloc]

let () =
  List.iter print_endline
    [ format_float "%.15G" 1e100; format_float "%10.3f" 2.5; format_int "%x" (-1); format_int "%+05d" 42;
      format_int32 "%lu" (-1l); format_int64 "%Ld" Int64.min_int; hexstring 1.5 (-1) '+'; hexstring (-0.1) 2 '-' ];
  Printf.printf "%d %d %Lx %g\n" (hash 10 100 0 ("a", [ 1.5 ])) (compare_chars 'a' 'b') (bits 1.0) (log1p 1.)

type buffer
external create : int -> buffer = "caml_create_bytes"
external fill : buffer -> pos:int -> len:int -> char -> unit = "caml_fill_bytes" [@@noalloc]
external blit : string -> int -> buffer -> int -> int -> unit = "caml_blit_string" [@@noalloc]
external code_at : buffer -> int -> int = "%bytes_unsafe_get"
external get16 : buffer -> int -> int = "%caml_bytes_get16"
external get64 : buffer -> int -> int64 = "%caml_bytes_get64u"
external set32 : buffer -> int -> int32 -> unit = "%caml_bytes_set32u"
external swap16 : int -> int = "%bswap16"
external swap32 : int32 -> int32 = "%bswap_int32"
external swap64 : int64 -> int64 = "%bswap_int64"
external md5 : buffer -> int -> int -> string = "caml_md5_string"

let () =
  let b = create 12 in
  fill b ~pos:0 ~len:12 '.';
  blit "hello" 1 b 2 3;
  set32 b 8 (swap32 0x818283F4l);
  Printf.printf "%d %x %Lx %s\n" (code_at b 2) (swap16 (get16 b 3)) (swap64 (get64 b 4)) (Digest.to_hex (md5 b 0 12));
  try ignore (get16 b 11) with Invalid_argument why -> print_endline why

type 'a cell
type point = { x : float; mutable tag : string }
external cell : 'a -> 'a cell = "%makemutable"
external read : 'a cell -> 'a = "%field0"
external write : 'a cell -> 'a -> unit = "%setfield0"
external new_ref : 'a -> 'a ref = "%makemutable"
external get : 'a ref -> 'a = "%field0"
external bump : int ref -> unit = "%incr"
external second : 'a * 'b -> 'b = "%field1"
external head : 'a list -> 'a = "%field0"
external retag : point -> string -> unit = "%setfield1"
external force : 'a lazy_t -> 'a = "%lazy_force"
external load : 'a ref -> 'a = "%atomic_load"

let () =
  let c = cell 1.5 and r = new_ref 1 and p = { x = 0.5; tag = "a" } in
  write c (read c *. 2.);
  bump r;
  retag p "b";
  Printf.printf "%g %d %d %g %s %s %g\n" (read c) (get r) (load r) (second (1, 2.5)) (head [ "h" ]) p.tag (force (lazy (p.x +. 1.)));
  List.iter (fun c -> print_int (read c)) (List.map cell [ 1; 2 ]);
  print_newline ()

external make : int -> 'a -> 'a array = "caml_make_vect"
external array_blit : 'a array -> int -> 'a array -> int -> int -> unit = "caml_array_blit"
external width : 'a -> int = "%array_length"
external nth : int * int * int -> int -> int = "%array_safe_get"
external field : 'a -> int -> 'b = "%obj_field"
external size : 'a -> int = "%obj_size"
external dup : 'a -> 'a = "caml_obj_dup"
external is_int : 'a -> bool = "%obj_is_int"
external less : bool -> bool -> bool = "%ltint"

let () =
  let a = make 3 0.5 in
  array_blit [| 1.; 2. |] 0 a 1 2;
  Printf.printf "%g %d %d %d %s %g\n" (field a 2) (width (1, "b")) (nth (4, 5, 6) 2) (size "twelve bytes") (dup "text") (dup a).(1);
  Printf.printf "%b %b %d\n" (is_int None) (less false true) (dup succ 1)

external word_size : unit -> int = "%word_size"
external argv : string array = "%sys_argv"
external line : int = "%loc_LINE"
external with_line : 'a -> int * 'a = "%loc_LINE"
external send : < size : int > -> int -> int = "%send"

module Text : sig
  external length : string -> int = "%string_length"
  external unsafe_blit : string -> int -> bytes -> int -> int -> unit = "caml_blit_string" [@@noalloc]
end = String

let () =
  Printf.printf "%d %d %d %d %d\n" (word_size ()) (Array.length argv) line (fst (with_line "x")) (Text.length "abc");
  Printf.printf "%d\n" (send (object method size = 7 end) (Obj.magic `size))
