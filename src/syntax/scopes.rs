//! The name that a backtrace, or `__FUNCTION__`, gives to each place in a file.
//!
//! ```text
//! module M = struct                  File.M
//!   let f x =                        File.M.f
//!     let g y = y in                 File.M.f.g
//!     List.map (fun y -> g y) x      File.M.f.(fun)
//! end
//! ```

use super::ast::*;
use crate::files::module_name;
use crate::source::{FileId, SourceFile, Span, is_symbol};

const ANONYMOUS: &str = ".(fun)";

pub struct Scopes {
    /// The first is the whole file. The others come in the order that they start, outermost first.
    scopes: Vec<Scope>,
    current: usize,
}

struct Scope {
    span: Span,
    /// What it adds to its parent's name.
    suffix: String,
    parent: usize,
}

impl Scopes {
    pub fn new(id: FileId, file: &SourceFile) -> Self {
        let items = super::parse_structure(id, &file.bytes, &Default::default());
        Self::of(&unit_name(file), id, &items.unwrap_or_default())
    }

    /// The same, for a file that has been parsed, and whose module has this `name`.
    pub fn of(name: &str, file: FileId, items: &[Item]) -> Self {
        let span = Span { end: u32::MAX, ..Span::start_of(file) };
        let whole = Scope { span, suffix: name.into(), parent: 0 };
        let mut scopes = Self { scopes: vec![whole], current: 0 };
        scopes.structure(items);
        scopes
    }

    pub fn name_at(&self, span: Span) -> String {
        let mut index = self.scopes.partition_point(|it| it.span.start <= span.start) - 1;
        while index > 0 && !self.scopes[index].span.contains(span) {
            index = self.scopes[index].parent;
        }
        let outwards =
            std::iter::successors(Some(index), |&it| (it > 0).then(|| self.scopes[it].parent));
        let mut suffixes: Vec<&str> = outwards.map(|it| self.scopes[it].suffix.as_str()).collect();
        suffixes.reverse();
        suffixes.dedup_by(|inner, outer| inner == outer && *inner == ANONYMOUS);
        suffixes.concat()
    }

    fn within(&mut self, span: Span, suffix: &str, walk: impl FnOnce(&mut Self)) {
        let parent = self.current;
        self.current = self.scopes.len();
        self.scopes.push(Scope { span, suffix: suffix.into(), parent });
        walk(self);
        self.current = parent;
    }

    fn structure(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Eval(expr) => self.expr(expr),
                Item::Let(group) => group.bindings.iter().for_each(|it| self.binding(it, true)),
                Item::Module(binding) => self.module_binding(binding),
                Item::RecursiveModules(all) => all.iter().for_each(|it| self.module_binding(it)),
                Item::Open(module) | Item::Include(module) => self.module(module),
                Item::Classes(classes) => {
                    for class in classes.iter() {
                        let suffix = format!(".{}", class.name.name);
                        self.within(class.span, &suffix, |this| this.class(&class.definition));
                    }
                }
                _ => {}
            }
        }
    }

    fn module_binding(&mut self, ModuleBinding { name, value }: &ModuleBinding) {
        self.within(name.span.to(value.span), &format!(".{}", name.name), |it| it.module(value));
    }

    fn module(&mut self, module: &ModuleExpr) {
        match &module.kind {
            ModuleExprKind::Path(_) => {}
            ModuleExprKind::Structure(items) => self.structure(items),
            ModuleExprKind::Functor(_, inner) => self.module(inner),
            ModuleExprKind::Constraint(inner, _) => self.module(inner),
            ModuleExprKind::Apply(functor, argument) => {
                self.module(functor);
                argument.iter().for_each(|it| self.module(it));
            }
            ModuleExprKind::Unpack(expr) => self.expr(expr),
        }
    }

    /// Inside an expression, only a function gets a name.
    fn binding(&mut self, binding: &Binding, is_in_structure: bool) {
        let is_named = is_in_structure || function_in(&binding.value).is_some();
        match variable_in(&binding.pattern).filter(|name| is_named && !name.is_empty()) {
            Some(name) => {
                let suffix =
                    if is_symbol(name) { format!(".({name})") } else { format!(".{name}") };
                self.within(binding.span, &suffix, |this| this.named_value(&binding.value));
            }
            None => self.expr(&binding.value),
        }
    }

    fn named_value(&mut self, value: &Expr) {
        match function_in(value) {
            Some(function) => self.function(function),
            None => self.expr(value),
        }
    }

    fn function(&mut self, function: &Function) {
        self.exprs(function.parameters.iter().filter_map(|it| it.default.as_deref()));
        match &function.body {
            FunctionBody::Expr(body) => self.expr(body),
            FunctionBody::Cases { cases, .. } => self.cases(cases),
        }
    }

    fn cases(&mut self, cases: &[Case]) {
        self.exprs(cases.iter().flat_map(|it| it.guard.as_deref().into_iter().chain([&it.body])));
    }

    /// Sugar may have put them in another order than the source's.
    fn exprs<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        let mut exprs: Vec<_> = exprs.into_iter().collect();
        exprs.sort_by_key(|expr| expr.span.start);
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &Expr) {
        use ExprKind::*;
        match &expr.kind {
            Function(function) => self.within(expr.span, ANONYMOUS, |it| it.function(function)),
            Block(statements, last) => {
                statements.iter().for_each(|statement| self.statement(statement));
                self.expr(last);
            }
            LetOperator(bindings, body) => {
                self.exprs(bindings.iter().map(|binding| &binding.value));
                self.within(body.span, ANONYMOUS, |this| this.expr(body));
            }
            Apply(function, arguments) => {
                self.exprs(arguments.iter().map(|it| &it.value).chain([&**function]))
            }
            Match(first, cases) | Try(first, cases) => {
                self.expr(first);
                self.cases(cases);
            }
            If(test, then, other) => {
                self.exprs([&**test, then].into_iter().chain(other.as_deref()))
            }
            While(first, second) | SetField(first, _, second) => self.exprs([&**first, second]),
            For(header) => self.exprs([&header.first, &header.last, &header.body]),
            Tuple(items) | Array(items) | List(items) => self.exprs(items),
            Record(base, fields) => {
                self.exprs(fields.iter().map(|(_, value)| value).chain(base.as_deref()))
            }
            Construct(_, inner) | Tag(_, inner) => self.exprs(inner.as_deref()),
            Field(inner, _) | Constraint(inner, _) | Coerce(inner, ..) => self.expr(inner),
            NewType(_, inner) | Assert(inner, _) | Lazy(inner) => self.expr(inner),
            Pack(module) => self.module(module),
            Object(object) => match &**object {
                ObjectExpr::Immediate(body) => {
                    self.within(expr.span, ".object", |it| it.body(body))
                }
                ObjectExpr::Send(inner, _) | ObjectExpr::Assign(_, inner) => self.expr(inner),
                ObjectExpr::Copy(fields) => self.exprs(fields.iter().map(|(_, value)| value)),
                ObjectExpr::New(_) => {}
            },
            Literal(_) | Variable(_) | ExtensionConstructor(_) | Unreachable => {}
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Eval(expr) => self.expr(expr),
            Statement::Let(group) => group.bindings.iter().for_each(|it| self.binding(it, false)),
            Statement::Open(module) => self.module(module),
            Statement::Module(binding) => self.module_binding(binding),
            Statement::Exception(_) => {}
        }
    }

    fn class(&mut self, class: &ClassExpr) {
        match &class.kind {
            ClassExprKind::Path(..) => {}
            ClassExprKind::Body(body) => self.body(body),
            ClassExprKind::Function(_, inner) | ClassExprKind::Open(_, inner) => self.class(inner),
            ClassExprKind::Constraint(inner, _) => self.class(inner),
            ClassExprKind::Apply(inner, arguments) => {
                self.class(inner);
                self.exprs(arguments.iter().map(|argument| &argument.value));
            }
            ClassExprKind::Let(group, inner) => {
                group.bindings.iter().for_each(|binding| self.binding(binding, false));
                self.class(inner);
            }
        }
    }

    fn body(&mut self, body: &ClassBody) {
        for field in &body.fields {
            match &field.kind {
                ClassFieldKind::Inherit(parent, _) => self.class(parent),
                ClassFieldKind::Variable { value, .. } | ClassFieldKind::Initializer(value) => {
                    self.expr(value)
                }
                ClassFieldKind::Method { name, value, .. } => {
                    self.within(field.span, &format!("#{}", name.name), |it| it.named_value(value))
                }
                _ => {}
            }
        }
    }
}

fn unit_name(file: &SourceFile) -> String {
    let name = module_name(file.name.as_ref());
    if file.is_library && name != "Stdlib" { format!("Stdlib__{name}") } else { name }
}

fn variable_in(pattern: &Pattern) -> Option<&str> {
    match &pattern.kind {
        PatternKind::Variable(name) => Some(name),
        PatternKind::Constraint(inner, _) => variable_in(inner),
        _ => None,
    }
}

fn function_in(expr: &Expr) -> Option<&Function> {
    match &expr.kind {
        ExprKind::Function(function) => Some(function),
        ExprKind::Constraint(inner, _) | ExprKind::NewType(_, inner) => function_in(inner),
        _ => None,
    }
}
