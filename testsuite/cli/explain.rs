//! `--explain`.

use crate::assert_contains;
use crate::sandbox::Sandbox;

const PROGRAM: &str = "\
type entry = Entry : 'a * ('a -> int) -> entry
type point = { mutable x : float; mutable y : float }
let table = Array.init 256 (fun i -> i * i)
let[@inline never] lookup h = table.(h land 255)
let[@inline never] pick a i = a.(i)
let[@inline never] add a b n =
  for i = 0 to n - 1 do a.(i) <- a.(i) + b.(i) done
let[@inline never] rec chase next i = if i = 0 then 0 else chase next next.(i)
let[@inline never] origin d = { x = d; y = 0. }
let[@inline never] adder n = if n > 0 then (fun x -> x + n) else succ
let twice x = 2 * x
let rec fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)
let[@inline never] total n =
  let sum = ref 0 in
  for i = 0 to n do
    let c = float i /. 1000. and z = ref 0. and k = ref 0 in
    while !k < 100 && !z < 2. do z := !z *. !z +. c; incr k done;
    sum := !sum + !k
  done; !sum
let () =
  let n = read_int () in
  let limits = List.init n float in
  let log = [Entry (limits, List.length)] in
  List.iter (fun (Entry (v, f)) -> print_int (f v)) log;
  let a = Array.init n (fun _ -> read_int ()) and b = Array.make n 1 in
  add a b (read_int ());
  print_int (lookup n + pick a (read_int ()) + chase a n + twice n + adder n 3 + fib n + total n);
  print_float (origin (float n)).x
";

fn explain(options: &str) -> String {
    Sandbox::with(&[("a.ml", PROGRAM)]).mlc(&format!("--explain {options} a.ml")).success()
}

#[test]
fn each_kind_of_note_has_its_place_and_reason() {
    assert_contains(
        &explain("--error-format=short"),
        &[
            "a.ml:3:13: note: `init` specialised",
            "a.ml:4:31: note: bounds check removed: the index is from 0 to 255, and the length is 256",
            "a.ml:5:31: note: bounds check kept: nothing is known of the index or the length",
            "a.ml:7:3: note: loop vectorised",
            "a.ml:7:42: note: bounds check moved before its loop",
            "a.ml:8:30: note: loop not vectorised: ",
            "a.ml:9:31: note: allocates a `point`: it is returned",
            "a.ml:10:44: note: allocates a closure: it is returned",
            "a.ml:15:3: note: loop vectorised",
            "a.ml:22:7: note: `limits` is uniform: it meets code for all types at a.ml:23",
            "a.ml:26:3: note: `add` not inlined: it is marked `[@inline never]`",
            "a.ml:27:60: note: `twice` inlined",
            "a.ml:27:70: note: calls a closure",
        ],
    );
}

#[test]
fn notes_follow_the_options_of_the_build() {
    let unoptimised = explain("--error-format=short --disable-pass ranges --function lookup");
    assert!(unoptimised.starts_with("a.ml:4:31: note: bounds check kept"), "{unoptimised}");
    assert!(!explain("--error-format=short --unsafe -O0 -g").contains("bounds check"));
    assert_contains(
        &explain("--error-format=short --as-large"),
        &["4:31: note: bounds check removed"],
    );
}

#[test]
fn a_report_shows_the_source_of_one_function() {
    let report = explain("--function origin");
    assert_contains(&report, &["note: allocates a `point`", "[a.ml:9:31]", "{ x = d; y = 0. }"]);
    assert_eq!(report.matches("note:").count(), 1);
    let json: serde_json::Value =
        serde_json::from_str(&explain("--function origin --error-format=json")).unwrap();
    assert_eq!((json["severity"].as_str(), json["line"].as_u64()), (Some("note"), Some(9)));
}
