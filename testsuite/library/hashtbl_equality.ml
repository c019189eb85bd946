(* Tables are equal when their buckets are, however they came to be so. *)
module Words = Hashtbl.Make (String)

let table bindings = Hashtbl.of_seq (List.to_seq bindings)

let () =
  Random.init 3;
  for _ = 1 to 60 do
    let bindings = List.init (Random.int 6) (fun key -> (key * Random.int 9, string_of_int key)) in
    let grown = table ((-1, "gone") :: bindings) in
    Hashtbl.remove grown (-1);
    let answers =
      [ table bindings = table (List.rev bindings); grown = table bindings;
        compare [ grown ] [ table bindings ] = 0; grown = table ((7, "other") :: bindings) ]
    in
    List.iter (fun answer -> print_char (if answer then 'y' else 'n')) answers;
    print_char ' '
  done;
  let words list = Words.of_seq (Seq.map (fun word -> (word, 1.5)) (List.to_seq list)) in
  Printf.printf "\n%b %b\n" (words [ "a"; "b" ] = words [ "b"; "a" ]) (words [ "a" ] = words [ "b" ])
