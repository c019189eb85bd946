//! Differential fuzzing: a random program must print the same, and end the same, however it is compiled.
//!
//! By default this is a short run that compares mlc's modes with ocamlopt, or with one another if that is not
//! installed. docs/testing.md lists the variables that make it a long one.

mod calls;
mod generate;
mod mode;
mod mutate;
#[path = "../harness/ocaml.rs"]
mod ocaml;
mod rule;
mod shrink;
mod term;
mod types;

use std::ops::Range;
use std::path::Path;
use std::{env, fs, io};

use clap::ValueEnum;

use generate::Generator;
use mode::{Mode, Outcome, Trial};
use rule::Rule;
use term::Term;

/// Starting a compiler costs as much as several programs, so a file holds many. Some hold few, since whole-program
/// facts, such as the length of all arrays of a type, seldom survive in a crowd.
const PROGRAMS_PER_FILE: [usize; 4] = [30, 30, 17, 3];

/// ocamlopt 5.3 stops with this on some local refs that are never assigned.
const OCAMLOPT_CRASH: &str = "Selection.size_expr";

#[test]
fn modes_agree_on_random_programs() -> io::Result<()> {
    let seeds = parse_seeds(&setting("MLC_FUZZ_SEEDS", "0..4"));
    let judge = if ocaml::is_there_for("random programs")? { "ocamlopt," } else { "" };
    let usual_modes =
        format!("{judge}o0,o2,stress,stress-o0,uniform,stress-uniform,o3,jit,aarch64");
    let all_modes = parse_modes(&setting("MLC_FUZZ_MODES", &usual_modes));
    let rules = Rule::all();
    let (mut programs, mut files, mut failed_seeds) = (0, 0, Vec::new());
    for seed in seeds {
        let count = PROGRAMS_PER_FILE[seed as usize % PROGRAMS_PER_FILE.len()];
        let mut generator = Generator::new(&rules, seed);
        let mut file = generator.file(count);
        let trial = Trial::new(&file.to_string())?;
        let mut modes = &all_modes[..];
        let mut difference = first_difference(&trial, modes)?;
        if difference.as_ref().is_some_and(|it| it.symptom.contains(OCAMLOPT_CRASH)) {
            println!("seed {seed} crashes ocamlopt, so the next mode is the judge");
            modes = &modes[1..];
            difference = first_difference(&trial, modes)?;
        }
        let Some(difference) = difference else {
            (programs, files) = (programs + count, files + 1);
            println!("seed {seed} agrees: {programs} programs in {files} files so far");
            continue;
        };
        println!("seed {seed} differs: {}", difference.detail);
        if setting("MLC_FUZZ_SHRINK", "yes") == "yes" {
            file = shrink::shrink(file, &mut generator, |file| {
                difference.recurs_in(&file.to_string(), modes[0]).expect("the compilers ran before")
            });
        }
        save(seed, &file)?;
        failed_seeds.push(seed);
    }
    assert!(failed_seeds.is_empty(), "the modes disagree on seeds {failed_seeds:?}");
    Ok(())
}

#[test]
#[ignore = "needs OCaml"]
fn ocaml_agrees_on_which_mutants_are_well_typed() -> io::Result<()> {
    let rules = Rule::all();
    let (mut accepted, mut refused, mut failed_seeds) = (0, 0, Vec::new());
    for seed in parse_seeds(&setting("MLC_FUZZ_SEEDS", "0..200")) {
        let mut generator = Generator::new(&rules, seed);
        let mutant = mutate::mutate(&generator.file(1), &mut fastrand::Rng::with_seed(seed));
        let verdicts = |file: &Term| Trial::new(&file.to_string())?.verdicts();
        match verdicts(&mutant)? {
            [Some(true), Some(true)] => accepted += 1,
            [Some(false), Some(false)] => refused += 1,
            found => {
                let recurs = |file: &Term| verdicts(file).is_ok_and(|again| again == found);
                save(seed, &shrink::shrink(mutant, &mut generator, recurs))?;
                failed_seeds.push(seed);
            }
        }
    }
    println!("both accept {accepted} mutants, and both refuse {refused}");
    assert!(failed_seeds.is_empty(), "OCaml and mlc disagree on seeds {failed_seeds:?}");
    Ok(())
}

fn save(seed: u64, file: &Term) -> io::Result<()> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz{seed}.ml"));
    println!("seed {seed} is saved as {}", path.display());
    fs::write(path, file.to_string())
}

struct Difference {
    mode: Mode,
    /// What must stay the same while the program shrinks, lest one fault turn into another.
    symptom: String,
    detail: String,
}

impl Difference {
    fn recurs_in(&self, source: &str, reference: Mode) -> io::Result<bool> {
        let trial = Trial::new(source)?;
        let outcome = trial.run(self.mode)?;
        if symptom(&outcome) != self.symptom {
            return Ok(false);
        }
        Ok(self.mode == reference || {
            let expected = trial.run(reference)?;
            is_sound(&expected) && expected != outcome
        })
    }
}

/// Compares each mode with the first.
fn first_difference(trial: &Trial, modes: &[Mode]) -> io::Result<Option<Difference>> {
    let expected = trial.run(modes[0])?;
    if !is_sound(&expected) {
        let symptom = symptom(&expected);
        return Ok(Some(Difference {
            mode: modes[0],
            detail: format!("{:?} {symptom}", modes[0]),
            symptom,
        }));
    }
    for &mode in &modes[1..] {
        let outcome = trial.run(mode)?;
        if outcome != expected {
            let symptom = symptom(&outcome);
            return Ok(Some(Difference {
                mode,
                detail: format!("{mode:?} {symptom}, unlike {:?}", modes[0]),
                symptom,
            }));
        }
    }
    Ok(None)
}

/// A generated program compiles, and ends normally or with an uncaught exception.
fn is_sound(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Ended { status, .. } if matches!(status.code(), Some(0 | 2)))
}

fn symptom(outcome: &Outcome) -> String {
    match outcome {
        Outcome::NotCompiled { message } => {
            let complaint = message.lines().find(|line| line.to_lowercase().contains("error"));
            let words = complaint.unwrap_or("no message").split_whitespace();
            // Names and positions have digits, and change as the program shrinks.
            let steady: Vec<&str> = words
                .filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
                .take(12)
                .collect();
            format!("does not compile it ({})", steady.join(" "))
        }
        Outcome::TimedOut => "runs out of time".to_owned(),
        Outcome::Ended { status, .. } if !is_sound(outcome) => format!("ends with {status}"),
        Outcome::Ended { .. } => "gives another result".to_owned(),
    }
}

fn setting(name: &str, default: &str) -> String {
    env::var(name).unwrap_or_else(|_| default.to_owned())
}

fn parse_seeds(text: &str) -> Range<u64> {
    let range =
        text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    range.unwrap_or_else(|| panic!("MLC_FUZZ_SEEDS must be a range such as 0..100, not {text}"))
}

fn parse_modes(text: &str) -> Vec<Mode> {
    text.split(',')
        .map(|name| {
            Mode::from_str(name, true).unwrap_or_else(|error| panic!("MLC_FUZZ_MODES: {error}"))
        })
        .collect()
}
