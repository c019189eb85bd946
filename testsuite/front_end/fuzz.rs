//! Damages the test programs at random, and expects a verdict on each.
//!
//! `MLC_FUZZ_SEEDS=1000..50000 cargo test --test front_end fuzz` makes a longer run.

use crate::{ROOT, check};
use fastrand::Rng;
use itertools::Itertools;
use std::path::Path;
use std::{env, fs};

#[test]
fn damaged_programs_get_a_verdict() {
    let seeds = env::var("MLC_FUZZ_SEEDS").unwrap_or("0..200".into());
    let (first, end) = seeds.split_once("..").expect("MLC_FUZZ_SEEDS is FIRST..END");
    let programs = programs();
    let mut failures = Vec::new();
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        let source = damage(&programs, &mut Rng::with_seed(seed));
        if let Err(fault) = check(source.clone()) {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz_{seed}.ml"));
            fs::write(&path, source).unwrap();
            failures.push(format!("{fault} on {}", path.display()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn programs() -> Vec<Vec<u8>> {
    let entries = |folder: &Path| {
        fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).sorted()
    };
    let files = entries(&Path::new(ROOT).join("testsuite")).flat_map(|folder| entries(&folder));
    let sources = files.filter(|path| path.extension().is_some_and(|extension| extension == "ml"));
    sources.map(|path| fs::read(path).unwrap()).filter(|source| !source.is_empty()).collect()
}

#[derive(PartialEq)]
enum Class {
    Name,
    CapitalisedName,
    Number,
    Blank,
    Other,
}

fn class(word: &[u8]) -> Class {
    match word[0] {
        b'a'..=b'z' | b'_' => Class::Name,
        b'A'..=b'Z' => Class::CapitalisedName,
        b'0'..=b'9' => Class::Number,
        b' ' | b'\n' => Class::Blank,
        _ => Class::Other,
    }
}

fn words(source: &[u8]) -> Vec<&[u8]> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    source.chunk_by(|a, b| is_letter(a) && is_letter(b) || a == b).collect()
}

/// Most changes swap like for like, so that the result still parses and reaches the type checker.
fn damage(programs: &[Vec<u8>], rng: &mut Rng) -> Vec<u8> {
    let mut source = rng.choice(programs).unwrap().clone();
    for _ in 0..rng.usize(1..=2) {
        let noise = [rng.u8(..)];
        let own = words(&source);
        let mut changed = own.clone();
        let Some(at) =
            rng.choice((0..own.len()).filter(|&at| class(own[at]) != Class::Blank).collect_vec())
        else {
            break;
        };
        match rng.u8(..12) {
            0 => changed[at] = &noise,
            1 => changed.truncate(at + 1),
            2 => drop(changed.drain(at..own.len().min(at + rng.usize(1..6)))),
            3 => {
                let other = words(rng.choice(programs).unwrap());
                let run = other[rng.usize(..other.len())..].iter().take(rng.usize(1..12));
                changed.splice(at..at, run.copied());
            }
            4 | 5 => {
                let lines = source.split_inclusive(|&byte| byte == b'\n').collect_vec();
                changed = lines.clone();
                let (to, from) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
                changed[to] = if rng.bool() { lines[from] } else { b"" };
            }
            _ => {
                let nearby = &own[at.saturating_sub(100)..own.len().min(at + 100)];
                let alike = nearby.iter().filter(|word| class(word) == class(own[at]));
                changed[at] = rng.choice(alike.collect_vec()).unwrap();
            }
        }
        source = changed.concat();
    }
    source
}
