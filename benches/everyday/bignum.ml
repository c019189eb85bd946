(* Computes digits of pi and a large factorial with home-made big numbers; stresses carries, division and int arrays. *)

let base = 1_000_000_000

(* Fixed-point numbers: limb 0 is the whole part. *)
let divide (x : int array) (divisor : int) : int array =
  let remainder = ref 0 in
  Array.map
    (fun limb ->
       let value = (!remainder * base) + limb in
       remainder := value mod divisor;
       value / divisor)
    x

let accumulate (sum : int array) (sign : int) (x : int array) : unit =
  let carry = ref 0 in
  for i = Array.length sum - 1 downto 0 do
    let value = sum.(i) + (sign * x.(i)) + !carry in
    carry := if value < 0 then -1 else if value >= base then 1 else 0;
    sum.(i) <- value - (!carry * base)
  done

(* Adds [factor * atan (1 / n)] to [sum]. *)
let add_arctangent (sum : int array) (factor : int) (n : int) : unit =
  let rec series power k sign =
    if Array.exists (fun limb -> limb <> 0) power then begin
      accumulate sum sign (divide power k);
      series (divide power (n * n)) (k + 2) (-sign)
    end
  in
  let whole = Array.init (Array.length sum) (fun i -> if i = 0 then abs factor else 0) in
  series (divide whole n) 1 (compare factor 0)

(* Natural numbers: lists of limbs, the least significant first. *)
let rec times (factor : int) (carry : int) (limbs : int list) : int list =
  match limbs with
  | [] -> if carry = 0 then [] else [ carry ]
  | limb :: rest ->
    let value = (limb * factor) + carry in
    (value mod base) :: times factor (value / base) rest

let rec digit_sum (n : int) : int = if n = 0 then 0 else (n mod 10) + digit_sum (n / 10)

let () =
  Scanf.scanf " %d %d" @@ fun limbs n ->
  let pi = Array.make limbs 0 in
  add_arctangent pi 16 5;
  add_arctangent pi (-4) 239;
  Printf.printf "pi = %d.%09d...%09d\n" pi.(0) pi.(1) pi.(limbs - 3);
  let factorial = Seq.ints 1 |> Seq.take n |> Seq.fold_left (fun product k -> times k 0 product) [ 1 ] in
  Printf.printf "the digits of %d! add up to %d\n" n (List.fold_left (fun sum limb -> sum + digit_sum limb) 0 factorial)
