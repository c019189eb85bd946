(** The patterns of [LIKE], in which [%] is any text and [_] is any character. *)

let letters text = Utf8.characters (String.lowercase_ascii text)

(** On a mismatch, only the latest [%] needs to take one more character. *)
let matches ~pattern text =
  let pattern = letters pattern and text = letters text in
  let is wanted at = at < Array.length pattern && Uchar.equal pattern.(at) wanted in
  let rec step at position retry =
    if is (Uchar.of_char '%') at then step (at + 1) position (Some (at + 1, position))
    else if position = Array.length text then at = Array.length pattern
    else if is (Uchar.of_char '_') at || is text.(position) at then
      step (at + 1) (position + 1) retry
    else
      match retry with
      | Some (at, position) -> step at (position + 1) (Some (at, position + 1))
      | None -> false
  in
  step 0 0 None
