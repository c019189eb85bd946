//! The names by which variables and paths are shown.

use crate::source::Name;
use crate::typing::INTERNAL_PREFIX;
use crate::typing::checker::qualify;
use crate::typing::declared::Nature;
use crate::typing::env::Namespace;
use crate::typing::signatures::{Meaning, ModuleType};
use crate::typing::types::{GENERIC, Id, Path, PathKind, Shape, Type, Types};
use rustc_hash::{FxHashMap, FxHashSet};

/// It is open everywhere, so it is named only where something hides its member.
const STDLIB: &str = "Stdlib";

/// The names given so far to the variables of some types that are shown together.
#[derive(Clone, Default)]
pub struct VariableNames {
    names: FxHashMap<Type, Name>,
    taken: FxHashSet<Name>,
    /// The names that the programmer wrote, which no other variable gets.
    reserved: FxHashSet<Name>,
    generated: usize,
    /// The variables that were not generalised, if they are told apart from the others.
    weak: Option<FxHashMap<Type, Name>>,
}

fn written_name(types: &Types, variable: Type) -> Option<&Name> {
    match types.shape(variable) {
        Shape::Variable(name) | Shape::Universal(name) => {
            name.as_ref().filter(|name| !name.starts_with('_'))
        }
        _ => None,
    }
}

impl VariableNames {
    pub fn marking_weak() -> Self {
        Self { weak: Some(FxHashMap::default()), ..Self::default() }
    }

    /// Starts again from `'a`.
    pub fn restart(&mut self) {
        *self = Self { weak: self.weak.take(), ..Self::default() };
    }

    /// Forgets the variables, but not how far the alphabet has got.
    pub fn start_local(&mut self) -> Self {
        let outer = self.clone();
        (self.names, self.taken) = Default::default();
        outer
    }

    pub fn end_local(&mut self, outer: Self) {
        (self.names, self.taken) = (outer.names, outer.taken);
    }

    pub fn reserve(&mut self, types: &Types, variable: Type) {
        self.reserved.extend(written_name(types, variable).cloned());
    }

    /// Frees the name of a variable whose binder has ended.
    pub fn release(&mut self, variable: Type) {
        if let Some(name) = self.names.remove(&variable) {
            self.taken.remove(&name);
        }
    }

    pub fn is_weak(&self, types: &Types, variable: Type) -> bool {
        self.weak.is_some() && types.is_variable(variable) && types.level(variable) != GENERIC
    }

    /// With its quote.
    pub fn of(&mut self, types: &Types, variable: Type) -> String {
        let (written, is_weak) = (written_name(types, variable), self.is_weak(types, variable));
        if let Some(weak) = self.weak.as_mut().filter(|_| is_weak && written.is_none()) {
            let next = format!("weak{}", weak.len() + 1);
            return format!("'_{}", weak.entry(variable).or_insert(next.into()));
        }
        if !self.names.contains_key(&variable) {
            let name = match written {
                Some(written) => self.variation(written),
                None => self.next_name(),
            };
            self.taken.insert(name.clone());
            self.names.insert(variable, name);
        }
        let name = &self.names[&variable];
        // `'a'` would be a character.
        let quote = if is_weak {
            "'_"
        } else if name.as_bytes().get(1) == Some(&b'\'') {
            "' "
        } else {
            "'"
        };
        format!("{quote}{name}")
    }

    /// A name that no variable has.
    pub fn fresh(&mut self) -> String {
        format!("'{}", self.next_name())
    }

    fn variation(&self, written: &Name) -> Name {
        let (mut name, mut number) = (written.clone(), 0);
        while self.taken.contains(&name) {
            (name, number) = (format!("{written}{number}").into(), number + 1);
        }
        name
    }

    /// `a` to `z`, then `a1` and so on.
    fn next_name(&mut self) -> Name {
        loop {
            let (letter, round) =
                (char::from(b'a' + (self.generated % 26) as u8), self.generated / 26);
            self.generated += 1;
            let name = Name::from(if round == 0 {
                letter.to_string()
            } else {
                format!("{letter}{round}")
            });
            if !self.taken.contains(&name) && !self.reserved.contains(&name) {
                return name;
            }
        }
    }
}

/// Tells apart the things that have one name, as `t` and `t/2`.
#[derive(Default)]
pub struct PathNames {
    /// For a signature, the items in scope, the innermost last. A message numbers each as it comes.
    scope: Option<FxHashMap<Name, Vec<Id>>>,
    mentioned: FxHashMap<Name, Vec<Id>>,
}

/// The type at `path`, if the library keeps it to itself.
pub fn internal_type(types: &Types, path: Path) -> Option<Id> {
    let id = match types.path_kind(path) {
        PathKind::Dot(module, name) => {
            let Some(Meaning::Module(ModuleType::Signature(signature))) =
                &types.ids[types.path_id(*module)?].meaning
            else {
                return None;
            };
            signature.items[signature.position(types, Namespace::Type, name)?].id()?
        }
        _ => types.path_id(path)?,
    };
    types.ids[id].qualifier.contains(INTERNAL_PREFIX).then_some(id)
}

fn are_rivals(types: &Types, first: Id, second: Id) -> bool {
    let namespace = |id: Id| types.ids[id].meaning.as_ref().map(Meaning::namespace);
    namespace(first) == namespace(second)
}

impl PathNames {
    pub fn scoped() -> Self {
        Self { scope: Some(FxHashMap::default()), ..Self::default() }
    }

    pub fn enter(&mut self, types: &Types, id: Id) {
        self.scope
            .iter_mut()
            .for_each(|scope| scope.entry(types.ids[id].name.clone()).or_default().push(id));
    }

    pub fn leave(&mut self, types: &Types, id: Id) {
        if let Some(ids) = self.scope.as_mut().and_then(|scope| scope.get_mut(&types.ids[id].name))
        {
            ids.retain(|other| *other != id);
        }
    }

    pub fn of(&mut self, types: &Types, path: Path) -> String {
        match types.path_kind(path) {
            PathKind::Id(id) => {
                self.of_id(types, types.public_names.get(id).copied().unwrap_or(*id))
            }
            PathKind::Dot(module, name) => qualify(&self.of(types, *module), name).into(),
            PathKind::Apply(functor, argument) => {
                format!("{}({})", self.of(types, *functor), self.of(types, *argument))
            }
            PathKind::Inline(owner, _) => self.of(types, *owner),
        }
    }

    /// The type before a `+=`, which is the one place where OCaml always writes `Stdlib`.
    pub fn of_extended(&mut self, types: &Types, path: Path) -> String {
        let name = self.of(types, path);
        let is_in_library = types.path_id(path).is_some_and(|id| {
            let module = &types.ids[id].qualifier;
            !module.is_empty() && name.starts_with(&format!("{module}."))
        });
        if is_in_library { format!("{STDLIB}.{name}") } else { name }
    }

    fn of_id(&mut self, types: &Types, id: Id) -> String {
        let binder = &types.ids[id];
        // Inside the signature of a module of the library, its own types need no prefix.
        let innermost = self.scope.as_ref().and_then(|scope| scope.get(&binder.name)?.last());
        if innermost == Some(&id) {
            return binder.name.to_string();
        }
        let name =
            qualify(if binder.qualifier == STDLIB { "" } else { &binder.qualifier }, &binder.name);
        let file = binder.qualifier.split('.').next().unwrap_or_default();
        if self.scope.as_ref().and_then(|scope| scope.get(file)).is_some_and(|ids| !ids.is_empty())
            && file != STDLIB
        {
            return format!("{STDLIB}.{name}");
        }
        let is_rival = |other: &&Id| are_rivals(types, id, **other);
        let rank = match &self.scope {
            Some(scope) => {
                let rivals = scope.get(&name).into_iter().flatten().rev().filter(is_rival);
                rivals.take_while(|other| **other != id).count()
            }
            None if name.is_empty() => 0,
            None => {
                let mentioned = self.mentioned.entry(name.clone()).or_default();
                let is_same = |other: &Id| {
                    types.ids[*other].span == binder.span && (*other == id || !is_local(types, id))
                };
                if !mentioned.iter().any(is_same) {
                    mentioned.push(id);
                }
                mentioned.iter().filter(is_rival).take_while(|other| !is_same(other)).count()
            }
        };
        match rank {
            0 => name.into(),
            _ if file == STDLIB
                || (binder.span.is_none() && name.starts_with(char::is_uppercase)) =>
            {
                format!("{STDLIB}.{name}")
            }
            _ => format!("{name}/{}", rank + 1),
        }
    }
}

/// Whether it is a type of which one piece of source can make many.
fn is_local(types: &Types, id: Id) -> bool {
    matches!(&types.ids[id].meaning, Some(Meaning::Type(it)) if it.nature != Nature::Declared)
}
