(* Arg, on command lines that are nearly right. *)
open Sequence

let words =
  [| "-u"; "-b"; "-i"; "-f"; "-s"; "-pair"; "-mode"; "-rest"; "-all"; "-expand"; "-bad"; "-help"; "--help"; "-nope"; "-"; "--"; ""; "file";
     "true"; "12"; "0x1F"; "1.5"; "fast"; "-i=3"; "-u=1"; "-s="; "-s=a=b"; "-pair=1"; "-mode=slow"; "-rest=x"; "-all=x"; "-expand=y"; "-help=1" |]

let () = run ~length:6 @@ fun () ->
  let said show x = note (show x); if one_in 10 then raise (pick [| Arg.Bad "bad"; Arg.Help "help"; Injected |]) in
  let doc () = pick [| ""; " plain"; "<n> with a word"; "\ttabbed"; "<a b>\tboth"; "word"; " two\nlines" |] in
  let options =
    List.map (fun (key, spec) -> (key, spec, doc ()))
      Arg.
        [ ("-u", Unit (said unit)); ("-b", Bool (said bool)); ("-i", Int (said int)); ("-f", Float (said float));
          ("-s", String (said string)); ("-pair", Tuple [ Set_int (ref 0); Set (ref true); String (said string) ]);
          ("-mode", Symbol ([ "fast"; "slow" ], said string)); ("-rest", Rest (said string)); ("-all", Rest_all (said (list string)));
          ("-expand", Expand (fun word -> said string word; [| "-i"; "4"; "file" |]));
          (pick [| "-bad"; "-help"; "--help"; "" |], Symbol ([], ignore)) ]
  in
  let parse name f () =
    let line = Array.init (between 0 6) (fun _ -> pick words) and current = ref (pick [| 0; 0; 0; 1; 9 |]) in
    call (name ^ array string line) unit (fun () -> f current line);
    print_endline (int !current)
  in
  [| parse "parse_argv" (fun current line -> Arg.parse_argv ~current line options (said string) "usage");
     parse "expand" (fun current line -> Arg.parse_and_expand_argv_dynamic current (ref line) (ref options) (said string) "usage");
     (fun () -> call "align" Fun.id (fun () -> Arg.usage_string (Arg.align ~limit:(pick [| 0; 8; max_int |]) options) ""));
     (fun () ->
       let text = joined [| "a"; "\n"; "\r"; "\000"; " " |] ~most:6 in
       Out_channel.with_open_bin "arguments" (fun out -> output_string out text);
       call (string text) (array string) (fun () -> pick Arg.[| read_arg; read_arg0 |] "arguments")) |]
