(* Operations on any object. *)

let copy (original : < .. > as 'a) : 'a = Mlc_object.(cast (copy (cast original)))
let id (self : < .. >) : int = Mlc_object.(id (cast self))
let public_method_label : string -> CamlinternalOO.tag = CamlinternalOO.public_method_label
let new_method : string -> CamlinternalOO.tag = public_method_label
