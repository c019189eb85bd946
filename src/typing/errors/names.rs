//! The message for a name that means nothing.

use super::Unbound;
use super::writer::{Writer, suggestion};
use crate::diagnostic::Diagnostic;
use crate::files::with_initial;
use crate::source::{Name, Span};
use crate::typing::env::Namespace;
use crate::typing::modules::STDLIB_MODULES;

/// The modules that come with OCaml, and are not part of `Stdlib`.
const OTHER_MODULES: &str = "Dynlink Event Runtime_events Str Thread Unix UnixLabels";

/// What to write for a name that older versions of OCaml had, or that needs its module.
const REPLACEMENTS: [(&str, &str); 10] = [
    ("Array.create_matrix", "Array.make_matrix"),
    ("Char.lowercase", "Char.lowercase_ascii"),
    ("Char.uppercase", "Char.uppercase_ascii"),
    ("String.capitalize", "String.capitalize_ascii"),
    ("String.create", "Bytes.create"),
    ("String.lowercase", "String.lowercase_ascii"),
    ("String.uppercase", "String.uppercase_ascii"),
    ("printf", "Printf.printf"),
    ("scanf", "Scanf.scanf"),
    ("sprintf", "Printf.sprintf"),
];

/// What to write for the words and operators of other languages.
const FOREIGN: [(&str, &str); 14] = [
    ("%", "the remainder is written `a mod b`"),
    ("//", "`/` divides ints, and a comment is written `(* like this *)`"),
    ("/* */", "a comment is written `(* like this *)`"),
    ("elif elsif elseif", "write `else if`"),
    ("+= -= *= /=", "a reference is changed with `r := !r + 1`"),
    ("++", "`^` joins strings, `@` joins lists, and `incr r` adds one to a reference"),
    ("===", "`=` compares values"),
    ("!==", "`<>` tells whether values differ"),
    ("<<", "to shift left, write `lsl`"),
    (">>", "to shift right, write `lsr` or `asr`"),
    ("return", "a function's result is its last expression, with no `return`"),
    ("break continue", "to leave a loop, write `raise Exit`, and catch that outside it"),
    ("null nil", "a value that may be absent is an option: `None` or `Some x`"),
    ("print", "there is one for each type, such as `print_int` and `print_endline`"),
];

impl Writer<'_, '_> {
    pub(super) fn unbound(&mut self, mut unbound: Unbound, span: Span) -> Diagnostic {
        let (name, noun) = (unbound.name.clone(), unbound.namespace.noun());
        if name == "set" && unbound.module.and_then(|module| self.text(module)) == Some(".") {
            return Diagnostic::error("a string cannot be changed", span, "this assigns to one")
                .with_help(
                    "keep it as `bytes`, and write `Bytes.set`; for an array, write `a.(i) <- x`",
                );
        }
        let module = unbound.module.and_then(|module| self.text(module));
        let is_global_module =
            unbound.namespace == Namespace::Module && unbound.searched.contains(&"Stdlib".into());
        let path = module.map_or(name.to_string(), |module| format!("{module}.{name}"));
        if is_global_module {
            let modules = STDLIB_MODULES.split(' ').chain(OTHER_MODULES.split(' '));
            unbound.known.extend(modules.map(Name::from));
        }
        let message = match (unbound.module, unbound.namespace) {
            (Some(module), _) => {
                format!("{} has no {noun} `{name}`", self.quote(module, "this module"))
            }
            (None, Namespace::Value) => format!("`{name}` is not defined"),
            (None, _) => format!("the {noun} `{name}` is not defined"),
        };
        let diagnostic = Diagnostic::error(message, span, format!("unknown {noun}"));
        if let Some(binder) = unbound.missing_rec {
            let diagnostic = diagnostic.with_label(binder, "this definition cannot see itself");
            return diagnostic.with_help(format!("to make it recursive, write `let rec {name}`"));
        }
        let diagnostic = diagnostic
            .with_optional_label(unbound.out_of_scope, "there is one here, but it is out of scope");
        let file = is_global_module.then(|| {
            format!(
                "no file `{}.ml` is beside the source or under `-I`",
                with_initial(&name, str::make_ascii_lowercase)
            )
        });
        let replacement = REPLACEMENTS.iter().find(|(written, _)| *written == path);
        let replacement = replacement.map(|(_, current)| format!("did you mean `{current}`?"));
        let replacement = replacement.or_else(|| self.habit(&unbound, span));
        diagnostic
            .with_optional_help(replacement.or_else(|| suggestion(&name, &unbound.known)).or(file))
    }

    /// The hint for a name that would be right in another language.
    fn habit(&self, unbound: &Unbound, span: Span) -> Option<String> {
        let name = &unbound.name;
        let before = &self.checker.sources.file(span.file).bytes[..span.start as usize];
        let word = before.trim_ascii_end().rsplit(|byte| !byte.is_ascii_alphabetic()).next();
        match unbound.namespace {
            _ if unbound.module.is_some() => None,
            Namespace::Value => {
                let found = FOREIGN.iter().find(|(words, _)| words.split(' ').any(|it| it == name));
                found.map(|(_, hint)| hint.to_string())
            }
            Namespace::Constructor if matches!(word, Some(b"let" | b"rec" | b"and" | b"fun")) => {
                Some(format!("a variable starts with a small letter: `{}`", name.to_lowercase()))
            }
            Namespace::Field if name == "length" => {
                Some("write `Array.length a`, `String.length s` or `List.length l`".into())
            }
            _ => None,
        }
    }
}
