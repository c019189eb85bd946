(* Operations on any object. *)

let copy (original : < .. > as 'a) : 'a = Mlc_object.(cast (copy (cast original)))
let id (self : < .. >) : int = Mlc_object.(id (cast self))
