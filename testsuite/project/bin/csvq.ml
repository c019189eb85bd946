let usage = "usage: csvq [OPTION]... [SCRIPT]...\nWith no script, it reads one from standard input."
let format = ref (Output.Formats.find "box")
let width = ref (Terminal.width ())
let is_timed = ref false
let failures = ref 0
let catalogue = Engine.Catalogue.create ()

let attempt job =
  try job ()
  with Refused why | Sys_error why ->
    incr failures;
    Printf.printf "error: %s\n" why

let run statement =
  match Engine.Session.run catalogue statement with
  | Message text -> print_endline text
  | Use_format name -> format := Output.Formats.find name
  | Rows table ->
      let (module Format) = !format in
      Format.print ~width:!width stdout (Engine.Table.names table) table.rows

let run_script read =
  let report seconds = if !is_timed then Printf.eprintf "%.3f s\n%!" seconds in
  let step statement = attempt (fun () -> Clock.Stopwatch.time ~report (fun () -> run statement)) in
  attempt (fun () -> List.iter step (Sql.Script.parse (read ())))

let () =
  let scripts = Queue.create () in
  let add_file path = Queue.add (fun () -> In_channel.(with_open_bin path input_all)) scripts in
  let choose name = format := Output.Formats.find name in
  let show_version () =
    print_endline Version.text;
    exit 0
  in
  let options =
    [
      ("-e", Arg.String (fun text -> Queue.add (Fun.const text) scripts), "SQL Run these statements");
      ("--format", Symbol (Output.Formats.names (), choose), " How to print results");
      ("--width", Set_int width, "N Shorten cells so that a box fits in N columns");
      ("--time", Set is_timed, " Report the time of each statement");
      ("--version", Unit show_version, " Print the version");
    ]
  in
  Arg.parse (Arg.align options) add_file usage;
  if Queue.is_empty scripts then run_script (fun () -> In_channel.input_all stdin)
  else Queue.iter run_script scripts;
  exit (min !failures 1)
