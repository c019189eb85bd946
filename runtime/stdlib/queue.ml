(* First-in, first-out queues, as chains of cells from the oldest to the newest. *)

module Mlc_representation = struct
  type 'a chain = End | Cell of { item : 'a; mutable newer : 'a chain }
  type 'a t = { mutable count : int; mutable oldest : 'a chain; mutable newest : 'a chain } [@@abstract]
end

open Mlc_representation

type 'a t = 'a Mlc_representation.t

exception Empty

let create () : 'a t = { count = 0; oldest = End; newest = End }
let length (queue : 'a t) : int = queue.count
let is_empty (queue : 'a t) : bool = queue.count = 0

let clear (queue : 'a t) : unit =
  queue.count <- 0;
  queue.oldest <- End;
  queue.newest <- End

open struct
  (* How many traversals, of any queue, may still follow a cell that has been taken. *)
  let traversals : int ref = ref 0

  let[@inline] attach (queue : 'a t) (first : 'a chain) (last : 'a chain) (count : int) : unit =
    (match queue.newest with End -> queue.oldest <- first | Cell cell -> cell.newer <- first);
    queue.newest <- last;
    queue.count <- queue.count + count
end

let add (item : 'a) (queue : 'a t) : unit =
  let cell = Cell { item; newer = End } in
  attach queue cell cell 1

let push (item : 'a) (queue : 'a t) : unit = add item queue

let transfer (source : 'a t) (target : 'a t) : unit =
  if source.count > 0 then (
    attach target source.oldest source.newest source.count;
    clear source)

let peek_opt (queue : 'a t) : 'a option =
  match queue.oldest with End -> None | Cell { item; _ } -> Some item

let peek (queue : 'a t) : 'a = match peek_opt queue with Some item -> item | None -> raise Empty
let top (queue : 'a t) : 'a = peek queue

let take_opt (queue : 'a t) : 'a option =
  match queue.oldest with
  | End -> None
  | Cell cell ->
    queue.oldest <- cell.newer;
    queue.count <- queue.count - 1;
    if queue.count = 0 then queue.newest <- End;
    (* Otherwise a dead cell in the old generation would get every later cell promoted. *)
    if !traversals = 0 then cell.newer <- End;
    Some cell.item

let take (queue : 'a t) : 'a = match take_opt queue with Some item -> item | None -> raise Empty
let pop (queue : 'a t) : 'a = take queue
let drop (queue : 'a t) : unit = ignore (take queue)

let fold (f : 'acc -> 'a -> 'acc) (init : 'acc) (queue : 'a t) : 'acc =
  let rec from acc = function End -> acc | Cell { item; newer } -> from (f acc item) newer in
  ignore (Mlc_shared.add traversals 1);
  let result = from init queue.oldest in
  ignore (Mlc_shared.add traversals (-1));
  result

let iter (f : 'a -> unit) (queue : 'a t) : unit = fold (fun () item -> f item) () queue

let copy (queue : 'a t) : 'a t =
  let duplicate = create () in
  iter (fun item -> add item duplicate) queue;
  duplicate

let to_seq (queue : 'a t) : 'a Seq.t =
  ignore (Mlc_shared.add traversals 1);
  Seq.unfold (function End -> None | Cell { item; newer } -> Some (item, newer)) queue.oldest

let add_seq (queue : 'a t) (seq : 'a Seq.t) : unit = Seq.iter (fun item -> add item queue) seq

let of_seq (seq : 'a Seq.t) : 'a t =
  let queue = create () in
  add_seq queue seq;
  queue
