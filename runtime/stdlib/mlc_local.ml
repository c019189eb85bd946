(* Variables of which each domain has its own, behind Domain.DLS and the library's own state.

   A key holds a cell for each place in the runtime's table of domains, so its values keep their
   type. A domain empties its cells when it ends, and another may then take its place. *)

open Mlc_shared

type 'a cell = { mutable value : 'a option; mutable will_be_emptied : bool }
type 'a key = { initial : unit -> 'a; main : 'a cell; mutable others : 'a cell array }

(* OCaml's limit on the domains that run at once, which OCAMLRUNPARAM may raise to the second. *)
let usual_limit : int = 128
let highest_limit : int = 4096

open struct
  external own_place : unit -> int = "mlc_own_domain_place"

  let new_cell () : 'a cell = { value = None; will_be_emptied = false }
  let cleanups : (unit -> unit) list array = if has_domains () then Array.make highest_limit [] else [||]

  (* Each runs in the parent, and gives what the child is to run. The newest comes first. *)
  let splitters : (unit -> unit -> unit) list ref = ref []

  let add_splitter (splitter : unit -> unit -> unit) : unit =
    update splitters (fun others -> splitter :: others)

  let rec cell_at (key : 'a key) (place : int) : 'a cell =
    let cells = key.others in
    if place < Array.length cells then cells.(place)
    else
      let more = Array.init (place + 1 - Array.length cells) (fun _ -> new_cell ()) in
      ignore (swap key.others cells (Array.append cells more));
      cell_at key place
end

let place () : int = if has_domains () then own_place () else 0

open struct
  let[@inline] own_cell (key : 'a key) : 'a cell =
    match place () with 0 -> key.main | place -> cell_at key place
end

let set (key : 'a key) (value : 'a) : unit =
  let cell = own_cell key in
  cell.value <- Some value;
  if place () <> 0 && not cell.will_be_emptied then (
    cell.will_be_emptied <- true;
    let empty () = cell.value <- None; cell.will_be_emptied <- false in
    cleanups.(place ()) <- empty :: cleanups.(place ()))

let get (key : 'a key) : 'a =
  match (own_cell key).value with
  | Some value -> value
  | None -> (
    let made = key.initial () in
    (* If that has set the key, then what it set stays. *)
    match (own_cell key).value with Some value -> value | None -> set key made; made)

let[@inline] new_key (initial : unit -> 'a) : 'a key = { initial; main = new_cell (); others = [||] }

(* From now on, a new domain starts with what [split] gives in its parent. *)
let[@inline] inherit_from (split : unit -> 'a) (key : 'a key) : 'a key =
  if has_domains () then
    add_splitter (fun () ->
        let inherited = split () in
        fun () -> set key inherited);
  key

(* For the library's state, which the main domain keeps in a plain variable. *)
let[@inline] or_else (main : 'a) (key : 'a key) : 'a = if place () = 0 then main else get key
let split_all () : (unit -> unit) list = List.map (fun splitter -> splitter ()) !splitters

let empty_cells () : unit =
  List.iter (fun empty -> empty ()) cleanups.(place ());
  cleanups.(place ()) <- []
