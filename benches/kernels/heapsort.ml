(* A heap sort of random floats; stresses the choice between two children. *)
let swap (a : float array) i j =
  let t = a.(i) in
  a.(i) <- a.(j);
  a.(j) <- t

let rec sift_down (a : float array) root size =
  let left = 2 * root + 1 in
  if left < size then begin
    let child = if left + 1 < size && a.(left) < a.(left + 1) then left + 1 else left in
    if a.(root) < a.(child) then begin
      swap a root child;
      sift_down a child size
    end
  end

let sort a =
  let n = Array.length a in
  for root = n / 2 - 1 downto 0 do sift_down a root n done;
  for last = n - 1 downto 1 do
    swap a 0 last;
    sift_down a 0 last
  done

let () =
  let n = read_int () in
  let seed = ref 1 in
  for _ = 1 to read_int () do
    let a = Array.init n (fun _ -> seed := !seed * 48271 mod 2147483647; float !seed /. 2147483647.) in
    sort a;
    Printf.printf "%.9f\n" a.(n / 3)
  done
