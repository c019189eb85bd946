//! From the types of the source to ground types, and back: what a scheme's variables must be for it
//! to become a ground type.

use super::Instantiator;
use super::scope::{FrameId, Frames};
use crate::core::{self, DeclarationId, Definition, Path, Primitive, Type};
use crate::specialise::ground::{Data, DataId};
use crate::specialise::{Form, Ground, Grounds};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// In `type 'a t = N of ('a * 'a) t`, each field needs a larger type. This many are made.
const MOST_GROWTH: usize = 3;

#[derive(Default)]
pub struct Resolutions {
    /// By declaration, the identity of its frame, and arguments.
    named: FxHashMap<(DeclarationId, FrameId, Rc<[Ground]>), Ground>,
    sources: FxHashMap<DataId, DataSource>,
    /// The type whose fields are being resolved.
    owner: Option<DataId>,
    is_parameter_used: FxHashMap<(DeclarationId, usize), bool>,
}

struct DataSource {
    declaration: DeclarationId,
    frame: FrameId,
    /// The type in whose fields this one first appeared.
    owner: Option<DataId>,
}

/// What the variables of a scheme were found to be.
#[derive(Default)]
struct Solution {
    values: FxHashMap<Type, Ground>,
    seen: FxHashSet<(Type, Ground)>,
}

impl<'a> Instantiator<'a> {
    pub(super) fn resolve_predefined_types(&mut self) {
        let [unit, bool, list] =
            ["unit", "bool", "list"].map(|it| self.source.predefined_types[it]);
        let resolved = [unit, bool].map(|it| self.named(it, Frames::ROOT, Rc::new([])));
        assert_eq!(resolved, [Grounds::UNIT, Grounds::BOOL]);
        let tags = Form::Data(self.grounds.datas.push(Data::of_tags()));
        assert_eq!(self.grounds.intern(tags), Grounds::TAGS);
        self.grounds.bool_cases = self.grounds.cases_of(Grounds::BOOL).to_vec();
        self.grounds.list_cases = self.grounds.declared_cases(&self.source.types, list).to_vec();
    }

    pub(super) fn ground(&mut self, ty: Type) -> Ground {
        self.ground_in(self.frame, ty)
    }

    fn ground_in(&mut self, frame: FrameId, ty: Type) -> Ground {
        let types = &self.source.types;
        let ty = types.resolve(ty);
        if let Some(&ground) = self.frames[frame].types.get(&ty) {
            return ground;
        }
        let ground = match &types.forms[ty] {
            core::Form::Variable => {
                let bound = self.frames.find(frame, |it| it.types.get(&ty).copied());
                return bound.map_or(Grounds::UNIFORM, |(_, ground)| ground);
            }
            &core::Form::Arrow(from, to) => {
                let form = Form::Arrow(self.ground_in(frame, from), self.ground_in(frame, to));
                self.grounds.intern(form)
            }
            core::Form::Tuple(parts) => {
                let parts = parts.iter().map(|&part| self.ground_in(frame, part)).collect();
                self.grounds.intern(Form::Tuple(parts))
            }
            core::Form::Named(path, arguments) => match self.find_type(frame, path) {
                Some((home, declaration)) => {
                    let arguments = self.used_arguments(declaration, arguments).into_iter();
                    let resolve = |it: Option<Type>| {
                        it.map_or(Grounds::UNIFORM, |it| self.ground_in(frame, it))
                    };
                    let arguments = arguments.map(resolve).collect();
                    self.named(declaration, home, arguments)
                }
                None => Grounds::UNIFORM,
            },
            core::Form::Tags => Grounds::TAGS,
            core::Form::Uniform | core::Form::Link(_) => Grounds::UNIFORM,
        };
        self.frames[frame].types.insert(ty, ground);
        ground
    }

    fn named(&mut self, id: DeclarationId, home: FrameId, arguments: Rc<[Ground]>) -> Ground {
        let types = &self.source.types;
        let key = (id, self.frames[home].identity, arguments.clone());
        if let Some(&ground) = self.types.named.get(&key) {
            return ground;
        }
        let ground = match &types.declarations[id].definition {
            Definition::Primitive(Primitive::Array) => {
                self.grounds.intern(Form::Array(arguments[0]))
            }
            Definition::Primitive(Primitive::Bytes) => Grounds::STRING,
            &Definition::Primitive(primitive) => self.grounds.intern(Form::Primitive(primitive)),
            Definition::Extensible => Grounds::EXTENSIBLE,
            Definition::Abstract => Grounds::UNIFORM,
            &Definition::Same(body) => {
                // Behind the signatures of recursive modules, an abbreviation may mention itself.
                self.types.named.insert(key.clone(), Grounds::UNIFORM);
                let inside = self.frame_inside(id, home, &arguments);
                self.ground_in(inside, body)
            }
            _ if self.keeps_growing(id, &arguments) => return Grounds::UNIFORM,
            Definition::Variant(_) | Definition::Record(_) => {
                let cases = self.grounds.declared_cases(types, id);
                let is_enumeration = cases.iter().all(|&it| self.grounds.case(it).arity() == 0);
                let name = types.declarations[id].name.clone();
                let (fields, is_recursive) = (Vec::new(), false);
                let data = Data { name, arguments, cases, fields, is_enumeration, is_recursive };
                let owner = self.types.owner;
                let data = self.grounds.datas.push(data);
                self.types.sources.insert(data, DataSource { declaration: id, frame: home, owner });
                self.grounds.intern(Form::Data(data))
            }
        };
        self.types.named.insert(key, ground);
        ground
    }

    fn keeps_growing(&self, declaration: DeclarationId, arguments: &[Ground]) -> bool {
        let depth = |arguments: &[Ground]| arguments.iter().map(|&it| self.grounds.depth(it)).max();
        let is_smaller = |&owner: &DataId| {
            self.types.sources[&owner].declaration == declaration
                && depth(&self.grounds.datas[owner].arguments) < depth(arguments)
        };
        let owners = std::iter::successors(self.types.owner, |it| self.types.sources[it].owner);
        !arguments.is_empty() && owners.filter(is_smaller).count() >= MOST_GROWTH
    }

    /// A frame in which a declaration's parameters are these arguments.
    fn frame_inside(&mut self, id: DeclarationId, home: FrameId, arguments: &[Ground]) -> FrameId {
        let parameters = &self.source.types.declarations[id].parameters;
        if arguments.is_empty() { home } else { self.frame_matching(home, parameters, arguments) }
    }

    /// A frame in which some schemes are these ground types.
    pub(super) fn frame_matching(
        &mut self,
        home: FrameId,
        schemes: &[Type],
        grounds: &[Ground],
    ) -> FrameId {
        let mut solution = Solution::default();
        for (&scheme, &ground) in schemes.iter().zip(grounds) {
            self.match_scheme(home, scheme, ground, &mut solution);
        }
        let inside = self.frames.push(home);
        self.frames[inside].types = solution.values;
        inside
    }

    /// The declaration that a ground type was made from.
    pub(super) fn declaration_of(&self, ground: Ground) -> Option<DeclarationId> {
        let Form::Data(data) = self.grounds.form(ground) else { return None };
        Some(self.types.sources.get(&data)?.declaration)
    }

    pub(super) fn resolve_fields(&mut self, ground: Ground) {
        if let Form::Data(data) = self.grounds.form(ground) {
            self.resolve_fields_of(data);
        }
    }

    pub(super) fn resolve_all_fields(&mut self) {
        let mut next = DataId::new(0);
        while next < self.grounds.datas.len() {
            self.resolve_fields_of(next);
            next += 1;
        }
    }

    fn resolve_fields_of(&mut self, data: DataId) {
        if !self.grounds.datas[data].fields.is_empty() {
            return;
        }
        let types = &self.source.types;
        let Some(&DataSource { declaration, frame, .. }) = self.types.sources.get(&data) else {
            return;
        };
        let arguments = self.grounds.datas[data].arguments.clone();
        let inside = self.frame_inside(declaration, frame, &arguments);
        self.types.owner = Some(data);
        for &constructor in types.declarations[declaration].definition.constructors() {
            let fields = types.constructors[constructor].fields.iter();
            let fields = fields.map(|field| self.ground_in(inside, field.ty)).collect();
            self.grounds.datas[data].fields.push(fields);
        }
        self.types.owner = None;
    }

    /// The arguments of a named type, without those that no value of it holds.
    fn used_arguments(&mut self, id: DeclarationId, arguments: &[Type]) -> Vec<Option<Type>> {
        let types = &self.source.types;
        let used = &mut self.types.is_parameter_used;
        let keep = |(index, &argument)| {
            let find = || is_parameter_used(types, id, index);
            used.entry((id, index)).or_insert_with(find).then_some(argument)
        };
        arguments.iter().enumerate().map(keep).collect()
    }

    /// What `variables` must be for `scheme` to become `instance`. Uniform is always right.
    pub(super) fn solve(
        &mut self,
        frame: FrameId,
        scheme: Type,
        instance: Ground,
        variables: &[Type],
    ) -> Vec<Ground> {
        let mut solution = Solution::default();
        if !variables.is_empty() && !self.plan.is_uniform {
            self.match_scheme(frame, scheme, instance, &mut solution);
        }
        let value = |&variable| solution.values.get(&self.source.types.resolve(variable)).copied();
        variables.iter().map(|it| value(it).unwrap_or(Grounds::UNIFORM)).collect()
    }

    fn match_scheme(
        &mut self,
        frame: FrameId,
        scheme: Type,
        ground: Ground,
        solution: &mut Solution,
    ) {
        let types = &self.source.types;
        let scheme = types.resolve(scheme);
        if !solution.seen.insert((scheme, ground)) {
            return;
        }
        let pairs = match (&types.forms[scheme], self.grounds.form(ground)) {
            (core::Form::Variable, _) => {
                let disagree = |known: &mut Ground| *known = Grounds::UNIFORM;
                solution.values.entry(scheme).and_modify(disagree).or_insert(ground);
                return;
            }
            (&core::Form::Arrow(from, to), Form::Arrow(argument, result)) => {
                vec![(from, argument), (to, result)]
            }
            (core::Form::Tuple(parts), Form::Tuple(grounds)) => {
                parts.iter().copied().zip(grounds.iter().copied()).collect()
            }
            (core::Form::Named(path, arguments), _) if !arguments.is_empty() => {
                let Some((home, id)) = self.find_type(frame, path) else { return };
                let values = self.arguments_in(id, home, ground);
                let used = self.used_arguments(id, arguments).into_iter().zip(values);
                used.filter_map(|(argument, value)| argument.zip(value)).collect()
            }
            _ => return,
        };
        for (part, value) in pairs {
            self.match_scheme(frame, part, value, solution);
        }
    }

    /// The arguments for which a declaration gives `ground`, as far as that shows them.
    fn arguments_in(
        &mut self,
        id: DeclarationId,
        home: FrameId,
        ground: Ground,
    ) -> Vec<Option<Ground>> {
        let types = &self.source.types;
        match (&types.declarations[id].definition, self.grounds.form(ground)) {
            (_, Form::Uniform) => Vec::new(),
            (&Definition::Same(body), _) => {
                let mut inner = Solution::default();
                self.match_scheme(home, body, ground, &mut inner);
                let value = |&parameter| inner.values.get(&types.resolve(parameter)).copied();
                types.declarations[id].parameters.iter().map(value).collect()
            }
            (Definition::Primitive(_), Form::Array(element)) => vec![Some(element)],
            _ if self.declaration_of(ground) == Some(id) => {
                self.grounds.arguments(ground).into_iter().map(Some).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Whether a value may hold one of a parameter's type. The index of a GADT is usually only handed
/// from one declaration to another, and then all its instances can share a layout.
fn is_parameter_used(types: &core::Types, declaration: DeclarationId, index: usize) -> bool {
    let mut pending = vec![(declaration, index)];
    let mut seen = FxHashSet::from_iter(pending.clone());
    while let Some((id, index)) = pending.pop() {
        let core::Declaration { parameters, definition, .. } = &types.declarations[id];
        let Some(parameter) = parameters.get(index).map(|&it| types.resolve(it)) else { continue };
        let mut parts = match definition {
            _ if types.forms[parameter] != core::Form::Variable => return true,
            Definition::Primitive(_) => return true,
            &Definition::Same(body) => vec![body],
            _ => (definition.constructors().iter())
                .flat_map(|&it| types.constructors[it].fields.iter().map(|field| field.ty))
                .collect(),
        };
        let mut visited = FxHashSet::default();
        while let Some(part) = parts.pop().map(|it| types.resolve(it)) {
            match &types.forms[part] {
                _ if part == parameter => return true,
                _ if !visited.insert(part) => {}
                core::Form::Named(Path::Local(other), arguments) => {
                    for (position, &argument) in arguments.iter().enumerate() {
                        if types.resolve(argument) != parameter {
                            parts.push(argument);
                        } else if seen.insert((*other, position)) {
                            pending.push((*other, position));
                        }
                    }
                }
                core::Form::Named(_, inner) | core::Form::Tuple(inner) => {
                    parts.extend(inner.iter())
                }
                &core::Form::Arrow(from, to) => parts.extend([from, to]),
                core::Form::Variable
                | core::Form::Link(_)
                | core::Form::Tags
                | core::Form::Uniform => {}
            }
        }
    }
    false
}
