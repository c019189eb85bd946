//! `let`, and the instances of what it binds.
//!
//! | Definition | Instances |
//! | --- | --- |
//! | A function, or a constant such as `([], [])` | One for each choice of its type variables |
//! | Any other polymorphic value | Exactly one. A variable that has several choices is uniform |
//!
//! A recursive call that needs a larger type than its caller's asks for the uniform instance:
//!
//! ```text
//! let rec depth : 'a. 'a nested -> int = ..     depth<int> calls depth<uniform>, in place of
//! let n = depth (numbers : int nested)          depth<int * int>, and that one calls itself
//! ```

use super::recursive_modules::StandIns;
use super::scope::{FrameId, Meaning};
use super::{Instantiator, Usage};
use crate::core::{Binding, Expr, ExprKind, Inline, Origin, Statement, Type, VariableId};
use crate::source::Span;
use crate::specialise::plan::Origins;
use crate::specialise::{Ground, Grounds};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::rc::Rc;

index_vec::define_index_type! { pub struct DefinitionId = u32; }

/// Second and later instances may have this many nodes, and so many more for each other node. After
/// that, every new instance is the uniform one.
const FREE_EXTRA_NODES: usize = 50_000;
const EXTRA_NODES_PER_NODE: usize = 3;
/// The nodes allowed in the copies that only keep flow classes apart. A tiny function is always copied.
const MOST_UNSHARED_NODES: usize = 20_000;
const LARGEST_TINY: usize = 12;

/// A statement of the block that is being copied.
pub enum Entry {
    Ready(Statement),
    Defined(DefinitionId),
}

#[derive(Default)]
pub struct Definitions<'a> {
    all: IndexVec<DefinitionId, Definition<'a>>,
    /// Those with requests that have not been met.
    wanted: BTreeSet<DefinitionId>,
    /// Whether a definition runs only if something needs it.
    pub is_in_library: bool,
    pub origins: Origins,
    /// How many nodes have been copied in all, and how many for each reason that has a budget.
    pub nodes: usize,
    extra_nodes: usize,
    unshared_nodes: usize,
    copies: u32,
}

struct Definition<'a> {
    frame: FrameId,
    kind: Kind<'a>,
    is_recursive: bool,
    is_repeated: bool,
    output: Vec<Statement>,
}

pub enum Kind<'a> {
    Copied(Copied<'a>),
    Computed(Computed<'a>),
    StandIns(StandIns<'a>),
    /// The class that this variable holds.
    Class(VariableId),
    /// Holds a place, for statements that another definition writes.
    Place,
}

pub struct Copied<'a> {
    bindings: &'a [Binding],
    instances: FxHashMap<(usize, Instance), VariableId>,
    requests: Vec<Request>,
    /// Whether each binding has been asked for.
    is_used: Vec<bool>,
}

struct Request {
    binding: usize,
    instance: Instance,
    variable: VariableId,
    /// Whether the binding has an earlier instance.
    is_extra: bool,
    site: Span,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instance {
    definition: DefinitionId,
    values: Rc<[Ground]>,
    /// Tells apart the instances that a plan keeps from being shared.
    copy: u32,
}

pub struct Computed<'a> {
    bindings: &'a [Binding],
    variables: FxHashMap<VariableId, Meaning<'a>>,
    /// What the mentions so far agree that the generics are.
    values: Option<Vec<Ground>>,
}

impl Definitions<'_> {
    fn is_over_budget(&self) -> bool {
        self.extra_nodes > FREE_EXTRA_NODES + EXTRA_NODES_PER_NODE * (self.nodes - self.extra_nodes)
    }
}

impl<'a> Instantiator<'a> {
    pub(super) fn emit(&mut self, statement: Statement) {
        self.entries.push(Entry::Ready(statement));
    }

    /// Copies a block, whose statements `write` emits.
    pub(super) fn block(&mut self, write: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let (outer, first) = (std::mem::take(&mut self.entries), self.definitions.all.len());
        let is_in_library = std::mem::take(&mut self.definitions.is_in_library);
        let age = self.set_age(None);
        let result = write(self);
        self.copy_definitions_from(first);
        self.set_age(age);
        self.definitions.is_in_library = is_in_library;
        let entries = std::mem::replace(&mut self.entries, outer);
        let mut statements = self.collect(entries);
        // To OCaml, `let r = f x in r` is a tail call.
        let is_result = |last: &mut Statement| match (last, &result.kind) {
            (Statement::Let(last), &ExprKind::Variable(it)) => {
                last.variable() == Some(it)
                    && matches!(&last.value.kind, ExprKind::Apply(callee, _) if callee.external().is_none())
            }
            _ => false,
        };
        let result = match statements.pop_if(is_result) {
            Some(Statement::Let(last)) => last.value,
            _ => result,
        };
        let ty = result.ty;
        if statements.is_empty() {
            result
        } else {
            self.node(ExprKind::Block(statements, Box::new(result)), ty)
        }
    }

    pub(super) fn collect(&mut self, entries: Vec<Entry>) -> Vec<Statement> {
        let mut statements = Vec::new();
        for entry in entries {
            match entry {
                Entry::Ready(statement) => statements.push(statement),
                Entry::Defined(id) => statements.extend(std::mem::take(self.output(id))),
            }
        }
        statements.shrink_to_fit();
        statements
    }

    pub(super) fn add_definition(&mut self, kind: Kind<'a>, is_recursive: bool) -> DefinitionId {
        let (frame, is_repeated, output) = (self.frame, self.is_repeated, Vec::new());
        let id = self.definitions.all.push(Definition {
            frame,
            kind,
            is_recursive,
            is_repeated,
            output,
        });
        self.entries.push(Entry::Defined(id));
        id
    }

    pub(super) fn define(&mut self, bindings: &'a [Binding], is_recursive: bool) {
        let is_generic = bindings.iter().any(|binding| !binding.generics.is_empty());
        let variables: Vec<_> = bindings.iter().flat_map(|it| it.pattern.variables()).collect();
        let is_optional = self.definitions.is_in_library && !variables.is_empty();
        let is_copied = |binding: &Binding| {
            binding.variable().is_some()
                && (is_function(&binding.value)
                    || is_generic && !is_recursive && self.is_constant(&binding.value))
        };
        if let [binding] = bindings
            && let Some(variable) = binding.variable()
            && (is_generic || is_optional)
            && !is_recursive
            && self.is_alias(&binding.value)
        {
            self.frames[self.frame].values.insert(variable, Meaning::Alias(&binding.value));
        } else if bindings.iter().all(is_copied) {
            self.recall(bindings, true);
            let (instances, requests) = Default::default();
            let copied =
                Copied { bindings, instances, requests, is_used: vec![false; bindings.len()] };
            let id = self.add_definition(Kind::Copied(copied), is_recursive);
            let meanings = variables
                .into_iter()
                .enumerate()
                .map(|(index, it)| (it, Meaning::Copied(id, index)));
            self.frames[self.frame].values.extend(meanings);
        } else if self.recall(bindings, false) {
            // An earlier phrase of the toplevel has computed it.
        } else if is_generic || is_optional {
            self.define_computed(bindings, &variables, is_recursive, is_optional);
        } else {
            let statement = self.copy_bindings(bindings, is_recursive);
            self.export_all(self.frame, bindings, &statement);
            self.emit(statement);
        }
    }

    fn define_computed(
        &mut self,
        bindings: &'a [Binding],
        sources: &[VariableId],
        is_recursive: bool,
        is_optional: bool,
    ) {
        let (id, mut variables) = (self.definitions.all.next_idx(), FxHashMap::default());
        for &source in sources {
            let variable =
                self.new_variable(self.source.variables[source].name.clone(), Grounds::UNIFORM);
            self.frames[self.frame].values.insert(source, Meaning::Computed(id, variable));
            variables.insert(source, Meaning::Variable(variable));
        }
        self.add_definition(
            Kind::Computed(Computed { bindings, variables, values: None }),
            is_recursive,
        );
        if !is_optional {
            self.definitions.wanted.insert(id);
        }
    }

    fn is_alias(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Variable(_) | ExprKind::Member(..) => true,
            ExprKind::External(external) => external.arity == 0,
            ExprKind::List(items) | ExprKind::Array(items) => items.is_empty(),
            ExprKind::Construct(_, fields) => fields.is_empty() && self.is_constant(value),
            _ => false,
        }
    }

    /// Whether a value is made of constants alone. It is then static, and so is each part of it.
    fn is_constant(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Constant(_) => true,
            ExprKind::Array(items) => items.is_empty(),
            ExprKind::Tuple(parts) | ExprKind::List(parts) => {
                parts.iter().all(|it| self.is_constant(it))
            }
            ExprKind::Construct(constructor, fields) => {
                let constructor = &self.source.types.constructors[*constructor];
                matches!(constructor.origin, Origin::Declared(..) | Origin::Tag(_))
                    && constructor.fields.iter().all(|field| !field.mutable)
                    && fields.iter().all(|it| self.is_constant(it))
            }
            _ => false,
        }
    }

    /// A mention, at the type `ty`, of a variable that is in scope in `frame`.
    pub(super) fn mention(
        &mut self,
        frame: FrameId,
        variable: VariableId,
        ty: Ground,
        usage: Usage,
    ) -> Expr {
        let found = self.frames.find(frame, |it| it.values.get(&variable).copied());
        let name = &self.source.variables[variable].name;
        let (home, meaning) = found.unwrap_or_else(|| panic!("`{name}` is not in scope"));
        let instance = match meaning {
            Meaning::Variable(copy) => {
                if usage != Usage::Class {
                    self.want_class(copy);
                }
                return self.mention_variable(copy, ty);
            }
            Meaning::Alias(value) => {
                return self.in_frame(home, |this| this.expr_at(value, ty, usage));
            }
            Meaning::Place(_, offset) => return self.int(offset),
            Meaning::Stored(place) => return self.import(place, ty),
            Meaning::Copied(id, index) => {
                let binding = &self.copied(id).bindings[index];
                let is_kept = self.is_kept_between_phrases(binding, usage);
                if is_kept && let Some(stored) = self.recall_function(home, binding, ty) {
                    return stored;
                }
                let copy = self.request_copy(id, index, frame, ty, usage);
                if is_kept {
                    self.export(home, variable, copy);
                }
                copy
            }
            Meaning::Computed(id, copy) => {
                self.request_computed(id, self.source.variables[variable].ty, ty);
                copy
            }
        };
        self.node(ExprKind::Variable(instance), ty)
    }

    fn request_copy(
        &mut self,
        id: DefinitionId,
        index: usize,
        frame: FrameId,
        ty: Ground,
        usage: Usage,
    ) -> VariableId {
        let home = self.definitions.all[id].frame;
        let binding = &self.copied(id).bindings[index];
        let mut values = self.solve(home, binding.value.ty, ty, &binding.generics);
        let just_inside = self.frames.outwards(frame).take_while(|&it| it != home).last();
        let caller = just_inside.and_then(|it| self.frames[it].instance.clone());
        let copy = match caller.filter(|caller| caller.definition == id) {
            Some(caller) => {
                for value in &mut values {
                    let holds = |&part: &Ground| self.grounds.is_inside(part, *value);
                    if !caller.values.contains(value) && caller.values.iter().any(holds) {
                        *value = Grounds::UNIFORM;
                    }
                }
                caller.copy
            }
            None if usage == Usage::Call => self.copy_number(binding),
            None => 0,
        };
        let mut instance = Instance { definition: id, values: values.into(), copy };
        if self.definitions.is_over_budget()
            && self.copied(id).is_used[index]
            && !self.copied(id).instances.contains_key(&(index, instance.clone()))
        {
            instance.values = vec![Grounds::UNIFORM; binding.generics.len()].into();
            instance.copy = 0;
        }
        if let Some(&variable) = self.copied(id).instances.get(&(index, instance.clone())) {
            return variable;
        }
        let source = binding.variable().expect("only a plain variable is copied");
        let variable = self.new_variable(self.source.variables[source].name.clone(), ty);
        if !binding.generics.is_empty() || self.sources.is_library(binding.span) {
            self.definitions.origins.push((variable, binding));
        }
        let site = self.user_span;
        let copied = self.copied(id);
        copied.instances.insert((index, instance.clone()), variable);
        let is_extra = std::mem::replace(&mut copied.is_used[index], true);
        copied.requests.push(Request { binding: index, instance, variable, is_extra, site });
        self.definitions.wanted.insert(id);
        variable
    }

    /// Zero for the shared instance, or a new number if this call is to have its own.
    fn copy_number(&mut self, binding: &Binding) -> u32 {
        // The library marks the large functions that work on uniform values in any case.
        let is_single = binding.generics.is_empty()
            && matches!(&binding.value.kind, ExprKind::Function(it) if it.inline == Inline::Never);
        if is_single || !self.plan.is_unshared(binding) {
            return 0;
        }
        let size = binding.value.size();
        if size > LARGEST_TINY {
            if self.definitions.unshared_nodes + size > MOST_UNSHARED_NODES {
                return 0;
            }
            self.definitions.unshared_nodes += size;
        }
        self.definitions.copies += 1;
        self.definitions.copies
    }

    fn copied(&mut self, id: DefinitionId) -> &mut Copied<'a> {
        match &mut self.definitions.all[id].kind {
            Kind::Copied(copied) => copied,
            _ => unreachable!("a meaning names a definition of its own kind"),
        }
    }

    fn request_computed(&mut self, id: DefinitionId, scheme: Type, ty: Ground) {
        let Definition { frame, is_recursive, kind: Kind::Computed(computed), .. } =
            &self.definitions.all[id]
        else {
            unreachable!("a meaning names a definition of its own kind")
        };
        let (known, generics) = (computed.values.clone(), &computed.bindings[0].generics);
        // A group's own mentions are not seen here, and they may be at other types.
        let generics = if *is_recursive { &[][..] } else { generics };
        let mut values = self.solve(*frame, scheme, ty, generics);
        for (value, known) in values.iter_mut().zip(known.iter().flatten()) {
            if value != known {
                *value = Grounds::UNIFORM;
            }
        }
        if let Kind::Computed(computed) = &mut self.definitions.all[id].kind
            && known.as_ref() != Some(&values)
        {
            computed.values = Some(values);
            self.definitions.wanted.insert(id);
        }
    }

    /// Notes that a definition has more to do.
    pub(super) fn want(&mut self, id: DefinitionId) -> &mut Kind<'a> {
        self.definitions.wanted.insert(id);
        &mut self.definitions.all[id].kind
    }

    pub(super) fn output(&mut self, id: DefinitionId) -> &mut Vec<Statement> {
        &mut self.definitions.all[id].output
    }

    /// Meets the requests to the definitions from `first` on. Meeting one makes more, nearly always
    /// to earlier definitions.
    pub(super) fn copy_definitions_from(&mut self, first: usize) {
        while let Some(id) = self.definitions.wanted.last().copied().filter(|id| *id >= first) {
            self.definitions.wanted.remove(&id);
            let Definition { frame, is_repeated, .. } = self.definitions.all[id];
            let outer = std::mem::replace(&mut self.is_repeated, is_repeated);
            self.in_frame(frame, |this| this.meet_requests(id));
            self.is_repeated = outer;
        }
    }

    fn meet_requests(&mut self, id: DefinitionId) {
        let is_recursive = self.definitions.all[id].is_recursive;
        match &mut self.definitions.all[id].kind {
            Kind::Copied(copied) => {
                for request in std::mem::take(&mut copied.requests) {
                    let binding = self.copy_instance(request);
                    match self.output(id).first_mut() {
                        Some(Statement::LetRec(group)) => group.push(binding),
                        _ if is_recursive => self.output(id).push(Statement::LetRec(vec![binding])),
                        _ => self.output(id).push(Statement::Let(binding)),
                    }
                }
            }
            Kind::Computed(computed) => {
                let (bindings, variables) = (computed.bindings, computed.variables.clone());
                let values = computed.values.clone().unwrap_or_default();
                let frame = self.frame_with(&bindings[0].generics, &values);
                self.frames[frame].values = variables;
                let statement =
                    self.in_frame(frame, |this| this.copy_bindings(bindings, is_recursive));
                self.export_all(self.frame, bindings, &statement);
                *self.output(id) = vec![statement];
            }
            Kind::StandIns(stand_ins) => {
                let requests = stand_ins.take_requests();
                self.define_stand_ins(id, requests);
            }
            &mut Kind::Class(class) => *self.output(id) = vec![self.define_class(class)],
            Kind::Place => {}
        }
    }

    fn copy_instance(&mut self, request: Request) -> Binding {
        let Request { binding, instance, variable, is_extra, site } = request;
        self.user_span = site;
        let binding = &self.copied(instance.definition).bindings[binding];
        let frame = self.frame_with(&binding.generics, &instance.values);
        self.frames[frame].instance = Some(instance);
        let (nodes, extra_nodes) = (self.definitions.nodes, self.definitions.extra_nodes);
        let value = self.in_frame(frame, |this| this.expr(&binding.value));
        if is_extra {
            self.definitions.extra_nodes = extra_nodes + self.definitions.nodes - nodes;
        }
        self.variables[variable].ty = value.ty;
        self.at(binding.span, |this| this.binding(variable, value))
    }

    fn frame_with(&mut self, generics: &[Type], values: &[Ground]) -> FrameId {
        let frame = self.frames.push(self.frame);
        let generics = generics.iter().map(|&it| self.source.types.resolve(it));
        self.frames[frame].types.extend(generics.zip(values.iter().copied()));
        frame
    }

    fn copy_bindings(&mut self, bindings: &'a [Binding], is_recursive: bool) -> Statement {
        let patterns: Vec<_> = bindings.iter().map(|it| self.pattern(&it.pattern)).collect();
        let copy = |(source, pattern): (&'a Binding, _)| Binding {
            pattern,
            value: self.expr(&source.value),
            generics: Vec::new(),
            span: source.span,
        };
        let mut copies: Vec<_> = bindings.iter().zip(patterns).map(copy).collect();
        if is_recursive { Statement::LetRec(copies) } else { Statement::Let(copies.remove(0)) }
    }
}

fn is_function(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Function(_) => true,
        ExprKind::External(external) => external.arity > 0,
        ExprKind::Cast(inner) => is_function(inner),
        _ => false,
    }
}
