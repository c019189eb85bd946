(* outer (* inner *)
let a = 1
