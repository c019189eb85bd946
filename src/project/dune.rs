//! Learns what a dune executable is made of, from the commands that dune would run to build it.
//!
//! `dune rules -r bin/main.exe` prints them without running the compiler:
//!
//! ```text
//! ocamlopt -open Calc -o lib/.calc.objs/native/calc__Eval.cmx -c -impl lib/eval.pp.ml
//! ocamlopt -a -o lib/calc.cmxa -cclib -lcalc_stubs lib/.calc.objs/native/calc__Eval.cmx
//! ocamlopt -o bin/main.exe /opam/lib/re/re.cmxa lib/calc.cmxa bin/.main.eobjs/native/main.cmx
//! ```
//!
//! Read from the last upwards, they give each module with its source and flags, in link order. dune
//! is then asked to build those sources and the C archives, and nothing else.

use super::Result;
use super::arguments::Arguments;
use super::built::{Source, Sources};
use super::libraries::{Libraries, Member, Origin};
use super::sexp::Sexp;
use super::workspace::Workspace;
use crate::files::{folder_of, has_extension, module_name};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Adds the modules of `executable` to `libraries`. Returns the place of the main one.
pub fn add_executable(
    workspace: &Workspace,
    executable: &Path,
    libraries: &mut Libraries,
) -> Result<usize> {
    let rules = Rules::new(&workspace.rules(executable)?, &workspace.root)?;
    let links = rules.commands.iter().filter(|(file, it)| **file == it.folder.join(executable));
    let link = links.min_by_key(|(_, command)| !command.folder.ends_with("default"));
    let Some((_, link)) = link else {
        let shown = workspace.shown(executable);
        return Err(format!("dune does not link `{}` from OCaml modules", shown.display()));
    };
    let mut plan =
        Plan { workspace, rules: &rules, libraries, needed: Vec::new(), seen: Vec::new() };
    plan.link(link)?;
    let main = plan.libraries.last_place().ok_or("the executable has no module of its own")?;
    plan.add_interfaces();
    workspace.build(&plan.needed)?;
    Ok(main)
}

/// A run of OCaml's compiler.
struct Command {
    folder: PathBuf,
    arguments: Arguments,
}

impl Command {
    fn paths<'a>(&'a self, relative: &'a [PathBuf]) -> impl Iterator<Item = PathBuf> + 'a {
        relative.iter().map(|path| self.folder.join(path))
    }
}

/// How each file is made, by its absolute path.
#[derive(Default)]
struct Rules {
    commands: BTreeMap<PathBuf, Rc<Command>>,
    /// The original of each file that is a copy or a link.
    copies: FxHashMap<PathBuf, PathBuf>,
    /// The C archives and objects.
    native: Vec<PathBuf>,
}

impl Rules {
    fn new(answer: &Sexp, root: &Path) -> Result<Self> {
        let mut rules = Self::default();
        for rule in answer.items() {
            let (Some(targets), Some(action)) = (rule.field("targets"), rule.field("action"))
            else {
                continue;
            };
            let files = targets.field("files").unwrap_or(targets).atoms().map(|it| root.join(it));
            if let Some((folder, words)) = compiler_run(action, root) {
                let arguments = Arguments::parse(words.iter().filter_map(Sexp::atom))?;
                let command = Rc::new(Command { folder, arguments });
                rules.commands.extend(files.map(|file| (file, command.clone())));
            } else if let Some(original) = copied_file(rule, action) {
                rules.copies.extend(files.map(|file| (file, root.join(original))));
            } else {
                rules.native.extend(files.filter(|file| has_extension(file, &["a"])));
            }
        }
        let copied_archives = rules.copies.keys().filter(|file| has_extension(file, &["a"]));
        rules.native.extend(copied_archives.cloned().sorted());
        Ok(rules)
    }

    fn original<'a>(&'a self, file: &'a Path) -> &'a Path {
        self.copies.get(file).map_or(file, |original| self.original(original))
    }
}

/// The folder in which `action` runs ocamlopt or ocamlc, and its arguments.
fn compiler_run<'a>(action: &'a Sexp, folder: &Path) -> Option<(PathBuf, &'a [Sexp])> {
    if let Some([program, arguments @ ..]) = action.tagged("run") {
        let name = Path::new(program.atom()?).file_stem()?;
        (name == "ocamlopt" || name == "ocamlc").then(|| (folder.into(), arguments))
    } else if let Some([inner, action]) = action.tagged("chdir") {
        compiler_run(action, folder.join(inner.atom()?).components().as_path())
    } else {
        action.items().iter().find_map(|part| compiler_run(part, folder))
    }
}

/// The file that a rule copies or links to, which is its only dependency.
fn copied_file<'a>(rule: &'a Sexp, mut action: &'a Sexp) -> Option<&'a OsStr> {
    while let Some([_, inner]) = action.tagged("chdir") {
        action = inner;
    }
    action.tagged("copy").or(action.tagged("symlink"))?;
    rule.field("deps")?.field("File")?.atoms().nth(1)
}

struct Plan<'a> {
    workspace: &'a Workspace,
    rules: &'a Rules,
    libraries: &'a mut Libraries,
    /// What dune must build.
    needed: Vec<PathBuf>,
    /// The folders in which the linked modules look for others.
    seen: Vec<PathBuf>,
}

impl Plan<'_> {
    fn link(&mut self, command: &Command) -> Result<()> {
        let Arguments { inputs, includes, for_linker, links_all, .. } = &command.arguments;
        let folders = command.paths(includes).collect_vec();
        for input in command.paths(inputs) {
            match input.extension().and_then(OsStr::to_str) {
                Some("cmx" | "cmo") => self.add_module(&input, true),
                Some("cmxa" | "cma") => self.add_archive(&input, &folders, *links_all)?,
                _ => self.add_c_file(input),
            }
        }
        self.add_linker_options(for_linker, &command.folder, &folders);
        Ok(())
    }

    fn add_archive(&mut self, archive: &Path, folders: &[PathBuf], links_all: bool) -> Result<()> {
        let Some(command) = self.rules.commands.get(archive) else {
            return self.libraries.add_archive(archive, None, links_all);
        };
        let Arguments { inputs, for_linker, .. } = &command.arguments;
        for input in command.paths(inputs) {
            if has_extension(&input, &["cmx", "cmo"]) {
                self.add_module(&input, links_all || command.arguments.links_all);
            } else {
                self.add_c_file(input);
            }
        }
        let folders = [&[folder_of(archive).into()], folders].concat();
        self.add_linker_options(for_linker, &command.folder, &folders);
        Ok(())
    }

    fn add_c_file(&mut self, file: PathBuf) {
        self.needed.push(file.clone());
        self.libraries.linking.files.push(file);
    }

    fn add_linker_options(&mut self, options: &[String], home: &Path, folders: &[PathBuf]) {
        let planned = &self.rules.native;
        let mut exists = |archive: &Path| {
            let is_planned = planned.iter().any(|file| file == archive);
            self.needed.extend(is_planned.then(|| archive.into()));
            is_planned || archive.is_file()
        };
        self.libraries.linking.add(options, home, folders, &mut exists);
    }

    fn add_module(&mut self, object: &Path, is_forced: bool) {
        // The implementation of a virtual library links copies of that library's own modules.
        let object = self.rules.original(object);
        let Some(command) = self.rules.commands.get(object) else {
            return self.libraries.add_installed_module(object, is_forced);
        };
        let name = module_name(object);
        let includes = command.paths(&command.arguments.includes).collect_vec();
        let compiled_interface = object.with_extension("cmi");
        let file_name = compiled_interface.file_name().unwrap_or_default();
        let mut interfaces = includes.iter().map(|folder| folder.join(file_name));
        let interface = interfaces.find_map(|it| self.rules.commands.get(self.rules.original(&it)));
        let interface = interface.filter(|it| it.arguments.source != command.arguments.source);

        // A rewriter that the compiler runs may read the interfaces that the module needs.
        if !command.arguments.preprocessors.rewriters.is_empty() {
            self.needed.push(object.into());
        }
        let implementation = self.source_of(command);
        let interface = interface.and_then(|it| self.source_of(it));
        let origin = Origin::Project(Box::new(Sources { implementation, interface }));
        self.seen.extend(includes.iter().cloned());
        let is_forced = is_forced || command.arguments.links_all;
        let member = Member::new(name, folder_of(object), origin);
        self.libraries.add(Member { is_forced, includes, ..member });
    }

    /// Adds the modules that have no implementation, and so are in no archive.
    fn add_interfaces(&mut self) {
        let seen: FxHashSet<PathBuf> = self.seen.iter().cloned().collect();
        for (file, command) in &self.rules.commands {
            let (name, folder) = (module_name(file), folder_of(file));
            let is_interface = has_extension(file, &["cmi"]);
            if is_interface && seen.contains(folder) && !self.libraries.has(&name) {
                let sources = Sources { implementation: None, interface: self.source_of(command) };
                let member = Member::new(name, folder, Origin::Project(Box::new(sources)));
                let includes = command.paths(&command.arguments.includes).collect();
                self.libraries.add(Member { includes, ..member });
            }
        }
        let build_folders =
            self.rules.commands.values().map(|it| &it.folder).unique().collect_vec();
        for folder in self.seen.iter().unique() {
            if !build_folders.iter().any(|build| folder.starts_with(build)) {
                self.libraries.add_installed_folder(folder, None);
            }
        }
    }

    fn source_of(&mut self, command: &Command) -> Option<Source> {
        let relative = command.arguments.source.as_ref()?;
        let built = command.folder.join(relative);
        self.needed.push(built.clone());
        Some(Source {
            shown: self.workspace.shown(self.rules.original(&built)),
            root: self.workspace.shown(Path::new("")),
            folder: command.folder.clone(),
            relative: relative.clone(),
            arguments: command.arguments.clone(),
        })
    }
}
