(* Statistics and controls of mlc's own collector, which docs/runtime.md describes. A field that
   means nothing for it is 0 in [stat], and is kept but ignored in [control]. *)

type stat = {
  minor_words : float;
  promoted_words : float;
  major_words : float;
  minor_collections : int;
  major_collections : int;
  heap_words : int;
  heap_chunks : int;
  live_words : int;
  live_blocks : int;
  free_words : int;
  free_blocks : int;
  largest_free : int;
  fragments : int;
  compactions : int;
  top_heap_words : int;
  stack_size : int;
  forced_major_collections : int;
}

type control = {
  minor_heap_size : int;
  major_heap_increment : int;
  space_overhead : int;
  verbose : int;
  max_overhead : int;
  stack_limit : int;
  allocation_policy : int;
  window_size : int;
  custom_major_ratio : int;
  custom_minor_ratio : int;
  custom_minor_max_size : int;
}

open struct
  external minor_collections : unit -> int = "mlc_gc_minor_collections"
  external major_collections : unit -> int = "mlc_gc_major_collections"
  external forced_collections : unit -> int = "mlc_gc_forced_collections"
  external compactions : unit -> int = "mlc_gc_compactions"
  external nursery_words : unit -> int = "mlc_gc_minor_words"
  external promoted_words : unit -> int = "mlc_gc_promoted_words"
  external large_words : unit -> int = "mlc_gc_large_words"
  external heap_words : unit -> int = "mlc_gc_heap_words"
  external top_heap_words : unit -> int = "mlc_gc_top_heap_words"
  external live_words : unit -> int = "mlc_gc_live_words"
  external collect_and_count_blocks : unit -> int = "mlc_gc_collect_and_count_blocks"
  external collect_minor : unit -> unit = "mlc_gc_minor"
  external collect_major : unit -> unit = "mlc_gc_major"
  external collect_major_again : unit -> unit = "mlc_gc_major_again"
  external collect_and_compact : unit -> unit = "mlc_gc_compact"
  external stack_limit : unit -> int = "mlc_gc_stack_limit"
  external set_space_overhead : int -> unit = "mlc_gc_set_space_overhead"
  external set_largest_nursery : int -> unit = "mlc_gc_set_largest_nursery"

  let settings : control ref =
    ref
      {
        minor_heap_size = 262144;
        major_heap_increment = 0;
        space_overhead = 120;
        verbose = 0;
        max_overhead = 0;
        stack_limit = stack_limit ();
        allocation_policy = 0;
        window_size = 0;
        custom_major_ratio = 44;
        custom_minor_ratio = 100;
        custom_minor_max_size = 70000;
      }

  (* What a finaliser was given, or let go of, takes another collection to free. *)
  let rec finish_finalising ~(further_cycles : int) : unit =
    if Mlc_io.can_poll () && Mlc_finaliser.is_due () then (
      Mlc_io.poll ();
      if further_cycles > 0 then (
        collect_major_again ();
        finish_finalising ~further_cycles:(further_cycles - 1)))
end

let minor () : unit =
  collect_minor ();
  Mlc_io.poll ()

let major () : unit =
  collect_major ();
  Mlc_io.poll ()

let full_major () : unit =
  collect_major ();
  finish_finalising ~further_cycles:2

let compact () : unit =
  collect_and_compact ();
  finish_finalising ~further_cycles:2

external get_minor_free : unit -> int = "mlc_gc_minor_free"

(* Marking is not incremental, so the only slice is the minor collection that may start one. *)
let major_slice (_ : int) : int =
  minor ();
  0

let minor_words () : float = float_of_int (nursery_words ())

let counters () : float * float * float =
  let promoted = promoted_words () in
  (minor_words (), float_of_int promoted, float_of_int (promoted + large_words ()))

let allocated_bytes () : float = float_of_int (8 * (nursery_words () + large_words ()))

let quick_stat () : stat =
  let minor_words, promoted_words, major_words = counters () in
  let heap_words = heap_words () and live_words = live_words () in
  {
    minor_words;
    promoted_words;
    major_words;
    minor_collections = minor_collections ();
    major_collections = major_collections ();
    heap_words;
    heap_chunks = 0;
    live_words;
    live_blocks = 0;
    free_words = heap_words - live_words;
    free_blocks = 0;
    largest_free = 0;
    fragments = 0;
    compactions = compactions ();
    top_heap_words = top_heap_words ();
    stack_size = 0;
    forced_major_collections = forced_collections ();
  }

let stat () : stat =
  let live_blocks = collect_and_count_blocks () in
  let counted = { (quick_stat ()) with live_blocks } in
  Mlc_io.poll ();
  counted

let get () : control = !settings

let set (control : control) : unit =
  settings := control;
  set_space_overhead control.space_overhead;
  set_largest_nursery control.minor_heap_size

let print_stat (channel : out_channel) : unit =
  let s = stat () in
  let width (words : float) : int = String.length (Printf.sprintf "%.0f" words) in
  let flow = width s.minor_words and size = width (float_of_int s.top_heap_words) in
  Printf.fprintf channel "minor_collections:      %d\n" s.minor_collections;
  Printf.fprintf channel "major_collections:      %d\n" s.major_collections;
  Printf.fprintf channel "compactions:            %d\n" s.compactions;
  Printf.fprintf channel "forced_major_collections: %d\n\n" s.forced_major_collections;
  Printf.fprintf channel "minor_words:    %*.0f\n" flow s.minor_words;
  Printf.fprintf channel "promoted_words: %*.0f\n" flow s.promoted_words;
  Printf.fprintf channel "major_words:    %*.0f\n\n" flow s.major_words;
  Printf.fprintf channel "top_heap_words: %*d\n" size s.top_heap_words;
  Printf.fprintf channel "heap_words:     %*d\n" size s.heap_words;
  Printf.fprintf channel "live_words:     %*d\n" size s.live_words;
  Printf.fprintf channel "free_words:     %*d\n" size s.free_words;
  Printf.fprintf channel "largest_free:   %*d\n" size s.largest_free;
  Printf.fprintf channel "fragments:      %*d\n\n" size s.fragments;
  Printf.fprintf channel "live_blocks: %d\n" s.live_blocks;
  Printf.fprintf channel "free_blocks: %d\n" s.free_blocks;
  Printf.fprintf channel "heap_chunks: %d\n" s.heap_chunks

(* ---- Finalisers and alarms ---- *)

let finalise (f : 'a -> unit) (value : 'a) : unit =
  Mlc_finaliser.may_watch value;
  (* With a polymorphic type, each mention would be a witness of its own. *)
  let witness : 'a Mlc_weak.witness = [||] in
  let action held = f (Mlc_weak.of_word witness held) in
  Mlc_finaliser.add (Mlc_weak.to_word witness value) action ~revives:true

let finalise_last (f : unit -> unit) (value : 'a) : unit =
  Mlc_finaliser.may_watch value;
  Mlc_finaliser.add (Mlc_weak.to_word [||] value) (fun _ -> f ()) ~revives:false

let finalise_release () : unit = Mlc_finaliser.release ()

type alarm = { mutable is_set : bool } [@@abstract]

open struct
  (* Nothing holds the new block, so the next major collection finalises it. *)
  let[@inline never] rec arm (alarm : alarm) (f : unit -> unit) : unit =
    let ring _ =
      if alarm.is_set then Fun.protect f ~finally:(fun () -> arm alarm f)
    in
    finalise ring (ref ())
end

let delete_alarm (alarm : alarm) : unit = alarm.is_set <- false

let create_alarm (f : unit -> unit) : alarm =
  let alarm = { is_set = true } in
  at_exit (fun () -> delete_alarm alarm);
  arm alarm f;
  alarm

(* These do nothing in OCaml either. *)
let eventlog_pause () : unit = ()
let eventlog_resume () : unit = ()

module Memprof = struct
  include Mlc_memprof
end
