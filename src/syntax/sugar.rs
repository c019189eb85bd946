//! The grammar's longer actions, which remove the sugar listed in [`super::ast`].

use super::ast::*;
use super::builder::Builder;
use super::operators::Place;
use super::token::Token;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use std::rc::Rc;

/// A chain of statements, which the grammar gathers from the last to the first.
pub struct Sequence {
    reversed: Vec<Statement>,
    last: Expr,
    start: u32,
}

impl Sequence {
    pub fn of(last: Expr) -> Self {
        Self { reversed: Vec::new(), start: last.span.start, last }
    }

    pub fn after(mut self, start: u32, statement: Statement) -> Self {
        if !matches!(&statement, Statement::Let(group) if defines_boolean(group)) {
            self.reversed.push(statement);
            self.start = start;
        }
        self
    }
}

/// Whether this is `let true = 1` or `let false = 0`, which some MinCaml programs start with.
fn defines_boolean(group: &Let) -> bool {
    let [Binding { pattern, value, .. }] = &group.bindings[..] else { return false };
    let (PatternKind::Construct(path, None), ExprKind::Literal(Literal::Int(value))) =
        (&pattern.kind, &value.kind)
    else {
        return false;
    };
    matches!((path.last.name.as_str(), value), ("true", 1) | ("false", 0))
}

/// `: t`, `:> t` or `: s :> t`.
pub enum Annotation {
    Type(Box<Type>),
    Coercion(Option<Box<Type>>, Box<Type>),
}

/// The parameters of a function.
#[derive(Default)]
pub struct Head {
    parameters: Vec<Parameter>,
    /// The names in each `(type a b)`, with the number of parameters before them.
    types: Vec<(usize, Ident)>,
}

impl Head {
    pub fn parameter(self, next: Parameter) -> Self {
        Self { parameters: push(self.parameters, next), ..self }
    }

    pub fn types(mut self, names: Vec<Ident>) -> Self {
        self.types.extend(names.into_iter().map(|name| (self.parameters.len(), name)));
        self
    }
}

pub fn push<T>(mut items: Vec<T>, item: T) -> Vec<T> {
    items.push(item);
    items
}

pub fn push_item(items: Vec<Item>, item: Item) -> Vec<Item> {
    match &item {
        Item::Let(group) if defines_boolean(group) => items,
        _ => push(items, item),
    }
}

pub fn binding(pattern: Pattern, annotation: Option<Scheme>, value: Expr) -> Binding {
    Binding {
        span: pattern.span.to(value.span),
        pattern,
        annotation: annotation.map(Box::new),
        value,
        attributes: Attributes::default(),
    }
}

pub fn named(name: &str, span: Span) -> Ident {
    Ident { name: name.into(), span }
}

pub fn qualified(modules: Vec<Ident>, last: Ident) -> Path {
    Path { modules, last }
}

/// The path of the last of one or more modules.
pub fn last_module(mut modules: Vec<Ident>) -> Path {
    let last = modules.pop().expect("the grammar reads at least one name");
    Path { modules, last }
}

/// `(inner)`. A `let` that fails to match reports where its parentheses start.
pub fn parenthesised(mut inner: Expr, span: Span) -> Expr {
    if let ExprKind::Block(statements, _) = &mut inner.kind
        && let Some(Statement::Let(group)) = statements.first_mut()
    {
        group.span.start = span.start;
    }
    Expr { span, ..inner }
}

/// `begin inner end`. Unlike parentheses, the keywords count for `Assert_failure`.
pub fn between_keywords(mut inner: Expr, span: Span) -> Expr {
    if let ExprKind::Assert(_, place) = &mut inner.kind {
        *place = span;
    }
    parenthesised(inner, span)
}

pub fn variable(path: Path) -> Expr {
    Expr { span: path.span(), kind: ExprKind::Variable(path.into()) }
}

pub fn constant_constructor(path: Path) -> Expr {
    Expr { span: path.span(), kind: ExprKind::Construct(path.into(), None) }
}

pub fn variable_pattern(Ident { name, span }: Ident) -> Pattern {
    Pattern { kind: PatternKind::Variable(name), span }
}

/// `collection.(index)` and its kin, given the module that has their `get` and `set`.
pub fn element(modules: &[&str], operands: Vec<Expr>, dot: Span) -> Place {
    let function = |name| {
        qualified(modules.iter().map(|module| named(module, dot)).collect(), named(name, dot))
    };
    Place::Element { operands, get: function("get"), set: function("set") }
}

/// `array.{i, j}`, whose module depends on the number of indices.
pub fn bigarray_element(array: Expr, index: Expr, dot: Span) -> Place {
    let (module, mut operands) = match index.kind {
        ExprKind::Tuple(indices) if indices.len() == 2 => ("Array2", indices),
        ExprKind::Tuple(indices) if indices.len() == 3 => ("Array3", indices),
        ExprKind::Tuple(all) => ("Genarray", vec![Expr { kind: ExprKind::Array(all), ..index }]),
        _ => ("Array1", vec![index]),
    };
    operands.insert(0, array);
    element(&["Bigarray", module], operands, dot)
}

/// `collection.%(index)`, which calls `( .%() )` or `( .%()<- )`. Several indices are passed in an
/// array, to `( .%(;..) )`.
pub fn user_element(
    collection: Expr,
    operator: Path,
    brackets: &str,
    mut indices: Vec<Expr>,
) -> Place {
    let (open, close) = brackets.split_at(1);
    let several = if indices.len() > 1 { ";.." } else { "" };
    let function = |suffix| {
        let name = format!("{}{open}{several}{close}{suffix}", operator.last.name);
        qualified(operator.modules.clone(), named(&name, operator.last.span))
    };
    if let [first, .., last] = &indices[..] {
        indices = vec![Expr { span: first.span.to(last.span), kind: ExprKind::Array(indices) }];
    }
    indices.insert(0, collection);
    Place::Element { operands: indices, get: function(""), set: function("<-") }
}

fn function(
    parameters: Vec<Parameter>,
    new_types: Vec<(usize, Ident)>,
    body: FunctionBody,
) -> ExprKind {
    let function = Function {
        parameters,
        new_types,
        body,
        inline: Inline::Auto,
        is_tail_mod_cons: false,
        tail_calls: Vec::new(),
    };
    ExprKind::Function(function.into())
}

impl Builder<'_> {
    pub fn block(&mut self, Sequence { mut reversed, last, start }: Sequence) -> Expr {
        if reversed.is_empty() {
            return last;
        }
        reversed.reverse();
        let span = self.span(start, last.span.end);
        self.expr(ExprKind::Block(reversed, last.into()), span)
    }

    pub fn call(
        &mut self,
        function: Path,
        operands: impl IntoIterator<Item = Expr>,
        span: Span,
    ) -> Expr {
        let arguments = operands.into_iter().map(|value| Argument { label: Label::None, value });
        self.expr(ExprKind::Apply(variable(function).into(), arguments.collect()), span)
    }

    pub fn read(&mut self, place: Place, span: Span) -> Expr {
        match place {
            Place::Field(record, field) => {
                self.expr(ExprKind::Field(record.into(), field.into()), span)
            }
            Place::Element { operands, get, .. } => self.call(get, operands, span),
        }
    }

    /// `true`, `()` and `[]` are read as operands, but a type may declare them with an argument.
    pub fn apply(&mut self, function: Expr, arguments: Vec<Argument>) -> ExprKind {
        match function.kind {
            ExprKind::Construct(path, None) if path.span() == function.span => {
                self.construct(*path, arguments)
            }
            kind => ExprKind::Apply(Expr { kind, ..function }.into(), arguments),
        }
    }

    pub fn construct(&mut self, constructor: Path, arguments: Vec<Argument>) -> ExprKind {
        let argument = self.only_argument(&constructor.last.name, arguments);
        ExprKind::Construct(constructor.into(), argument)
    }

    pub fn tag(&mut self, tag: Ident, arguments: Vec<Argument>) -> ExprKind {
        let argument = self.only_argument(&format!("`{}", tag.name), arguments);
        ExprKind::Tag(tag.name, argument)
    }

    fn only_argument(&mut self, name: &str, arguments: Vec<Argument>) -> Option<Box<Expr>> {
        let mut arguments = arguments.into_iter().peekable();
        let first = arguments.next_if(|argument| argument.label == Label::None);
        if let Some(extra) = arguments.next() {
            let message = format!("the constructor `{name}` is applied like a function");
            let error =
                Diagnostic::error(message, extra.value.span, "it cannot take this argument");
            let help =
                format!("write `{name} (a, b)` for two values, or `{name} (f x)` for a call");
            self.report(error.with_help(help));
        }
        first.map(|argument| argument.value.into())
    }

    pub fn local_open(&mut self, modules: Vec<Ident>, body: Expr) -> Expr {
        let path = last_module(modules);
        let module = ModuleExpr { span: path.span(), kind: ModuleExprKind::Path(path) };
        let start = module.span.start;
        self.block(Sequence::of(body).after(start, Statement::Open(module.into())))
    }

    pub fn annotate(&mut self, value: Expr, annotation: Option<Annotation>) -> Expr {
        let span = value.span;
        let kind = match annotation {
            None => return value,
            Some(Annotation::Type(ty)) => ExprKind::Constraint(value.into(), ty),
            Some(Annotation::Coercion(from, to)) => ExprKind::Coerce(value.into(), from, to),
        };
        self.expr(kind, span)
    }

    pub fn annotate_pattern(&mut self, pattern: Pattern, ty: Option<Type>) -> Pattern {
        let span = pattern.span;
        let Some(ty) = ty else { return pattern };
        self.pattern(PatternKind::Constraint(pattern.into(), ty.into()), span)
    }

    pub fn function(
        &mut self,
        start: u32,
        head: Head,
        result: Option<Annotation>,
        body: Expr,
    ) -> Expr {
        let span = self.span(start, body.span.end);
        let Head { parameters, types: mut leading } = head;
        let later = leading.split_off(leading.partition_point(|(before, _)| *before == 0));
        let mut function = if parameters.is_empty() {
            self.annotate(body, result)
        } else {
            let body = self.function_body(body, result);
            // The checker goes one level deeper for each parameter.
            for _ in 1..parameters.len() + later.len() {
                self.fits(span);
            }
            self.expr(function(parameters, later, body), span)
        };
        for (_, name) in leading.into_iter().rev() {
            function = self.expr(ExprKind::NewType(name.into(), function.into()), span);
        }
        function
    }

    /// A `function` directly after the parameters, with no parentheses, belongs with them.
    fn function_body(&mut self, body: Expr, result: Option<Annotation>) -> FunctionBody {
        let is_bare = |function: &Function| {
            function.parameters.is_empty()
                && matches!(function.body, FunctionBody::Cases { span, .. } if span == body.span)
        };
        match (body.kind, result) {
            (ExprKind::Function(function), result @ (None | Some(Annotation::Type(_))))
                if is_bare(&function) =>
            {
                let mut body = Rc::unwrap_or_clone(function).body;
                if let (FunctionBody::Cases { annotation, .. }, Some(Annotation::Type(ty))) =
                    (&mut body, result)
                {
                    *annotation = Some(ty);
                }
                body
            }
            (kind, result) => FunctionBody::Expr(self.annotate(Expr { kind, ..body }, result)),
        }
    }

    pub fn function_cases(&mut self, keyword: Token, cases: Vec<Case>, end: u32) -> Expr {
        let span = self.span(keyword.span.start, end);
        let body = FunctionBody::Cases { cases, annotation: None, span };
        let function = self.expr(function(Vec::new(), Vec::new(), body), span);
        self.with_attributes(function, keyword.span.end)
    }

    /// Applies to a function the attributes that follow the token which ends at `offset`.
    pub fn with_attributes(&self, mut value: Expr, offset: u32) -> Expr {
        self.mark_function(&mut value, &self.attributes(1, offset..=offset));
        value
    }

    /// Applies `[@inline]` and `[@tail_mod_cons]` to `value`, if it is a function.
    fn mark_function(&self, value: &mut Expr, attributes: &[Attribute]) {
        match &mut value.kind {
            _ if attributes.is_empty() => {}
            ExprKind::NewType(_, inner) | ExprKind::Constraint(inner, _) => {
                self.mark_function(inner, attributes);
            }
            ExprKind::Function(function) => {
                let function = Rc::make_mut(function);
                for attribute in attributes {
                    match (attribute.name.as_str(), attribute.argument.as_deref()) {
                        ("inline", Some("never")) => function.inline = Inline::Never,
                        ("inline", _) => function.inline = Inline::Always,
                        ("tail_mod_cons", _) => {
                            function.is_tail_mod_cons = true;
                            function.tail_calls = self.tail_calls(value.span);
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    fn tail_calls(&self, within: Span) -> Vec<(u32, bool)> {
        let all = self.attributes(1, within.start..=within.end);
        let marks = all.iter().filter(|attribute| attribute.name == "tailcall");
        marks.map(|mark| (mark.after, mark.argument.as_deref() != Some("false"))).collect()
    }

    /// Completes a binding with the `let` or `and` before it, and the attributes at its ends.
    pub fn binding(&self, keyword: Token, binding: Binding, end: u32) -> Binding {
        let attributes = self.attributes_around(keyword, end);
        let mut value = self.with_attributes(binding.value, end);
        self.mark_function(&mut value, &attributes.0);
        Binding { value, attributes, span: self.span(keyword.span.start, end), ..binding }
    }

    pub fn parameter(
        &mut self,
        label: Label,
        pattern: Pattern,
        default: Option<Box<Expr>>,
        span: Span,
    ) -> Parameter {
        if let (Label::Named(name), Some(default)) = (&label, &default) {
            let error =
                Diagnostic::error("only an optional parameter has a default", default.span, "");
            self.report(error.with_help(format!("write `?{name}:` in place of `~{name}:`")));
        }
        Parameter { label, pattern, default, span }
    }

    pub fn signed_literal(&mut self, sign: Token, number: Token) -> PatternKind {
        let value = super::literal::signed(&self.ident(sign).name, &self.literal(number));
        value.map(PatternKind::Literal).unwrap_or_else(|| {
            self.report(Diagnostic::error("a pattern's sign is `-` or `+`", sign.span, ""));
            PatternKind::Any
        })
    }

    pub fn char_range(&mut self, first: Token, last: Token) -> PatternKind {
        match (self.literal(first), self.literal(last)) {
            (Literal::Char(a), Literal::Char(b)) => PatternKind::CharRange(a.min(b), a.max(b)),
            _ => {
                let span = first.span.to(last.span);
                let error = Diagnostic::error("only characters can form a range", span, "");
                self.report(error.with_help("use a guard, as in `n when 0 <= n && n <= 9`"));
                PatternKind::Any
            }
        }
    }

    pub fn cons_pattern(&mut self, head: Pattern, cons: Token, tail: Pattern) -> Pattern {
        let span = head.span.to(tail.span);
        let pair = Pattern { kind: PatternKind::Tuple(vec![head, tail]), span };
        let cons = Box::new(self.ident(cons).into());
        self.pattern(PatternKind::Construct(cons, Some(pair.into())), span)
    }

    pub fn patterns(
        &mut self,
        all: Vec<Pattern>,
        combine: fn(Vec<Pattern>) -> PatternKind,
    ) -> Pattern {
        let span = all[0].span.to(all[all.len() - 1].span);
        self.pattern(combine(all), span)
    }
}
