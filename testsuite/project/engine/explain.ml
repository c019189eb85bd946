(** Plans as text. [#2] is the third column of a step's input. *)

open Format
open Plan

let list ?(separator = ",") print =
  pp_print_list ~pp_sep:(fun out () -> fprintf out "%s@ " separator) print

let rec expr out = function
  | Constant Null -> pp_print_string out "NULL"
  | Constant (Text text) -> fprintf out "'%s'" text
  | Constant value -> pp_print_string out (Value.to_string value)
  | Column position -> fprintf out "#%d" position
  | Outer (_, position) -> fprintf out "outer#%d" position
  | Binary (operator, left, right) ->
      fprintf out "@[<1>(%a %s@ %a)@]" expr left (Spelling.operator operator) expr right
  | Case (cases, default) ->
      let case out (test, result) = fprintf out "WHEN %a THEN %a" expr test expr result in
      fprintf out "@[<2>CASE %a@ ELSE %a END@]" (list ~separator:"" case) cases expr default
  | Apply (name, _, arguments) -> call out { name; is_distinct = false; arguments }
  | Subquery { use = `Scalar; plan = inner; _ } -> fprintf out "(%a)" plan inner
  | Subquery { use = `Exists; plan = inner; _ } -> fprintf out "EXISTS (%a)" plan inner
  | Subquery { use = `Contains value; plan = inner; _ } -> fprintf out "%a IN (%a)" expr value plan inner

and call out { name; is_distinct; arguments } =
  fprintf out "@[<2>%s(%s%a)@]" name (if is_distinct then "DISTINCT " else "") (list expr) arguments

and key out (value, (direction : Ast.direction)) =
  fprintf out "%a%s" expr value (if direction = Descending then " DESC" else "")

and clause : 'a. string -> (formatter -> 'a -> unit) -> formatter -> 'a list -> unit =
 fun word print out -> function
  | [] -> ()
  | items -> fprintf out "@ %s %a" word (list print) items

and step out = function
  | Scan (name, _) -> fprintf out "Scan %s" name
  | Values rows -> fprintf out "Values, %s" (plural (List.length rows) "row")
  | Series (first, last) -> fprintf out "Series from %a to %a" expr first expr last
  | Filter (tests, _) -> fprintf out "Filter %a" (list ~separator:" AND" expr) tests
  | Project (columns, _) -> fprintf out "Project %a" (list expr) columns
  | Join { kind; keys; tests; _ } ->
      let pair out (left, right) = fprintf out "%a = %a" expr left expr right in
      let name = if kind = Left then "Left join" else "Join" in
      fprintf out "%s%a%a" name (clause "hashed on" pair) keys (clause "where" expr) tests
  | Group (keys, calls, _) -> fprintf out "Group%a%a" (clause "by" expr) keys (clause "for" call) calls
  | Window (it, partition, order, _) ->
      fprintf out "Window %a%a%a" call it (clause "within" expr) partition (clause "by" key) order
  | Sort (order, _) -> fprintf out "Sort by %a" (list key) order
  | Distinct _ -> pp_print_string out "Distinct"
  | Slice (offset, limit, _) ->
      fprintf out "Skip %d%a" offset (clause "and take" pp_print_int) (Option.to_list limit)
  | Combine (how, _, _) -> pp_print_string out (Spelling.combination how)
  | Recursion _ -> pp_print_string out "Repeat"

and plan out whole =
  let input out it = fprintf out "@,%a" plan it in
  fprintf out "@[<v 2>@[<4>%a@]%a@]" step whole (fun out -> List.iter (input out)) (inputs whole)

let to_string whole = asprintf "%a" plan (Optimiser.plan whole)
