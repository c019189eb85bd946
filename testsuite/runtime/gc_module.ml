(* What Gc reports moves as it does in OCaml, though the figures themselves differ. *)
let kept = Array.make 100 [||]
let show name holds = Printf.printf "%s: %b\n" name holds

let () =
  let before = Gc.stat () and bytes = Gc.allocated_bytes () and words = Gc.minor_words () in
  Array.iteri (fun i _ -> kept.(i) <- Array.make (if i < 50 then 100 else 10_000) i) kept;
  show "allocated" (Gc.allocated_bytes () -. bytes > 4_000_000.);
  show "minor words" (Gc.minor_words () -. words > 5_000.);
  Gc.minor ();
  Gc.full_major ();
  let full = Gc.stat () in
  show "minor collections" (full.minor_collections > before.minor_collections);
  show "major collections" (full.major_collections > before.major_collections);
  show "live words" (full.live_words > before.live_words + 500_000);
  show "live blocks" (full.live_blocks >= before.live_blocks + 90);
  show "heap words" (full.top_heap_words >= full.heap_words && full.heap_words >= full.live_words);
  Printf.printf "%d\n" (Array.fold_left (fun sum row -> sum + row.(99)) 0 kept);
  Array.fill kept 0 100 [||];
  Gc.compact ();
  let empty = Gc.stat () in
  show "freed" (empty.live_words < full.live_words - 400_000);
  Printf.printf "%d %d\n" empty.compactions (Gc.get ()).space_overhead;
  Gc.set { (Gc.get ()) with space_overhead = 200; minor_heap_size = 1 lsl 20 };
  Printf.printf "%d %d\n" (Gc.get ()).space_overhead (Gc.get ()).minor_heap_size
