//! Modules, which exist only while the program is checked.
//!
//! ```ocaml
//! module Twice (X : sig val f : int -> int end) = struct let g x = X.f (X.f x) end
//! module A = Twice (struct let f = succ end)
//! let n = A.g 1
//! ```
//! becomes
//! ```ocaml
//! let f = succ
//! let g x = f (f x)
//! let n = g 1
//! ```
//!
//! A structure adds its statements to those around it, and leaves a table of names. Functors and
//! module types are kept as syntax, and elaborated again at each use.

mod comparison;
pub mod deferred;
mod functor;
pub mod inclusion;
mod signature;
mod structure;
mod type_of;
pub mod units;
