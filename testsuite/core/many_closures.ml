(* More closures meet here than a switch is used for, so they are called through code pointers. *)

exception Stop of int

let table : (int -> float -> int -> int) array ref = ref [||]

let closures k =
  [|
    (fun a x b -> a + truncate x + b + 0);
    (fun a -> print_int 1; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 2) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 3 else !table.(7) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 4);
    (fun a -> print_int 5; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 6) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 7 else !table.(11) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 8);
    (fun a -> print_int 9; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 10) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 11 else !table.(15) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 12);
    (fun a -> print_int 13; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 14) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 15 else !table.(19) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 16);
    (fun a -> print_int 17; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 18) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 19 else !table.(23) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 20);
    (fun a -> print_int 21; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 22) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 23 else !table.(27) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 24);
    (fun a -> print_int 25; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 26) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 27 else !table.(31) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 28);
    (fun a -> print_int 29; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 30) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 31 else !table.(35) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 32);
    (fun a -> print_int 33; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 34) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 35 else !table.(39) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 36);
    (fun a -> print_int 37; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 38) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 39 else !table.(43) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 40);
    (fun a -> print_int 41; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 42) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 43 else !table.(47) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 44);
    (fun a -> print_int 45; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 46) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 47 else !table.(51) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 48);
    (fun a -> print_int 49; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 50) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 51 else !table.(55) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 52);
    (fun a -> print_int 53; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 54) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 55 else !table.(59) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 56);
    (fun a -> print_int 57; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 58) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 59 else !table.(63) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 60);
    (fun a -> print_int 61; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 62) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 63 else !table.(67) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 64);
    (fun a -> print_int 65; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 66) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 67 else !table.(71) (a - 1) x (b + k));
    (fun a x b -> a + truncate x + b + 68);
    (fun a -> print_int 69; fun x b -> (a * b) + k + truncate x);
    (fun a x -> if a > 100 then raise (Stop 70) else fun b -> b - a + truncate x);
    (fun a x b -> if a <= 0 then b + 71 else !table.(3) (a - 1) x (b + k));
  |]

let wide k =
  let v0 = ref (k + 0) and v1 = ref (k + 1) and v2 = ref (k + 2) and v3 = ref (k + 3) and v4 = ref (k + 4) and v5 = ref (k + 5) and v6 = ref (k + 6) in
  let v7 = ref (k + 7) and v8 = ref (k + 8) and v9 = ref (k + 9) and v10 = ref (k + 10) and v11 = ref (k + 11) and v12 = ref (k + 12) and v13 = ref (k + 13) in
  let v14 = ref (k + 14) and v15 = ref (k + 15) and v16 = ref (k + 16) and v17 = ref (k + 17) and v18 = ref (k + 18) and v19 = ref (k + 19) and v20 = ref (k + 20) in
  let v21 = ref (k + 21) and v22 = ref (k + 22) and v23 = ref (k + 23) and v24 = ref (k + 24) and v25 = ref (k + 25) and v26 = ref (k + 26) and v27 = ref (k + 27) in
  let v28 = ref (k + 28) and v29 = ref (k + 29) and v30 = ref (k + 30) and v31 = ref (k + 31) and v32 = ref (k + 32) and v33 = ref (k + 33) and v34 = ref (k + 34) in
  let v35 = ref (k + 35) and v36 = ref (k + 36) and v37 = ref (k + 37) and v38 = ref (k + 38) and v39 = ref (k + 39) and v40 = ref (k + 40) and v41 = ref (k + 41) in
  let v42 = ref (k + 42) and v43 = ref (k + 43) and v44 = ref (k + 44) and v45 = ref (k + 45) and v46 = ref (k + 46) and v47 = ref (k + 47) and v48 = ref (k + 48) in
  let v49 = ref (k + 49) and v50 = ref (k + 50) and v51 = ref (k + 51) and v52 = ref (k + 52) and v53 = ref (k + 53) and v54 = ref (k + 54) and v55 = ref (k + 55) in
  let v56 = ref (k + 56) and v57 = ref (k + 57) and v58 = ref (k + 58) and v59 = ref (k + 59) and v60 = ref (k + 60) and v61 = ref (k + 61) and v62 = ref (k + 62) in
  let v63 = ref (k + 63) and v64 = ref (k + 64) and v65 = ref (k + 65) and v66 = ref (k + 66) and v67 = ref (k + 67) and v68 = ref (k + 68) and v69 = ref (k + 69) in
  fun a _ b ->
    a + b
    + !v0 + !v1 + !v2 + !v3 + !v4 + !v5 + !v6 + !v7 + !v8 + !v9
    + !v10 + !v11 + !v12 + !v13 + !v14 + !v15 + !v16 + !v17 + !v18 + !v19
    + !v20 + !v21 + !v22 + !v23 + !v24 + !v25 + !v26 + !v27 + !v28 + !v29
    + !v30 + !v31 + !v32 + !v33 + !v34 + !v35 + !v36 + !v37 + !v38 + !v39
    + !v40 + !v41 + !v42 + !v43 + !v44 + !v45 + !v46 + !v47 + !v48 + !v49
    + !v50 + !v51 + !v52 + !v53 + !v54 + !v55 + !v56 + !v57 + !v58 + !v59
    + !v60 + !v61 + !v62 + !v63 + !v64 + !v65 + !v66 + !v67 + !v68 + !v69

let six a b c d e f = a + b + c + d + e + f
let rec deep a x b = if a = 0 then b else 1 + !table.(74) (a - 1) x b

let () =
  let k = Sys.opaque_identity 3 in
  table := Array.append (closures k) [| wide k; (fun a _ -> six k 1 2 3 a); deep |];
  Array.iter (fun f -> Printf.printf " %d" (f 5 2.5 7)) !table;
  print_newline ();
  let once = Array.map (fun f -> f 6) !table in
  let twice = Array.map (fun f -> f 1.5) once in
  Gc.full_major ();
  Array.iter2 (fun f g -> Printf.printf " %d,%d" (f 9.5 1) (g 2)) once twice;
  print_newline ();
  (try print_int (!table.(6) 101 0. 0) with Stop n -> Printf.printf "stopped at %d\n" n);
  Printf.printf "%d\n" (!table.(3) 3_000_000 0. 0);
  try print_int (deep (-1) 0. 0) with Stack_overflow -> print_endline "overflow"
