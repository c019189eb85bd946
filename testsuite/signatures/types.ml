type 'a tree = Leaf | Node of 'a tree * 'a * 'a tree
and 'a forest = 'a tree list

type point = { x : float; mutable y : float }
type event = Click of { at : point; count : int } | Pair of (int * int) | Run of (unit -> unit)
type message = ..
type message += Text of string
type Format.stag += Bold
type +'a hidden
type id = private int

exception Stop of string * int
