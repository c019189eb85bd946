module type Counter = sig type t = int end
module type Named = Counter with type t = string
