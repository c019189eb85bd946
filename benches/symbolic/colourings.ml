(* Lists every proper colouring of a ring with chords, breadth first; stresses short lists that share their tails. *)

let rec allows colour distance = function
  | [] -> true
  | other :: earlier -> (other <> colour || (distance > 2 && distance <> 5)) && allows colour (distance + 1) earlier

let extend colours partial =
  let rec add colour known found =
    if colour = colours then found else add (colour + 1) known (if allows colour 1 known then (colour :: known) :: found else found)
  in
  List.fold_left (fun found known -> add 0 known found) [] partial

let () =
  Scanf.scanf " %d %d" @@ fun colours places ->
  let rec grow n = if n = 0 then [ [] ] else extend colours (grow (n - 1)) in
  Printf.printf "%d\n" (List.length (grow places))
