(* Each comment hides a quote or a bracket in another way. *)
let n = ref 0
let step () = incr n
let () = step () (* '\x22' '"' *) ; step () (* '\o042'|'"' *) ; step () (* '\034''"' *)
let () = step () (* '
''"' *) ; step () (* "\"*)" '\'' '\\' '' *) ; step () (* it's a'"' " *)
let () = step () (* {|*)|} {id|*)|}|id} {a1| {é|"|é} *) ; step () (* {%ext|*)|} {%%a.b end|"|end} *)
let () = step () (* {A| *) ; step () (* (*) *) *) ; step () (**) ; step () (***)
let () = Printf.printf "%d\n" !n
let () = List.iter (Printf.printf "%S\n")
  [ {x_|a"b|}|x_}; {é|c|é}; "\065\x41\o101\u{e9}\ \q\12"; "a\
     b"; "a\
  b"; "c
d"; {|e
f|} ]
let () = List.iter (Printf.printf "%C") [ '\o101'; '\x7e'; '\ '; '"'; '\"'; '
' ]
let text = "
# 5 \"string.ml\"
"
(*
# 7 "comment.ml"
*)
let () = Printf.printf "\n%s %d\n" __FILE__ __LINE__
# 100 "first.mll" trailing words
let () = print_endline __LOC__

let () = try assert false with Assert_failure (file, line, _) -> Printf.printf "%s %d\n" file line
#3 "dir/second.mly"
let () = try (function 0 -> ()) 1 with Match_failure (file, line, _) -> Printf.printf "%s %d\n" file line
