(* The hash table behind a uniform Hashtbl. It has OCaml's fields, since Marshal reads and writes it
   without knowing its type. Mlc_table is the faster one, for every other table. *)

type ('k, 'v) chain =
  | End
  | Link of { mutable key : 'k; mutable value : 'v; mutable older : ('k, 'v) chain }

type ('k, 'v) t = {
  mutable count : int;
  mutable chains : ('k, 'v) chain array;
  seed : int;
  (* OCaml negates it during a traversal. *)
  first_bucket_count : int;
}

let create ~(seed : int) ~(first_bucket_count : int) (bucket_count : int) : ('k, 'v) t =
  { count = 0; chains = Array.make bucket_count End; seed; first_bucket_count }

let settings (table : ('k, 'v) t) : int * int * int =
  (table.seed, abs table.first_bucket_count, Array.length table.chains)

let clear (table : ('k, 'v) t) : unit =
  if table.count > 0 then Array.fill table.chains 0 (Array.length table.chains) End;
  table.count <- 0

let reset (table : ('k, 'v) t) : unit =
  let _, first, present = settings table in
  if first = present then clear table
  else (
    table.count <- 0;
    table.chains <- Array.make first End)

(* Makes [next] follow [last], or start the chain at [index] if there is no [last]. *)
let[@inline] attach (chains : ('k, 'v) chain array) (index : int) ~(last : ('k, 'v) chain)
    (next : ('k, 'v) chain) : unit =
  match last with End -> chains.(index) <- next | Link link -> link.older <- next

(* Copies every link, in order, to the chain that [index_of] gives for its key and its old index. A
   traversal that is under way keeps the old links. *)
let[@inline] redistribute (chains : ('k, 'v) chain array) (size : int) (index_of : 'k -> int -> int)
    : ('k, 'v) chain array =
  let copies = Array.make size End and lasts = Array.make size End in
  let rec copy_from origin = function
    | End -> ()
    | Link { key; value; older } ->
      let index = index_of key origin and copy = Link { key; value; older = End } in
      attach copies index ~last:lasts.(index) copy;
      lasts.(index) <- copy;
      copy_from origin older
  in
  Array.iteri copy_from chains;
  copies

let copy (table : ('k, 'v) t) : ('k, 'v) t =
  { table with chains = redistribute table.chains (Array.length table.chains) (fun _ same -> same) }

(* ---- Traversals ---- *)

let rec fold_chain (f : 'k -> 'v -> 'acc -> 'acc) (acc : 'acc) (chain : ('k, 'v) chain) : 'acc =
  match chain with End -> acc | Link { key; value; older } -> fold_chain f (f key value acc) older

let fold (f : 'k -> 'v -> 'acc -> 'acc) (table : ('k, 'v) t) (init : 'acc) : 'acc =
  Array.fold_left (fun acc chain -> fold_chain f acc chain) init table.chains

let lengths (table : ('k, 'v) t) : int array =
  Array.map (fold_chain (fun _ _ length -> length + 1) 0) table.chains

let filter_map_inplace (f : 'k -> 'v -> 'v option) (table : ('k, 'v) t) : unit =
  let chains = table.chains in
  let rec sift index last = function
    | End -> ()
    | Link link as current -> (
      match f link.key link.value with
      | Some value ->
        link.value <- value;
        sift index current link.older
      | None ->
        attach chains index ~last link.older;
        table.count <- table.count - 1;
        sift index last link.older)
  in
  Array.iteri (fun index chain -> sift index End chain) chains

let to_seq (table : ('k, 'v) t) : ('k * 'v) Seq.t =
  let chains = table.chains in
  let rec from next_index = function
    | Link { key; value; older } -> Seq.Cons ((key, value), fun () -> from next_index older)
    | End when next_index = Array.length chains -> Seq.Nil
    | End -> from (next_index + 1) chains.(next_index)
  in
  fun () -> from 0 End

(* ---- Operations on keys ---- *)

(* ['k key] is ['k] for Hashtbl itself, and one fixed type for its functors. *)
module type Key = sig
  type 'k key

  val equal : 'k key -> 'k key -> bool
  val seeded_hash : int -> 'k key -> int
end

module Keyed (Key : Key) = struct
  open struct
    type ('k, 'v) table = ('k Key.key, 'v) t

    let index_of (table : ('k, 'v) table) (key : 'k Key.key) : int =
      Key.seeded_hash table.seed key land (Array.length table.chains - 1)

    (* The rest of the chain from the newest link of [key] on. *)
    let rec search (key : 'k Key.key) (chain : ('k Key.key, 'v) chain) : ('k Key.key, 'v) chain =
      match chain with
      | Link link when not (Key.equal key link.key) -> search key link.older
      | found -> found

    let locate (table : ('k, 'v) table) (key : 'k Key.key) : ('k Key.key, 'v) chain =
      search key table.chains.(index_of table key)

    let[@inline never] double_buckets (table : ('k, 'v) table) : unit =
      let size = 2 * Array.length table.chains in
      let new_index key _ = Key.seeded_hash table.seed key land (size - 1) in
      table.chains <- redistribute table.chains size new_index

    let insert (table : ('k, 'v) table) (index : int) (key : 'k Key.key) (value : 'v) : unit =
      table.chains.(index) <- Link { key; value; older = table.chains.(index) };
      table.count <- table.count + 1;
      if table.count > 2 * Array.length table.chains then double_buckets table
  end

  let add (table : ('k, 'v) table) (key : 'k Key.key) (value : 'v) : unit =
    insert table (index_of table key) key value

  let mem (table : ('k, 'v) table) (key : 'k Key.key) : bool = locate table key != End

  let[@inline] find_opt (table : ('k, 'v) table) (key : 'k Key.key) : 'v option =
    match locate table key with End -> None | Link link -> Some link.value

  let find_all (table : ('k, 'v) table) (key : 'k Key.key) : 'v list =
    let rec from = function End -> [] | Link link -> link.value :: from (search key link.older) in
    from (locate table key)

  let replace (table : ('k, 'v) table) (key : 'k Key.key) (value : 'v) : unit =
    let index = index_of table key in
    match search key table.chains.(index) with
    | End -> insert table index key value
    | Link link ->
      link.key <- key;
      link.value <- value

  let remove (table : ('k, 'v) table) (key : 'k Key.key) : unit =
    let index = index_of table key in
    let rec from last = function
      | End -> ()
      | Link link when Key.equal key link.key ->
        attach table.chains index ~last link.older;
        table.count <- table.count - 1
      | Link link as current -> from current link.older
    in
    from End table.chains.(index)
end
