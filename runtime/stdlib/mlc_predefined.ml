(* The types and exceptions that every file starts with. The compiler itself supplies int, char,
   float, int32, int64, nativeint, string, bytes, array and exn. *)

type unit = ()
type bool = false | true
type 'a list = [] | ( :: ) of 'a * 'a list
type 'a option = None | Some of 'a
type extension_constructor
type 'a eff = ..

(* Effect explains these. [mlc_any] is a uniform value of any type. *)
type mlc_any
type mlc_fiber

type mlc_level =
  | Mlc_outermost
  | Mlc_level of { mlc_ask : mlc_level -> mlc_any eff -> mlc_any; mutable mlc_outer : mlc_level }

type (-!'a, +!'b) continuation = {
  mutable mlc_is_used : bool;
  mutable mlc_is_in_place : bool;
  mlc_handler : 'b mlc_handler;
}

and 'b mlc_handler = {
  mlc_fiber : mlc_fiber;
  mutable mlc_level : mlc_level;
  mutable mlc_outcome : unit -> 'b;
  mlc_on_effect : mlc_any eff -> (mlc_any, 'b) continuation -> 'b;
}

exception Out_of_memory
exception Sys_error of string
exception Failure of string
exception Invalid_argument of string
exception End_of_file
exception Division_by_zero
exception Not_found
exception Match_failure of (string * int * int)
exception Stack_overflow
exception Sys_blocked_io
exception Assert_failure of (string * int * int)
exception Undefined_recursive_module of (string * int * int)
