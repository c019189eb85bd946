(* accepted *)
module M : sig val f : int -> int end = struct let f x = x end

(* refused: signature *)
module M : sig val r : 'a list ref end = struct let r = ref [] end

(* accepted *)
module M : sig val r : int list ref end = struct let r = ref [] end

(* accepted *)
module M : sig val f : [ `A ] -> int end = struct let f = function `A -> 0 | `B -> 1 end

(* refused: signature *)
module M : sig val f : [> `A ] -> int end = struct let f = function `A -> 0 end

(* accepted *)
module M : sig val f : < x : int; y : int; .. > -> int end = struct let f o = o#x end

(* accepted *)
module M : sig type t = private [> `A ] end = struct type t = [ `A | `B ] end

(* refused: signature *)
module M : sig type t = private [< `A ] end = struct type t = [ `A | `B ] end

(* accepted *)
module M : sig type t = private < x : int; .. > end = struct type t = < x : int; y : int > end

(* refused: signature *)
module M : sig type t = int end = struct type t = private int end

(* accepted *)
type u = private int
module M : sig type t = private int end = struct type t = u end

(* refused: signature *)
module M : sig type +'a t end = struct type 'a t = 'a ref end

(* refused: signature *)
module M : sig type !'a t end = struct type 'a t = int end

(* refused: signature *)
module M : sig type t [@@immediate] end = struct type t = string end

(* refused: signature *)
module M : sig type t = A of int end = struct type t = A of int [@@unboxed] end

(* refused: signature *)
module M : sig type f type t = { x : f } end = struct type f = float type t = { x : f } end

(* refused: signature *)
module M : sig type t = A : 'a * 'b -> t end = struct type t = A : 'a * 'a -> t end

(* refused: signature *)
module M : sig external f : int -> int = "f" end = struct let f x = x end

(* refused: signature *)
let last = ref None
module M : sig val note : [< `A | `B ] -> unit end = struct
  let note x = match x with `A | `B -> last := Some x
end

(* refused: contains itself *)
module type S = sig type 'a t = 'a constraint 'a = < m : r > and r = < m : r > t end
module type T = S with type 'a t = 'b constraint 'a = < m : 'b >

(* accepted *)
module Text : module type of Buffer = Buffer
module Line : module type of Queue = struct include Queue end
module Numbers : module type of Float = Float
let _ = Buffer.length (Text.create 1) + Queue.length (Line.create ())
