//! Compile time of very large generated programs, beside the same programs at a tenth of the size.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::measure::{self, Cost};
use crate::table::{Table, number};
use crate::tools::{Compiler, Tools};

struct Shape {
    name: &'static str,
    size: u64,
    /// The program of a given size, and the number that it prints.
    generate: fn(u64) -> (String, u64),
}

const SHAPES: [Shape; 5] = [
    Shape { name: "scale/let-chain", size: 100_000, generate: let_chain },
    Shape { name: "scale/call-chain", size: 20_000, generate: call_chain },
    Shape { name: "scale/array-of-tuples", size: 100_000, generate: array_of_tuples },
    Shape { name: "scale/list-of-strings", size: 100_000, generate: list_of_strings },
    Shape { name: "scale/match-arms", size: 10_000, generate: match_arms },
];

/// Starts each chain from a value that the compiler cannot know, or it would fold the chain away.
const UNKNOWN_ONE: &str = "Array.length Sys.argv";

pub fn report(tools: &Tools, selects: impl Fn(&str) -> bool) -> Result<String> {
    let shapes: Vec<&Shape> = SHAPES.iter().filter(|shape| selects(shape.name)).collect();
    if shapes.is_empty() {
        return Ok(crate::NOTHING_SELECTED.to_owned());
    }
    let mut table = Table::new(&["Program", "Size", "`-O2` s", "MB", "A tenth s", "Growth"], 1);
    for (index, shape) in shapes.iter().enumerate() {
        measure::show_progress("scale", index, shapes.len(), shape.name);
        let tenth = compile(tools, shape, shape.size / 10).context(shape.name)?;
        let full = compile(tools, shape, shape.size).context(shape.name)?;
        let figures =
            [(full.cpu, 2), (full.megabytes, 0), (tenth.cpu, 2), (full.cpu / tenth.cpu, 1)];
        let mut cells = vec![shape.name.to_owned(), shape.size.to_string()];
        cells.extend(figures.map(|(figure, decimals)| number(Some(figure), decimals)));
        table.row(cells);
    }
    Ok(table.to_string())
}

fn compile(tools: &Tools, shape: &Shape, size: u64) -> Result<Cost> {
    let (text, expected) = (shape.generate)(size);
    let source = tools.folder.join("large.ml");
    fs::write(&source, text)?;
    let cost =
        measure::cost_of(&mut tools.build(Compiler::Mlc, Compiler::Mlc.flags(), &source)?)?;
    let (_, output) = measure::run(&mut Command::new(tools.executable(Compiler::Mlc)))?;
    ensure!(
        output == expected.to_string().as_bytes(),
        "{} did not print {expected}",
        source.display()
    );
    Ok(cost)
}

fn lines(size: u64, line: impl Fn(u64) -> String) -> String {
    (1..=size).map(|i| line(i) + "\n").collect()
}

/// One link of a chain, in ML and in Rust.
fn link_text(previous: &str, i: u64) -> String {
    format!("({previous} * 3 + {i}) mod 1000003")
}

fn link(previous: u64, i: u64) -> u64 {
    (previous * 3 + i) % 1_000_003
}

fn let_chain(size: u64) -> (String, u64) {
    let chain = lines(size, |i| format!("let x{i} = {} in", link_text(&format!("x{}", i - 1), i)));
    (format!("let x0 = {UNKNOWN_ONE} in\n{chain}print_int x{size}\n"), (1..=size).fold(1, link))
}

fn call_chain(size: u64) -> (String, u64) {
    let chain = lines(size, |i| format!("let f{i} x = {}", link_text(&format!("f{} x", i - 1), i)));
    (
        format!("let f0 x = x\n{chain}let () = print_int (f{size} ({UNKNOWN_ONE}))\n"),
        (1..=size).fold(1, link),
    )
}

fn array_of_tuples(size: u64) -> (String, u64) {
    let items = lines(size, |i| format!("({i}, {}.5);", i % 7));
    let total = "Array.fold_left (fun sum (n, x) -> sum + n + truncate x) 0 table";
    (
        format!("let table = [|\n{items}|]\nlet () = print_int ({total})\n"),
        (1..=size).map(|i| i + i % 7).sum(),
    )
}

fn list_of_strings(size: u64) -> (String, u64) {
    let items = lines(size, |i| format!("\"{i}\";"));
    let total = "List.fold_left (fun sum word -> sum + int_of_string word) 0 words";
    (format!("let words = [\n{items}]\nlet () = print_int ({total})\n"), (1..=size).sum())
}

fn match_arms(size: u64) -> (String, u64) {
    let arms = lines(size, |i| format!("| {i} -> {}", link_text("x", i)));
    let total = format!(
        "let x = ref ({UNKNOWN_ONE}) in for i = 1 to {size} do x := step !x i done; print_int !x"
    );
    (format!("let step x = function\n{arms}| _ -> 0\nlet () = {total}\n"), (1..=size).fold(1, link))
}
