module Counter = struct
  type t = A | B of { n : int };;
  type r = { field : t }
  let count = print_endline "made once"; ref 0
  let next () = incr count; !count
  exception Full of int * t
end;;
Counter.next ();;
Counter.(next (), { field = B { n = next () } });;
open Counter;;
{ field = A };;
module type Sized = sig type t val zero : t val size : t -> int end;;
module Twice (X : Sized) = struct
  let calls = print_endline "applied"; ref 0
  exception Own
  let size x = incr calls; 2 * X.size x
end;;
module Text = struct type t = string let zero = "" let size = String.length end;;
module A = Twice (Text) module B = Twice (Text);;
A.size "abc";;
(!A.calls, !B.calls, try raise A.Own with B.Own -> 1 | A.Own -> 2);;
module Hidden : Sized = Text;;
Hidden.zero;;
let packed = (module Text : Sized);;
module Unpacked = (val (print_endline "unpacked"; packed));;
Unpacked.(size zero);;
include struct let inner = 1 let f x = x + inner end;;
module rec Even : sig val test : int -> bool end = struct let test n = n = 0 || Odd.test (n - 1) end
and Odd : sig val test : int -> bool end = struct let test n = n <> 0 && Even.test (n - 1) end;;
Even.test 10;;
Odd.test 10;;
module L = List;;
module Ints : sig type t val empty : t val add : int -> t -> t val elements : t -> int list end =
  Set.Make (Int);;
let set = Ints.(add 3 empty);;
Ints.(elements (add 2 set));;
type t = First;;
let first = First;;
type t = Second;;
(first, Second);;
class counter start = object val mutable n = start method next = n <- n + 1; n end;;
let c = new counter 5;;
c#next;;
class double = object inherit counter 0 as super method! next = ignore super#next; super#next end;;
List.map (fun c -> c#next) [ c; new double ];;
external same : 'a -> 'a = "%identity";;
same 1;;
#show Counter;;
#show next;;
#show r;;
#show Sized;;
#show Full;;
#show String.concat;;
#quit;;
