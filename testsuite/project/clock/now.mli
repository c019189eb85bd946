val seconds : unit -> float
