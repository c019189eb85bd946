type point = { x : int; y : int }
let unused () = let total = 0 and _meant = 1 in let rec loop n = loop n in 2
let alias = function (Some _ as whole) -> 1 | None _ -> 0
let twice = function 1 | 2 | 1 -> 0 | _ -> 1
let guard = function (Some n, _) | (_, Some n) when n > 0 -> n | _ -> 0
let message f = try f () with Failure "int_of_string" -> 0
let optional ?(step = 1) ~by = step + by
let moved p = { p with x = 1; y = 2 }
let labelled = ListLabels.map succ [ 1 ]
let path = "C:\dir\\"
