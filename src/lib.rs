//! An optimising whole-program compiler for MinCaml and OCaml.
//!
//! `docs/architecture.md` is the map of these modules.

pub mod core;
pub mod diagnostic;
pub mod driver;
mod explain;
mod files;
mod ir;
mod llvm;
mod lower;
mod opt;
mod project;
pub mod source;
mod specialise;
mod syntax;
pub mod typing;
