//! Rejects a `let rec` that would look at a value before it is built.
//!
//! ```text
//! let rec ones = 1 :: ones               accepted: `ones` is only stored
//! let rec s = lazy (next s)              accepted: `s` is needed only later
//! let rec n = n + 1                      rejected: `n` is inspected
//! let rec f = if c then g else fun x -> f x     rejected: the size of `f` is not known in advance
//! ```
//!
//! The rules are those of Reynaud, Scherer and Yallop, "A practical mode system for recursive
//! definitions" (2021), which OCaml follows.

use super::tree::{
    Binding, Case, Expr, ExprKind, Pattern, PatternKind, Program, Statement, VariableId,
};
use super::walk::{Node, walk};
use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each recursive value is walked in full, so how deeply they nest is bounded.
const MAX_NESTED_VALUES: usize = 100;

pub fn check(program: &Program, sources: &Sources) -> Result<(), Diagnostic> {
    let allocators = allocators(program, sources);
    let mut checker = Checker { program, allocators, enclosing: Vec::new() };
    let mut result = Ok(());
    walk(&program.statements, &mut |node| {
        if let (Node::Statement(Statement::LetRec(group)), Ok(())) = (node, &result) {
            result = checker.check_group(group);
        }
    });
    result
}

/// `ref` and the function behind `lazy`, which the language treats as constructors.
fn allocators(program: &Program, sources: &Sources) -> Vec<VariableId> {
    let allocator = |statement: &Statement| {
        let Statement::Let(binding) = statement else { return None };
        let variable = binding.variable()?;
        let file = match program.variables[variable].name.as_str() {
            "ref" => "stdlib.ml",
            "make" | "from_val" => "mlc_lazy.ml",
            _ => return None,
        };
        sources.file(binding.span.file).name.ends_with(file).then_some(variable)
    };
    program.library.iter().filter_map(allocator).collect()
}

/// How much evaluating an expression needs of a part of it, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mode {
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

struct Checker<'a> {
    program: &'a Program,
    allocators: Vec<VariableId>,
    /// The recursive values around the one that is being checked.
    enclosing: Vec<Span>,
}

impl Checker<'_> {
    fn check_group(&mut self, group: &[Binding]) -> Result<(), Diagnostic> {
        let members: FxHashSet<_> = group.iter().filter_map(Binding::variable).collect();
        for Binding { value, .. } in group {
            if matches!(value.kind, ExprKind::Function(_)) {
                continue;
            }
            self.enter(value.span)?;
            let mut uses = Uses { checker: self, modes: FxHashMap::default() };
            uses.expr(value, Mode::Returned);
            let of_members = uses.modes.iter().filter(|(variable, _)| members.contains(variable));
            let worst =
                of_members.max_by_key(|(_, (mode, span))| (*mode, std::cmp::Reverse(span.start)));
            let Some((&variable, &(mode, span))) = worst else { continue };
            let name = &self.program.variables[variable].name;
            if mode > Mode::Stored {
                let message = format!("`{name}` is needed before `let rec` has built it");
                return Err(Diagnostic::error(message, value.span, "this is evaluated at once")
                    .with_label(span, format!("it needs `{name}` here"))
                    .with_help(
                        "use it only inside a function or `lazy`, or store it in a constructor",
                    ));
            }
            if !self.has_known_size(value, &mut FxHashSet::default()) {
                let message = "`let rec` cannot build a value in this way";
                let label = "its form is known only once it has run";
                let help = "add a parameter, or start it with a constructor or `lazy`";
                return Err(Diagnostic::error(message, value.span, label)
                    .with_label(span, format!("but it mentions `{name}`"))
                    .with_help(help));
            }
        }
        Ok(())
    }

    fn enter(&mut self, value: Span) -> Result<(), Diagnostic> {
        self.enclosing.retain(|outer| {
            outer.file == value.file && outer.start < value.start && value.end <= outer.end
        });
        self.enclosing.push(value);
        if self.enclosing.len() > MAX_NESTED_VALUES {
            let message = format!("recursive values are nested more than {MAX_NESTED_VALUES} deep");
            return Err(Diagnostic::error(message, value, ""));
        }
        Ok(())
    }

    fn is_allocator(&self, function: &Expr) -> bool {
        matches!(&function.kind, ExprKind::Variable(variable) if self.allocators.contains(variable))
    }

    /// Whether room for the value can be set aside before it is evaluated. `sized` gathers the
    /// local variables of which that is true.
    fn has_known_size(&self, value: &Expr, sized: &mut FxHashSet<VariableId>) -> bool {
        use ExprKind::*;
        match &value.kind {
            Variable(variable) => sized.contains(variable),
            Apply(function, _) => self.is_allocator(function),
            Block(statements, last) => {
                for binding in statements.iter().flat_map(Statement::bindings) {
                    if let Some(variable) = binding.variable()
                        && self.has_known_size(&binding.value, sized)
                    {
                        sized.insert(variable);
                    }
                }
                self.has_known_size(last, sized)
            }
            Constant(_) | Function(_) | Tuple(_) | Array(_) | List(_) | Construct(..) => true,
            While(..) | For(_) | SetField(..) => true,
            External(_) | Match(_) | Try(..) | If(..) | Field(..) | AssertFailure => false,
        }
    }
}

/// The most demanding use of each variable. A scope is visited before the value that it binds,
/// whose mode depends on how the scope uses it.
struct Uses<'a> {
    checker: &'a Checker<'a>,
    modes: FxHashMap<VariableId, (Mode, Span)>,
}

impl Uses<'_> {
    fn expr(&mut self, expr: &Expr, mode: Mode) {
        use ExprKind::*;
        match &expr.kind {
            Variable(variable) => {
                let strongest = self.modes.entry(*variable).or_insert((mode, expr.span));
                if mode > strongest.0 {
                    *strongest = (mode, expr.span);
                }
            }
            Block(statements, last) => {
                self.expr(last, mode);
                for statement in statements.iter().rev() {
                    let patterns = statement.bindings().iter().map(|binding| &binding.pattern);
                    let demand = self.demand(patterns, mode);
                    statement.for_each_child(&mut |value| self.expr(value, demand));
                }
            }
            Match(matching) => {
                self.cases(&matching.cases, mode);
                self.cases(&matching.exception_cases, mode);
                let demand = self.demand(matching.cases.iter().map(|case| &case.pattern), mode);
                self.expr(&matching.scrutinee, demand);
            }
            Try(body, handlers) => {
                self.expr(body, mode);
                self.cases(handlers, mode);
            }
            If(test, yes, no) => {
                self.expr(test, mode.then(Mode::Inspected));
                no.iter().chain([yes]).for_each(|branch| self.expr(branch, mode));
            }
            While(test, body) => {
                self.expr(test, mode.then(Mode::Inspected));
                self.expr(body, mode.then(Mode::Stored));
            }
            For(looping) => {
                self.expr(&looping.first, mode.then(Mode::Inspected));
                self.expr(&looping.last, mode.then(Mode::Inspected));
                self.expr(&looping.body, mode.then(Mode::Stored));
            }
            Function(_) => self.children(expr, mode.then(Mode::Delayed)),
            Tuple(_) | Array(_) | List(_) | Construct(..) => {
                self.children(expr, mode.then(Mode::Stored))
            }
            Apply(function, _) if self.checker.is_allocator(function) => {
                self.children(expr, mode.then(Mode::Stored))
            }
            Apply(..) | Field(..) | SetField(..) => self.children(expr, mode.then(Mode::Inspected)),
            Constant(_) | External(_) | AssertFailure => {}
        }
    }

    fn children(&mut self, expr: &Expr, mode: Mode) {
        expr.for_each_child(&mut |child| self.expr(child, mode));
    }

    fn cases(&mut self, cases: &[Case], mode: Mode) {
        for Case { guard, body, .. } in cases {
            guard.iter().for_each(|guard| self.expr(guard, mode.then(Mode::Inspected)));
            self.expr(body, mode);
        }
    }

    /// The mode of a value that is matched against `patterns`, whose scopes have been visited.
    fn demand<'p>(&self, patterns: impl IntoIterator<Item = &'p Pattern>, mode: Mode) -> Mode {
        let stored = mode.then(Mode::Stored);
        let of_variable = |variable| self.modes.get(variable).map_or(stored, |(mode, _)| *mode);
        let demands = patterns.into_iter().map(|pattern| match &pattern.kind {
            PatternKind::Any => stored,
            PatternKind::Variable(variable) => of_variable(variable),
            PatternKind::Alias(inner, variable) => {
                self.demand([&**inner], mode).max(of_variable(variable))
            }
            _ => mode.then(Mode::Inspected),
        });
        demands.fold(stored, Mode::max)
    }
}
