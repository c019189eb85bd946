module Shapes : sig
  module type S = sig val area : float end
end = struct
  module type S = sig val area : int end
end
