//! The value restriction: whether evaluating an expression could create mutable state that its
//! result keeps. Only if it could not are all the variables of its type generalised.

use crate::core::{Expr, ExprKind, Module, Statement};
use crate::source::Span;
use crate::typing::checker::Checker;

impl Checker<'_> {
    /// Says whether the expression at `span` is nonexpansive, whatever it was translated to.
    pub fn judge(&mut self, span: Span, is_nonexpansive: bool) {
        self.inference.verdicts.insert(span, is_nonexpansive);
    }

    pub fn is_nonexpansive(&self, expr: &Expr) -> bool {
        use ExprKind::*;
        if let Apply(..) | Block(..) = expr.kind
            && let Some(&verdict) = self.inference.verdicts.get(&expr.span)
        {
            return verdict;
        }
        let all = |exprs: &[Expr]| exprs.iter().all(|expr| self.is_nonexpansive(expr));
        match &expr.kind {
            Constant(_) | Variable(_) | Member(..) | External(_) | Function(_) | AssertFailure => {
                true
            }
            Tuple(parts) | List(parts) => all(parts),
            Array(elements) => elements.is_empty(),
            Construct(id, fields) => {
                self.core_types().constructors[*id].fields.iter().all(|it| !it.mutable)
                    && all(fields)
            }
            Field(inner, ..) | Cast(inner) => self.is_nonexpansive(inner),
            If(_, then, otherwise) => {
                [then].into_iter().chain(otherwise).all(|it| self.is_nonexpansive(it))
            }
            Match(matching) => {
                let parts =
                    matching.cases.iter().flat_map(|case| case.guard.iter().chain([&case.body]));
                matching.exception_cases.is_empty()
                    && parts.chain([&matching.scrutinee]).all(|part| self.is_nonexpansive(part))
            }
            Block(statements, last) => {
                self.are_nonexpansive(statements) && self.is_nonexpansive(last)
            }
            Apply(function, arguments) => {
                let raises =
                    |symbol: &str| matches!(symbol, "%raise" | "%reraise" | "%raise_notrace");
                matches!(&function.kind, External(it) if raises(&it.symbol)) && all(arguments)
            }
            Pack(module, _) => self.is_nonexpansive_module(module),
            Try(..) | While(..) | For(_) | SetField(..) | Copy(..) | Slot(_) => false,
        }
    }

    fn are_nonexpansive(&self, statements: &[Statement]) -> bool {
        statements.iter().all(|statement| match statement {
            Statement::Eval(_) | Statement::Types(_) => true,
            Statement::Let(binding) => self.is_nonexpansive(&binding.value),
            Statement::LetRec(bindings) => {
                bindings.iter().all(|it| self.is_nonexpansive(&it.value))
            }
            Statement::Extension(_) => false,
            Statement::Module(_, module) => self.is_nonexpansive_module(module),
            Statement::ModuleRec(group) => {
                group.iter().all(|it| self.is_nonexpansive_module(&it.module))
            }
        })
    }

    fn is_nonexpansive_module(&self, module: &Module) -> bool {
        match module {
            Module::Path(_) | Module::Functor(..) => true,
            Module::Structure(statements, _) => self.are_nonexpansive(statements),
            Module::Unpack(package, _) => self.is_nonexpansive(package),
            Module::Apply(..) => false,
        }
    }

    /// Applies the value restriction to `value`, which has been checked at a deeper level.
    pub(super) fn restrict(&mut self, value: &Expr, ty: crate::core::Type) {
        let is_nonexpansive = self.is_nonexpansive(value);
        if let ExprKind::Block(..) = value.kind {
            // An enclosing `let` will ask again.
            self.judge(value.span, is_nonexpansive);
        }
        if !is_nonexpansive {
            self.lower_contravariant(ty);
        }
    }
}
