(* Each kind keeps its values through views, fills and blits, and takes its own width in memory. *)
open Bigarray
let live () = Gc.full_major (); (Gc.stat ()).live_words * 8
let check name kind show values =
  let count = Array.length values in
  let a = Array2.of_array kind c_layout [| values; values; values |] in
  let row i = Array2.slice_left a i in
  Array1.fill (Array1.sub (row 1) 1 (count - 2)) values.(0);
  Array1.blit (Array1.sub (row 2) 0 (count - 1)) (Array1.sub (row 2) 1 (count - 1));
  for i = 0 to 2 do
    print_endline (name ^ ": " ^ String.concat " " (List.init count (fun j -> show a.{i, j})))
  done;
  let before = live () in
  let large = Array1.create kind fortran_layout 1_000_000 in
  Array1.fill large values.(1);
  let is_tight = live () - before < Array1.size_in_bytes large + 10_000 in
  Printf.printf "%d bytes, tight %b, ends in %s\n" (Array1.size_in_bytes large) is_tight (show large.{1_000_000})
let ints = [| -1; 127; 128; 255; 256; 32767; 32768; 65535; 65536; min_int; max_int |]
let floats = [| 0.1; -0.; 1e39; 1e-46; 16777217.; neg_infinity; nan |]
let float = Printf.sprintf "%h"
let complex { Complex.re; im } = float re ^ "," ^ float im
let pairs = Array.map (fun re -> { Complex.re; im = 0.3 }) floats
let () =
  check "int8_signed" int8_signed string_of_int ints;
  check "int8_unsigned" int8_unsigned string_of_int ints;
  check "int16_signed" int16_signed string_of_int ints;
  check "int16_unsigned" int16_unsigned string_of_int ints;
  check "int" int string_of_int ints;
  check "int32" int32 Int32.to_string (Array.map Int32.of_int ints);
  check "int64" int64 Int64.to_string (Array.map Int64.of_int ints);
  check "nativeint" nativeint Nativeint.to_string (Array.map Nativeint.of_int ints);
  check "char" char Char.escaped [| 'a'; '\255'; '\000'; 'z' |];
  check "float32" float32 float floats;
  check "float64" float64 float floats;
  check "complex32" complex32 complex pairs;
  check "complex64" complex64 complex pairs

(* An object's variables are uniform, but the elements that they lead to keep their width. *)
let () =
  let before = live () in
  let holder = object val cells = Array1.init int32 c_layout 1_000_000 Int32.of_int method cells = cells end in
  let is_tight = live () - before < 4_010_000 in
  Printf.printf "tight %b, ends in %ld\n" is_tight holder#cells.{999_999}
