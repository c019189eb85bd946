(* A map that is changed in place would show in each of these, which see an older version of it. *)
module Make () = struct
  include Map.Make (Int)

  type box = { mutable map : int t }

  let show map = print_int (fold (fun key value sum -> (sum * 3) + key + value) map 0); print_char ' '

  let[@inline never] filled () =
    let box = { map = empty } in
    for key = 1 to 20 do box.map <- add key key box.map done;
    for key = 1 to 20 do if key mod 3 = 0 then box.map <- remove key box.map done;
    box

  let[@inline never] bump box key = box.map <- update key (Option.map succ) box.map
end

let () = let open Make () in
  let box = filled () in
  bump box 4; bump box 20; show box.map

let () = let open Make () in
  let box = filled () in
  let before = box.map in
  bump box 4; show before; show box.map

let () = let open Make () in
  let[@inline never] attempt box key =
    let changed = add key 0 box.map in
    if key > 4 then raise Exit;
    box.map <- changed
  in
  let box = filled () in
  (try attempt box 4; attempt box 5 with Exit -> ());
  show box.map

let () = let open Make () in
  let box = filled () in
  iter (fun key value -> print_int value; bump box (key + 1)) box.map;
  show box.map

let () = let open Make () in
  let[@inline never] change first second =
    let changed = add 7 0 first.map in
    show second.map;
    first.map <- changed
  in
  let box = filled () in
  change box (Sys.opaque_identity box); show box.map

let () = let open Make () in
  let box = filled () and other = filled () in
  other.map <- box.map;
  bump box 7; show other.map

let () = let open Make () in
  let open struct type trie = Trie of trie t [@@unboxed] end in
  let rec size (Trie children) = fold (fun key child sum -> sum + key + size child) children 0 in
  let[@inline never] link key child (Trie children) = Trie (add key child children) in
  let[@inline never] grow key (Trie children) = link key (Trie empty) (find 0 children) in
  let shared = ref (Trie empty) in
  for key = 1 to 9 do shared := link (2 * key) (Trie empty) !shared done;
  for key = 1 to 9 do
    print_int (size (grow ((2 * key) + 1) (Trie (add 0 !shared empty))))
  done

(* Short strings are written a word at a time. *)
let () =
  let text = Sys.opaque_identity "ab\000\255efghijklmnopqrstu" and sum = ref 0 in
  for start = 0 to 3 do
    for count = 0 to String.length text - start do
      let part = String.sub text start count in
      assert (part = String.init count (fun index -> text.[start + index]));
      for cut = 0 to count do
        let front = String.sub part 0 cut in
        assert (front ^ String.sub part cut (count - cut) = part);
        sum := (!sum * 3) + compare front part + (2 * compare (front ^ "\000") part) + Hashtbl.hash front
      done
    done
  done;
  print_int !sum
