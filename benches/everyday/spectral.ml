(* Filters a signal by Fourier transform and solves a dense system; stresses Complex values and imperative float loops. *)

let rec fft (sign : float) (signal : Complex.t array) : Complex.t array =
  let n = Array.length signal in
  if n = 1 then signal
  else begin
    let half offset = fft sign (Array.init (n / 2) (fun i -> signal.((2 * i) + offset))) in
    let even = half 0 and odd = half 1 in
    let step = Complex.polar 1. (sign *. 2. *. Float.pi /. float n) in
    let result = Array.make n Complex.zero in
    let twiddle = ref Complex.one in
    for k = 0 to (n / 2) - 1 do
      let t = Complex.mul !twiddle odd.(k) in
      result.(k) <- Complex.add even.(k) t;
      result.(k + (n / 2)) <- Complex.sub even.(k) t;
      twiddle := Complex.mul !twiddle step
    done;
    result
  end

let low_pass (cutoff : int) (samples : float array) : float array =
  let n = Array.length samples in
  Array.map (fun re -> { Complex.re; im = 0. }) samples
  |> fft (-1.)
  |> Array.mapi (fun k c -> if min k (n - k) <= cutoff then c else Complex.zero)
  |> fft 1.
  |> Array.map (fun (c : Complex.t) -> c.re /. float n)

(* Gaussian elimination with partial pivoting; the last column is the right-hand side. *)
let solve (a : float array array) : float array =
  let n = Array.length a in
  for k = 0 to n - 1 do
    let pivot = ref k in
    for i = k + 1 to n - 1 do
      if abs_float a.(i).(k) > abs_float a.(!pivot).(k) then pivot := i
    done;
    let row = a.(!pivot) in
    a.(!pivot) <- a.(k);
    a.(k) <- row;
    for i = k + 1 to n - 1 do
      let factor = a.(i).(k) /. a.(k).(k) in
      for j = k to n do
        a.(i).(j) <- a.(i).(j) -. (factor *. a.(k).(j))
      done
    done
  done;
  let x = Array.make n 0. in
  for i = n - 1 downto 0 do
    let rest = ref a.(i).(n) in
    for j = i + 1 to n - 1 do
      rest := !rest -. (a.(i).(j) *. x.(j))
    done;
    x.(i) <- !rest /. a.(i).(i)
  done;
  x

let norm (v : float array) : float = sqrt (Array.fold_left (fun sum x -> sum +. (x *. x)) 0. v)

let () =
  Scanf.scanf " %d %d %d %d" @@ fun seed samples unknowns rounds ->
  Random.init seed;
  let noise _ = Random.float 2. -. 1. in
  for round = 1 to rounds do
    let filtered = low_pass (100 * round) (Array.init samples noise) in
    let solution = solve (Array.init unknowns (fun _ -> Array.init (unknowns + 1) noise)) in
    Printf.printf "%.9f %.9f\n" (norm filtered) (norm solution)
  done
