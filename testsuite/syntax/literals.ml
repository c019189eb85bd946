(* Every form of literal. A comment may hold "*)" in a string, '"', {|*)|} and (* another *). *)
let ints = [ 0; 1_000; 0xFF; 0o17; 0b101; 4611686018427387903; -4611686018427387904;
             4611686018427387904; 0x7fff_ffff_ffff_ffff; - (3); +4; 007 ]
let floats = [ 1.; 1e3; 1_0.5_0E-1; 0x1.8p3; 0x1p-1074; 0x1p1024; -0.; -. 2.5; 1e400;
               0x1.00000000000008p0; 0x1.000000000000080001p0; 0xA.Bp-2; 0x1p-1080; 0x0p9999 ]
let chars = [ 'a'; '\''; '"'; '\\'; '\n'; '\t'; '\b'; '\r'; '\ '; '\065'; '\x41'; '\o101'; '\255'; '
' ]
let strings = [ "a\"b"; "\u{e9}\u{1F600}"; "one \
                 line"; "two
lines"; {|\n"|}; {tag|a|}b|tag}; "\q\x4" ]

let () =
  List.iter (Printf.printf "%d\n") ints;
  List.iter (fun x -> Printf.printf "%Lx\n" (Int64.bits_of_float x)) floats;
  List.iter (fun c -> Printf.printf "%d\n" (Char.code c)) chars;
  List.iter (Printf.printf "%S\n") strings;
  Printf.printf "%ld %ld %Ld %Ld %nd\n" 0xffff_ffffl (-2147483648l) 0x8000_0000_0000_0000L 7L (-1n)
