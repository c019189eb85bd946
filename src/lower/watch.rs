//! Marks what a debugger should see of the user's code, so that no pass removes it.
//!
//! ```text
//! let f n =                    let f (n) =
//!   let step = 2 in      =>      let n' = watch n in
//!   n                            let step = watch 2 in
//!                                watch (); return n
//! ```

use super::Lowerer;
use crate::ir::{Atom, Build, FunctionId, Kind, Op, Watch};
use crate::source::Name;

impl Lowerer<'_> {
    fn is_watching(&self) -> bool {
        self.options.watches && !self.is_library(self.cursor.span)
    }

    /// Shows `value` under `name` from here to the end of the block, if it is a number.
    pub(super) fn watch(&mut self, name: &Name, value: &[Atom], watch: Watch) {
        if let &[atom] = value
            && let kind = self.program.kind(atom)
            && kind != Kind::Pointer
            && self.is_watching()
            && !name.is_empty()
        {
            let shown = self.value(Op::Watch(watch), &[atom], kind);
            self.program.variables[shown.var().expect("a result is a variable")].name =
                name.clone();
        }
    }

    /// Gives the current line some code, on which a breakpoint can stop.
    pub(super) fn watch_line(&mut self) {
        if self.is_watching() {
            self.effect(Op::Watch(Watch::Line), &[]);
        }
    }

    /// Shows the outer variables that a finished function uses, from its start.
    pub(super) fn watch_captures(&mut self, id: FunctionId) {
        if !self.is_watching() {
            return;
        }
        let captured: Vec<_> = super::lift::free_variables(&self.program.functions[id]).collect();
        let (watches, ()) = self.aside(|this| {
            for var in captured {
                let name = this.program.variables[var].name.clone();
                this.watch(&name, &[Atom::Var(var)], Watch::Capture);
            }
        });
        self.program.functions[id].body.statements.splice(0..0, watches);
    }
}
