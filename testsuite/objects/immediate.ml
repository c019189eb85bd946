(* Objects with no class: what they capture, copies, identity and polymorphism. *)

let cell initial =
  object (self : 'self)
    val mutable contents = initial
    val history = []
    method get = contents
    method set value = contents <- value
    method with_ value : 'self = {< contents = value; history = contents :: history >}
    method depth = List.length history
    method private twice f = f (f contents)
    method apply f = self#set (self#twice f)
  end

let () =
  let numbers = cell 1.5 and words = cell "a" in
  numbers#apply (fun x -> x *. 2.);
  words#apply (fun text -> text ^ text);
  let later = (numbers#with_ 0.25)#with_ 0.5 in
  Printf.printf "%g %s %g %d %d\n" numbers#get words#get later#get later#depth numbers#depth

let () =
  let a = cell 1 in
  let b = Oo.copy a in
  b#set 2;
  Printf.printf "%d %d %b %b %b\n" a#get b#get (a = a) (a = b) (Oo.id a < Oo.id b);
  Printf.printf "%d %b\n" (compare a b) ((a :> < get : int >) = (a :> < get : int >));
  let table = Hashtbl.create 4 in
  Hashtbl.add table a "found";
  a#set 9;
  Printf.printf "%s %b\n" (Hashtbl.find table a) (Hashtbl.mem table b)

(* The inner object's methods see the outer one's variables. *)
let nested =
  object (outer)
    val mutable total = 0
    method total = total
    method private add n = total <- total + n
    method adder n = object method run = outer#add n; total <- total * 2 end
    initializer outer#add 1
  end

let () = (nested#adder 3)#run; Printf.printf "%d\n" nested#total

let folder items =
  object
    method fold : 'a. ('a -> int -> 'a) -> 'a -> 'a = fun f start -> List.fold_left f start items
    method same : type a. a -> a = fun x -> x
  end

let () =
  let o = folder [ 1; 2; 3 ] in
  let text = o#fold (fun text n -> text ^ string_of_int n) "" in
  Printf.printf "%s %g %c\n" text (o#fold (fun sum n -> sum +. float n) 0.5) (o#same 'x')

(* An object with nothing mutable is a value, so its type is generalised. *)
let empty = object val items = [] method items = items end
let () = Printf.printf "%d\n" (List.length (1 :: empty#items) + List.length ("a" :: empty#items))

(* One call site, many tables. *)
let () =
  let sized o = (o :> < size : int >) in
  let all =
    [ sized (object method size = 1 end);
      sized (object method a = 0 method b = 0 method size = 20 method z = 0 end);
      sized (object method private size' = 0 method size = 300 end) ]
  in
  Printf.printf "%d\n" (List.fold_left (fun sum o -> sum + o#size) 0 all);
  ignore (object end)
