(* Descriptions of types drive a printer and a measure; streams and reducers hide their states. *)
type _ ty =
  | Int : int ty
  | Float : float ty
  | String : string ty
  | List : 'a ty -> 'a list ty
  | Option : 'a ty -> 'a option ty
  | Pair : 'a ty * 'b ty -> ('a * 'b) ty
  | Record : 'r field list -> 'r ty
and 'r field = Field : string * 'a ty * ('r -> 'a) -> 'r field

let rec write : type a. Buffer.t -> a ty -> a -> unit = fun b ty v ->
  match ty with
  | Int -> Buffer.add_int32_le b (Int32.of_int v)
  | Float -> Buffer.add_int64_le b (Int64.bits_of_float v)
  | String -> Buffer.add_uint8 b (String.length v); Buffer.add_string b v
  | List t -> Buffer.add_uint8 b (List.length v); List.iter (write b t) v
  | Option t -> ( match v with None -> Buffer.add_char b 'n' | Some x -> Buffer.add_char b 's'; write b t x)
  | Pair (s, t) -> write b s (fst v); write b t (snd v)
  | Record fields -> List.iter (fun (Field (_, t, get)) -> write b t (get v)) fields

let rec same : type a. a ty -> a -> a -> bool = fun ty x y ->
  match ty with
  | Int -> x = y
  | Float -> x = y
  | String -> String.equal x y
  | List t -> List.equal (same t) x y
  | Option t -> Option.equal (same t) x y
  | Pair (s, t) -> same s (fst x) (fst y) && same t (snd x) (snd y)
  | Record fields -> List.for_all (fun (Field (_, t, get)) -> same t (get x) (get y)) fields

type order = { id : int; customer : string; lines : (int * float) list; note : string option }
let order = Record [ Field ("id", Int, fun o -> o.id); Field ("customer", String, fun o -> o.customer);
                     Field ("lines", List (Pair (Int, Float)), fun o -> o.lines); Field ("note", Option String, fun o -> o.note) ]

type ('a, 's) step = Done | Skip of 's | Yield of 'a * 's
type 'a stream = Stream : 's * ('s -> ('a, 's) step) -> 'a stream
let range a b = Stream (a, fun i -> if i < b then Yield (i, i + 1) else Done)
let map f (Stream (s, next)) =
  Stream (s, fun s -> match next s with Done -> Done | Skip s -> Skip s | Yield (x, s) -> Yield (f x, s))
let filter p (Stream (s, next)) = Stream (s, fun s -> match next s with Yield (x, s) when not (p x) -> Skip s | step -> step)
type ('a, 'r) reducer = Reducer : 's * ('s -> 'a -> 's) * ('s -> 'r) -> ('a, 'r) reducer
let both (Reducer (s, f, a)) (Reducer (t, g, b)) =
  Reducer ((s, t), (fun (s, t) x -> (f s x, g t x)), fun (s, t) -> (a s, b t))
let reduce (Reducer (r, add, finish)) (Stream (s, next)) =
  let rec go r s = match next s with Done -> finish r | Skip s -> go r s | Yield (x, s) -> go (add r x) s in
  go r s

let make id = { id; customer = [| "ada"; "grace"; "edsger" |].(id mod 3); note = (if id mod 4 = 0 then Some "fragile" else None);
                lines = List.init (id mod 6) (fun i -> (i + 1, float (id mod 50) /. 4.)) }
let value o = List.fold_left (fun s (n, price) -> s +. (float n *. price)) 0. o.lines

let () =
  let b = Buffer.create 4096 and bytes = ref 0 and equal = ref 0 and total = ref 0. in
  for round = 1 to read_int () do
    let orders = List.init 100 (fun i -> make (round + i)) in
    Buffer.clear b;
    write b (List order) orders;
    bytes := !bytes + Buffer.length b;
    List.iter (fun o -> if same order o (make o.id) then incr equal) orders;
    let sum, count = range round (round + 300) |> filter (fun i -> i mod 3 > 0) |> map make |> map value
                     |> reduce (both (Reducer (0., ( +. ), Fun.id)) (Reducer (0, (fun n _ -> n + 1), Fun.id))) in
    total := !total +. (sum /. float count)
  done;
  Printf.printf "%d bytes, %d equal, %.2f\n" !bytes !equal !total
