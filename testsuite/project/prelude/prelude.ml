(** What every other library opens. *)

(** A fault in a query or in its data, as a sentence for the user. *)
exception Refused of string

let refuse format = Printf.ksprintf (fun sentence -> raise (Refused sentence)) format
let same_name left right = String.lowercase_ascii left = String.lowercase_ascii right
let plural count noun = Printf.sprintf "%d %s%s" count noun (if count = 1 then "" else "s")

module List = struct
  include List

  let positions test items =
    concat (mapi (fun position item -> if test item then [ position ] else []) items)

  (** The longest runs of neighbours that are [alike]. *)
  let runs ~alike items =
    let extend item = function
      | (next :: _ as run) :: others when alike item next -> (item :: run) :: others
      | others -> [ item ] :: others
    in
    fold_left (fun others item -> extend item others) [] (rev items)
end

(** A list that grows at its end, and that gives each distinct item one position. *)
module Numbering : sig
  type 'a t

  val create : unit -> 'a t
  val position : 'a t -> 'a -> int
  val items : 'a t -> 'a list
end = struct
  type 'a t = 'a Dynarray.t

  let create = Dynarray.create
  let items = Dynarray.to_list

  let position numbering item =
    match List.find_index (( = ) item) (items numbering) with
    | Some position -> position
    | None ->
        Dynarray.add_last numbering item;
        Dynarray.length numbering - 1
end
