let[@inline never] has_zero a =
  try for i = 0 to Array.length a - 1 do if a.(i) = 0 then raise Exit done; false with Exit -> true
let () = print_string (string_of_bool (has_zero [| 1; 0 |]))
