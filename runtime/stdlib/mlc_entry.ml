(* The function at which the runtime starts each fiber and thread. Its argument is a closure. *)

open struct
  external address_of : (mlc_any -> unit) -> int64 = "%entry"
  external typed : mlc_any -> 'a = "%identity"
end

let address : int64 = address_of (fun task -> (typed task : unit -> unit) ())
