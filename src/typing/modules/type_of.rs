//! `module type of M`: a copy of the module in which its own types are flexible again.

use super::deferred::Output;
use crate::source::Span;
use crate::syntax::ast;
use crate::typing::checker::{Checker, Context};
use crate::typing::declared::{Kind, NameMap, Record, RecordField, Variant};
use crate::typing::env::{Entry, Env, Module, Structure, Value};
use crate::typing::errors::Result;
use crate::typing::types::{DeclarationId, Shape, Type};
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl Checker<'_> {
    pub(super) fn type_of(&mut self, env: &Env, module: &ast::ModuleExpr) -> Result<Module> {
        // In `module type of struct include M end`, the types remain those of `M`.
        let first_own = match module.kind {
            ast::ModuleExprKind::Structure(_) => self.types.declarations.next_idx(),
            _ => DeclarationId::new(0),
        };
        let context = Context { instance: self.identities.fresh(), ..self.context.clone() };
        let original =
            self.within(context, |this| this.module(env, module, &mut Output::local()))?;
        let (copies, copied_types) = Default::default();
        let mut copier = Copier { checker: self, span: module.span, copies, copied_types };
        copier.declare(&original, first_own)?;
        for (original, copy) in copier.copies.clone() {
            copier.define(original, copy);
        }
        copier.module(&original)
    }
}

struct Copier<'c, 'a> {
    checker: &'c mut Checker<'a>,
    span: Span,
    copies: FxHashMap<DeclarationId, DeclarationId>,
    copied_types: FxHashMap<Type, Type>,
}

impl Copier<'_, '_> {
    fn declare(&mut self, module: &Module, first_own: DeclarationId) -> Result<()> {
        let Module::Structure(structure) = module else { return Ok(()) };
        self.checker.count_instance(self.span)?;
        for (_, entry) in structure.items() {
            match entry {
                Entry::Type(id) if *id >= first_own => {
                    let mut copy = self.checker.types.declarations[*id].clone();
                    let place = self.checker.identity_at(self.span);
                    copy.source.identity =
                        self.checker.identities.application(place, copy.source.identity);
                    copy.source.qualifier = self.checker.context.qualifier.clone();
                    copy.source.is_flexible = true;
                    self.copies.insert(*id, self.checker.types.declarations.push(copy));
                }
                Entry::Module(inner) => self.declare(inner, first_own)?,
                // Checking a deferred value must not find the copies half made.
                Entry::Value(value) => self.checker.scheme(value).map(drop)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn define(&mut self, original: DeclarationId, copy: DeclarationId) {
        let source = self.checker.types.source(original).clone();
        let manifest = source.manifest.map(|manifest| self.ty(manifest));
        let kind = match source.kind {
            Kind::Private(hidden) => Kind::Private(self.ty(hidden)),
            Kind::Record(record) => Kind::Record(Rc::new(self.record(&record))),
            Kind::Variant(variants) => {
                let copies = variants.iter().map(|(name, it)| (name.clone(), self.variant(it)));
                Kind::Variant(Rc::new(copies.collect()))
            }
            kind @ (Kind::Abstract | Kind::Extensible) => kind,
        };
        self.checker.types.source_mut(copy).kind = kind;
        if let Some(manifest) = manifest {
            self.checker.equate(copy, manifest);
        }
    }

    fn module(&mut self, module: &Module) -> Result<Module> {
        let Module::Structure(structure) = module else { return Ok(module.clone()) };
        let place = self.checker.identity_at(self.span);
        let mut copy =
            Structure::new(self.checker.identities.application(place, structure.identity));
        for (name, entry) in structure.items() {
            let entry = match entry {
                Entry::Value(value) => {
                    let scheme = self.checker.scheme(value)?;
                    Entry::Value(Value { scheme: Some(self.ty(scheme)), ..value.clone() })
                }
                Entry::Type(id) => {
                    let id = *self.copies.get(id).unwrap_or(id);
                    copy.add(name.clone(), Entry::Type(id));
                    for (name, member) in self.checker.member_entries(id) {
                        copy.add(name, member);
                    }
                    continue;
                }
                Entry::Constructor(variant) if variant.is_extension => {
                    Entry::Constructor(self.variant(variant))
                }
                Entry::Constructor(_) | Entry::Field(_) => continue,
                Entry::Module(inner) => Entry::Module(self.module(inner)?),
                Entry::ModuleType(_) | Entry::LocalType(_) => entry.clone(),
            };
            copy.add(name.clone(), entry);
        }
        Ok(Module::Structure(Rc::new(copy)))
    }

    fn variant(&mut self, variant: &Variant) -> Rc<Variant> {
        let result = self.ty(variant.result);
        let inline_record = variant.inline_record.as_ref().map(|record| {
            let name = ast::Ident { name: variant.name.clone(), span: variant.span };
            let record = self.record(record);
            self.checker.inline_record_type(record, &name, result)
        });
        let arguments = match &inline_record {
            Some(record) => vec![record.result],
            None => variant.arguments.iter().map(|&argument| self.ty(argument)).collect(),
        };
        Rc::new(Variant { result, arguments, inline_record, ..variant.clone() })
    }

    fn record(&mut self, record: &Record) -> Record {
        let fields = record
            .fields
            .iter()
            .map(|(name, field)| (name.clone(), RecordField { ty: self.ty(field.ty), ..*field }));
        let fields: NameMap<_> = fields.collect();
        Record { fields, result: self.ty(record.result), ..record.clone() }
    }

    fn ty(&mut self, ty: Type) -> Type {
        let ty = self.checker.types.resolve(ty);
        if let Some(&copy) = self.copied_types.get(&ty) {
            return copy;
        }
        let mut shape = self.checker.types.shape(ty).clone();
        match &mut shape {
            Shape::Variable(_) | Shape::Rigid(_) => return ty,
            Shape::Named(id, _) => *id = *self.copies.get(id).unwrap_or(id),
            Shape::Arrow(..) | Shape::Tuple(_) => {}
        }
        for part in shape.parts_mut() {
            *part = self.ty(*part);
        }
        let copy = self.checker.types.compound(shape);
        self.copied_types.insert(ty, copy);
        copy
    }
}
