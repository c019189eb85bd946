(* Stubs read and make every sort of value. *)
type person = { mutable name : string; mutable age : int }
type point = { x : float; y : float }
type shape = Dot | Line | Circle of float | Box of int * int
type flag = Read | Write | Run

external twice : int -> int = "twice"
external negate : bool -> bool = "negate" [@@noalloc]
external next_char : char -> char = "next_char" [@@noalloc]
external half : float -> float = "half"
external boxed_sums : int32 -> int64 -> nativeint -> int32 * int64 * nativeint = "boxed_sums"
external shout : string -> string = "shout"
external blank : bytes -> unit = "blank" [@@noalloc]
external words : unit -> string array = "words"
external floats_below : int -> float list = "floats_below"
external numerals : int -> string array = "numerals"
external scaled : float array -> float -> float array = "scaled"
external bump_all : int array -> unit = "bump_all" [@@noalloc]
external rename : person -> string -> unit = "rename_person"
external norm : point -> float = "norm"
external tag_of : 'a -> int = "tag_of" [@@noalloc]
external make_shape : int -> shape = "make_shape"
external flip : [ `Off | `Level of int ] -> [ `Off | `Level of int ] = "flip"
external first : 'a list -> 'a option = "first"
external flags : flag list -> int = "flags"
external empty : unit -> 'a array = "empty"
external swap : 'a * 'b -> 'b * 'a = "swap"

let () =
  Printf.printf "%d %d %b %c %g\n" (twice 4) (twice (-21)) (negate false) (next_char 'a') (half 5.);
  List.iter (Printf.printf "%d ") (List.map twice [ 1; 2; max_int ]);
  let ((a, b, c) as sums) = boxed_sums (-5l) 0x7000_0000_0000L 9n in
  Printf.printf "%ld %Lx %nd %b\n" a b c (sums = (-4l, 0x7000_0000_0001L, 10n));
  Printf.printf "%s %s\n" (shout "hello") (shout "a\000b");
  let bytes = Bytes.of_string "abcdef" in
  blank bytes;
  print_endline (Bytes.to_string bytes ^ String.concat "," (Array.to_list (words ())));
  Printf.printf "%.0f\n" (List.fold_left ( +. ) 0. (floats_below 200_000));
  List.iter
    (fun n -> Printf.printf "%d " (Array.fold_left (fun t s -> t + int_of_string s) 0 (numerals n)))
    [ 0; 10; 300; 100_000 ];
  Array.iter (Printf.printf "%g ") (scaled [| 1.; 2.5 |] 4.);
  Printf.printf "%b %b\n" (scaled [||] 1. = [||]) (empty () = ([||] : int array));
  let ints = [| 1; 2; 3 |] in
  bump_all ints;
  Printf.printf "%d %d\n" ints.(0) ints.(2);
  let person = { name = "a"; age = 1 } in
  for i = 1 to 100_000 do rename person (string_of_int i) done;
  Gc.full_major ();
  Printf.printf "%s %d %g\n" person.name person.age (norm { x = 1.; y = 0.25 });
  List.iter (Printf.printf "%d ")
    [ tag_of Dot; tag_of Line; tag_of (Circle 1.); tag_of (Box (1, 2)); tag_of ""; tag_of 1.;
      tag_of [| 1. |]; tag_of (1, 2); tag_of 1L; tag_of twice; tag_of (); tag_of 'a' ];
  print_newline ();
  Printf.printf "%b\n" (List.map make_shape [ 0; 1; 2 ] = [ Line; Circle 1.5; Box (3, 4) ]);
  Printf.printf "%b %b\n" (flip `Off = `Level 7) (flip (`Level 1) = `Off);
  Printf.printf "%b %g %d\n" (first [] = None) (Option.get (first [ 2.5 ])) (flags [ Read; Run ]);
  let f, text = swap ("text", fun x -> x +. 1.) in
  Printf.printf "%g %s\n" (f 1.) text
