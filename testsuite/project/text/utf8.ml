let characters text =
  let next offset =
    if offset >= String.length text then None
    else
      let decoded = String.get_utf_8_uchar text offset in
      Some (Uchar.utf_decode_uchar decoded, offset + Uchar.utf_decode_length decoded)
  in
  Array.of_seq (Seq.unfold next 0)

let of_characters all =
  let buffer = Buffer.create (Array.length all) in
  Array.iter (Buffer.add_utf_8_uchar buffer) all;
  Buffer.contents buffer

let length text = Array.length (characters text)

let slice text ~first ~count =
  let all = characters text in
  let clamp position = max 0 (min (Array.length all) position) in
  let first = clamp first in
  of_characters (Array.sub all first (clamp (first + clamp count) - first))

let reverse text =
  let all = characters text in
  of_characters (Array.mapi (fun position _ -> all.(Array.length all - 1 - position)) all)

let wide_ranges =
  [ (0x1100, 0x115F); (0x2E80, 0xA4CF); (0xAC00, 0xD7A3); (0xFF00, 0xFF60); (0x1F300, 0x1FAFF) ]

let character_width character =
  let code = Uchar.to_int character in
  let is_within (first, last) = first <= code && code <= last in
  if is_within (0x300, 0x36F) then 0 else if List.exists is_within wide_ranges then 2 else 1

let width text = Array.fold_left (fun sum it -> sum + character_width it) 0 (characters text)

let pad side ~width:wanted text =
  let blanks = String.make (max 0 (wanted - width text)) ' ' in
  match side with `Left -> blanks ^ text | `Right -> text ^ blanks

let distance left right =
  let left = characters left and right = characters right in
  let row = Array.init (Array.length right + 1) Fun.id in
  let advance done_so_far letter =
    let diagonal = ref row.(0) in
    row.(0) <- done_so_far + 1;
    for column = 1 to Array.length right do
      let replaced = !diagonal + if Uchar.equal letter right.(column - 1) then 0 else 1 in
      diagonal := row.(column);
      row.(column) <- min replaced (1 + min row.(column) row.(column - 1))
    done
  in
  Array.iteri advance left;
  row.(Array.length right)
