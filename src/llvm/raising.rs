//! Raising an exception: a jump to a handler of this function, a flag for a caller's handler, or a
//! call that ends the program. `effects` finds which of them each place needs.
//!
//! ```text
//! try raise Exit with ..           br %handler
//! let f () = raise Exit            store Exit, @mlc.exception; ret true     if a caller catches it
//! a.(i), with no handler           call @mlc_raise_uncaught; unreachable
//! ```

use super::aliases::Memory;
use super::builder::Value;
use super::function::Emitter;
use super::runtime::Runtime;
use super::threads::Own;
use crate::ir::{Atom, ExceptionSet, Kind, StaticId};
use crate::source::Span;

impl<'c> Emitter<'_, 'c> {
    /// Sends an exception, which is one of `set`, to a handler, to the caller, or to the runtime.
    pub fn raise(&mut self, exception: Value<'c>, set: &ExceptionSet, position: Option<Span>) {
        let position = position.and_then(|span| self.position(span));
        if !set.meets(self.wanted()) {
            let position = position.unwrap_or(self.build.constant(Kind::Pointer, 0));
            self.build.call(self.unit.runtime(Runtime::RAISE_UNCAUGHT), &[exception, position]);
            return self.build.unreachable();
        }
        if let Some(position) = position {
            self.build.call(self.unit.runtime(Runtime::NOTE_POSITION), &[exception, position]);
        }
        if let Some((handler, _)) = self.handlers.last() {
            return self.build.jump(
                &self.labels[handler],
                &self.top.into_iter().chain([exception]).collect::<Vec<_>>(),
            );
        }
        self.build.store(self.own(Own::Exception), exception, self.unit.alias(Memory::Control));
        self.give_back_failure();
    }

    pub fn raise_static(&mut self, exception: StaticId, position: Option<Span>) {
        let value = self.atom(Atom::Static(exception));
        self.trace_raise(value, position.map_or(0, |span| span.site));
        self.raise(value, &self.program.exception_set(exception), position);
    }

    pub fn check(&mut self, condition: Value<'c>, exception: StaticId, position: Option<Span>) {
        self.leave_unless(condition, true, |this| this.raise_static(exception, position));
    }

    /// Goes on if `condition` is as expected, and otherwise takes the rare way out that `leave` writes.
    pub fn leave_unless(
        &mut self,
        condition: Value<'c>,
        expected: bool,
        leave: impl FnOnce(&mut Self),
    ) {
        let (usual, rare) = (self.build.new_block(), self.build.new_block());
        self.build.branch_rarely(condition, expected, usual, rare);
        self.build.resume(rare);
        leave(self);
        self.build.resume(usual);
    }

    /// What some handler may catch at this point.
    pub fn wanted(&self) -> &ExceptionSet {
        self.handlers.last().map_or(&self.effects.awaited, |(_, set)| set)
    }
}
