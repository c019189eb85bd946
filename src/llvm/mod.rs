//! Everything that uses LLVM: from first-order IR to an optimised module, and on to machine code.

mod allocation;
mod builder;
mod calls;
mod constructors;
mod convention;
mod crash;
mod debug;
mod disassemble;
mod effects;
mod extremes;
mod function;
pub mod jit;
mod layout;
mod memory;
mod module;
mod numbers;
mod optimise;
mod position;
mod roots;
mod runtime;
mod statics;
mod stubs;
pub mod target;
mod thread_state;
mod trace;

pub use crash::on_crash;
pub use inkwell::{context::Context, module::Module};
pub use module::emit;
pub use optimise::optimise;
pub use roots::pack as pack_stack_maps;

/// The table through which the runtime enters a program.
pub const PROGRAM_SYMBOL: &str = "mlc_compiled_program";

pub struct Options {
    pub level: u8,
    pub debug: bool,
    /// Whether the runtime may be loaded too far from the code for a 32-bit offset to reach it.
    pub is_jit: bool,
}
