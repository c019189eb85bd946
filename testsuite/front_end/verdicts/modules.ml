(* accepted *)
module F (X : sig end) = struct type t = A end
module E = struct end
module M = F (E)
module N = F (E)
let same (x : M.t) : N.t = x

(* refused: expected `N.t` *)
module F (X : sig end) = struct type t = A end
module M = F (struct end)
module N = F (struct end)
let same (x : M.t) : N.t = x

(* refused: expected `N.t` *)
module F () = struct type t end
module M = F ()
module N = F ()
let same (x : M.t) : N.t = x

(* refused: makes new types *)
module G () = struct type t end
module F (X : sig end) = G ()

(* refused: makes new types *)
module type S = sig type t end
module F (X : sig val p : (module S) end) = (val X.p)

(* accepted *)
module type S = sig val n : int end
module F (X : sig val p : (module S) end) = (val X.p)

(* refused: generative functor *)
module F (X : sig end) = struct end
module M = F ()

(* refused: generative functor *)
module F () = struct type t end
module E = struct end
type t = F(E).t

(* refused: lacks the value `compare` *)
module E = struct type t end
type t = Set.Make(E).t

(* refused: the value `x` of the result cannot be described without `X.t` *)
module F (X : sig type t val x : t end) = struct let x = X.x end
module M = F (struct type t = A let x = A end)

(* refused: the value `x` cannot be described without `t` *)
open struct type t = A end
let x = A

(* refused: the value `x` cannot be described without `t` *)
module type S = sig
  include sig type t val x : t end
  include sig type t end
end

(* accepted *)
module type S = sig
  include sig type t = int val x : t end
  type t = string
end
module F (X : S) = struct let y = X.x + 1 end

(* refused: the type `t` appears twice *)
type t
include struct type t end

(* refused: the module `M` appears twice *)
module type S = sig module M : sig end module M : sig end end

(* refused: escape *)
module M = struct type t = A let cell = ref [] end
let () = M.cell := [ M.A ]

(* accepted *)
module M : sig type t val cell : t list ref end = struct type t = A let cell = ref [] end

(* refused: its signature asks for *)
module M : sig val cell : 'a list ref end = struct let cell = ref [] end

(* refused: escape *)
let f () = let module M = struct type t = A end in M.A

(* refused: not fully known *)
module type S = module type of struct let cell = ref [] end

(* refused: expected `M.t` *)
module M = struct type t end
module N : module type of M = M
let same (x : N.t) : M.t = x

(* accepted *)
module M = struct type t end
module N : module type of struct include M end = M
let same (x : N.t) : M.t = x
module H : module type of Hashtbl = Hashtbl
let same (x : (int, int) H.t) : (int, int) Hashtbl.t = x

(* refused: alias of `A` *)
module A = struct end
module M : sig module B = A end = struct module B = struct end end

(* refused: cannot have an alias of `X` *)
module F (X : sig end) = struct module type S = sig module Y = X end end

(* refused: the module type `S` does not match *)
module M : sig module type S = sig val a : int val b : int end end = struct
  module type S = sig val b : int val a : int end
end

(* accepted *)
module M : sig module type S = sig type t type u end end = struct module type S = sig type u type t end end

(* refused: the module type `X.S` is abstract *)
module F (X : sig module type S module M : S end) = struct include X.M end

(* refused: does not have the module type `X.S` *)
module F (X : sig module type S end) = struct module M : X.S = struct end end

(* accepted *)
module type F = functor (X : sig val a : int val b : int end) -> sig val c : int end
module M : F = functor (X : sig val a : int end) -> struct let c = X.a let d = 0 end

(* refused: lacks the value `b` *)
module type F = functor (X : sig val a : int end) -> sig end
module M : F = functor (X : sig val a : int val b : int end) -> struct end

(* refused: has no type `u` *)
module type S = sig type t end with type u = int

(* refused: the type `t` does not match *)
module type S = sig type t = string end with type t = int

(* refused: the type `t` does not match *)
module type S = sig type +'a t end with type 'a t = 'a ref

(* accepted *)
module type S = sig module M : sig type 'a t val x : int t end val y : bool M.t end
module F (X : S with type 'a M.t := 'a * 'a) = struct let sum = fst X.M.x let both = snd X.y && true end

(* refused: of which the signature has an alias *)
module type S = sig module M : sig type t end module A = M end with type M.t := int

(* accepted *)
module type S = sig module type T module M : T end with module type T := sig val x : int end
module F (X : S) = struct let y = X.M.x end

(* refused: has the type `(module T)` *)
module type S = sig module type T val x : (module T) end with module type T := sig end

(* accepted *)
module type S = sig module M : sig type t end val x : M.t end with module M := String
module F (X : S) = struct let n = String.length X.x end

(* refused: is not known *)
module M = struct end
let p = (module M)

(* refused: not a packed module *)
module M = (val 1)

(* refused: not fully known *)
module type S = sig type t end
let f (module M : S with type t = 'a) = ()

(* refused: has no name outside this module *)
module type S = sig type t end
let p = (module struct type t = A end : S with type t = _)

(* refused: already says that `t` is `int` *)
module type S = sig type t = int end
type p = (module S with type t = int)

(* accepted *)
module type S = sig type t val x : t end
module type T = sig type t type u = t val x : u end
let f (p : (module T with type t = int)) = (p :> (module S))

(* refused: coerced *)
module type S = sig val x : int end
module type T = sig val y : int val x : int end
let f (p : (module T)) = (p :> (module S))

(* refused: needs a signature *)
module rec M = struct end

(* refused: is not known yet *)
module rec A : sig module type S = sig end end = A and B : A.S = B

(* refused: contains itself *)
module rec A : sig type t = B.t end = A and B : sig type t = A.t list end = B

(* refused: contains itself *)
module type T = sig type t end
module Fix (F : T -> T) = struct module rec M : T with type t = F(M).t = F (M) end
module Id (X : T) = X
module Loop = Fix (Id)

(* refused: each need the next before they can run: A -> B -> A *)
module rec A : sig val x : int end = struct let x = B.y end
and B : sig val y : int end = struct let y = A.x end

(* accepted *)
module rec A : sig type t val make : unit -> t val pass : t -> t end = struct
  type t = C
  let make () = C
  let pass x = match B.pass x with C -> C
end
and B : sig val pass : A.t -> A.t end = struct let pass x = x end

(* accepted *)
type _ Effect.t += Ask : int Effect.t
let answer f = Effect.Deep.try_with f () { effc = (fun (type a) (e : a Effect.t) ->
  match e with Ask -> Some (fun (k : (a, _) continuation) -> Effect.Deep.continue k 1) | _ -> None) }
