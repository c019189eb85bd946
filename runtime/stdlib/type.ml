(* Evidence that two types are equal. *)

type (_, _) eq = Equal : ('a, 'a) eq

module Id : sig
  type !'a t

  val make : unit -> 'a t
  val uid : 'a t -> int
  val provably_equal : 'a t -> 'b t -> ('a, 'b) eq option
end = struct
  type 'a t = { uid : int } [@@abstract]

  (* Each number is given once, to one type. *)
  external assume : ('a, 'a) eq -> ('a, 'b) eq = "%identity"

  let next : int Atomic.t = Atomic.make 1
  let make () : 'a t = { uid = Atomic.fetch_and_add next 1 }
  let uid (id : 'a t) : int = id.uid

  let provably_equal (first : 'a t) (second : 'b t) : ('a, 'b) eq option =
    if first.uid = second.uid then Some (assume Equal) else None
end
