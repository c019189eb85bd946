(* Formats that a program looks into, or makes while it runs.

   A format is code, and a note of its source. Matching it with [Format (tree, _)] parses the
   source, once for each literal. [Format (tree, text)] as an expression gives a format whose code
   walks the tree. A program that does neither contains none of this.

     "%d" ^^ "\n"  has the source  Joined (Literal (0, "%d"), Literal (1, "\n"))
                   and the tree    Int (Int_d, No_padding, No_precision, Char_literal ('\n', ..))
*)

open Mlc_format_tree

let[@inline never] rec make (tree : tree) (text : string) : format =
  { text;
    source = Tree tree;
    print = (fun continue -> Mlc_format_print.half make tree continue);
    scan = (fun continue -> Mlc_format_scan.half make tree continue) }

let tree_of (source : Mlc_types.source) : tree = Mlc_format_parse.tree_of make source

let signature_of (format : ('a, 'b, 'c, 'd, 'e, 'f) format6) : signature =
  Mlc_format_parse.signature_of make (tree_of format.source)

(* Reads a format of the same type as [model], for Scanf. *)
let scan_like (scanner : Mlc_types.scanner) (model : ('a, 'b, 'c, 'd, 'e, 'f) format6) :
    ('a, 'b, 'c, 'd, 'e, 'f) format6 =
  retype (Mlc_format_scan.format make scanner max_int (signature_of model) model.text)

(* ---- What the type checker calls ---- *)

let parts (format : ('a, 'b, 'c, 'd, 'e, 'f) format6) : ('a, 'b, 'c, 'd, 'e, 'f) Basics.parts =
  Format (retype (tree_of format.source), format.text)

let of_parts (parts : ('a, 'b, 'c, 'd, 'e, 'f) Basics.parts) : ('a, 'b, 'c, 'd, 'e, 'f) format6 =
  let (Format (tree, text)) = parts in
  retype (make (retype tree) text)

(* A literal that has [%{] or [%(] walks its tree. The code made for it only gives the type. *)
let print_as (_ : 'continue -> 'result) (source : Mlc_types.source) (continue : 'continue) : 'result
    =
  retype (Mlc_format_print.half make (tree_of source) (retype continue))

let scan_as (_ : 'continue -> 'result) (source : Mlc_types.source) (continue : 'continue) : 'result
    =
  retype (Mlc_format_scan.half make (tree_of source) (retype continue))
