//! `let` and `let rec`, which is where types become polymorphic.

use super::pattern::Bound;
use crate::source::Span;
use crate::syntax::ast::{self, FunctionBody, Label};
use crate::typing::checker::{Checker, qualify};
use crate::typing::env::{Entry, Env, Target, Value};
use crate::typing::errors::{Expected, Problem, Reason, Result, Subject};
use crate::typing::schemes::MAX_TYPE_SIZE;
use crate::typing::tree::{Binding, Expr, ExprKind, Pattern, PatternKind, Statement, VariableId};
use crate::typing::types::{GENERIC, Shape, Type};
use itertools::Itertools;

/// The left side of a binding.
struct Head {
    pattern: Pattern,
    expected: Expected,
    /// The variables of an annotation `'a. ..` or `type a. ..`.
    quantified: Vec<Type>,
}

impl Checker<'_> {
    /// The statements that a `let` becomes, and the variables that it binds.
    pub fn let_bindings(
        &mut self,
        env: &Env,
        definition: &ast::Let,
    ) -> Result<(Vec<Statement>, Vec<VariableId>)> {
        self.context.level += 1;
        let mut bound = Bound::default();
        let heads = definition.bindings.iter().map(|binding| self.head(env, binding, &mut bound));
        let heads: Vec<_> = heads.collect::<Result<_>>()?;
        let mut inner = env.clone();
        if definition.is_recursive {
            for (binding, head) in definition.bindings.iter().zip(&heads) {
                self.foresee(&mut inner, binding, head)?;
            }
        }
        let earlier_uses = self.recursive_uses.len();
        let mut values = Vec::with_capacity(heads.len());
        for (binding, head) in definition.bindings.iter().zip(&heads) {
            values.push(self.bound_value(&inner, binding, head)?);
        }
        heads.iter().flat_map(|head| &head.quantified).for_each(|&rigid| self.types.release(rigid));
        self.tie_recursive_uses(&heads, earlier_uses)?;
        self.context.level -= 1;

        let mut bindings = Vec::with_capacity(heads.len());
        for ((head, value), binding) in
            heads.into_iter().zip(values).zip(definition.bindings.iter())
        {
            let is_expansive = self.is_expansive(&value);
            if is_expansive {
                self.types.restrict(head.pattern.ty, self.context.level);
                if head.quantified.iter().any(|&it| self.types.level(it) <= self.context.level) {
                    return Err(Problem::NotGeneralisable.at(value.span));
                }
            }
            let (pattern, span) = (head.pattern, binding.span);
            bindings.push(Binding { pattern, value, generics: Vec::new(), is_expansive, span });
        }
        let variables: Vec<_> = bound.variables().collect();
        self.generalise_bindings(&mut bindings, &variables, definition.is_recursive)?;
        let statements = match definition.is_recursive {
            true => vec![Statement::LetRec(bindings)],
            false => bindings.into_iter().map(Statement::Let).collect(),
        };
        Ok((statements, variables))
    }

    fn head(&mut self, env: &Env, binding: &ast::Binding, bound: &mut Bound) -> Result<Head> {
        let (expected, quantified) = match &binding.annotation {
            Some(scheme) => {
                let (ty, quantified) = self.quantified_type(env, scheme)?;
                (Reason::Annotation(scheme.body.span).expects(ty), quantified)
            }
            None => (Expected::inferred(self.fresh_type()), Vec::new()),
        };
        let pattern = self.pattern(env, &binding.pattern, expected, bound)?;
        let expected = match (expected.reason, &binding.pattern.kind) {
            (_, ast::PatternKind::Constraint(_, ty)) => {
                Reason::Annotation(ty.span).expects(pattern.ty)
            }
            (Reason::Inferred, _) if !self.types.is_unknown(pattern.ty) => {
                Reason::Pattern(pattern.span).expects(pattern.ty)
            }
            _ => expected,
        };
        Ok(Head { pattern, expected, quantified })
    }

    /// The type of an annotation, with a rigid variable for each that it quantifies.
    fn quantified_type(&mut self, env: &Env, scheme: &ast::Scheme) -> Result<(Type, Vec<Type>)> {
        let (mut env, mut quantified, mut hidden) = (env.clone(), Vec::new(), Vec::new());
        for ast::Ident { name, .. } in &scheme.variables {
            let printed =
                if scheme.is_locally_abstract { name.clone() } else { format!("'{name}").into() };
            let rigid = self.types.add(Shape::Rigid(printed), self.context.level);
            quantified.push(rigid);
            if scheme.is_locally_abstract {
                env.add(name.clone(), Entry::LocalType(rigid));
            } else {
                hidden.push((name, self.type_variables.named.insert(name.clone(), rigid)));
            }
        }
        let ty = self.written_type(&env, &scheme.body)?;
        for (name, outer) in hidden.into_iter().rev() {
            self.type_variables.named.swap_remove(name);
            self.type_variables.named.extend(outer.map(|outer| (name.clone(), outer)));
        }
        Ok((ty, quantified))
    }

    /// Puts a recursive variable in scope, with as much of its type as its text shows.
    fn foresee(&mut self, env: &mut Env, binding: &ast::Binding, head: &Head) -> Result<()> {
        let PatternKind::Variable(variable) = head.pattern.kind else {
            return Err(Problem::RecursivePattern.at(binding.pattern.span));
        };
        if self.types.is_unknown(head.pattern.ty) {
            let outline = self.outline(env, &binding.value)?;
            self.require(Subject::Expression, head.pattern.span, outline, head.expected)?;
        }
        let (name, mut entry) = self.entry_of(variable);
        if !head.quantified.is_empty() {
            let generics: Vec<_> =
                head.quantified.iter().map(|_| self.types.variable(GENERIC)).collect();
            let scheme = Some(self.types.substitute(head.pattern.ty, &head.quantified, &generics));
            let target = Target::Recursive(variable, self.context.level);
            entry = Entry::Value(Value { target, scheme, span: head.pattern.span });
        }
        env.add(name, entry);
        Ok(())
    }

    /// The labels and annotations of a function, which its recursive calls need to know.
    fn outline(&mut self, env: &Env, value: &ast::Expr) -> Result<Type> {
        let function = match &value.kind {
            ast::ExprKind::Function(function) => function,
            ast::ExprKind::Constraint(_, annotation) => return self.written_type(env, annotation),
            _ => return Ok(self.fresh_type()),
        };
        let mut ty = match &function.body {
            FunctionBody::Expr(body) => self.outline(env, body)?,
            FunctionBody::Cases { annotation: Some(annotation), .. } => {
                self.written_type(env, annotation)?
            }
            FunctionBody::Cases { .. } => {
                let (parameter, result) = (self.fresh_type(), self.fresh_type());
                self.types.arrow(Label::None, parameter, result)
            }
        };
        for ast::Parameter { label, pattern, default } in function.parameters.iter().rev() {
            let parameter = match &pattern.kind {
                ast::PatternKind::Constraint(_, annotation) => {
                    let written = self.written_type(env, annotation)?;
                    match (label, default) {
                        (Label::Optional(_), Some(_)) => self.option_type(written),
                        (Label::Optional(_), None) => {
                            let option = self.fresh_parameter(label);
                            let expected = Expected::inferred(option);
                            self.require(Subject::Pattern, pattern.span, written, expected)?;
                            option
                        }
                        _ => written,
                    }
                }
                _ => self.fresh_parameter(label),
            };
            ty = self.types.arrow(label.clone(), parameter, ty);
        }
        Ok(ty)
    }

    fn bound_value(&mut self, env: &Env, binding: &ast::Binding, head: &Head) -> Result<Expr> {
        let (mut env, mut context, unfinished) =
            (env.clone(), self.context.clone(), self.unfinished.len());
        if let Some(scheme) =
            binding.annotation.as_ref().filter(|scheme| scheme.is_locally_abstract)
        {
            for (name, &local) in scheme.variables.iter().zip(&head.quantified) {
                env.add(name.name.clone(), Entry::LocalType(local));
                context.local_types.push(local);
            }
        }
        if let (ast::PatternKind::Variable(name), ast::ExprKind::Function(_)) =
            (&binding.pattern.kind, &binding.value.kind)
        {
            self.unfinished.push((name.clone(), binding.pattern.span));
        }
        let mut bare = &binding.value;
        while let ast::ExprKind::NewType(_, inner) | ast::ExprKind::Constraint(inner, _) =
            &bare.kind
        {
            bare = inner;
        }
        if let ast::PatternKind::Variable(name) = &binding.pattern.kind
            && (matches!(bare.kind, ast::ExprKind::Function(_)) || context.is_item)
        {
            let is_word = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
            let name = if is_word { name.to_string() } else { format!("({name})") };
            context.definition = qualify(&context.definition, &name);
            context.named_function = Some(bare.span);
        }
        context.is_item = false;
        let value = self.within(context, |this| match binding.annotation {
            Some(_) => this.argument(&env, &binding.value, head.expected),
            None => this.check(&env, &binding.value, head.expected),
        })?;
        self.unfinished.truncate(unfinished);
        Ok(value)
    }

    /// A polymorphic annotation lets a function call itself at any type. Such a function may have
    /// no end of instances, so it is accepted only if each call is at the type of the definition.
    fn tie_recursive_uses(&mut self, heads: &[Head], earlier_uses: usize) -> Result<()> {
        for (variable, ty, span) in self.recursive_uses.split_off(earlier_uses) {
            let is_own = |head: &Head| match head.pattern.kind {
                PatternKind::Variable(own) => own == variable,
                _ => false,
            };
            if !heads.iter().any(is_own) {
                self.recursive_uses.push((variable, ty, span));
                continue;
            }
            let is_tied = self.types.unify(ty, self.variables[variable].ty, span).is_ok();
            if !is_tied || !heads.iter().all(|head| self.are_free(&head.quantified)) {
                return Err(Problem::PolymorphicRecursion(self.binders[variable]).at(span));
            }
        }
        Ok(())
    }

    /// Whether these are still distinct variables that belong to the current `let`.
    fn are_free(&self, variables: &[Type]) -> bool {
        let is_free =
            |&it: &Type| self.types.is_unknown(it) && self.types.level(it) >= self.context.level;
        variables.iter().all(is_free)
            && variables.iter().map(|&it| self.types.resolve(it)).all_unique()
    }

    fn generalise_bindings(
        &mut self,
        bindings: &mut [Binding],
        variables: &[VariableId],
        is_recursive: bool,
    ) -> Result<()> {
        let (level, mut generics) = (self.context.level, Vec::new());
        for binding in bindings.iter() {
            self.check_size(binding.pattern.ty, binding.pattern.span)?;
            self.types.generalise(binding.pattern.ty, level, &mut generics);
        }
        for &variable in variables {
            self.types.generalise(self.variables[variable].ty, level, &mut generics);
        }
        let are_separate = bindings.len() > 1 && !is_recursive;
        for binding in bindings {
            binding.generics = if are_separate {
                let mut parts = self.types.reachable(&[binding.pattern.ty]);
                parts.retain(|&part| {
                    self.types.is_unknown(part) && self.types.level(part) == GENERIC
                });
                parts
            } else {
                generics.clone()
            };
        }
        Ok(())
    }

    pub fn check_size(&mut self, ty: Type, span: Span) -> Result<()> {
        if self.types.size(ty) > MAX_TYPE_SIZE {
            Err(Problem::TypeTooLarge.at(span))
        } else {
            Ok(())
        }
    }

    /// Whether evaluating `expr` could create mutable state that its result keeps.
    pub(super) fn is_expansive(&self, expr: &Expr) -> bool {
        let any = |exprs: &[Expr]| exprs.iter().any(|expr| self.is_expansive(expr));
        match &expr.kind {
            ExprKind::Constant(_)
            | ExprKind::Variable(_)
            | ExprKind::External(_)
            | ExprKind::Function(_)
            | ExprKind::AssertFailure => false,
            ExprKind::Tuple(parts) | ExprKind::List(parts) => any(parts),
            ExprKind::Array(elements) => !elements.is_empty(),
            ExprKind::Construct(id, fields) => {
                self.types.constructors[*id].fields.iter().any(|field| field.mutable) || any(fields)
            }
            ExprKind::Field(record, ..) => self.is_expansive(record),
            ExprKind::If(_, then, otherwise) => {
                self.is_expansive(then)
                    || otherwise.as_ref().is_some_and(|it| self.is_expansive(it))
            }
            ExprKind::Match(matching) => {
                let parts =
                    matching.cases.iter().flat_map(|case| case.guard.iter().chain([&case.body]));
                !matching.exception_cases.is_empty()
                    || parts.chain([&matching.scrutinee]).any(|part| self.is_expansive(part))
            }
            ExprKind::Block(statements, last) => {
                let is_expansive = |statement: &Statement| match statement {
                    Statement::Eval(_) => false,
                    Statement::Let(binding) => binding.is_expansive,
                    Statement::LetRec(bindings) => {
                        bindings.iter().any(|binding| binding.is_expansive)
                    }
                    Statement::LocalException(_) => true,
                };
                statements.iter().any(is_expansive) || self.is_expansive(last)
            }
            ExprKind::Apply(function, arguments) => {
                !matches!(&function.kind, ExprKind::External(it) if it.symbol == "%raise")
                    || any(arguments)
            }
            ExprKind::Try(..) | ExprKind::While(..) | ExprKind::For(_) | ExprKind::SetField(..) => {
                true
            }
        }
    }
}
