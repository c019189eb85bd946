(** The tables that a session has made, and the files that it has read. *)

type t = { tables : (string, Table.t) Hashtbl.t; files : (string, Table.t) Hashtbl.t }

let create () = { tables = Hashtbl.create 8; files = Hashtbl.create 8 }
let key = String.lowercase_ascii

(** Refuses [name], and suggests one of the [known] names if it is close. *)
let unknown what name known =
  let ranked = List.sort compare (List.map (fun it -> (Utf8.distance (key name) (key it), it)) known) in
  match ranked with
  | (distance, best) :: _ when distance <= 2 ->
      refuse "there is no %s `%s`; did you mean `%s`?" what name best
  | _ -> refuse "there is no %s `%s`" what name

let find { tables; _ } name =
  match Hashtbl.find_opt tables (key name) with
  | Some table -> table
  | None -> unknown "table" name (List.of_seq (Hashtbl.to_seq_keys tables))

let add { tables; _ } name table =
  if Hashtbl.mem tables (key name) then refuse "the table `%s` exists already" name;
  Hashtbl.add tables (key name) table

let remove catalogue name =
  ignore (find catalogue name);
  Hashtbl.remove catalogue.tables (key name)

let file { files; _ } path =
  if not (Hashtbl.mem files path) then Hashtbl.add files path (Table.of_csv path);
  Hashtbl.find files path
