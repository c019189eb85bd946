(* The layout engine behind Format, after Derek Oppen's "Prettyprinting" (1980).

   Tokens wait in a queue until their size is known: for a box, the length of its contents; for a
   break, the length up to the box's next break or its end. A token that is still unmeasured when
   more than a line's worth of text is waiting behind it cannot fit, so the queue stays short. *)

type stag = ..

type box_kind =
  | Horizontal
  | Vertical
  | All_or_none  (** Breaks everywhere, unless the whole box fits. *)
  | Packing  (** Breaks where the next item does not fit. *)
  | Structural  (** Packs, and also breaks where that would reduce the indentation. *)

(* Text before, a number of spaces or an indentation, and text after. *)
type gap = string * int * string

type token =
  | Text of { source : string; start : int; count : int }
  | Break of { fits : gap; breaks : gap }
  | Tab_break of int * int
  | Set_tab
  | Begin of box_kind * int
  | End
  | Begin_tabs
  | End_tabs
  | Newline
  | If_newline
  | Begin_tag of stag
  | End_tag

(* [stop] and [length] place the token in the text as it would be on one endless line, which starts
   at 1. Until it is measured, [size] is where it starts, negated. *)
type entry = { token : token; stop : int; length : int; mutable size : int }

(* [width] is the room between the box's indentation and the margin. *)
type box = { kind : box_kind; width : int; fits : bool }

type out_functions = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}

type stag_functions = {
  mark_open_stag : stag -> string;
  mark_close_stag : stag -> string;
  print_open_stag : stag -> unit;
  print_close_stag : stag -> unit;
}

type t = {
  (* The side that receives tokens. *)
  queue : entry Queue.t;
  mutable received : int;
  mutable unmeasured : entry list;
  mutable depth : int;
  mutable open_tags : stag list;
  (* The side that prints them. *)
  mutable printed : int;
  mutable boxes : box list;
  mutable tab_stops : int list ref list;
  mutable marked_tags : stag list;
  mutable room : int;
  mutable indentation : int;
  mutable is_at_line_start : bool;
  (* Settings. *)
  mutable margin : int;
  mutable max_indent : int;
  mutable least_room : int;
  mutable max_boxes : int;
  mutable ellipsis : string;
  mutable prints_tags : bool;
  mutable marks_tags : bool;
  mutable out : out_functions;
  mutable tags : stag_functions;
} [@@abstract]

let infinite : int = 1000000010
let whole (source : string) : token = Text { source; start = 0; count = String.length source }

(* ---- Printing ---- *)

let write (pretty : t) (text : string) : unit = pretty.out.out_string text 0 (String.length text)

let print_text (pretty : t) (size : int) (source : string) (start : int) (count : int) : unit =
  pretty.room <- pretty.room - size;
  pretty.out.out_string source start count;
  pretty.is_at_line_start <- false

let print_unless_empty (pretty : t) (text : string) : unit =
  let length = String.length text in
  if length > 0 then print_text pretty length text 0 length

let stay_on_line (pretty : t) ((before, spaces, after) : gap) : unit =
  print_unless_empty pretty before;
  pretty.room <- pretty.room - spaces;
  pretty.out.out_spaces spaces;
  print_unless_empty pretty after

let start_line (pretty : t) (box : box) ((before, offset, after) : gap) : unit =
  print_unless_empty pretty before;
  pretty.out.out_newline ();
  pretty.is_at_line_start <- true;
  pretty.indentation <- min pretty.max_indent (pretty.margin - box.width + offset);
  pretty.room <- pretty.margin - pretty.indentation;
  pretty.out.out_indent pretty.indentation;
  print_unless_empty pretty after

let column (pretty : t) : int = pretty.margin - pretty.room

let must_break (pretty : t) (box : box) (size : int) ((before, offset, _) : gap) : bool =
  let overflows = size + String.length before > pretty.room in
  (not box.fits)
  &&
  match box.kind with
  | Horizontal -> false
  | Vertical | All_or_none -> true
  | Packing -> overflows
  | Structural ->
      (not pretty.is_at_line_start)
      && (overflows || pretty.indentation > pretty.margin - box.width + offset)

(* No box may open to the right of [max_indent]. *)
let make_room_for_box (pretty : t) : unit =
  if column pretty > pretty.max_indent then
    match pretty.boxes with
    | [] -> pretty.out.out_newline ()
    | box :: _ ->
        if box.width > pretty.room && (not box.fits) && box.kind <> Horizontal then
          start_line pretty box ("", 0, "")

let move_to_tab (pretty : t) (stops : int list) (spaces : int) (offset : int) : unit =
  let here = column pretty in
  let stop =
    match (List.find_opt (fun stop -> stop >= here) stops, stops) with
    | Some stop, _ | None, stop :: _ -> stop
    | None, [] -> here
  in
  if stop >= here then stay_on_line pretty ("", stop - here + spaces, "")
  else
    let whole_line = { kind = Packing; width = pretty.margin; fits = false } in
    start_line pretty whole_line ("", stop + offset, "")

let rec insert_stop (stop : int) (stops : int list) : int list =
  match stops with
  | first :: others when first <= stop -> first :: insert_stop stop others
  | _ -> stop :: stops

let without_top (stack : 'a list) : 'a list = match stack with [] -> [] | _ :: below -> below

(* OCaml credits a skipped token's size to the line, and its layouts depend on that. *)
let skip_token (pretty : t) : unit =
  match Queue.take_opt pretty.queue with
  | None -> ()
  | Some { length; size; _ } ->
      pretty.printed <- pretty.printed - length;
      pretty.room <- pretty.room + size

let print_token (pretty : t) (token : token) (size : int) : unit =
  match (token, pretty.boxes, pretty.tab_stops) with
  | Text { source; start; count }, _, _ -> print_text pretty size source start count
  | Break { fits; breaks }, box :: _, _ ->
      if must_break pretty box size breaks then start_line pretty box breaks
      else stay_on_line pretty fits
  | Begin (kind, indent), _, _ ->
      make_room_for_box pretty;
      let fits = kind <> Vertical && size <= pretty.room in
      pretty.boxes <- { kind; width = pretty.room - indent; fits } :: pretty.boxes
  | End, boxes, _ -> pretty.boxes <- without_top boxes
  | Newline, box :: _, _ -> start_line pretty box ("", 0, "")
  | Newline, [], _ -> pretty.out.out_newline ()
  | If_newline, _, _ -> if pretty.indentation <> column pretty then skip_token pretty
  | Begin_tabs, _, stack -> pretty.tab_stops <- ref [] :: stack
  | End_tabs, _, stack -> pretty.tab_stops <- without_top stack
  | Set_tab, _, stops :: _ -> stops := insert_stop (column pretty) !stops
  | Tab_break (spaces, offset), _, stops :: _ -> move_to_tab pretty !stops spaces offset
  | Begin_tag tag, _, _ ->
      write pretty (pretty.tags.mark_open_stag tag);
      pretty.marked_tags <- tag :: pretty.marked_tags
  | End_tag, _, _ -> (
      match pretty.marked_tags with
      | [] -> ()
      | tag :: outer ->
          pretty.marked_tags <- outer;
          write pretty (pretty.tags.mark_close_stag tag))
  | Break _, [], _ | (Set_tab | Tab_break _), _, [] -> ()

let rec print_ready (pretty : t) : unit =
  if not (Queue.is_empty pretty.queue) then
    let { token; size; length; _ } = Queue.peek pretty.queue in
    if size >= 0 || pretty.received - pretty.printed >= pretty.room then (
      ignore (Queue.take pretty.queue);
      print_token pretty token (if size >= 0 then size else infinite);
      pretty.printed <- pretty.printed + length;
      print_ready pretty)

(* ---- Receiving ---- *)

let enqueue (pretty : t) (token : token) (length : int) (size : int) : entry =
  pretty.received <- pretty.received + length;
  let entry = { token; stop = pretty.received; length; size } in
  Queue.add entry pretty.queue;
  entry

let add_mark (pretty : t) (token : token) : unit = ignore (enqueue pretty token 0 0)

let add_and_print (pretty : t) (token : token) (size : int) : unit =
  ignore (enqueue pretty token size size);
  print_ready pretty

(* Boxes nested too deeply are left out. *)
let is_visible (pretty : t) : bool = pretty.depth < pretty.max_boxes

let add (pretty : t) (token : token) (size : int) : unit =
  if is_visible pretty then add_and_print pretty token size

(* Gives the newest unmeasured token its size, if it is of the kind that ends here. *)
let measure (pretty : t) ~(box : bool) : unit =
  match pretty.unmeasured with
  | [] -> ()
  | entry :: _ when entry.stop < pretty.printed -> pretty.unmeasured <- []
  | entry :: older ->
      if box = (match entry.token with Begin _ -> true | _ -> false) then (
        entry.size <- pretty.received + entry.size;
        pretty.unmeasured <- older)

let add_break (pretty : t) (token : token) (length : int) : unit =
  if is_visible pretty then (
    let entry = enqueue pretty token length (-pretty.received) in
    measure pretty ~box:false;
    pretty.unmeasured <- entry :: pretty.unmeasured)

let open_box (pretty : t) (kind : box_kind) (indent : int) : unit =
  pretty.depth <- pretty.depth + 1;
  if is_visible pretty then
    let entry = enqueue pretty (Begin (kind, indent)) 0 (-pretty.received) in
    pretty.unmeasured <- entry :: pretty.unmeasured
  else if pretty.depth = pretty.max_boxes then
    add_and_print pretty (whole pretty.ellipsis) (String.length pretty.ellipsis)

let close_box (pretty : t) : unit =
  if pretty.depth > 1 then (
    if is_visible pretty then (
      add_mark pretty End;
      measure pretty ~box:false;
      measure pretty ~box:true);
    pretty.depth <- pretty.depth - 1)

let open_tag (pretty : t) (tag : stag) : unit =
  if pretty.prints_tags then (
    pretty.open_tags <- tag :: pretty.open_tags;
    pretty.tags.print_open_stag tag);
  if pretty.marks_tags then add_mark pretty (Begin_tag tag)

let close_tag (pretty : t) : unit =
  if pretty.marks_tags then add_mark pretty End_tag;
  match pretty.open_tags with
  | tag :: outer when pretty.prints_tags ->
      pretty.open_tags <- outer;
      pretty.tags.print_close_stag tag
  | _ -> ()

(* Drops whatever is waiting, and opens the box that surrounds everything. *)
let reset (pretty : t) : unit =
  Queue.clear pretty.queue;
  pretty.received <- 1;
  pretty.printed <- 1;
  pretty.unmeasured <- [];
  pretty.depth <- 0;
  pretty.open_tags <- [];
  pretty.boxes <- [];
  pretty.tab_stops <- [];
  pretty.marked_tags <- [];
  pretty.indentation <- 0;
  pretty.room <- pretty.margin;
  open_box pretty Packing 0

let finish (pretty : t) ~(newline : bool) : unit =
  List.iter (fun _ -> close_tag pretty) pretty.open_tags;
  while pretty.depth > 1 do close_box pretty done;
  pretty.received <- infinite;
  print_ready pretty;
  if newline then pretty.out.out_newline ();
  reset pretty

let make (out : out_functions) (tags : stag_functions) : t =
  let pretty =
    { queue = Queue.create (); received = 0; unmeasured = []; depth = 0; open_tags = [];
      printed = 0; boxes = []; tab_stops = []; marked_tags = []; room = 0; indentation = 0;
      is_at_line_start = true; margin = 78; max_indent = 68; least_room = 10; max_boxes = max_int;
      ellipsis = "."; prints_tags = false; marks_tags = false; out; tags }
  in
  reset pretty;
  pretty

(* A description is a kind, an indentation, or both, as in "hov 2". *)
let[@inline never] described_box (description : string) : box_kind * int =
  let invalid () = failwith (Printf.sprintf "invalid box description %S" description) in
  let place = ref 0 in
  let take_while test =
    let start = !place in
    while !place < String.length description && test description.[!place] do incr place done;
    String.sub description start (!place - start)
  in
  let skip_blanks () = ignore (take_while (fun char -> char = ' ' || char = '\t')) in
  skip_blanks ();
  let kind : box_kind =
    match take_while (function 'a' .. 'z' -> true | _ -> false) with
    | "" | "b" -> Structural
    | "h" -> Horizontal
    | "v" -> Vertical
    | "hv" -> All_or_none
    | "hov" -> Packing
    | _ -> invalid ()
  in
  skip_blanks ();
  let digits = take_while (function '0' .. '9' | '-' -> true | _ -> false) in
  skip_blanks ();
  match if digits = "" then Some 0 else int_of_string_opt digits with
  | Some indent when !place = String.length description -> (kind, indent)
  | _ -> invalid ()
