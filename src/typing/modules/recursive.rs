//! Recursive modules, after Leroy's "A proposal for recursive modules in Objective Caml" (2003).
//!
//! Their signatures mention one another, so they are read three times: in outline, then with the
//! outlines known, and then with those results known. The bodies are checked against the last.
//!
//! ```text
//! module rec Tree : sig type t = Node of Forest.t end = ..      outline: sig type t end
//! and Forest : sig type t = Tree.t list end = ..                outline: sig type t end
//! ```

use super::code::Pending;
use super::expression::{Setting, Typed};
use super::signature::Detail;
use super::structure::{Structure, grouped};
use super::substitute::Substitution;
use crate::core::Statement;
use crate::source::Span;
use crate::syntax::ast::{self, Ident, ModuleExprKind};
use crate::typing::checker::Checker;
use crate::typing::declared::TypeDeclaration;
use crate::typing::env::{Entry, Env, Namespace};
use crate::typing::errors::{Result, modules::ModuleProblem};
use crate::typing::signatures::{Grouping, Item, Meaning, ModuleType};
use crate::typing::types::{GENERIC, Id, Path, PathKind, Shape};
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub struct Body {
    pub id: Id,
    pub typed: Typed,
    pub span: Span,
    /// The modules that it mentions at run time.
    pub needs: FxHashSet<Id>,
}

impl Checker<'_> {
    /// Binds the modules to their signatures. No alias can name them yet.
    pub(super) fn recursive_signatures(
        &mut self,
        env: &mut Env,
        modules: &[(&Ident, &ast::ModuleType)],
        detail: Detail,
    ) -> Result<Vec<Id>> {
        let scope = self.binding_scope();
        let ids: Vec<_> =
            modules.iter().map(|(name, _)| self.new_id(&name.name, name.span, scope)).collect();
        for (&id, (name, _)) in ids.iter().zip(modules) {
            env.add(name.name.clone(), Entry::Module(self.types.id_path(id)));
        }
        self.modules.parameters.extend(&ids);
        let rounds = if detail == Detail::Whole {
            &[Detail::Outline, Detail::Whole, Detail::Whole][..]
        } else {
            &[detail]
        };
        for &detail in rounds {
            let warnings = self.warnings.found.len();
            let types =
                modules.iter().map(|(_, written)| self.read_module_type(env, written, detail));
            let types = types.collect::<Result<Vec<_>>>()?;
            self.warnings.found.truncate(warnings);
            ids.iter().zip(types).for_each(|(&id, ty)| self.define(id, Meaning::Module(ty)));
            if detail == Detail::Whole {
                for (&id, (_, written)) in ids.iter().zip(modules) {
                    let path = self.types.id_path(id);
                    self.check_types_in(path, &ids, written.span)?;
                }
            }
        }
        Ok(ids)
    }

    pub(super) fn allow_aliases(&mut self, modules: &[Id]) {
        for module in modules {
            self.modules.parameters.remove(module);
        }
    }

    /// Refuses a type of `module` that is its own expansion, by way of the modules of `group`.
    fn check_types_in(&mut self, module: Path, group: &[Id], span: Span) -> Result<()> {
        let Some(contents) = self.contents(&ModuleType::Alias(module)) else { return Ok(()) };
        for id in contents.signature.ids() {
            let path = self.types.dot(module, &self.types.ids[id].name.clone());
            match self.types.defined(id).clone() {
                Meaning::Module(ModuleType::Alias(_)) => {}
                Meaning::Module(_) => self.check_types_in(path, group, span)?,
                Meaning::Type(_) if let Some(declaration) = self.type_declaration(path) => {
                    self.check_recursive_type(path, &declaration, &|id| group.contains(&id), span)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A substitution can close a cycle among the recursive modules of a signature.
    pub(super) fn check_recursive_items(
        &mut self,
        module_type: &ModuleType,
        span: Span,
    ) -> Result<()> {
        let signature = match module_type {
            ModuleType::Signature(signature) => signature,
            ModuleType::Functor(_, result) => return self.check_recursive_items(result, span),
            ModuleType::Alias(path)
                if matches!(self.types.path_kind(*path), PathKind::Apply(..)) =>
            {
                self.type_at(*path);
                return self.or_earlier_failure(Ok(()));
            }
            ModuleType::Named(_) | ModuleType::Alias(_) => return Ok(()),
        };
        let mut recursive = Vec::new();
        for item in &signature.items {
            let &Item::Declared(id, grouping) = item else { continue };
            let (Meaning::Module(inner) | Meaning::ModuleType(Some(inner))) =
                self.types.defined(id).clone()
            else {
                continue;
            };
            if !matches!(inner, ModuleType::Alias(_)) {
                self.check_recursive_items(&inner, span)?;
            }
            recursive.extend((grouping != Grouping::Alone).then_some(id));
        }
        recursive.iter().try_for_each(|&id| {
            let path = self.types.id_path(id);
            self.check_types_in(path, &recursive, span)
        })
    }

    pub(super) fn recursive_modules(
        &mut self,
        env: &mut Env,
        bindings: &[ast::ModuleBinding],
        setting: Setting,
        statements: &mut Vec<Pending>,
    ) -> Result<Vec<(Id, Grouping)>> {
        let (mut signatures, mut written) = (Vec::new(), Vec::new());
        for ast::ModuleBinding { name, value } in bindings {
            let ModuleExprKind::Constraint(body, signature) = &value.kind else {
                return Err(ModuleProblem::RecursiveWithoutSignature.at(name.span));
            };
            signatures.push((name, &**signature));
            written.push(body);
        }
        let ids = self.recursive_signatures(env, &signatures, Detail::Whole)?;
        let mut bodies = Vec::new();
        for (&id, body) in ids.iter().zip(written) {
            bodies.push(self.recursive_body(env, id, body, setting)?);
        }
        self.allow_aliases(&ids);
        self.match_bodies(&bodies)?;
        let group = self.evaluation_order(bodies)?;
        statements.push(Pending::Checked(Statement::ModuleRec(group)));
        Ok(grouped(ids.into_iter().filter(|&id| self.types.ids[id].name != "_")))
    }

    fn recursive_body(
        &mut self,
        env: &Env,
        id: Id,
        body: &ast::ModuleExpr,
        setting: Setting,
    ) -> Result<Body> {
        let outer_anchor =
            setting.anchor.map(|it| self.types.dot(it, &self.types.ids[id].name.clone()));
        let setting = Setting { anchor: Some(self.types.id_path(id)), ..setting };
        let context = self.context.inside(&self.types.ids[id].name);
        let outer = self.modules.needed.replace(FxHashSet::default());
        let typed = self.in_module(context, |this| this.module(env, body, setting))?;
        let needs = std::mem::replace(&mut self.modules.needed, outer).unwrap_or_default();
        self.modules.needed.iter_mut().for_each(|outer| outer.extend(&needs));
        let mut ty = self.without_alias(&typed.ty, body.span)?;
        if let Some(anchor) = outer_anchor {
            ty = self.anchored_module(&ty, anchor);
        }
        let typed = Typed { ty, ..typed };
        Ok(Body { id, typed, span: body.span, needs })
    }

    /// Notes that the code being checked takes something from `module` when it runs.
    pub(super) fn note_need(&mut self, module: Path) {
        match (self.types.path_kind(module).clone(), &mut self.modules.needed) {
            (PathKind::Id(id), Some(needed)) => drop(needed.insert(id)),
            (PathKind::Dot(outer, _), Some(_)) => self.note_need(outer),
            _ => {}
        }
    }

    /// Inside the recursive module `A`, its own type `t` is `A.t` too.
    pub(super) fn anchor(&mut self, structure: &mut Structure, id: Id) {
        let Some(anchor) = structure.setting.anchor else { return };
        let meaning = self.types.defined(id).clone();
        if let Some(anchored) = self.anchored(id, anchor) {
            self.define(id, anchored);
            structure.true_meanings.push((id, meaning));
        }
    }

    /// The meaning of `id`, saying that its types are those of its namesake in `anchor`.
    fn anchored(&mut self, id: Id, anchor: Path) -> Option<Meaning> {
        let outer = self.types.dot(anchor, &self.types.ids[id].name.clone());
        match self.types.defined(id).clone() {
            Meaning::Type(declaration) if declaration.manifest.is_none() => {
                let (promised, own) = (self.type_declaration(outer)?, self.types.id_path(id));
                let mut applied = |path| {
                    self.types.add(Shape::Named(path, declaration.parameters[..].into()), GENERIC)
                };
                let (manifest, own) = (applied(outer), applied(own));
                let agrees = promised.parameters.len() == declaration.parameters.len()
                    && self.are_compatible(manifest, own);
                agrees.then(|| {
                    Meaning::Type(Rc::new(TypeDeclaration {
                        manifest: Some(manifest),
                        ..(*declaration).clone()
                    }))
                })
            }
            Meaning::Module(inner) => Some(Meaning::Module(self.anchored_module(&inner, outer))),
            _ => None,
        }
    }

    fn anchored_module(&mut self, module_type: &ModuleType, anchor: Path) -> ModuleType {
        let ModuleType::Signature(signature) = module_type else { return module_type.clone() };
        let items = Substitution::default().items(&mut self.types, &signature.items);
        for id in items.iter().filter_map(Item::id) {
            if let Some(anchored) = self.anchored(id, anchor) {
                self.define(id, anchored);
            }
        }
        ModuleType::signature(items)
    }

    /// Matches each body with its signature. A body's types mention the recursive modules, about
    /// which the signatures may say too little. So the modules are first replaced by their bodies,
    /// once for each of them, which is as far as a chain of abbreviations can go.
    fn match_bodies(&mut self, bodies: &[Body]) -> Result<()> {
        let mut unrolled = None;
        for _ in bodies {
            let (mut next, level) = (self.renaming(), self.context.level);
            for body in bodies {
                self.check_fuel(body.span)?;
                let ty = match &unrolled {
                    Some(unrolled) => self.unrolled_type(body, unrolled),
                    None => body.typed.ty.clone(),
                };
                let copy = self.types.renamed(body.id, level);
                self.define(copy, Meaning::Module(ty));
                next = next.with(body.id, self.types.id_path(copy));
            }
            unrolled = Some(next);
        }
        let unrolled = unrolled.unwrap_or_default();
        for body in bodies {
            let (given, wanted) =
                (self.unrolled_type(body, &unrolled), self.types.module_type(body.id));
            let wanted = unrolled.module_type(&mut self.types, &wanted);
            self.include(&given, &wanted, body.span)?;
        }
        Ok(())
    }

    fn unrolled_type(&mut self, body: &Body, unrolled: &Substitution) -> ModuleType {
        let (ty, own) =
            (unrolled.module_type(&mut self.types, &body.typed.ty), self.types.id_path(body.id));
        let path = unrolled.path(&mut self.types, Namespace::Module, own);
        self.strengthen(&ty, path, false)
    }
}
