let known = List.filter (( <> ) Value.Null)
let first = function [] -> Value.Null | value :: _ -> value

let () =
  Scalar.define_variadic "coalesce" (fun all -> first (known all));
  Scalar.define_variadic "least" (fun all -> first (List.sort Value.compare (known all)));
  Scalar.define_variadic "greatest" (fun all ->
      first (List.sort (Fun.flip Value.compare) (known all)));
  Scalar.define_variadic "nullif" (function
    | [ value; other ] -> if Value.compare value other = 0 then Null else value
    | _ -> refuse "`nullif` takes 2 arguments");
  Scalar.define_variadic "typeof" (fun all ->
      Text (Option.fold (Value.kind (first all)) ~none:"null" ~some:Spelling.kind))
