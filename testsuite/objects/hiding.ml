(* A member that a type hides is apart from any later one of the same name. *)

class type counter = object method next : int end

class hidden : counter =
  object (self)
    val mutable count = 0
    method private step = 1
    method next = count <- count + self#step; count
  end

class heir =
  object (self)
    inherit hidden
    val mutable count = "text"
    method step = 2.5
    method both = Printf.sprintf "%s %g %d" count self#step self#next
  end

let () = let o = new heir in print_endline o#both; print_endline o#both

module type BASE = sig
  class c : int -> object val mutable seen : int method get : int method private bonus : int end
end

module Base : BASE = struct
  class c start =
    object (self)
      val secret = start * 100
      val mutable seen = 0
      method private extra = 1
      method private bonus = 0
      method get = seen <- seen + 1; secret + self#extra + self#bonus
    end
end

module Extend (B : BASE) = struct
  class c =
    object
      val secret = [ "a" ]
      inherit B.c 3
      method extra = List.length secret + seen
      method! bonus = 20
    end
end

include Extend (Base)

let () = let o = new c in let got = o#get in Printf.printf "%d %d %d\n" got o#extra o#bonus

(* A class type can make a private method public. *)
class opened = (object method private m = 4 end : object method m : int end)

let () = Printf.printf "%d\n" (new opened)#m

(* A class in a packed module, and in recursive ones. *)
let packed = (module Base : BASE)
let () = let module P = (val packed) in Printf.printf "%d\n" (new P.c 7)#get

module rec Even : sig class c : int -> object method test : bool end end = struct
  class c n = object method test = n = 0 || (new Odd.c (n - 1))#test end
end

and Odd : sig class c : int -> object method test : bool end end = struct
  class c n = object method test = n <> 0 && (new Even.c (n - 1))#test end
end

let () = Printf.printf "%b %b\n" (new Even.c 10)#test (new Even.c 7)#test

(* One object expression, with parents that are laid out differently. *)
module Other : BASE = struct
  class c start =
    object (self)
      val first = 0.5
      val mutable seen = start
      method private alpha = 1000
      method private bonus = 0
      method get = self#alpha + self#bonus + seen
    end
end

let extended (module B : BASE) n =
  object
    inherit B.c n as super
    val own = n
    method! get = super#get + own
    method! bonus = 5
    initializer seen <- seen + 1
  end

let () =
  List.iteri
    (fun n base -> let o = extended base n in Printf.printf "%d %d\n" o#get o#bonus)
    [ packed; packed; (module Other); (module Other); packed ]
