(* The two sides of `|` bind one inline record, at different indices of its GADT. *)
type ('a, _) bucket =
  | Empty : ('a, [> `Empty ]) bucket
  | Full : { key : 'a; weight : float } -> ('a, [> `Full ]) bucket
  | Moved : { target : ('a, [ `Empty | `Full ]) bucket } -> ('a, [> `Moved ]) bucket

let weigh (bucket : (int, [ `Empty | `Full | `Moved ]) bucket) =
  match bucket with
  | Empty | Moved { target = Empty } -> 0.
  | Full entry | Moved { target = Full entry } -> float entry.key *. entry.weight

let () =
  [ Empty; Full { key = 2; weight = 1.5 }; Moved { target = Full { key = 3; weight = 0.5 } } ]
  |> List.iter (fun bucket -> Printf.printf "%g\n" (weigh bucket))
