(** The ways to print a result. Each registers itself when the program starts. *)

module type FORMAT = sig
  val name : string

  (** No line should be longer than [width], if the format can help it. *)
  val print : width:int -> out_channel -> string list -> Row.t list -> unit
end

let all : (module FORMAT) Queue.t = Queue.create ()

module Register (Format : FORMAT) = struct
  let () = Queue.add (module Format : FORMAT) all
end

let names () = List.of_seq (Seq.map (fun (module Format : FORMAT) -> Format.name) (Queue.to_seq all))

let find name =
  match Seq.find (fun (module Format : FORMAT) -> same_name name Format.name) (Queue.to_seq all) with
  | Some format -> format
  | None -> refuse "there is no format `%s`, only %s" name (String.concat ", " (names ()))
