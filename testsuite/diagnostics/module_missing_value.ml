module Counter : sig
  val increment : int -> int
end = struct
  let incremnt n = n + 1
end
