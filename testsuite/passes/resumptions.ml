open Effect.Deep
type _ Effect.t += Get : int Effect.t | Twice : int Effect.t

let once (k : (int, int) continuation) = continue k 1
let doubled (k : (int, int) continuation) = 2 * continue k 3

let effc : type a. a Effect.t -> ((a, int) continuation -> int) option = function
  | Get -> Some once
  | Twice -> Some doubled
  | _ -> None

let () = print_int (try_with (fun () -> Effect.perform Get + Effect.perform Twice) () { effc })
