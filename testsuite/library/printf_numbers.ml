(* Integer and float conversions on edge values and seeded ones, and parsing them back. *)

(* Each section prints its first lines, and a digest of all of them. *)
let lines = Buffer.create 4096
let count = ref 0

let note line =
  if !count < 12 then print_endline line;
  incr count;
  Buffer.add_string lines line;
  Buffer.add_char lines (Char.chr 10)

let section name =
  print_endline (name ^ ": " ^ Digest.to_hex (Digest.string (Buffer.contents lines)));
  Buffer.clear lines;
  count := 0

let integers n =
  note (Printf.sprintf "%d|%5d|%-5i|%05d|%+d|% d|%+08d|%.4d|%8.4d|%.0d|%#d|%#012d|%#.9d|%u|%#u" n n n n n n n n n n n n n n n);
  note (Printf.sprintf "%x|%X|%#x|%#010X|%#.8x|%o|%#o|%#.6o|%*d|%0*d|%.*d|%-*d" n n n n n n n n (-9) n 9 n (-7) n 4 n);
  let l = Int32.of_int n and big = Int64.mul (Int64.of_int n) 3L in
  note (Printf.sprintf "%ld|%lu|%08lx|%Ld|%Lu|%#Lo|%nd|%nX" l l l big big big (Int64.to_nativeint big) (Int64.to_nativeint big))

let floats x =
  let p = Random.int 24 in
  note (Printf.sprintf "%f|%.0f|%.2f|%12.3f|%-12.1f|%012.3f|%+.9f|% f|%.*f" x x x x x x x x p x);
  note (Printf.sprintf "%e|%.0e|%E|%.*e|%g|%G|%.0g|%.17g|%.*g|%#g|%+015g" x x x p x x x x x p x x x);
  note (Printf.sprintf "%F|%.3F|%+F|%#F|%14F|%h|%H|%.0h|%.3h|%.15h|%+h|%s" x x x x x x x x x x x (string_of_float x));
  List.iter
    (fun text -> note (Printf.sprintf "%h" (float_of_string text)))
    [ Printf.sprintf "%.17g" x; Printf.sprintf "%.*e" p x; Printf.sprintf "%.*f" p x ]

let () =
  Random.init 1;
  List.iter integers [ 0; -1; max_int; min_int; 9; 10; 99; 100; -1234567 ];
  for _ = 1 to 200 do integers (Int64.to_int (Random.bits64 ()) asr Random.int 63) done;
  section "integers";
  List.iter floats
    [ 0.5; -0.0; infinity; 0.0; neg_infinity; nan; 1.5; 2.5; 0.125; 9.9999995; 999999.5; 1e6; 1e-4; 1e-5;
      1e15; 1e21; 1e22; 1e23; 5e-324; min_float; max_float; 999999999999.5; 0.1; 18446744073709551616. ];
  for _ = 1 to 200 do
    floats (Int64.float_of_bits (Random.bits64 ()));
    floats (ldexp (Random.float 2. -. 1.) (Random.int 200 - 100));
    floats (float (Random.int 100000) /. 10. ** float (Random.int 8));
    floats (ldexp (float (Random.int 1000)) (-Random.int 12))
  done;
  section "floats";
  let parse text =
    let show f = function None -> "-" | Some x -> f x in
    note
      (String.concat " "
         [ String.escaped text; show string_of_int (int_of_string_opt text);
           show Int32.to_string (Int32.of_string_opt text); show Int64.to_string (Int64.of_string_opt text);
           show (Printf.sprintf "%h") (float_of_string_opt text) ])
  in
  List.iter parse
    [ ""; "-"; "+1"; "4611686018427387903"; "4611686018427387904"; "-4611686018427387904";
      "-4611686018427387905"; "0x7fffffffffffffff"; "0xffffffffffffffff"; "0x10000000000000000";
      "0u9223372036854775807"; "2147483648"; "-2147483648"; "0xffffffff"; "-0xffffffff"; "9223372036854775808";
      "-9223372036854775808"; "1_0"; "_1"; "0x_1"; " 1"; "1 "; "1\000"; "nan"; "-inf"; "Infinity"; "0x1.8p1";
      "1e400"; "1e-400"; "9007199254740993"; "9007199254740993.0001"; "1e"; "."; ".5"; "5." ];
  for _ = 1 to 1500 do
    parse (String.init (1 + Random.int 6) (fun _ -> "0001119-+._exbouXfp".[Random.int 19]))
  done;
  section "parsing"
