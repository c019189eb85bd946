(* Gc.Memprof. gc/sampling.c chooses the objects, and finalisers follow their lives. *)

type t = { mutable is_discarded : bool } [@@abstract]
type allocation_source = Normal | Marshal | Custom

type allocation = private {
  n_samples : int;
  size : int;
  source : allocation_source;
  callstack : Printexc.raw_backtrace;
}

type ('minor, 'major) tracker = {
  alloc_minor : allocation -> 'minor option;
  alloc_major : allocation -> 'major option;
  promote : 'minor -> 'major option;
  dealloc_minor : 'minor -> unit;
  dealloc_major : 'major -> unit;
}

let null_tracker : ('minor, 'major) tracker =
  {
    alloc_minor = (fun _ -> None);
    alloc_major = (fun _ -> None);
    promote = (fun _ -> None);
    dealloc_minor = (fun _ -> ());
    dealloc_major = (fun _ -> ());
  }

open struct
  type word = Mlc_weak.word

  external set_rate : float -> unit = "mlc_gc_sample"
  external on_sample : word -> unit = "mlc_value_on_sample"
  external on_death : word -> word -> unit = "mlc_value_on_death"
  external samples : unit -> int = "mlc_finaliser_samples"
  external size_of : word -> int = "mlc_value_sampled_words"
  external is_born_old : word -> bool = "mlc_value_is_born_old"
  external of_closure : (word -> unit) -> word = "%identity"
  external of_cell : unit ref -> word = "%identity"

  (* The type is private to programs, and so to this module. *)
  external as_allocation : int * int * allocation_source * Printexc.raw_backtrace -> allocation
    = "%identity"

  type ('minor, 'major) life = Young of 'minor | Old of 'major | Untracked

  let running : t option ref = ref None
  let is_running (profile : t) : bool = match !running with Some it -> it == profile | None -> false
  let old (data : 'major option) : ('minor, 'major) life = match data with Some it -> Old it | None -> Untracked

  let follow (profile : t) (tracker : ('minor, 'major) tracker) (block : word)
      (life : ('minor, 'major) life ref) : unit =
    (* A callback that raises ends the tracking. *)
    let take () =
      let stage = if profile.is_discarded then Untracked else !life in
      life := Untracked;
      stage
    in
    let after_minor _ =
      match take () with Young data -> life := old (tracker.promote data) | other -> life := other
    in
    let after_death _ =
      match take () with
      | Young data -> tracker.dealloc_minor data
      | Old data -> tracker.dealloc_major data
      | Untracked -> ()
    in
    (* The new cell dies at the next minor collection. If the block does too, it is reported first. *)
    on_death (of_cell (ref ())) (of_closure after_minor);
    on_death block (of_closure after_death)

  let report (profile : t) (tracker : ('minor, 'major) tracker) ~(depth : int) (block : word) : unit =
    let allocation = as_allocation (samples (), size_of block, Normal, Printexc.get_callstack depth) in
    let life =
      if not (is_running profile) then Untracked
      else if is_born_old block then old (tracker.alloc_major allocation)
      else match tracker.alloc_minor allocation with Some data -> Young data | None -> Untracked
    in
    match life with Untracked -> () | Young _ | Old _ -> follow profile tracker block (ref life)
end

let start ~(sampling_rate : float) ?(callstack_size : int = max_int)
    (tracker : ('minor, 'major) tracker) : t =
  if not (sampling_rate >= 0. && sampling_rate <= 1. && callstack_size >= 0) then
    invalid_arg "Gc.Memprof.start";
  if Option.is_some !running then failwith "Gc.Memprof.start: already started.";
  let profile = { is_discarded = false } in
  running := Some profile;
  on_sample (of_closure (report profile tracker ~depth:callstack_size));
  Mlc_finaliser.run_due ();
  set_rate sampling_rate;
  profile

let stop () : unit =
  if Option.is_none !running then failwith "Gc.Memprof.stop: no profile running.";
  set_rate 0.;
  Fun.protect Mlc_finaliser.run_due ~finally:(fun () -> running := None)

let discard (profile : t) : unit =
  if is_running profile then failwith "Gc.Memprof.discard: profile not stopped.";
  if profile.is_discarded then failwith "Gc.Memprof.discard: profile already discarded.";
  profile.is_discarded <- true
