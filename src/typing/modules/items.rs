//! Collects the items of a structure or a signature, one name at a time.
//!
//! A value hides an earlier one. Any other name may be given twice only if `include` gave it the
//! first time, and then the other items must be able to do without the hidden one.
//!
//! ```text
//! include struct type t = int let zero : t = 0 end  type t = A      val zero : int  type t = A
//! include struct type t = B let zero = B end  type t = A            refused: `zero` needs that `t`
//! ```

use super::eliminate::Obstacle;
use super::substitute::Substitution;
use crate::source::{Name, Span};
use crate::typing::checker::Checker;
use crate::typing::env::Namespace;
use crate::typing::errors::{Problem, Result, modules::ModuleProblem};
use crate::typing::signatures::{Grouping, Item, ModuleType, ROW_SUFFIX, Value};
use crate::typing::types::{Id, Types};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::format_smolstr;

#[derive(Default)]
pub struct Items {
    slots: Vec<Slot>,
    positions: FxHashMap<(Namespace, Name), usize>,
}

struct Slot {
    item: Item,
    /// The `include` that brought it.
    source: Option<Span>,
    /// What keeps it out of the signature.
    hidden_by: Option<Span>,
}

impl Items {
    pub fn add_value(&mut self, name: Name, value: Value) {
        let (span, key) = (value.span, (Namespace::Value, name.clone()));
        if let Some(earlier) = self.positions.insert(key, self.slots.len()) {
            self.slots[earlier].hidden_by = Some(span);
        }
        self.slots.push(Slot { item: Item::Value(name, value), source: None, hidden_by: None });
    }

    /// Adds what is written here, or else what the `include` at `source` brings.
    pub fn add(&mut self, types: &Types, item: Item, source: Option<Span>) -> Result<()> {
        if let Item::Value(name, value) = item {
            self.add_value(name, value);
            return Ok(());
        }
        let key = item.key(types);
        if let (Some(&earlier), Some(span)) =
            (self.positions.get(&key), source.or(item.span(types)))
        {
            let first = &self.slots[earlier];
            if let (None, Some(first)) = (first.source, first.item.span(types)) {
                let (what, name) = (key.0.noun(), key.1);
                return Err(Problem::Duplicate { what, name, first }.at(span));
            }
            self.hide_with_companions(types, earlier, span);
        }
        self.positions.insert(key, self.slots.len());
        self.slots.push(Slot { item, source, hidden_by: None });
        Ok(())
    }

    pub fn add_all(&mut self, types: &Types, declared: &[(Id, Grouping)]) -> Result<()> {
        declared
            .iter()
            .try_for_each(|&(id, grouping)| self.add(types, Item::Declared(id, grouping), None))
    }

    /// Adds a name that the later items can use, but that the signature will not have.
    pub fn add_hidden(&mut self, id: Id, span: Span) {
        let item = Item::Declared(id, Grouping::Alone);
        self.slots.push(Slot { item, source: None, hidden_by: Some(span) });
    }

    /// A class and its types go together, and so do a private row and the type of its end.
    fn hide_with_companions(&mut self, types: &Types, position: usize, cause: Span) {
        let Slot { item, source, .. } = &self.slots[position];
        let ((namespace, name), source) = (item.key(types), *source);
        let is_implied = matches!(item, Item::Declared(_, Grouping::Implied));
        let mut keys = vec![(namespace, name.clone())];
        if matches!(namespace, Namespace::Class | Namespace::ClassType) || is_implied {
            keys.extend(
                [Namespace::Class, Namespace::ClassType, Namespace::Type]
                    .map(|it| (it, name.clone())),
            );
            keys.push((Namespace::Type, format_smolstr!("#{name}")));
        } else if namespace == Namespace::Type {
            keys.push((Namespace::Type, format_smolstr!("{name}{ROW_SUFFIX}")));
        }
        for key in keys {
            if let Some(&position) = self.positions.get(&key)
                && self.slots[position].source == source
            {
                self.slots[position].hidden_by = Some(cause);
                self.positions.remove(&key);
            }
        }
    }

    /// The items that are not hidden, as they are.
    pub fn visible(&self) -> Vec<Item> {
        let items = self.slots.iter().map(|slot| slot.item.clone());
        without(items, |position| self.slots[position].hidden_by.is_some())
    }
}

/// `items`, less those at the positions that are `gone`. Each group still has a first item.
pub fn without(items: impl IntoIterator<Item = Item>, gone: impl Fn(usize) -> bool) -> Vec<Item> {
    let (mut kept, mut lost_head) = (Vec::new(), None);
    for (position, mut item) in items.into_iter().enumerate() {
        match (&mut item, gone(position)) {
            (Item::Declared(_, Grouping::Implied), _)
            | (Item::Declared(_, Grouping::Next), true) => {}
            (Item::Declared(_, grouping @ Grouping::Next), false) => {
                *grouping = lost_head.take().unwrap_or(Grouping::Next)
            }
            (Item::Declared(_, grouping), true) => lost_head = Some(*grouping),
            _ => lost_head = None,
        }
        if !gone(position) {
            kept.push(item);
        }
    }
    kept
}

impl Checker<'_> {
    /// The signature of `items`, which does not mention the hidden ones.
    pub(super) fn close_items(&mut self, items: &Items) -> Result<ModuleType> {
        let is_hidden = |slot: &Slot| slot.hidden_by.is_some() && slot.item.id().is_some();
        if self.context.is_global || !items.slots.iter().any(is_hidden) {
            return Ok(ModuleType::signature(items.visible()));
        }
        let all: Vec<_> = items.slots.iter().map(|slot| slot.item.clone()).collect();
        let copies = Substitution::default().items(&mut self.types, &all);
        let causes = copies.iter().zip(&items.slots);
        let causes: Vec<_> =
            causes.filter_map(|(copy, slot)| copy.id().zip(slot.hidden_by)).collect();
        let hidden: FxHashSet<_> = causes.iter().map(|(id, _)| *id).collect();
        let kept = without(copies, |position| items.slots[position].hidden_by.is_some());
        self.eliminate(&ModuleType::signature(kept), hidden.into()).map_err(|obstacle: Obstacle| {
            let is_cause = |(id, _): &&(Id, Span)| {
                self.types.path_mentions(obstacle.path, &|other| other == *id)
            };
            let (_, span) = causes.iter().find(is_cause).unwrap_or(&causes[0]);
            ModuleProblem::HidesNeeded(obstacle.path, obstacle.item).at(*span)
        })
    }
}
