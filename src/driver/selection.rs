//! `--function`: which functions a listing shows, and what it says of those that are not there.

use super::error::Result;
use crate::core;
use crate::diagnostic::Diagnostic;
use crate::ir::{CallGraph, Function, FunctionId, Op, Program, Remark};
use crate::llvm::{self, Code};
use crate::source::{SourceFile, Sources};
use indexmap::IndexSet;
use itertools::Itertools;
use std::ffi::CString;

/// With no names, everything is selected.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub names: &'a [String],
    pub sources: &'a Sources,
}

/// How a definition starts in the listings that come before the IR.
#[derive(Clone, Copy)]
pub enum Heading {
    Syntax,
    Signature,
    Typed,
    Specialised,
}

impl Heading {
    fn defines(self, line: &str, name: &str) -> bool {
        let line = format!("{} ", line.trim_start());
        // Neither a pattern nor a type has an equals sign.
        let bound = line.split(" = ").next().unwrap_or_default();
        [name.into(), format!("( {name} )")].iter().any(|name| match self {
            Self::Syntax => line.contains(&format!("(= {name} ")),
            Self::Signature => format!(" {line}").contains(&format!(" val {name} :")),
            Self::Typed | Self::Specialised => {
                (line.starts_with("let ") || line.starts_with("and "))
                    && bound.contains(&format!("({name} :"))
            }
        })
    }
}

/// `List.map` without its module.
fn unqualified(name: &str) -> &str {
    let is_qualified = name.starts_with(char::is_uppercase);
    name.split_once('.').filter(|_| is_qualified).map_or(name, |(_, rest)| unqualified(rest))
}

impl Selection<'_> {
    /// The definitions with these names. Each goes on while the lines are indented further.
    pub fn definitions(&self, listing: String, heading: Heading) -> Result<String> {
        let (mut text, indent) = (String::new(), |line: &str| line.len() - line.trim_start().len());
        for name in self.names {
            let (length, mut margin) = (text.len(), None);
            for line in listing.lines() {
                margin = margin.filter(|&margin| indent(line) > margin);
                margin = margin.or(heading.defines(line, unqualified(name)).then(|| indent(line)));
                text.extend(margin.map(|margin| format!("{}\n", &line[margin..])));
            }
            match heading {
                _ if text.len() > length => {}
                Heading::Specialised => {
                    text += &format!("(* `{name}` is the library's, or nothing calls it *)\n")
                }
                _ => Err(format!("no such function: `{name}` is not in this listing"))?,
            }
        }
        Ok(if self.names.is_empty() { listing } else { text })
    }

    /// The names that the source does not have. They may still be those of the compiler's functions.
    pub fn unwritten(&self, source: &core::Program) -> Vec<String> {
        let is_written = |name| source.variables.iter().any(|it| it.name == unqualified(name));
        self.names.iter().filter(|name| !is_written(name)).cloned().collect()
    }

    /// Refuses any of the `unwritten` names that no function has either.
    pub fn check_names(&self, unwritten: &[String], program: &Program) -> Result<()> {
        let exists = |name| program.functions.iter().any(|it| self.is_called(name, it));
        match unwritten.iter().find(|name| !exists(name)) {
            Some(name) => Err(format!("no such function: `{name}`").into()),
            None => Ok(()),
        }
    }

    fn is_called(&self, name: &str, function: &Function) -> bool {
        let own = function.name.as_str();
        name == own
            || name == llvm::symbol(function, self.sources)
            || unqualified(name) == own && self.may_be_inner(name, function)
    }

    /// Whether `Outer.Inner.f` can be this `f`. The IR knows a function's file, but no inner module.
    fn may_be_inner(&self, name: &str, function: &Function) -> bool {
        let (home, outer) = (self.sources.file(function.span.file), name.split('.').next());
        match self.sources.files().map(SourceFile::module_name).find(|module| outer == Some(module))
        {
            Some(module) => module == home.module_name(),
            None => !home.is_library,
        }
    }

    fn has(&self, function: &Function) -> bool {
        self.names.is_empty() || self.names.iter().any(|name| self.is_called(name, function))
    }

    pub fn ir(&self, program: &Program) -> String {
        let absences = self.absences(program, |_| true).map(|absence| format!("(* {absence} *)\n"));
        absences.chain([program.show(self.sources, |function| self.has(function))]).collect()
    }

    pub fn llvm(&self, code: &Code, program: &Program) -> String {
        self.absences_from(code, program, ";") + &code.listing(self.symbols(program).as_deref())
    }

    pub fn assembly(&self, code: &Code, program: &Program) -> String {
        self.absences_from(code, program, "#") + &code.assembly(self.symbols(program).as_deref())
    }

    /// What to say before the machine code, and the symbols to list.
    pub fn export(&self, code: &Code, program: &Program) -> (String, Vec<CString>) {
        let symbols = code.export_functions(self.symbols(program).as_deref());
        (self.absences_from(code, program, "#"), symbols)
    }

    /// The symbols of the selected functions, if there is a selection.
    fn symbols(&self, program: &Program) -> Option<Vec<String>> {
        let selected = program.functions.iter().filter(|function| self.has(function));
        let symbols = selected.map(|function| llvm::symbol(function, self.sources));
        (!self.names.is_empty()).then(|| symbols.unique().collect())
    }

    /// A comment on each name that LLVM's result lacks.
    fn absences_from(&self, code: &Code, program: &Program, comment: &str) -> String {
        let is_kept = |function: &Function| code.defines(&llvm::symbol(function, self.sources));
        self.absences(program, is_kept).map(|absence| format!("{comment} {absence}\n")).collect()
    }

    /// Says where the code of each name went, if no function has it. A live function that is not
    /// kept has been inlined into its callers.
    fn absences(
        &self,
        program: &Program,
        is_kept: impl Fn(&Function) -> bool,
    ) -> impl Iterator<Item = String> {
        let graph = CallGraph::new(program);
        let live: IndexSet<_> = graph.functions().collect();
        let is_there = move |id: FunctionId| live.contains(&id) && is_kept(&program.functions[id]);
        self.names.iter().filter_map(move |name| {
            let ids = program.functions.indices();
            let named = ids.filter(|&id| self.is_called(name, &program.functions[id]));
            let (mut seen, mut next): (IndexSet<_>, _) = (named.collect(), 0);
            if seen.iter().any(|&id| is_there(id)) {
                return None;
            }
            let mut hosts = Vec::new();
            while let Some(&id) = seen.get_index(next) {
                match is_there(id) {
                    true => hosts.push(format!("`{}`", program.functions[id].name)),
                    false => seen.extend(takers(program, &graph, id)),
                }
                next += 1;
            }
            Some(match hosts.into_iter().unique().join(", ").as_str() {
                "" => format!("`{name}` has no code of its own: nothing calls it"),
                hosts => format!(
                    "`{name}` was inlined into {hosts}; `[@inline never]` would keep it apart"
                ),
            })
        })
    }

    /// Whether a note is about the source of a selected function.
    pub fn covers(&self, program: &Program, note: &Diagnostic) -> bool {
        let holds =
            |function: &Function| function.span.contains(note.place()) && self.has(function);
        self.names.is_empty() || program.functions.iter().any(holds)
    }
}

/// The functions that this one was inlined into, or that still call it.
fn takers(program: &Program, graph: &CallGraph, id: FunctionId) -> Vec<FunctionId> {
    let inlining = program.remarks.all.iter().filter_map(|(_, remark)| match *remark {
        Remark::Inlined { callee, caller } if callee == id => Some(caller),
        _ => None,
    });
    let calls = |caller: &FunctionId| {
        let body = &program.functions[*caller].body;
        body.contains(|block| block.lets().any(|it| it.op == Op::Call(id)))
    };
    inlining.chain(graph.functions().filter(calls)).collect()
}
