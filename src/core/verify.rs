//! Checks what specialisation relies on. A fault here is one of the type checker's.
//!
//! - Each variable and module is bound in one place, and is mentioned only where it is in scope.
//!   The library is one scope, whatever its order.
//! - A constructor has one argument for each field, and only a mutable field is written.
//! - The alternatives of an or-pattern bind the same variables, and `let rec` binds plain ones.
//! - A function, a tuple and a constant have a type of their own form, or an unknown one.
//! - A named type has as many arguments as its declaration has parameters.

use super::*;
use rustc_hash::FxHashSet;

type Verdict = Result<(), String>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Binder {
    Variable(VariableId),
    Module(ModuleId),
}

struct Verifier<'a> {
    program: &'a Program,
    bound: FxHashSet<Binder>,
    in_scope: FxHashSet<Binder>,
    /// What is in scope, innermost last.
    stack: Vec<Binder>,
}

pub fn verify(program: &Program) -> Verdict {
    for form in &program.types.forms {
        if let Form::Named(Path::Local(id), arguments) = form
            && let declaration = &program.types.declarations[*id]
            && declaration.parameters.len() != arguments.len()
        {
            return Err(format!(
                "the type `{}` has {} arguments",
                declaration.name,
                arguments.len()
            ));
        }
    }
    let (bound, in_scope, stack) = Default::default();
    let mut verifier = Verifier { program, bound, in_scope, stack };
    for statement in &program.library {
        verifier.in_scope.extend(binders(statement));
    }
    program.library.iter().chain(&program.statements).try_for_each(|it| verifier.statement(it))
}

fn binders(statement: &Statement) -> Vec<Binder> {
    match statement {
        Statement::Module(id, _) => vec![Binder::Module(*id)],
        Statement::ModuleRec(group) => group.iter().map(|it| Binder::Module(it.id)).collect(),
        _ => statement
            .bindings()
            .iter()
            .flat_map(|it| it.pattern.variables())
            .map(Binder::Variable)
            .collect(),
    }
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(fault()) }
}

impl Verifier<'_> {
    fn name(&self, binder: Binder) -> &str {
        match binder {
            Binder::Variable(id) => &self.program.variables[id].name,
            Binder::Module(id) => &self.program.modules[id],
        }
    }

    fn bind(&mut self, binders: impl IntoIterator<Item = Binder>) -> Verdict {
        for binder in binders {
            require(self.bound.insert(binder), || {
                format!("`{}` is bound twice", self.name(binder))
            })?;
            self.stack.extend(self.in_scope.insert(binder).then_some(binder));
        }
        Ok(())
    }

    fn mention(&self, binder: Binder) -> Verdict {
        require(self.in_scope.contains(&binder), || {
            format!("`{}` is not in scope", self.name(binder))
        })
    }

    fn scoped(&mut self, check: impl FnOnce(&mut Self) -> Verdict) -> Verdict {
        let depth = self.stack.len();
        check(self)?;
        self.stack.drain(depth..).for_each(|binder| _ = self.in_scope.remove(&binder));
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Verdict {
        let is_recursive = matches!(statement, Statement::LetRec(_) | Statement::ModuleRec(_));
        if is_recursive {
            self.bind(binders(statement))?;
        }
        match statement {
            Statement::Eval(expr) => self.expr(expr)?,
            Statement::Module(_, module) => self.module(module)?,
            Statement::ModuleRec(group) => {
                group.iter().try_for_each(|it| self.module(&it.module))?
            }
            _ => {}
        }
        for binding in statement.bindings() {
            require(!is_recursive || binding.variable().is_some(), || {
                "`let rec` has a pattern".into()
            })?;
            self.pattern(&binding.pattern)?;
            self.expr(&binding.value)?;
        }
        if is_recursive { Ok(()) } else { self.bind(binders(statement)) }
    }

    /// What a structure binds stays in scope after it, as specialisation has it.
    fn module(&mut self, module: &Module) -> Verdict {
        match module {
            Module::Path(_) => Ok(()),
            Module::Structure(statements, _) => {
                statements.iter().try_for_each(|it| self.statement(it))
            }
            Module::Functor(parameter, body) => self.scoped(|this| {
                this.bind([Binder::Module(*parameter)])?;
                this.module(body)
            }),
            Module::Apply(functor, argument) => {
                self.module(functor).and_then(|()| self.module(argument))
            }
            Module::Unpack(package, _) => self.expr(package),
        }
    }

    fn path(&self, path: &ModulePath) -> Verdict {
        match path {
            ModulePath::Local(id) => self.mention(Binder::Module(*id)),
            ModulePath::Member(owner, _) => self.path(owner),
            ModulePath::Apply(..) => Err("a value's path applies a functor".into()),
        }
    }

    fn has_form(&self, ty: Type, what: &str, is_right: impl FnOnce(&Form) -> bool) -> Verdict {
        let form = self.program.types.form(ty);
        let is_unknown =
            matches!(form, Form::Uniform | Form::Tags | Form::Variable | Form::Named(..));
        require(is_unknown || is_right(form), || format!("{what} has a type of another form"))
    }

    fn has_fields(&self, id: ConstructorId, count: usize) -> Verdict {
        let constructor = &self.program.types.constructors[id];
        require(constructor.fields.len() == count, || {
            format!("`{}` is given {count} fields", constructor.name)
        })
    }

    fn expr(&mut self, expr: &Expr) -> Verdict {
        match &expr.kind {
            &ExprKind::Variable(variable) => self.mention(Binder::Variable(variable))?,
            ExprKind::Member(owner, _) => self.path(owner)?,
            ExprKind::Constant(_) => self.has_form(expr.ty, "a constant", |_| false)?,
            ExprKind::Tuple(parts) => self.has_form(
                expr.ty,
                "a tuple",
                |it| matches!(it, Form::Tuple(types) if types.len() == parts.len()),
            )?,
            ExprKind::Construct(id, fields) => self.has_fields(*id, fields.len())?,
            &ExprKind::Field(_, id, index) | &ExprKind::SetField(_, id, index, _) => {
                let constructor = &self.program.types.constructors[id];
                let may_be_copy = constructor.fields.len() >= WIDE_RECORD;
                let is_allowed = |field: &Field| {
                    field.mutable || may_be_copy || matches!(expr.kind, ExprKind::Field(..))
                };
                require(constructor.fields.get(index).is_some_and(is_allowed), || {
                    format!("field {index} of `{}` is missing or immutable", constructor.name)
                })?
            }
            _ => {}
        }
        self.scoped(|this| this.parts(expr))
    }

    fn parts(&mut self, expr: &Expr) -> Verdict {
        match &expr.kind {
            ExprKind::Block(statements, last) => {
                statements.iter().try_for_each(|it| self.statement(it))?;
                self.expr(last)
            }
            ExprKind::Function(function) => {
                self.has_form(expr.ty, "a function", |it| matches!(it, Form::Arrow(..)))?;
                function.parameters.iter().try_for_each(|it| self.bind_pattern(it))?;
                self.expr(&function.body)
            }
            ExprKind::Match(matching) => {
                self.expr(&matching.scrutinee)?;
                matching
                    .cases
                    .iter()
                    .chain(&matching.exception_cases)
                    .try_for_each(|it| self.case(it))
            }
            ExprKind::Try(body, cases) => {
                self.expr(body)?;
                cases.iter().try_for_each(|it| self.case(it))
            }
            ExprKind::For(header) => {
                self.expr(&header.first)?;
                self.expr(&header.last)?;
                self.bind([Binder::Variable(header.index)])?;
                self.expr(&header.body)
            }
            ExprKind::Pack(module, _) => self.module(module),
            _ => {
                let mut children = Vec::new();
                expr.for_each_child(&mut |child| children.push(child));
                children.into_iter().try_for_each(|child| self.expr(child))
            }
        }
    }

    fn case(&mut self, case: &Case) -> Verdict {
        self.scoped(|this| {
            this.bind_pattern(&case.pattern)?;
            case.guard.iter().chain([&case.body]).try_for_each(|it| this.expr(it))
        })
    }

    fn bind_pattern(&mut self, pattern: &Pattern) -> Verdict {
        self.pattern(pattern)?;
        self.bind(pattern.variables().into_iter().map(Binder::Variable))
    }

    fn pattern(&mut self, pattern: &Pattern) -> Verdict {
        match &pattern.kind {
            PatternKind::Construct(id, fields) => self.has_fields(*id, fields.len())?,
            PatternKind::View(function, _) => self.expr(function)?,
            PatternKind::Or(choices) => {
                let bound = |choice: &Pattern| FxHashSet::from_iter(choice.variables());
                let first = bound(&choices[0]);
                require(choices.iter().all(|it| bound(it) == first), || {
                    "an or-pattern's variables differ".into()
                })?
            }
            _ => {}
        }
        pattern.parts().iter().try_for_each(|part| self.pattern(part))
    }
}
