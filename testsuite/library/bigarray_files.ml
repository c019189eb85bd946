(* Bigarrays of bytes on channels and descriptors, and the primitives that libraries declare. *)
open Bigarray
type bigstring = (char, int8_unsigned_elt, c_layout) Array1.t
external get16 : bigstring -> int -> int = "%caml_bigstring_get16"
external get32 : bigstring -> int -> int32 = "%caml_bigstring_get32"
external get64u : bigstring -> int -> int64 = "%caml_bigstring_get64u"
external set16 : bigstring -> int -> int -> unit = "%caml_bigstring_set16"
external set32u : bigstring -> int -> int32 -> unit = "%caml_bigstring_set32u"
external set64 : bigstring -> int -> int64 -> unit = "%caml_bigstring_set64"
external byte : bigstring -> int -> char = "%caml_ba_unsafe_ref_1"
external length : bigstring -> int = "%caml_ba_dim_1"
let text a = String.init (length a) (byte a)
let of_text s = Array1.init char c_layout (String.length s) (String.get s)
let attempt f = try f () with Invalid_argument cause | Failure cause -> print_endline cause

let () =
  let a = of_text "0123456789ab" in
  Printf.printf "%x %lx %Lx\n" (get16 a 1) (get32 a 3) (get64u a 4);
  set16 a 10 0x14241; set32u a 1 0x7a797877l; print_endline (text a);
  attempt (fun () -> set64 a 5 0L);
  attempt (fun () -> ignore (get16 a 11));
  attempt (fun () -> ignore (get32 (Array1.sub a 0 2) 0));
  Out_channel.with_open_bin "bytes.bin" (fun out ->
      Out_channel.output_bigarray out a 2 9;
      attempt (fun () -> Out_channel.output_bigarray out a 4 9));
  In_channel.with_open_bin "bytes.bin" (fun source ->
      let b = of_text "........" in
      let count = In_channel.input_bigarray source b 1 3 in
      let whole = In_channel.really_input_bigarray source b 5 3 in
      Printf.printf "%d %b %s\n" count (whole = Some ()) (text b);
      Printf.printf "%b\n" (In_channel.really_input_bigarray source b 0 8 = None));
  let file = Unix.openfile "bytes.bin" [ O_RDONLY ] 0 in
  attempt (fun () -> ignore (Unix.map_file file ~pos:20L char c_layout false [| -1 |]));
  attempt (fun () -> ignore (Unix.map_file file char fortran_layout false [| -1; 3 |]));
  (try ignore (Unix.map_file file char c_layout true [| 2 |])
   with Unix.Unix_error (EACCES, call, _) -> print_endline call);
  Printf.printf "%d\n" (Genarray.nth_dim (Unix.map_file file ~pos:9L char c_layout false [| -1 |]) 0);
  let source, target = Unix.pipe () in
  let written = Unix.write_bigarray target a 0 5 + Unix.single_write_bigarray target a 10 2 in
  let b = of_text "........" in
  let count = Unix.read_bigarray source b 1 7 in
  Printf.printf "%d %d %s\n" written count (text b);
  Sys.remove "bytes.bin"
