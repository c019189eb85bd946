//! Types, signatures and the typed tree as text.

pub mod signature;
pub mod tree;
pub mod types;
