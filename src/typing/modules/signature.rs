//! Written module types.

use super::items::Items;
use super::structure::grouped;
use super::type_of::Aliases;
use crate::source::Span;
use crate::syntax::ast::{self, FunctorParameter, ModuleTypeKind, SpecificationKind};
use crate::typing::checker::{Checker, Context};
use crate::typing::env::{Access, Entry, Env, Namespace};
use crate::typing::errors::{Result, modules::ModuleProblem};
use crate::typing::signatures::{Grouping, Item, Meaning, ModuleType, Scheme, Value};
use crate::typing::types::Id;

/// How much of a module type is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Whole,
    /// Only its modules, its module types and the arities of its types. That is all that can be
    /// read of a recursive module before anything is known of the others.
    Outline,
}

impl Checker<'_> {
    pub(super) fn written_module_type(
        &mut self,
        env: &Env,
        written: &ast::ModuleType,
    ) -> Result<ModuleType> {
        self.read_module_type(env, written, Detail::Whole)
    }

    pub(super) fn read_module_type(
        &mut self,
        env: &Env,
        written: &ast::ModuleType,
        detail: Detail,
    ) -> Result<ModuleType> {
        if self.context.is_global {
            let context = Context { is_global: false, ..self.context.clone() };
            return self.within(context, |this| this.read_module_type(env, written, detail));
        }
        match &written.kind {
            ModuleTypeKind::Path(path) => {
                Ok(ModuleType::Named(self.lookup_path(env, Namespace::ModuleType, path)?))
            }
            ModuleTypeKind::Signature(items) => self.signature(env, items, detail),
            ModuleTypeKind::Functor(parameter, result) => {
                let mut env = env.clone();
                let parameter = self.read_parameter(&mut env, parameter, detail)?;
                Ok(ModuleType::Functor(
                    parameter,
                    self.read_module_type(&env, result, detail)?.into(),
                ))
            }
            ModuleTypeKind::With(base, constraints) => {
                let mut module_type = self.read_module_type(env, base, detail)?;
                for constraint in constraints {
                    match (detail, &constraint.kind) {
                        (Detail::Whole, _) => {
                            module_type =
                                self.constrain(env, &module_type, constraint, base.span)?
                        }
                        (Detail::Outline, ast::WithKind::Module(path)) => {
                            self.known_module(env, path)?;
                        }
                        (Detail::Outline, _) => {}
                    }
                }
                Ok(module_type)
            }
            ModuleTypeKind::TypeOf(module, attributes) => {
                let module_type = self.type_of(env, module)?;
                Ok(match attributes.has("remove_aliases") {
                    true => self.spell_out_aliases(&module_type, &mut Aliases::All),
                    false => module_type,
                })
            }
        }
    }

    pub(super) fn functor_parameter(
        &mut self,
        env: &mut Env,
        written: &FunctorParameter,
    ) -> Result<Option<Id>> {
        self.read_parameter(env, written, Detail::Whole)
    }

    fn read_parameter(
        &mut self,
        env: &mut Env,
        written: &FunctorParameter,
        detail: Detail,
    ) -> Result<Option<Id>> {
        let FunctorParameter::Named(name, module_type) = written else { return Ok(None) };
        let module_type = self.read_module_type(env, module_type, detail)?;
        // A parameter's submodules can have no aliases, not even for one another.
        let module_type = self.spell_out_aliases(&module_type, &mut Aliases::Inner(Vec::new()));
        let id = self.declare(env, name, Meaning::Module(module_type));
        self.modules.parameters.insert(id);
        Ok(Some(id))
    }

    /// Binds `name` to a module or a module type.
    pub(super) fn declare(&mut self, env: &mut Env, name: &ast::Ident, meaning: Meaning) -> Id {
        let scope = self.binding_scope();
        let id = self.new_id(&name.name, name.span, scope);
        self.define(id, meaning);
        self.bind_id(env, id);
        id
    }

    pub(super) fn declare_module_type(
        &mut self,
        env: &mut Env,
        name: &ast::Ident,
        definition: Option<&ast::ModuleType>,
    ) -> Result<Id> {
        let definition = definition.map(|it| self.written_module_type(env, it)).transpose()?;
        Ok(self.declare(env, name, Meaning::ModuleType(definition)))
    }

    /// A copy of the items of a signature, which are bound here.
    pub(super) fn new_items(&mut self, module_type: &ModuleType, span: Span) -> Result<Vec<Item>> {
        let module_type = self.without_alias(module_type, span)?;
        let contents = self.structure_of(&module_type, span)?;
        Ok(self.renaming().items(&mut self.types, &contents.signature.items))
    }

    pub(super) fn signature(
        &mut self,
        env: &Env,
        written: &[ast::Specification],
        detail: Detail,
    ) -> Result<ModuleType> {
        let (mut env, mut items) = (env.clone(), Items::default());
        for specification in written {
            match detail {
                Detail::Whole => self.specification(&mut env, &mut items, specification, detail)?,
                Detail::Outline => {
                    self.outline_specification(&mut env, &mut items, specification)?
                }
            }
        }
        self.close_items(&items)
    }

    fn specification(
        &mut self,
        env: &mut Env,
        items: &mut Items,
        written: &ast::Specification,
        detail: Detail,
    ) -> Result<()> {
        let alone = |id| vec![(id, Grouping::Alone)];
        let declared = match &written.kind {
            SpecificationKind::Value(name, scheme) => {
                let scheme = Scheme::Known(self.value_scheme(env, scheme)?);
                let value = Value { scheme, external: None, span: name.span };
                env.add(name.name.clone(), Entry::Value(value.clone(), Access::Specified));
                items.add_value(name.name.clone(), value);
                return Ok(());
            }
            SpecificationKind::External(external) => {
                let value = self.declare_external(env, external)?;
                env.add(external.name.name.clone(), Entry::Value(value.clone(), Access::Specified));
                items.add_value(external.name.name.clone(), value);
                return Ok(());
            }
            SpecificationKind::Open(path) => {
                let module = self.lookup_extended_module(env, path)?;
                return self.open(env, module, path.span());
            }
            SpecificationKind::Include(module_type) => {
                let included = self.read_module_type(env, module_type, detail)?;
                for item in self.new_items(&included, module_type.span)? {
                    match &item {
                        Item::Value(name, value) => {
                            env.add(name.clone(), Entry::Value(value.clone(), Access::Specified))
                        }
                        Item::Declared(id, _) => self.bind_id(env, *id),
                    }
                    items.add(&self.types, item, Some(written.span))?;
                }
                return Ok(());
            }
            SpecificationKind::Type(group) => {
                self.declare_types(env, &group.declarations, group.is_recursive)?
            }
            SpecificationKind::TypeSubstitution(declarations) => {
                self.type_substitutes(env, declarations)?
            }
            SpecificationKind::TypeExtension(extension) => {
                grouped(self.extend_type(env, extension, true)?.into_iter().map(|(id, _)| id))
            }
            SpecificationKind::Exception(constructor) => {
                let exception = ast::Extension::Declare((**constructor).clone());
                let (id, _) = self.declare_exception(env, &exception)?;
                alone(id)
            }
            SpecificationKind::Module(name, module_type) => {
                let module_type = self.read_module_type(env, module_type, detail)?;
                let id = self.declare(env, name, Meaning::Module(module_type));
                if name.name == "_" { Vec::new() } else { alone(id) }
            }
            SpecificationKind::ModuleAlias(name, path) => {
                let target = self.lookup_module(env, path)?;
                if !self.is_aliasable(target) {
                    return Err(ModuleProblem::CannotAlias(target).at(path.span()));
                }
                alone(self.declare(env, name, Meaning::Module(ModuleType::Alias(target))))
            }
            SpecificationKind::ModuleSubstitution(name, path) => {
                let target = self.known_module(env, path)?;
                alone(self.declare(env, name, Meaning::Module(ModuleType::Alias(target))))
            }
            SpecificationKind::RecursiveModules(modules) => {
                let modules: Vec<_> = modules.iter().map(|(name, it)| (name, &**it)).collect();
                let ids = self.recursive_signatures(env, &modules, detail)?;
                self.allow_aliases(&ids);
                grouped(ids.into_iter().filter(|&id| self.types.ids[id].name != "_"))
            }
            SpecificationKind::ModuleType(name, None) => {
                alone(self.declare(env, name, Meaning::ModuleType(None)))
            }
            SpecificationKind::ModuleType(name, Some(definition))
            | SpecificationKind::ModuleTypeSubstitution(name, definition) => {
                let definition = self.read_module_type(env, definition, detail)?;
                alone(self.declare(env, name, Meaning::ModuleType(Some(definition))))
            }
            SpecificationKind::Classes(classes) => self.specify_classes(env, classes)?,
            SpecificationKind::ClassTypes(classes) => self.declare_class_types(env, classes)?,
        };
        if let SpecificationKind::TypeSubstitution(_)
        | SpecificationKind::ModuleSubstitution(..)
        | SpecificationKind::ModuleTypeSubstitution(..) = written.kind
        {
            declared.iter().for_each(|(id, _)| items.add_hidden(*id, written.span));
            return Ok(());
        }
        items.add_all(&self.types, &declared)
    }

    fn outline_specification(
        &mut self,
        env: &mut Env,
        items: &mut Items,
        written: &ast::Specification,
    ) -> Result<()> {
        let declared = match &written.kind {
            SpecificationKind::Value(..)
            | SpecificationKind::External(_)
            | SpecificationKind::TypeSubstitution(_)
            | SpecificationKind::TypeExtension(_)
            | SpecificationKind::Exception(_) => return Ok(()),
            SpecificationKind::Type(group) => {
                let scope = self.new_scope();
                let ids = group.declarations.iter().map(|declaration| {
                    let id = self.new_id(&declaration.name.name, declaration.name.span, scope);
                    let outline = self.abstract_type(id, declaration);
                    self.define(id, Meaning::Type(outline.into()));
                    id
                });
                grouped(ids)
            }
            SpecificationKind::Classes(classes) | SpecificationKind::ClassTypes(classes) => {
                self.approximate_classes(env, classes)?
            }
            _ => return self.specification(env, items, written, Detail::Outline),
        };
        // An item that `with .. :=` removes is still in an outline, so any name may come again.
        let mut declared = declared.into_iter().map(|(id, grouping)| Item::Declared(id, grouping));
        declared.try_for_each(|item| items.add(&self.types, item, Some(written.span)))
    }

    /// The `t` of `type t := u`.
    fn type_substitutes(
        &mut self,
        env: &mut Env,
        written: &[ast::TypeDeclaration],
    ) -> Result<Vec<(Id, Grouping)>> {
        let is_plain = |it: &&ast::TypeDeclaration| {
            it.manifest.is_some()
                && !it.is_private
                && matches!(it.definition, ast::TypeDefinition::Abstract)
        };
        if let Some(other) = written.iter().find(|it| !is_plain(it)) {
            return Err(ModuleProblem::SubstituteIsNoAbbreviation.at(other.span));
        }
        let declared = self.declare_types(env, written, false)?;
        for (&(id, _), written) in declared.iter().zip(written) {
            if let Meaning::Type(declaration) = self.types.defined(id) {
                self.check_unconstrained(&declaration.parameters, written.span)?;
            }
        }
        Ok(declared)
    }
}
