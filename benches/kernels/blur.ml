(* Blurs a picture again and again; stresses two short loops over a constant kernel, inside two long ones. *)
let kernel = [| [| 1; 2; 1 |]; [| 2; 4; 2 |]; [| 1; 2; 1 |] |]

let blur width height source target =
  for y = 1 to height - 2 do
    for x = 1 to width - 2 do
      let sum = ref 0 in
      for dy = -1 to 1 do
        for dx = -1 to 1 do
          sum := !sum + (kernel.(dy + 1).(dx + 1) * source.(((y + dy) * width) + x + dx))
        done
      done;
      target.((y * width) + x) <- !sum / 16
    done
  done

let () =
  let width = read_int () in
  let height = read_int () in
  let front = Array.init (width * height) (fun i -> (i * i) lsr 3 land 255) in
  let back = Array.copy front in
  for _ = 1 to read_int () do
    blur width height front back;
    blur width height back front
  done;
  Printf.printf "%d\n" (Array.fold_left ( + ) 0 front)
