type shape = Dot | Line of int * int | Box of { w : int; h : int }
type point = { x : int; y : bool }

let variant = function Dot -> 0 | Box _ -> 1
let inline_record = function Box { h = 0; _ } | Dot | Line _ -> 0
let record = function { y = true; _ } -> 0
let tuple = function true, _ -> 0 | _, Some _ -> 1
let list = function [] -> 0 | [ _ ] -> 1 | None :: _ -> 2
let array = function [||] -> 0 | [| _ |] -> 1
let char = function 'a' .. 'y' -> 0
let string = function "" -> 0
let guarded = function n when n > 0 -> 0
let suspended = function (lazy None) -> 0
let parameter (Some x) = x
let binding o = let x :: _ = o in x
let every_char = function '\000' .. '\127' -> 0 | '\128' .. '\255' -> 1
let every_pair = function true, true | false, false -> 0 | true, _ -> 1 | _, true -> 2
