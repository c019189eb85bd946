(* Old fields point to objects that the stack keeps young, and are overwritten again and again. *)
type cell = { id : int; mutable next : cell option }

let sink = ref []
let churn n = for i = 1 to n do sink := [ i; i ] done
let sum cells = Array.fold_left (fun sum cell -> (sum * 3) + cell.id) 0 cells

let () =
  let shared = { id = Sys.opaque_identity 7; next = None } in
  let cells = Array.make 70_000 shared in
  for round = 1 to 5 do
    churn 30_000;
    for i = 0 to 999 do
      cells.(i * 67 * round mod 70_000) <- { id = i + round; next = Some shared }
    done;
    shared.next <- Some { id = round; next = shared.next };
    Printf.printf "%d %b\n" (sum cells) (cells.(1) == shared)
  done;
  let rec ids = function None -> [] | Some cell -> cell.id :: ids cell.next in
  List.iter (Printf.printf "%d ") (ids shared.next);
  print_newline ()

(* Stores with no allocation between them must not grow the remembered set without bound. *)
let () =
  let slots = Array.make 10_000 None in
  Gc.minor ();
  let young = Some (Sys.opaque_identity 5) in
  for i = 0 to 999_999 do
    slots.(i * 7 mod 10_000) <- (if i / 10_000 land 1 = 1 then young else None)
  done;
  churn 100_000;
  Printf.printf "%d\n" (Array.fold_left (fun sum slot -> sum + Option.value slot ~default:0) 0 slots)

(* Copies into an old array, overlapping ones too. *)
let () =
  let old = Array.make 6_000 (0, "") in
  for round = 0 to 29 do
    Array.blit (Array.init 200 (fun i -> (i, string_of_int (i * round)))) 0 old (round * 190) 200;
    Array.blit old (round * 190) old ((round * 190) + 50) 200;
    churn 3_000
  done;
  Printf.printf "%d\n" (Array.fold_left (fun sum (i, text) -> (sum * 5) + i + Hashtbl.hash text) 0 old)
