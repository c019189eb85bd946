(* Answers the requests of reader.rs. The `ocaml` on PATH runs this, with its compiler-libs. *)

open Parsetree

(* Printing a tree as source.

   A program can see where some of its parts were: by Assert_failure, Match_failure or __LOC__. So
   each such part is first given a numbered marker. In the printed text the marker is then replaced
   with a line directive, and with the blanks that put the part in its old column. *)

let marker = "Mlc'place'"

(* How a marker is printed. The place is that of the `^`. *)
type form =
  | Enclosed (* MARKER ^(match ..) *)
  | Assertion (* MARKER (^assert ..) *)
  | Name of string (* ^MARKER *)
  | Parameter (* ^(MARKER pattern) *)
  | Cases (* ^function[@@MARKER] *)

let places : (int, form * Lexing.position) Hashtbl.t = Hashtbl.create 64

let new_marker (form : form) (place : Location.t) : string =
  let number = Hashtbl.length places in
  Hashtbl.add places number (form, place.loc_start);
  marker ^ string_of_int number

let marker_name (form : form) (place : Location.t) : Longident.t Location.loc =
  Location.mknoloc (Longident.Lident (new_marker form place))

let attribute (name : string) : attribute = Ast_helper.Attr.mk (Location.mknoloc name) (PStr [])

let rec is_refutable (pattern : pattern) : bool =
  match pattern.ppat_desc with
  | Ppat_any | Ppat_var _ | Ppat_unpack _ | Ppat_construct ({ txt = Lident "()" }, _) -> false
  | Ppat_alias (inner, _) | Ppat_constraint (inner, _) -> is_refutable inner
  | _ -> true

let is_location (name : string) : bool =
  List.mem name
    [ "__LOC__"; "__FILE__"; "__LINE__"; "__POS__"; "__LOC_OF__"; "__LINE_OF__"; "__POS_OF__" ]

let mark_parameter (parameter : function_param) : function_param =
  match parameter.pparam_desc with
  | Pparam_val ((Nolabel | Labelled _ as label), None, pattern) when is_refutable pattern ->
      let marked = Ast_helper.Pat.construct (marker_name Parameter parameter.pparam_loc) (Some ([], pattern)) in
      { parameter with pparam_desc = Pparam_val (label, None, marked) }
  | _ -> parameter

let mark_body : function_body -> function_body = function
  | Pfunction_cases (cases, place, _) -> Pfunction_cases (cases, place, [ attribute (new_marker Cases place) ])
  | body -> body

(* The printer forgets the parentheses of `fun x : (a -> b) -> body`, `a -> (b as 'c)` and
   `[(< m : a >)] c`. An attribute makes it add them. *)
let enclose (typ : core_type) : core_type = Ast_helper.Typ.attr typ (attribute "enclosed")

let enclose_result : type_constraint -> type_constraint = function
  | Pconstraint result -> Pconstraint (enclose result)
  | coercion -> coercion

(* A rewriter may give a variable a name that source cannot have, such as `_` or `x/1`. *)
let spellable (name : string) : string =
  let is_letter : char -> bool = function
    | 'a' .. 'z' | 'A' .. 'Z' | '0' .. '9' | '_' | '\'' | '\128' .. '\255' -> true
    | _ -> false
  in
  let is_word = String.for_all is_letter name && name <> "_" && name <> "" && name.[0] > '9' in
  let is_binding_operator = String.starts_with ~prefix:"let" name || String.starts_with ~prefix:"and" name in
  if is_word || is_binding_operator || not (String.exists is_letter name) then name
  else "mlc'name'" ^ Digest.to_hex (Digest.string name)

let mark_expression (expr : expression) : expression =
  let open Ast_helper in
  let after (form : form) (place : Location.t) : expression =
    Exp.apply (Exp.ident (marker_name form place)) [ (Nolabel, expr) ]
  in
  match expr.pexp_desc with
  | Pexp_assert _ ->
      after Assertion (List.fold_left (fun _ inner -> inner) expr.pexp_loc expr.pexp_loc_stack)
  | Pexp_ident { txt = (Lident name | Ldot (_, name)) as path } when is_location name ->
      Exp.ident (marker_name (Name (String.concat "." (Longident.flatten path))) expr.pexp_loc)
  | Pexp_ident ({ txt = Lident name } as path) ->
      { expr with pexp_desc = Pexp_ident { path with txt = Lident (spellable name) } }
  (* The printer would write `f while a do b done`. *)
  | Pexp_while _ | Pexp_for _ -> Exp.attr expr (attribute "enclosed")
  | Pexp_match _ -> after Enclosed expr.pexp_loc
  | Pexp_let (_, bindings, _) when List.exists (fun it -> is_refutable it.pvb_pat) bindings ->
      after Enclosed expr.pexp_loc
  | Pexp_function (parameters, result, body) ->
      let parameters = List.map mark_parameter parameters in
      { expr with pexp_desc = Pexp_function (parameters, Option.map enclose_result result, mark_body body) }
  | _ -> expr

let mark : Ast_mapper.mapper =
  let expr (mapper : Ast_mapper.mapper) (original : expression) : expression =
    let expr = Ast_mapper.default_mapper.expr mapper original in
    mark_expression { expr with pexp_loc_stack = original.pexp_loc_stack }
  in
  let pat (mapper : Ast_mapper.mapper) (original : pattern) : pattern =
    let pattern = Ast_mapper.default_mapper.pat mapper original in
    match pattern.ppat_desc with
    | Ppat_var name -> { pattern with ppat_desc = Ppat_var { name with txt = spellable name.txt } }
    | Ppat_alias (inner, name) -> { pattern with ppat_desc = Ppat_alias (inner, { name with txt = spellable name.txt }) }
    | _ -> pattern
  in
  let typ (mapper : Ast_mapper.mapper) (original : core_type) : core_type =
    let typ = Ast_mapper.default_mapper.typ mapper original in
    match typ.ptyp_desc with Ptyp_alias _ | Ptyp_object _ -> enclose typ | _ -> typ
  in
  (* `let (f : 'a. t) = ..` is a valid tree, but not valid source. *)
  let value_binding (mapper : Ast_mapper.mapper) (original : value_binding) : value_binding =
    let binding = Ast_mapper.default_mapper.value_binding mapper original in
    match binding.pvb_pat.ppat_desc with
    | Ppat_constraint (name, ({ ptyp_desc = Ptyp_poly _ } as typ)) ->
        let annotation = Pvc_constraint { locally_abstract_univars = []; typ } in
        { binding with pvb_pat = name; pvb_constraint = Some annotation }
    | _ -> binding
  in
  (* These payloads mean nothing to a compiler, and some are very long. *)
  let attribute _ (attribute : attribute) : attribute =
    match attribute.attr_name.txt with
    | "ocaml.doc" | "ocaml.text" | "ocaml.ppx.context" -> { attribute with attr_payload = PStr [] }
    | _ -> attribute
  in
  { Ast_mapper.default_mapper with expr; pat; typ; value_binding; attribute }

let replace_markers (text : string) : string =
  let result = Buffer.create (2 * String.length text) in
  let copy (start : int) (stop : int) : unit = Buffer.add_substring result text start (stop - start) in
  let rec skip (letters : string) (at : int) : int =
    if at < String.length text && String.contains letters text.[at] then skip letters (at + 1) else at
  in
  let is_at (word : string) (at : int) : bool =
    at + String.length word <= String.length text && String.sub text at (String.length word) = word
  in
  let rec back_to (word : string) (at : int) : int = if is_at word at then at else back_to word (at - 1) in
  let rec replace (from : int) (at : int) : unit =
    match String.index_from_opt text at marker.[0] with
    | None -> copy from (String.length text)
    | Some start when not (is_at marker start) -> replace from (start + 1)
    | Some start ->
        let digits = start + String.length marker in
        let stop = skip "0123456789" digits in
        let form, place = Hashtbl.find places (int_of_string (String.sub text digits (stop - digits))) in
        let cut, before, after, rest =
          match form with
          | Enclosed -> (start, "", "", skip " \n" stop)
          | Assertion -> (start, String.sub text stop (skip " \n(" stop - stop), "", skip " \n(" stop)
          | Name name -> (start, "", name, stop)
          | Parameter -> (back_to "(" start, "", "(", stop)
          | Cases -> (back_to "function" start, "", "function", String.index_from text stop ']' + 1)
        in
        copy from cut;
        Printf.bprintf result "%s\n# %d \"%s\"\n%*s%s" before (max 0 place.pos_lnum) place.pos_fname
          (max 0 (place.pos_cnum - place.pos_bol)) "" after;
        replace rest rest
  in
  replace 0 0;
  Buffer.contents result

let print_structure (tree : structure) : string =
  Hashtbl.reset places;
  replace_markers (Format.asprintf "%a@." Pprintast.structure (mark.structure mark tree))

let print_signature (tree : signature) : string =
  Format.asprintf "%a@." Pprintast.signature (mark.signature mark tree)

(* From a typed tree back to syntax. These are the cases where Untypeast would not give source that
   means the same. *)

let name_continuations (handlers : Typedtree.value Typedtree.case list) (expr : expression) : expression =
  let name (handler : Typedtree.value Typedtree.case) (case : case) : case =
    let variable (id : Ident.t) : pattern = Ast_helper.Pat.var (Location.mknoloc (Ident.name id)) in
    let continuation = Option.fold ~none:(Ast_helper.Pat.any ()) ~some:variable handler.c_cont in
    let (Ppat_effect (performed, _)) = case.pc_lhs.ppat_desc in
    { case with pc_lhs = Ast_helper.Pat.effect_ performed continuation }
  in
  let name_all (cases : case list) : case list =
    let others = List.length cases - List.length handlers in
    List.take others cases @ List.map2 name handlers (List.drop others cases)
  in
  match expr.pexp_desc with
  | Pexp_match (body, cases) -> { expr with pexp_desc = Pexp_match (body, name_all cases) }
  | Pexp_try (body, cases) -> { expr with pexp_desc = Pexp_try (body, name_all cases) }
  | _ -> expr

(* `let* a = .. and* b = .. and* c = ..` has the pattern `((a, b), c)`. *)
let rec operator_patterns (ands : int) (pattern : Typedtree.pattern) : Typedtree.pattern list =
  match pattern.pat_desc with
  | Tpat_tuple [ earlier; last ] when ands > 0 -> operator_patterns (ands - 1) earlier @ [ last ]
  | _ -> [ pattern ]

let untype : Untypeast.mapper =
  let default = Untypeast.default_mapper in
  let bare_expr (mapper : Untypeast.mapper) (typed : Typedtree.expression) : expression =
    match typed.exp_desc with
    | Texp_construct
        ( { txt = Ldot (Lident "CamlinternalFormatBasics", "Format"); loc = { loc_ghost = true } },
          _,
          [ _; text ] ) ->
        let open Ast_helper in
        let format6 = Location.mknoloc (Longident.Ldot (Lident "CamlinternalFormatBasics", "format6")) in
        Exp.constraint_ (default.expr mapper text) (Typ.constr format6 (List.init 6 (fun _ -> Typ.any ())))
    | Texp_assert (_, place) -> default.expr mapper { typed with exp_loc = place }
    | Texp_match (_, _, (_ :: _ as handlers), _) | Texp_try (_, _, (_ :: _ as handlers)) ->
        name_continuations handlers (default.expr mapper typed)
    | Texp_letop { let_; ands; body } ->
        let patterns = operator_patterns (List.length ands) body.c_lhs in
        let (let_ :: ands) = List.map2 (mapper.binding_op mapper) (let_ :: ands) patterns in
        Ast_helper.Exp.letop let_ ands (mapper.expr mapper body.c_rhs)
    | _ -> default.expr mapper typed
  in
  (* The default puts the annotations around a stand-in, which the expression then replaces. *)
  let expr (mapper : Untypeast.mapper) (typed : Typedtree.expression) : expression =
    let bare = bare_expr mapper { typed with exp_extra = [] } in
    let rec fill (outer : expression) : expression =
      let around (pexp_desc : expression_desc) : expression = { outer with pexp_desc } in
      match outer.pexp_desc with
      | Pexp_constraint (inner, typ) -> around (Pexp_constraint (fill inner, typ))
      | Pexp_coerce (inner, from, typ) -> around (Pexp_coerce (fill inner, from, typ))
      | Pexp_poly (inner, typ) -> around (Pexp_poly (fill inner, typ))
      | Pexp_newtype (name, inner) -> around (Pexp_newtype (name, fill inner))
      | _ -> bare
    in
    if List.is_empty typed.exp_extra then bare else fill (default.expr mapper { typed with exp_desc = Texp_unreachable })
  in
  let pat (type kind) (mapper : Untypeast.mapper) (typed : kind Typedtree.general_pattern) : pattern =
    match (typed.pat_desc, typed.pat_extra) with
    | Tpat_alias ({ pat_desc = Tpat_any }, _, name, _), [] when 'A' <= name.txt.[0] && name.txt.[0] <= 'Z' ->
        Ast_helper.Pat.unpack { name with txt = Some name.txt }
    | _, (Tpat_open (_, opened, _), _, _) :: pat_extra ->
        Ast_helper.Pat.open_ opened (mapper.pat mapper { typed with pat_extra })
    | _ -> default.pat mapper typed
  in
  { default with expr; pat }

(* The requests. *)

type pairs = (string * string) list

let values (key : string) (request : pairs) : string list =
  List.filter_map (fun (other, value) -> if other = key then Some value else None) request

let tagged (key : string) : string list -> pairs = List.map (fun value -> (key, value))

let read_compiled (file : string) (magic : string) : 'a =
  In_channel.with_open_bin file (fun channel ->
      if In_channel.really_input_string channel (String.length magic) <> Some magic then
        failwith ("it was not made by OCaml " ^ Sys.ocaml_version);
      input_value channel)

let archive (file : string) : pairs =
  let library : Cmx_format.library_infos = read_compiled file Config.cmxa_magic_number in
  let unit ((unit : Cmx_format.unit_infos), _) : pairs =
    let forced = if unit.ui_force_link then [ ("forced", "") ] else [] in
    (("unit", unit.ui_name) :: forced) @ tagged "import" (List.map fst unit.ui_imports_cmi)
  in
  List.concat_map unit library.lib_units @ tagged "link" (List.rev (library.lib_ccobjs @ library.lib_ccopts))

let mentions (word : string) (text : string) : bool =
  let rec is_from (start : int) : bool =
    match String.index_from_opt text start word.[0] with
    | Some at when at + String.length word <= String.length text ->
        String.sub text at (String.length word) = word || is_from (at + 1)
    | _ -> false
  in
  is_from 0

let annotations (file : string) (request : pairs) : pairs =
  let cmt = Cmt_format.read_cmt file in
  let was_compiled (candidate : string) : bool = cmt.cmt_source_digest = Some (Digest.file candidate) in
  (* The digest is of the file before -pp and -ppx. *)
  let was_preprocessed = Array.exists (fun word -> word = "-pp" || word = "-ppx") cmt.cmt_args in
  let source =
    match (List.find_opt was_compiled (values "candidate" request), cmt.cmt_annots) with
    | Some file, _ when not was_preprocessed -> ("file", file)
    | _, Implementation tree -> (
        let text = print_structure (untype.structure untype tree) in
        (* Installing fills these in, in the source but not in the compressed tree. *)
        match values "candidate" request with
        | file :: _ when mentions "\"%%DUNE_PLACEHOLDER:" text -> ("file", file)
        | _ -> ("text", text))
    | _, Interface tree -> ("text", print_signature (untype.signature untype tree))
    | _ -> failwith "it holds a pack of modules, which mlc cannot take apart"
  in
  (source :: tagged "name" (Option.to_list cmt.cmt_sourcefile)) @ tagged "argument" (Array.to_list cmt.cmt_args)

let only_string (file : string) : pairs =
  match (read_compiled file Config.cmx_magic_number : Cmx_format.unit_infos) with
  | {
   ui_export_info = Clambda (Value_tuple [| Value_const (Uconst_ref (_, Some (Uconst_string text))) |]);
   ui_imports_cmx = [];
  } ->
      [ ("text", Printf.sprintf "%S" text) ]
  | _ -> failwith "it has more than a string"

let rewrite (file : string) (request : pairs) : pairs =
  let contents = List.assoc "contents" request and tool_name = "ocamlopt" in
  Sys.chdir (List.assoc "folder" request);
  (* Whatever a rewriter prints must stay out of the replies. *)
  Clflags.all_ppx := List.rev_map (fun command -> "exec >&2; " ^ command) (values "rewriter" request);
  Clflags.include_dirs := List.rev (values "include" request);
  Clflags.open_modules := List.rev (values "open" request);
  Location.input_name := file;
  let tree (type a) (magic : string) (parse : Lexing.lexbuf -> a) : a =
    if String.starts_with ~prefix:magic contents then (
      let name = String.length magic in
      Location.input_name := Marshal.from_string contents name;
      Marshal.from_string contents (name + Marshal.total_size (Bytes.unsafe_of_string contents) name))
    else if String.starts_with ~prefix:"Caml1999" contents then
      failwith ("its syntax tree is not for OCaml " ^ Sys.ocaml_version)
    else
      let lexbuf = Lexing.from_string contents in
      Location.init lexbuf file;
      parse lexbuf
  in
  if Filename.check_suffix file ".mli" then
    let tree = tree Config.ast_intf_magic_number Parse.interface in
    [ ("text", print_signature (Pparse.apply_rewriters_sig ~tool_name tree)) ]
  else
    let tree = tree Config.ast_impl_magic_number Parse.implementation in
    [ ("text", print_structure (Pparse.apply_rewriters_str ~tool_name tree)) ]

let answer : pairs -> pairs = function
  | ("archive", file) :: _ -> archive file
  | ("annotations", file) :: request -> annotations file request
  | ("string", file) :: _ -> only_string file
  | ("rewrite", file) :: request -> rewrite file request
  | _ -> failwith "the request is unknown"

let describe (failure : exn) : string =
  match (failure, Location.error_of_exn failure) with
  | (Failure why | Sys_error why), _ -> why
  | _, Some (`Ok report) -> Format.asprintf "\n%a" Location.print_report report
  | _ -> Printexc.to_string failure

let rec receive () : pairs =
  match String.split_on_char ' ' (input_line stdin) with
  | [ key; length ] ->
      let value = really_input_string stdin (int_of_string length) in
      (key, value) :: receive ()
  | _ -> []

let () =
  try
    while true do
      let request = receive () in
      let reply = try answer request with failure -> [ ("error", describe failure) ] in
      List.iter (fun (key, value) -> Printf.printf "%s %d\n%s" key (String.length value) value) reply;
      print_newline ()
    done
  with End_of_file -> ()
