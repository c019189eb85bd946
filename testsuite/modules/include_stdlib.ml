(* What a replacement for the standard library does with it. *)
module Runtime = struct
  type nonrec 'a lazy_t = 'a lazy_t
  type nonrec floatarray = floatarray

  include Stdlib
end

module Places : sig
  external __LINE__ : int = "%loc_LINE"
  external __LINE_OF__ : 'a -> int * 'a = "%loc_LINE"
end =
  Stdlib

let later : int Runtime.lazy_t = lazy Places.__LINE__
let () = Runtime.print_int (Lazy.force later + fst (Places.__LINE_OF__ ()))
let () = Printf.printf " %d %d\n" Stdlib.__LINE__ Runtime.__LINE__
