(* Shortest paths in a random road network; stresses adjacency lists, a binary heap of pairs and a queue. *)

module Heap = struct
  type 'a t = { mutable items : 'a array; mutable size : int }

  let create (filler : 'a) : 'a t = { items = Array.make 16 filler; size = 0 }

  let swap (heap : 'a t) (i : int) (j : int) : unit =
    let item = heap.items.(i) in
    heap.items.(i) <- heap.items.(j);
    heap.items.(j) <- item

  let push (heap : (int * 'a) t) (item : int * 'a) : unit =
    if heap.size = Array.length heap.items then heap.items <- Array.append heap.items heap.items;
    let i = ref heap.size in
    heap.items.(!i) <- item;
    heap.size <- heap.size + 1;
    while !i > 0 && fst heap.items.(!i) < fst heap.items.((!i - 1) / 2) do
      swap heap !i ((!i - 1) / 2);
      i := (!i - 1) / 2
    done

  let pop (heap : (int * 'a) t) : (int * 'a) option =
    let rec sink i =
      let lesser a b = if b < heap.size && fst heap.items.(b) < fst heap.items.(a) then b else a in
      let least = lesser (lesser i ((2 * i) + 1)) ((2 * i) + 2) in
      if least <> i then begin
        swap heap i least;
        sink least
      end
    in
    if heap.size = 0 then None
    else begin
      let top = heap.items.(0) in
      heap.size <- heap.size - 1;
      heap.items.(0) <- heap.items.(heap.size);
      sink 0;
      Some top
    end
end

type graph = (int * int) list array

let network (towns : int) (degree : int) : graph =
  let roads = Array.make towns [] in
  for a = 0 to towns - 1 do
    for _ = 1 to degree do
      let b = (a + 1 + Random.int 500) mod towns in
      let length = 1 + Random.int 100 in
      roads.(a) <- (b, length) :: roads.(a);
      roads.(b) <- (a, length) :: roads.(b)
    done
  done;
  roads

let distances (roads : graph) (source : int) : int array =
  let best = Array.make (Array.length roads) max_int in
  let heap = Heap.create (0, 0) in
  let reach town distance =
    if distance < best.(town) then begin
      best.(town) <- distance;
      Heap.push heap (distance, town)
    end
  in
  let rec loop () =
    match Heap.pop heap with
    | None -> best
    | Some (distance, town) ->
      if distance = best.(town) then
        List.iter (fun (next, length) -> reach next (distance + length)) roads.(town);
      loop ()
  in
  reach source 0;
  loop ()

let most_hops (roads : graph) (source : int) : int =
  let hops = Array.make (Array.length roads) (-1) in
  let queue = Queue.create () in
  hops.(source) <- 0;
  Queue.add source queue;
  while not (Queue.is_empty queue) do
    let town = Queue.pop queue in
    roads.(town)
    |> List.iter (fun (next, _) ->
        if hops.(next) < 0 then begin
          hops.(next) <- hops.(town) + 1;
          Queue.add next queue
        end)
  done;
  Array.fold_left max 0 hops

let () =
  Scanf.scanf " %d %d %d %d" @@ fun seed towns degree queries ->
  Random.init seed;
  let roads = network towns degree in
  for _ = 1 to queries do
    let source = Random.int towns in
    let total = Array.fold_left ( + ) 0 (distances roads source) in
    Printf.printf "from %d: total %d, at most %d hops\n" source total (most_hops roads source)
  done
