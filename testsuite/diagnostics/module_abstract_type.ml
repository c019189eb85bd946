module Id : sig
  type t

  val first : t
end = struct
  type t = int

  let first = 0
end

let second = Id.first + 1
