//! Programs that are very long or very deep get a result, or a refusal that names the limit.

use itertools::Itertools;

fn verdict(source: String) -> crate::Verdict {
    crate::check(source.into_bytes()).unwrap()
}

#[track_caller]
fn accepts(source: String) {
    assert_eq!(verdict(source).unwrap().len(), 0, "there are warnings");
}

#[track_caller]
fn refuses(source: String, message: &str) {
    assert_eq!(verdict(source).unwrap_err().message, message);
}

fn nest(opener: &str, inner: &str, closer: &str, depth: usize) -> String {
    [&opener.repeat(depth), inner, &closer.repeat(depth)].concat()
}

#[test]
fn parentheses_and_comments_nest_without_limit() {
    accepts(nest("(", "1", ")", 200_000));
    accepts(nest("(*", " ", "*)", 1_000_000));
    refuses("(".repeat(1_000_000) + "1", "unclosed `(`");
    refuses("(* ".repeat(1_000_000), "this comment is never closed");
}

#[test]
fn deep_trees_are_refused() {
    let deep = |opener, inner, closer| nest(opener, inner, closer, 25_001);
    for source in [
        deep("1 + ", "1", ""),
        deep("1 :: ", "[]", ""),
        deep("[", "1", "]"),
        deep("fun _ -> ", "1", ""),
        format!("fun {}", deep("_ ", "-> 1", "")),
        deep("if true then 1 else ", "1", ""),
        format!("function {} -> 1", deep("Some ", "_", "")),
        format!("type t = {}", deep("", "int", " list")),
        deep("module M = struct ", "", " end"),
    ] {
        refuses(source, "this is nested more than 25000 levels deep");
    }
}

#[test]
fn recursive_values_nest_to_a_limit() {
    let source = |depth| nest("let rec x = 1 :: (", "[]", ") in x", depth);
    accepts(source(100));
    refuses(source(101), "recursive values are nested more than 100 deep");
}

#[test]
fn long_chains_are_flat() {
    accepts("let x = 1 in ".repeat(100_000) + "x");
    accepts("(); ".repeat(100_000));
    accepts(format!("() [@{}a]", "a.".repeat(1_000_000)));
    accepts(format!("[{}]", "\"a\"; ".repeat(100_000)));
}

#[test]
fn a_long_match_is_checked_in_full() {
    let cases = (0..10_000).map(|n| format!("| {n}, true -> {n}")).join("\n");
    let warnings = verdict(format!("function {cases} | 9999, true -> 0 | _, false -> 0")).unwrap();
    let messages = warnings.iter().map(|warning| &warning.message).collect_vec();
    assert_eq!(
        messages,
        ["this match has no case for `(10000, true)`", "this case is never chosen"]
    );
}

#[test]
fn an_exponential_match_is_abandoned() {
    let row = |row| (0..80).map(|column| if column % 40 == row { "true" } else { "_" }).join(", ");
    accepts(format!("function {} -> 0 | _ -> 1", (0..40).map(row).join(" -> 0 | ")));
}

#[test]
fn long_groups_of_types_settle_in_either_order() {
    let link = |n, next| format!("'a t{n} = A{n} of 'a t{next} | B{n}");
    let forward = (0..5_000).map(|n| link(n, n + 1)).join(" and ");
    accepts(format!("type {forward} and 'a t5000 = 'a -> unit"));
    let backward = (1..5_000).map(|n| link(n, n - 1)).join(" and ");
    accepts(format!("type 'a t0 = 'a -> unit and {backward}"));
}

#[test]
fn abbreviations_that_double_are_not_written_out() {
    let doubling = (1..60).map(|n| format!("'a t{n} = 'a t{0} * 'a t{0}", n - 1)).collect_vec();
    accepts(format!("type 'a t0 = 'a type {}", doubling.join(" type ")));
    accepts(format!("type 'a t0 = 'a and {}", doubling.join(" and ")));
}

#[test]
fn shared_signatures_are_not_spelt_out() {
    let doubling = |n| format!("module type S{} = sig module A : S{n} module B : S{n} end", n + 1);
    let types = (0..40).map(doubling).join("\n");
    accepts(format!("module type S0 = sig type t end {types} module F (X : S40) : S40 = X"));
}

#[test]
fn a_deep_path_copies_no_signature() {
    let module = nest("module M = struct ", "let x = 1", " end", 5_000);
    accepts(format!("{module} let y = {}x", "M.".repeat(5_000)));
}

#[test]
fn a_row_gains_one_tag_at_a_time() {
    let tags = || (0..3_000).map(|n| format!("`T{n}"));
    accepts(format!("let all = [{}]", tags().join("; ")));
    accepts(format!("let f = function {} -> ()", tags().join(" -> () | ")));
}

#[test]
fn functors_are_applied_in_a_long_chain() {
    let start = "module F (X : sig type t val x : t end) = struct type t = X.t let x = X.x end
        module M0 = struct type t = int let x = 1 end\n";
    accepts(
        start.to_owned() + &(0..10_000).map(|n| format!("module M{} = F (M{n})\n", n + 1)).join(""),
    );
}

#[test]
fn lists_that_are_searched_use_fuel() {
    let list =
        |prefix: &str, separator| (0..60_000).map(|n| format!("{prefix}{n}")).join(separator);
    let message = "the types of this file take too long to check";
    refuses(format!("type ({}) t", list("'a", ", ")), message);
    refuses(format!("type t = {{ f : {}. int }}", list("'a", " ")), message);
}

#[test]
fn descriptions_of_boxes_nest_to_a_limit() {
    let format = nest("@[<", "", ">", 50_000);
    refuses(format!("Format.printf \"{format}\""), "this format string is not valid");
}

#[test]
fn types_that_square_run_out_of_fuel() {
    let steps = (0..40).map(|n| format!("let f{} x = f{n} (f{n} x)\n", n + 1)).join("");
    let message = "the types of this file take too long to check";
    refuses(format!("let f0 x = `A (x, x)\n{steps}"), message);
}
