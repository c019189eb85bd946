//! LLVM's IR and assembly as text for people: with lines of the source as comments, and perhaps
//! with only some functions.
//!
//! ```text
//! Gcd.gcd:
//!     # gcd.ml:1: let rec gcd a b = if b = 0 then a else gcd b (a mod b)
//!     testq %rsi, %rsi
//! ```

use super::debug::Place;
use crate::source::{Quoter, Sources};
use inkwell::llvm_sys::core::LLVMGetDebugLocLine;
use inkwell::module::Module;
use inkwell::values::AsValueRef;
use rustc_hash::FxHashSet;

pub struct Lister<'a> {
    pub sources: &'a Sources,
    /// What the module's line numbers stand for. Under -g there are none, and its own lines stay.
    pub places: &'a [Place],
    /// The symbols of the functions to show, or `None` for everything.
    pub wanted: Option<&'a [String]>,
}

/// Whether LLVM may have made `symbol` of `original`. It numbers namesakes and copies.
pub fn is_copy_of(symbol: &str, original: &str) -> bool {
    symbol.strip_prefix(original).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Lister<'_> {
    pub fn is_wanted(&self, symbol: &str) -> bool {
        let symbol = symbol.trim_matches('"').trim_start_matches('_');
        self.wanted.is_none_or(|wanted| wanted.iter().any(|it| is_copy_of(symbol, it)))
    }

    fn quote(&self, quoter: &mut Quoter, number: usize) -> Option<String> {
        quoter.quote(self.sources, self.places.get(number.checked_sub(1)?)?.operation)
    }

    pub fn llvm(&self, module: &Module) -> String {
        let blocks = module.get_functions().flat_map(|it| it.get_basic_block_iter());
        let instructions = blocks.flat_map(|block| block.get_instructions());
        // SAFETY: each is an instruction of the module.
        let numbers = instructions.map(|it| unsafe { LLVMGetDebugLocLine(it.as_value_ref()) });
        let mut numbers = numbers.collect::<Vec<_>>().into_iter();
        let plain = module.clone();
        if !self.places.is_empty() {
            plain.strip_debug_info();
        }
        let (mut text, mut quoter, mut is_shown) = (String::new(), Quoter::default(), false);
        for line in plain.to_string().lines() {
            if let Some((_, rest)) = line.strip_prefix("define ").and_then(|it| it.split_once('@'))
            {
                is_shown = self.is_wanted(rest.split('(').next().unwrap_or(rest));
                quoter = Quoter::default();
            }
            let is_instruction =
                line.strip_prefix("  ").is_some_and(|it| !it.starts_with([' ', ']']));
            let number = if is_instruction { numbers.next().unwrap_or(0) } else { 0 };
            if is_shown || self.wanted.is_none() {
                let quoted = self.quote(&mut quoter, number as usize);
                text.extend(quoted.map(|quoted| format!("  ; {quoted}\n")));
                text.extend([line, "\n"]);
            }
            is_shown &= line != "}";
        }
        text
    }

    pub fn assembly(&self, whole: &str, comment: &str) -> String {
        let (mut text, mut quoter, mut is_shown) = (String::new(), Quoter::default(), false);
        let lines = match self.places {
            [] => whole.lines().collect(),
            _ => without_debug_tables(whole),
        };
        for line in lines {
            match line.strip_suffix(':') {
                Some(label) if label.contains("Lfunc_end") => is_shown = false,
                Some(label) if !is_shown && self.is_wanted(label) => {
                    (is_shown, quoter) = (true, Quoter::default())
                }
                _ => {}
            }
            if !is_shown && self.wanted.is_some() {
                continue;
            }
            match line.strip_prefix("\t.loc\t").filter(|_| !self.places.is_empty()) {
                Some(operands) => {
                    let number = operands.split(' ').nth(1).and_then(|it| it.parse().ok());
                    let quoted = self.quote(&mut quoter, number.unwrap_or(0));
                    text.extend(quoted.map(|quoted| format!("\t{comment} {quoted}\n")));
                }
                None => text.extend([line, "\n"]),
            }
        }
        text
    }
}

/// The lines of assembly, less those that only a debugger needs. `.loc` stays.
fn without_debug_tables(whole: &str) -> Vec<&str> {
    let mut is_debug_section = false;
    let mut lines: Vec<_> = whole.lines().collect();
    lines.retain(|line| {
        let directive = line.split_whitespace().next().unwrap_or_default();
        if matches!(directive, ".section" | ".text" | ".data" | ".bss" | ".subsections_via_symbols")
        {
            is_debug_section = line.contains(".debug_") || line.contains("__DWARF");
        }
        let numbers_file = directive == ".file" && !line.starts_with("\t.file\t\"");
        !(is_debug_section || numbers_file || directive.starts_with(".cfi_"))
    });
    let is_in_name = |it: char| it.is_alphanumeric() || "._".contains(it);
    let operands = lines.iter().filter(|line| !line.ends_with(':'));
    let used: FxHashSet<_> = operands.flat_map(|line| line.split(|it| !is_in_name(it))).collect();
    lines.retain(|line| {
        let is_for_debugger = |it: &&str| it.contains("Ltmp") || it.contains("Lfunc_begin");
        line.strip_suffix(':').filter(is_for_debugger).is_none_or(|label| used.contains(label))
    });
    lines
}
