(* The handlers around the running code, in a program that runs some of their cases in place.

   [perform] then calls the innermost handler on its own stack, as if it were further out. Only a
   case that keeps its continuation makes the fiber stop. src/opt/resumptions.rs tells which do. *)

type t = mlc_level

external are_in_use : unit -> bool = "mlc_resumes_in_place"

open struct
  external is_same : t -> t -> bool = "%same_bits"

  let current : t ref = ref Mlc_outermost

  (* Each level has a fiber, so there is a parent. *)
  let[@inline] suspend (performed : mlc_any eff) : mlc_any =
    Mlc_fiber.suspend performed ~if_orphan:(fun _ -> Not_found)

  let[@inline] set_outer (level : t) (outer : t) : unit =
    match level with Mlc_level inner -> inner.mlc_outer <- outer | Mlc_outermost -> ()
end

let[@inline] create (ask : t -> mlc_any eff -> mlc_any) : t =
  if are_in_use () then Mlc_level { mlc_ask = ask; mlc_outer = Mlc_outermost } else Mlc_outermost

let[@inline] ask (performed : mlc_any eff) ~(if_orphan : mlc_any eff -> exn) : mlc_any =
  match !current with
  | Mlc_outermost -> raise (if_orphan performed)
  | Mlc_level { mlc_ask; mlc_outer } as innermost -> (
    current := mlc_outer;
    match mlc_ask innermost performed with
    | answer -> current := innermost; answer
    | exception failure -> current := innermost; raise failure)

(* Stops every fiber out to that of this level. *)
let[@inline] stop (level : t) (performed : mlc_any eff) : mlc_any =
  current := level;
  suspend performed

open struct
  let rec pass_on (level : t) (fiber : Mlc_fiber.t) (stop : mlc_any eff) : mlc_any eff =
    let next =
      match suspend stop with
      | answer -> Mlc_fiber.answer fiber answer
      | exception failure -> Mlc_fiber.fail fiber failure
    in
    if is_same !current level then next else pass_on level fiber next
end

(* Runs a fiber by [switch], until it finishes or stops for its own level. *)
let[@inline] run (level : t) (fiber : Mlc_fiber.t) (switch : unit -> mlc_any eff) : mlc_any eff =
  if are_in_use () then (
    set_outer level !current;
    current := level;
    let stop = switch () in
    let stop = if is_same !current level then stop else pass_on level fiber stop in
    (match level with Mlc_level { mlc_outer; _ } -> current := mlc_outer | Mlc_outermost -> ());
    set_outer level Mlc_outermost;
    stop)
  else switch ()
