//! Inference for the core language: from expressions and patterns to the typed tree.
//!
//! Each expression is checked against the type that its context expects, as OCaml does it. That
//! type chooses between fields and constructors of one name, tells a format from a string, and
//! puts an error at the smallest expression that is at fault.

pub mod alias;
mod application;
mod binding;
mod data;
mod expression;
mod function;
pub mod late;
mod let_operator;
mod pattern;
mod variable;
