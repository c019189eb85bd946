(* Records, tuples and variants that would be flat, as keys, data and the subjects of finalisers. *)
type record = { count : int; weight : float; name : string }
type variant = Pair of int * int | Text of string | Nothing

let n = Sys.opaque_identity 3
let make count = { count; weight = float count; name = string_of_int count }
let show it = Printf.printf "%d %g %s\n" it.count it.weight it.name
let key = (n, n + 1) and other = Pair (n, n) and keys = [| make 1; make 2 |]

let () =
  let open Ephemeron in
  let one = K1.make key (make n) and two = K2.make key other (n, 1.5) and many = Kn.make keys (Some n) in
  let bucket = K1.Bucket.make () in
  K1.Bucket.add bucket key (Text "x", make 4);
  Gc.full_major ();
  Option.iter show (K1.query one key);
  Option.iter (fun (a, b) -> Printf.printf "%d %g\n" a b) (K2.query two key other);
  Option.iter (Option.iter print_int) (Kn.query many keys);
  match K1.Bucket.find bucket key with
  | Some (Text text, it) -> print_string text; show it
  | _ -> print_endline "lost"

let[@inline never] watch finaliser value = Gc.finalise finaliser value
let finalise finaliser make = watch finaliser (make ()); Gc.full_major ()

let () =
  finalise show (fun () -> make (n + 4));
  finalise (fun (a, b) -> print_int (a + b)) (fun () -> (n, n));
  finalise (function Pair (a, _) -> print_int a | _ -> ()) (fun () -> Pair (n, 1));
  finalise (Option.iter print_int) (fun () -> Some n);
  finalise (fun failure -> print_endline (Printexc.to_string failure)) (fun () -> Failure (string_of_int n))
