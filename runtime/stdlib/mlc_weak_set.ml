(* The table behind Weak.Make: one weak array, with open addressing and linear probing.

   Beside each slot is a code made from its member's hash, or 0 if the slot was never used, which
   ends a search. A member that dies leaves its code, so searches go on past it and the next
   addition may take its place. When too few slots are unused, the living move to a new table. *)

(* Both have the same length, a power of two. *)
type store = { slots : Mlc_weak.t; codes : int array }
type t = { mutable store : store; mutable used : int; least_capacity : int }

open struct
  let unused : int = 0

  let rec power_of_two (power : int) ~(at_least : int) : int =
    if power >= at_least then power else power_of_two (2 * power) ~at_least

  (* A larger first guess is only wasted, since the table grows. *)
  let largest_first_capacity : int = 1 lsl 22

  let empty_store (capacity : int) : store =
    { slots = Mlc_weak.create capacity; codes = Array.make capacity unused }

  (* The next place to try for a code. Only a race can fill the table, and so lead all the way round. *)
  let[@inline] next (index : int) ~(code : int) ~(mask : int) : int =
    Mlc_racy.require ((index + 1 - code) land mask <> 0);
    (index + 1) land mask
end

(* Hashes often run in sequence, which would make long runs of full slots. *)
let[@inline] code_of_hash (hash : int) : int =
  let mixed = hash * 0x278D_DE6E_5FD2_9F05 in
  (mixed lxor (mixed lsr 32)) lor min_int

let create (expected : int) : t =
  let capacity = power_of_two 8 ~at_least:(min expected largest_first_capacity) in
  { store = empty_store capacity; used = 0; least_capacity = capacity }

let capacity (table : t) : int = Array.length table.store.codes

let clear (table : t) : unit =
  table.store <- empty_store table.least_capacity;
  table.used <- 0

let[@inline] fold (f : Mlc_weak.word -> 'acc -> 'acc) (table : t) (init : 'acc) : 'acc =
  let slots = table.store.slots and so_far = ref init in
  for index = 0 to Mlc_weak.length slots - 1 do
    let held = Mlc_weak.key slots index in
    if not (Mlc_weak.is_empty held) then so_far := f held !so_far
  done;
  !so_far

let count (table : t) : int = fold (fun _ count -> count + 1) table 0

(* The first member with this code that passes the test, or the empty word. *)
let[@inline] search (table : t) (code : int) (test : Mlc_weak.t -> int -> Mlc_weak.word -> bool) :
    Mlc_weak.word =
  let { slots; codes } = table.store in
  let mask = Array.length codes - 1 in
  let rec probe index =
    let other = Array.unsafe_get codes index in
    if other = code then
      let held = Mlc_weak.key slots index in
      if (not (Mlc_weak.is_empty held)) && test slots index held then held
      else probe (next index ~code ~mask)
    else if other = unused then Mlc_weak.empty
    else probe (next index ~code ~mask)
  in
  probe (code land mask)

open struct
  let place (table : t) (code : int) (held : Mlc_weak.word) : unit =
    let { slots; codes } = table.store in
    let mask = Array.length codes - 1 in
    let index = ref (code land mask) in
    while Mlc_weak.has_key slots !index do
      index := next !index ~code ~mask
    done;
    if Array.unsafe_get codes !index = unused then table.used <- table.used + 1;
    Array.unsafe_set codes !index code;
    Mlc_weak.set_key slots !index held

  let[@inline never] rebuild (table : t) : unit =
    let capacity = power_of_two table.least_capacity ~at_least:(5 * count table / 2) in
    let fresh = { table with store = empty_store capacity; used = 0 } in
    let { slots = old_slots; codes = old_codes } = table.store in
    for index = 0 to Array.length old_codes - 1 do
      let held = Mlc_weak.key old_slots index in
      if not (Mlc_weak.is_empty held) then place fresh old_codes.(index) held
    done;
    table.store <- fresh.store;
    table.used <- fresh.used
end

let add (table : t) (code : int) (held : Mlc_weak.word) : unit =
  place table code held;
  if 3 * table.used > 2 * capacity table then rebuild table
