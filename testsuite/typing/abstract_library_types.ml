(* An abstract type of the library's may be any other, so a GADT's case for it is possible. *)
type _ kind = Count : int kind | Text : Buffer.t kind

let size : Buffer.t kind -> Buffer.t -> int =
 fun kind text -> match kind with Text -> Buffer.length text | Count -> -1

module Letter : sig type t [@@immediate] end = Uchar

let () = Printf.printf "%d %d\n" (size Text (Buffer.create 1)) (Obj.magic (Oo.public_method_label "an_area"))
