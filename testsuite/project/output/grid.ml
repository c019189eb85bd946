(** Cells that are padded to line up. *)

type t = { widths : int list; is_numeric : bool list; heading : string list; body : string list list }

(** Narrows the widest columns until all of them take no more than [room]. *)
let rec fit room widths =
  let widest = List.fold_left max 0 widths in
  if List.fold_left ( + ) 0 widths <= room || widest <= 4 then widths
  else fit room (List.map (min (widest - 1)) widths)

let rec shorten width text =
  if Utf8.width text <= width then text
  else shorten width (Utf8.slice text ~first:0 ~count:(min width (Utf8.length text - 1) - 1) ^ "…")

let make ?(room = max_int) ~escape names (rows : Row.t list) =
  let text value = escape (String.map (function '\n' -> ' ' | it -> it) (Value.to_string value)) in
  let cells = List.map (fun row -> List.map text (Array.to_list row)) rows in
  let widen = List.map2 (fun width cell -> max width (Utf8.width cell)) in
  let widths = fit room (List.fold_left widen (List.map Utf8.width names) cells) in
  let is_number column row = match row.(column) with Value.Int _ | Real _ | Null -> true | _ -> false in
  let is_numeric = List.mapi (fun column _ -> List.for_all (is_number column) rows) names in
  let pad (width, is_numeric) cell =
    Utf8.pad (if is_numeric then `Left else `Right) ~width (shorten width cell)
  in
  let line = List.map2 pad (List.combine widths is_numeric) in
  { widths; is_numeric; heading = line names; body = List.map line cells }

let print_line out (left, between, right) cells =
  Printf.fprintf out "%s%s%s\n" left (String.concat between cells) right
