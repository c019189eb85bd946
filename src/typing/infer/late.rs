//! Uses of variables whose meaning depends on types that are known only when inference ends.
//!
//! Each is first a variable of its own, which nothing binds, and is replaced at the end.

use super::alias::LooseAlias;
use crate::source::{Name, Span};
use crate::syntax::ast::Label;
use crate::typing::checker::Checker;
use crate::typing::errors::{Problem, Reason, Result, Subject};
use crate::typing::tree::{
    Case, Expr, ExprKind, External, IMPLICIT_PREFIX, Purity, Statement, VariableId,
};
use crate::typing::types::{OUTERMOST, Shape, Type};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// What each placeholder stands for.
pub type Settled = FxHashMap<VariableId, ExprKind>;

pub struct LateUse {
    placeholder: VariableId,
    meaning: Late,
}

pub enum Late {
    Alias(Rc<LooseAlias>),
    /// MinCaml's `print_char` takes a `char` or an `int`.
    PrintChar {
        original: ExprKind,
        parameter: Type,
    },
    /// MinCaml takes an unbound variable to be defined in C.
    External(Name),
}

impl Checker<'_> {
    pub(super) fn late_use(&mut self, meaning: Late, ty: Type, span: Span) -> Expr {
        let placeholder = self.new_variable("", ty, span);
        self.late_uses.push(LateUse { placeholder, meaning });
        self.read(placeholder, span)
    }

    pub(super) fn lenient_print_char(&mut self, print_char: Expr) -> Expr {
        let Shape::Arrow(_, [character, unit]) = self.types.expanded_shape(print_char.ty) else {
            return print_char;
        };
        if !self.types.same_head(character, self.predefined.char) {
            return print_char;
        }
        let parameter = self.types.variable(OUTERMOST);
        let ty = self.types.arrow(Label::None, parameter, unit);
        self.late_use(Late::PrintChar { original: print_char.kind, parameter }, ty, print_char.span)
    }

    pub(super) fn implicit_external(&mut self, name: &Name, span: Span) -> Expr {
        let known = self.units.implicit_externals.entry(name.clone());
        let ty = *known.or_insert_with(|| self.types.variable(OUTERMOST));
        self.late_use(Late::External(name.clone()), ty, span)
    }

    pub fn settle_late_uses(&mut self) -> Result<Settled> {
        let mut settled = FxHashMap::default();
        // Settling one may check more of the library, which may add others.
        while !self.late_uses.is_empty() {
            for LateUse { placeholder, meaning } in std::mem::take(&mut self.late_uses) {
                let (ty, span) = (self.variables[placeholder].ty, self.binders[placeholder]);
                let kind = match meaning {
                    Late::Alias(alias) => self.settle_alias(&alias, ty, span),
                    Late::PrintChar { parameter, .. }
                        if self.types.same_head(parameter, self.predefined.int) =>
                    {
                        self.library_expr("MiniMLRuntime", "print_byte", span)?.kind
                    }
                    Late::PrintChar { original, parameter } => {
                        let reason = Reason::Argument { function: span, position: 0 };
                        let site = self.types.origin(parameter).unwrap_or(span);
                        let expected = reason.expects(self.predefined.char);
                        self.require(Subject::Expression, site, parameter, expected)?;
                        original
                    }
                    Late::External(name) => self.settle_external(name, ty, span)?,
                };
                settled.insert(placeholder, kind);
            }
        }
        Ok(settled)
    }

    fn settle_external(&mut self, name: Name, ty: Type, span: Span) -> Result<ExprKind> {
        let (arity, expanded) = (self.known_labels(ty).0.len(), self.types.expand(ty));
        if arity == 0 && self.types.head(expanded) != Some(self.predefined.array) {
            return Err(Problem::ImplicitExternal(name).at(span));
        }
        for part in self.types.reachable(&[ty]) {
            if self.types.is_unknown(part) {
                self.types.nodes[part].link.set(Some(self.predefined.int));
            }
        }
        let symbol = format!("{IMPLICIT_PREFIX}{name}").into();
        let external = Rc::new(External { symbol, arity, purity: Purity::Impure, span });
        self.externals.push(external.clone());
        Ok(ExprKind::External(external))
    }
}

pub fn replace_in_statements(statements: &mut [Statement], settled: &mut Settled) {
    for statement in statements {
        match statement {
            Statement::Eval(expr) => replace(expr, settled),
            Statement::Let(binding) => replace(&mut binding.value, settled),
            Statement::LetRec(bindings) => {
                bindings.iter_mut().for_each(|it| replace(&mut it.value, settled))
            }
            Statement::LocalException(_) => {}
        }
    }
}

/// Puts in place what each placeholder for a late use has turned out to mean.
fn replace(expr: &mut Expr, settled: &mut Settled) {
    fn parts(cases: &mut [Case]) -> impl Iterator<Item = &mut Expr> {
        cases.iter_mut().flat_map(|case| case.guard.iter_mut().chain([&mut case.body]))
    }
    if settled.is_empty() {
        return;
    }
    let children: Vec<&mut Expr> = match &mut expr.kind {
        ExprKind::Variable(variable) => {
            if let Some(kind) = settled.remove(variable) {
                expr.kind = kind;
            }
            return;
        }
        ExprKind::Constant(_) | ExprKind::External(_) | ExprKind::AssertFailure => return,
        ExprKind::Block(statements, last) => {
            replace_in_statements(statements, settled);
            vec![last]
        }
        ExprKind::Function(function) => vec![&mut function.body],
        ExprKind::Apply(function, arguments) => {
            arguments.iter_mut().chain([&mut **function]).collect()
        }
        ExprKind::Match(it) => parts(&mut it.cases)
            .chain(parts(&mut it.exception_cases))
            .chain([&mut it.scrutinee])
            .collect(),
        ExprKind::Try(body, cases) => parts(cases).chain([&mut **body]).collect(),
        ExprKind::If(condition, then, otherwise) => {
            [condition, then].into_iter().chain(otherwise).map(Box::as_mut).collect()
        }
        ExprKind::While(first, second) | ExprKind::SetField(first, _, _, second) => {
            vec![first, second]
        }
        ExprKind::For(it) => vec![&mut it.first, &mut it.last, &mut it.body],
        ExprKind::Tuple(all)
        | ExprKind::Array(all)
        | ExprKind::List(all)
        | ExprKind::Construct(_, all) => all.iter_mut().collect(),
        ExprKind::Field(record, ..) => vec![record],
    };
    children.into_iter().for_each(|child| replace(child, settled));
}
