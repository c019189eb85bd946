//! How much evaluating an expression needs of each name in it.
//!
//! ```text
//! fun () -> x      nothing yet           1 :: x      its address           f x      its contents
//! ```

use super::{Bound, is_function};
use crate::core::{Binding, Case, ConstructorId, Expr, ExprKind, Module, ModuleId, ModulePath};
use crate::core::{Origin, Packing, Path, Pattern, PatternKind, Statement};
use crate::source::Span;
use crate::typing::checker::Checker;
use crate::typing::declared::Immediacy;
use crate::typing::modules::deferred::Role;
use crate::typing::types::{Shape, Type};
use rustc_hash::FxHashMap;

/// How much evaluating an expression needs of a part of it, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// It is inside a function, so nothing is needed yet.
    Delayed,
    /// Its address is stored or dropped.
    Stored,
    /// It is the result.
    Returned,
    Inspected,
}

impl Mode {
    /// The mode of a part that has the mode `inner` within an expression that has this mode.
    fn then(self, inner: Mode) -> Mode {
        match (self, inner) {
            (Mode::Delayed | Mode::Inspected, _) | (Mode::Stored, Mode::Returned) => self,
            _ => inner,
        }
    }
}

/// The most demanding use of each name. A scope is visited before the value that it binds, whose
/// mode depends on how the scope uses it.
pub struct Uses<'a, 'c> {
    checker: &'a mut Checker<'c>,
    pub modes: FxHashMap<Bound, (Mode, Span)>,
    /// How many recursive values that are not functions enclose the walk, now and at the most.
    depth: usize,
    pub deepest: usize,
}

impl<'a, 'c> Uses<'a, 'c> {
    pub fn of(checker: &'a mut Checker<'c>, value: &Expr) -> Self {
        let mut uses = Self { checker, modes: FxHashMap::default(), depth: 0, deepest: 0 };
        uses.expr(value, Mode::Returned);
        uses
    }

    fn note(&mut self, bound: Bound, mode: Mode, span: Span) {
        let strongest = self.modes.entry(bound).or_insert((mode, span));
        if mode > strongest.0 {
            *strongest = (mode, span);
        }
    }

    fn expr(&mut self, expr: &Expr, mode: Mode) {
        use ExprKind::*;
        let (stored, inspected) = (mode.then(Mode::Stored), mode.then(Mode::Inspected));
        match &expr.kind {
            Variable(variable) => self.note(Bound::Value(*variable), mode, expr.span),
            Member(module, _) => match **module {
                // What `open struct` binds is as good as a variable.
                ModulePath::Local(id) if self.checker.is_unnamed(id) => {
                    self.path(module, mode, expr.span)
                }
                _ => self.path(module, inspected, expr.span),
            },
            Block(statements, last) => {
                self.expr(last, mode);
                self.statements(statements, mode, expr.span);
            }
            Match(matching) => {
                self.cases(&matching.cases, mode);
                self.cases(&matching.exception_cases, mode);
                let demands = matching.cases.iter().map(|case| self.demand(&case.pattern, mode));
                self.expr(&matching.scrutinee, demands.fold(stored, Mode::max));
            }
            Try(body, handlers) => {
                self.expr(body, mode);
                self.cases(handlers, mode);
            }
            If(test, yes, no) => {
                self.expr(test, inspected);
                no.iter().chain([yes]).for_each(|branch| self.expr(branch, mode));
            }
            While(test, body) => {
                self.expr(test, inspected);
                self.expr(body, stored);
            }
            For(looping) => {
                self.all([&looping.first, &looping.last], inspected);
                self.expr(&looping.body, stored);
            }
            Function(function) => self.expr(&function.body, mode.then(Mode::Delayed)),
            Array(elements) if elements.first().is_some_and(|it| self.may_be_float(it.ty)) => {
                self.all(elements, inspected);
            }
            Tuple(parts) | Array(parts) | List(parts) => self.all(parts, stored),
            Construct(id, fields) => {
                let field_mode = self.constructor(*id, mode, expr.span);
                self.all(fields, field_mode);
            }
            Slot(id) => _ = self.constructor(*id, mode, expr.span),
            Apply(function, arguments) => match self.checker.allocator(function) {
                Some(Role::Stores) => self.all(arguments, stored),
                Some(Role::Returns) => self.all(arguments, mode),
                _ => self.all([&**function].into_iter().chain(arguments), inspected),
            },
            Field(record, ..) | Copy(record, _) => self.expr(record, inspected),
            SetField(record, _, _, value) => self.all([&**record, value], inspected),
            Cast(inner) => self.expr(inner, mode),
            // Packing a module that exists already copies its members.
            Pack(module, _) => match **module {
                Module::Structure(..) | Module::Functor(..) => self.module(module, mode, expr.span),
                _ => self.module(module, inspected, expr.span),
            },
            Constant(_) | External(_) | AssertFailure => {}
        }
    }

    fn all<'e>(&mut self, parts: impl IntoIterator<Item = &'e Expr>, mode: Mode) {
        parts.into_iter().for_each(|part| self.expr(part, mode));
    }

    /// OCaml looks at the elements of such an array, to store them flat if they are floats.
    fn may_be_float(&mut self, element: Type) -> bool {
        let Some(ty) = self.checker.stored_type(element) else { return true };
        let path = match *self.checker.types.shape(ty) {
            Shape::Named(path, _) => path,
            ref shape => return matches!(shape, Shape::Variable(_) | Shape::Universal(_)),
        };
        let Some(declaration) = self.checker.type_declaration(path) else { return true };
        let is_hidden = declaration.is_abstract() && declaration.span.is_some();
        self.checker.is_float(ty) || is_hidden && declaration.immediacy == Immediacy::Unknown
    }

    /// The mode of the constructor's fields.
    fn constructor(&mut self, id: ConstructorId, mode: Mode, span: Span) -> Mode {
        let constructor = &self.checker.core_types().constructors[id];
        let packing = constructor.packing;
        if let Origin::Member(module, _) = constructor.origin.clone() {
            self.path(&module, mode.then(Mode::Inspected), span);
        }
        mode.then(match packing {
            Packing::Block | Packing::Transparent | Packing::Suspension => Mode::Stored,
            Packing::Unboxed => Mode::Returned,
            Packing::Floats => Mode::Inspected,
        })
    }

    fn cases(&mut self, cases: &[Case], mode: Mode) {
        for Case { guard, body, .. } in cases {
            self.all(guard, mode.then(Mode::Inspected));
            self.expr(body, mode);
        }
    }

    fn statements(&mut self, statements: &[Statement], mode: Mode, span: Span) {
        for statement in statements.iter().rev() {
            match statement {
                Statement::Eval(value) => self.expr(value, mode.then(Mode::Stored)),
                Statement::Let(it) => self.expr(&it.value, self.demand(&it.pattern, mode)),
                Statement::LetRec(group) => self.recursive_group(group, mode),
                Statement::Module(id, module) => self.module_binding(*id, module, mode, span),
                Statement::ModuleRec(group) => {
                    group.iter().for_each(|it| self.module_binding(it.id, &it.module, mode, span));
                }
                Statement::Types(_) | Statement::Extension(_) => {}
            }
        }
    }

    /// One value's uses can raise the demand on another, which is then visited again.
    fn recursive_group(&mut self, group: &[Binding], mode: Mode) {
        let mut visited = vec![None; group.len()];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (binding, visited) in group.iter().zip(&mut visited) {
                let demand = self.demand(&binding.pattern, mode);
                if visited.replace(demand) != Some(demand) {
                    let outer = self.depth;
                    self.depth += usize::from(!is_function(binding));
                    self.deepest = self.deepest.max(self.depth);
                    self.expr(&binding.value, demand);
                    (self.depth, has_changed) = (outer, true);
                }
            }
        }
    }

    fn module_binding(&mut self, id: ModuleId, module: &Module, mode: Mode, span: Span) {
        let demand = self.demand_on(Bound::Module(id), mode);
        match module {
            _ if !self.checker.is_unnamed(id) => self.module(module, demand, span),
            Module::Structure(statements, exports) => {
                for value in exports.values.values() {
                    if let &Path::Local(variable) = value {
                        self.note(Bound::Value(variable), demand, span);
                    }
                }
                self.statements(statements, mode, span);
            }
            _ => self.module(module, mode.then(Mode::Inspected), span),
        }
    }

    fn module(&mut self, module: &Module, mode: Mode, span: Span) {
        match module {
            Module::Path(path) => self.path(path, mode, span),
            Module::Structure(statements, _) => self.statements(statements, mode, span),
            Module::Functor(_, body) => self.module(body, mode.then(Mode::Delayed), span),
            Module::Apply(functor, argument) => {
                self.module(functor, mode.then(Mode::Inspected), span);
                self.module(argument, mode.then(Mode::Inspected), span);
            }
            Module::Unpack(value, _) => self.expr(value, mode),
        }
    }

    fn path(&mut self, path: &ModulePath, mode: Mode, span: Span) {
        match path {
            ModulePath::Local(id) => self.note(Bound::Module(*id), mode, span),
            ModulePath::Member(outer, _) => self.path(outer, mode.then(Mode::Inspected), span),
            ModulePath::Apply(..) => {}
        }
    }

    /// The mode of a value that is matched against `pattern`, whose scope has been visited.
    fn demand(&self, pattern: &Pattern, mode: Mode) -> Mode {
        match &pattern.kind {
            PatternKind::Any => mode.then(Mode::Stored),
            PatternKind::Variable(variable) => self.demand_on(Bound::Value(*variable), mode),
            PatternKind::Alias(inner, variable) => {
                self.demand(inner, mode).max(self.demand_on(Bound::Value(*variable), mode))
            }
            PatternKind::Or(choices) => {
                choices.iter().map(|it| self.demand(it, mode)).fold(Mode::Delayed, Mode::max)
            }
            _ => mode.then(Mode::Inspected),
        }
    }

    fn demand_on(&self, bound: Bound, mode: Mode) -> Mode {
        let stored = mode.then(Mode::Stored);
        self.modes.get(&bound).map_or(stored, |(used, _)| stored.max(*used))
    }
}
