(* Sys, Unix's dates, and what Gc promises whatever the collector. *)
let () =
  Printf.printf "%s %d %d %b %b\n" Sys.os_type Sys.word_size Sys.int_size Sys.big_endian (Sys.backend_type = Native);
  List.iter (Printf.printf "%d ") Sys.[ sigabrt; sigalrm; sigint; sigkill; sigpipe; sigterm; sigusr1; sigxfsz ];
  Sys.set_signal Sys.sigpipe Signal_ignore;
  Printf.printf "%b\n" (Sys.signal Sys.sigpipe Signal_default = Signal_ignore);
  (try print_string (Sys.getenv "NO_SUCH_VARIABLE") with Not_found -> print_endline "unset");
  Random.init 9;
  for _ = 1 to 5 do
    let time = float (Random.int 1_000_000_000) *. 2.0 in
    let { Unix.tm_year; tm_mon; tm_mday; tm_hour; tm_min; tm_sec; tm_wday; tm_yday; _ } = Unix.gmtime time in
    List.iter (Printf.printf "%d ") [ tm_year; tm_mon; tm_mday; tm_hour; tm_min; tm_sec; tm_wday; tm_yday ];
    Printf.printf "%b\n" (fst (Unix.mktime (Unix.localtime time)) = time)
  done;
  let before = Gc.quick_stat () and allocated, _, _ = Gc.counters () in
  let kept = Sys.opaque_identity (List.init 1000 string_of_int) in
  Gc.full_major ();
  let later, _, _ = Gc.counters () in
  Printf.printf "%b %b %d\n" (later > allocated) ((Gc.quick_stat ()).major_collections > before.major_collections)
    (List.length kept)
