//! Runs the toplevel's phrases in this process, and reads the values that they leave.
//! runtime/toplevel.c is the other side.

use super::{Jit, c_arguments};
use crate::core::ConstructorId;
use crate::llvm::layout::*;
use crate::typing::{Contents, Word};
use std::ffi::{OsString, c_char, c_int, c_void};
use std::slice::from_raw_parts;

unsafe extern "C" {
    fn mlc_toplevel_run(
        phrase: *const c_void,
        argc: c_int,
        argv: *mut *mut c_char,
        status: &mut c_int,
    ) -> c_int;
    fn mlc_toplevel_ask(request: i64, status: &mut c_int) -> c_int;
    safe fn mlc_toplevel_shown(count: &mut usize) -> *const Word;
    safe fn mlc_toplevel_is_filled(place: usize) -> bool;
    fn mlc_is_boxed_number(object: *const u64) -> bool;
}

/// What `Mlc_toplevel.serve` does between phrases.
#[derive(Clone, Copy)]
pub enum Request {
    Flush,
    /// Hands over what the program's own printers say of the exception, as an option.
    Describe,
    /// Hands over the next line of standard input, as an option.
    ReadLine,
    Quit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Finished,
    /// The exception is the last value that was handed over.
    Raised,
    Exited(i32),
}

/// The running program. Only a method that takes it mutably can collect, and so move its values.
pub struct Machine {
    pub jit: Jit,
    arguments: (c_int, *mut *mut c_char),
}

fn outcome(run: impl FnOnce(&mut c_int) -> c_int) -> Outcome {
    let mut status = 0;
    match run(&mut status) {
        0 => Outcome::Exited(status),
        1 => Outcome::Finished,
        _ => Outcome::Raised,
    }
}

impl Machine {
    pub fn new(jit: Jit, arguments: &[OsString]) -> Self {
        // SAFETY: it only sets what the signal does. Rust ignores it, where a closed pipe must end us.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
        Self { jit, arguments: c_arguments(arguments) }
    }

    /// Runs the phrase whose table has this name. The first one must set up the library's server.
    pub fn run(&mut self, symbol: &str) -> Result<Outcome, String> {
        let (phrase, (argc, argv)) = (self.jit.find(symbol)?, self.arguments);
        self.jit.start_c_code(argc, argv)?;
        // SAFETY: `phrase` is an `mlc_program` that mlc generated, and `argv` is never freed.
        Ok(outcome(|status| unsafe { mlc_toplevel_run(phrase.cast(), argc, argv, status) }))
    }

    pub fn ask(&mut self, request: Request) -> Outcome {
        // SAFETY: a machine is only asked once its first phrase has run.
        outcome(|status| unsafe { mlc_toplevel_ask(request as i64, status) })
    }

    /// Whether a phrase has stored a value at this place of the table.
    pub fn is_filled(&self, place: usize) -> bool {
        mlc_toplevel_is_filled(place)
    }

    /// The values that have been handed over since the latest phrase began.
    pub fn shown(&self) -> &[Word] {
        let mut count = 0;
        let first = mlc_toplevel_shown(&mut count);
        // SAFETY: the runtime's vector has that many, and does not change while this is borrowed.
        if count == 0 { &[] } else { unsafe { from_raw_parts(first, count) } }
    }

    /// What a value from [`Self::shown`] holds, or any part of one. `extensions` has the
    /// declaration for each number.
    pub fn look(&self, Word(word): Word, extensions: &[ConstructorId]) -> Contents<'_> {
        if word & 1 == 1 {
            return Contents::Int(word as i64 >> 1);
        } else if word < SMALLEST_ADDRESS {
            return Contents::Other;
        }
        let object = word as *const u64;
        // SAFETY: it is an object that the collector keeps, whose header says what may be read.
        unsafe {
            let header = *object.sub(1);
            let size = (header >> FIELDS_SHIFT) as usize;
            match header & 0xFF {
                EXTENSION_TAG => {
                    let fields = match header >> POINTERS_SHIFT & POINTERS_MASK {
                        WIDE_BLOCK => from_raw_parts(object.add(2).cast(), *object.add(1) as usize),
                        count => from_raw_parts(object.cast(), count as usize),
                    };
                    let number = ((header >> TAG_SHIFT) as u32 - 1) as usize;
                    self.extension(fields, extensions.get(number).copied())
                }
                _ if header & HEADER_SPECIALISED != 0 => Contents::Other,
                STRING_TAG => {
                    let length = *object.sub(2) >> FIELDS_SHIFT;
                    Contents::String(from_raw_parts(object.cast(), length as usize))
                }
                DOUBLE_TAG => Contents::Float(*object.cast()),
                DOUBLE_ARRAY_TAG => Contents::Floats(from_raw_parts(object.cast(), size)),
                CUSTOM_TAG if mlc_is_boxed_number(object) => Contents::Boxed(*object.add(1) as i64),
                // Its first field is its progress, of which the first constant is `Forced`.
                LAZY_TAG => Contents::Lazy((*object == 1).then(|| Word(*object.add(1)))),
                ABSTRACT_TAG.. => Contents::Other,
                tag => Contents::Block(tag as u8, from_raw_parts(object.cast(), size)),
            }
        }
    }

    /// One that C or `Marshal` made is laid out as in OCaml: its slot, or a block that starts with it.
    pub fn look_at_extension(&self, word: Word, extensions: &[ConstructorId]) -> Contents<'_> {
        match self.look(word, extensions) {
            Contents::Block(0, fields @ [_, ..]) => self.extension(fields, None),
            Contents::Block(_, &[name, _]) if let Contents::String(name) = self.look(name, &[]) => {
                Contents::Extension(name, None, &[])
            }
            ours => ours,
        }
    }

    fn extension<'m>(&'m self, fields: &'m [Word], id: Option<ConstructorId>) -> Contents<'m> {
        match self.look(fields[0], &[]) {
            Contents::Block(_, &[name, _]) if let Contents::String(name) = self.look(name, &[]) => {
                Contents::Extension(name, id, &fields[1..])
            }
            _ => Contents::Other,
        }
    }
}
