(* Last-in, first-out stacks. *)

module Mlc_representation = struct
  type 'a t = { mutable items : 'a list; mutable depth : int } [@@abstract]
end

open Mlc_representation

type 'a t = 'a Mlc_representation.t

exception Empty

let create () : 'a t = { items = []; depth = 0 }
let copy (stack : 'a t) : 'a t = { items = stack.items; depth = stack.depth }
let length (stack : 'a t) : int = stack.depth
let is_empty (stack : 'a t) : bool = List.is_empty stack.items

let clear (stack : 'a t) : unit =
  stack.items <- [];
  stack.depth <- 0

let push (x : 'a) (stack : 'a t) : unit =
  stack.items <- x :: stack.items;
  stack.depth <- stack.depth + 1

let pop_opt (stack : 'a t) : 'a option =
  match stack.items with
  | [] -> None
  | x :: below ->
    stack.items <- below;
    stack.depth <- stack.depth - 1;
    Some x

let pop (stack : 'a t) : 'a = match pop_opt stack with Some x -> x | None -> raise Empty
let drop (stack : 'a t) : unit = ignore (pop stack)
let top_opt (stack : 'a t) : 'a option = match stack.items with x :: _ -> Some x | [] -> None
let top (stack : 'a t) : 'a = match stack.items with x :: _ -> x | [] -> raise Empty
let iter (f : 'a -> unit) (stack : 'a t) : unit = List.iter f stack.items

let fold (f : 'acc -> 'a -> 'acc) (init : 'acc) (stack : 'a t) : 'acc =
  List.fold_left f init stack.items

let to_seq (stack : 'a t) : 'a Seq.t = List.to_seq stack.items
let add_seq (stack : 'a t) (seq : 'a Seq.t) : unit = Seq.iter (fun x -> push x stack) seq

let of_seq (seq : 'a Seq.t) : 'a t =
  let stack = create () in
  add_seq stack seq;
  stack
