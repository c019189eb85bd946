//! Files. Each is a module, which is parsed and checked when something is first taken from it.

use super::code::{Code, Pending};
use super::expression::Setting;
use super::signature::Detail;
use crate::core::Statement;
use crate::diagnostic::Error;
use crate::source::{FileId, Name, Span};
use crate::syntax::{self, Keywords, ast};
use crate::typing::Unit;
use crate::typing::checker::{Checker, Context, qualify};
use crate::typing::declared::NameMap;
use crate::typing::env::Env;
use crate::typing::errors::{Problem, Result, modules::ModuleProblem};
use crate::typing::infer::Enclosing;
use crate::typing::signatures::{Meaning, ModuleType};
use crate::typing::types::{Id, OUTERMOST, Path};
use rustc_hash::FxHashMap;

/// In OCaml, `List` is short for `Stdlib__List`.
const WRAPPED_PREFIX: &str = "Stdlib__";

/// In a library that dune wraps, `Lib.Part` is an alias for the file `Lib__Part`.
const WRAPPER_SEPARATOR: &str = "__";

#[derive(Default)]
pub struct Units {
    /// The files on the command line.
    pub(super) listed: Vec<Unit>,
    library: NameMap<Id>,
    user: FxHashMap<FileId, Id>,
    /// Where each module comes from, and where it was first named.
    pub(super) files: FxHashMap<Id, (File, Span)>,
    /// What each name has meant in each of the user's files.
    meanings: FxHashMap<(FileId, Name), Option<Path>>,
    /// The files being checked, each with the mention that led to it.
    pub(super) in_progress: Vec<(Id, Span)>,
    /// The files that have only an interface, each with an item that needs more than that.
    pub(super) unimplemented: FxHashMap<Id, Option<Span>>,

    /// What a file of the user's starts with.
    pub initial: Env,
    /// The user's files, in the order that they run.
    pub(super) statements: Vec<Pending>,
    /// The modules that those belong to.
    pub(super) finished: Vec<Id>,
    /// What each listed file defines, before its interface hides anything.
    pub implementations: Vec<ModuleType>,
    /// What each finished file on the command line defines, for MinCaml's later files.
    pub earlier_values: Vec<Env>,
}

#[derive(Clone)]
pub(super) enum File {
    /// Absent until it has been looked for.
    Library(Option<FileId>),
    User(Unit),
    /// By its place in the order of linking.
    Member(usize),
}

impl Units {
    /// The start of the program, for what has no place of its own.
    pub fn start(&self) -> Span {
        Span::start_of(self.listed[0].implementation)
    }
}

impl Checker<'_> {
    pub fn check_listed(&mut self, units: &[Unit]) -> Result<()> {
        self.modules.units.listed = units.to_vec();
        self.load_prelude()?;
        self.load_forced_members()?;
        for unit in units {
            let id = self.user_module(unit, Span::start_of(unit.implementation));
            self.load(id, Span::start_of(unit.implementation))?;
        }
        Ok(())
    }

    /// The file that `name` refers to. It is not loaded.
    pub fn find_unit(&mut self, name: &ast::Ident) -> Result<Option<Path>> {
        let ast::Ident { name, span } = name;
        if self.is_library(*span) {
            return Ok(self.find_in_library(name, *span));
        }
        let key = (span.file, name.clone());
        if let Some(known) = self.modules.units.meanings.get(&key) {
            return Ok(*known);
        }
        let found = self.search(name, *span)?;
        self.modules.units.meanings.insert(key, found);
        Ok(found)
    }

    /// The user's file hides the library's module, unless ocamlopt would not have compiled it yet:
    /// in `queue.ml`, in what that needs and in the files listed before it, `Queue` is the
    /// library's.
    fn search(&mut self, name: &Name, mention: Span) -> Result<Option<Path>> {
        let Some(id) = self.find_outside_library(name, mention)? else {
            if let Some(name) = name.strip_prefix(WRAPPED_PREFIX) {
                return Ok(self.find_in_library(&name.into(), mention));
            }
            if self.context.flags.allows_absent_aliases && name.contains(WRAPPER_SEPARATOR) {
                let absent = self.library_module(name, mention);
                return Ok(Some(self.types.id_path(absent)));
            }
            return Ok(self.find_in_library(name, mention));
        };
        let library = self.comes_later(id).then(|| self.find_in_library(name, mention)).flatten();
        Ok(library.or_else(|| Some(self.types.id_path(id))))
    }

    fn find_outside_library(&mut self, name: &Name, mention: Span) -> Result<Option<Id>> {
        match self.loader.user_module(name, mention.file, self.sources) {
            Ok(Some(unit)) => Ok(Some(self.user_module(&unit, mention))),
            Ok(None) => {
                let place = self.loader.member(name, mention.file);
                Ok(place.map(|place| self.member_module(name, place, mention)))
            }
            Err(Error::Program(diagnostic)) => Err((*diagnostic).into()),
            Err(Error::Command(why)) => Err(Problem::Unreadable(why).at(mention)),
        }
    }

    /// Whether ocamlopt would compile the file of `id` only after the one being checked.
    fn comes_later(&self, id: Id) -> bool {
        let Units { listed, in_progress, files, .. } = &self.modules.units;
        let is_listed = matches!(files.get(&id), Some((File::User(it), _)) if listed.contains(it));
        self.types.ids[id].meaning.is_none()
            && (is_listed || in_progress.iter().any(|(started, _)| *started == id))
    }

    fn user_module(&mut self, unit: &Unit, mention: Span) -> Id {
        let units = &mut self.modules.units;
        *units.user.entry(unit.implementation).or_insert_with(|| {
            let id = self.types.global_id(&unit.name);
            units.files.insert(id, (File::User(unit.clone()), mention));
            id
        })
    }

    /// The library's module of this name, whether or not it has one.
    pub(super) fn library_module(&mut self, name: &Name, mention: Span) -> Id {
        let units = &mut self.modules.units;
        *units.library.entry(name.clone()).or_insert_with(|| {
            let id = self.types.global_id(name);
            units.files.insert(id, (File::Library(None), mention));
            id
        })
    }

    fn library_file(&mut self, id: Id) -> Option<FileId> {
        let (File::Library(file), _) = self.modules.units.files.get_mut(&id)? else { return None };
        if file.is_none() {
            *file = self.loader.library_module(&self.types.ids[id].name, self.sources);
        }
        *file
    }

    fn find_in_library(&mut self, name: &Name, mention: Span) -> Option<Path> {
        let id = self.library_module(name, mention);
        self.library_file(id).map(|_| self.types.id_path(id))
    }

    pub fn is_library_loaded(&self, name: &str) -> bool {
        let id = self.modules.units.library.get(name);
        id.is_some_and(|&id| self.types.ids[id].meaning.is_some())
    }

    /// The library's module of this name, loaded.
    pub fn library_unit(&mut self, name: &Name, mention: Span) -> Result<Option<Path>> {
        let path = self.find_in_library(name, mention);
        if let Some(path) = path {
            self.load_type(&ModuleType::Alias(path), mention)?;
        }
        Ok(path)
    }

    pub(super) fn load_silently(&mut self, id: Id) {
        if let (Some(&(_, mention)), None) =
            (self.modules.units.files.get(&id), &self.modules.failure)
        {
            let outcome = self.load(id, mention);
            self.note_failure(outcome);
        }
    }

    /// Checks the file of the module `id`, if it has one and that has not been done.
    pub(super) fn load(&mut self, id: Id, mention: Span) -> Result<()> {
        if self.types.ids[id].meaning.is_some() {
            return Ok(());
        }
        let Some((file, _)) = self.modules.units.files.get(&id).cloned() else { return Ok(()) };
        let started = &self.modules.units.in_progress;
        if let Some(first) = started.iter().position(|(other, _)| *other == id) {
            let mentions =
                started[first + 1..].iter().map(|(_, mention)| *mention).chain([mention]);
            let names = started[first..].iter().map(|(id, _)| self.types.ids[*id].name.clone());
            return Err(ModuleProblem::Cycle(names.zip(mentions).collect()).at(mention));
        }
        self.modules.units.in_progress.push((id, mention));
        let (needed, weak) = (self.modules.needed.take(), std::mem::take(&mut self.modules.weak));
        let was_describing = std::mem::take(&mut self.modules.is_describing);
        match file {
            File::Library(_) => self.load_library(id, mention)?,
            File::Member(place) => self.load_member(id, place, mention)?,
            File::User(unit) => {
                let code = self.load_user(id, &unit)?;
                let statement = Pending::Module(self.core_module(id), code);
                self.modules.units.statements.push(statement);
                self.modules.units.finished.push(id);
            }
        }
        (self.modules.needed, self.modules.weak) = (needed, weak);
        self.modules.is_describing = was_describing;
        self.modules.units.in_progress.pop();
        Ok(())
    }

    fn load_library(&mut self, id: Id, mention: Span) -> Result<()> {
        let name = self.types.ids[id].name.clone();
        let file =
            self.library_file(id).ok_or_else(|| ModuleProblem::Absent(name.clone()).at(mention))?;
        let items =
            syntax::parse_structure(file, &self.sources.file(file).bytes, &Keywords::default())?;
        let (qualifier, runtime_path) = match name.as_str() {
            "Mlc_predefined" => (Name::default(), None),

            "Mlc_lazy" => (name.clone(), Some("CamlinternalLazy".into())),
            "Mlc_scan" => (name.clone(), Some("Stdlib.Scanf".into())),
            "Mlc_unix" => (name.clone(), Some("Unix".into())),
            "Stdlib" | "Dynlink" | "Str" => (name.clone(), Some(name.clone())),
            _ => (name.clone(), Some(qualify("Stdlib", &name))),
        };
        let context = Context { qualifier, runtime_path, is_global: true, ..Context::default() };
        let env = self.initial_env();
        self.elsewhere(context, |this| this.global_structure(&env, id, &items))
    }

    pub(super) fn load_user(&mut self, id: Id, unit: &Unit) -> Result<Code> {
        let context = Context {
            runtime_path: Some(public_name(unit)),
            flags: unit.flags.clone(),
            ..Context::default()
        };
        self.types.fuel.refill(self.sources.file(unit.implementation).bytes.len());
        let (code, ty) = self.elsewhere(context, |this| {
            if !unit.has_code() {
                return this.lone_interface(id, unit);
            }
            this.confining(OUTERMOST, |this| {
                let (code, ty) = this.implementation(id, unit)?;
                if this.modules.units.listed.contains(unit) {
                    this.modules.units.implementations.push(ty.clone());
                }
                let Some(file) = unit.interface else { return Ok((code, ty)) };
                let interface = this.interface(file)?;
                Ok((code, this.seal(&ty, interface, Span::start_of(unit.implementation))?))
            })
        })?;
        self.define(id, Meaning::Module(ty));
        Ok(code)
    }

    /// The scope that `file` starts with, after each `-open`.
    pub(super) fn starting_env(&mut self, file: FileId) -> Result<Env> {
        let (mut env, span) = (self.initial_env(), Span::start_of(file));
        for opened in &self.context.flags.clone().opens {
            let names = opened.split('.').map(|name| ast::Ident { name: name.into(), span });
            let names: Vec<_> = names.collect();
            // One flag serves the whole program, so it must spare the files that it leads to.
            let first = self.find_unit(&names[0])?.and_then(|path| self.types.path_id(path));
            if first.is_some_and(|id| self.comes_later(id)) {
                break;
            }
            let (module, _) = self.place(&env, &names)?.module.expect("there is a name");
            self.open(&mut env, module, span)?;
        }
        Ok(env)
    }

    pub(super) fn interface(&mut self, file: FileId) -> Result<ModuleType> {
        let keywords = &self.context.flags.keywords;
        let items = syntax::parse_signature(file, &self.sources.file(file).bytes, keywords)?;
        let env = self.starting_env(file)?;
        self.signature(&env, &items, Detail::Whole)
    }

    fn implementation(&mut self, id: Id, unit: &Unit) -> Result<(Code, ModuleType)> {
        let (file, keywords) = (unit.implementation, &unit.flags.keywords);
        let items = syntax::parse_structure(file, &self.sources.file(file).bytes, keywords)?;
        self.warn_of_backslashes(file);
        self.context.enclosing = Enclosing::file(unit.name.clone(), items.clone()).into();
        let env = self.starting_env(file)?;
        let has_successor = self.modules.units.listed.iter().rev().skip(1).any(|it| it == unit);
        if let ([ast::Item::Eval(expr)], true) = (&*items, has_successor) {
            let globals = self.as_item(|this| this.outer_chain(env, expr))?;
            self.modules.units.earlier_values.push(globals);
            return Ok((Code::empty(), ModuleType::signature(Vec::new())));
        }
        let typed = self.structure(&env, &items, Setting::default())?;
        if has_successor {
            let mut globals = Env::default();
            globals.push_layer(self.types.id_path(id));
            self.modules.units.earlier_values.push(globals);
        }
        Ok((typed.code, typed.ty))
    }

    /// A MinCaml file is one expression. Its outer `let .. in` chain defines the globals.
    fn outer_chain(&mut self, mut env: Env, mut expr: &ast::Expr) -> Result<Env> {
        let (mut globals, mut made) = (Env::default(), Vec::new());
        while let ast::ExprKind::Block(statements, last) = &expr.kind {
            for statement in statements {
                for variable in self.statement(&mut env, statement, &mut made)? {
                    let (name, entry) = self.entry_of(variable);
                    self.modules.weak.push(self.variables[variable].ty);
                    // Like a top-level definition, it is for other files to use or not.
                    self.note_mention(self.binders[variable]);
                    globals.add(name, entry);
                }
            }
            expr = last;
        }
        // Such a file often ends in `0`, which is no value that was dropped by mistake.
        made.push(Statement::Eval(self.deeper(|this| this.infer(&env, expr))?));
        self.modules.units.statements.extend(made.into_iter().map(Pending::Checked));
        Ok(globals)
    }
}

/// What OCaml puts before the names of the unit's exceptions: `Lib.Part`, if that alias is in sight.
fn public_name(unit: &Unit) -> Name {
    match unit.name.split_once(WRAPPER_SEPARATOR) {
        Some((wrapper, part)) if unit.flags.opens.iter().any(|it| it == wrapper) => {
            qualify(wrapper, part)
        }
        _ => unit.name.clone(),
    }
}
