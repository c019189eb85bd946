(* Writes a table of numbers to a file and reads it back by the usual routes; stresses number printing and parsing. *)

let write_table (path : string) (rows : int) : unit =
  let out = open_out path in
  for i = 1 to rows do
    let key = Random.int 1_000_000_000 in
    let weight = Random.float 1000. in
    if i mod 2 = 0 then Printf.fprintf out "%d %d %.4f\n" i key weight
    else output_string out (string_of_int i ^ " " ^ string_of_int key ^ " " ^ string_of_float weight ^ "\n")
  done;
  close_out out

let sum_by_scanf (path : string) (rows : int) : int * float =
  let input = Scanf.Scanning.open_in path in
  let keys = ref 0 and weights = ref 0. in
  for _ = 1 to rows do
    Scanf.bscanf input " %d %d %f" (fun i key weight ->
        keys := !keys + (i lxor key);
        weights := !weights +. weight)
  done;
  Scanf.Scanning.close_in input;
  (!keys, !weights)

let sum_by_lines (path : string) : int * float =
  let input = open_in path in
  let rec loop keys weights =
    match String.split_on_char ' ' (input_line input) with
    | [ i; key; weight ] -> loop (keys + (int_of_string i lxor int_of_string key)) (weights +. float_of_string weight)
    | _ -> failwith "malformed row"
    | exception End_of_file -> close_in input; (keys, weights)
  in
  loop 0 0.

let () =
  Scanf.scanf " %d %d" @@ fun seed rows ->
  Random.init seed;
  let path = Filename.temp_file "numbers" ".txt" in
  write_table path rows;
  List.iter (fun (keys, weights) -> Printf.printf "%d %.3f\n" keys weights) [ sum_by_scanf path rows; sum_by_lines path ];
  Sys.remove path
