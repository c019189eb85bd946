(* Numbers at their edges: arithmetic, parsing, printing and Random. *)
open Sequence

let noted show x = note (show x); x

let any_int64 () =
  if one_in 3 then Int64.shift_right (Random.bits64 ()) (Random.int 64)
  else Int64.add (pick [| 0L; 1000L; 0x7FFF_FFFFL; -0x8000_0000L; 0xFFFF_FFFFL; 0x3FFF_FFFF_FFFF_FFFFL; Int64.max_int |]) (Int64.of_int (between (-1) 1))

let a_float () =
  noted float
    (match Random.int 4 with
    | 0 -> let x = Int64.float_of_bits (Random.bits64 ()) in if Float.is_nan x then 1. else x
    | 1 -> float_of_int (between (-99999) 99999) /. pick [| 1.; 2.; 8.; 10.; 1000.; 1e9 |]
    | _ -> pick [| 1.; -1. |] *. pick [| 0.; 0.5; 1.; 1.5; 2.5; 0.49999999999999994; 1e15; 1e22; 4503599627370497.; max_float; min_float; 5e-324; infinity |])

let or_nan () = if one_in 8 then noted float nan else a_float ()
let an_int64 () = noted Int64.to_string (any_int64 ())
let an_int () = noted int (Int64.to_int (any_int64 ()))
let an_int32 () = noted Int32.to_string (Int64.to_int32 (any_int64 ()))

(* The sign of a NaN that arithmetic makes is not specified. *)
let result x = if Float.is_nan x then "nan" else float x

let numeral () =
  noted string
    (joined ~most:4
       [| "-"; "+"; "0"; "1"; "9"; "_"; "."; "e"; "E-"; "0x1p"; "0x.8P-"; "0x"; "0X"; "0o"; "0b"; "0u"; "f"; " "; "\000"; "nan"; "inf"; "infinity"; "308";
          "2147483648"; "4294967295"; "4611686018427387904"; "9223372036854775807"; "7fffffffffffffff"; "18446744073709551615" |])

let () = run ~length:60 @@ fun () ->
  let on name show f () = call name show f in
  let among name show functions argument = on name show (fun () -> let f = functions.(noted int (Random.int (Array.length functions))) in f (argument ())) in
  let binary name show functions argument = among name show (Array.map (fun f x -> f x (argument ())) functions) argument in
  let printed formats argument = among "sprintf" Fun.id (Array.map (fun format x -> sprintf format x) formats) argument in
  let starred formats argument =
    let width () = noted int (between (-12) 25) in
    among "sprintf *" Fun.id (Array.map (fun format x -> let w = width () in sprintf format w (width ()) x) formats) argument
  in
  let bound () = noted int (if one_in 3 then between (-1) 9 else Int64.to_int (any_int64 ())) in
  [| on "int_of_string" int (fun () -> int_of_string (numeral ()));
     on "Int32.of_string" Int32.to_string (fun () -> Int32.of_string (numeral ()));
     on "Int64.of_string" Int64.to_string (fun () -> Int64.of_string (numeral ()));
     on "Nativeint.of_string" Nativeint.to_string (fun () -> Nativeint.of_string (numeral ()));
     on "float_of_string" float (fun () -> float_of_string (numeral ()));
     on "string_of_float" Fun.id (fun () -> string_of_float (or_nan ()));
     binary "int" int Int.[| add; mul; div; rem; compare; min; (fun x _ -> abs x); seeded_hash |] an_int;
     binary "int32" Int32.to_string Int32.[| add; mul; div; rem; unsigned_div; unsigned_rem; max; (fun x y -> of_int (unsigned_compare x y)) |] an_int32;
     binary "int64" Int64.to_string Int64.[| sub; mul; div; rem; unsigned_div; unsigned_rem; min; (fun x y -> of_int (unsigned_compare x y)) |] an_int64;
     among "of int32" (option int) Int32.[| unsigned_to_int; (fun x -> Some (hash x)) |] an_int32;
     among "of int64" (option int) Int64.[| unsigned_to_int; (fun x -> Some (hash x)); (fun x -> Some (Nativeint.hash (to_nativeint x))) |] an_int64;
     among "to float" result [| Int64.to_float; (fun x -> Int32.float_of_bits (Int64.to_int32 x)) |] an_int64;
     among "float" result Float.[| round; trunc; floor; ceil; succ; pred; sqrt; cbrt; exp2; log2; erf; log1p; acosh; (fun x -> fst (modf x)); (fun x -> snd (modf x)); (fun x -> fst (frexp x)) |] or_nan;
     among "of float" int Float.[| hash; (fun x -> snd (frexp x)); (fun x -> Bool.to_int (is_integer x)); (fun x -> Bool.to_int (sign_bit x)); (fun x -> Hashtbl.hash (classify_float x)); (fun x -> Int32.to_int (Int32.bits_of_float x)) |] or_nan;
     binary "floats" result Float.[| rem; pow; hypot; atan2; copy_sign; next_after; min; max; min_num; max_num; Stdlib.min; Stdlib.max; (fun x y -> fma x y x); (fun x y -> of_int (compare x y)); (fun x y -> fst (min_max x y)); (fun x y -> snd (min_max_num x y)) |] or_nan;
     on "ldexp" result (fun () -> let x = or_nan () in ldexp x (noted int (between (-2200) 2200)));
     binary "complex" (fun z -> pair result result Complex.(z.re, z.im))
       Complex.[| mul; div; pow; (fun z _ -> inv z); (fun z _ -> sqrt z); (fun z _ -> log z); (fun z _ -> exp z); (fun z w -> polar (norm z) (arg w)) |]
       (fun () -> let re = or_nan () in { Complex.re; im = or_nan () });
     printed [| "%d"; "%+d"; "% i"; "%#d"; "%#012d"; "%u"; "%#u"; "%x"; "%#X"; "%#o"; "%-8o"; "%08x"; "%#010x"; "%.0d"; "%#.7d"; "%n" |] an_int;
     printed [| "%ld"; "%lu"; "%#lx"; "%+012ld"; "%#ld"; "%lo" |] an_int32;
     printed [| "%Ld"; "%Lu"; "%#LX"; "% 30Li"; "%#Lu"; "%#Lo" |] an_int64;
     printed [| "%f"; "%.0f"; "%+.2f"; "% e"; "%E"; "%g"; "%G"; "%.17g"; "%012.3f"; "%-12.1e"; "%F"; "%+F"; "%#F"; "%12F"; "%012F"; "%.3F"; "%h"; "%H"; "%.2h"; "%+.0h"; "%030h"; "% h" |] or_nan;
     starred [| "%*.*d"; "%-*.*x"; "%+*.*i"; "%#*.*o" |] an_int;
     starred [| "%*.*f"; "%-*.*e"; "%0*.*g"; "%*.*F"; "%*.*h"; "%0*.*H"; "%#*.*F" |] or_nan;
     on "padded" Fun.id (fun () -> let w = noted int (between (-9) 9) in sprintf "%*s|%-*S|%*B|%0*d" w "ab" w "\n" w true w (-5));
     among "Random" int Random.[| int; full_int; (fun max -> int_in_range ~min:(bound ()) ~max) |] bound;
     among "Random 32" Int32.to_string Random.[| int32; (fun max -> int32_in_range ~min:(an_int32 ()) ~max) |] an_int32;
     among "Random 64" Int64.to_string Random.[| int64; (fun max -> int64_in_range ~min:(an_int64 ()) ~max) |] an_int64;
     on "Random.float" result (fun () -> Random.float (a_float ()));
     on "Random.State" string (fun () ->
       let state = Random.State.make (Array.init (between 0 3) (fun _ -> an_int ())) in
       Random.State.(to_binary_string (of_binary_string (to_binary_string (split state))))) |]
