(* The signature is what says that the cell holds the parameter's type. *)
module type Type = sig type t end

module Cell : functor (T : Type) -> sig
  val get : unit -> T.t
  val set : T.t -> unit
end = functor (T : Type) -> struct
  let cell = ref None
  let get () = Option.get !cell
  let set value = cell := Some value
end

module Number = Cell (Float)
module Text = Cell (String)

let () =
  Number.set 1.5;
  Text.set "text";
  Printf.printf "%g %s\n" (Number.get ()) (Text.get ())
