(* Keeps replacing the histories of a large table of accounts; stresses promotion, marking and the reuse of holes. *)

type event = { amount : int; time : int }
type account = { mutable balance : int; mutable history : event list }

let next_random (seed : int) : int = ((seed * 1103515245) + 12345) land 0x3FFFFFFF

let rec take (count : int) (events : event list) : event list =
  match events with
  | event :: rest when count > 0 -> event :: take (count - 1) rest
  | _ -> []

let record (account : account) (event : event) : unit =
  account.balance <- account.balance + event.amount;
  account.history <- event :: take 2 account.history

let digest (sum : int) (account : account) : int =
  List.fold_left (fun sum event -> ((sum * 31) + event.time) land 0xFFFFFFF) (sum + account.balance) account.history

let () =
  let count = read_int () in
  let rounds = read_int () in
  let accounts = Array.init count (fun _ -> { balance = 0; history = [] }) in
  let seed = ref 1 in
  for time = 1 to count * rounds do
    seed := next_random !seed;
    record accounts.((!seed lsr 4) mod count) { amount = !seed land 255; time }
  done;
  Printf.printf "%d\n" (Array.fold_left digest 0 accounts)
