(* The sorts behind List and Array. Each makes the same comparisons in the same order as OCaml's, so
   results agree even on equal keys, or when the comparison has effects or is not a true order. *)

external length : 'a array -> int = "%array_length"
external get : 'a array -> int -> 'a = "%array_unsafe_get"
external set : 'a array -> int -> 'a -> unit = "%array_unsafe_set"
external create : int -> 'a array = "%array_create"
external blit : 'a array -> int -> 'a array -> int -> int -> unit = "%array_blit"
external prefetch : 'a -> unit = "%prefetch"

(* Merges advance by this, since a branch on a comparison is mispredicted half the time. *)
let one_if (condition : bool) : int = if condition then 1 else 0

(* With no branch to guess, the processor cannot run ahead to the objects that it will compare. *)
let[@inline] prepare (array : 'a array) (index : int) ~(stop : int) : unit =
  prefetch (get array (min index (stop - 1)))

let merge_look_ahead : int = 6

(* ---- Lists: a merge sort between the two halves of a scratch array ----

   A merge reads its runs forwards and writes backwards, so the levels of the recursion alternate
   between rising and falling runs. A run ends at a fixed index and is known by where it starts,
   since dropping duplicates shortens it. *)

(* Whether the earlier of two elements, whose comparison gave [sign], stays in front. *)
let stays_ahead ~(rising : bool) (sign : int) : bool = (sign <= 0) = rising

(* Sorts [a], [b] and, if there are three, [last]. It pushes them on an empty run, from the back. *)
let[@inline] short_run (order : 'a -> 'a -> int) ~(unique : bool) ~(rising : bool) ~(count : int)
    (a : 'a) (b : 'a) (last : 'a) (push : 'run -> 'a -> 'run) (empty : 'run) : 'run =
  let sign = order a b in
  let tied = unique && sign = 0 in
  let low, high = if stays_ahead ~rising sign && not tied then (a, b) else (b, a) in
  if count = 2 then if tied then push empty a else push (push empty high) low
  else
    (* Places [last] among the elements that remain, from the back. *)
    let rec insert run x ~more =
      let sign = order x last in
      let repeated = unique && sign = 0 in
      if repeated || stays_ahead ~rising sign then
        let run = push (if repeated then run else push run last) x in
        if more then push run low else run
      else if more then insert (push run x) low ~more:false
      else push (push run x) last
    in
    insert empty (if tied then b else high) ~more:(not tied)

(* Merges two runs that go the [rising] way into one that goes the other way and ends before
   [stop]. *)
let merge_reversing (order : 'a -> 'a -> int) ~(unique : bool) ~(rising : bool) (cells : 'a array)
    (left : int) (left_stop : int) (right : int) (right_stop : int) (stop : int) : int =
  let rec drain from until start =
    if from = until then start
    else (
      set cells (start - 1) (get cells from);
      drain (from + 1) until (start - 1))
  in
  let rec step left right start =
    if left = left_stop then drain right right_stop start
    else if right = right_stop then drain left left_stop start
    else
      let x = get cells left and y = get cells right in
      prepare cells (left + merge_look_ahead) ~stop:left_stop;
      prepare cells (right + merge_look_ahead) ~stop:right_stop;
      let sign = order x y in
      if unique && sign = 0 then (
        set cells (start - 1) x;
        step (left + 1) (right + 1) (start - 1))
      else
        let from_left = stays_ahead ~rising sign in
        set cells (start - 1) (if from_left then x else y);
        step (left + one_if from_left) (right + 1 - one_if from_left) (start - 1)
  in
  step left right stop

(* Sorts the [count] elements at [from]. Rising runs go in the first half of [cells], where the
   elements start, and falling runs in the second. *)
let rec sorted_run (order : 'a -> 'a -> int) ~(unique : bool) ~(rising : bool) (cells : 'a array)
    (from : int) (count : int) : int =
  let half = length cells lsr 1 in
  let stop = from + count + if rising then 0 else half in
  if count <= 3 then
    let a = get cells from and b = get cells (from + 1) and last = get cells (from + count - 1) in
    let push start x = set cells (start - 1) x; start - 1 in
    short_run order ~unique ~rising ~count a b last push stop
  else
    let rising = not rising and left_count = count lsr 1 in
    let left = sorted_run order ~unique ~rising cells from left_count in
    let right = sorted_run order ~unique ~rising cells (from + left_count) (count - left_count) in
    let base = if rising then from else from + half in
    merge_reversing order ~unique ~rising cells left (base + left_count) right (base + count) stop

let sort_list (order : 'a -> 'a -> int) ~(unique : bool) (list : 'a list) (count : int) : 'a list =
  match list with
  | [] | [ _ ] -> list
  | [ a; (b as last) ] | [ a; b; last ] ->
    short_run order ~unique ~rising:true ~count a b last (fun sorted x -> x :: sorted) []
  | _ ->
    let cells = create (2 * count) in
    let rec store index = function
      | [] -> ()
      | x :: rest ->
        set cells index x;
        store (index + 1) rest
    in
    store 0 list;
    let start = sorted_run order ~unique ~rising:true cells 0 count in
    let rec collect index sorted =
      if index < start then sorted else collect (index - 1) (get cells index :: sorted)
    in
    collect (count - 1) []

(* ---- Arrays, stably: a merge sort between the array and a copy ---- *)

let longest_insertion_sort : int = 5

let insertion_sort (order : 'a -> 'a -> int) (array : 'a array) (start : int) (stop : int) : unit =
  for next = start + 1 to stop - 1 do
    let x = get array next and hole = ref next in
    while !hole > start && order (get array (!hole - 1)) x > 0 do
      set array !hole (get array (!hole - 1));
      decr hole
    done;
    set array !hole x
  done

(* Sorts a range of [target], given a [spare] array that holds the same elements there. *)
let rec merge_sort (order : 'a -> 'a -> int) (spare : 'a array) (target : 'a array) (start : int)
    (stop : int) : unit =
  if stop - start <= longest_insertion_sort then insertion_sort order target start stop
  else
    let middle = (start + stop) lsr 1 in
    merge_sort order target spare middle stop;
    merge_sort order target spare start middle;
    let left = ref start and right = ref middle and next = ref start in
    while !left < middle && !right < stop do
      let x = get spare !left and y = get spare !right in
      prepare spare (!left + merge_look_ahead) ~stop;
      prepare spare (!right + merge_look_ahead) ~stop;
      let from_left = order x y <= 0 in
      set target !next (if from_left then x else y);
      left := !left + one_if from_left;
      right := !right + 1 - one_if from_left;
      incr next
    done;
    blit spare (if !left < middle then !left else !right) target !next (stop - !next)

(* ---- Arrays, in place: a bottom-up heap sort in which node i has children 3i+1 to 3i+3 ---- *)

(* The largest of the siblings that begin at [first], which is below [size]. *)
let[@inline] largest_sibling (order : 'a -> 'a -> int) (heap : 'a array) (size : int) (first : int)
    : int =
  if first + 1 >= size then first
  else
    let best = first + one_if (order (get heap first) (get heap (first + 1)) < 0) in
    if first + 2 < size && order (get heap best) (get heap (first + 2)) < 0 then first + 2 else best

let heap_sort (order : 'a -> 'a -> int) (heap : 'a array) : unit =
  let count = length heap in
  let rec sink x hole =
    let first = (3 * hole) + 1 in
    if first >= count then hole
    else
      let child = largest_sibling order heap count first in
      if order (get heap child) x > 0 then (
        set heap hole (get heap child);
        sink x child)
      else hole
  in
  let rec sink_to_leaf size hole =
    let first = (3 * hole) + 1 in
    if first >= size then hole
    else (
      for grandchild = 1 to 9 do prepare heap ((3 * first) + grandchild) ~stop:count done;
      let child = largest_sibling order heap size first in
      set heap hole (get heap child);
      sink_to_leaf size child)
  in
  let rec rise x hole =
    let parent = (hole - 1) / 3 in
    if hole > 0 && order (get heap parent) x < 0 then (
      set heap hole (get heap parent);
      rise x parent)
    else hole
  in
  for node = ((count + 1) / 3) - 1 downto 0 do
    let x = get heap node in
    set heap (sink x node) x
  done;
  for size = count - 1 downto 1 do
    let x = get heap size in
    set heap size (get heap 0);
    set heap (rise x (sink_to_leaf size 0)) x
  done
