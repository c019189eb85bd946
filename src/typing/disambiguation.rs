//! Which constructor or field a name means, when several types have one of that name.
//!
//! The type that is already known chooses among them. Failing that the other fields do, and failing
//! that the latest wins.
//!
//! ```ocaml
//! type point = { x : int; y : int }  type line = { x : float }
//! let f (p : point) = p.x            (* the annotation says `point` *)
//! let g { x; y } = x                 (* only `point` has a `y` too *)
//! let h p = p.x                      (* `line`, the latest *)
//! ```

use super::checker::Checker;
use super::declared::Kind;
use super::descriptions::{Record, Variant};
use super::env::{Entry, Env, Namespace};
use super::errors::{Problem, Result, check_distinct};
use super::lookup::Place;
use super::types::{Path, Type};
use crate::syntax::ast;
use std::rc::Rc;

impl Checker<'_> {
    /// Whether `entry`, a constructor or a field, belongs to the `original` type.
    fn belongs_to(&mut self, entry: &Entry, original: Path) -> bool {
        let owner = match *entry {
            Entry::Extension(path) => {
                self.extension_of(path).and_then(|it| self.types.head(it.result))
            }
            _ => entry.path(),
        };
        owner.is_some_and(|owner| self.original_type(owner) == original)
    }

    pub fn choose_variant(
        &mut self,
        env: &Env,
        path: &ast::Path,
        expected: Type,
    ) -> Result<Rc<Variant>> {
        let (place, name) = (self.place(env, &path.modules)?, &path.last.name);
        let known = self.concrete_declaration(expected);
        let mut is_lacking = false;
        if let Some((owner, declaration)) = known {
            let mut own = None;
            if place.module.is_none() && matches!(declaration.kind, Kind::Variant(_)) {
                own = self.variant_named(owner, name);
                is_lacking = own.is_none();
            }
            // A private type may have a public twin in scope.
            if own.is_none() || declaration.is_private {
                let original = self.original_type(owner);
                let fits = |this: &mut Self, entry: &Entry| this.belongs_to(entry, original);
                let in_scope = self.find_where(&place, Namespace::Constructor, name, fits);
                own = in_scope.map(|entry| self.variant_of(&entry)).or(own);
            }
            if let Some(variant) = own {
                return Ok(variant);
            }
        }
        match self.find_where(&place, Namespace::Constructor, name, |_, _| true) {
            Some(entry) => Ok(self.variant_of(&entry)),
            None if is_lacking => {
                Err(Problem::NotInType(name.clone(), expected).at(path.last.span))
            }
            None => Err(self.unbound(&place, Namespace::Constructor, &path.last)),
        }
    }

    /// The first record with this `field` at `place` that passes the `test`.
    fn search_record(
        &mut self,
        place: &Place,
        field: &ast::Ident,
        mut test: impl FnMut(&mut Self, &Record) -> bool,
    ) -> Option<Rc<Record>> {
        let sees_all = self.is_library(field.span);
        let entry = self.find_where(place, Namespace::Field, &field.name, |this, entry| {
            let record = entry.path().and_then(|path| this.record_of(path));
            record.is_some_and(|it| (sees_all || !it.is_hidden) && test(this, &it))
        })?;
        self.record_of(entry.path()?)
    }

    /// `known`, or the same record as `field` names it at `place`.
    fn record_at(
        &mut self,
        known: Rc<Record>,
        place: &Place,
        field: &ast::Ident,
    ) -> Option<Rc<Record>> {
        if place.module.is_none() && !known.is_private {
            return Some(known);
        }
        let original = self.original_type(known.path);
        let in_scope =
            self.search_record(place, field, |this, it| this.original_type(it.path) == original);
        in_scope.or(place.module.is_none().then_some(known))
    }

    /// The record that has these `fields`, and no others if `is_complete`, and the position of each.
    pub fn choose_record(
        &mut self,
        env: &Env,
        fields: &[&ast::Path],
        expected: Option<Type>,
        is_complete: bool,
    ) -> Result<(Rc<Record>, Vec<usize>)> {
        check_distinct(fields.iter().map(|path| &path.last), "field")?;
        // A module before one of the fields qualifies them all.
        let leader = fields.iter().find(|path| !path.modules.is_empty()).unwrap_or(&fields[0]);
        let (place, name) = (self.place(env, &leader.modules)?, &leader.last);
        let has_all =
            |it: &Record| fields.iter().all(|path| it.positions.contains_key(&path.last.name));
        let is_exact =
            |it: &Record| (!is_complete || it.fields.len() == fields.len()) && has_all(it);
        let known = expected.and_then(|ty| self.concrete_declaration(ty));
        let known = known.and_then(|(path, _)| self.record_of(path));
        let known = known.filter(|it| !it.is_hidden || self.is_library(name.span));
        let known = known.and_then(|known| self.record_at(known, &place, name));
        let choose = |this: &mut Self, place: &Place, name: &ast::Ident| {
            this.search_record(place, name, |_, it| is_exact(it))
                .or_else(|| this.search_record(place, name, |_, it| has_all(it)))
                .or_else(|| this.search_record(place, name, |_, _| true))
        };
        let record = known.clone().or_else(|| choose(self, &place, name));
        let record = record.ok_or_else(|| self.unbound(&place, Namespace::Field, &leader.last))?;
        let mut positions = Vec::with_capacity(fields.len());
        for ast::Path { modules, last } in fields {
            let place = self.place(env, modules)?;
            let is_there = match modules.is_empty() || known.is_some() {
                true => self.record_at(record.clone(), &place, last).is_some(),
                false => choose(self, &place, last).is_some_and(|it| {
                    self.original_type(it.path) == self.original_type(record.path)
                }),
            };
            let position = record.positions.get(&last.name).filter(|_| is_there);
            positions.push(*position.ok_or_else(|| {
                Problem::NotInType(last.name.clone(), record.result).at(last.span)
            })?);
        }
        Ok((record, positions))
    }
}
