(* Gc.Memprof samples at the rate that it is given, and follows each block to its end. *)
open Gc.Memprof

let samples = ref 0 and born = ref 0 and promoted = ref 0 and died_young = ref 0 and died_old = ref 0
let largest = ref 0

let tracker =
  { alloc_minor = (fun it -> samples := !samples + it.n_samples; incr born; Some it.size);
    alloc_major = (fun it -> largest := max !largest it.size; None);
    promote = (fun size -> incr promoted; Some (float size));
    dealloc_minor = (fun _ -> incr died_young);
    dealloc_major = (fun _ -> incr died_old) }

let kept = ref []

let[@inline never] churn () =
  for round = 1 to 400 do
    let list = Sys.opaque_identity (List.init 100 (fun i -> string_of_int (i + round))) in
    if round mod 8 = 0 then kept := Marshal.from_string (Marshal.to_string list []) 0 :: !kept
  done

let () =
  let profile = start ~sampling_rate:0.01 tracker in
  let before = Gc.minor_words () in
  churn ();
  let expected = 0.01 *. (Gc.minor_words () -. before) in
  ignore (Sys.opaque_identity (Array.make 100_000 0));
  Gc.minor ();
  (try ignore (start ~sampling_rate:1. null_tracker) with Failure why -> print_endline why);
  stop ();
  Printf.printf "rate %b, large %b\n" (float !samples > expected /. 4. && float !samples < expected *. 1.25) (!largest >= 100_000);
  Gc.full_major ();
  Printf.printf "young %b, some live %b\n" (!died_young + !promoted = !born) (!died_old < !promoted);
  kept := Sys.opaque_identity (List.filter (fun (it : string list) -> it = []) !kept);
  Gc.full_major ();
  Printf.printf "old %b\n" (!died_old = !promoted);
  discard profile

let () =
  ignore (start ~sampling_rate:0.1 { null_tracker with alloc_minor = (fun _ -> raise Exit) });
  match churn () with () -> print_endline "never interrupted" | exception Exit -> (try stop () with Exit -> ()); print_endline "interrupted"
