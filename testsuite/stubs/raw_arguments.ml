(* [@unboxed], [@untagged], and more arguments than fit in registers. *)
external blend :
  (float[@unboxed]) -> (int[@untagged]) -> (int32[@unboxed]) -> (int64[@unboxed]) ->
  (nativeint[@unboxed]) -> (float[@unboxed]) = "unused" "blend" [@@noalloc]
external next : int -> int = "unused" "untagged_next" [@@untagged] [@@noalloc]
external next_char : char -> char = "unused" "untagged_next" [@@untagged] [@@noalloc]
external succ_bool : (bool[@untagged]) -> (int[@untagged]) = "unused" "untagged_next"
external narrow : int64 -> int32 = "unused" "narrow" [@@unboxed] [@@noalloc]
external cube_root : float -> float = "unused" "cbrt" [@@unboxed] [@@noalloc]
external labelled : (float[@unboxed]) -> string -> string = "unused" "labelled"
external inverse : float -> float = "unused" "checked_inverse" [@@unboxed]
external join : int -> string -> float -> int -> int -> string -> string -> string = "unused" "join_seven"
external weigh :
  (int[@untagged]) -> (int[@untagged]) -> (int[@untagged]) -> (int[@untagged]) -> (int[@untagged]) ->
  (int[@untagged]) -> (int[@untagged]) -> (int[@untagged]) -> (int[@untagged]) -> (int[@untagged]) ->
  (int[@untagged]) -> (int[@untagged]) -> (int[@untagged]) -> (int[@untagged]) -> (float[@unboxed]) ->
  (float[@unboxed]) -> (float[@unboxed]) -> (float[@unboxed]) -> (float[@unboxed]) -> (float[@unboxed]) ->
  (float[@unboxed]) -> (float[@unboxed]) -> (float[@unboxed]) -> (float[@unboxed]) -> (float[@unboxed])
  = "unused" "weigh"

let () =
  Printf.printf "%g %d %c %d %ld\n" (blend 1.5 (-4) (-10l) 100L 1000n) (next (-8)) (next_char 'x')
    (succ_bool true) (narrow 0x1_FFFF_FFFFL);
  Printf.printf "%g %s\n" (cube_root 8.) (labelled 0.5 "half");
  List.iter
    (fun x -> try Printf.printf "%g\n" (inverse x) with Division_by_zero -> print_endline "zero")
    [ 4.; 0.; 0.5 ];
  let total = ref 0. and length = ref 0 in
  for i = 0 to 20_000 do
    let sign = if i mod 3 = 0 then -1 else i and text = string_of_int i in
    (try length := !length + String.length (join sign text 0.5 4 5 (text ^ "f") (text ^ "g"))
     with Failure g -> length := !length - String.length g);
    try total := !total +. weigh sign 1 2 3 4 5 6 7 8 9 10 11 12 i 1. 2. 3. 4. 5. 6. 7. 8. 9. (float i)
    with Invalid_argument _ -> total := !total -. float (String.length text)
  done;
  Printf.printf "%s %d %.0f\n" (join 1 "b" 3. 4 5 "f" "g") !length !total

(* A signature may repeat the library's externals as OCaml declares them. *)
module Power : sig
  external ( ** ) : float -> float -> float = "caml_power_float" "pow" [@@unboxed] [@@noalloc]
end = Stdlib

let () = Printf.printf "%g\n" Power.(2. ** 10.)
