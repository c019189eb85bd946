//! Rewrites a command line for min-caml, ocamlopt or a `#!` script into mlc's own form.

use crate::files::{self, is_script};
use std::ffi::OsString;
use std::path::Path;

/// Options that gain a second dash.
const LONG_OPTIONS: &str = "-inline -iter -unsafe -help -version -where -open -noassert -keywords -package \
    -no-strict-formats -nolabels -rectypes";
/// Options whose value may look like an option, or like a file.
const WITH_FREE_VALUE: &str = "-w -warn-error --warn-error -pp --pp -ppx --ppx --link-arg";
/// Options of ocamlopt and ocamlfind that do not change what a program does.
const IGNORED: &str = "-absname -annot -bin-annot -bin-annot-occurrences -compact -keep-docs \
    -keep-locs -labels -linkall -linkpkg -linscan -no-alias-deps -no-keep-locs -nodynlink \
    -Oclassic -opaque -principal -safe-string -short-paths -strict-formats -strict-sequence \
    -thread -unbox-closures";
const IGNORED_WITH_VALUE: &str = "-alert -color -error-style -inline-max-depth -rounds";
/// Options of ocamlopt that mlc lacks, and that would pass for `-o` or `-w` with a value.
const LOOKALIKES: &str = "-output-obj -output-complete-obj -output-complete-exe -warn-help \
    -with-runtime -without-runtime";

/// The error is an option of ocamlopt's that mlc lacks.
pub fn standardise(arguments: impl IntoIterator<Item = OsString>) -> Result<Vec<OsString>, String> {
    let mut arguments = arguments.into_iter().peekable();
    let mut standard = Vec::from_iter(arguments.next());
    let mut is_jit = false;
    while let Some(argument) = arguments.next() {
        is_jit |= argument == "--jit" || argument == "--repl";
        let is_among = |options: &str| options.split_whitespace().any(|option| argument == option);
        match argument.to_str().unwrap_or_default() {
            "--" if is_jit => standard.extend(std::iter::once(argument).chain(&mut arguments)),
            // With no program to run, `--` only says that the rest are files.
            "--" => standard.extend(arguments.by_ref().map(as_file)),
            _ if is_jit && is_script(argument.as_ref()) => {
                arguments.next_if(|next| next == "--");
                standard.extend([argument, "--".into()].into_iter().chain(&mut arguments));
            }
            "-cc" => standard.push("--linker".into()),
            "-ccopt" | "-cclib" => {
                let words = arguments.next().unwrap_or_default();
                let for_linker = |word| format!("--link-arg={word}").into();
                standard.extend(words.to_string_lossy().split_whitespace().map(for_linker));
            }
            option if is_among(WITH_FREE_VALUE) => {
                let dash = if option.len() > 2 && !option.starts_with("--") { "-" } else { "" };
                standard.push(format!("{dash}{option}").into());
                standard.extend(arguments.next());
            }
            option if is_among(LONG_OPTIONS) => standard.push(format!("-{option}").into()),
            _ if is_among(IGNORED) => {}
            _ if is_among(IGNORED_WITH_VALUE) => _ = arguments.next(),
            file if file.ends_with(".ml") && Path::new(file).is_file() => {
                standard.push(as_file(argument))
            }
            option if is_among(LOOKALIKES) || is_word_option(option) => return Err(option.into()),
            _ => standard.push(argument),
        }
    }
    Ok(standard)
}

/// Whether `argument` is like `-dlambda` or `-config`, and unlike `-gO2` or `-lz`.
fn is_word_option(argument: &str) -> bool {
    let Some(letters) = argument.strip_prefix('-') else { return false };
    let rest = letters.trim_start_matches(['c', 'g', 'i', 'S']);
    let has_value = match rest.len() == letters.len() {
        true => rest.starts_with(['-', 'I', 'L', 'O', 'l', 'o', 'w']),
        false => rest.starts_with(['I', 'L', 'O']),
    };
    rest.len() > 1 && !has_value
}

fn as_file(path: OsString) -> OsString {
    files::as_file(path.into()).into()
}
