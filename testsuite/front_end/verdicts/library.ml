(* accepted *)
class printer = object method show x = print_char x end
module type S = module type of struct let show = print_char end

(* accepted *)
type t = { is_set : int; slots : int }
open Gc
open Weak
let sum x = x.is_set + x.slots

(* refused: has no field *)
let is_set alarm = alarm.Gc.is_set

(* accepted *)
let __LOC_OF__ x = x + 1
let two : int = __LOC_OF__ 1

(* accepted *)
let rec cell = ref (fun () -> !cell ())
let () = for (i) = 1 to 2 do ignore i done

(* refused: is not defined *)
let x = Été.x
