module type Key = sig type t end

module Table (X : sig val key : (module Key) end) = struct
  module K = (val X.key)
end
