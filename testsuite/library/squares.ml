(* [x ** 2.0] has a short cut, which must give the bits that C gives. *)
external pow : float -> float -> float = "pow" "pow" [@@unboxed] [@@noalloc]

let differences = ref 0

let check x =
  if Int64.bits_of_float (x ** 2.0) <> Int64.bits_of_float (pow x (Sys.opaque_identity 2.0)) then
    incr differences

let () =
  List.iter check [ 0.0; -0.0; 1.0; -3.0; 1e-160; 1e-100; 1e154; 1.4e154; max_float; infinity; nan ];
  Random.init 1;
  for _ = 1 to 50_000 do
    check (Random.float 200.0 -. 100.0);
    check (Int64.float_of_bits (Random.bits64 ()))
  done;
  Printf.printf "%d %h %h\n" !differences (1.5 ** 2.0) (2.0 ** 3.0)
