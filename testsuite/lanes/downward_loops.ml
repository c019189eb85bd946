(* Vectors that walk down an array hold their rounds in reverse. *)
let count = Sys.opaque_identity 43
let fresh () = Array.init count (fun i -> (i * i * 7) land 31)
let show a = print_int (Array.fold_left (fun hash x -> (hash * 31 + x) land 0xffffff) 0 a); print_newline ()

let () =
  for round = 1 to 2 do
    let a = fresh () and b = fresh () in
    for i = count - 2 downto 0 do a.(i) <- a.(i + 1) + b.(i) done;
    show a;
    for i = count - 2 downto 0 do b.(i) <- min (b.(i + 1) + round) b.(i) done;
    show b;
    let last = ref 5 and total = ref 0 and sum = ref 0.1 in
    for i = count - 1 downto 0 do
      let x = a.(i) in
      b.(count - 1 - i) <- x - !last + i;
      last := x;
      total := !total + (x lxor i)
    done;
    show b;
    for i = count - 1 downto 0 do sum := !sum +. 1. /. sqrt (float a.(i) +. 3.) done;
    for i = count - 1 downto 9 do
      if b.(i - 9) > a.(i) || b.(i) land 3 = round then a.(i) <- b.(i - 9)
    done;
    show a;
    Printf.printf "%d %d %h\n" !last !total !sum
  done
