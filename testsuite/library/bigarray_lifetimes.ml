(* Elements last as long as any array that shares them, even in a loop that only indexes it. *)
open Bigarray
let[@inline never] middle n = Array1.sub (Array1.init float64 c_layout n float) (n / 2) 10
let[@inline never] sum_while_collecting n =
  let a = Array1.init int c_layout n succ and sum = ref 0 in
  for i = 0 to n - 1 do
    if i mod 50_000 = 0 then (Gc.full_major (); Array1.fill (Array1.create int c_layout n) 0);
    sum := !sum + Array1.unsafe_get a i
  done;
  !sum
let () =
  let kept = middle 100_000 in
  Printf.printf "%d\n" (sum_while_collecting 200_000);
  Gc.compact ();
  Printf.printf "%g\n" kept.{9};
  let halves = [| 0.; -0.; 1e-8; 3e-8; 6.1e-5; 1.0004883; 1.0014648; 65519.; 65520.; nan; neg_infinity |] in
  let a = Array1.of_array float16 fortran_layout halves in
  for i = 1 to Array1.dim a do Printf.printf "%h\n" a.{i} done;
  let cube = Array3.init complex32 fortran_layout 2 3 4 (fun i j k -> { re = float (i + j); im = float k }) in
  let row = Array3.slice_right_1 (Array3.sub_right cube 2 3) 3 2 in
  Printf.printf "%g %g\n" row.{2}.re (Array3.change_layout cube c_layout).{3, 1, 0}.im
