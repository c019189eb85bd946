(* Libraries declare events here and write them, which costs nothing unless someone records. mlc has
   no recorder: [start] says so, and the functions that read a record are absent. *)

module Timestamp = struct
  type t = int64

  let to_int64 (time : t) : int64 = time
end

module Type = struct
  type span = Begin | End

  type _ t =
    | Unit : unit t
    | Span : span t
    | Int : int t
    | Custom : { encode : bytes -> 'a -> int; decode : bytes -> int -> 'a } -> 'a t

  let unit : unit t = Unit
  let span : span t = Span
  let int : int t = Int

  let register ~(encode : bytes -> 'a -> int) ~(decode : bytes -> int -> 'a) : 'a t =
    Custom { encode; decode }
end

module User = struct
  type tag = ..
  type 'value t = { name : string; tag : tag; kind : 'value Type.t } [@@abstract]

  let register (name : string) (tag : tag) (kind : 'value Type.t) : 'value t = { name; tag; kind }
  let write (_ : 'value t) (_ : 'value) : unit = ()
  let name (event : _ t) : string = event.name
  let tag (event : _ t) : tag = event.tag
end

module Callbacks = struct
  type t

  let add_user_event (_ : 'a Type.t) (_ : int -> Timestamp.t -> 'a User.t -> 'a -> unit)
      (callbacks : t) : t =
    callbacks
end

let start () : unit = failwith "Runtime_events.start: a program that mlc compiled cannot record events"
let path () : string option = None
let pause () : unit = ()
let resume () : unit = ()
