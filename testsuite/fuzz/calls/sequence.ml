(* What each generator of calls shares. A generator takes a first and a last seed as its arguments.
   For each seed it makes random calls on a fresh state, and prints each with its outcome. *)

exception Injected

let sprintf = Printf.sprintf
let pick choices = choices.(Random.int (Array.length choices))
let between least most = least + Random.int (most - least + 1)
let one_in count = Random.int count = 0

(* Mostly from 0 to [limit], and sometimes just or far outside. *)
let around limit = if one_in 8 then pick [| -1; limit + 1; min_int; max_int |] else between 0 limit
let joined pieces ~most = String.concat "" (List.init (between 0 most) (fun _ -> pick pieces))
let letters length = String.init length (fun _ -> pick [| 'a'; 'b'; 'c'; ' '; '\n'; '\000'; '\200' |])
let sometimes_fail () = if one_in 12 then raise (pick [| Injected; Not_found; End_of_file |])

let unit () = "()"
let int = string_of_int
let bool = string_of_bool
let float = sprintf "%h"
let char = sprintf "%C"
let pair left right (x, y) = "(" ^ left x ^ ", " ^ right y ^ ")"
let list item items = "[" ^ String.concat "; " (List.map item items) ^ "]"
let array item items = list item (Array.to_list items)
let option item = function None -> "None" | Some x -> "Some " ^ item x

let string text =
  if String.length text < 400 then sprintf "%S" text
  else sprintf "%d bytes, %s" (String.length text) (Digest.to_hex (Digest.string text))

let note text = print_string text; print_char ' '

let call name show f =
  note name;
  let outcome = try show (f ()) with failure -> "raises " ^ Printexc.to_string failure in
  print_string ("-> " ^ outcome ^ "\n")

(* [start] makes a state, and gives the calls that act on it. *)
let run ~length start =
  for seed = int_of_string Sys.argv.(1) to int_of_string Sys.argv.(2) do
    Random.init seed;
    Printf.printf "seed %d\n%!" seed;
    let calls = start () in
    for _ = 1 to length do pick calls () done
  done
