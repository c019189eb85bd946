(* Bigarray views of each kind, with bad indices, overlapping blits, and their order and hash. *)
open Bigarray
open Sequence

let start kind show value =
  let rows = between 0 3 and columns = pick [| 0; 1; 3; 7; 70; 300 |] in
  let common = value () in
  let cell _ _ = if one_in 20 then value () else common in
  let c = Array2.init kind c_layout rows columns cell and f = Array2.init kind fortran_layout columns rows cell in
  let on name show f () = call name show f in
  let index limit = let index = between (-1) (limit + 1) in note (int index); index in
  let row () = Array2.slice_left c (index rows) and column () = Array2.slice_right f (index rows) in
  let part length = let row = row () in Array1.sub row (index (columns - length)) length in
  let related x y = list int (compare x y :: Hashtbl.hash x :: List.map Bool.to_int [ x = y; x < y; x >= y; x = x ]) in
  [| on "get" show (fun () -> let i = index rows in c.{i, index columns});
     on "get in Fortran's layout" show (fun () -> let column = column () in column.{index columns});
     on "set" unit (fun () -> let i = index rows in let j = index columns in c.{i, j} <- value ());
     on "fill" unit (fun () -> let part = part (index 3) in Array1.fill part (value ()));
     on "blit" unit (fun () -> let source = part (between 2 3) in Array1.blit source (part 3));
     on "rows" Fun.id (fun () -> let first = row () in related first (row ()));
     on "columns" Fun.id (fun () -> let first = column () in related first (column ()));
     on "parts" Fun.id (fun () -> let first = part (index 3) in related first (part 2));
     on "sub_left" Fun.id (fun () -> let start = index rows in related (Array2.sub_left c start (index rows)) c);
     on "sub_right" Fun.id (fun () -> let start = index rows in related (Array2.sub_right f start (index rows)) f);
     on "kind" (list int) (fun () -> [ Array2.size_in_bytes c; compare (Array2.kind c) kind; Hashtbl.hash kind; Hashtbl.hash (Array2.layout f) ]) |]

let integer () = Int64.to_int (Random.bits64 ()) asr pick [| 0; 30; 46; 54; 61 |]
let real () = pick [| 0.; -0.; 0.1; -1e300; 1e-42; nan |]
let complex () = let re = real () in { Complex.re; im = real () }
let show_complex { Complex.re; im } = pair float float (re, im)

let () = run ~length:30 @@ fun () ->
  match Random.int 13 with
  | 0 -> start int8_signed string_of_int integer
  | 1 -> start int8_unsigned string_of_int integer
  | 2 -> start int16_signed string_of_int integer
  | 3 -> start int16_unsigned string_of_int integer
  | 4 -> start Bigarray.int string_of_int integer
  | 5 -> start int32 Int32.to_string Random.bits32
  | 6 -> start int64 Int64.to_string Random.bits64
  | 7 -> start nativeint Nativeint.to_string Random.nativebits
  | 8 -> start Bigarray.char Char.escaped (fun () -> Char.chr (Random.int 256))
  | 9 -> start float32 float real
  | 10 -> start float64 float real
  | 11 -> start complex32 show_complex complex
  | _ -> start complex64 show_complex complex
