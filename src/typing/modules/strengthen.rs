//! Strengthening: the type of a module that has a path says that its types are that module's.
//!
//! ```text
//! M : sig type t  module N : S end      =>      sig type t = M.t  module N = M.N end
//! ```

use super::substitute::Substitution;
use crate::source::Span;
use crate::typing::INTERNAL_PREFIX;
use crate::typing::checker::Checker;
use crate::typing::declared::{Kind, TypeDeclaration};
use crate::typing::errors::Result;
use crate::typing::signatures::{Item, Meaning, ModuleType, ROW_SUFFIX};
use crate::typing::types::{GENERIC, GROUND, Id, Level, Path, PathKind, Shape, Types};
use std::rc::Rc;

impl Checker<'_> {
    /// The scope of what is about to be bound.
    pub(super) fn binding_scope(&mut self) -> Level {
        if self.context.is_global { GROUND } else { self.new_scope() }
    }

    /// A substitution that only gives new `Id`s, which are bound here.
    pub(super) fn renaming(&mut self) -> Substitution {
        Substitution::at_scope(self.binding_scope())
    }

    /// All that is known of a module of this type, said without an alias for the whole.
    pub(super) fn without_alias(
        &mut self,
        module_type: &ModuleType,
        span: Span,
    ) -> Result<ModuleType> {
        let ModuleType::Alias(path) = *module_type else { return Ok(module_type.clone()) };
        self.load_type(module_type, span)?;
        self.note_use(path);
        let strengthened = self.strengthened(path, self.is_aliasable(path));
        self.check_fuel(span).map(|()| strengthened)
    }

    /// The type of the module at `path`, whose submodules become aliases if `makes_aliases`.
    pub(super) fn strengthened(&mut self, mut path: Path, makes_aliases: bool) -> ModuleType {
        loop {
            match self.type_at(path) {
                Some(ModuleType::Alias(target)) => path = target,
                Some(declared) => return self.strengthen(&declared, path, makes_aliases),
                None => return ModuleType::Alias(path),
            }
        }
    }

    pub(super) fn strengthen(
        &mut self,
        module_type: &ModuleType,
        path: Path,
        makes_aliases: bool,
    ) -> ModuleType {
        if matches!(module_type, ModuleType::Alias(_)) || self.types.fuel.is_spent() {
            return module_type.clone();
        }
        match self.unfold(module_type) {
            ModuleType::Signature(signature) => {
                let mut items = Substitution::default().items(&mut self.types, &signature.items);
                let is_global = self.is_global(path);
                for (original, copy) in signature.ids().zip(items.iter().filter_map(Item::id)) {
                    let name = self.types.ids[original].name.clone();
                    let member = match is_global {
                        true => self.types.id_path(original),
                        false => self.types.dot(path, &name),
                    };
                    self.strengthen_item(copy, member, makes_aliases);
                }
                items.retain(|item| {
                    let name = item.key(&self.types).1;
                    let is_internal = is_global && name.starts_with(INTERNAL_PREFIX);
                    !is_internal && !name.ends_with(ROW_SUFFIX)
                });
                ModuleType::signature(items)
            }
            ModuleType::Functor(Some(parameter), result) => {
                let argument = self.types.id_path(parameter);
                let applied = self.types.path(PathKind::Apply(path, argument));
                ModuleType::Functor(
                    Some(parameter),
                    self.strengthen(&result, applied, false).into(),
                )
            }
            other => other,
        }
    }

    pub(super) fn is_global(&self, module: Path) -> bool {
        self.types.path_id(module).is_some_and(|id| self.modules.globals.contains_key(&id))
    }

    fn strengthen_item(&mut self, id: Id, member: Path, makes_aliases: bool) {
        let meaning = match self.types.defined(id).clone() {
            Meaning::Type(declaration) => {
                Meaning::Type(equated(&mut self.types, &declaration, member))
            }
            Meaning::Module(ModuleType::Alias(_)) => return,
            Meaning::Module(_) if makes_aliases => Meaning::Module(ModuleType::Alias(member)),
            Meaning::Module(_) if self.is_global(member) => {
                Meaning::Module(self.strengthened(member, false))
            }
            Meaning::Module(inner) => Meaning::Module(self.strengthen(&inner, member, false)),
            Meaning::ModuleType(definition) if makes_aliases || definition.is_none() => {
                Meaning::ModuleType(Some(ModuleType::Named(member)))
            }
            _ => return,
        };
        self.types.amend(id, meaning);
    }
}

/// `declaration`, saying that it is the type at `path`, unless it already says what it is.
pub fn equated(
    types: &mut Types,
    declaration: &Rc<TypeDeclaration>,
    path: Path,
) -> Rc<TypeDeclaration> {
    let has_members = matches!(declaration.kind, Kind::Variant(_) | Kind::Record(_));
    if declaration.manifest.is_some() && (has_members || !declaration.is_private) {
        return declaration.clone();
    }
    let manifest = types.add(Shape::Named(path, declaration.parameters[..].into()), GENERIC);
    let is_private = declaration.is_private && !declaration.is_abstract();
    Rc::new(TypeDeclaration {
        manifest: Some(manifest),
        is_private,
        ..TypeDeclaration::clone(declaration)
    })
}
