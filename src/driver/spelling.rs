//! Rewrites a command line for min-caml, ocamlopt or a `#!` script into mlc's own form.

use super::inputs::is_script;
use std::ffi::OsString;
use std::path::Path;

/// Options that gain a second dash. clap then refuses by name those that mlc lacks, where it would
/// have read `-open` as `-o pen`.
const LONG_OPTIONS: &str = "-inline -iter -unsafe -help -version -where \
    -open -output-obj -output-complete-obj -noassert -rectypes -pp -ppx -pack -shared -impl -intf \
    -unboxed-types";
/// Options of ocamlopt and ocamlfind that do not change what a program does.
const IGNORED: &str = "-annot -bin-annot -compact -linkall -linkpkg -no-alias-deps -nodynlink \
    -Oclassic -opaque -principal -safe-string -short-paths -strict-formats -strict-sequence \
    -unbox-closures";
const IGNORED_WITH_VALUE: &str = "-alert -color -inline-max-depth -package -rounds -warn-error";

pub fn standardise(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments = arguments.into_iter().peekable();
    let mut standard = Vec::from_iter(arguments.next());
    let mut is_jit = false;
    while let Some(argument) = arguments.next() {
        is_jit |= argument == "--jit";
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
            option if is_among(LONG_OPTIONS) => standard.push(format!("-{option}").into()),
            _ if is_among(IGNORED) => {}
            _ if is_among(IGNORED_WITH_VALUE) => _ = arguments.next(),
            file if file.ends_with(".ml") && Path::new(file).is_file() => {
                standard.push(as_file(argument))
            }
            _ => standard.push(argument),
        }
    }
    standard
}

/// Spells a path so that it cannot be taken for an option.
fn as_file(path: OsString) -> OsString {
    let looks_like_option = path.as_encoded_bytes().starts_with(b"-") && path != "-";
    if looks_like_option { Path::new(".").join(path).into() } else { path }
}
