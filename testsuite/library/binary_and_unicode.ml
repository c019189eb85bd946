(* Binary integers and UTF codecs in Bytes, String and Buffer, and Uchar. *)
let case name f =
  print_string (name ^ ": ");
  print_endline
    (try f () with
     | Invalid_argument m -> "Invalid_argument " ^ m
     | Failure m -> "Failure " ^ m
     | Not_found -> "Not_found")
let int = string_of_int and bool = string_of_bool
let ints l = "[" ^ String.concat ";" (List.map int l) ^ "]"
let opt = function None -> "None" | Some n -> "Some " ^ int n
let seen n = print_string (int n ^ " "); n
let seed = ref 1
let rand n = seed := (!seed * 25214903917 + 11) land 0xFFFFFFFFFFFF; (!seed lsr 17) mod n
let digest = ref 0
let mix n = digest := (!digest * 31 + n) land 0xFFFFFFFFFFF
let report name = print_endline (name ^ " " ^ string_of_int !digest); digest := 0
let attempt f = try f () with Invalid_argument m -> mix (Hashtbl.hash m)
let edges = [| 0; 0x7F; 0x80; 0x8F; 0x90; 0x9F; 0xA0; 0xBF; 0xC1; 0xC2; 0xD8; 0xDB; 0xDC; 0xDF; 0xE0; 0xED; 0xEF; 0xF0; 0xF4; 0xF5 |]
let noise n = String.init n (fun _ -> Char.chr edges.(rand 20))
let mix_text = String.iter (fun c -> mix (Char.code c))
let wide get s i = Int64.to_int (Int64.shift_right (get s i) 1)
let narrow get s i = Int32.to_int (get s i)
let decode get s i =
  let d = get s i in
  Uchar.(to_int (utf_decode_uchar d) * 16 + utf_decode_length d * 2 + Bool.to_int (utf_decode_is_valid d))
let () =
  String.[ get_uint8; get_int8; get_uint16_le; get_uint16_be; get_int16_ne; get_int16_be; narrow get_int32_le;
           narrow get_int32_be; wide get_int64_ne; wide get_int64_be; decode get_utf_8_uchar;
           decode get_utf_16be_uchar; decode get_utf_16le_uchar ]
  |> List.iteri (fun k get ->
      for _ = 1 to 1500 do let s = noise 9 in attempt (fun () -> mix (get s (rand 11 - 1))) done;
      report ("get " ^ int k));
  for _ = 1 to 1000 do
    let s = noise (rand 5) in
    List.iter (fun valid -> mix (Bool.to_int (valid s))) String.[ is_valid_utf_8; is_valid_utf_16be; is_valid_utf_16le ]
  done;
  report "valid";
  let scalars = List.map Uchar.of_int [ 0; 0x7F; 0x80; 0x7FF; 0x800; 0xD7FF; 0xE000; 0xFFFF; 0x10000; 0x10FFFF ] in
  Bytes.[ set_utf_8_uchar; set_utf_16be_uchar; set_utf_16le_uchar ] |> List.iter (fun set ->
      scalars |> List.iter (fun u ->
          for i = -1 to 5 do
            let b = Bytes.make 4 '.' in
            attempt (fun () -> mix (set b i u); mix_text (Bytes.to_string b))
          done);
      report "set");
  let b = Buffer.create 1 in
  scalars |> List.iter (fun u ->
      let n = rand 0x7FFFFFFF * -77777 in
      Buffer.(add_utf_8_uchar b u; add_utf_16be_uchar b u; add_utf_16le_uchar b u; add_uint8 b n; add_int16_be b n;
              add_uint16_le b n; add_int32_be b (Int32.of_int n); add_int32_ne b (Int32.of_int n);
              add_int64_be b (Int64.of_int n); add_int64_le b (Int64.of_int n)));
  mix_text (Buffer.contents b);
  report "buffer";
  [ -1; 0; 255; 256; 0xD7FF; 0xD800; 0xE000; 0x10FFFF; 0x110000 ] |> List.iter (fun n ->
      case "succ" (fun () -> int Uchar.(to_int (succ (of_int n))));
      case "pred" (fun () -> int Uchar.(to_int (pred (of_int n)) + hash (of_int n)));
      case "to_char" (fun () -> Char.escaped Uchar.(to_char (of_int n))))
