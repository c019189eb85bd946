(* Domains race on flat values and on the library's containers, while a crew collects under them. *)
type shape = Dot | Named of string * int | Sized of float * float
type cell = { mutable pair : int * int; mutable shape : shape }
type tree = Leaf | Node of tree * int * tree

let rec build n = if n = 0 then Leaf else Node (build (n - 1), n, build (n - 1))
let rec sum = function Leaf -> 0 | Node (l, n, r) -> sum l + n + sum r

let cell = { pair = (0, 0); shape = Dot } and points = Array.make 4 (0., 0.)
let table : (int, string) Hashtbl.t = Hashtbl.create 1 and buffer = Buffer.create 1
let forced = Atomic.make 0 and started = Atomic.make 0
let suspensions = Array.init 200 (fun i -> lazy (Atomic.incr forced; (i, string_of_int i)))
let forest = Array.make 600 Leaf

let work me () =
  Atomic.incr started;
  while Atomic.get started < 3 do Domain.cpu_relax () done;
  let torn = ref 0 in
  let expect holds = if not holds then incr torn in
  for i = 0 to 2999 do
    let n = (3 * i) + me in
    cell.pair <- (n, -n);
    cell.shape <- (if i land 1 = 0 then Named (string_of_int n, n) else Sized (float n, float n));
    points.(i land 3) <- (float n, float (-n));
    expect (let a, b = cell.pair in a + b = 0);
    expect (let x, y = points.(n land 3) in x +. y = 0.);
    expect (match cell.shape with Dot -> false | Named (s, n) -> int_of_string s = n | Sized (a, b) -> a = b);
    (try
       Hashtbl.replace table n "value";
       Hashtbl.remove table (n - 200);
       expect (Option.value (Hashtbl.find_opt table (n - 7)) ~default:"value" = "value");
       Buffer.add_string buffer "some text";
       if i land 63 = 0 then Buffer.reset buffer
     with Invalid_argument _ -> ());
    (match Lazy.force suspensions.(i mod 200) with
    | n, text -> expect (int_of_string text = n)
    | exception Lazy.Undefined -> ());
    forest.(n mod 600) <- build 4
  done;
  Gc.full_major ();
  !torn

let () =
  let others = List.map (fun me -> Domain.spawn (work me)) [ 1; 2 ] in
  let torn = List.fold_left (fun torn other -> torn + Domain.join other) (work 0 ()) others in
  Printf.printf "torn %d, forced %d, forest %d\n" torn (Atomic.get forced)
    (Array.fold_left (fun total tree -> total + sum tree) 0 forest)
