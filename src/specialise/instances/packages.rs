//! First-class modules, which are uniform records. A functor among the members is a function.
//!
//! ```text
//! let p = (module M : sig val x : int val y : float end)        let p = (M.x, M.y)
//! let f (module N : S) = N.y                               =>   let f n = n.1
//! ```
//!
//! The order of the fields comes from the signature. Behind an abstract module type, one side may
//! not know it. In a program where that happens, a package is instead a function from the number of
//! a name to that member.

use super::modules::ModuleValue;
use super::{Instantiator, Usage};
use crate::core::*;
use crate::source::Name;
use crate::specialise::Grounds;
use indexmap::IndexSet;
use itertools::Itertools;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Namespace {
    Values,
    Extensions,
    Modules,
}

#[derive(Default)]
pub struct Packages {
    /// Whether the program needed the members of a package that has an abstract signature.
    pub has_abstract: bool,
    names: IndexSet<(Namespace, Name)>,
}

/// A value inside a package.
#[derive(Clone)]
pub struct Packed {
    root: VariableId,
    steps: Vec<Step>,
}

#[derive(Clone)]
enum Step {
    Field { index: usize, size: usize },
    Named(Namespace, Name),
}

impl Packed {
    pub fn new(root: VariableId) -> Self {
        Self { root, steps: Vec::new() }
    }

    pub fn field(&self, index: usize, size: usize) -> Self {
        self.then(Step::Field { index, size })
    }

    fn then(&self, step: Step) -> Self {
        Self { steps: [&self.steps[..], &[step]].concat(), ..*self }
    }
}

fn namespace_of(member: &Member) -> Namespace {
    match member {
        Member::Value => Namespace::Values,
        Member::Extension(_) => Namespace::Extensions,
        Member::Module(_) => Namespace::Modules,
    }
}

/// The shape of a member, which says nothing unless it is a module.
fn shape_of(member: &Member) -> Rc<Shape> {
    if let Member::Module(shape) = member { shape.clone() } else { Rc::new(Shape::Abstract) }
}

/// The parameter and result of a functor.
fn sides_of(shape: &Shape) -> [Rc<Shape>; 2] {
    match shape {
        Shape::Functor(parameter, result) => [parameter.clone(), result.clone()],
        _ => [(); 2].map(|()| Rc::new(Shape::Abstract)),
    }
}

impl<'a> Instantiator<'a> {
    pub(super) fn unpack(&mut self, package: Expr, shape: &Rc<Shape>) -> ModuleValue<'a> {
        let package = self.cast(package, Grounds::UNIFORM);
        let variable = match self.next_site() {
            Some(site) => self.keep_package(site, package),
            None => self.bind("package", package),
        };
        ModuleValue::Packed(Packed::new(variable), shape.clone())
    }

    pub(super) fn packed_member(
        &self,
        package: &Packed,
        shape: &Shape,
        namespace: Namespace,
        name: &Name,
    ) -> (Packed, Rc<Shape>) {
        let members = if let Shape::Structure(members) = shape { &members[..] } else { &[] };
        let found =
            members.iter().position(|(it, member)| it == name && namespace_of(member) == namespace);
        let inner =
            found.map_or_else(|| Rc::new(Shape::Abstract), |index| shape_of(&members[index].1));
        match found.filter(|_| !self.plan.packs_by_name) {
            Some(index) => (package.field(index, members.len()), inner),
            None => (package.then(Step::Named(namespace, name.clone())), inner),
        }
    }

    pub(super) fn read_packed(&mut self, packed: &Packed) -> Expr {
        let mut value = self.variable(packed.root);
        for step in &packed.steps {
            value = match step {
                &Step::Field { index, size } => {
                    let case = self.grounds.tuple_case(size);
                    self.node(ExprKind::Field(Box::new(value), case, index), Grounds::UNIFORM)
                }
                Step::Named(namespace, name) => {
                    let number = self.number_of_name(*namespace, name);
                    let number = self.int(number);
                    self.apply(value, vec![number], Grounds::UNIFORM)
                }
            };
        }
        value
    }

    fn number_of_name(&mut self, namespace: Namespace, name: &Name) -> usize {
        self.packages.has_abstract = true;
        let shared = self.phrase.as_mut().map(|phrase| &mut phrase.history.member_names);
        shared.unwrap_or(&mut self.packages.names).insert_full((namespace, name.clone())).0
    }

    pub(super) fn pack(&mut self, module: &ModuleValue<'a>, shape: &Shape) -> Expr {
        let module = self.follow(module);
        let members = match (shape, self.finished(module.clone())) {
            (_, ModuleValue::Packed(packed, own)) if *own == *shape || self.plan.packs_by_name => {
                return self.read_packed(&packed);
            }
            (Shape::Functor(..), _) | (_, ModuleValue::Functor(..)) => {
                return self.pack_functor(&module, shape);
            }
            (Shape::Structure(members), _) => members
                .iter()
                .map(|(name, it)| (namespace_of(it), name.clone(), shape_of(it)))
                .collect(),
            (Shape::Abstract, finished) => {
                self.packages.has_abstract = true;
                all_members(&finished)
            }
        };
        let pack = |(namespace, name, shape): &(_, _, Rc<Shape>)| match namespace {
            Namespace::Values => self.value_member(&module, name, Grounds::UNIFORM, Usage::Value),
            Namespace::Modules => self.pack(&self.module_member(&module, name), shape),
            Namespace::Extensions => {
                let extension = self.extension_member(&module, name);
                self.pack_extension(&extension)
            }
        };
        let fields: Vec<_> = members.iter().map(pack).collect();
        if !self.plan.packs_by_name {
            return self.record(fields);
        }
        let arm = |((namespace, name, _), field): (&(_, _, _), _)| {
            let kind =
                PatternKind::Constant(Constant::Int(self.number_of_name(*namespace, name) as i64));
            (Pattern { kind, ty: Grounds::INT, span: self.span }, field)
        };
        let (arms, number) =
            (members.iter().zip(fields).map(arm).collect(), self.temporaries(&[Grounds::INT]));
        let scrutinee = self.variable(number[0]);
        let body = self.matching(scrutinee, arms, Grounds::UNIFORM);
        self.function(&number, body, Inline::Auto)
    }

    fn pack_functor(&mut self, functor: &ModuleValue<'a>, shape: &Shape) -> Expr {
        let (variable, [parameter, result]) =
            (self.new_variable("argument".into(), Grounds::UNIFORM), sides_of(shape));
        self.packages.has_abstract |= *shape == Shape::Abstract;
        let argument = ModuleValue::Packed(Packed::new(variable), parameter);
        let apply = |this: &mut Self| {
            let applied = this.apply_functor(functor, &argument);
            this.pack(&applied, &result)
        };
        let body = self.repeated(|this| this.block(apply));
        self.function(&[variable], body, Inline::Auto)
    }

    pub(super) fn apply_packed(
        &mut self,
        functor: &Packed,
        shape: &Shape,
        argument: &ModuleValue<'a>,
    ) -> ModuleValue<'a> {
        let [parameter, result] = sides_of(shape);
        self.packages.has_abstract |= *shape == Shape::Abstract;
        let (function, argument) = (self.read_packed(functor), self.pack(argument, &parameter));
        let package = self.apply(function, vec![argument], Grounds::UNIFORM);
        self.unpack(package, &result)
    }
}

fn all_members(module: &ModuleValue) -> Vec<(Namespace, Name, Rc<Shape>)> {
    let ModuleValue::Structure(_, exports) = module else { return Vec::new() };
    let values = exports.values.keys().map(|name| (Namespace::Values, name));
    let extensions = exports.extensions.keys().map(|name| (Namespace::Extensions, name));
    let modules = exports.modules.keys().map(|name| (Namespace::Modules, name));
    let names = values.chain(extensions).chain(modules).sorted();
    names.map(|(namespace, name)| (namespace, name.clone(), Rc::new(Shape::Abstract))).collect()
}
