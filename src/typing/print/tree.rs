//! The text of `--emit=typed`: the user's statements, with the type of each variable.

use super::signature::value_name;
use super::types::TypeNames;
use crate::typing::tree::{
    Binding, Case, Constant, Expr, ExprKind, Pattern, PatternKind, Program, Statement, VariableId,
};
use crate::typing::types::ConstructorId;

pub fn print_program(program: &Program) -> String {
    let mut printer =
        Printer { program, names: TypeNames::default(), text: String::new(), depth: 0 };
    for statement in &program.statements {
        printer.names.restart(&program.types, &[]);
        printer.statement(statement);
        printer.put(if let Statement::Eval(_) = statement { ";;\n" } else { "\n" });
    }
    printer.text
}

/// Lines are indented no further than this, or a deep tree would take quadratic space.
const MAX_DEPTH: usize = 40;

struct Printer<'a> {
    program: &'a Program,
    names: TypeNames,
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
            Statement::LocalException(id) => {
                self.put(&format!("let exception {}", self.program.types.constructors[*id].name))
            }
        }
    }

    fn binding(&mut self, keyword: &str, binding: &Binding) {
        self.put(keyword);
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
            ExprKind::Variable(variable) => {
                self.put(&value_name(&self.program.variables[*variable].name))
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
                self.put(&format!("for {} = ", self.program.variables[header.index].name));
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
        let name = &self.program.types.constructors[id].fields[index].name;
        self.put(&format!(".{}", name.as_deref().unwrap_or_default()));
    }

    fn construction<T>(&mut self, id: ConstructorId, parts: &[T], print: fn(&mut Self, &T)) {
        let constructor = &self.program.types.constructors[id];
        match constructor.fields.first() {
            None => self.put(&constructor.name),
            Some(_) if constructor.name == "::" => self.separated(["(", " :: ", ")"], parts, print),
            Some(first) if first.name.is_none() => {
                self.separated([&format!("{} (", constructor.name), ", ", ")"], parts, print)
            }
            Some(_) => {
                // A record's constructor has the name of its type, which starts in lower case.
                if constructor.name.starts_with(char::is_uppercase) {
                    self.put(&format!("{} ", constructor.name));
                }
                for (index, (field, part)) in constructor.fields.iter().zip(parts).enumerate() {
                    let before = if index == 0 { "{" } else { ";" };
                    self.put(&format!("{before} {} = ", field.name.as_deref().unwrap_or_default()));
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
        let variable = &self.program.variables[variable];
        let ty = self.names.print(&self.program.types, variable.ty);
        self.put(&format!("({} : {ty})", value_name(&variable.name)));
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
            PatternKind::Lazy(_, inner) => {
                self.separated(["(lazy ", "", ")"], std::slice::from_ref(&**inner), Self::pattern)
            }
        }
    }
}

/// Whether `expr` may take several lines.
fn is_compound(expr: &Expr) -> bool {
    use ExprKind::{Block, For, Function, If, Match, Try, While};
    matches!(expr.kind, Block(..) | Function(_) | Match(_) | Try(..) | If(..) | While(..) | For(_))
}
