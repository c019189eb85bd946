(* Format's @ directives, its printf family and its container printers. *)
open Format

let comma ppf () = fprintf ppf ",@ "
let ints = pp_print_list ~pp_sep:comma pp_print_int

let () =
  set_margin 30;
  printf "@[<hov 2>let x =@ [%a]@]@." ints (List.init 20 (fun i -> i * i));
  printf "@[<v %d>a@,b@;<1 2>c@;d@]@\n@[<hv>e@ f@]@ @[<h>g@ h@]@?" 3;
  printf "@[<%s>@<1>%s@ @<20>x@ y@]@@ @%% @x %@%!@." "hov1" "wide text that counts as one";
  printf "@[<hov2>a@;<1>b@;< 2 3 >c@;<x>d@[<>e@]@[<2>f@]@[<f@]@.";
  (try ignore (asprintf "@[<foo>a@]") with Failure text -> printf "%s@." text);
  set_mark_tags true;
  printf "@{<b>bold @{<i %d>both@}@}@." 1;
  let delayed = dprintf "@[<v>%s@,%.2f@]" "later" 1.5 in
  printf "now %t@." delayed;
  print_string (sprintf "@[<v 1>a%a@,b@]" (fun () text -> text) "x");
  print_newline ();
  kasprintf (printf "%S@.") "@[<v>%a@]" (pp_print_array pp_print_float) [| 1.; 2.5 |];
  kfprintf (fun ppf -> fprintf ppf "!@.") std_formatter "%a%a" (pp_print_option pp_print_char) (Some 'c')
    (pp_print_result ~ok:pp_print_bool ~error:pp_print_string) (Ok true);
  ifprintf std_formatter "%d@." 1;
  fprintf str_formatter "@[%a@]" pp_print_text "some words that do\nnot fit";
  printf "%S %d %d@." (flush_str_formatter ()) (get_margin ()) (get_max_indent ());
  (try set_geometry ~max_indent:9 ~margin:9 with Invalid_argument text -> printf "%s@." text);
  let out = pp_get_formatter_out_functions std_formatter () in
  set_formatter_out_functions { out with out_indent = (fun n -> out.out_string (String.make n '.') 0 n) };
  printf "@[<v 2>flushed@,at exit"
