(* A race on a container may raise or lose a change, but gives only values that were put in it. *)
type shape = Dot | Named of string * int
type any = Any : 'a Dynarray.t * (int -> 'a) * ('a -> bool) -> any

module Names = struct type t = string let equal = String.equal let hash = Hashtbl.hash end
module Members = Weak.Make (Names)
module Notes = Ephemeron.K1.Make (Names)

let is_number text = Option.is_some (int_of_string_opt text)
let attempt action = try action () with Invalid_argument _ | Not_found | Queue.Empty | Stack.Empty -> true

let shake array make is_good i =
  attempt (fun () ->
      match i mod 8 with
      | 0 | 1 | 2 -> Dynarray.add_last array (make i); is_good (Dynarray.get_last array)
      | 3 | 4 -> is_good (Dynarray.pop_last array)
      | 5 -> Array.for_all is_good (Dynarray.to_array array)
      | 6 -> Dynarray.for_all is_good array
      | _ -> if i mod 5 = 0 then Dynarray.reset array else Dynarray.clear array; is_good (Dynarray.get array 0))

let texts = Dynarray.create () and pairs = Dynarray.create () and shapes = Dynarray.create ()
let hidden = Sys.opaque_identity (Any (Dynarray.create (), (fun i -> [ string_of_int i ]), List.for_all is_number))
let members = Members.create 1 and notes = Notes.create 1 and queue = Queue.create () and stack = Stack.create ()
let scanner = Scanf.Scanning.from_function (fun () -> '7')
let repeated = Str.regexp {|\(a*b?\)*c|}
let started = Atomic.make 0

let work () =
  Atomic.incr started;
  while Atomic.get started < 2 do Domain.cpu_relax () done;
  let (Any (lists, make_list, is_good_list)) = hidden in
  let wrong = ref 0 in
  let expect holds = if not holds then incr wrong in
  for i = 0 to 2999 do
    let text = string_of_int i in
    expect (shake texts string_of_int is_number i);
    expect (shake pairs (fun i -> (i, string_of_int i)) (fun (n, text) -> int_of_string text = n) i);
    expect (shake shapes (fun i -> if i mod 3 = 0 then Dot else Named (text, i))
        (function Dot -> true | Named (text, n) -> int_of_string text = n) i);
    expect (shake lists make_list is_good_list i);
    expect (attempt (fun () -> if i mod 50 = 0 then Members.clear members; Members.merge members text = text));
    expect (attempt (fun () ->
        if i mod 100 = 0 then Notes.reset notes;
        Notes.replace notes text text;
        Notes.find notes text = text));
    expect (attempt (fun () -> Queue.add text queue; is_number (Queue.take queue)));
    expect (attempt (fun () -> Stack.push text stack; is_number (Stack.pop stack)));
    if i mod 10 = 0 then (
      (try Scanf.bscanf scanner "%100s%3d" (fun _ _ -> ()) with _ -> ());
      (* These two share nothing that changes, so they must be right. *)
      expect (Str.string_match repeated "aabbabc" 0 && Str.match_end () = 7);
      expect (List.sort compare (List.init 9 (fun n -> (text, 8 - n))) = List.init 9 (fun n -> (text, n))))
  done;
  !wrong

let () =
  let other = Domain.spawn work in
  let wrong = work () in
  Printf.printf "wrong %d\n" (wrong + Domain.join other)
