//! Everything that uses LLVM: from first-order IR to optimised modules, and on to machine code.
//!
//! | Job | Files |
//! | --- | --- |
//! | Take each part from IR to machine code. A reader starts here | `backend`, `optimise`, `target` |
//! | Decide things before any code is written | `layout`, `effects`, `convention`, `heat`, `parts` |
//! | Write a module, as a `Unit` | `module`, `statics`, `entries`, `linkage`, `runtime`, `stubs`, `aliases` |
//! | Write a function's control flow, as an `Emitter` | `function`, `switches`, `characters`, `calls`, `raising` |
//! | Write its operations | `numbers`, `division`, `memory`, `allocation`, `bigarrays`, `threads` |
//! | Write vector code | `vector_loops`, `lanes/` |
//! | Change the code after LLVM's optimiser | `extremes`, `choices`, `roots/` |
//! | Keep places and counts | `debug`, `printers`, `position`, `trace`, `listing`, `remarks`, `profile` |
//! | Wrap LLVM itself | `builder/`, `jit/`, `crash` |

mod aliases;
mod allocation;
mod backend;
mod bigarrays;
mod blits;
mod builder;
mod calls;
mod characters;
mod choices;
mod convention;
mod crash;
mod debug;
mod division;
mod effects;
mod entries;
mod extremes;
mod function;
mod heat;
pub mod jit;
mod lanes;
mod layout;
mod linkage;
mod listing;
mod memory;
mod module;
mod numbers;
mod optimise;
mod parts;
mod position;
mod printers;
mod profile;
mod raising;
mod remarks;
mod roots;
mod runtime;
mod statics;
mod stubs;
mod switches;
pub mod target;
mod threads;
mod trace;
mod vector_loops;

pub use backend::{Backend, Code};
pub use crash::on_crash;
pub use linkage::symbol;
pub use remarks::Remark;
pub use roots::pack as pack_stack_maps;

/// The table through which the runtime enters a program.
pub const PROGRAM_SYMBOL: &str = "mlc_compiled_program";

/// The same, for a phrase of the toplevel.
pub fn phrase_symbol(number: usize) -> String {
    format!("{PROGRAM_SYMBOL}.{number}")
}

#[derive(Clone, Copy)]
pub struct Options {
    pub level: u8,
    pub debug: bool,
    /// Whether the runtime may be loaded too far from the code for a 32-bit offset to reach it.
    pub is_jit: bool,
    /// Whether the result must be one module, however long that takes.
    pub is_one_part: bool,
    /// Whether to cut up even a small program, to test that.
    pub as_large: bool,
    /// Whether listings are to show lines of the source.
    pub quotes_source: bool,
    /// Whether to gather the remarks of LLVM's optimiser.
    pub explains: bool,
    pub verify: bool,
}

impl Options {
    /// Whether instructions get line numbers for our own use, in place of any for a debugger.
    fn numbers_places(&self) -> bool {
        self.explains || self.quotes_source && !self.debug
    }
}
