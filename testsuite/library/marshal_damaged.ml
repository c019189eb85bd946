(* Damaged messages raise, or else give a value that the collector can walk. OCaml may crash on the
   random ones. An argument gives their number. *)
let rounds = if Array.length Sys.argv > 1 then int_of_string Sys.argv.(1) else 2000
let attempt read = try ignore (read ()); print_endline "read" with failure -> print_endline (Printexc.to_string failure)
let message = Marshal.to_string ("text", [ 1.5 ], 7L) []
let with_byte text index byte = String.mapi (fun i old -> if i = index then byte else old) text

let from_file text =
  Out_channel.with_open_bin "damaged" (fun out -> output_string out text);
  Fun.protect ~finally:(fun () -> Sys.remove "damaged") (fun () -> In_channel.with_open_bin "damaged" input_value)

let () =
  let cut length = String.sub message 0 length in
  List.iter (fun text -> attempt (fun () -> Marshal.from_string text 0); attempt (fun () -> from_file text))
    [ ""; cut 3; cut 18; cut 25; with_byte message 0 'x'; with_byte message 20 '\x1f';
      with_byte message (String.rindex message 'j') 'q'; message ];
  attempt (fun () -> Marshal.data_size (Bytes.of_string message) (-1));
  attempt (fun () -> Marshal.to_buffer (Bytes.create 10) 5 10 () [])

let () =
  let rec ring = "a" :: String.make 40 'b' :: ring and text = String.make 300 't' in
  let forced = lazy (float rounds) in
  ignore (Lazy.force forced);
  let seeds =
    [| message; Marshal.to_string (ring, [| 1.; 2. |], 1l, 2n, forced, Failure text, Array.make 9 text, max_int, [||]) [];
       Marshal.to_string (Hashtbl.of_seq (Seq.init 9 (fun i -> (i * 999, Some text)))) [ No_sharing ];
       Marshal.to_string (Array.init 6000 (fun i -> if i mod 100 = 0 then Some i else None)) [] |]
  in
  let kept = Array.make 16 (Obj.repr ()) and refused = ref 0 in
  for round = 1 to rounds do
    let bytes = Bytes.of_string seeds.(round mod Array.length seeds) in
    for _ = 0 to Random.int 3 do
      Bytes.set_uint8 bytes (Random.int (min 400 (Bytes.length bytes))) (Random.int (if Random.bool () then 32 else 256))
    done;
    match Marshal.from_bytes bytes 0 with
    | value -> kept.(round mod 16) <- value; assert (Obj.reachable_words value < 4 * Bytes.length bytes)
    | exception (Failure _ | Invalid_argument _) -> incr refused
  done;
  Gc.compact ();
  Printf.printf "%b\n" (!refused > rounds / 10 && !refused < rounds && Array.exists Obj.is_block kept)
