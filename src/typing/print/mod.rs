//! Types and signatures as text, for messages and for `--emit=types`.

mod classes;
mod declarations;
pub mod layout;
mod names;
pub mod signature;
pub mod tree;
pub mod types;
