let text = "csvq 1.0, for OCaml @OCAML@"
