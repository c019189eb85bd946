open Plan

(** Gives each row of a result to a function. *)
type producer = (Row.t -> unit) -> unit

let collect (produce : producer) =
  let rows = ref [] in
  produce (fun row -> rows := row :: !rows);
  List.rev !rows

let take limit (produce : producer) emit =
  let exception Enough in
  let left = ref limit in
  let pass row =
    emit row;
    decr left;
    if !left = 0 then raise_notrace Enough
  in
  if limit > 0 then try produce pass with Enough -> ()

let only test (produce : producer) emit = produce (fun row -> if test row then emit row)
let distinct produce emit = only (Row.first_sight ()) produce emit

let set_of (produce : producer) =
  let set = Row.Map.create 16 in
  produce (fun row -> Row.Map.replace set row ());
  set

(** The rows with each key, in the order in which the keys first appear. *)
let gather ~key ~start ~add (produce : producer) =
  let table = Row.Map.create 16 and order = Queue.create () in
  let visit row =
    let key = key row in
    if not (Row.Map.mem table key) then (
      let state = start () in
      Row.Map.add table key state;
      Queue.add (key, state) order);
    add (Row.Map.find table key) row
  in
  produce visit;
  (table, order)

let buckets ~key = gather ~key ~start:Queue.create ~add:(fun queue row -> Queue.add row queue)

let rec expr : Plan.expr -> Row.t -> Value.t = function
  | Constant value -> Fun.const value
  | Column position -> fun row -> row.(position)
  | Outer (current, position) -> fun _ -> !current.(position)
  | Binary (operator, left, right) -> (
      let left = expr left and right = expr right in
      fun row ->
        match (operator, left row) with
        | `And, (Bool false as result) | `Or, (Bool true as result) -> result
        | _, left -> Value.apply operator left (right row))
  | Case ([], default) -> expr default
  | Case ((test, result) :: rest, default) ->
      let test = expr test and result = expr result and rest = expr (Case (rest, default)) in
      fun row -> if Value.is_true (test row) then result row else rest row
  | Apply (_, body, arguments) ->
      let arguments = exprs arguments in
      fun row -> body (arguments row)
  | Subquery it -> subquery it

and exprs all =
  let all = List.map expr all in
  fun row -> List.map (fun it -> it row) all

and row_of all =
  let all = Array.of_list (List.map expr all) in
  fun row -> Array.map (fun it -> it row) all

and passes tests =
  let tests = List.map expr tests in
  fun row -> List.for_all (fun test -> Value.is_true (test row)) tests

and subquery { use; plan; current } =
  let produce = producer plan in
  (* One that does not depend on the row runs only once. *)
  let outcome : 'a. (producer -> 'a) -> Row.t -> 'a =
   fun consume ->
    match current with
    | None ->
        let once = lazy (consume produce) in
        fun _ -> Lazy.force once
    | Some current ->
        fun row ->
          current := row;
          consume produce
  in
  match use with
  | `Exists -> outcome (fun produce -> Value.Bool (collect (take 1 produce) <> []))
  | `Scalar ->
      outcome (fun produce ->
          match collect (take 2 produce) with
          | [] -> Value.Null
          | [ row ] -> row.(0)
          | _ -> refuse "a subquery gave more than one row")
  | `Contains value -> (
      let value = expr value and set = outcome set_of in
      fun row ->
        let has value = Row.Map.mem (set row) [| value |] in
        match value row with
        | Null -> Null
        | value -> if has value then Bool true else if has Null then Null else Bool false)

and join { kind; left; right; keys; tests } : producer =
  let left_key = row_of (List.map fst keys) and right_key = row_of (List.map snd keys) in
  let nulls = Array.make (width right) Value.Null and passes = passes tests in
  let left = producer left and right = producer right in
  fun emit ->
    let table, _ = buckets ~key:right_key right in
    left (fun row ->
        let key = left_key row and is_matched = ref false in
        let offer other =
          let pair = Array.append row other in
          if passes pair then (
            is_matched := true;
            emit pair)
        in
        if not (Array.mem Value.Null key) then
          Option.iter (Queue.iter offer) (Row.Map.find_opt table key);
        if kind = Left && not !is_matched then emit (Array.append row nulls))

and group keys calls input : producer =
  let key = row_of keys and operands = List.map (fun call -> exprs call.arguments) calls in
  let start () = List.map (fun { name; is_distinct; _ } -> Aggregate.start name ~is_distinct) calls in
  let add accumulators row =
    List.iter2 (fun it operand -> it#add (Windows.operand (operand row))) accumulators operands
  in
  let result key accumulators =
    Array.append key (Array.of_list (List.map (fun it -> it#result) accumulators))
  in
  fun emit ->
    let _, groups = gather ~key ~start ~add input in
    if List.is_empty keys && Queue.is_empty groups then emit (result [||] (start ()));
    Queue.iter (fun (key, accumulators) -> emit (result key accumulators)) groups

(** Sorts rows, and gives each with its key. *)
and sorter order =
  let key = row_of (List.map fst order) and compare = Row.compare (List.map snd order) in
  fun rows ->
    let keyed = List.map (fun row -> (key row, row)) rows in
    List.stable_sort (fun (left, _) (right, _) -> compare left right) keyed

and window call partition order input : producer =
  let compute = Windows.find call and arguments = exprs call.arguments in
  let key = row_of partition and sort = sorter order in
  fun emit ->
    let visit (_, rows) =
      let sorted = sort (List.of_seq (Queue.to_seq rows)) in
      let runs = List.runs ~alike:(fun (left, _) (right, _) -> Row.equal left right) sorted in
      let values = compute (List.map (List.map (fun (_, row) -> arguments row)) runs) in
      List.iter2 (fun (_, row) value -> emit (Array.append row [| value |])) sorted values
    in
    Queue.iter visit (snd (buckets ~key input))

and combine (how : Ast.combination) first second : producer =
  let both emit =
    first emit;
    second emit
  in
  let by_membership wanted emit =
    let others = set_of second in
    distinct (only (fun row -> Row.Map.mem others row = wanted) first) emit
  in
  match how with
  | Union_all -> both
  | Union -> distinct both
  | Intersect -> by_membership true
  | Except -> by_membership false

and producer : Plan.t -> producer = function
  | Scan (_, table) -> fun emit -> List.iter emit table.rows
  | Values rows ->
      let rows = List.map row_of rows in
      fun emit -> List.iter (fun row -> emit (row [||])) rows
  | Series (first, last) -> (
      let bounds = exprs [ first; last ] in
      fun emit ->
        match bounds [||] with
        | [ Int first; Int last ] ->
            for number = first to last do
              emit [| Int number |]
            done
        | _ -> refuse "the ends of a series must be integers")
  | Filter (tests, input) -> only (passes tests) (producer input)
  | Project (columns, input) ->
      let project = row_of columns and input = producer input in
      fun emit -> input (fun row -> emit (project row))
  | Join it -> join it
  | Group (keys, calls, input) -> group keys calls (producer input)
  | Window (call, partition, order, input) -> window call partition order (producer input)
  | Sort (order, input) ->
      let sort = sorter order and input = producer input in
      fun emit -> List.iter (fun (_, row) -> emit row) (sort (collect input))
  | Distinct input -> distinct (producer input)
  | Slice (offset, limit, input) ->
      let input = producer input in
      fun emit ->
        let seen = ref 0 in
        let is_past_offset _ =
          incr seen;
          !seen > offset
        in
        take (Option.value limit ~default:max_int) (only is_past_offset input) emit
  | Combine (how, first, second) -> combine how (producer first) (producer second)
  | Recursion { first; latest; step; keeps_all } ->
      let first = producer first and step = producer step in
      fun emit ->
        let is_wanted = if keeps_all then Fun.const true else Row.first_sight () in
        let rec continue_from produce =
          match collect (only is_wanted produce) with
          | [] -> ()
          | rows ->
              List.iter emit rows;
              latest.rows <- rows;
              continue_from step
        in
        continue_from first

let rows plan = collect (producer (Optimiser.plan plan))
