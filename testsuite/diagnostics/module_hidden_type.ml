open struct
  type state = Idle | Busy
end

let initial = Idle
