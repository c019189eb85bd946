//! Everything that uses LLVM.

mod disassemble;
pub mod jit;
pub mod target;
