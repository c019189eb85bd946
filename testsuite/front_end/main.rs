//! Feeds the lexer, the parser and the type checker input that nobody would write on purpose.

mod fuzz;
mod scale;
mod verdicts;

use mlc::diagnostic::{Diagnostic, Error, Format, Warning, render};
use mlc::source::{FileId, Name, Sources};
use mlc::typing::{self, Loader, Unit};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{fs, thread};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The same as the compiler's own.
const STACK_SIZE: usize = 4 << 30;

/// Generous, since the machine may be busy. Quadratic time still exceeds it.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// The warnings about the cases of a program's matches, or the error in it.
type Verdict = Result<Vec<Diagnostic>, Diagnostic>;

/// Checks `source` and renders what is said about it. The error is for a panic or a hang.
fn check(source: Vec<u8>) -> Result<Verdict, &'static str> {
    let (sender, receiver) = channel();
    let work = move || {
        let mut sources = Sources::default();
        let implementation = sources.add("main.ml".into(), source.into(), false);
        let unit = Unit {
            name: Name::new("Main"),
            implementation,
            interface: None,
            flags: Default::default(),
        };
        let checked = typing::check(&[unit], &mut sources, &mut Library, Default::default());
        let mut verdict = checked.map(|checked| checked.warnings);
        // The driver shows no more than this either.
        for diagnostic in verdict.as_deref().unwrap_or_else(std::slice::from_ref).iter().take(100) {
            for format in [Format::Human, Format::Short, Format::Json, Format::Ocaml] {
                assert!(render(diagnostic, &sources, format, false).contains("main.ml"));
            }
        }
        let is_about_cases = |it: &Diagnostic| {
            matches!(it.warning, Some(Warning::PartialMatch | Warning::RedundantCase))
        };
        verdict.iter_mut().for_each(|warnings| warnings.retain(is_about_cases));
        sender.send(verdict).ok();
    };
    thread::Builder::new().stack_size(STACK_SIZE).spawn(work).expect("a thread starts");
    receiver.recv_timeout(TIME_LIMIT).map_err(|error| match error {
        RecvTimeoutError::Timeout => "the front end hangs",
        RecvTimeoutError::Disconnected => "the front end panics",
    })
}

struct Library;

impl Loader for Library {
    fn library_module(&mut self, name: &str, sources: &mut Sources) -> Option<FileId> {
        let (initial, rest) = name.split_at_checked(1)?;
        let file = format!("{}{rest}.ml", initial.to_lowercase());
        let bytes = fs::read(Path::new(ROOT).join("runtime/stdlib").join(&file)).ok()?;
        Some(sources.add(file, bytes.into(), true))
    }

    fn user_module(&mut self, _: &str, _: FileId, _: &mut Sources) -> Result<Option<Unit>, Error> {
        Ok(None)
    }

    fn member(&self, _: &str, _: FileId) -> Option<usize> {
        None
    }

    fn read_member(&mut self, _: usize, _: &mut Sources) -> Result<Unit, String> {
        unreachable!("there are no archives")
    }

    fn forced_members(&self) -> Vec<(Name, usize)> {
        Vec::new()
    }
}
