(* Queue, Stack and Dynarray, with callbacks that raise or change the container. *)
open Sequence

let fresh = ref 0
let item () = incr fresh; !fresh
let items () = Seq.init (between 0 12) (fun _ -> sometimes_fail (); item ())
let on name show f () = call name show f

let queue () =
  let queues = [| Queue.create (); Queue.create () |] in
  let on name show f = on name show (fun () -> f (pick queues)) and held = ref Seq.empty in
  let meddle queue x =
    note (int x);
    match Random.int 12 with
    | 0 -> Queue.add (item ()) queue
    | 1 | 2 -> ignore (Queue.take_opt queue)
    | 3 when one_in 4 -> Queue.clear queue
    | _ -> sometimes_fail ()
  in
  [| on "add" unit (fun queue -> Queue.add (item ()) queue);
     on "add_seq" unit (fun queue -> Queue.add_seq queue (items ()));
     on "take" int Queue.take;
     on "take_opt" (option int) Queue.take_opt;
     on "peek" int Queue.peek;
     on "drop" unit Queue.drop;
     on "length" int Queue.length;
     on "clear" unit (fun queue -> if one_in 3 then Queue.clear queue);
     on "copy" unit (fun queue -> queues.(1) <- Queue.copy queue);
     on "transfer" unit (fun _ -> Queue.transfer queues.(0) queues.(1));
     on "iter" unit (fun queue -> Queue.iter (meddle queue) queue);
     on "fold" int (fun queue -> Queue.fold (fun sum x -> meddle queue x; sum + x) 0 queue);
     on "compare" int (fun queue -> compare queue queues.(0));
     on "hash" int Hashtbl.hash;
     on "to_seq" unit (fun queue -> held := Queue.to_seq queue);
     on "earlier sequence" (list int) (fun _ -> List.of_seq !held) |]

let stack () =
  let stack = Stack.create () and held = ref Seq.empty in
  [| on "push" unit (fun () -> Stack.push (item ()) stack);
     on "add_seq" unit (fun () -> Stack.add_seq stack (items ()));
     on "pop" int (fun () -> Stack.pop stack);
     on "top_opt" (option int) (fun () -> Stack.top_opt stack);
     on "drop" unit (fun () -> Stack.drop stack);
     on "length" int (fun () -> Stack.length (Stack.copy stack));
     on "hash" int (fun () -> Hashtbl.hash stack);
     on "iter" unit (fun () -> Stack.iter (fun x -> note (int x); Stack.drop stack; sometimes_fail ()) stack);
     on "to_seq" unit (fun () -> held := Stack.to_seq stack);
     on "earlier sequence" (list int) (fun () -> List.of_seq !held) |]

let dynarray () =
  let open Dynarray in
  (* A change of length under a traversal is an error, which a second change could hide. *)
  let arrays = [| create (); create () |] and may_resize = ref true in
  let on name show f = on name show (fun () -> may_resize := true; f (pick arrays)) in
  let show array = pair (list int) int (to_list array, capacity array) in
  let index array = let index = between (-1) (length array + 1) in note (int index); index in
  let small () = let n = between (-1) 40 in note (int n); n in
  let meddle array x =
    note (int x);
    (match Random.int 40 with
    | 0 when !may_resize -> may_resize := false; add_last array (item ())
    | 1 when !may_resize -> may_resize := false; remove_last array
    | 2 when !may_resize -> if not (is_empty array) then set array (length array - 1) (item ())
    | 3 -> sometimes_fail ()
    | _ -> ());
    x
  in
  let test array x = meddle array x mod 5 = 0 in
  [| on "add_last" unit (fun a -> add_last a (item ()));
     on "append_seq" unit (fun a -> append_seq a (items ()));
     on "append_list" unit (fun a -> append_list a (List.of_seq (items ())));
     on "append_array" unit (fun a -> append_array a (Array.of_seq (items ())));
     on "append" unit (fun a -> if length a < 50 then append a (pick arrays));
     on "get" int (fun a -> get a (index a));
     on "set" unit (fun a -> set a (index a) (item ()));
     on "get_last" int get_last;
     on "pop_last" int pop_last;
     on "truncate" unit (fun a -> truncate a (index a));
     on "blit" unit (fun dst ->
       let src = pick arrays in
       let src_pos = index src in
       let dst_pos = index dst in
       blit ~src ~src_pos ~dst ~dst_pos ~len:(between (-1) 5));
     on "ensure_capacity" unit (fun a -> ensure_capacity a (small ()));
     on "ensure_extra_capacity" unit (fun a -> ensure_extra_capacity a (small ()));
     on "set_capacity" unit (fun a -> set_capacity a (small ()));
     on "fit_capacity" unit fit_capacity;
     on "reset" unit (fun a -> if one_in 3 then (if Random.bool () then clear else reset) a);
     on "show" show Fun.id;
     on "copy" show copy;
     on "init" show (fun a -> init (small ()) (meddle a));
     on "of_seq" show (fun _ -> of_seq (items ()));
     on "of_list" show (fun a -> of_list (to_list a));
     on "iteri" unit (fun a -> iteri (fun _ x -> ignore (meddle a x)) a);
     on "map" show (fun a -> map (meddle a) a);
     on "fold_left" int (fun a -> fold_left (fun _ x -> meddle a x) 0 a);
     on "fold_right" int (fun a -> fold_right (fun x _ -> meddle a x) a 0);
     on "filter" show (fun a -> filter (test a) a);
     on "filter_map" show (fun a -> filter_map (fun x -> if test a x then Some x else None) a);
     on "exists" bool (fun a -> exists (test a) a);
     on "for_all" bool (fun a -> for_all (Fun.negate (test a)) a);
     on "find_opt" (option int) (fun a -> find_opt (test a) a);
     on "find_index" (option int) (fun a -> find_index (test a) a);
     on "equal" bool (fun a -> equal (fun x y -> meddle a x = y) a (pick arrays));
     on "compare" int (fun a -> compare (fun x y -> meddle a x - y) a (pick arrays));
     on "to_seq" unit (fun a ->
       let items = pick [| to_seq; to_seq_rev; to_seq_reentrant; to_seq_rev_reentrant |] a in
       Seq.iter (fun x -> ignore (meddle a x)) items) |]

let () = run ~length:60 @@ fun () ->
  fresh := 0;
  pick [| queue; queue; stack; dynarray; dynarray |] ()
