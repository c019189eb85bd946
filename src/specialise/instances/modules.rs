//! Evaluates modules while the program is compiled.
//!
//! A structure emits its statements into the block around it, and its value is only the frame in
//! which its names are found. Applying a functor evaluates its body again, in a new frame.
//!
//! ```text
//! module Counter (X : sig val start : int end) =       let start = 1
//!   struct let n = ref X.start end               =>    let n = ref start       A.n, in frame 1
//! module A = Counter (struct let start = 1 end)        let start' = 2
//! module B = Counter (struct let start = 2 end)        let n' = ref start'     B.n, in frame 2
//! ```

use super::packages::{Namespace, Packed};
use super::recursive_modules::Unfinished;
use super::scope::{FrameId, Frames};
use super::{Instantiator, Usage};
use crate::core::*;
use crate::source::Name;
use crate::specialise::{Case, Ground, Grounds, Sort};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Only functors that apply one another over and over reach this.
const MOST_APPLICATIONS: usize = 1_000_000;

#[derive(Clone)]
pub enum ModuleValue<'a> {
    Structure(FrameId, &'a Exports),
    Functor(FrameId, ModuleId, &'a Module),
    /// An alias that has not been followed yet.
    Alias(FrameId, &'a ModulePath),
    /// One that is known only at run time.
    Packed(Packed, Rc<Shape>),
    /// A recursive module, as those that are evaluated before it see it.
    Unfinished(Rc<Unfinished<'a>>),
    /// What the path of a type may lead to.
    Missing,
}

pub enum ConstructorValue {
    Known(ConstructorId),
    Packed(Packed),
}

/// The frame and the source of a module, which together decide its types.
type Identity = (FrameId, *const ());

#[derive(Default)]
pub struct Modules<'a> {
    /// The first application of each functor to each argument, and its result.
    applications: FxHashMap<[Identity; 2], (FrameId, ModuleValue<'a>)>,
    count: usize,
}

impl<'a> Instantiator<'a> {
    pub(super) fn module(&mut self, module: &'a Module) -> ModuleValue<'a> {
        match module {
            Module::Path(path) => ModuleValue::Alias(self.frame, path),
            Module::Structure(statements, exports) => {
                self.statements(statements);
                ModuleValue::Structure(self.frame, exports)
            }
            Module::Functor(parameter, body) => ModuleValue::Functor(self.frame, *parameter, body),
            Module::Apply(functor, argument) => {
                let argument = self.module(argument);
                let functor = self.module(functor);
                self.apply_functor(&functor, &argument)
            }
            Module::Unpack(package, shape) => {
                let package = self.expr(package);
                self.unpack(package, shape)
            }
        }
    }

    pub(super) fn apply_functor(
        &mut self,
        functor: &ModuleValue<'a>,
        argument: &ModuleValue<'a>,
    ) -> ModuleValue<'a> {
        let (functor, argument) = (self.follow(functor), self.follow(argument));
        let (home, parameter, body) = match functor {
            ModuleValue::Functor(home, parameter, body) => (home, parameter, body),
            ModuleValue::Packed(packed, shape) => {
                return self.apply_packed(&packed, &shape, &argument);
            }
            _ => return ModuleValue::Missing,
        };
        self.modules.count += 1;
        if self.modules.count > MOST_APPLICATIONS {
            let message = format!("a program may apply functors at most {MOST_APPLICATIONS} times");
            self.refuse(&message, "the applications around here exceed that");
            return ModuleValue::Missing;
        }
        let (frame, key) = (self.frames.push(home), self.application_key(&functor, &argument));
        if let Some((first, _)) = key.and_then(|key| self.modules.applications.get(&key)) {
            self.frames[frame].identity = *first;
        }
        if let Some(site) = self.next_site() {
            self.frames[frame].site = site;
        }
        self.frames[frame].modules.insert(parameter, argument);
        let result = self.in_frame(frame, |this| this.module(body));
        if let Some(key) = key {
            self.modules.applications.entry(key).or_insert((frame, result.clone()));
        }
        result
    }

    fn application_key(
        &self,
        functor: &ModuleValue,
        argument: &ModuleValue,
    ) -> Option<[Identity; 2]> {
        let identity = |module: &ModuleValue| match *module {
            ModuleValue::Structure(frame, exports) => {
                Some((self.frames[frame].identity, std::ptr::from_ref(exports).cast()))
            }
            ModuleValue::Functor(frame, _, body) => {
                Some((self.frames[frame].identity, std::ptr::from_ref(body).cast()))
            }
            _ => None,
        };
        Some([identity(functor)?, identity(argument)?])
    }

    /// The module that an alias stands for.
    pub(super) fn follow(&self, module: &ModuleValue<'a>) -> ModuleValue<'a> {
        match *module {
            ModuleValue::Alias(frame, path) => self.find_module(frame, path),
            _ => module.clone(),
        }
    }

    pub(super) fn find_module(&self, frame: FrameId, path: &ModulePath) -> ModuleValue<'a> {
        match path {
            ModulePath::Local(id) => {
                let found = self.frames.find(frame, |it| it.modules.get(id).cloned());
                found.map_or(ModuleValue::Missing, |(_, module)| self.follow(&module))
            }
            ModulePath::Member(owner, name) => {
                self.module_member(&self.find_module(frame, owner), name)
            }
            ModulePath::Apply(functor, argument) => {
                let [functor, argument] = [functor, argument].map(|it| self.find_module(frame, it));
                let key = self.application_key(&functor, &argument);
                let found = key.and_then(|key| self.modules.applications.get(&key));
                found.map_or(ModuleValue::Missing, |(_, result)| self.follow(result))
            }
        }
    }

    pub(super) fn module_member(&self, module: &ModuleValue<'a>, name: &Name) -> ModuleValue<'a> {
        let member = match self.follow(module) {
            ModuleValue::Structure(frame, exports) => {
                exports.modules.get(name).map(|path| self.find_module(frame, path))
            }
            ModuleValue::Packed(packed, shape) => {
                let (inner, shape) = self.packed_member(&packed, &shape, Namespace::Modules, name);
                Some(ModuleValue::Packed(inner, shape))
            }
            ModuleValue::Unfinished(unfinished) => Some(unfinished.submodule(name)),
            _ => None,
        };
        member.unwrap_or(ModuleValue::Missing)
    }

    pub(super) fn value_member(
        &mut self,
        module: &ModuleValue<'a>,
        name: &Name,
        ty: Ground,
        usage: Usage,
    ) -> Expr {
        let member = match self.follow(module) {
            ModuleValue::Structure(frame, exports) => {
                exports.values.get(name).map(|path| match path {
                    &Path::Local(variable) => self.mention(frame, variable, ty, usage),
                    Path::Member(owner, name) => {
                        self.value_member(&self.find_module(frame, owner), name, ty, usage)
                    }
                })
            }
            ModuleValue::Packed(packed, shape) => {
                let (member, _) = self.packed_member(&packed, &shape, Namespace::Values, name);
                let value = self.read_packed(&member);
                Some(self.cast(value, ty))
            }
            ModuleValue::Unfinished(unfinished) => self.stand_in(&unfinished, name, ty),
            _ => None,
        };
        member.unwrap_or_else(|| {
            self.expect_refusal(name);
            self.unit()
        })
    }

    /// Only a program that has been refused already can lack a member.
    fn expect_refusal(&self, name: &Name) {
        assert!(self.error.is_some(), "a module lacks its member `{name}`");
    }

    /// A type's declaration, and the frame that its definition is read in.
    pub(super) fn find_type(
        &self,
        frame: FrameId,
        path: &Path<DeclarationId>,
    ) -> Option<(FrameId, DeclarationId)> {
        match path {
            &Path::Local(id) => {
                let home =
                    self.frames.find(frame, |it| it.declarations.contains(&id).then_some(id));
                Some(home.unwrap_or((Frames::ROOT, id)))
            }
            Path::Member(owner, name) => match self.finished(self.find_module(frame, owner)) {
                ModuleValue::Structure(frame, exports) => {
                    self.find_type(frame, exports.types.get(name)?)
                }
                _ => None,
            },
        }
    }

    pub(super) fn declare_extension(&mut self, id: ConstructorId) -> ConstructorId {
        if let Some(&case) = self.frames[self.frame].extensions.get(&id) {
            return case;
        }
        let constructor = &self.source.types.constructors[id];
        let fields = constructor.fields.iter().map(|field| self.ground(field.ty));
        let sort = Sort::Extension { fields: fields.collect(), is_local: self.is_repeated };
        let case = self.grounds.cases.push(Case::of(constructor, sort));
        self.number_extension(id, case);
        if self.is_repeated {
            self.emit(Statement::Extension(case));
        }
        self.frames[self.frame].extensions.insert(id, case);
        case
    }

    pub(super) fn constructor(&mut self, frame: FrameId, id: ConstructorId) -> ConstructorValue {
        let types = &self.source.types;
        match &types.constructors[id].origin {
            Origin::Declared(..) | Origin::Tag(_) => {
                ConstructorValue::Known(self.grounds.source_case(types, id))
            }
            Origin::Extension => {
                let found = self.frames.find(frame, |it| it.extensions.get(&id).copied());
                let (_, case) = found.expect("the type checker leaves no extension unbound");
                ConstructorValue::Known(case)
            }
            Origin::Member(owner, name) => {
                self.extension_member(&self.find_module(frame, owner), name)
            }
        }
    }

    pub(super) fn extension_member(
        &mut self,
        module: &ModuleValue<'a>,
        name: &Name,
    ) -> ConstructorValue {
        let member = match self.finished(self.follow(module)) {
            ModuleValue::Structure(frame, exports) => {
                exports.extensions.get(name).map(|&id| self.constructor(frame, id))
            }
            ModuleValue::Packed(packed, shape) => Some(ConstructorValue::Packed(
                self.packed_member(&packed, &shape, Namespace::Extensions, name).0,
            )),
            _ => None,
        };
        member.unwrap_or_else(|| {
            self.expect_refusal(name);
            ConstructorValue::Packed(Packed::new(
                self.new_variable(Name::default(), Grounds::UNIFORM),
            ))
        })
    }

    /// The value of `[%extension_constructor]`.
    pub(super) fn slot(&mut self, constructor: &ConstructorValue) -> Expr {
        match constructor {
            &ConstructorValue::Known(case) => self.node(ExprKind::Slot(case), Grounds::UNIFORM),
            ConstructorValue::Packed(packed) => self.packed_slot(packed),
        }
    }
}
