//! Structures, item by item.

use super::code::Pending;
use super::expression::{Setting, Typed};
use super::items::Items;
use crate::core::{Binding, Expr, Statement, VariableId};
use crate::source::Name;
use crate::syntax::ast;
use crate::typing::INTERNAL_PREFIX;
use crate::typing::annotation::TypeVariables;
use crate::typing::checker::{Checker, Context, qualify};
use crate::typing::classes;
use crate::typing::declared::NameMap;
use crate::typing::env::{Access, Entry, Env, Namespace};
use crate::typing::errors::Result;
use crate::typing::signatures::{Grouping, Item, Meaning, ModuleType};
use crate::typing::types::{Id, Path, Storage};
use std::rc::Rc;

/// A structure, as far as it has been checked.
pub struct Structure {
    pub env: Env,
    pub items: Items,
    pub statements: Vec<Pending>,
    values: NameMap<Access>,
    pub setting: Setting,
    /// The true meanings of the items that say more for now, since they are in a recursive module.
    pub true_meanings: Vec<(Id, Meaning)>,
}

impl Structure {
    fn bind_value(&mut self, name: Name, entry: Entry) {
        if let Entry::Value(value, access) = &entry {
            self.items.add_value(name.clone(), value.clone());
            self.values.insert(name.clone(), access.clone());
        }
        self.env.add(name, entry);
    }
}

impl Context {
    /// The context of the submodule `name`.
    pub(super) fn inside(&self, name: &str) -> Self {
        Self {
            qualifier: qualify(&self.qualifier, name),
            runtime_path: self.runtime_path.as_ref().map(|path| qualify(path, name)),
            ..self.clone()
        }
    }
}

impl Checker<'_> {
    /// Like `within`, but the level stays above the scope of everything that `check` has bound.
    pub(super) fn in_module<T>(
        &mut self,
        context: Context,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (result, level) =
            self.within(context, |this| Ok((check(this)?, this.context.level)))?;
        if level > self.context.level {
            (self.context.level, self.context.weak_level) = (level, level);
        }
        Ok(result)
    }

    pub(super) fn structure(
        &mut self,
        env: &Env,
        items: &[ast::Item],
        setting: Setting,
    ) -> Result<Typed> {
        let structure = self.structure_items(env, items, setting)?;
        let code = self.structure_code(
            structure.statements,
            &structure.items.visible(),
            &structure.values,
        );
        Ok(Typed { code, ty: self.close_items(&structure.items)?, path: None })
    }

    /// Defines `id` as a file of the library, or as a plain submodule of one.
    pub(super) fn global_structure(
        &mut self,
        env: &Env,
        id: Id,
        items: &[ast::Item],
    ) -> Result<()> {
        let structure = self.structure_items(env, items, Setting::default())?;
        let items = structure.items.visible();
        let code = self.structure_code(Vec::new(), &items, &structure.values);
        let statement = Pending::Module(self.core_module(id), code);
        self.modules.library.statements.push(statement);
        self.modules.globals.insert(id, Rc::new(structure.values));
        self.define(id, Meaning::Module(ModuleType::signature(items)));
        Ok(())
    }

    pub(super) fn structure_items(
        &mut self,
        env: &Env,
        items: &[ast::Item],
        setting: Setting,
    ) -> Result<Structure> {
        let mut structure = Structure {
            env: env.clone(),
            items: Items::default(),
            statements: Vec::new(),
            values: NameMap::default(),
            setting,
            true_meanings: Vec::new(),
        };
        for item in items {
            self.item(&mut structure, item)?;
            if self.context.is_global {
                self.modules.library.statements.append(&mut structure.statements);
            }
        }
        for (id, meaning) in std::mem::take(&mut structure.true_meanings) {
            self.define(id, meaning);
        }
        Ok(structure)
    }

    fn item(&mut self, structure: &mut Structure, item: &ast::Item) -> Result<()> {
        let Structure { env, statements, setting, .. } = structure;
        let declared = match item {
            ast::Item::Eval(expr) => {
                let expr = self.as_item(|this| this.deeper(|this| this.infer(env, expr)))?;
                statements.push(Pending::Checked(Statement::Eval(expr)));
                return Ok(());
            }
            ast::Item::Let(definition) => return self.value_item(structure, definition),
            ast::Item::External(external) => return self.external_item(structure, external),
            ast::Item::Include(module) => return self.include_item(structure, module),
            ast::Item::Open(module) => {
                let anonymous = self.open_module(env, module, *setting, statements)?;
                if let Some(id) = anonymous {
                    structure.items.add_hidden(id, module.span);
                }
                return Ok(());
            }
            ast::Item::Type(group) => {
                self.declare_types(env, &group.declarations, group.is_recursive)?
            }
            ast::Item::TypeExtension(extension) => {
                let constructors = self.extend_type(env, extension, false)?;
                statements.extend(
                    constructors.iter().filter_map(|it| self.generate(*it)).map(Pending::Checked),
                );
                grouped(constructors.iter().map(|(id, _)| *id))
            }
            ast::Item::Exception(exception) => {
                let constructor = self.declare_exception(env, exception)?;
                statements.extend(self.generate(constructor).map(Pending::Checked));
                vec![(constructor.0, Grouping::Alone)]
            }
            ast::Item::Module(binding) => {
                let id = self.bind_module(env, binding, *setting, statements)?;
                Vec::from_iter(id.map(|id| (id, Grouping::Alone)))
            }
            ast::Item::RecursiveModules(bindings) => {
                self.recursive_modules(env, bindings, *setting, statements)?
            }
            ast::Item::ModuleType(name, definition) => {
                vec![(self.declare_module_type(env, name, definition.as_deref())?, Grouping::Alone)]
            }
            ast::Item::Classes(classes) => {
                let mut made = Vec::new();
                let (declared, variables) = self.declare_classes(env, classes, &mut made)?;
                self.declare_in_core(&declared, statements);
                statements.extend(made.into_iter().map(Pending::Checked));
                for variable in variables {
                    structure
                        .values
                        .insert(self.variables[variable].name.clone(), Access::Variable(variable));
                }
                return structure.items.add_all(&self.types, &declared);
            }
            ast::Item::ClassTypes(classes) => self.declare_class_types(env, classes)?,
        };
        self.declare_in_core(&declared, statements);
        structure.items.add_all(&self.types, &declared)?;
        if let ast::Item::Type(_) | ast::Item::Module(_) = item {
            declared.iter().for_each(|(id, _)| self.anchor(structure, *id));
        }
        Ok(())
    }

    /// Tells the core of the types among `declared`.
    pub(super) fn declare_in_core(
        &mut self,
        declared: &[(Id, Grouping)],
        statements: &mut Vec<Pending>,
    ) {
        let mut types = Vec::new();
        for &(id, _) in declared {
            if self.types.defined(id).namespace() == Namespace::Type {
                types.push(self.core_declaration(id));
                self.choose_public_name(id);
            }
        }
        if !types.is_empty() {
            statements.push(Pending::Checked(Statement::Types(types)));
        }
    }

    /// In messages, a type that the library keeps to itself goes by the first public name it gets.
    fn choose_public_name(&mut self, id: Id) {
        let Meaning::Type(declaration) = self.types.defined(id).clone() else { return };
        let is_internal =
            |this: &Self, id: Id| this.types.ids[id].qualifier.contains(INTERNAL_PREFIX);
        let Some(manifest) =
            declaration.manifest.filter(|_| self.context.is_global && !is_internal(self, id))
        else {
            return;
        };
        let expanded = self.expand(manifest);
        let arguments = self.types.parts(expanded);
        let has_same_parameters = arguments.len() == declaration.parameters.len()
            && arguments.iter().zip(&declaration.parameters).all(|(a, b)| self.types.same(*a, *b));
        if let Some(internal) = self.types.head(expanded).and_then(|path| self.types.path_id(path))
            && is_internal(self, internal)
            && has_same_parameters
        {
            self.types.public_names.entry(internal).or_insert(id);
        }
    }

    /// The statement that makes a new constructor, unless it is another name for an old one.
    pub(super) fn generate(&mut self, (id, original): (Id, Option<Path>)) -> Option<Statement> {
        if let Some(original) = original {
            self.rebind_extension(id, original);
            return None;
        }
        let path = self.types.id_path(id);
        Some(Statement::Extension(self.core_extension(path)))
    }

    /// Each item has type variables of its own.
    pub(super) fn as_item<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let variables = TypeVariables::open(self.context.level + 1);
        let context = Context { is_global: false, ..self.context.clone() };
        self.within(context, |this| this.with_type_variables(variables, check))
    }

    pub(super) fn let_item(
        &mut self,
        env: &mut Env,
        definition: &ast::Let,
    ) -> Result<(Vec<Statement>, Vec<VariableId>)> {
        self.as_item(|this| this.let_bindings(env, definition))
    }

    fn value_item(&mut self, structure: &mut Structure, definition: &ast::Let) -> Result<()> {
        if let Some((deferred, entries)) = self.defer(&structure.env, definition) {
            structure
                .statements
                .extend(deferred.statements.is_some().then_some(Pending::Deferred(deferred)));
            entries.into_iter().for_each(|(name, entry)| structure.bind_value(name, entry));
            return Ok(());
        }
        let (statements, variables) = self.let_item(&mut structure.env.clone(), definition)?;
        structure.statements.extend(statements.into_iter().map(Pending::Checked));
        for variable in variables {
            let weak = self.weak_variables(self.variables[variable].ty);
            self.modules.weak.extend(weak);
            let (name, entry) = self.entry_of(variable);
            structure.bind_value(name, entry);
        }
        Ok(())
    }

    /// It is a variable too, since a signature may call it a `val`.
    fn external_item(&mut self, structure: &mut Structure, written: &ast::External) -> Result<()> {
        let value = self.declare_external(&structure.env, written)?;
        let (ty, ast::Ident { name, span }) = (self.scheme(&value)?, written.name.clone());
        let variable = self.new_variable(&name, ty, span);
        if let Some(external) = value.external.clone() {
            let (pattern, generics) =
                (self.binder(variable, span), self.types.free_variables(&[ty]));
            let value = Expr { kind: self.external_value(&external, span)?, ty, span };
            structure.statements.push(Pending::Checked(Statement::Let(Binding {
                pattern,
                value,
                generics,
                span,
            })));
        }
        structure.bind_value(name, Entry::Value(value, Access::Variable(variable)));
        Ok(())
    }

    fn include_item(&mut self, structure: &mut Structure, module: &ast::ModuleExpr) -> Result<()> {
        let inside = (self.context.clone(), structure.setting);
        let (path, anonymous) =
            self.name_module(&structure.env, module, inside, &mut structure.statements)?;
        let contents = self.structure_of(&ModuleType::Alias(path), module.span)?;
        let ty = match anonymous {
            Some(id) if !self.is_global(path) => self.types.module_type(id),
            _ => self.without_alias(&ModuleType::Alias(path), module.span)?,
        };
        let path = self.normalise_module(path);
        self.note_need(path);
        for item in self.new_items(&ty, module.span)? {
            let id = match item {
                Item::Value(name, value) => {
                    let access = contents.access(path, &name);
                    structure.bind_value(name, Entry::Value(value, access));
                    continue;
                }
                Item::Declared(id, _) => id,
            };
            self.types.ids[id].storage = Storage::MemberOf(path);
            if self.context.is_global {
                self.types.ids[id].qualifier = self.context.qualifier.clone();
            }
            if let Meaning::Class(_) = self.types.defined(id) {
                structure
                    .values
                    .insert(classes::value_name(&self.types.ids[id].name), Access::Member(path));
            }
            structure.items.add(&self.types, item, Some(module.span))?;
            self.bind_id(&mut structure.env, id);
        }
        Ok(())
    }
}

/// `ids`, as one group.
pub fn grouped(ids: impl IntoIterator<Item = Id>) -> Vec<(Id, Grouping)> {
    let groupings = [Grouping::First].into_iter().chain(std::iter::repeat(Grouping::Next));
    ids.into_iter().zip(groupings).collect()
}
