//! `module rec`. A value that is mentioned before its module is evaluated is read from a cell.
//!
//! ```text
//!                                         let real = [| fun () -> raise Undefined_recursive_module |]
//! module rec A : S = struct               let current = [| fun x -> real.(0) () x |]
//!   let f x = B.g x end             =>    let f x = current.(0) x
//! and B : T = struct                      let g x = ..
//!   let g x = .. end                      real.(0) <- (fun () -> g); current.(0) <- g
//! ```
//!
//! What the cell holds at first may be kept, as a functor's argument is, and still works later.

use super::definitions::{DefinitionId, Kind};
use super::modules::ModuleValue;
use super::{Instantiator, Usage};
use crate::core::*;
use crate::source::{Name, Span};
use crate::specialise::{Form, Ground, Grounds, Part};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::rc::Rc;

/// A value that is asked for at more types than this may be polymorphically recursive.
const MOST_TYPES: usize = 4;

#[derive(Clone)]
pub struct Unfinished<'a> {
    /// The recursive module once it is evaluated, and the way from it to this one.
    root: Rc<OnceCell<Finished<'a>>>,
    path: Vec<Name>,
    members: Option<&'a Placeholder>,
    stand_ins: DefinitionId,
    span: Span,
}

struct Finished<'a> {
    module: ModuleValue<'a>,
    /// Where the cells are filled.
    place: DefinitionId,
}

/// The submodules that lead to a value, and its name.
type MemberPath = (Vec<Name>, Name);

#[derive(Default)]
pub struct StandIns<'a> {
    /// The `current` cells of each member, with their types.
    cells: FxHashMap<MemberPath, Vec<(Ground, VariableId)>>,
    requests: Vec<Request<'a>>,
}

pub struct Request<'a> {
    owner: Unfinished<'a>,
    name: Name,
    is_lazy: bool,
    ty: Ground,
    current: VariableId,
}

impl<'a> StandIns<'a> {
    pub fn take_requests(&mut self) -> Vec<Request<'a>> {
        std::mem::take(&mut self.requests)
    }
}

impl<'a> Unfinished<'a> {
    fn member(&self, name: &Name, is_module: bool) -> Option<&'a Pending> {
        let mut members = self.members?.0.iter().filter(|(it, _)| it == name).map(|(_, it)| it);
        members.find(|member| matches!(member, Pending::Module(_)) == is_module)
    }

    pub fn submodule(&self, name: &Name) -> ModuleValue<'a> {
        let members = match self.member(name, true) {
            Some(Pending::Module(members)) => Some(members),
            _ => None,
        };
        let path = [&self.path[..], std::slice::from_ref(name)].concat();
        ModuleValue::Unfinished(Rc::new(Self { path, members, ..self.clone() }))
    }
}

impl<'a> Instantiator<'a> {
    pub(super) fn recursive_modules(&mut self, group: &'a [RecursiveModule]) {
        let (mut values, mut roots) = (FxHashMap::default(), Vec::new());
        for member in group {
            let stand_ins = self.add_definition(Kind::StandIns(StandIns::default()), false);
            let (root, members) = (Rc::new(OnceCell::new()), member.placeholder.as_ref());
            roots.push(root.clone());
            let unfinished =
                Unfinished { root, path: Vec::new(), members, stand_ins, span: member.span };
            values.insert(member.id, ModuleValue::Unfinished(Rc::new(unfinished)));
        }
        let is_safe = |(member, _): &(&RecursiveModule, _)| member.placeholder.is_some();
        for (member, root) in group.iter().zip(roots).sorted_by_key(is_safe) {
            // Its functions are copied later, and must still see the others as they are now.
            let frame = self.frames.push(self.frame);
            self.frames[frame].modules = values.clone();
            let module = self.in_frame(frame, |this| this.module(&member.module));
            let place = self.add_definition(Kind::Place, false);
            root.get_or_init(|| Finished { module: module.clone(), place });
            values.insert(member.id, module);
        }
        self.frames[self.frame].modules.extend(values);
    }

    /// What a module turned out to be, as far as that is known yet.
    pub(super) fn finished(&self, mut module: ModuleValue<'a>) -> ModuleValue<'a> {
        // `module rec A : S = A`, which declares only types, never turns out to be anything.
        const LONGEST_CHAIN: usize = 16;
        for _ in 0..LONGEST_CHAIN {
            let ModuleValue::Unfinished(unfinished) = &module else { break };
            let Some(root) = unfinished.root.get() else { break };
            let descend = |owner, name| self.module_member(&owner, name);
            module = unfinished.path.iter().fold(self.follow(&root.module), descend);
        }
        module
    }

    pub(super) fn stand_in(
        &mut self,
        owner: &Unfinished<'a>,
        name: &Name,
        mut ty: Ground,
    ) -> Option<Expr> {
        let is_lazy = matches!(owner.member(name, false)?, Pending::Lazy);
        let fresh = self.variables.next_idx();
        let Kind::StandIns(stand_ins) = self.want(owner.stand_ins) else { return None };
        let cells = stand_ins.cells.entry((owner.path.clone(), name.clone())).or_default();
        if cells.len() >= MOST_TYPES && cells.iter().all(|&(known, _)| known != ty) {
            ty = Grounds::UNIFORM;
        }
        if let Some(&(_, cell)) = cells.iter().find(|&&(known, _)| known == ty) {
            return Some(self.read_cell(cell));
        }
        cells.push((ty, fresh));
        let request =
            Request { owner: owner.clone(), name: name.clone(), is_lazy, ty, current: fresh };
        stand_ins.requests.push(request);
        let cell = self.grounds.intern(Form::Array(ty));
        self.new_variable(name.clone(), cell);
        Some(self.read_cell(fresh))
    }

    pub(super) fn define_stand_ins(&mut self, id: DefinitionId, requests: Vec<Request<'a>>) {
        for request in requests {
            self.at(request.owner.span, |this| this.define_stand_in(id, &request));
        }
    }

    fn define_stand_in(&mut self, id: DefinitionId, request: &Request<'a>) {
        let &Request { ref owner, ref name, is_lazy, ty, current } = request;
        let failure = self.undefined_module(ty);
        let failure = self.thunk(failure);
        let real = self.grounds.intern(Form::Array(failure.ty));
        let real = self.new_variable(name.clone(), real);
        let stand_in =
            if is_lazy { self.lazy_stand_in(real, ty) } else { self.function_stand_in(real, ty) };
        for (cell, first) in [(real, failure), (current, stand_in)] {
            let array = self.node(ExprKind::Array(vec![first]), self.variables[cell].ty);
            let statement = Statement::Let(self.binding(cell, array));
            self.output(id).push(statement);
        }

        let Finished { module, place } = owner.root.get().expect("its block has been read");
        let module =
            owner.path.iter().fold(module.clone(), |it, name| self.module_member(&it, name));
        let value = self.value_member(&module, name, ty, Usage::Value);
        let variable = self.temporaries(&[ty])[0];
        let definition = Statement::Let(self.binding(variable, value));
        let filling = Statement::Eval(self.fill_cells(real, current, variable));
        self.output(*place).extend([definition, filling]);
    }

    /// In `module rec A : S = A`, the value is its own stand-in, and so stays undefined.
    fn fill_cells(&mut self, real: VariableId, current: VariableId, value: VariableId) -> Expr {
        let (plain, again) = (self.variable(value), self.variable(value));
        let writes = [(real, self.thunk(again)), (current, plain)].map(|(cell, value)| {
            let operands = vec![self.variable(cell), self.int(0), value];
            Statement::Eval(self.primitive("%array_unsafe_set", operands, Grounds::UNIT))
        });
        let fill = ExprKind::Block(writes.into(), Box::new(self.unit()));
        let sides = vec![self.variable(value), self.read_cell(current)];
        let is_stand_in = self.primitive("%same_bits", sides, Grounds::BOOL);
        let [nothing, fill] = [self.unit(), self.node(fill, Grounds::UNIT)].map(Box::new);
        self.node(ExprKind::If(Box::new(is_stand_in), nothing, Some(fill)), Grounds::UNIT)
    }

    fn function_stand_in(&mut self, real: VariableId, ty: Ground) -> Expr {
        let parameter = self.temporaries(&[self.grounds.part(ty, Part::Argument)]);
        let (get, arguments) =
            (self.read_cell(real), vec![self.unit(), self.variable(parameter[0])]);
        let body = self.apply(get, arguments, self.grounds.part(ty, Part::Result));
        self.function(&parameter, body, Inline::Auto)
    }

    fn lazy_stand_in(&mut self, real: VariableId, ty: Ground) -> Expr {
        // A program that has not loaded the library's lazy values can never force this one.
        let Some(&hook) = self.source.hooks.get("join_lazy") else { return self.unit() };
        let (get, unit) = (self.read_cell(real), self.unit());
        let value = self.apply(get, vec![unit], ty);
        let get = self.thunk(value);
        let join = self.grounds.arrows(&[get.ty], ty);
        let join = self.library_instance(hook, join, Usage::Value);
        let join = self.variable(join);
        self.apply(join, vec![get], ty)
    }

    fn undefined_module(&mut self, ty: Ground) -> Expr {
        let (file, position) = self.sources.reported(self.span);
        let file = self.string(file);
        let place = vec![file, self.int(position.line), self.int(position.column)];
        let exception = self.source.predefined_exceptions["Undefined_recursive_module"];
        let case = self.frames[super::Frames::ROOT].extensions[&exception];
        let exception = ExprKind::Construct(case, vec![self.tuple(place)]);
        let exception = self.node(exception, Grounds::EXTENSIBLE);
        self.primitive("%raise", vec![exception], ty)
    }

    fn thunk(&mut self, body: Expr) -> Expr {
        let parameter = self.temporaries(&[Grounds::UNIT]);
        self.function(&parameter, body, Inline::Auto)
    }

    fn read_cell(&mut self, cell: VariableId) -> Expr {
        let ty = self.grounds.part(self.variables[cell].ty, Part::Element);
        let operands = vec![self.variable(cell), self.int(0)];
        self.primitive("%array_unsafe_get", operands, ty)
    }
}
