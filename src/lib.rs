//! An optimising whole-program compiler for MinCaml and the core of OCaml.
//!
//! `docs/architecture.md` is the map of these modules.

pub mod core;
pub mod diagnostic;
pub mod driver;
mod ir;
mod llvm;
mod mono;
mod opt;
pub mod source;
mod syntax;
pub mod typing;
