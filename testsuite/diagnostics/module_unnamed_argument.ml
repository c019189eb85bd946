module Wrap (X : sig type t val start : t end) = struct
  let first = X.start
end

module M = Wrap (struct type t = Start let start = Start end)
