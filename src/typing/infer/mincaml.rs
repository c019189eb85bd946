//! The names that MinCaml's programs have and OCaml's do not.
//!
//! What two kinds of them mean depends on types that are known only when inference ends. Each such
//! use is a variable of its own, which is defined at that time.

use super::build::plain_let;
use crate::core::{Expr, ExprKind, External, IMPLICIT_PREFIX, Statement, VariableId};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use crate::syntax::ast::Label;
use crate::typing::checker::Checker;
use crate::typing::env::{Entry, Namespace};
use crate::typing::errors::{Problem, Reason, Result, Subject};
use crate::typing::types::{OUTERMOST, Shape, Type};
use std::rc::Rc;

/// How `print_char` is typed. To let it take an `int` leaves a variable unsolved until the end,
/// which a class, for one, would refuse. So that is only ever a second attempt.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Ocaml,
    /// The same, once something has been met that MinCaml would type otherwise.
    Doubtful,
    Mincaml,
}

/// A failure of `check` comes with [`Checker::may_be_mincaml`].
pub fn as_ocaml_or_mincaml<T>(
    mut check: impl FnMut(Dialect) -> std::result::Result<T, (Diagnostic, bool)>,
) -> std::result::Result<T, Diagnostic> {
    match check(Dialect::Ocaml) {
        Err((as_ocaml, true)) => check(Dialect::Mincaml).map_err(|(as_mincaml, _)| {
            // The reading that gets further is more likely to be the one that was meant.
            std::cmp::max_by_key(as_mincaml, as_ocaml, |it| (it.place().file, it.place().start))
        }),
        outcome => outcome.map_err(|(error, _)| error),
    }
}

pub struct LateUse {
    variable: VariableId,
    meaning: Late,
}

enum Late {
    /// `print_char` takes a `char` or an `int`.
    PrintChar { original: ExprKind, parameter: Type },
    /// An unbound variable is defined in C.
    External(Name),
}

impl Checker<'_> {
    /// Whether, after an error, a second attempt could end otherwise.
    pub fn may_be_mincaml(&self) -> bool {
        self.inference.dialect == Dialect::Doubtful && !self.types.fuel.is_spent()
    }

    /// A name that is otherwise unbound may be in an earlier file, in MinCaml's library, or in C.
    pub(super) fn mincaml_value(&mut self, name: &Name, span: Span) -> Result<Option<Expr>> {
        for earlier in self.modules.units.earlier_values.clone().iter().rev() {
            if let Some(Entry::Value(value, access)) = self.find(earlier, Namespace::Value, name) {
                return self.use_value(name, &value, &access, span).map(Some);
            }
        }
        let value = self.library_value("MiniMLRuntime", name, span)?;
        if value.is_some() || !self.options.implicit_externals {
            return Ok(value);
        }
        let known = self.inference.implicit_externals.entry(name.clone());
        let ty = *known.or_insert_with(|| self.types.variable(OUTERMOST));
        Ok(Some(self.late_use(Late::External(name.clone()), name, ty, span)))
    }

    fn late_use(&mut self, meaning: Late, name: &str, ty: Type, span: Span) -> Expr {
        let variable = self.new_variable(name, ty, span);
        self.inference.late_uses.push(LateUse { variable, meaning });
        self.read(variable, span)
    }

    pub(super) fn lenient_print_char(&mut self, print_char: Expr) -> Expr {
        if self.inference.dialect != Dialect::Mincaml {
            self.inference.dialect = Dialect::Doubtful;
            return print_char;
        }
        // MinCaml has no GADTs, and a type that an equation makes `char` could not be kept till later.
        match self.expanded_shape(print_char.ty) {
            Shape::Arrow(_, [character, unit])
                if self.context.equations.is_empty() && self.is_predefined(character, "char") =>
            {
                let parameter = self.types.variable(OUTERMOST);
                let ty = self.arrow_type(Label::None, parameter, unit);
                let meaning = Late::PrintChar { original: print_char.kind, parameter };
                self.late_use(meaning, "print_char", ty, print_char.span)
            }
            _ => print_char,
        }
    }

    /// The definitions of the variables that stand for late uses.
    pub(super) fn settle_late_uses(&mut self) -> Result<Vec<Statement>> {
        let mut definitions = Vec::new();
        for LateUse { variable, meaning } in std::mem::take(&mut self.inference.late_uses) {
            let (ty, span) = (self.variables[variable].ty, self.binders[variable]);
            let kind = match meaning {
                Late::PrintChar { parameter, .. } if self.is_predefined(parameter, "int") => {
                    self.library_expr("MiniMLRuntime", "print_byte", span)?.kind
                }
                Late::PrintChar { original, parameter } => {
                    let site = self.types.origin(parameter).unwrap_or(span);
                    let expected =
                        Reason::Argument { function: span, position: 0 }.expects(self.char_type());
                    self.require(Subject::Expression, site, parameter, expected)?;
                    original
                }
                Late::External(name) => self.settle_external(name, ty, span)?,
            };
            definitions.push(plain_let(self.binder(variable, span), Expr { kind, ty, span }, span));
        }
        Ok(definitions)
    }

    fn settle_external(&mut self, name: Name, ty: Type, span: Span) -> Result<ExprKind> {
        let arity = self.known_labels(ty).0.len();
        if arity == 0 && !self.is_predefined(ty, "array") {
            return Err(Problem::ImplicitExternal(name).at(span));
        }
        for variable in self.types.free_variables(&[ty]) {
            let int = self.int_type();
            self.types.link(variable, int);
        }
        let symbol = format!("{IMPLICIT_PREFIX}{name}");
        let external = Rc::new(External::primitive(&symbol, arity, span));
        self.externals.push(external.clone());
        Ok(ExprKind::External(external))
    }
}
