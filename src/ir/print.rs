//! The IR as ML-like text. Names are the programmer's, numbered only where two would clash.
//! Comments show the lines of the source that the code came from.

use super::*;
use crate::source::{Quoter, Sources};
use itertools::Itertools;
use std::fmt::Write;
use std::hash::Hash;

/// Deeper code is indented no further, so that the text stays linear in the program.
const DEEPEST_INDENT: usize = 40;

impl Program {
    /// The functions that `is_wanted` accepts, after the static objects that they name.
    pub fn show(&self, sources: &Sources, is_wanted: impl Fn(&Function) -> bool) -> String {
        let mut printer = Printer {
            program: self,
            sources,
            quoter: Quoter::default(),
            text: String::new(),
            variables: Names::default(),
            labels: Names::default(),
            functions: Names::default(),
            statics: Names::default(),
        };
        for id in CallGraph::new(self).functions().filter(|&id| is_wanted(&self.functions[id])) {
            printer.function(id);
        }
        let mut statics = String::new();
        let mut next = 0;
        while let Some((&id, name)) = printer.statics.given.get_index(next) {
            let name = name.clone();
            _ = writeln!(statics, "static {name} = {}", printer.object(id));
            next += 1;
        }
        (statics + &printer.text).trim_start().to_owned()
    }
}

struct Names<K> {
    given: indexmap::IndexMap<K, String>,
    counts: FxHashMap<String, usize>,
}

impl<K> Default for Names<K> {
    fn default() -> Self {
        Self { given: Default::default(), counts: Default::default() }
    }
}

impl<K: Hash + Eq> Names<K> {
    fn of(&mut self, key: K, hint: &str) -> String {
        let name = self.given.entry(key).or_insert_with(|| {
            let count =
                self.counts.entry(hint.to_owned()).and_modify(|count| *count += 1).or_insert(1);
            match (hint, *count) {
                ("", count) => format!("${count}"),
                (_, 1) => hint.to_owned(),
                (_, count) => format!("{hint}/{count}"),
            }
        });
        name.clone()
    }
}

struct Printer<'a> {
    program: &'a Program,
    sources: &'a Sources,
    quoter: Quoter,
    text: String,
    variables: Names<Var>,
    labels: Names<Label>,
    functions: Names<FunctionId>,
    statics: Names<StaticId>,
}

fn tuple(mut parts: Vec<String>) -> String {
    if parts.len() == 1 { parts.remove(0) } else { format!("({})", parts.join(", ")) }
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, text: &str) {
        _ = writeln!(self.text, "{}{text}", "  ".repeat(depth.min(DEEPEST_INDENT)));
    }

    fn quote(&mut self, depth: usize, span: Span) {
        if let Some(quoted) = self.quoter.quote(self.sources, span) {
            self.line(depth, &format!("(* {quoted} *)"));
        }
    }

    fn function_name(&mut self, id: FunctionId) -> String {
        self.functions.of(id, &self.program.functions[id].name)
    }

    fn function(&mut self, id: FunctionId) {
        let program = self.program;
        let function = &program.functions[id];
        (self.variables, self.labels, self.quoter) = Default::default();
        let name = self.function_name(id);
        let mut param = |&var| {
            format!("{} : {}", self.atom(Atom::Var(var)), program.variables[var].kind.name())
        };
        let params = function.params.iter().map(&mut param).join(", ");
        let results = function.results.iter().map(|&kind| kind.name()).join(" * ");
        let results = if results.is_empty() { "unit" } else { &results };
        self.line(0, "");
        if function.role == Role::Library && self.sources.is_library(function.span) {
            self.line(0, &format!("(* from {} *)", self.sources.file(function.span.file).name));
        }
        self.quote(0, function.span);
        let mark = if function.resumes_last { "[@resumes_last]" } else { "" };
        self.line(0, &format!("let{mark} {name} ({params}) : {results} ="));
        self.block(1, &function.body);
    }

    fn atom(&mut self, atom: Atom) -> String {
        match atom {
            Atom::Var(var) => self.variables.of(var, &self.program.variables[var].name),
            Atom::Constant(Kind::Float, bits) => format!("{:?}", f64::from_bits(bits as u64)),
            Atom::Constant(Kind::Bool, value) => (value != 0).to_string(),
            Atom::Constant(Kind::Pointer, value) => format!("#{value}"),
            Atom::Constant(_, value) => value.to_string(),
            Atom::Static(id) => match &self.program.statics[id] {
                Static::String(_) => self.object(id),
                Static::Code(_) => format!("({})", self.object(id)),
                Static::Closure(_, _, captured) if captured.is_empty() => {
                    format!("({})", self.object(id))
                }
                Static::Block(shape, _) => {
                    self.statics.of(id, &format!("@{}", self.program.shapes[*shape].name))
                }
                Static::Closure(..) => self.statics.of(id, "@closure"),
                Static::Array(..) | Static::Table(..) => self.statics.of(id, "@array"),
            },
        }
    }

    fn each(&mut self, atoms: &[Atom]) -> Vec<String> {
        atoms.iter().map(|&atom| self.atom(atom)).collect()
    }

    fn list(&mut self, atoms: &[Atom]) -> String {
        self.each(atoms).join(", ")
    }

    fn object(&mut self, id: StaticId) -> String {
        match &self.program.statics[id] {
            Static::Block(shape, fields) => {
                let fields = fields
                    .iter()
                    .map(|field| field.map_or("_".into(), |atom| self.atom(atom)))
                    .join(", ");
                format!("{} {{{fields}}}", self.program.shapes[*shape].name)
            }
            Static::Array(_, length) => format!("array of {length}"),
            Static::Table(_, _, atoms) => format!("[|{}|]", self.list(atoms)),
            Static::String(bytes) => format!("\"{}\"", bytes.escape_ascii()),
            Static::Code(function) => format!("code {}", self.function_name(*function)),
            Static::Closure(function, _, captured) => self.closure(*function, captured),
        }
    }

    fn closure(&mut self, function: FunctionId, captured: &[Atom]) -> String {
        format!("closure {} [{}]", self.function_name(function), self.list(captured))
    }

    fn block(&mut self, depth: usize, block: &Block) {
        for (position, statement) in (1..).zip(&block.statements) {
            match statement {
                // With more to follow, it is plain that the call is no tail call.
                Statement::Let(Let { op: Op::KeepFrame, .. })
                    if position < block.statements.len()
                        || !matches!(block.end, End::Return(_)) => {}
                Statement::Let(binding) => {
                    self.quote(depth, binding.span);
                    let (value, results) =
                        (self.operation(binding), self.each(&atoms(&binding.results)));
                    let text = if results.is_empty() {
                        format!("{value};")
                    } else {
                        format!("let {} = {value} in", tuple(results))
                    };
                    self.line(depth, &text);
                }
                Statement::Join(join) => {
                    let label = self
                        .labels
                        .of(join.label, if join.catches.is_some() { "handler" } else { "next" });
                    let keyword = if join.catches.is_some() { "try" } else { "join" };
                    let params = tuple(self.each(&atoms(&join.params)));
                    self.line(depth, &format!("let {params} = {keyword} {label}"));
                    self.block(depth + 1, &join.body);
                    self.line(depth, "in");
                }
            }
        }
        self.end(depth, &block.end);
    }

    fn end(&mut self, depth: usize, end: &End) {
        let operands = self.each(end.operands());
        match end {
            End::Return(_) => self.line(depth, &format!("return {}", tuple(operands))),
            End::Raise(_, span) => {
                self.quote(depth, *span);
                self.line(depth, &format!("raise {}", operands[0]));
            }
            End::Unreachable => self.line(depth, "unreachable"),
            End::Jump(label, _) => {
                let label = self.labels.of(*label, "");
                self.line(depth, &format!("jump {label} {}", tuple(operands)));
            }
            End::Loop(repeat) => {
                let (label, params) =
                    (self.labels.of(repeat.label, "again"), self.each(&atoms(&repeat.params)));
                let starts = params
                    .iter()
                    .zip(operands)
                    .map(|(param, value)| format!("{param} = {value}"))
                    .join(", ");
                self.line(depth, &format!("loop {label} ({starts})"));
                self.block(depth + 1, &repeat.body);
            }
            End::Switch(switch) => match &switch.cases[..] {
                [(0, if_false)] if self.program.kind(switch.on) == Kind::Bool => {
                    self.line(depth, &format!("if {} then", operands[0]));
                    self.block(depth + 1, &switch.default);
                    self.line(depth, "else");
                    self.block(depth + 1, if_false);
                }
                cases => {
                    self.line(depth, &format!("match {} with", operands[0]));
                    for (value, case) in cases {
                        let value = self.atom(Atom::Constant(self.program.kind(switch.on), *value));
                        self.line(depth, &format!("| {value} ->"));
                        self.block(depth + 1, case);
                    }
                    self.line(depth, "| _ ->");
                    self.block(depth + 1, &switch.default);
                }
            },
        }
    }

    fn operation(&mut self, binding: &Let) -> String {
        let program = self.program;
        let args = self.each(&binding.args);
        let all = args.join(", ");
        let part = |element: ElementId, index: u32| {
            let Element { kinds, class, .. } = &program.elements[element];
            let part = if kinds.len() > 1 { format!(".{index}") } else { String::new() };
            class.map_or(part.clone(), |class| format!("{part}#{class}"))
        };
        match &binding.op {
            Op::Arithmetic(operator) if args.len() == 1 => {
                format!("{} {all}", arithmetic_symbol(*operator))
            }
            Op::Arithmetic(operator) => {
                let dot = if program.kind(binding.args[0]) == Kind::Float { "." } else { "" };
                args.join(&format!(" {}{dot} ", arithmetic_symbol(*operator)))
            }
            Op::Compare(comparison) => args.join(match comparison {
                Comparison::Equal => " = ",
                Comparison::NotEqual => " <> ",
                Comparison::Less => " < ",
                Comparison::LessOrEqual => " <= ",
                Comparison::Below => " below ",
            }),
            Op::Convert(kind) => format!("{} {all}", kind.name()),
            Op::Usually(outcome) => format!("{all}, usually {outcome}"),
            Op::Bits(_) => format!("bits {}", tuple(args)),
            Op::Tag(_) => format!("tag {}", tuple(args)),
            Op::Select | Op::Unpredictable | Op::Opaque | Op::Prefetch => {
                format!("{} {}", format!("{:?}", binding.op).to_lowercase(), tuple(args))
            }
            Op::Length(_) => format!("length {all}"),
            Op::FirstElement(_) => format!("elements {all}"),
            Op::IsImmediate => format!("is immediate {all}"),
            Op::UniformTag => format!("uniform tag {all}"),
            Op::UniformSize => format!("uniform size {all}"),
            Op::IsPollRequested => "poll requested".into(),
            Op::Lane => "lane".into(),
            Op::Vector(Vector::IsAvailable) => "has vectors".into(),
            Op::Vector(Vector::HasMasks) => "has masks".into(),
            Op::Vector(op) => format!("{} {}", format!("{op:?}").to_lowercase(), tuple(args)),
            Op::HasTime => "has time".into(),
            Op::ResumesLast => format!("resumes last {all}"),
            Op::Ownership(Ownership::IsUnique) => format!("is unique {all}"),
            Op::Ownership(Ownership::Replace) => format!("{} in the place of {}", args[0], args[1]),
            Op::Ownership(Ownership::Inherit) => format!("{} made from {}", args[0], args[1]),
            Op::Fence => "fence".into(),
            Op::Swap(_, field) => {
                format!("swap {}.{field} from {} to {}", args[0], args[1], args[2])
            }
            Op::KeepFrame => "keep frame".into(),
            Op::Watch(None) => "watch".into(),
            Op::Watch(Some(id)) => format!("watch {} = {}", program.watched[*id].name, tuple(args)),
            Op::Check(exception) => {
                format!("check {all} else {}", self.atom(Atom::Static(*exception)))
            }
            Op::New(shape, placement) => {
                format!("{} {} {{{all}}}", placed(*placement), program.shapes[*shape].name)
            }
            Op::Load(_, field) => format!("{all}.{field}"),
            Op::Store(_, field) => format!("{}.{field} <- {}", args[0], args[1]),
            Op::NewArray(..) if args.len() == 2 => format!("new block {} tag {}", args[0], args[1]),
            Op::NewArray(element, placement) if program.elements[*element].is_uniform() => {
                format!("{} uniform array {all}", placed(*placement))
            }
            Op::NewArray(_, placement) => format!("{} array {all}", placed(*placement)),
            Op::Get(element, index) => {
                format!("{}.({}){}", args[0], args[1], part(*element, *index))
            }
            Op::Set(element, index) => {
                format!("{}.({}){} <- {}", args[0], args[1], part(*element, *index), args[2])
            }
            Op::CustomWord => format!("custom word ({all})"),
            Op::Hidden(_) => format!("hidden {all}"),
            Op::SwapBytes => format!("swap bytes {all}"),
            Op::GetBytes(access) => format!("get {} bytes ({all})", access.bytes),
            Op::GetOutside(access) => format!("get {} outside ({all})", access.bytes),
            Op::SetOutside(access) => format!("set {} outside ({all})", access.bytes),
            Op::Blit(_) => format!("blit ({all})"),
            Op::Entry(function) => format!("entry {}", self.closure(*function, &[])),
            Op::Closure(function, _) => self.closure(*function, &binding.args),
            Op::Apply(groups) => {
                let mut rest = args[1..].iter().cloned();
                let groups = groups
                    .iter()
                    .map(|&count| tuple(rest.by_ref().take(count.into()).collect()))
                    .join(" ");
                format!("apply {} {groups}", args[0])
            }
            Op::Enter(groups) => format!("enter {groups} ({all})"),
            Op::Call(function) => format!("{} ({all})", self.function_name(*function)),
            Op::External(id) | Op::ExternalElement(id) => {
                format!("external {} ({all})", program.externals[*id].symbol)
            }
        }
    }
}

fn placed(placement: Placement) -> &'static str {
    match placement {
        Placement::Heap => "new",
        Placement::Unfinished => "unfinished",
        Placement::Stack => "local",
    }
}

fn arithmetic_symbol(operator: Arithmetic) -> &'static str {
    match operator {
        Arithmetic::Add => "+",
        Arithmetic::AddExact => "+!",
        Arithmetic::SubtractExact => "-!",
        Arithmetic::MultiplyExact => "*!",
        Arithmetic::DivideExact => "/!",
        Arithmetic::RemainderExact => "mod!",
        Arithmetic::Subtract => "-",
        Arithmetic::Multiply => "*",
        Arithmetic::Divide => "/",
        Arithmetic::Remainder => "mod",
        Arithmetic::And => "land",
        Arithmetic::Or => "lor",
        Arithmetic::Xor => "lxor",
        Arithmetic::ShiftLeft => "lsl",
        Arithmetic::ShiftRight => "asr",
        Arithmetic::ShiftRightLogical => "lsr",
        Arithmetic::Negate => "-.",
        Arithmetic::Sqrt => "sqrt",
        Arithmetic::Abs => "abs",
        Arithmetic::Floor => "floor",
        Arithmetic::Ceil => "ceil",
        Arithmetic::Trunc => "trunc",
    }
}
