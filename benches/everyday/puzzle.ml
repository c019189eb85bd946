(* Explores the sliding-tile puzzle breadth first and plays Life on a set; stresses tables keyed by strings and pairs. *)

let moves (width : int) (board : string) : string list =
  let hole = String.index board '0' in
  let slide from =
    let next = Bytes.of_string board in
    Bytes.set next hole board.[from];
    Bytes.set next from '0';
    Bytes.to_string next
  in
  [ (hole mod width > 0, hole - 1); (hole mod width < width - 1, hole + 1);
    (hole >= width, hole - width); (hole + width < String.length board, hole + width) ]
  |> List.filter_map (fun (legal, from) -> if legal then Some (slide from) else None)

let explore (width : int) (start : string) : unit =
  let depth = Hashtbl.create 1024 in
  let frontier = Queue.create () in
  let visit d board =
    if not (Hashtbl.mem depth board) then begin
      Hashtbl.replace depth board d;
      Queue.push board frontier
    end
  in
  visit 0 start;
  while not (Queue.is_empty frontier) do
    let board = Queue.pop frontier in
    List.iter (visit (Hashtbl.find depth board + 1)) (moves width board)
  done;
  let steps, hardest = Hashtbl.fold (fun board d worst -> max worst (d, board)) depth (0, start) in
  Printf.printf "%d positions; %s takes %d moves\n" (Hashtbl.length depth) hardest steps

module Cells = Set.Make (struct
    type t = int * int

    let compare = compare
  end)

let neighbours ((x, y) : int * int) : (int * int) list =
  [ (x - 1, y - 1); (x, y - 1); (x + 1, y - 1); (x - 1, y); (x + 1, y); (x - 1, y + 1); (x, y + 1); (x + 1, y + 1) ]

let generation (alive : Cells.t) : Cells.t =
  let counts = Hashtbl.create 64 in
  let bump cell = Hashtbl.replace counts cell (1 + Option.value (Hashtbl.find_opt counts cell) ~default:0) in
  Cells.iter (fun cell -> List.iter bump (neighbours cell)) alive;
  Hashtbl.fold
    (fun cell n next -> if n = 3 || (n = 2 && Cells.mem cell alive) then Cells.add cell next else next)
    counts Cells.empty

let () =
  Scanf.scanf " %d %s %d" @@ fun width start generations ->
  explore width start;
  let alive = ref (Cells.of_list [ (1, 0); (2, 0); (0, 1); (1, 1); (1, 2) ]) in
  for _ = 1 to generations do alive := generation !alive done;
  Printf.printf "%d cells after %d generations\n" (Cells.cardinal !alive) generations
