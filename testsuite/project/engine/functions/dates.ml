open Scalar

let day_names = [| "Monday"; "Tuesday"; "Wednesday"; "Thursday"; "Friday"; "Saturday"; "Sunday" |]
let define_part name choose = define name (Day :: Returns Int) (fun it -> choose (Date.parts it))

let () =
  define "date" (Day :: Returns Day) Fun.id;
  define_part "year" (fun (year, _, _) -> year);
  define_part "quarter" (fun (_, month, _) -> (month + 2) / 3);
  define_part "month" (fun (_, month, _) -> month);
  define_part "day" (fun (_, _, day) -> day);
  define "weekday" (Day :: Returns Int) Date.weekday;
  define "dayname" (Day :: Returns Text) (fun date -> day_names.(Date.weekday date - 1))
