//! Prints the tree as S-expressions, for `--emit=ast`.
//!
//! `let f x = x + 1` is `(let (= f (fun x (apply + x 1))))`.

mod classes;
mod types;

use super::ast::*;
use itertools::{Itertools, chain};
use std::fmt;
use types::*;

const LINE_WIDTH: usize = 100;

/// Deeper nodes are indented no further, which keeps the text linear in the size of the tree.
const MAX_INDENT: usize = 60;

pub fn print_structure(items: &[Item]) -> String {
    let mut text = String::new();
    for node in items.iter().map(item) {
        node.write(&mut text, 0);
        text.push('\n');
    }
    text
}

struct Node {
    head: String,
    /// Absent for an atom.
    children: Option<Vec<Node>>,
    /// Its length on one line.
    width: usize,
}

impl Node {
    fn write(&self, text: &mut String, indent: usize) {
        let Some(children) = &self.children else { return text.push_str(&self.head) };
        text.extend(["(", &self.head]);
        let inner = MAX_INDENT.min(indent + 2);
        for (index, child) in children.iter().enumerate() {
            if indent + self.width <= LINE_WIDTH || index == 0 && child.children.is_none() {
                text.push(' ');
            } else {
                text.push('\n');
                text.extend(std::iter::repeat_n(' ', inner));
            }
            child.write(text, inner);
        }
        text.push(')');
    }
}

fn atom(text: impl ToString) -> Node {
    let head = text.to_string();
    Node { width: head.len(), head, children: None }
}

fn node(head: impl ToString, children: impl IntoIterator<Item = Node>) -> Node {
    let (head, children) = (head.to_string(), Vec::from_iter(children));
    let width = head.len() + 2 + children.iter().map(|child| child.width + 1).sum::<usize>();
    Node { head, children: Some(children), width }
}

/// An atom if there are no arguments.
fn applied(head: impl ToString, arguments: impl IntoIterator<Item = Node>) -> Node {
    let arguments = Vec::from_iter(arguments);
    if arguments.is_empty() { atom(head) } else { node(head, arguments) }
}

fn flag(word: &str, is_set: bool) -> Option<Node> {
    is_set.then(|| atom(word))
}

fn labelled(label: &Label, inner: Node) -> Node {
    match label {
        Label::None => inner,
        Label::Named(name) => node(format!("~{name}"), [inner]),
        Label::Optional(name) => node(format!("?{name}"), [inner]),
    }
}

fn literal(value: &Literal) -> Node {
    atom(match value {
        Literal::Int(value) => format!("{value}"),
        Literal::Int32(value) => format!("{value}l"),
        Literal::Int64(value) => format!("{value}L"),
        Literal::Nativeint(value) => format!("{value}n"),
        Literal::Float(value) => format!("{value:?}"),
        Literal::Char(byte) => format!("'{}'", byte.escape_ascii()),
        Literal::String(bytes) => format!("\"{}\"", bytes.escape_ascii()),
    })
}

fn expr(value: &Expr) -> Node {
    use ExprKind::*;
    match &value.kind {
        Literal(value) => literal(value),
        Variable(path) | Construct(path, None) => atom(path),
        Construct(path, Some(argument)) => node(path, [expr(argument)]),
        Tag(name, argument) => applied(format!("`{name}"), argument.as_deref().map(expr)),
        Block(statements, last) => {
            node("block", chain(statements.iter().map(statement), [expr(last)]))
        }
        LetOperator(bindings, body) => {
            let bindings = bindings
                .iter()
                .map(|it| node(&it.operator, [pattern(&it.pattern), expr(&it.value)]));
            node("block", chain(bindings, [expr(body)]))
        }
        Function(definition) => function(definition),
        Apply(function, arguments) => application(expr(function), arguments),
        Match(value, cases) => node("match", chain([expr(value)], cases.iter().map(case))),
        Try(body, cases) => node("try", chain([expr(body)], cases.iter().map(case))),
        If(test, yes, no) => node("if", chain([expr(test), expr(yes)], no.as_deref().map(expr))),
        While(test, body) => node("while", [expr(test), expr(body)]),
        For(it) => {
            let direction = atom(if it.is_upward { "to" } else { "downto" });
            node(
                "for",
                [pattern(&it.index), expr(&it.first), direction, expr(&it.last), expr(&it.body)],
            )
        }
        Tuple(elements) => node("tuple", elements.iter().map(expr)),
        Array(elements) => node("array", elements.iter().map(expr)),
        List(elements) => node("list", elements.iter().map(expr)),
        Record(base, fields) => {
            let base = base.iter().map(|base| node("with", [expr(base)]));
            let fields = fields.iter().map(|(name, value)| node("=", [atom(name), expr(value)]));
            node("record", chain(base, fields))
        }
        Field(record, name) => node("field", [expr(record), atom(name)]),
        SetField(record, name, value) => node("set-field", [expr(record), atom(name), expr(value)]),
        Constraint(value, annotation) => node(":", [expr(value), ty(annotation)]),
        Coerce(value, from, to) => {
            node(":>", chain!([expr(value)], from.as_deref().map(ty), [ty(to)]))
        }
        NewType(name, body) => node("new-type", [atom(name), expr(body)]),
        Assert(test, _) => node("assert", [expr(test)]),
        Lazy(value) => node("lazy", [expr(value)]),
        Pack(packed) => node("pack", [module(packed)]),
        ExtensionConstructor(path) => node("extension-constructor", [atom(path)]),
        Object(object) => classes::object(object),
        Unreachable => atom("."),
    }
}

fn application(function: Node, arguments: &[Argument]) -> Node {
    let arguments = arguments.iter().map(|it| labelled(&it.label, expr(&it.value)));
    node("apply", chain([function], arguments))
}

fn statement(statement: &Statement) -> Node {
    match statement {
        Statement::Eval(value) => expr(value),
        Statement::Let(group) => bindings(group),
        Statement::Open(opened) => node("open", [module(opened)]),
        Statement::Module(binding) => module_binding(binding),
        Statement::Exception(declared) => node("exception", [extension(declared)]),
    }
}

fn bindings(group: &Let) -> Node {
    let bindings = group.bindings.iter().map(|binding| {
        let annotation = binding.annotation.as_deref().map(annotation);
        node("=", chain!([pattern(&binding.pattern)], annotation, [expr(&binding.value)]))
    });
    node(if group.is_recursive { "let-rec" } else { "let" }, bindings)
}

fn annotation(scheme: &Scheme) -> Node {
    let head = if scheme.is_locally_abstract { ": type" } else { ":" };
    node(head, chain(scheme.variables.iter().map(atom), [ty(&scheme.body)]))
}

fn parameter(Parameter { label, pattern: bound, default, .. }: &Parameter) -> Node {
    match default {
        Some(default) => labelled(label, node("=", [pattern(bound), expr(default)])),
        None => labelled(label, pattern(bound)),
    }
}

fn function(function: &Function) -> Node {
    let mut parameters = Vec::from_iter(function.parameters.iter().map(parameter));
    for (position, name) in function.new_types.iter().rev() {
        parameters.insert(*position, node("new-type", [atom(name)]));
    }
    let body = match &function.body {
        FunctionBody::Expr(body) => expr(body),
        FunctionBody::Cases { cases, annotation, .. } => {
            let annotation = annotation.iter().map(|annotation| node(":", [ty(annotation)]));
            node("cases", chain(annotation, cases.iter().map(case)))
        }
    };
    let head = match function.inline {
        Inline::Auto => "fun",
        Inline::Always => "fun[@inline]",
        Inline::Never => "fun[@inline never]",
    };
    node(head, chain(parameters, [body]))
}

fn case(case: &Case) -> Node {
    let guard = case.guard.iter().map(|guard| node("when", [expr(guard)]));
    node("->", chain!([pattern(&case.pattern)], guard, [expr(&case.body)]))
}

fn pattern(whole: &Pattern) -> Node {
    use PatternKind::*;
    match &whole.kind {
        Any => atom("_"),
        Variable(name) => atom(name),
        Alias(inner, name) => node("as", [pattern(inner), atom(name)]),
        Literal(value) => literal(value),
        CharRange(low, high) => {
            node("..", [low, high].map(|&byte| literal(&self::Literal::Char(byte))))
        }
        Tuple(parts) => node("tuple", parts.iter().map(pattern)),
        Construct(path, None) => atom(path),
        Construct(path, Some(inner)) => node(path, [pattern(inner)]),
        Existential(path, types, inner) => {
            node(path, [node("new-type", types.iter().map(atom)), pattern(inner)])
        }
        Tag(name, inner) => applied(format!("`{name}"), inner.as_deref().map(pattern)),
        Tags(path) => atom(format!("#{path}")),
        Unpack(name) => node("unpack", [atom(name)]),
        Effect(effect, continuation) => node("effect", [pattern(effect), pattern(continuation)]),
        Record(fields) => node(
            "record",
            fields.iter().map(|(name, inner)| node("=", [atom(name), pattern(inner)])),
        ),
        Array(parts) => node("array", parts.iter().map(pattern)),
        List(parts) => node("list", parts.iter().map(pattern)),
        Or(parts) => node("or", parts.iter().map(pattern)),
        Constraint(inner, annotation) => node(":", [pattern(inner), ty(annotation)]),
        Lazy(inner) => node("lazy", [pattern(inner)]),
        Exception(inner) => node("exception", [pattern(inner)]),
        Open(path, inner) => node("open", [atom(path), pattern(inner)]),
    }
}

fn item(item: &Item) -> Node {
    match item {
        Item::Eval(value) => expr(value),
        Item::Let(group) => bindings(group),
        Item::External(declared) => external(declared),
        Item::Type(group) => type_group(group),
        Item::TypeExtension(added) => type_extension(added),
        Item::Exception(declared) => node("exception", [extension(declared)]),
        Item::Module(binding) => module_binding(binding),
        Item::RecursiveModules(group) => node("rec", group.iter().map(module_binding)),
        Item::Classes(group) => classes::group("class", group, classes::class),
        Item::ClassTypes(group) => classes::group("class-type", group, classes::class_type),
        Item::ModuleType(name, definition) => named_module_type(name, definition.as_deref()),
        Item::Open(opened) => node("open", [module(opened)]),
        Item::Include(included) => node("include", [module(included)]),
    }
}

fn external(declared: &External) -> Node {
    let parts =
        [atom(&declared.name), scheme(&declared.ty), atom(format!("{:?}", declared.strings))];
    node("external", chain(parts, declared.attributes.0.iter().map(|it| atom(&it.name))))
}

fn module_binding(binding: &ModuleBinding) -> Node {
    node("module", [atom(&binding.name), module(&binding.value)])
}

fn module(whole: &ModuleExpr) -> Node {
    use ModuleExprKind::*;
    match &whole.kind {
        Path(path) => atom(path),
        Structure(items) => node("struct", items.iter().map(item)),
        Functor(parameter, body) => node("functor", [functor_parameter(parameter), module(body)]),
        Apply(functor, argument) => {
            node("apply", [module(functor), argument.as_deref().map_or(atom("()"), module)])
        }
        Constraint(inner, annotation) => node(":", [module(inner), module_type(annotation)]),
        Unpack(value) => node("unpack", [expr(value)]),
    }
}

fn functor_parameter(parameter: &FunctorParameter) -> Node {
    match parameter {
        FunctorParameter::Unit => atom("()"),
        FunctorParameter::Named(name, annotation) => {
            node(":", [atom(name), module_type(annotation)])
        }
    }
}

fn named_module_type(name: &Ident, definition: Option<&ModuleType>) -> Node {
    node("module-type", chain([atom(name)], definition.map(module_type)))
}

fn module_type(whole: &ModuleType) -> Node {
    use ModuleTypeKind::*;
    match &whole.kind {
        Path(path) => atom(path),
        Signature(items) => node("sig", items.iter().map(specification)),
        Functor(parameter, result) => {
            node("functor", [functor_parameter(parameter), module_type(result)])
        }
        With(base, constraints) => {
            node("with", chain([module_type(base)], constraints.iter().map(with_constraint)))
        }
        TypeOf(inner, _) => node("type-of", [module(inner)]),
    }
}

fn with_constraint(constraint: &WithConstraint) -> Node {
    let (keyword, right) = match &constraint.kind {
        WithKind::Type(declared) => ("type", type_declaration(declared)),
        WithKind::Module(path) => ("module", atom(path)),
        WithKind::ModuleType(inner) => ("module-type", module_type(inner)),
    };
    let sign = if constraint.is_destructive { ":=" } else { "=" };
    node(keyword, [atom(&constraint.path), atom(sign), right])
}

fn specification(specification: &Specification) -> Node {
    use SpecificationKind::*;
    match &specification.kind {
        Value(name, annotation) => node("val", [atom(name), scheme(annotation)]),
        External(declared) => external(declared),
        Type(group) => type_group(group),
        TypeSubstitution(declared) => {
            node("substitute-type", declared.iter().map(type_declaration))
        }
        TypeExtension(added) => type_extension(added),
        Exception(declared) => node("exception", [constructor(declared)]),
        Module(name, inner) => node("module", [atom(name), module_type(inner)]),
        RecursiveModules(group) => node(
            "rec",
            group.iter().map(|(name, inner)| node("module", [atom(name), module_type(inner)])),
        ),
        Classes(group) => classes::group("class", group, classes::class_type),
        ClassTypes(group) => classes::group("class-type", group, classes::class_type),
        ModuleAlias(name, path) => node("module-alias", [atom(name), atom(path)]),
        ModuleSubstitution(name, path) => node("substitute-module", [atom(name), atom(path)]),
        ModuleType(name, definition) => named_module_type(name, definition.as_deref()),
        ModuleTypeSubstitution(name, inner) => {
            node("substitute-module-type", [atom(name), module_type(inner)])
        }
        Open(path) => node("open", [atom(path)]),
        Include(inner) => node("include", [module_type(inner)]),
    }
}

impl fmt::Display for Ident {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", chain(&self.modules, [&self.last]).format("."))
    }
}

impl fmt::Display for ModulePath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) => write!(formatter, "{name}"),
            Self::Dot(module, name) => write!(formatter, "{module}.{name}"),
            Self::Apply(functor, argument) => write!(formatter, "{functor}({argument})"),
        }
    }
}

impl fmt::Display for TypePath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.module {
            Some(module) => write!(formatter, "{module}.{}", self.last),
            None => write!(formatter, "{}", self.last),
        }
    }
}
