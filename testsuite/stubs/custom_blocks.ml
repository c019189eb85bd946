(* compare, Hashtbl.hash and the collector use the functions of a custom block. *)
type t
external number : float -> t = "number"
external resource : int -> t = "resource"
external old_resource : unit -> t = "old_resource"
external finalised : unit -> int = "count_finalised"

let int (n : int) : t = Obj.magic n
let show f = print_endline (try f () with Invalid_argument why | Failure why -> why)

let relate a b =
  show (fun () -> Printf.sprintf "%d %b %b %b %b" (compare a b) (a = b) (a < b) (a >= b) (a == b))

let kept = resource 0
let[@inline never] make count bytes = for _ = 1 to count do ignore (Sys.opaque_identity (resource bytes)) done

let () =
  relate (number 1.) (number 2.);
  relate (number 2.) (number 2.);
  relate (number nan) (number 2.);
  relate (int 3) (number 2.);
  relate (number 2.) (int 2);
  relate (int 1) (int 2);
  relate [ (number 1., "b") ] [ (number 1., "a") ];
  relate (number 666.) (number 1.);
  relate (number 1.) kept;
  relate kept (int 0);
  relate kept (resource 0);
  List.iter (fun x -> Printf.printf "%d " (Hashtbl.hash (number x))) [ 1.5; 0.; -0.; nan ];
  Printf.printf "%d %d\n" (Hashtbl.hash kept) (Hashtbl.hash (1, kept, number 2.));
  let table = Hashtbl.create 4 in
  for i = 1 to 100 do Hashtbl.replace table (number (float (i mod 10))) i done;
  Printf.printf "%d %d\n" (Hashtbl.length table) (Hashtbl.find table (number 3.))

let () =
  make 1000 0;
  ignore (Sys.opaque_identity (old_resource ()));
  Gc.full_major ();
  Printf.printf "%d finalised\n" (finalised ());
  (* Memory outside the heap brings collections about by itself. *)
  make 1000 10_000_000;
  Printf.printf "%b\n" (finalised () > 1500)
