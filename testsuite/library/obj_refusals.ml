(* What mlc stores in a way of its own must give OCaml's answer, or else be refused. *)
module Numbers = Map.Make (Int)
exception Pair of int * float

let check name is_right =
  let is_refusal message = String.starts_with ~prefix:"Obj." message in
  Printf.printf "%s %b\n" name (try is_right () with Invalid_argument message -> is_refusal message)
let int_field v i : int = Obj.obj (Obj.field (Obj.repr v) i)

let () =
  let n = int_of_string "1" in
  let table = Hashtbl.of_seq (Seq.return (n, n)) in
  check "exception's size" (fun () -> Obj.size (Obj.repr (Pair (n, 2.))) = 3);
  check "exception's field" (fun () -> int_field (Pair (n, 2.)) 1 = n);
  check "exception's copy" (fun () -> Obj.obj (Obj.dup (Obj.repr (Pair (n, 2.)))) = Pair (n, 2.));
  check "closure's field" (fun () -> int_field (Sys.opaque_identity (fun x -> x + n)) 2 = n);
  check "table's size" (fun () -> Obj.size (Obj.repr table) = 4);
  check "table's field" (fun () -> int_field table 3 = 16);
  check "map's field" (fun () ->
      let map = Numbers.singleton n n in
      Obj.set_field (Obj.repr map) 2 (Obj.repr 5);
      Numbers.find n (Sys.opaque_identity map) = 5);
  check "lazy value's tag" (fun () -> Lazy.force (Obj.obj (Obj.with_tag Obj.forward_tag (Obj.repr (ref n)))) = n);
  check "new lazy value" (fun () -> Lazy.force (Obj.obj (Obj.new_block Obj.forward_tag 1)) = 0)
