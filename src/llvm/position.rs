//! The place in the user's source that a failure is reported at.
//!
//! The library has no such places. With -g, each call of it leaves its own place in a global, and a
//! library function reports that one, and hands it on.

use super::aliases::Memory;
use super::builder::Value;
use super::function::Emitter;
use super::threads::Own;
use crate::ir::{FunctionId, Kind, Role};
use crate::source::Span;
use inkwell::module::Linkage;

impl<'c> Emitter<'_, 'c> {
    fn takes_position(&self, id: FunctionId) -> bool {
        let role = self.program.functions[id].role;
        self.unit.options.debug && matches!(role, Role::Library | Role::Dispatcher | Role::Gate)
    }

    pub(super) fn receive_position(&mut self) {
        self.callers_position = self.takes_position(self.id).then(|| {
            let alias = self.unit.alias(Memory::Control);
            self.build.load(Kind::Pointer, self.own(Own::Position), alias)
        });
    }

    pub(super) fn send_position(&self, callee: FunctionId, call: Span) {
        if self.takes_position(callee) {
            let position = self.position(call).unwrap_or(self.build.constant(Kind::Pointer, 0));
            let alias = self.unit.alias(Memory::Control);
            self.build.store(self.own(Own::Position), position, alias);
        }
    }

    /// A C string, which may be null.
    pub(super) fn position(&self, span: Span) -> Option<Value<'c>> {
        let file = self.unit.sources.file(span.file);
        if file.is_library {
            return self.callers_position;
        }
        let (name, position) = self.unit.sources.reported(span);
        let text = format!("{name}:{}:{}", position.line, position.column + 1);
        let text = self.build.context.const_string(text.as_bytes(), true);
        let global = self.unit.private_global("", text.into(), true);
        global.set_linkage(Linkage::Private);
        global.set_unnamed_addr(true);
        Some(global.as_pointer_value().into())
    }
}
