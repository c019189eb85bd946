module Even : sig
  type t = private Even of int
end = struct
  type t = Even of int
end

let three = Even.Even 3
