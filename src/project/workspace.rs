//! A dune workspace: where its root is, which executables it has, and running dune in it.

use super::sexp::{self, Sexp};
use super::{Result, tools};
use crate::files::{cannot, folder_of, folders_under, has_extension};
use itertools::Itertools;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub struct Workspace {
    /// An absolute path with no links.
    pub root: PathBuf,
    profile: Option<String>,
}

/// Whether `path` asks for something that dune builds: `bin/main.exe`, or a folder.
pub fn is_target(path: &Path) -> bool {
    let is_executable = has_extension(path, &["exe", "bc"]);
    let has_source = path.with_added_extension("ml").is_file();
    (is_executable || path.is_dir()) && !has_source
}

impl Workspace {
    /// The workspace of `target`, and the path from its root to the executable that is meant.
    pub fn open(target: &Path, profile: Option<&str>) -> Result<(Self, PathBuf)> {
        let given = if target.is_dir() { target } else { folder_of(target) };
        let folder = fs::canonicalize(given).map_err(cannot("read", given))?;
        let outermost = |file| folder.ancestors().filter(|it| it.join(file).is_file()).last();
        let Some(root) = outermost("dune-workspace").or_else(|| outermost("dune-project")) else {
            return Err(format!(
                "`{}` is not in a dune project: no folder above it has a `dune-project` file",
                target.display()
            ));
        };
        for program in ["dune", "ocamlc"] {
            tools::find_on_path(program).ok_or_else(|| {
                format!("a dune project needs dune and OCaml on PATH, and `{program}` is not there")
            })?;
        }
        let workspace = Self { root: root.into(), profile: profile.map(String::from) };
        let inside = folder.strip_prefix(root).expect("the root is an ancestor");
        let executable = match target.file_name().filter(|_| !target.is_dir()) {
            Some(name) => outside_build_folder(inside).join(name),
            None => workspace.only_executable(inside, target)?,
        };
        Ok((workspace, executable))
    }

    /// The rules that lead to `target`. Here and below, a path starts at the root.
    pub(super) fn rules(&self, target: &Path) -> Result<Sexp> {
        Sexp::parse(&tools::run(self.dune(&["rules", "-r"]).arg(as_target(target)))?.stdout)
    }

    pub(super) fn build(&self, files: &[PathBuf]) -> Result<()> {
        let inside = files.iter().map(|file| file.strip_prefix(&self.root).unwrap_or(file));
        tools::run(self.dune(&["build"]).args(inside.unique().map(as_target))).map(drop)
    }

    fn dune(&self, command: &[&str]) -> Command {
        let mut dune = Command::new("dune");
        dune.current_dir(&self.root).args(command).args(["--root", "."]);
        dune.args(self.profile.iter().map(|profile| format!("--profile={profile}")));
        dune
    }

    /// How to name a file of the workspace to the user.
    pub fn shown(&self, file: &Path) -> PathBuf {
        let (file, here) = (self.root.join(file), env::current_dir().unwrap_or_default());
        let climbed = here.ancestors().enumerate().take_while(|(_, it)| it.starts_with(&self.root));
        let mut ways = climbed.chain([(0, here.as_path())]).filter_map(|(steps, ancestor)| {
            let up: PathBuf = std::iter::repeat_n(Component::ParentDir, steps).collect();
            Some(up.join(file.strip_prefix(ancestor).ok()?))
        });
        ways.next().unwrap_or_else(|| file.clone())
    }

    fn only_executable(&self, folder: &Path, given: &Path) -> Result<PathBuf> {
        let mut executables = self.described_executables(folder).unwrap_or_default();
        if executables.is_empty() {
            executables = self.executable_targets(folder)?;
        }
        executables.sort();
        executables.dedup();
        match &executables[..] {
            [] => Err(format!("dune builds no executable in `{}`", given.display())),
            [only] => Ok(only.clone()),
            all => {
                let lines = all.iter().map(|it| format!("  {}", self.shown(it).display()));
                Err(format!(
                    "there are several executables; name one of them:\n{}",
                    lines.format("\n")
                ))
            }
        }
    }

    /// Leaves out tests, and executables whose libraries are not installed.
    fn described_executables(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut dune = self.dune(&["describe", "workspace", "--lang=0.1"]);
        let answer = Sexp::parse(&tools::run(dune.arg(Path::new(".").join(folder)))?.stdout)?;
        let Some(workspace) = answer.items().first() else { return Ok(Vec::new()) };
        let context = workspace.field("build_context").and_then(Sexp::atom).unwrap_or_default();
        let executables_of = |item: &Sexp| {
            let stanza = item.tagged("executables")?.first()?;
            // The objects of `bin/main.exe` are in `_build/default/bin/.main.eobjs/byte`.
            let objects = Path::new(stanza.field("include_dirs")?.atoms().next()?);
            let folder = objects.ancestors().nth(2)?.strip_prefix(context).ok()?;
            let file = |name: &OsStr| folder.join(name).with_added_extension("exe");
            Some(stanza.field("names")?.atoms().map(file).collect_vec())
        };
        Ok(workspace.items().iter().filter_map(executables_of).flatten().collect())
    }

    /// Unlike a description, this needs no library to be installed.
    fn executable_targets(&self, top: &Path) -> Result<Vec<PathBuf>> {
        let (mut executables, mut failure) = (Vec::new(), None);
        for folder in folders_under(&self.root.join(top)) {
            let inside = folder.strip_prefix(&self.root).expect("it is under the root");
            if !folder.join("dune").is_file() || inside.starts_with("_build") {
                continue;
            }
            match tools::run(self.dune(&["show", "targets"]).arg(Path::new(".").join(inside))) {
                Ok(listing) => {
                    let listing = [listing.stdout, listing.stderr].concat();
                    let listing = String::from_utf8_lossy(&listing);
                    let names = listing.lines().filter(|name| name.ends_with(".exe"));
                    executables.extend(names.map(|name| inside.join(name)));
                }
                Err(sentence) => _ = failure.get_or_insert(sentence),
            }
        }
        failure.filter(|_| executables.is_empty()).map_or(Ok(executables), Err)
    }
}

/// `bin` for `_build/default/bin`.
fn outside_build_folder(folder: &Path) -> PathBuf {
    folder.components().skip(if folder.starts_with("_build") { 2 } else { 0 }).collect()
}

/// dune reads each target as an S-expression.
fn as_target(path: &Path) -> OsString {
    sexp::quote(path.as_os_str())
}
