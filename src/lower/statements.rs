//! `let`, and what each variable stands for.
//!
//! A function that `let` binds needs no code there: each mention makes its closure anew, and the
//! simplifier then turns most of them into direct calls.

use super::Lowerer;
use super::tail_mod_cons::Round;
use crate::core::{Binding, ConstructorId, Expr, ExprKind, Statement, VariableId};
use crate::ir::{self, Atom, Atoms, Build, FunctionId, Groups, Kind, Op, ShapeId};
use crate::specialise::Program;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

#[derive(Clone)]
pub enum Meaning {
    Value(Atoms),
    /// A value of a `let rec`, read from this block because its users may be made before it is.
    Cell(Atom, ShapeId),
}

impl Meaning {
    fn atoms(&self) -> &[Atom] {
        match self {
            Self::Value(value) => value,
            Self::Cell(cell, _) => std::slice::from_ref(cell),
        }
    }
}

/// A function that `let` binds.
#[derive(Clone)]
pub struct Named<'a> {
    pub code: &'a Expr,
    groups: Groups,
    /// One for each [`Round`] that it has.
    versions: Vec<FunctionId>,
}

pub struct Scope<'a> {
    /// A function has a meaning too if `==` may see its closure.
    meanings: IndexVec<VariableId, Option<Meaning>>,
    pub functions: FxHashMap<VariableId, Named<'a>>,
    /// Whether each variable is mentioned other than to be called.
    is_passed: IndexVec<VariableId, bool>,
    /// The number that tells each run of `let exception` from the others.
    pub slots: FxHashMap<ConstructorId, Atom>,
    pub slot_counter: Option<(Atom, ShapeId)>,
    /// The IR's variables that hold each variable of the source.
    bound: Vec<(VariableId, ir::Var)>,
}

impl Scope<'_> {
    pub fn new(source: &Program) -> Self {
        let mut is_passed = index_vec::index_vec![false; source.variables.len()];
        for statement in source.library.iter().chain(&source.statements) {
            statement.for_each_child(&mut |expr| mark_passed(expr, &mut is_passed));
        }
        let meanings = index_vec::index_vec![None; source.variables.len()];
        let (functions, slots, slot_counter, bound) = Default::default();
        Self { meanings, functions, is_passed, slots, slot_counter, bound }
    }

    pub fn bind(&mut self, variable: VariableId, meaning: Meaning) {
        self.bound.extend(meaning.atoms().iter().filter_map(|atom| Some((variable, atom.var()?))));
        self.meanings[variable] = Some(meaning);
    }

    /// What holds a variable's value. A function may need nothing.
    pub fn atoms_of(&self, variable: VariableId) -> &[Atom] {
        self.meanings[variable].as_ref().map_or(&[], Meaning::atoms)
    }

    /// The variables that an expression binds, and that no structure does.
    pub fn locals(&self, source: &Program) -> FxHashSet<ir::Var> {
        let statements = source.library.iter().chain(&source.statements);
        let bindings = statements.flat_map(|statement| statement.bindings());
        let in_structures: FxHashSet<_> = bindings.flat_map(|it| it.pattern.variables()).collect();
        let mut locals: FxHashSet<_> = self.bound.iter().map(|&(_, var)| var).collect();
        for (_, var) in self.bound.iter().filter(|(variable, _)| in_structures.contains(variable)) {
            locals.remove(var);
        }
        locals
    }
}

fn mark_passed(expr: &Expr, is_passed: &mut IndexVec<VariableId, bool>) {
    match &expr.kind {
        &ExprKind::Variable(variable) => is_passed[variable] = true,
        ExprKind::Apply(function, arguments) if matches!(function.kind, ExprKind::Variable(_)) => {
            arguments.iter().for_each(|argument| mark_passed(argument, is_passed))
        }
        _ => expr.for_each_child(&mut |child| mark_passed(child, is_passed)),
    }
}

/// The variable of a binding, if its value is a function that is written out.
pub fn function_name(binding: &Binding) -> Option<VariableId> {
    binding.variable().filter(|_| matches!(binding.value.kind, ExprKind::Function(_)))
}

impl<'a> Lowerer<'a> {
    pub(super) fn statement(&mut self, statement: &'a Statement) {
        self.declare_functions(statement);
        self.run(statement);
        self.define_functions(statement);
    }

    /// The library's functions may mention what comes after them.
    pub(super) fn library(&mut self, statements: &'a [Statement]) {
        statements.iter().for_each(|statement| self.declare_functions(statement));
        statements.iter().for_each(|statement| self.run(statement));
        statements.iter().for_each(|statement| self.define_functions(statement));
    }

    fn declare_functions(&mut self, statement: &'a Statement) {
        for binding in statement.bindings() {
            let Some(variable) = function_name(binding) else { continue };
            let (name, code) = (&self.source.variables[variable].name, &binding.value);
            let (first, groups) = self.declare_function(name.clone(), code);
            let mut versions = vec![first];
            if self.program.functions[first].is_tail_mod_cons {
                versions.push(self.declare_function(name.clone(), code).0);
            }
            self.scope.functions.insert(variable, Named { code, groups, versions });
        }
    }

    fn define_functions(&mut self, statement: &'a Statement) {
        for variable in statement.bindings().iter().filter_map(function_name) {
            let Named { code, versions, .. } = self.scope.functions[&variable].clone();
            for (id, round) in versions.into_iter().zip([Round::First, Round::Later]) {
                self.define_function(id, code, round);
            }
        }
    }

    fn run(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Eval(expr) => _ = self.evaluate(expr),
            Statement::Let(binding) => match function_name(binding) {
                Some(variable) if self.is_made_once(variable) => {
                    let closure = self.unique_closure(variable);
                    self.scope.bind(variable, Meaning::Value(closure));
                }
                Some(_) => {}
                None => {
                    let value = self.evaluate(&binding.value);
                    self.at(binding.span, |this| {
                        this.bind_pattern(&binding.pattern, value, binding.span)
                    });
                }
            },
            Statement::LetRec(bindings) => self.recursive_values(bindings),
            &Statement::Extension(case) => self.declare_local_extension(case),
            _ => unreachable!("specialisation leaves no modules or types"),
        }
    }

    /// Whether a function's closure must be the same object at every mention.
    pub(super) fn is_made_once(&self, function: VariableId) -> bool {
        self.scope.is_passed[function] && self.grounds.has_identity(self.type_of(function))
    }

    pub(super) fn unique_closure(&mut self, function: VariableId) -> Atoms {
        let closure = self.callee(function, Round::First);
        smallvec![self.hide_closure(closure)]
    }

    pub(super) fn variable(&mut self, variable: VariableId) -> Atoms {
        self.watches.note_mention(variable);
        match self.scope.meanings[variable].clone() {
            Some(Meaning::Value(value)) => value,
            Some(Meaning::Cell(cell, shape)) => self.load_all(shape, cell),
            None if self.scope.functions.contains_key(&variable) => {
                smallvec![self.callee(variable, Round::First)]
            }
            None => panic!("`{}` is used before it is bound", self.source.variables[variable].name),
        }
    }

    /// A variable's closure, for a call. No one can tell whether that is a copy.
    pub(super) fn callee(&mut self, variable: VariableId, round: Round) -> Atom {
        let Some(Named { groups, versions, .. }) = self.scope.functions.get(&variable) else {
            return self.variable(variable)[0];
        };
        let closure = Op::Closure(versions[round as usize], groups.clone());
        self.value(closure, &[], Kind::Pointer)
    }
}
