//! The toplevel's directives.

use super::{Step, Toplevel};
use crate::diagnostic::{Aspect, Diagnostic};
use crate::driver::output;
use crate::files::{cannot, read_source};
use crate::syntax::ast::Literal;
use crate::syntax::{Argument, Directive};
use crate::typing::KindToShow;
use clap::ValueEnum;
use std::path::Path;

const HELP: &str = r#"#use "file.ml";;        Run a file's phrases
#show name;;            Print a value's type, or a type, module or class: #show List.map;;
#emit STAGE;;           From now on, list each phrase's code: knf, opt, closure, llvm or asm
#emit;;                 Stop listing
#require "package";;    Make a findlib package's modules available
#directory "folder";;   Also look for modules and files here
#cd "folder";;          Change the working folder
#warnings "+27";;       Switch warnings on and off, as -w does; also #warn_error
#print_depth 100;;      Print values only this deep
#print_length 300;;     Print only this many parts of a value
#help;;                 Print this
#quit;;                 Leave, as Ctrl-D does
"#;

/// A file that uses itself would never end.
const DEEPEST_NESTING: usize = 100;

/// The stages that `#emit` can list.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Listing {
    Knf,
    Opt,
    Closure,
    Llvm,
    Asm,
}

/// Whether the help names this directive.
fn is_listed(name: &str) -> bool {
    let mut words = HELP.split([' ', ';', '\n']);
    words.any(|word| word.strip_prefix('#') == Some(name))
}

impl Toplevel<'_> {
    pub(super) fn directive(&mut self, Directive { name, argument }: Directive) -> Step {
        let refuse = |message: String| {
            Diagnostic::error(message, name.span, "").with_help("`#help;;` lists the directives")
        };
        let text = match &argument {
            Argument::Literal(Literal::String(text)) => Some(String::from_utf8_lossy(text)),
            _ => None,
        };
        let to_show = KindToShow::of(&name.name);
        match (name.name.as_str(), &argument, text.as_deref()) {
            ("quit", Argument::None, _) => self.quit()?,
            ("help", Argument::None, _) => output::print(HELP.as_bytes())?,
            // The inputs have seen to these.
            ("thread", ..) | ("use", _, Some("topfind")) => {}
            ("require" | "directory" | "load" | "load_rec", _, Some(_)) => {}
            ("use", _, Some(file)) => self.use_file(file.as_ref())?,
            ("cd", _, Some(folder)) => {
                std::env::set_current_dir(folder).map_err(cannot("enter", folder.as_ref()))?
            }
            (word @ ("warnings" | "warn_error"), _, Some(setting)) => {
                let aspect = if word == "warnings" { Aspect::Enabled } else { Aspect::Fatal };
                self.policy.apply(aspect, &setting.parse().map_err(|why: &str| refuse(why.into()))?)
            }
            ("print_depth", &Argument::Literal(Literal::Int(depth)), _) => {
                self.limits.depth = depth as isize
            }
            ("print_length", &Argument::Literal(Literal::Int(length)), _) => {
                self.limits.length = length as isize
            }
            ("emit", Argument::None, _) => self.listing = None,
            ("emit", Argument::Path(stage), _)
                if let Ok(it) = Listing::from_str(&stage.last.name, false) =>
            {
                self.listing = Some(it)
            }
            (_, Argument::Path(path), _) if let Some(kind) = to_show => {
                output::print(self.session.show(kind, path)?.as_bytes())?
            }
            (word, ..) if to_show.is_some() || is_listed(word) => {
                Err(refuse(format!("`#{word}` cannot take this argument")))?
            }
            (word, ..) => Err(refuse(format!("there is no directive `#{word}`")))?,
        }
        Ok(())
    }

    pub(super) fn use_file(&mut self, path: &Path) -> Step {
        if self.nesting == DEEPEST_NESTING {
            Err(format!("`{}` is used inside {DEEPEST_NESTING} other files", path.display()))?;
        }
        let mut places = self.inputs().module_folders.iter().map(|folder| folder.join(path));
        let path = places.find(|place| place.is_file()).unwrap_or(path.into());
        let file = self.add_source(&path.display().to_string(), read_source(&path)?)?;
        self.nesting += 1;
        let outcome = self.obey(file, true);
        self.nesting -= 1;
        outcome
    }
}
