//! Small programs that OCaml 5.3 accepts or refuses, many to a file in `verdicts/`.
//!
//! Each starts with a line `(* accepted *)`, `(* warned: WORDS *)` or `(* refused: WORDS *)`, where
//! the words are part of mlc's message.

use super::{ROOT, check};
use std::fs;
use std::path::Path;

const HEADINGS: [&str; 3] = ["(* accepted", "(* warned: ", "(* refused: "];

/// What is said about `source`, as a heading would put it.
fn verdict(source: &str) -> (&'static str, String) {
    match check(source.into()) {
        Ok(Ok(warnings)) if warnings.is_empty() => (HEADINGS[0], String::new()),
        Ok(Ok(warnings)) => (HEADINGS[1], warnings[0].message.clone()),
        Ok(Err(error)) => (HEADINGS[2], error.message),
        Err(failure) => (failure, String::new()),
    }
}

#[test]
fn verdicts_are_ocamls() {
    let mut failures = Vec::new();
    for entry in fs::read_dir(Path::new(ROOT).join("testsuite/front_end/verdicts")).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        for program in text.split("\n\n") {
            let (kind, message) = verdict(program);
            let words = program.lines().next().and_then(|line| line.strip_prefix(kind));
            if !words.is_some_and(|words| message.contains(words.trim_end_matches(" *)"))) {
                failures.push(format!("{program}\n=> {kind}{message}\n"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
