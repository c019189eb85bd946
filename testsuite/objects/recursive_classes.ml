(* Classes that mention one another, type parameters, and coercions of `self`. *)

class virtual expr =
  object (self)
    method virtual eval : int
    method virtual size : int
    method plus (other : expr) : expr = (new sum (self :> expr) other :> expr)
  end

and number n = object inherit expr method eval = n method size = 1 end

and sum (left : expr) (right : expr) =
  object
    inherit expr
    method eval = left#eval + right#eval
    method size = 1 + left#size + right#size
  end

let () =
  let total = List.fold_left (fun e n -> e#plus (new number n)) (new number 0) [ 1; 2; 3; 4 ] in
  Printf.printf "%d %d\n" total#eval total#size

class ['a] stack =
  object
    val mutable items : 'a list = []
    method push x = items <- x :: items
    method to_list = items
  end

class ['a] sized_stack =
  object
    constraint 'a = #expr
    inherit ['a] stack
    method weight = List.fold_left (fun sum e -> sum + e#size) 0 items
  end

let () =
  let points = new stack and terms = new sized_stack in
  points#push (1.5, 2);
  points#push (2.5, 3);
  terms#push (new number 1);
  List.iter (fun (x, n) -> Printf.printf "%g %d\n" x n) points#to_list;
  Printf.printf "%d\n" terms#weight

class ordered value =
  object (_ : 'self)
    method value : int = value
    method below (other : 'self) = value < other#value
  end

let smaller (a : #ordered as 'a) (b : 'a) = if a#below b then a else b

class named value name = object inherit ordered value method name : string = name end

let () = print_endline (smaller (new named 2 "two") (new named 1 "one"))#name
