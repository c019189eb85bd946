let classify = function
  | "" -> 0 | "a" -> 1 | "b" | "\255" -> 2 | "let" -> 3 | "lot" -> 4 | "leg" -> 5 | "a\000b" -> 6 | "letter" -> 7
  | _ -> -1

let () =
  List.iter
    (fun word -> Printf.printf "%d " (classify word))
    [""; "a"; "b"; "c"; "\255"; "let"; "lot"; "leg"; "log"; "bet"; "a\000b"; "a\000c"; "letter"; "lettor"; "le"]
