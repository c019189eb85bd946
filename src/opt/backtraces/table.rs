//! The table of the sites that the optimised program still has, as runtime/trace.c reads it: a row of
//! 32-bit numbers for each, and then the texts that they refer to.

use crate::ir::*;
use crate::source::{FileId, Sources, Span};
use crate::syntax::Scopes;
use rustc_hash::FxHashMap;

type Row = [u32; 10];

/// Numbers the sites afresh, and has the program start by handing their table to the runtime.
pub fn add_table(program: &mut Program, sources: &Sources) {
    if !program.is_traced {
        return;
    }
    let (all, mut kept) = (std::mem::take(&mut program.sites), Sites::default());
    for id in CallGraph::new(program).functions() {
        let body = &mut program.functions[id].body;
        body.each_span_mut(&mut |span| span.site = keep(&all, &mut kept, span.site));
    }
    let nowhere = program.functions[Program::MAIN].span;
    let table = program.intern(Static::String(write(&kept, sources, nowhere).into()));
    let start = program.runtime_function("mlc_trace_start");
    let mut builder = Builder::new(program, nowhere);
    builder.effect(Op::External(start), &[table]);
    let statements = builder.cursor.statements;
    program.functions[Program::MAIN].body.statements.splice(0..0, statements);
}

fn keep(all: &Sites, kept: &mut Sites, number: u32) -> u32 {
    if number == 0 {
        return 0;
    }
    let site = all.get(number);
    let outer = keep(all, kept, site.outer);
    kept.add(Site { outer, ..site })
}

/// `nowhere` is the span of code that the compiler wrote, which is not shown. Nor are the calls inside
/// the library's internal modules.
fn write(sites: &Sites, sources: &Sources, nowhere: Span) -> Vec<u8> {
    let count = sites.iter().count() + 1;
    let mut texts = Texts { start: count * size_of::<Row>(), ..Texts::default() };
    let mut scopes = FxHashMap::<FileId, Scopes>::default();
    let mut rows = vec![Row::default()];
    rows[0][0] = count as u32;
    for &Site { span, kind, is_inlined, outer } in sites.iter() {
        let (file, start) = sources.reported(span);
        let (_, end) = sources.reported(Span { start: span.end, ..span });
        let source = sources.file(span.file);
        let scopes = scopes.entry(span.file).or_insert_with(|| Scopes::new(span.file, source));
        let name = scopes.name_at(span);
        let is_internal = source.is_library && name.contains("Mlc_") && kind != SiteKind::Raise;
        let file = if span == nowhere || is_internal { 0 } else { texts.offset(file) };
        let name = texts.offset(&name);
        let end_offset = start.column as u32 + (span.end - span.start);
        let [line, column, end_line, end_column] =
            [start.line, start.column, end.line, end.column].map(|it| it as u32);
        let (kind, is_inlined) = (kind as u32, u32::from(is_inlined));
        rows.push([
            outer, kind, is_inlined, name, file, line, column, end_line, end_column, end_offset,
        ]);
    }
    rows.into_iter().flatten().flat_map(u32::to_le_bytes).chain(texts.bytes).collect()
}

#[derive(Default)]
struct Texts {
    start: usize,
    bytes: Vec<u8>,
    offsets: FxHashMap<String, u32>,
}

impl Texts {
    fn offset(&mut self, text: &str) -> u32 {
        *self.offsets.entry(text.into()).or_insert_with(|| {
            let offset = self.start + self.bytes.len();
            self.bytes.extend(text.bytes().chain([0]));
            offset as u32
        })
    }
}
