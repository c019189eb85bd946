let a = [| 0 |]
let compares () = a.(0) = 1; a.(0)
let loops () = for i = 0 to 1 do i + 1 done
let ignores l = ignore (List.map succ); l
let later f = f (); f () + 1
let raises () = raise Exit; 1
let extra x = failwith "no" x
