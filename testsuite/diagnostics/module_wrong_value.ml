module Counter : sig
  val next : int -> int
end = struct
  let next n = n +. 1.0
end
