(* Buffer, with bad ranges, short files, and callbacks that raise or write to the same buffer. *)
open Sequence

let () = Out_channel.with_open_bin "short" (fun out -> output_string out "0123456789abcdef")

let () = run ~length:50 @@ fun () ->
  let buffer = Buffer.create (pick [| -1; 0; 1; 16; 1000 |]) and held = ref Seq.empty in
  let on name show f () = call name show (fun () -> f buffer) in
  let index limit = let index = around limit in note (int index); index in
  let range f limit = let start = index limit in f start (index limit) in
  let text () = letters (pick [| 0; 1; 7; 8; 9; 33 |]) in
  let code () = Uchar.of_int (pick [| 0; 0x7F; 0x80; 0x7FF; 0x800; 0xD7FF; 0xFFFF; 0x10000; 0x10FFFF |]) in
  Buffer.
    [| on "add_char" unit (fun b -> add_char b 'x');
       on "add_string" unit (fun b -> add_string b (text ()));
       on "add_substring" unit (fun b -> range (add_substring b (letters 12)) 12);
       on "add_subbytes" unit (fun b -> range (add_subbytes b (Bytes.of_string (letters 12))) 12);
       on "add_buffer" unit (fun b -> if length b < 100 then add_buffer b b);
       on "add_utf" unit (fun b -> pick [| add_utf_8_uchar; add_utf_16le_uchar; add_utf_16be_uchar |] b (code ()));
       on "add_int" unit (fun b -> pick [| add_int8; add_uint8; add_int16_le; add_uint16_be |] b (Random.bits () - 99999));
       on "add_int32" unit (fun b -> pick [| add_int32_le; add_int32_be |] b (Random.bits32 ()));
       on "add_int64" unit (fun b -> pick [| add_int64_ne; add_int64_be |] b (Random.bits64 ()));
       on "add_seq" unit (fun b -> add_seq b (Seq.map (fun c -> sometimes_fail (); c) (String.to_seq (text ()))));
       on "add_channel" unit (fun b -> In_channel.with_open_bin "short" (fun file -> add_channel b file (index 20)));
       on "add_substitute" unit (fun b ->
         let template = joined [| "$"; "\\"; "("; ")"; "{"; "}"; "a"; "_1"; " "; "$(x)" |] ~most:8 in
         note (string template);
         add_substitute b (fun name -> sometimes_fail (); add_char b '!'; "<" ^ name ^ ">") template);
       on "bprintf" unit (fun b ->
         Printf.bprintf b "%d%a%5s%t." (length b) (fun b c -> sometimes_fail (); add_char b c) 'c' "s" (fun b -> note (int (length b))));
       on "truncate" unit (fun b -> truncate b (index (length b)));
       on "clear" unit (fun b -> if one_in 3 then (if Random.bool () then clear else reset) b);
       on "contents" string contents;
       on "nth" char (fun b -> nth b (index (length b)));
       on "sub" string (fun b -> range (sub b) (length b));
       on "blit" string (fun b ->
         let bytes = Bytes.make 10 '.' in
         range (blit b (index (length b)) bytes) 10;
         Bytes.to_string bytes);
       on "to_seqi" unit (fun b -> held := to_seqi b);
       on "earlier sequence" (list (pair int char)) (fun _ -> List.of_seq (Seq.take 20 !held)) |]
