(* CRLF, ¤¢ and a form feed *)

# 7 "other.ml"
let s = "a
b\
  cÿ" and q = {|d
e|} and c = '
'
let () = Printf.printf "%S %S %C\n" s q c