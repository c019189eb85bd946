(* A radix-2 Fourier transform, there and back; stresses strided loads and stores of floats. *)
let pi = 4.0 *. atan 1.0

let reorder re im =
  let n = Array.length re in
  let j = ref 0 in
  for i = 0 to n - 2 do
    if i < !j then begin
      let r = re.(i) and m = im.(i) in
      re.(i) <- re.(!j); im.(i) <- im.(!j);
      re.(!j) <- r; im.(!j) <- m
    end;
    let bit = ref (n / 2) in
    while !bit <= !j do j := !j - !bit; bit := !bit / 2 done;
    j := !j + !bit
  done

let transform cosines sines sign re im =
  let n = Array.length re in
  reorder re im;
  let half = ref 1 in
  while !half < n do
    let step = n / (2 * !half) in
    for block = 0 to step - 1 do
      for k = 0 to !half - 1 do
        let a = 2 * !half * block + k in
        let b = a + !half in
        let wr = cosines.(k * step) and wi = sign *. sines.(k * step) in
        let tr = wr *. re.(b) -. wi *. im.(b) and ti = wr *. im.(b) +. wi *. re.(b) in
        re.(b) <- re.(a) -. tr; im.(b) <- im.(a) -. ti;
        re.(a) <- re.(a) +. tr; im.(a) <- im.(a) +. ti
      done
    done;
    half := 2 * !half
  done

let () =
  let n = read_int () in
  let rounds = read_int () in
  let angle k = 2.0 *. pi *. float k /. float n in
  let cosines = Array.init (n / 2) (fun k -> cos (angle k)) in
  let sines = Array.init (n / 2) (fun k -> sin (angle k)) in
  let re = Array.init n (fun i -> float (i * i mod 17)) and im = Array.make n 0.0 in
  let peak = ref 0.0 in
  for round = 1 to rounds do
    transform cosines sines (-1.0) re im;
    peak := !peak +. abs_float re.(round mod n);
    transform cosines sines 1.0 re im;
    for i = 0 to n - 1 do
      re.(i) <- re.(i) /. float n;
      im.(i) <- im.(i) /. float n
    done
  done;
  Printf.printf "%.6f %.9f\n" !peak re.(3)
