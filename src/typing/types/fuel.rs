//! A bound on the work of checking one file.
//!
//! ML's types can grow exponentially, or faster. Each of these lines squares the size of a type:
//!
//! ```text
//! let f0 x = `A (x, x)    let f1 x = f0 (f0 x)    let f2 x = f1 (f1 x)    ..
//! ```
//!
//! So the basic steps use up fuel, and the checker gives up with an error once there is none. A
//! unit is about 10 ns. What is kept costs more than its time, so that memory is bounded too.

use std::cell::Cell;

/// A type node, a path, or a copy of a tag.
pub const NODE: usize = 20;
/// A copy of a value's entry in a signature.
pub const VALUE: usize = 40;
/// An item of a signature, with its declaration.
pub const ITEM: usize = 100;

const FOR_ANY_FILE: isize = 300_000_000;
const FOR_EACH_BYTE: isize = 100;

pub struct Fuel(Cell<isize>);

impl Default for Fuel {
    fn default() -> Self {
        Self(Cell::new(FOR_ANY_FILE))
    }
}

impl Fuel {
    /// Starts on a file of so many `bytes`, perhaps in the middle of another.
    pub fn refill(&self, bytes: usize) {
        self.0.set(self.0.get().max(FOR_ANY_FILE + FOR_EACH_BYTE * bytes as isize));
    }

    pub fn spend(&self, units: usize) {
        self.0.set(self.0.get() - units as isize);
    }

    /// For work that seeks each of `count` things in a list of that `length`.
    pub fn spend_on_searches(&self, count: usize, length: usize) {
        self.spend(count * length / 4);
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() < 0
    }
}
