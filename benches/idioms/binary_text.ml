(* Reads binary integers out of a string, and checks and decodes UTF-8. *)
let () =
  let b = Buffer.create 16 and total = ref 0 in
  for i = 0 to 49_999 do Buffer.add_utf_8_uchar b (Uchar.of_int (if i mod 9 = 0 then 200 + i else 32 + (i mod 90))) done;
  let text = Buffer.contents b in
  let rec decode i sum =
    if i = String.length text then sum
    else let d = String.get_utf_8_uchar text i in decode (i + Uchar.utf_decode_length d) (sum + Uchar.to_int (Uchar.utf_decode_uchar d))
  in
  for round = 1 to 400 do
    if String.is_valid_utf_8 (Sys.opaque_identity text) then total := decode 0 !total;
    for i = round to String.length text - 8 do
      total := (!total + Int64.to_int (String.get_int64_le text i) + String.get_uint16_be text i) land 0xFFFFFFF
    done
  done;
  print_int !total
