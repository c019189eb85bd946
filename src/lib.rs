//! An optimising whole-program compiler for MinCaml and the core of OCaml.
//!
//! `docs/architecture.md` is the map of these modules.

pub mod diagnostic;
pub mod driver;
pub mod ir;
pub mod llvm;
pub mod mono;
pub mod opt;
pub mod source;
pub mod syntax;
pub mod typing;
