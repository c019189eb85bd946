type accumulator = < add : Value.t -> unit ; result : Value.t >

class count =
  object
    val mutable count = 0
    method add (_ : Value.t) = count <- count + 1
    method result = Value.Int count
  end

class fold combine =
  object
    val mutable total = Value.Null
    method add value = total <- (if total = Null then value else combine total value)
    method result = total
  end

(** Welford's running mean and sum of squares. *)
class moments finish =
  object
    inherit count as counter
    val mutable mean = 0.
    val mutable squares = 0.

    method! add value =
      counter#add value;
      let number = Value.to_float value in
      let change = number -. mean in
      mean <- mean +. (change /. float count);
      squares <- squares +. (change *. (number -. mean))

    method! result = finish ~count ~mean ~squares
  end

class collection finish =
  object
    val mutable values : Value.t list = []
    method add value = values <- value :: values
    method result = if values = [] then Value.Null else finish (List.rev values)
  end

let average ~count ~mean ~squares:_ : Value.t = if count = 0 then Null else Real mean

let spread shape ~count ~mean:_ ~squares : Value.t =
  if count < 2 then Null else Real (shape (squares /. float (count - 1)))

let median values : Value.t =
  let sorted = Array.of_list (List.map Value.to_float values) in
  Array.sort Float.compare sorted;
  let last = Array.length sorted - 1 in
  Real ((sorted.(last / 2) +. sorted.((last + 1) / 2)) /. 2.)

let mode values =
  let runs = List.runs ~alike:(fun a b -> Value.compare a b = 0) (List.sort Value.compare values) in
  List.hd (List.hd (List.stable_sort (Fun.flip List.compare_lengths) runs))

let join values : Value.t = Text (String.concat ", " (List.map Value.to_string values))
let better sign best value = if sign * Value.compare value best > 0 then value else best

let all : (string * (unit -> accumulator)) list =
  [
    ("count", fun () -> new count);
    ("sum", fun () -> new fold (Value.apply `Add));
    ("min", fun () -> new fold (better (-1)));
    ("max", fun () -> new fold (better 1));
    ("every", fun () -> new fold (Value.apply `And));
    ("avg", fun () -> new moments average);
    ("variance", fun () -> new moments (spread Fun.id));
    ("stddev", fun () -> new moments (spread sqrt));
    ("median", fun () -> new collection median);
    ("mode", fun () -> new collection mode);
    ("list", fun () -> new collection join);
  ]

let exists name = List.mem_assoc (String.lowercase_ascii name) all

let start name ~is_distinct : accumulator =
  let inner = List.assoc (String.lowercase_ascii name) all () in
  let is_new = if is_distinct then Row.first_sight () else Fun.const true in
  object
    method add value = if value <> Value.Null && is_new [| value |] then inner#add value
    method result = inner#result
  end
