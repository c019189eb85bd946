//! An optimising whole-program compiler for MinCaml and OCaml.
//!
//! `docs/architecture.md` is the map of these modules.

pub mod core;
pub mod diagnostic;
pub mod driver;
mod ir;
mod llvm;
mod lower;
mod opt;
pub mod source;
mod specialise;
mod syntax;
pub mod typing;
