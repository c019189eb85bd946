//! The command line.

use super::spelling;
use crate::diagnostic::{Aspect, Policy, Setting};
use crate::files::has_extension;
use crate::project::generators::Yacc;
use crate::syntax::Keywords;
use crate::{diagnostic, llvm};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum, ValueHint, value_parser};
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  mlc prog.ml                             Build ./prog, with the modules it names
  mlc globals.ml main.ml -o trace         Run two files in order, as one program
  mlc bin/main.exe -o fast                Build a dune target; `mlc .` finds it
  mlc -package re lexer.mll main.ml       Use an installed package, and ocamllex
  mlc --jit prog.ml -- input.txt          Run at once, with an argument
  mlc                                     Try phrases in the toplevel
  mlc -O0 -g prog.ml && gdb ./prog        Debug
  mlc --explain prog.ml                   See what was optimised, and why not
  mlc --print-after=inline prog.ml        Watch a pass work
  mlc prog.ml stubs.c -lz                 Call C
  mlc --target aarch64-linux-gnu prog.ml  Cross-compile

The spellings of min-caml and ocamlopt work too: -inline, -unsafe, -open, -pp, -package, -cclib...";

/// An optimising whole-program compiler for MinCaml and OCaml
#[derive(Clone, Default, Parser)]
#[command(name = "mlc", version = version(), after_help = EXAMPLES)]
#[command(arg_required_else_help = true, args_override_self = true)]
pub struct Options {
    /// Sources (.ml, .mli, .mll, .mly, or - for standard input) or a dune target (NAME.exe or a
    /// folder), then any C files (.c, .o, .a, .so)
    #[arg(value_name = "FILE", required_unless_present_any = ["list_passes", "generate", "shows_headers", "repl"])]
    pub files: Vec<PathBuf>,
    /// The program's own arguments, under --jit or --repl
    #[arg(last = true, value_name = "ARGS", requires = "runner")]
    pub arguments: Vec<OsString>,

    /// Where to write the result [default: the last source's stem, in the current folder]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Run the program in memory, and exit with its status
    #[arg(long, group = "runner", conflicts_with_all = ["output", "target", "linker", "stage"])]
    pub jit: bool,
    /// Run phrases as they are typed, after those of any files [default on a terminal, with no arguments]
    #[arg(long, group = "runner", conflicts_with_all = ["output", "target", "linker", "stage"])]
    pub repl: bool,
    /// Stop after type checking
    #[arg(long, group = "stage")]
    pub check: bool,
    /// Say what became of each bounds check, allocation, call and loop, and why; build nothing
    #[arg(long, group = "stage")]
    pub explain: bool,
    /// Print the files that the program is made from, as a rule for make; -o names its target
    #[arg(long = "deps", group = "stage")]
    pub dependencies: bool,
    /// Stop at a stage and write it; text goes to standard output unless -o is given
    #[arg(long, value_name = "STAGE", group = "stage")]
    emit: Option<Emit>,
    /// The same as --emit=obj
    #[arg(short = 'c', group = "stage")]
    object_only: bool,
    /// The same as --emit=types
    #[arg(short = 'i', group = "stage")]
    types_only: bool,
    /// Also write the assembly to NAME.s; with -o NAME.s, write nothing else
    #[arg(short = 'S', conflicts_with_all = ["jit", "check", "explain", "dependencies", "emit", "types_only"])]
    pub keep_assembly: bool,
    /// Also look for modules in this folder
    #[arg(short = 'I', value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub include: Vec<PathBuf>,

    /// Compile an installed findlib package from its sources
    #[arg(long = "package", value_name = "NAME", value_delimiter = ',', help_heading = "Sources")]
    pub packages: Vec<String>,
    /// Look here for the sources of packages that were installed without them
    #[arg(long = "sources", value_name = "DIR", value_hint = ValueHint::DirPath)]
    #[arg(help_heading = "Sources")]
    pub source_folders: Vec<PathBuf>,
    /// The build profile of a dune target [default: dune's]
    #[arg(long, value_name = "NAME", help_heading = "Sources")]
    pub profile: Option<String>,
    /// The generator for .mly files [default: ocamlyacc, unless the program needs menhir]
    #[arg(long, value_name = "PROGRAM", help_heading = "Sources")]
    pub yacc: Option<Yacc>,
    /// Open this module at the start of each file
    #[arg(long = "open", value_name = "MODULE", help_heading = "Sources")]
    pub opens: Vec<String>,
    /// Pass each file through this shell command
    #[arg(long = "pp", value_name = "COMMAND", help_heading = "Sources")]
    pub filter: Option<OsString>,
    /// Pass each syntax tree through this shell command
    #[arg(long = "ppx", value_name = "COMMAND", help_heading = "Sources")]
    pub rewriters: Vec<OsString>,
    /// Use the keywords of an older OCaml, and any more, as in 4.14+effect
    #[arg(long, value_name = "VERSION+WORDS", help_heading = "Sources")]
    pub keywords: Option<Keywords>,

    /// Optimisation level, from 0 to 3
    #[arg(short = 'O', default_value_t = 2, value_parser = value_parser!(u8).range(..=3))]
    #[arg(help_heading = "Code")]
    pub level: u8,
    /// Emit DWARF, and report where an uncaught exception was raised
    #[arg(short = 'g', help_heading = "Code")]
    pub debug: bool,
    /// Leave out array and string bounds checks
    #[arg(long = "unsafe", help_heading = "Code")]
    pub unchecked: bool,
    /// Leave out assertions, except `assert false`
    #[arg(long = "noassert", help_heading = "Code")]
    pub skips_assertions: bool,
    /// Pass over the flags in a format string that make no sense, as in `%+s`
    #[arg(long, help_heading = "Code")]
    pub no_strict_formats: bool,
    /// Let any type contain itself
    #[arg(long = "rectypes", help_heading = "Sources")]
    pub allows_recursive_types: bool,
    /// Match arguments by position, and take types that differ only in labels to be equal
    #[arg(long = "nolabels", help_heading = "Code")]
    pub ignores_labels: bool,
    /// Compile each function once, for values as OCaml stores them, and assume an open world
    #[arg(long, help_heading = "Code")]
    pub uniform: bool,
    /// Inline functions up to this size
    #[arg(long, value_name = "N", help_heading = "Code")]
    pub inline: Option<usize>,
    /// Repeat the optimisation loop at most this often
    #[arg(long = "iter", value_name = "N", help_heading = "Code")]
    pub iterations: Option<usize>,
    /// Make each run of the program add its counts to this file
    #[arg(long, value_name = "FILE", conflicts_with = "use_profile", help_heading = "Code")]
    pub record_profile: Option<PathBuf>,
    /// Optimise for the runs that --record-profile counted
    #[arg(long, value_name = "FILE", help_heading = "Code")]
    pub use_profile: Option<PathBuf>,
    /// Compile for another system, such as aarch64-linux-gnu or arm64-apple-darwin
    #[arg(long, value_name = "TRIPLE", help_heading = "Code")]
    pub target: Option<String>,
    /// `native`, or one of LLVM's CPU names [default: the baseline; native under --jit]
    #[arg(long, value_name = "NAME", help_heading = "Code")]
    pub cpu: Option<String>,

    /// Link with the C library libNAME
    #[arg(short = 'l', value_name = "NAME", help_heading = "Linking")]
    pub libraries: Vec<OsString>,
    /// Also look for C libraries in this folder
    #[arg(short = 'L', value_name = "DIR", value_hint = ValueHint::DirPath)]
    #[arg(help_heading = "Linking")]
    pub library_folders: Vec<PathBuf>,
    /// The C compiler that links [default: cc, or TRIPLE-gcc for another system]
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    #[arg(help_heading = "Linking")]
    pub linker: Option<PathBuf>,
    /// Pass an argument to the linker
    #[arg(long = "link-arg", value_name = "ARG", allow_hyphen_values = true)]
    #[arg(help_heading = "Linking")]
    pub link_arguments: Vec<OsString>,
    /// Print the folder to give `cc -I` for the caml/ headers
    #[arg(long = "where", help_heading = "Linking")]
    pub shows_headers: bool,

    /// How to print errors and warnings
    #[arg(long, value_name = "FORMAT", default_value = "human", help_heading = "Reports")]
    pub error_format: diagnostic::Format,
    /// Switch warnings on and off by OCaml's numbers or names, as in +27-26 or -a
    #[arg(short, value_name = "SETTING", allow_hyphen_values = true, help_heading = "Reports")]
    warnings: Vec<Setting>,
    /// Make these warnings errors, as in +a-26
    #[arg(long, value_name = "SETTING", allow_hyphen_values = true, help_heading = "Reports")]
    warn_error: Vec<Setting>,
    /// Report the time of each phase
    #[arg(long, help_heading = "Reports")]
    pub time: bool,
    /// Name each pass and say what it does
    #[arg(long, help_heading = "Reports")]
    pub list_passes: bool,
    /// Print the IR after a pass, or after `all` that change it
    #[arg(long, value_name = "PASS", value_delimiter = ',', help_heading = "Reports")]
    pub print_after: Vec<String>,
    /// Show only the functions with these names, in each listing and in --explain
    #[arg(long = "function", value_name = "NAME", value_delimiter = ',')]
    #[arg(help_heading = "Reports")]
    pub functions: Vec<String>,
    /// List the machine code that --jit loaded
    #[arg(long, requires = "jit", help_heading = "Reports")]
    pub dump_code: bool,
    /// Print the manual page or a shell's completions
    #[arg(long, value_name = "WHAT", exclusive = true, help_heading = "Reports")]
    pub generate: Option<Generate>,

    /// Skip a pass
    #[arg(long, value_name = "PASS", value_delimiter = ',', help_heading = "Working on mlc")]
    pub disable_pass: Vec<String>,
    /// Check the IR after each pass
    #[arg(long, help_heading = "Working on mlc")]
    pub verify_ir: bool,
    /// Compile as a large program is compiled: sparingly, and in many parts
    #[arg(long, help_heading = "Working on mlc")]
    pub as_large: bool,
    /// Check the unused functions of library modules too
    #[arg(long, help_heading = "Working on mlc")]
    pub check_library: bool,
    /// Use this copy of runtime/ instead of the embedded one (under --jit, only its stdlib/)
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    #[arg(help_heading = "Working on mlc")]
    pub runtime: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    Ast,
    Typed,
    Types,
    Specialised,
    Knf,
    Opt,
    Closure,
    Llvm,
    Asm,
    Obj,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Generate {
    Man,
    Bash,
    Zsh,
    Fish,
}

impl Options {
    /// Parses the arguments, or exits with a usage message.
    pub fn from_command_line(arguments: impl IntoIterator<Item = OsString>) -> Self {
        match spelling::standardise(arguments) {
            Ok(standard) if standard.len() == 1 && io::stdin().is_terminal() => {
                Self::parse_from(["mlc", "--repl"])
            }
            Ok(standard) => Self::parse_from(standard),
            Err(option) => {
                let message = format!("unexpected argument '{option}': mlc has no such option");
                Self::command().error(ErrorKind::UnknownArgument, message).exit()
            }
        }
    }

    /// The stage to stop at, however it was asked for.
    pub fn emit(&self) -> Option<Emit> {
        let names_assembly = |path: &PathBuf| has_extension(path, &["s"]);
        if self.keep_assembly && self.output.as_ref().is_some_and(names_assembly) {
            Some(Emit::Asm)
        } else if self.object_only {
            Some(Emit::Obj)
        } else if self.types_only {
            Some(Emit::Types)
        } else {
            self.emit
        }
    }

    pub fn warning_policy(&self) -> Policy {
        let mut policy = Policy::default();
        self.warnings.iter().for_each(|setting| policy.apply(Aspect::Enabled, setting));
        self.warn_error.iter().for_each(|setting| policy.apply(Aspect::Fatal, setting));
        policy
    }
}

fn version() -> &'static str {
    format!("{} (LLVM {})", env!("CARGO_PKG_VERSION"), llvm::target::llvm_version()).leak()
}
