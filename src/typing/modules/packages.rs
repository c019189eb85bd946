//! First-class modules. The type of a package is a module type's name, and some of its types.

use super::code::{Code, Pending};
use super::constraints::Target;
use super::expression::{Setting, Typed};
use crate::core::{self, Expr, ExprKind, Member, Module, Statement};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Ident};
use crate::typing::checker::Checker;
use crate::typing::classes;
use crate::typing::declared::{NameMap, TypeDeclaration};
use crate::typing::env::{Access, Env, Namespace};
use crate::typing::errors::{Result, modules::ModuleProblem};
use crate::typing::signatures::{Item, Meaning, ModuleType};
use crate::typing::types::{GROUND, Id, Level, Package, Path, Shape, Storage, Type};
use rustc_hash::FxHashSet;
use std::rc::Rc;

impl Checker<'_> {
    /// `(module M)`, where the context expects this `package` type.
    pub fn pack(
        &mut self,
        env: &Env,
        module: &ast::ModuleExpr,
        package: &Package,
        span: Span,
    ) -> Result<Expr> {
        let outer = self.context.level;
        let (code, constraints) = self.deeper(|this| {
            this.in_expression(|this| {
                let typed =
                    this.confining(outer, |this| this.module(env, module, Setting::default()))?;
                let constraints = this.match_package(&typed.ty, package, outer, module.span)?;
                Ok((typed.code, constraints))
            })
        })?;
        let shape = self.shape_of(&ModuleType::Named(package.path));
        let ty =
            self.new_type(Shape::Package(Rc::new(Package { path: package.path, constraints })));
        Ok(Expr { kind: ExprKind::Pack(code.finish().into(), shape), ty, span })
    }

    /// What the types that `package` constrains are in the module, as `level` can name them.
    fn match_package(
        &mut self,
        given: &ModuleType,
        package: &Package,
        level: Level,
        span: Span,
    ) -> Result<Vec<(Name, Type)>> {
        if package.constraints.is_empty() {
            self.include(given, &ModuleType::Named(package.path), span)?;
            return Ok(Vec::new());
        }
        let name = Ident { name: Name::default(), span };
        let id = self.declare(&mut Env::default(), &name, Meaning::Module(given.clone()));
        let own = self.types.id_path(id);
        let module = if let ModuleType::Alias(path) = given { *path } else { own };
        self.include(&ModuleType::Alias(module), &ModuleType::Named(package.path), span)?;
        let mut constraints = Vec::new();
        for (name, _) in &package.constraints {
            let path = self.dotted(module, name);
            let ty = self.named_type(path, &[]);
            if self.lower(ty, level).is_err() {
                return Err(ModuleProblem::LocalTypeInPackage(name.clone()).at(span));
            }
            constraints.push((name.clone(), ty));
        }
        Ok(constraints)
    }

    fn dotted(&mut self, module: Path, names: &str) -> Path {
        names.split('.').fold(module, |path, name| self.types.dot(path, &name.into()))
    }

    /// `(val package)`.
    pub(super) fn unpack(&mut self, package: Expr) -> Result<Typed> {
        let span = package.span;
        let described = match self.expanded_shape(package.ty) {
            Shape::Package(described) => described,
            Shape::Variable(_) => return Err(ModuleProblem::UnknownPackage.at(span)),
            _ => return Err(ModuleProblem::NotAPackage(package.ty).at(span)),
        };
        if described.constraints.iter().any(|(_, ty)| !self.types.free_variables(&[*ty]).is_empty())
        {
            return Err(ModuleProblem::IncompletePackage(package.ty).at(span));
        }
        let ty = self.package_signature(described.path, &described.constraints, span)?;
        let shape = self.shape_of(&ModuleType::Named(described.path));
        let code = self.with_aliases(Code::Done(Module::Unpack(package.into(), shape)), &ty, span);
        Ok(Typed { code, ty, path: None })
    }

    /// Binds the `M` of the pattern `(module M)`.
    pub fn bind_unpacked(
        &mut self,
        env: &mut Env,
        name: &Ident,
        package: Expr,
        statements: &mut Vec<Statement>,
    ) -> Result<()> {
        let typed = self.unpack(package)?;
        let id = self.declare(env, name, Meaning::Module(typed.ty));
        statements.push(Statement::Module(self.core_module(id), typed.code.finish()));
        Ok(())
    }

    /// The module type `path with type name = ty and ..`.
    fn package_signature(
        &mut self,
        path: Path,
        constraints: &[(Name, Type)],
        span: Span,
    ) -> Result<ModuleType> {
        self.change_types(path, constraints, span, &mut |this, id, ty| {
            let (old, manifest) = (this.declaration_of_item(id), Some(this.duplicate(ty)));
            let immediacy = this.abbreviation(id, ty).immediacy;
            this.types.amend(
                id,
                Meaning::Type(Rc::new(TypeDeclaration { manifest, immediacy, ..(*old).clone() })),
            );
            Ok(())
        })
    }

    /// Requires each constraint of a written package type to be one that `with` would allow, of a
    /// type that is not yet equal to anything.
    pub fn check_package_constraints(
        &mut self,
        path: Path,
        constraints: &[(Name, Type)],
        span: Span,
    ) -> Result<()> {
        let mut check = |this: &mut Self, id, ty| {
            let old = this.declaration_of_item(id);
            if let Some(manifest) = old.manifest {
                return Err(ModuleProblem::AlreadyDefined(
                    this.types.ids[id].name.clone(),
                    manifest,
                )
                .at(span));
            }
            let new = this.abbreviation(id, ty);
            this.replace_type(id, new.into(), &old, span)
        };
        self.deeper(|this| this.change_types(path, constraints, span, &mut check)).map(drop)
    }

    fn change_types(
        &mut self,
        path: Path,
        constraints: &[(Name, Type)],
        span: Span,
        change: &mut dyn FnMut(&mut Self, Id, Type) -> Result<()>,
    ) -> Result<ModuleType> {
        let mut module_type = ModuleType::Named(path);
        for (name, ty) in constraints {
            let names: Vec<_> =
                name.split('.').map(|name| Ident { name: name.into(), span }).collect();
            let target = Target { names: &names, namespace: Namespace::Type, is_removed: false };
            module_type = self
                .change_item(&module_type, span, &target, &mut |this, _, id| change(this, id, *ty))?
                .0;
        }
        Ok(module_type)
    }

    /// Whether a package of the first type is one of the second too, just as it is stored.
    pub fn package_includes(&mut self, given: &Package, wanted: &Package) -> bool {
        let span = self.modules.units.start();
        let includes = |this: &mut Self| -> Result<bool> {
            let [given, wanted] = [given, wanted].map(|package| {
                let mut known = package.constraints.clone();
                known.retain(|(_, ty)| this.types.free_variables(&[*ty]).is_empty());
                this.package_signature(package.path, &known, span)
            });
            let (given, wanted) = (given?, wanted?);
            let given = this.renaming().module_type(&mut this.types, &given);
            this.include(&given, &wanted, span)?;
            Ok(this.have_same_layout(&given, &wanted))
        };
        self.deeper(includes).unwrap_or(false)
    }

    /// What the module type at `path` itself says that its type `name` is, if that can be said
    /// outside it.
    pub fn package_type_member(&mut self, path: Path, name: &Name) -> Option<Type> {
        let outer = self.context.level;
        self.deeper(|this| {
            let anonymous = Ident { name: Name::default(), span: this.modules.units.start() };
            let id = this.declare(
                &mut Env::default(),
                &anonymous,
                Meaning::Module(ModuleType::Named(path)),
            );
            let module = this.types.id_path(id);
            let member = this.dotted(module, name);
            this.type_declaration(member)
                .filter(|it| it.parameters.is_empty() && it.is_abstract() && !it.is_private)?;
            let ty = this.named_type(member, &[]);
            this.lower(ty, outer).ok().map(|()| ty)
        })
    }

    fn shape_of(&mut self, module_type: &ModuleType) -> Rc<core::Shape> {
        let signature = match self.unfold(module_type) {
            ModuleType::Signature(signature) => signature,
            ModuleType::Functor(parameter, result) => {
                let parameter = parameter
                    .map_or(ModuleType::signature(Vec::new()), |id| self.types.module_type(id));
                return Rc::new(core::Shape::Functor(
                    self.shape_of(&parameter),
                    self.shape_of(&result),
                ));
            }
            ModuleType::Named(_) | ModuleType::Alias(_) => return Rc::new(core::Shape::Abstract),
        };
        let mut members = Vec::new();
        for item in &signature.items {
            let (_, name) = item.key(&self.types);
            members.push(match item.id().map(|id| self.types.defined(id).clone()) {
                None => (name, Member::Value),
                Some(Meaning::Class(_)) => (classes::value_name(&name), Member::Value),
                Some(Meaning::Extension(it)) => {
                    (name, Member::Extension(it.constructor.arguments.types().len()))
                }
                Some(Meaning::Module(ModuleType::Alias(_))) => continue,
                Some(Meaning::Module(inner)) => (name, Member::Module(self.shape_of(&inner))),
                Some(Meaning::Type(_) | Meaning::ModuleType(_) | Meaning::ClassType(_)) => continue,
            });
        }
        members.sort_by_key(|(name, member)| (name.clone(), matches!(member, Member::Module(_))));
        Rc::new(core::Shape::Structure(members))
    }

    /// A package does not hold its aliases, but a signature may later ask for them as modules. So
    /// if it has any, this is `struct include code  module Alias = Target end`.
    fn with_aliases(&mut self, code: Code, module_type: &ModuleType, span: Span) -> Code {
        if !self.has_aliases(module_type) {
            return code;
        }
        let name = Ident { name: Name::default(), span };
        let id = self.declare(&mut Env::default(), &name, Meaning::Module(module_type.clone()));
        let (path, statement) =
            (self.types.id_path(id), Pending::Module(self.core_module(id), code));
        self.rebuilt(path, vec![statement])
    }

    pub(super) fn has_aliases(&mut self, module_type: &ModuleType) -> bool {
        let (mut pending, mut seen) = (vec![module_type.clone()], FxHashSet::default());
        while let Some(module_type) = pending.pop() {
            let ModuleType::Signature(signature) = self.unfold(&module_type) else { continue };
            for id in signature.ids().filter(|&id| seen.insert(id)) {
                match self.types.defined(id) {
                    Meaning::Module(ModuleType::Alias(_)) => return true,
                    Meaning::Module(inner) => pending.push(inner.clone()),
                    _ => {}
                }
            }
        }
        false
    }

    /// A structure that runs `statements`, and then has each member of `module`.
    fn rebuilt(&mut self, module: Path, mut statements: Vec<Pending>) -> Code {
        let Some(contents) = self.contents(&ModuleType::Alias(module)) else {
            return self.path_code(module);
        };
        let (mut items, mut values) = (Vec::new(), NameMap::default());
        for item in &contents.signature.items {
            let (namespace, name) = item.key(&self.types);
            let &Item::Declared(original, grouping) = item else {
                values.insert(name, Access::Member(module));
                continue;
            };
            let (id, path) = (self.types.renamed(original, GROUND), self.types.dot(module, &name));
            let Some(meaning) = self.meaning(namespace, path) else { continue };
            match &meaning {
                Meaning::Class(_) => {
                    drop(values.insert(classes::value_name(&name), Access::Member(module)))
                }
                Meaning::Module(inner) if !matches!(inner, ModuleType::Alias(_)) => {
                    let code = self.rebuilt(path, Vec::new());
                    statements.push(Pending::Module(self.core_module(id), code));
                }
                _ => self.types.ids[id].storage = Storage::MemberOf(module),
            }
            self.define(id, meaning);
            items.push(Item::Declared(id, grouping));
        }
        self.structure_code(statements, &items, &values)
    }
}
