(* Breadth-first searches of sliding puzzles, on persistent sets. Domains take puzzles from a counter. *)
module Boards = Set.Make (Int)

type state = { board : int; gap : int; path : char list }

let tile board place = (board lsr (4 * place)) land 15

let slide { board; gap; path } (name, place) =
  let moved = tile board place in
  { board = board - (moved lsl (4 * place)) + (moved lsl (4 * gap)); gap = place; path = name :: path }

let successors state =
  let row = state.gap / 4 and column = state.gap mod 4 in
  [ ('u', row > 0, -4); ('d', row < 2, 4); ('l', column > 0, -1); ('r', column < 3, 1) ]
  |> List.filter_map (fun (name, is_open, step) -> if is_open then Some (name, state.gap + step) else None)
  |> List.map (slide state)

let solved = { board = 0xBA9876543210; gap = 0; path = [] }

let rec scramble seed steps state =
  if steps = 0 then { state with path = [] }
  else
    let seed = ((seed * 1103515245) + 12345) land 0x3FFFFFFF and choices = successors state in
    scramble seed (steps - 1) (List.nth choices ((seed lsr 8) mod List.length choices))

(* The length of the shortest solution within the limit, and how many boards were seen. *)
let search limit start =
  let visit (seen, frontier) state =
    if Boards.mem state.board seen then (seen, frontier) else (Boards.add state.board seen, state :: frontier)
  in
  let rec widen depth (seen, frontier) =
    match List.find_opt (fun state -> state.board = solved.board) frontier with
    | Some { path; _ } -> (List.length path, Boards.cardinal seen)
    | None when depth = limit -> (0, Boards.cardinal seen)
    | None -> widen (depth + 1) (List.fold_left visit (seen, []) (List.concat_map successors frontier))
  in
  widen 0 (Boards.singleton start.board, [ start ])

let () =
  let count, domains = Scanf.scanf " %d %d" (fun a b -> (a, b)) in
  let results = Array.make count (0, 0) and next = Atomic.make 0 in
  let rec work () =
    let index = Atomic.fetch_and_add next 1 in
    if index < count then (results.(index) <- search 12 (scramble index 40 solved); work ())
  in
  let others = List.init (domains - 1) (fun _ -> Domain.spawn work) in
  work ();
  List.iter Domain.join others;
  let moves, boards = Array.fold_left (fun (a, b) (c, d) -> (a + c, b + d)) (0, 0) results in
  Printf.printf "%d moves, %d boards\n" moves boards
