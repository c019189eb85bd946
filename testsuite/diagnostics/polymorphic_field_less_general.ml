type mapper = { map : 'a. 'a list -> 'a list }
let doubler = { map = List.map (fun x -> 2 * x) }
