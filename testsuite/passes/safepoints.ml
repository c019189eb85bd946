let[@inline never] wait stop = while not (Atomic.get stop) do () done

let () =
  let stop = Atomic.make false in
  let other = Domain.spawn (fun () -> Atomic.set stop true) in
  wait stop;
  Domain.join other
