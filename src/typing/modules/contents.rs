//! What a path means.
//!
//! Inside a signature, items name one another by their `Id`s. Seen from outside they have paths:
//!
//! ```text
//! M : sig type t  val x : t end        M.x : M.t
//! ```

use super::strengthen::equated;
use super::substitute::Substitution;
use crate::source::{Name, Span};
use crate::typing::checker::Checker;
use crate::typing::declared::NameMap;
use crate::typing::env::{Access, Entry, Namespace};
use crate::typing::errors::{Result, modules::ModuleProblem};
use crate::typing::signatures::{Item, Meaning, ModuleType, Place, Signature, Value};
use crate::typing::types::{Id, Path, PathKind, Types};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// The items of a structure, as they are seen from outside.
pub struct Contents {
    pub signature: Rc<Signature>,
    /// Absent if the structure has no name.
    pub path: Option<Path>,
    /// From the items' `Id`s to their paths. Absent if the `Id`s themselves will do.
    prefix: Option<Substitution>,
    accesses: Option<Rc<NameMap<Access>>>,
    values: RefCell<FxHashMap<Name, Value>>,
}

impl Contents {
    /// The path of the item `id`, if the structure is called `module`.
    fn path_through(&self, types: &mut Types, module: Option<Path>, id: Id) -> Path {
        match module.filter(|_| self.prefix.is_some()) {
            Some(module) => types.dot(module, &types.ids[id].name.clone()),
            None => types.id_path(id),
        }
    }

    pub fn path_of(&self, types: &mut Types, id: Id) -> Path {
        self.path_through(types, self.path, id)
    }

    pub fn find(&self, types: &Types, namespace: Namespace, name: &Name) -> Option<&Item> {
        Some(&self.signature.items[self.signature.position(types, namespace, name)?])
    }

    /// `value` is the signature's item called `name`.
    pub fn value(&self, name: &Name, value: &Value) -> Value {
        let Some(prefix) = &self.prefix else { return value.clone() };
        self.values.borrow_mut().entry(name.clone()).or_insert_with(|| prefix.value(value)).clone()
    }

    /// How the core reaches the value `name` of the structure, which is called `module`.
    pub fn access(&self, module: Path, name: &Name) -> Access {
        let direct = self.accesses.as_ref().and_then(|accesses| accesses.get(name));
        direct.cloned().unwrap_or(Access::Member(self.path.unwrap_or(module)))
    }
}

impl Checker<'_> {
    pub fn meaning(&mut self, namespace: Namespace, path: Path) -> Option<Meaning> {
        if let Some(id) = self.types.path_id(path) {
            if self.types.ids[id].meaning.is_none() {
                self.load_silently(id);
            }
            return self.types.ids[id].meaning.clone();
        }
        if let Some(known) = self.modules.meanings.get(&(namespace, path)) {
            return Some(known.clone());
        }
        let meaning = self.for_good(|this| match this.types.path_kind(path).clone() {
            PathKind::Dot(module, name) => this.member_meaning(module, namespace, &name),
            PathKind::Apply(functor, argument) => this.application_meaning(functor, argument),
            PathKind::Id(_) | PathKind::Inline(..) => None,
        })?;
        self.modules.meanings.insert((namespace, path), meaning.clone());
        Some(meaning)
    }

    /// Says whether `outcome` is a success, and keeps its error for later if it is not.
    pub(super) fn note_failure(&mut self, outcome: Result<()>) -> bool {
        let Err(error) = outcome else { return true };
        self.modules.failure.get_or_insert(error);
        false
    }

    /// A path that had no meaning is the cause of whatever went wrong after it.
    pub fn or_earlier_failure<T>(&mut self, outcome: Result<T>) -> Result<T> {
        self.modules.failure.take().map_or(outcome, Err)
    }

    /// Makes types that are kept, even if the unification that asked for them is taken back.
    pub(super) fn for_good<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let trail = self.types.suspend_trail();
        let made = make(self);
        self.types.resume_trail(trail);
        made
    }

    fn member_meaning(
        &mut self,
        module: Path,
        namespace: Namespace,
        name: &Name,
    ) -> Option<Meaning> {
        let contents = self.contents(&ModuleType::Alias(module))?;
        let id = contents.find(&self.types, namespace, name)?.id()?;
        let meaning = self.types.defined(id).clone();
        if let Some(prefix) = &contents.prefix {
            return Some(prefix.meaning(&mut self.types, &meaning));
        }
        // The path is another name for the item's own `Id`.
        let own = self.types.id_path(id);
        Some(match meaning {
            Meaning::Type(declaration) => {
                Meaning::Type(equated(&mut self.types, &declaration, own))
            }
            Meaning::Module(_) => Meaning::Module(ModuleType::Alias(own)),
            Meaning::ModuleType(_) => Meaning::ModuleType(Some(ModuleType::Named(own))),
            other => other,
        })
    }

    fn application_meaning(&mut self, functor: Path, argument: Path) -> Option<Meaning> {
        let ModuleType::Functor(parameter, result) = self.unfold(&ModuleType::Alias(functor))
        else {
            return None;
        };
        let substitution = Substitution::default().with(parameter?, argument);
        let result = substitution.module_type(&mut self.types, &result);
        let span = self.types.ids[parameter?].span?;
        let outcome = self.check_recursive_items(&result, span);
        self.note_failure(outcome).then_some(Meaning::Module(result))
    }

    /// The type that the module at `path` was declared with.
    pub(super) fn type_at(&mut self, path: Path) -> Option<ModuleType> {
        match self.meaning(Namespace::Module, path)? {
            Meaning::Module(module_type) => Some(module_type),
            _ => None,
        }
    }

    /// What the module type at `path` stands for, unless it is abstract.
    pub(super) fn definition(&mut self, path: Path) -> Option<ModuleType> {
        match self.meaning(Namespace::ModuleType, path)? {
            Meaning::ModuleType(definition) => definition,
            _ => None,
        }
    }

    /// `module_type`, with names and aliases followed as far as they go. This forgets which module
    /// an alias named.
    pub(super) fn unfold(&mut self, module_type: &ModuleType) -> ModuleType {
        let mut current = module_type.clone();
        loop {
            let next = match current {
                ModuleType::Named(path) => self.definition(path),
                ModuleType::Alias(path) => self.type_at(path),
                ModuleType::Signature(_) | ModuleType::Functor(..) => None,
            };
            match next {
                Some(next) => current = next,
                None => return current,
            }
        }
    }

    /// The path, with no alias in it, of the module at `path`. No file is loaded for its own sake.
    pub fn normalise_module(&mut self, mut path: Path) -> Path {
        while !self.modules.contents.contains_key(&path) {
            self.types.fuel.spend(3);
            let meaning = match self.types.path_kind(path).clone() {
                PathKind::Id(id) => self.types.ids[id].meaning.clone(),
                PathKind::Dot(outer, name) => {
                    let outer = self.normalise_module(outer);
                    path = self.types.dot(outer, &name);
                    if self.inner_signature(path).is_some() {
                        break;
                    }
                    self.meaning(Namespace::Module, path)
                }
                PathKind::Apply(functor, argument) => {
                    let [functor, argument] =
                        [functor, argument].map(|it| self.normalise_module(it));
                    path = self.types.path(PathKind::Apply(functor, argument));
                    self.meaning(Namespace::Module, path)
                }
                PathKind::Inline(..) => None,
            };
            match meaning {
                Some(Meaning::Module(ModuleType::Alias(target))) => path = target,
                _ => break,
            }
        }
        path
    }

    /// The signature of a submodule as it is written, and the paths of the items around it. With
    /// these, looking into a submodule need not copy all that is below it.
    fn inner_signature(&mut self, path: Path) -> Option<(Rc<Signature>, Substitution)> {
        let PathKind::Dot(outer, name) = self.types.path_kind(path).clone() else { return None };
        let outer = self.contents(&ModuleType::Alias(outer))?;
        let id = outer.find(&self.types, Namespace::Module, &name)?.id()?;
        let ModuleType::Signature(signature) = self.types.module_type(id) else { return None };
        Some((signature, outer.prefix.clone()?))
    }

    /// The first name that was given to the module type at `path`.
    pub fn normalise_module_type(&mut self, mut path: Path) -> Path {
        while let Some(ModuleType::Named(earlier)) = self.definition(path) {
            path = earlier;
        }
        let PathKind::Dot(module, name) = self.types.path_kind(path).clone() else { return path };
        let module = self.normalise_module(module);
        self.types.dot(module, &name)
    }

    /// Whether a signature may say `module M = path`.
    pub(super) fn is_aliasable(&self, path: Path) -> bool {
        match *self.types.path_kind(path) {
            PathKind::Id(id) => !self.modules.parameters.contains(&id),
            PathKind::Dot(outer, _) => self.is_aliasable(outer),
            PathKind::Apply(..) | PathKind::Inline(..) => false,
        }
    }

    /// The items of a module of this type, if it is a structure.
    pub(super) fn contents(&mut self, module_type: &ModuleType) -> Option<Rc<Contents>> {
        let path = match module_type {
            ModuleType::Alias(path) => Some(self.normalise_module(*path)),
            _ => None,
        };
        if let Some(known) = path.and_then(|path| self.modules.contents.get(&path)) {
            return Some(known.clone());
        }
        let (signature, around) = match path.and_then(|path| self.inner_signature(path)) {
            Some(inner) => inner,
            None => match self.unfold(&path.map_or(module_type.clone(), ModuleType::Alias)) {
                ModuleType::Signature(signature) => (signature, Substitution::default()),
                _ => return None,
            },
        };
        let id = path.and_then(|path| self.types.path_id(path));
        let accesses = id.and_then(|id| self.modules.globals.get(&id)).cloned();
        let prefix = path.filter(|_| accesses.is_none());
        let prefix = prefix.map(|path| around.prefix(&mut self.types, &signature, path));
        let values = RefCell::default();
        let contents = Rc::new(Contents { signature, path, prefix, accesses, values });
        self.modules.contents.extend(path.map(|path| (path, contents.clone())));
        Some(contents)
    }

    /// The same, or the reason why the module at `span` is no structure.
    pub(super) fn structure_of(
        &mut self,
        module_type: &ModuleType,
        span: Span,
    ) -> Result<Rc<Contents>> {
        self.load_type(module_type, span)?;
        self.check_fuel(span)?;
        if let Some(contents) = self.contents(module_type) {
            return Ok(contents);
        }
        let problem = match self.unfold(module_type) {
            ModuleType::Named(path) => ModuleProblem::Abstract(path),
            ModuleType::Alias(path) => ModuleProblem::NotYetKnown(path),
            _ => ModuleProblem::UnappliedFunctor,
        };
        Err(problem.at(span))
    }

    /// Loads the file that `module_type` is an alias of, if it is one.
    pub(super) fn load_type(&mut self, module_type: &ModuleType, mention: Span) -> Result<()> {
        let ModuleType::Alias(path) = module_type else { return Ok(()) };
        let path = self.normalise_module(*path);
        self.types.path_id(path).map_or(Ok(()), |id| self.load(id, mention))
    }

    pub fn require_structure(&mut self, module: Path, span: Span) -> Result<()> {
        self.structure_of(&ModuleType::Alias(module), span).map(drop)
    }

    /// Every meaning of `module.name`, the latest first.
    pub fn members(&mut self, module: Path, namespace: Namespace, name: &Name) -> Vec<Entry> {
        let Some(contents) = self.contents(&ModuleType::Alias(module)) else { return Vec::new() };
        let places = contents.signature.places(&self.types, namespace, name);
        let entries: Vec<_> =
            places.iter().rev().map(|place| self.member(&contents, module, *place)).collect();
        let runs = |entry: &Entry| {
            matches!(entry, Entry::Value(..) | Entry::Extension(_) | Entry::Class(_))
        };
        if entries.iter().any(runs) {
            self.note_need(contents.path.unwrap_or(module));
            self.note_use(module);
        }
        entries
    }

    fn member(&mut self, contents: &Contents, module: Path, place: Place) -> Entry {
        let id = match &contents.signature.items[place.item] {
            Item::Value(name, value) => {
                return Entry::Value(contents.value(name, value), contents.access(module, name));
            }
            Item::Declared(id, _) => *id,
        };
        let path = contents.path_through(&mut self.types, Some(module), id);
        match (self.types.defined(id), place.part) {
            (Meaning::Type(declaration), Some(_)) if declaration.is_record() => Entry::Field(path),
            (Meaning::Type(_), Some(part)) => Entry::Constructor(path, part),
            (Meaning::Type(_), None) => Entry::Type(path),
            (Meaning::Extension(_), _) => Entry::Extension(path),
            (Meaning::Module(_), _) => Entry::Module(path),
            (Meaning::ModuleType(_), _) => Entry::ModuleType(path),
            (Meaning::Class(_), _) => Entry::Class(path),
            (Meaning::ClassType(_), _) => Entry::ClassType(path),
        }
    }

    pub fn member_names(&mut self, module: Path, namespace: Namespace) -> Vec<Name> {
        let contents = self.contents(&ModuleType::Alias(module));
        contents.map(|it| it.signature.names(&self.types, namespace)).unwrap_or_default()
    }
}
