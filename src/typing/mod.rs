//! Type inference and the removal of modules.

pub mod tree;
pub mod types;
