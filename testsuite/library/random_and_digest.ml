(* Random's sequences for every kind of bound, and digests across block boundaries. *)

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

let draw () =
  let open Random in
  let show format value = note (Printf.sprintf format value) in
  show "%d" (bits ()); show "%h" (float 3.); show "%b" (bool ());
  show "%ld" (bits32 ()); show "%Ld" (bits64 ()); show "%nd" (nativebits ());
  List.iter (fun bound -> show "%d" (int bound)) [ 1; 6; 0x2AAAAAAA; 0x3FFFFFFF ];
  List.iter (fun bound -> show "%d" (full_int bound)) [ 7; 0x3FFFFFFF; 0x40000000; 0x7FFFFFFF; 0x80000000; max_int / 3 * 2 ];
  List.iter (fun (min, max) -> show "%d" (int_in_range ~min ~max))
    [ (1, 6); (-0x40000000, 0x3FFFFFFF); (0, 0x3FFFFFFF); (-5, 0x40000000); (-0x80000000, 7); (0, 1 lsl 40); (min_int, 9) ];
  show "%ld" (int32 1500000000l); show "%Ld" (int64 6000000000000000000L); show "%nd" (nativeint 10n);
  show "%ld" (int32_in_range ~min:(-3l) ~max:9l); show "%ld" (int32_in_range ~min:(-9l) ~max:Int32.max_int);
  show "%Ld" (int64_in_range ~min:Int64.min_int ~max:5L); show "%nd" (nativeint_in_range ~min:2n ~max:20n)

let () =
  draw ();
  section "unseeded";
  for seed = -5 to 20 do Random.init (seed * 0x123456789); draw () done;
  Random.full_init [| 1; 2; 3; 4; 5; 6; 7; 8; 9 |];
  let saved = Random.get_state () and child = Random.split () in
  draw ();
  List.iter (fun state -> Random.set_state state; draw ())
    [ saved; child; Random.State.make [||]; Random.State.(of_binary_string (to_binary_string child)) ];
  note (String.escaped (Random.State.to_binary_string saved));
  List.iter (fun f -> try ignore (f ()) with Invalid_argument text -> note text)
    [ (fun () -> Random.int 0); (fun () -> Random.int (1 lsl 30)); (fun () -> Random.int_in_range ~min:1 ~max:0) ];
  section "seeded";
  for length = 0 to 260 do
    let text = String.init length (fun index -> Char.chr ((index * 7) land 255)) in
    note (Digest.to_hex (Digest.from_hex (String.uppercase_ascii (Digest.to_hex (Digest.substring text (length / 9) (length - (length / 9)))))));
    note Digest.BLAKE128.(to_hex (string text));
    note Digest.BLAKE256.(to_hex (string text));
    note Digest.BLAKE512.(to_hex (bytes (Bytes.of_string text)))
  done;
  section "digests"
