(* Float's and Complex's functions, to digits on which C libraries agree. *)
let () =
  Random.init 6;
  for _ = 1 to 4 do
    let x = Random.float 0.9 and y = Random.float 5.0 -. 2.5 in
    Float.
      [ cbrt y; exp2 y; log2 x; erf y; erfc y; cos y; sin y; atan y; acosh (x +. 1.); asinh y; atanh x;
        pow x y; rem y x; atan2 y x; hypot x y; copy_sign x y; expm1 y; log1p x; add epsilon minus_one ]
    |> List.iter (Printf.printf "%.10g ");
    Complex.[ polar x y; exp { re = x; im = y }; log { re = y; im = x }; pow { re = x; im = y } i ]
    |> List.iter (fun z -> Printf.printf "%.10g,%.10g,%.10g " z.Complex.re z.im (Complex.norm2 z));
    Printf.printf "%d %d\n" (Float.to_int y) (Float.seeded_hash 3 y)
  done;
  List.iter (fun x -> Printf.printf "%Lx " (Int64.bits_of_float x)) Float.[ quiet_nan; signaling_nan; of_string "1_0e-1" ];
  List.iter (fun text -> print_string (valid_float_lexem text ^ " ")) [ "1"; "-2"; "1e3"; "inf" ]
