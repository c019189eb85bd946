//! The compilers being compared, and their command lines.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::measure;
use crate::table::Table;

/// C is built both with this flag and without it, and the faster executable counts.
pub const NATIVE: &str = "-march=native";

#[derive(Clone, Copy, PartialEq)]
pub enum Compiler {
    Mlc,
    Ocamlopt,
    Gcc,
    Clang,
}

impl Compiler {
    pub const ALL: [Compiler; 4] =
        [Compiler::Mlc, Compiler::Ocamlopt, Compiler::Gcc, Compiler::Clang];

    pub fn name(self) -> &'static str {
        match self {
            Compiler::Mlc => "mlc",
            Compiler::Ocamlopt => "ocamlopt",
            Compiler::Gcc => "gcc",
            Compiler::Clang => "clang",
        }
    }

    pub fn compiles_c(self) -> bool {
        matches!(self, Compiler::Gcc | Compiler::Clang)
    }

    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Compiler::Mlc => &["-O2"],
            Compiler::Ocamlopt => &["-O3", "-unsafe", "-inline", "100"],
            Compiler::Gcc | Compiler::Clang => &["-O3", "-ffp-contract=off", "-fno-math-errno"],
        }
    }

    fn find(self) -> Option<Installed> {
        let candidates = match self {
            Compiler::Mlc => vec![env::var_os("MLC").unwrap_or(env!("CARGO_BIN_EXE_mlc").into())],
            Compiler::Clang => vec!["clang-22".into(), "clang".into()],
            _ => vec![self.name().into()],
        };
        candidates.into_iter().find_map(|program| {
            let (_, output) = measure::run(Command::new(&program).arg("--version")).ok()?;
            let version = String::from_utf8_lossy(&output).lines().next()?.to_owned();
            Some(Installed { compiler: self, program: program.into(), version })
        })
    }
}

struct Installed {
    compiler: Compiler,
    program: PathBuf,
    version: String,
}

pub struct Tools {
    installed: Vec<Installed>,
    /// Where everything is built.
    pub folder: PathBuf,
}

impl Tools {
    pub fn find(folder: &Path) -> Result<Tools> {
        fs::create_dir_all(folder)?;
        let installed = Compiler::ALL.into_iter().filter_map(Compiler::find).collect();
        let tools = Tools { installed, folder: folder.to_owned() };
        if tools.has(Compiler::Ocamlopt) {
            let prelude = folder.join("miniMLRuntime.ml");
            fs::write(&prelude, include_str!("miniMLRuntime.ml"))?;
            measure::run(
                tools
                    .command(Compiler::Ocamlopt)?
                    .args(Compiler::Ocamlopt.flags())
                    .arg("-c")
                    .arg(prelude),
            )?;
        }
        Ok(tools)
    }

    pub fn has(&self, compiler: Compiler) -> bool {
        self.get(compiler).is_some()
    }

    pub fn command(&self, compiler: Compiler) -> Result<Command> {
        let installed =
            self.get(compiler).with_context(|| format!("cannot run {}", compiler.name()))?;
        let mut command = Command::new(&installed.program);
        command.stdin(Stdio::null());
        Ok(command)
    }

    /// The command that turns `source` into [`Self::executable`].
    pub fn build(&self, compiler: Compiler, flags: &[&str], source: &Path) -> Result<Command> {
        let mut command = self.command(compiler)?;
        command.args(flags).arg("-o").arg(self.executable(compiler));
        match compiler {
            Compiler::Mlc => command.arg(source),
            Compiler::Gcc | Compiler::Clang => command.arg(source).arg("-lm"),
            Compiler::Ocamlopt => {
                // ocamlopt leaves its intermediate files beside the source.
                let copy = self.folder.join("benchmark.ml");
                fs::copy(source, &copy)?;
                command.args(["-w", "-a", "-open", "MiniMLRuntime", "-I"]).arg(&self.folder);
                command.args(["-I", "+str", "str.cmxa", "miniMLRuntime.cmx"]).arg(copy)
            }
        };
        Ok(command)
    }

    pub fn jit(&self, source: &Path) -> Result<Command> {
        let mut command = self.command(Compiler::Mlc)?;
        command.arg("--jit").arg(source);
        Ok(command)
    }

    pub fn executable(&self, compiler: Compiler) -> PathBuf {
        self.folder.join(format!("built-by-{}", compiler.name()))
    }

    pub fn describe(&self, runs: u32) -> String {
        let mut table = Table::new(&["Compiler", "Version", "Flags"], 3);
        for compiler in Compiler::ALL {
            let version =
                self.get(compiler).map_or("absent: not on PATH", |installed| &installed.version);
            let mut flags = format!("`{}`", compiler.flags().join(" "));
            if compiler.compiles_c() {
                flags += &format!(", with and without `{NATIVE}`");
            }
            table.row(vec![compiler.name().into(), version.into(), flags]);
        }
        format!("{table}\nOn {}; the best of {runs} interleaved runs.\n", hardware())
    }

    fn get(&self, compiler: Compiler) -> Option<&Installed> {
        self.installed.iter().find(|installed| installed.compiler == compiler)
    }
}

fn hardware() -> String {
    let details = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = details.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let model = model.map_or("an unnamed processor", |(_, model)| model);
    format!("{model} ({cores} cores, {} {})", env::consts::ARCH, env::consts::OS)
}
