//! The grammar's longer actions, which remove the sugar listed in [`super::ast`].

use super::ast::*;
use super::builder::Builder;
use super::operators::Place;
use super::token::Token;
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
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
pub struct Head {
    pub parameters: Vec<Parameter>,
    /// The names in each `(type a b)`.
    pub types: Vec<Ident>,
}

/// What follows the name in a type declaration.
pub struct Equation {
    manifest: Option<Type>,
    is_private: bool,
    definition: TypeDefinition,
}

impl Equation {
    pub fn new(manifest: Option<Type>, private: Option<Token>, definition: TypeDefinition) -> Self {
        Self { manifest, is_private: private.is_some(), definition }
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
    }
}

pub fn declaration(
    name: Ident,
    parameters: Option<Vec<TypeParameter>>,
    Equation { manifest, is_private, definition }: Equation,
    constraints: Vec<(Type, Type)>,
    is_unboxed: bool,
    span: Span,
) -> Box<TypeDeclaration> {
    let parameters = parameters.unwrap_or_default();
    Box::new(TypeDeclaration {
        name,
        parameters,
        manifest,
        definition,
        is_private,
        is_unboxed,
        constraints,
        span,
    })
}

/// The function that an expression is, apart from its annotations.
fn function_within(expr: &mut Expr) -> Option<&mut Rc<Function>> {
    match &mut expr.kind {
        ExprKind::NewType(_, inner) | ExprKind::Constraint(inner, _) => function_within(inner),
        ExprKind::Function(function) => Some(function),
        _ => None,
    }
}

fn plain_function(parameters: Vec<Parameter>, body: FunctionBody) -> Function {
    Function { parameters, body, inline: Inline::Auto, attributes: Default::default() }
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

/// `collection.%(index)`, which calls `( .%() )` or `( .%()<- )`.
pub fn user_element(operator: Ident, brackets: &str, collection: Expr, index: Expr) -> Place {
    let function = |suffix| named(&format!("{}{brackets}{suffix}", operator.name), operator.span);
    let (get, set) = (function("").into(), function("<-").into());
    Place::Element { operands: vec![collection, index], get, set }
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

    pub fn construct(&mut self, constructor: Path, arguments: Vec<Argument>) -> ExprKind {
        let mut arguments = arguments.into_iter().peekable();
        let first = arguments.next_if(|argument| argument.label == Label::None);
        if let Some(extra) = arguments.next() {
            let name = &constructor.last.name;
            let message = format!("the constructor `{name}` is applied like a function");
            let error =
                Diagnostic::error(message, extra.value.span, "it cannot take this argument");
            let help =
                format!("write `{name} (a, b)` for two values, or `{name} (f x)` for a call");
            self.report(error.with_help(help));
        }
        ExprKind::Construct(constructor.into(), first.map(|argument| argument.value.into()))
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
        let mut function = if head.parameters.is_empty() {
            self.annotate(body, result)
        } else {
            let body = self.function_body(body, result);
            let function = plain_function(head.parameters, body);
            self.expr(ExprKind::Function(function.into()), span)
        };
        for name in head.types.into_iter().rev() {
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
        let function = plain_function(Vec::new(), body);
        let function = self.expr(ExprKind::Function(function.into()), span);
        self.with_attributes(function, keyword.span.end)
    }

    /// Applies to a function the attributes that follow the token which ends at `offset`.
    pub fn with_attributes(&self, mut value: Expr, offset: u32) -> Expr {
        let span = value.span;
        let Some(function) = function_within(&mut value) else { return value };
        for words in self.attributes_after(offset) {
            let function = Rc::make_mut(function);
            match words {
                [name, when] if name == "inline" && when == "never" => {
                    function.inline = Inline::Never
                }
                [name, ..] if name == "inline" => function.inline = Inline::Always,
                [name] if name == "compared" => function.attributes.view = Some(View::Compared),
                [name] if name == "hashed" => function.attributes.view = Some(View::Hashed),
                [name] if name == "tail_mod_cons" => {
                    function.attributes.is_tail_mod_cons = true;
                    function.attributes.tail_calls = self.tail_call_attributes(span);
                }
                _ => {}
            }
        }
        value
    }

    /// Whether the type that ends at `offset` is nothing more than its one field.
    pub fn is_unboxed(&self, offset: u32) -> bool {
        let is_mark = |name: &Name| name == "unboxed" || name == "transparent";
        self.attributes_after(offset).any(|words| words.first().is_some_and(is_mark))
    }

    /// Completes a binding with the `let` or `and` before it, and the attributes at its ends.
    pub fn binding(&self, keyword: Token, binding: Binding, end: u32) -> Binding {
        let value = self.with_attributes(binding.value, keyword.span.end);
        let value = self.with_attributes(value, end);
        Binding { value, span: self.span(keyword.span.start, end), ..binding }
    }

    pub fn defaulted(&mut self, label: Label, pattern: Pattern, default: Box<Expr>) -> Parameter {
        if let Label::Named(name) = &label {
            let error =
                Diagnostic::error("only an optional parameter has a default", default.span, "");
            self.report(error.with_help(format!("write `?{name}:` in place of `~{name}:`")));
        }
        Parameter { label, pattern, default: Some(default) }
    }

    pub fn external(&mut self, name: Ident, ty: Type, symbol: Token) -> Box<External> {
        let names = self.attributes_after(symbol.span.end).filter_map(|words| words.first());
        let attributes = names.cloned().collect();
        let symbol = match self.literal(symbol) {
            Literal::String(bytes) => String::from_utf8_lossy(&bytes).into(),
            _ => name.name.clone(),
        };
        Box::new(External { name, ty, symbol, attributes })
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

    pub fn field_type(&mut self, Scheme { variables, body, .. }: Scheme) -> Type {
        if let Some(first) = variables.first() {
            self.report(super::unsupported::error("polymorphic record fields", first.span));
        }
        body
    }

    pub fn variance(&mut self, mark: Token) -> Option<Variance> {
        match self.ident(mark).name.as_str() {
            "+" | "+!" | "!+" => Some(Variance::Covariant),
            "-" | "-!" | "!-" => Some(Variance::Contravariant),
            "!" => None,
            _ => {
                self.report(Diagnostic::error(
                    "a parameter's variance is `+` or `-`",
                    mark.span,
                    "",
                ));
                None
            }
        }
    }

    pub fn functor(
        &mut self,
        parameters: Vec<(u32, FunctorParameter)>,
        body: ModuleExpr,
    ) -> ModuleExpr {
        parameters.into_iter().rfold(body, |body, (start, parameter)| {
            let span = self.span(start, body.span.end);
            self.module(ModuleExprKind::Functor(parameter, body.into()), span)
        })
    }

    pub fn functor_type(
        &mut self,
        parameters: Vec<(u32, FunctorParameter)>,
        result: ModuleType,
    ) -> ModuleType {
        parameters.into_iter().rfold(result, |result, (start, parameter)| {
            let span = self.span(start, result.span.end);
            self.module_type(ModuleTypeKind::Functor(parameter, result.into()), span)
        })
    }
}
