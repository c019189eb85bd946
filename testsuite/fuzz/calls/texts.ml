(* String, Bytes, Char, Uchar, Filename and Digest, on odd text and bad ranges. *)
open Sequence

let pieces =
  [| "a"; "b"; "Z"; " "; "\t"; "\n"; "\012"; "\000"; "\\"; "\""; "'"; "/"; "/"; "."; ".."; "\127"; "\xc3\xa9"; "\xe2\x82"; "\xac";
     "\xf0\x9f\x90"; "\xed\xa0\x80"; "\xf4\x90"; "\xc0\x80"; "\xd8"; "\xdc"; "\xff" |]

let () = run ~length:40 @@ fun () ->
  let s = joined pieces ~most:6 and t = joined pieces ~most:2 in
  print_endline (pair string string (s, t));
  let on name show f () = call name show f in
  let index () = let index = around (String.length s) in note (int index); index in
  let range f = let start = index () in f start (index ()) in
  let letter () = let c = (pick pieces).[0] in note (char c); c in
  let seen c = note (char c); sometimes_fail (); c in
  let changed name f = on name string (fun () -> let bytes = Bytes.of_string s in f bytes; Bytes.to_string bytes) in
  let search name f = on name int (fun () -> let start = index () in f s start (letter ())) in
  let decoded decode = list int Uchar.[ Bool.to_int (utf_decode_is_valid decode); utf_decode_length decode; to_int (utf_decode_uchar decode) ] in
  let code () = let code = pick [| -1; 0; 0x7F; 0x80; 0x100; 0x7FF; 0x800; 0xD7FF; 0xD800; 0xE000; 0xFFFF; 0x10000; 0x10FFFF; 0x110000 |] in note (int code); code in
  let pure name f = on name string (fun () -> f s) in
  [| on "sub" string (fun () -> range (String.sub s));
     on "get" char (fun () -> s.[index ()]);
     on "make" string (fun () -> String.make (pick [| -1; 0; 3; max_int |]) 'x');
     on "init" string (fun () -> String.init (pick [| -1; 0; 3; max_int |]) (fun i -> seen (Char.chr (65 + i))));
     on "concat" string (fun () -> String.concat t (List.init (between 0 3) (fun _ -> s)));
     on "compare" (list int) (fun () -> [ compare s t; String.compare t s; String.hash s; String.seeded_hash 7 t ]);
     on "affixes" (pair bool bool) (fun () -> (String.starts_with ~prefix:t s, String.ends_with ~suffix:t s));
     on "split" (list string) (fun () -> String.split_on_char (letter ()) s);
     pure "map" (String.map seen); pure "mapi" (String.mapi (fun _ -> seen)); pure "trim" String.trim;
     pure "escaped" String.escaped; pure "uppercase" String.uppercase_ascii; pure "capitalize" String.capitalize_ascii;
     pure "uncapitalize" String.uncapitalize_ascii; pure "of_seq" (fun s -> String.of_seq (Seq.map seen (String.to_seq s)));
     on "fold_right" unit (fun () -> String.fold_right (fun c () -> ignore (seen c)) s ());
     on "exists" bool (fun () -> String.exists (fun c -> seen c = 'a') s);
     on "for_all" bool (fun () -> String.for_all (fun c -> seen c <> 'a') s);
     search "index_from" String.index_from; search "rindex_from" String.rindex_from;
     search "index_from_opt" (fun s i c -> Option.value (String.index_from_opt s i c) ~default:(-1));
     search "rindex_from_opt" (fun s i c -> Option.value (String.rindex_from_opt s i c) ~default:(-1));
     search "contains_from" (fun s i c -> Bool.to_int (String.contains_from s i c));
     search "rcontains_from" (fun s i c -> Bool.to_int (String.rcontains_from s i c));
     search "Bytes.rindex_from" (fun s -> Bytes.rindex_from (Bytes.of_string s));
     search "Bytes.contains_from" (fun s i c -> Bool.to_int (Bytes.contains_from (Bytes.of_string s) i c));
     on "Bytes.sub_string" string (fun () -> range (Bytes.sub_string (Bytes.of_string s)));
     on "Bytes.extend" int (fun () ->
       let side () = let n = pick [| -9; -1; 0; 2; max_int; min_int |] in note (int n); n in
       let left = side () in
       Bytes.length (Bytes.extend (Bytes.of_string s) left (side ())));
     changed "fill" (fun b -> range (Bytes.fill b) '*');
     changed "blit" (fun b -> range (Bytes.blit b (index ()) b));
     changed "blit_string" (fun b -> range (Bytes.blit_string t (between (-1) 2) b));
     changed "String.blit" (fun b -> range (String.blit t (between (-1) 2) b));
     changed "set_int" (fun b -> pick Bytes.[| set_int8; set_uint16_be; set_int16_le |] b (index ()) (Random.bits ()));
     changed "set_int64" (fun b -> Bytes.set_int64_be b (index ()) (Random.bits64 ()));
     changed "set_utf" (fun b ->
       let code = Uchar.of_int (code ()) in
       note (int (pick Bytes.[| set_utf_8_uchar; set_utf_16be_uchar; set_utf_16le_uchar |] b (index ()) code)));
     on "get_int" int (fun () -> pick String.[| get_int8; get_uint16_le; get_int16_be |] s (index ()));
     on "get_int32" Int32.to_string (fun () -> String.get_int32_be s (index ()));
     on "get_utf" decoded (fun () -> pick String.[| get_utf_8_uchar; get_utf_16be_uchar; get_utf_16le_uchar |] s (index ()));
     on "is_valid" (list bool) (fun () -> String.[ is_valid_utf_8 s; is_valid_utf_16be s; is_valid_utf_16le s ]);
     on "Char" string (fun () -> let c = Char.chr (between (-2) 257) in Char.escaped c ^ int (Char.compare c 'a') ^ int (Char.hash c));
     on "Uchar" int (fun () ->
       let f = pick Uchar.[| (fun u -> to_int (succ u)); (fun u -> to_int (pred u)); hash; utf_8_byte_length; utf_16_byte_length; (fun u -> Char.code (to_char u)) |] in
       f (Uchar.of_int (code ())));
     pure "basename" Filename.basename; pure "dirname" Filename.dirname; pure "extension" Filename.extension;
     pure "chop_extension" Filename.chop_extension; pure "remove_extension" Filename.remove_extension;
     pure "quote" Filename.quote; pure "Filename.concat" (Filename.concat t); pure "chop_suffix" (Fun.flip Filename.chop_suffix t);
     pure "quote_command" (fun s -> Filename.quote_command s ~stdin:t ~stdout:t ~stderr:s [ t ]);
     on "is_relative" (list bool) (fun () -> Filename.[ is_relative s; is_implicit s; check_suffix s t ]);
     on "digest" Digest.to_hex (fun () -> range (Digest.substring s));
     pure "of_hex" (fun s -> Digest.of_hex (s ^ String.make (between 28 32) 'A'));
     on "exception" Fun.id (fun () -> Printexc.to_string (Failure s)) |]
