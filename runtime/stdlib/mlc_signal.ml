(* The program's signal handlers. Once [run_pending] is part of a program, the compiler makes every
   loop and recursion call it when a signal has arrived. *)

external to_system : int -> int = "mlc_signal_to_system" [@@pure]
external from_system : int -> int = "mlc_signal_from_system" [@@pure]
external set : int -> int -> int = "mlc_signal_set"
external take : unit -> int = "mlc_signal_take"
external finish : int -> unit = "mlc_signal_finish"

(* Each with the system's number for its signal. *)
type handlers = Nothing | Handler of int * (int -> unit) * handlers

let handlers : handlers ref = ref Nothing

let[@inline never] handler_of (number : int) : int -> unit =
  let rec find = function
    | Nothing -> ignore
    | Handler (other, handler, rest) -> if other = number then handler else find rest
  in
  find !handlers

let remember (number : int) (handler : int -> unit) : unit =
  let rec others = function
    | Nothing -> Nothing
    | Handler (other, _, rest) when other = number -> rest
    | Handler (other, its, rest) -> Handler (other, its, others rest)
  in
  Mlc_shared.update handlers (fun all -> Handler (number, handler, others all))

let[@inline never] run_pending () : unit =
  let number = ref (take ()) in
  while !number <> 0 do
    let current = !number in
    (match handler_of current (from_system current) with
    | () -> finish current
    | exception failure ->
      finish current;
      raise failure);
    number := take ()
  done
