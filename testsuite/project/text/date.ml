(* The number of days since the first of January of the year 1. *)
type t = int

let is_leap year = year mod 4 = 0 && (year mod 100 <> 0 || year mod 400 = 0)

let month_length year = function
  | 2 -> if is_leap year then 29 else 28
  | 4 | 6 | 9 | 11 -> 30
  | _ -> 31

let start_of_year year =
  let past = year - 1 in
  (365 * past) + (past / 4) - (past / 100) + (past / 400)

let rec start_of_month year month =
  if month = 1 then start_of_year year
  else start_of_month year (month - 1) + month_length year (month - 1)

let make year month day =
  if year < 1 || month < 1 || month > 12 || day < 1 || day > month_length year month then None
  else Some (start_of_month year month + day - 1)

let parse text =
  if String.length text <> 10 then None
  else Option.join (Scanf.sscanf_opt text "%4u-%2u-%2u%!" make)

let parts date =
  let rec last_to_start start_of unit =
    if start_of (unit + 1) > date then unit else last_to_start start_of (unit + 1)
  in
  let year = last_to_start start_of_year (max 1 (date / 366)) in
  let month = last_to_start (start_of_month year) 1 in
  (year, month, date - start_of_month year month + 1)

let to_string date =
  let year, month, day = parts date in
  Printf.sprintf "%04d-%02d-%02d" year month day

let add date days =
  let sum = date + days in
  if sum < 0 || sum >= start_of_year 10000 then refuse "this date is out of range" else sum

let weekday date = (date mod 7) + 1
