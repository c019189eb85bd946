type t = int list

let helper count = List.init count Fun.id
let make () = helper 3
