(* Bigarray: layouts, narrow kinds, views and errors. *)
let case name f =
  print_string (name ^ ": ");
  print_endline
    (try f () with
     | Invalid_argument m -> "Invalid_argument " ^ m
     | Failure m -> "Failure " ^ m
     | Not_found -> "Not_found")
let int = string_of_int and bool = string_of_bool
let ints l = "[" ^ String.concat ";" (List.map int l) ^ "]"
let opt = function None -> "None" | Some n -> "Some " ^ int n
let seen n = print_string (int n ^ " "); n
open Bigarray
let row a = ints (List.init (Array1.dim a) (fun i -> a.{i}))
let () =
  case "narrow" (fun () -> row (Array1.of_array int8_signed c_layout [| 127; 128; -129 |]) ^ row (Array1.init int16_unsigned c_layout 2 pred));
  case "float32" (fun () -> string_of_float (Array1.of_array float32 fortran_layout [| 0.1 |]).{1});
  let c = Array2.init int c_layout 2 3 (fun i j -> seen (10 * i + j)) in
  let f = Array2.init int fortran_layout 2 3 (fun i j -> seen (10 * i + j)) in
  [ -1; 0; 1; 2; 3 ] |> List.iter (fun i ->
      case "get" (fun () -> ints [ c.{1, i}; f.{i, 3} ]);
      case "slice_left" (fun () -> row (Array2.slice_left c i));
      case "slice_right" (fun () -> ints [ (Array2.slice_right f i).{2} ]);
      case "sub" (fun () -> Array2.fill (Array2.sub_left c i 1) i; row (Array1.sub (Array2.slice_left c 1) i 2));
      case "blit" (fun () -> Array2.blit (Array2.sub_right f 1 i) (Array2.sub_right f 2 2); ints [ f.{1, 3} ]);
      case "create" (fun () -> ints [ Array1.size_in_bytes (Array1.create int32 c_layout i) ]));
  case "ragged" (fun () -> ints [ Array2.dim2 (Array2.of_array int c_layout [| [| 1 |]; [||] |]) ]);
  case "three" (fun () ->
      let t = Array3.init int fortran_layout 2 1 2 (fun i j k -> seen (100 * i + 10 * j + k)) in
      t.{1, 1, 2} <- 5;
      ints [ t.{2, 1, 1}; t.{1, 1, 2} ])
