//! The core as text, for `--emit=typed` and `--emit=specialised`. Each variable shows its type where
//! it is bound.

use super::*;
use crate::source::{Name, value_name};
use index_vec::IndexVec;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// What a program's indices stand for. Specialisation changes that, and not the tree.
pub trait Names {
    fn variables(&self) -> &IndexVec<VariableId, Variable>;
    fn show_type(&self, ty: Type, variables: &mut FxHashMap<Type, String>) -> String;
    /// Its name, and those of its fields.
    fn constructor(&self, id: ConstructorId) -> (Name, Vec<Option<Name>>);
    fn module(&self, id: ModuleId) -> Name;
    fn declaration(&self, id: DeclarationId) -> Name;
}

pub fn print_statements(names: &dyn Names, statements: &[Statement]) -> String {
    let mut printer =
        Printer { names, type_variables: FxHashMap::default(), text: String::new(), depth: 0 };
    for statement in statements {
        printer.item(statement);
        printer.put("\n");
    }
    printer.text
}

impl Names for Program {
    fn variables(&self) -> &IndexVec<VariableId, Variable> {
        &self.variables
    }

    fn show_type(&self, ty: Type, variables: &mut FxHashMap<Type, String>) -> String {
        let mut room = LONGEST_TYPE;
        show_type(self, ty, variables, &mut room)
    }

    fn constructor(&self, id: ConstructorId) -> (Name, Vec<Option<Name>>) {
        let Constructor { name, origin, fields, .. } = &self.types.constructors[id];
        let name =
            if let Origin::Tag(_) = origin { format!("`{name}").into() } else { name.clone() };
        (name, fields.iter().map(|field| field.name.clone()).collect())
    }

    fn module(&self, id: ModuleId) -> Name {
        self.modules[id].clone()
    }

    fn declaration(&self, id: DeclarationId) -> Name {
        self.types.declarations[id].name.clone()
    }
}

/// Types share their parts, so one may be far larger written out. This many nodes are shown.
const LONGEST_TYPE: usize = 200;

fn show_type(
    program: &Program,
    ty: Type,
    variables: &mut FxHashMap<Type, String>,
    room: &mut usize,
) -> String {
    let (ty, count) = (program.types.resolve(ty), variables.len());
    *room = room.saturating_sub(1);
    let is_full = *room == 0;
    let mut part = |&part: &Type| {
        let text = show_type(program, part, variables, room);
        let is_compound = matches!(program.types.form(part), Form::Arrow(..) | Form::Tuple(_));
        if is_compound { format!("({text})") } else { text }
    };
    match &program.types.forms[ty] {
        _ if is_full => "..".into(),
        Form::Arrow(from, to) => {
            let from = part(from);
            format!("{from} -> {}", show_type(program, *to, variables, room))
        }
        Form::Tuple(parts) => parts.iter().map(part).join(" * "),
        Form::Named(path, arguments) => {
            let name = match path {
                Path::Local(id) => program.declaration(*id).to_string(),
                Path::Member(owner, name) => show_member(program, owner, name),
            };
            match &arguments[..] {
                [] => name,
                [argument] => format!("{} {name}", part(argument)),
                _ => format!("({}) {name}", arguments.iter().map(part).join(", ")),
            }
        }
        Form::Variable => {
            let letter = char::from(b'a' + (count % 26) as u8);
            let new = || {
                if count < 26 { format!("'{letter}") } else { format!("'{letter}{}", count / 26) }
            };
            variables.entry(ty).or_insert_with(new).clone()
        }
        Form::Tags => "tags".into(),
        Form::Uniform | Form::Link(_) => "uniform".into(),
    }
}

fn show_path(names: &dyn Names, path: &ModulePath) -> String {
    match path {
        ModulePath::Local(id) => names.module(*id).to_string(),
        ModulePath::Member(owner, name) => show_member(names, owner, name),
        ModulePath::Apply(functor, argument) => {
            format!("{}({})", show_path(names, functor), show_path(names, argument))
        }
    }
}

/// A module that `include` or `open` made has no name.
fn show_member(names: &dyn Names, owner: &ModulePath, name: &str) -> String {
    let owner = show_path(names, owner);
    if owner.is_empty() { name.into() } else { format!("{owner}.{name}") }
}

/// Lines are indented no further than this, or a deep tree would take quadratic space.
const MAX_DEPTH: usize = 40;

struct Printer<'a> {
    names: &'a dyn Names,
    type_variables: FxHashMap<Type, String>,
    text: String,
    depth: usize,
}

impl Printer<'_> {
    fn put(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn line(&mut self, text: &str) {
        self.text += &format!("\n{}{text}", "  ".repeat(self.depth.min(MAX_DEPTH)));
    }

    fn separated<T>(
        &mut self,
        [open, separator, close]: [&str; 3],
        parts: &[T],
        print: fn(&mut Self, &T),
    ) {
        self.put(open);
        for (index, part) in parts.iter().enumerate() {
            self.put(if index > 0 { separator } else { "" });
            print(self, part);
        }
        self.put(close);
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Eval(expr) => self.expr(expr),
            Statement::Let(binding) => self.binding("let ", binding),
            Statement::LetRec(bindings) => {
                self.binding("let rec ", &bindings[0]);
                for binding in &bindings[1..] {
                    self.line("");
                    self.binding("and ", binding);
                }
            }
            Statement::Types(ids) => self.put(&format!(
                "type {}",
                ids.iter().map(|&id| self.names.declaration(id)).join(" and ")
            )),
            Statement::Extension(id) => {
                self.put(&format!("exception {}", self.names.constructor(*id).0))
            }
            Statement::Module(id, module) => self.module_binding("module", *id, module),
            Statement::ModuleRec(group) => {
                self.module_binding("module rec", group[0].id, &group[0].module);
                for member in &group[1..] {
                    self.line("");
                    self.module_binding("and", member.id, &member.module);
                }
            }
        }
    }

    fn item(&mut self, statement: &Statement) {
        self.type_variables.clear();
        self.statement(statement);
        self.put(if let Statement::Eval(_) = statement { ";;" } else { "" });
    }

    fn module_binding(&mut self, keyword: &str, id: ModuleId, module: &Module) {
        self.put(&format!("{keyword} {} = ", self.names.module(id)));
        self.module(module);
    }

    fn module(&mut self, module: &Module) {
        match module {
            Module::Path(path) => self.put(&show_path(self.names, path)),
            Module::Structure(statements, _) => {
                self.put("struct");
                self.depth += 1;
                for statement in statements {
                    self.line("");
                    self.item(statement);
                }
                self.depth -= 1;
                self.line("end");
            }
            Module::Functor(parameter, body) => {
                self.put(&format!("functor ({}) -> ", self.names.module(*parameter)));
                self.module(body);
            }
            Module::Apply(functor, argument) => {
                self.module(functor);
                self.separated([" (", "", ")"], std::slice::from_ref(&**argument), Self::module);
            }
            Module::Unpack(package, _) => {
                self.separated(["(val ", "", ")"], std::slice::from_ref(&**package), Self::expr)
            }
        }
    }

    fn show_type(&mut self, ty: Type) -> String {
        self.names.show_type(ty, &mut self.type_variables)
    }

    fn binding(&mut self, keyword: &str, binding: &Binding) {
        self.put(keyword);
        if !binding.generics.is_empty() {
            let generics = binding.generics.iter().map(|&it| self.show_type(it)).join(" ");
            self.put(&format!("{generics}. "));
        }
        self.pattern(&binding.pattern);
        self.put(" =");
        self.body(&binding.value);
    }

    /// An expression after `=`, `->`, `then` or `do`: on the same line if it is simple.
    fn body(&mut self, expr: &Expr) {
        self.depth += 1;
        if is_compound(expr) {
            self.line("")
        } else {
            self.put(" ")
        }
        self.expr(expr);
        self.depth -= 1;
    }

    fn operand(&mut self, expr: &Expr) {
        let has_brackets = match &expr.kind {
            ExprKind::Apply(..) | ExprKind::SetField(..) | ExprKind::AssertFailure => true,
            ExprKind::Construct(_, fields) => !fields.is_empty(),
            _ => is_compound(expr),
        };
        self.put(if has_brackets { "(" } else { "" });
        self.depth += 1;
        self.expr(expr);
        self.depth -= 1;
        self.put(if has_brackets { ")" } else { "" });
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Constant(constant) => self.constant(constant),
            &ExprKind::Variable(variable) => self.put(&self.variable_name(variable)),
            ExprKind::Member(owner, name) => {
                self.put(&show_member(self.names, owner, &value_name(name)))
            }
            ExprKind::Cast(inner) => {
                let close = format!(" :> {})", self.show_type(expr.ty));
                self.separated(["(", "", &close], std::slice::from_ref(&**inner), Self::expr)
            }
            ExprKind::Pack(module, _) => {
                self.separated(["(module ", "", ")"], std::slice::from_ref(&**module), Self::module)
            }
            ExprKind::Slot(id) => {
                self.put(&format!("[%extension_constructor {}]", self.names.constructor(*id).0))
            }
            ExprKind::External(external) => self.put(&external.symbol),
            ExprKind::Block(statements, last) => {
                for statement in statements {
                    self.statement(statement);
                    self.put(if let Statement::Eval(_) = statement { ";" } else { " in" });
                    self.line("");
                }
                self.expr(last);
            }
            ExprKind::Function(function) => {
                self.separated(["fun ", " ", " ->"], &function.parameters, Self::pattern);
                self.body(&function.body);
            }
            ExprKind::Apply(function, arguments) => {
                self.operand(function);
                self.separated([" ", " ", ""], arguments, Self::operand);
            }
            ExprKind::Match(matching) => {
                self.put("match ");
                self.expr(&matching.scrutinee);
                self.put(" with");
                self.cases("| ", &matching.cases);
                self.cases("| exception ", &matching.exception_cases);
            }
            ExprKind::Try(body, cases) => {
                self.put("try");
                self.body(body);
                self.line("with");
                self.cases("| ", cases);
            }
            ExprKind::If(condition, then, otherwise) => {
                self.put("if ");
                self.expr(condition);
                self.put(" then");
                self.body(then);
                if let Some(otherwise) = otherwise {
                    self.line("else");
                    self.body(otherwise);
                }
            }
            ExprKind::While(condition, body) => {
                self.put("while ");
                self.expr(condition);
                self.loop_body(body);
            }
            ExprKind::For(header) => {
                self.put(&format!("for {} = ", self.names.variables()[header.index].name));
                self.expr(&header.first);
                self.put(if header.is_upward { " to " } else { " downto " });
                self.expr(&header.last);
                self.loop_body(&header.body);
            }
            ExprKind::Tuple(parts) => self.separated(["(", ", ", ")"], parts, Self::expr),
            ExprKind::Array(elements) => self.separated(["[|", "; ", "|]"], elements, Self::expr),
            ExprKind::List(elements) => self.separated(["[", "; ", "]"], elements, Self::expr),
            ExprKind::Construct(id, fields) => self.construction(*id, fields, Self::expr),
            ExprKind::Field(record, id, index) => self.field(record, *id, *index),
            ExprKind::SetField(record, id, index, value) => {
                self.field(record, *id, *index);
                self.put(" <- ");
                self.expr(value);
            }
            ExprKind::Copy(record, _) => {
                self.put("{ ");
                self.expr(record);
                self.put(" with }");
            }
            ExprKind::AssertFailure => self.put("assert false"),
        }
    }

    fn loop_body(&mut self, body: &Expr) {
        self.put(" do");
        self.body(body);
        self.line("done");
    }

    fn cases(&mut self, prefix: &str, cases: &[Case]) {
        for case in cases {
            self.line(prefix);
            self.pattern(&case.pattern);
            if let Some(guard) = &case.guard {
                self.put(" when ");
                self.expr(guard);
            }
            self.put(" ->");
            self.body(&case.body);
        }
    }

    fn field(&mut self, record: &Expr, id: ConstructorId, index: usize) {
        self.operand(record);
        let name = self.names.constructor(id).1.swap_remove(index);
        self.put(&format!(".{}", name.unwrap_or_else(|| index.to_string().into())));
    }

    fn construction<T>(&mut self, id: ConstructorId, parts: &[T], print: fn(&mut Self, &T)) {
        let (name, fields) = self.names.constructor(id);
        match fields.first() {
            None => self.put(&name),
            Some(_) if name == "::" => self.separated(["(", " :: ", ")"], parts, print),
            Some(_) if name == "(,)" => self.separated(["(", ", ", ")"], parts, print),
            Some(None) => self.separated([&format!("{name} ("), ", ", ")"], parts, print),
            Some(_) => {
                // A record's constructor has the name of its type, which starts in lower case.
                if name.starts_with(char::is_uppercase) {
                    self.put(&format!("{name} "));
                }
                for (index, (field, part)) in fields.iter().zip(parts).enumerate() {
                    let before = if index == 0 { "{" } else { ";" };
                    self.put(&format!("{before} {} = ", field.as_deref().unwrap_or_default()));
                    print(self, part);
                }
                self.put(" }");
            }
        }
    }

    fn constant(&mut self, constant: &Constant) {
        self.put(&constant.to_string());
    }

    fn binder(&mut self, variable: VariableId) {
        let ty = self.show_type(self.names.variables()[variable].ty);
        self.put(&format!("({} : {ty})", self.variable_name(variable)));
    }

    fn variable_name(&self, variable: VariableId) -> String {
        match self.names.variables()[variable].name.as_str() {
            "" => format!("_{}", variable.index()),
            name => value_name(name),
        }
    }

    fn pattern(&mut self, pattern: &Pattern) {
        match &pattern.kind {
            PatternKind::Any => self.put("_"),
            PatternKind::Variable(variable) => self.binder(*variable),
            PatternKind::Alias(inner, variable) => {
                self.separated(["(", "", " as "], std::slice::from_ref(&**inner), Self::pattern);
                self.binder(*variable);
                self.put(")");
            }
            PatternKind::Constant(constant) => self.constant(constant),
            PatternKind::CharRange(low, high) => {
                self.separated(["", " .. ", ""], &[*low, *high].map(Constant::Char), Self::constant)
            }
            PatternKind::Tuple(parts) => self.separated(["(", ", ", ")"], parts, Self::pattern),
            PatternKind::Construct(id, fields) => self.construction(*id, fields, Self::pattern),
            PatternKind::Array(elements) => {
                self.separated(["[|", "; ", "|]"], elements, Self::pattern)
            }
            PatternKind::Or(alternatives) => {
                self.separated(["(", " | ", ")"], alternatives, Self::pattern)
            }
            PatternKind::View(function, inner) => {
                self.separated(["(", "", " -> "], std::slice::from_ref(&**function), Self::expr);
                self.pattern(inner);
                self.put(")");
            }
        }
    }
}

/// Whether `expr` may take several lines.
fn is_compound(expr: &Expr) -> bool {
    use ExprKind::{Block, For, Function, If, Match, Try, While};
    matches!(expr.kind, Block(..) | Function(_) | Match(_) | Try(..) | If(..) | While(..) | For(_))
}
