//! The typed core: what is left of a program once it is checked.
//!
//! It has no labels, format strings, classes or sugar, but it keeps modules and polymorphism. Every
//! node carries its type. A [`Binding`] abstracts over its `generics`, and each mention of a variable
//! applies it, by carrying the instance of its type at that place.
//!
//! ```text
//! let swap (a, b) = (b, a)          let swap<'a, 'b> = fun (a : 'a, b : 'b) -> (b, a)
//! let p = swap (1, 2.0)       =>    let p = (swap : int * float -> float * int) (1, 2.0)
//! ```
//!
//! Types here say how values are stored, not which programs are allowed. So two types that meet
//! need not be equal: under a GADT's equation, at a signature or at a polymorphic field they are
//! not, and the value is cast. [`Form::Uniform`] is a right type for any value.

mod modules;
mod print;
mod tree;
mod types;
mod verify;
mod walk;

pub use modules::*;
pub use print::{Names, print_statements};
pub use tree::*;
pub use types::*;
pub use verify::verify;

/// From this many fields on, OCaml updates a record by copying it, and then storing the new fields.
pub const WIDE_RECORD: usize = 256;
