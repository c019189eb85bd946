//! Ground types: types with no variables or abbreviations, interned so that equal means identical.

use crate::typing::types::{
    ConstructorId, DeclarationId, Definition, Primitive, Type, TypeView, Types,
};
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::rc::Rc;

index_vec::define_index_type! { pub struct Ground = u32; }
index_vec::define_index_type! { pub struct EnvironmentId = u32; }

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form {
    /// Never `Array`, and `Bytes` is `String`.
    Primitive(Primitive),
    Array(Ground),
    Arrow(Ground, Ground),
    Tuple(Rc<[Ground]>),
    /// The arguments are for the declaration's parameters and then for its captured variables.
    Data(DeclarationId, Rc<[Ground]>),
}

/// What some type variables stand for, and a cache of the types resolved under them.
struct Environment {
    parent: Option<EnvironmentId>,
    known: FxHashMap<Type, Ground>,
}

/// What a declaration's definition mentions directly.
#[derive(Default)]
struct Mentions {
    variables: Vec<Type>,
    /// Each with whether it is inside a function type.
    declarations: Vec<(DeclarationId, bool)>,
}

pub struct Summary {
    /// Whether a value may hold another of the same declaration, other than behind a function.
    pub is_recursive: bool,
    /// The variables of an enclosing function that a local declaration depends on.
    captured: Vec<Type>,
    is_parameter_used: Vec<bool>,
}

pub struct Grounds<'a> {
    types: &'a Types,
    forms: IndexSet<Form, FxBuildHasher>,
    environments: IndexVec<EnvironmentId, Environment>,
    insides: FxHashMap<(DeclarationId, Rc<[Ground]>), EnvironmentId>,
    mentions: FxHashMap<DeclarationId, Rc<Mentions>>,
    summaries: FxHashMap<DeclarationId, Rc<Summary>>,
}

impl<'a> Grounds<'a> {
    pub fn new(types: &'a Types) -> Self {
        let (forms, environments, insides, mentions, summaries) = Default::default();
        Self { types, forms, environments, insides, mentions, summaries }
    }

    pub fn form(&self, ground: Ground) -> Form {
        self.forms[ground.index()].clone()
    }

    pub fn intern(&mut self, form: Form) -> Ground {
        Ground::new(self.forms.insert_full(form).0)
    }

    /// The type given to a variable that nothing determines. No value of it is ever made.
    fn undetermined(&mut self) -> Ground {
        self.intern(Form::Tuple(Rc::new([])))
    }

    pub fn new_environment(&mut self, parent: Option<EnvironmentId>) -> EnvironmentId {
        self.environments.push(Environment { parent, known: FxHashMap::default() })
    }

    pub fn with_variables(
        &mut self,
        parent: Option<EnvironmentId>,
        variables: &[Type],
        values: &[Ground],
    ) -> EnvironmentId {
        let known = variables
            .iter()
            .map(|&it| self.representative(it))
            .zip(values.iter().copied())
            .collect();
        self.environments.push(Environment { parent, known })
    }

    fn representative(&self, ty: Type) -> Type {
        if let TypeView::Variable(variable) = self.types.view(ty) { variable } else { ty }
    }

    pub fn resolve(&mut self, ty: Type, environment: EnvironmentId) -> Ground {
        if let Some(&ground) = self.environments[environment].known.get(&ty) {
            return ground;
        }
        let ground = match self.types.view(ty) {
            TypeView::Variable(variable) => {
                let mut chain =
                    std::iter::successors(Some(environment), |&it| self.environments[it].parent);
                let found =
                    chain.find_map(|it| self.environments[it].known.get(&variable).copied());
                found.unwrap_or_else(|| self.undetermined())
            }
            TypeView::Arrow(from, to) => {
                let form =
                    Form::Arrow(self.resolve(from, environment), self.resolve(to, environment));
                self.intern(form)
            }
            TypeView::Tuple(parts) => {
                let parts = parts.iter().map(|&part| self.resolve(part, environment)).collect();
                self.intern(Form::Tuple(parts))
            }
            TypeView::Named(declaration, args) => {
                self.resolve_named(declaration, args, environment)
            }
        };
        self.environments[environment].known.insert(ty, ground);
        ground
    }

    fn resolve_named(
        &mut self,
        declaration: DeclarationId,
        args: &[Type],
        environment: EnvironmentId,
    ) -> Ground {
        let args: Vec<_> = self.relevant_arguments(declaration, args);
        let args: Rc<[Ground]> = (args.into_iter())
            .map(|arg| match arg {
                Some(arg) => self.resolve(arg, environment),
                None => self.undetermined(),
            })
            .collect();
        let form = match self.types.declarations[declaration].definition {
            Definition::Primitive(Primitive::Array) => Form::Array(args[0]),
            Definition::Primitive(Primitive::Bytes) => Form::Primitive(Primitive::String),
            Definition::Primitive(primitive) => Form::Primitive(primitive),
            Definition::Same(body) => {
                let inside = self.inside(declaration, args);
                return self.resolve(body, inside);
            }
            _ => Form::Data(declaration, args),
        };
        self.intern(form)
    }

    /// The arguments and captured variables of a named type, without phantom arguments.
    fn relevant_arguments(
        &mut self,
        declaration: DeclarationId,
        args: &[Type],
    ) -> Vec<Option<Type>> {
        let summary = self.summary(declaration);
        let args =
            args.iter().zip(&summary.is_parameter_used).map(|(&arg, used)| used.then_some(arg));
        args.chain(summary.captured.iter().copied().map(Some)).collect()
    }

    /// The parameters of a declaration, and then its captured variables.
    fn variables_of(&mut self, declaration: DeclarationId) -> Vec<Type> {
        [&self.types.declarations[declaration].parameters[..], &self.summary(declaration).captured]
            .concat()
    }

    fn inside(&mut self, declaration: DeclarationId, args: Rc<[Ground]>) -> EnvironmentId {
        if let Some(&environment) = self.insides.get(&(declaration, args.clone())) {
            return environment;
        }
        let variables = self.variables_of(declaration);
        let environment = self.with_variables(None, &variables, &args);
        self.insides.insert((declaration, args), environment);
        environment
    }

    /// The types of a tuple's parts, or of a constructor's fields. Those of a local exception may
    /// mention the variables of `around`.
    pub fn fields(
        &mut self,
        ty: Ground,
        constructor: Option<ConstructorId>,
        around: EnvironmentId,
    ) -> Vec<Ground> {
        match (self.form(ty), constructor) {
            (Form::Data(declaration, args), Some(constructor)) => {
                let environment = if self.is_extensible(ty) {
                    let variables = self.variables_of(declaration);
                    self.with_variables(Some(around), &variables, &args)
                } else {
                    self.inside(declaration, args)
                };
                self.types.constructors[constructor]
                    .fields
                    .iter()
                    .map(|it| self.resolve(it.ty, environment))
                    .collect()
            }
            (Form::Tuple(parts), _) => parts.to_vec(),
            _ => unreachable!("only tuples and constructors have fields"),
        }
    }

    pub fn is_extensible(&self, ty: Ground) -> bool {
        let Form::Data(declaration, _) = self.form(ty) else { return false };
        matches!(self.types.declarations[declaration].definition, Definition::Extensible)
    }

    /// What `variables` must be for `scheme` to become `instance`.
    pub fn solve(&mut self, scheme: Type, instance: Ground, variables: &[Type]) -> Vec<Ground> {
        let mut found = FxHashMap::default();
        self.collect(scheme, instance, &mut found);
        let undetermined = self.undetermined();
        variables
            .iter()
            .map(|&it| found.get(&self.representative(it)).copied().unwrap_or(undetermined))
            .collect()
    }

    fn collect(&mut self, scheme: Type, instance: Ground, found: &mut FxHashMap<Type, Ground>) {
        if found.insert(self.representative(scheme), instance).is_some() {
            return;
        }
        let pairs: Vec<(Option<Type>, Ground)> =
            match (self.types.view(scheme), self.form(instance)) {
                (TypeView::Arrow(from, to), Form::Arrow(argument, result)) => {
                    vec![(Some(from), argument), (Some(to), result)]
                }
                (TypeView::Tuple(parts), Form::Tuple(grounds)) => {
                    parts.iter().copied().map(Some).zip(grounds.to_vec()).collect()
                }
                (TypeView::Named(declaration, args), form) => {
                    let args = self.relevant_arguments(declaration, args);
                    let values = match (&self.types.declarations[declaration].definition, form) {
                        _ if args.is_empty() => Vec::new(),
                        (&Definition::Same(body), _) => {
                            let mut inner = FxHashMap::default();
                            self.collect(body, instance, &mut inner);
                            let variables = self.variables_of(declaration).into_iter();
                            variables
                                .map(|it| inner.get(&self.representative(it)).copied())
                                .collect()
                        }
                        (_, Form::Array(element)) => vec![Some(element)],
                        (_, Form::Data(_, values)) => values.iter().copied().map(Some).collect(),
                        _ => Vec::new(),
                    };
                    args.into_iter()
                        .zip(values)
                        .filter_map(|(arg, value)| Some((arg, value?)))
                        .collect()
                }
                _ => Vec::new(),
            };
        for (part, value) in pairs {
            part.into_iter().for_each(|part| self.collect(part, value, found));
        }
    }

    pub fn summary(&mut self, declaration: DeclarationId) -> Rc<Summary> {
        if let Some(summary) = self.summaries.get(&declaration) {
            return summary.clone();
        }
        let (mut is_recursive, mut captured) = (false, IndexSet::<Type, FxBuildHasher>::default());
        let mut seen = FxHashSet::default();
        let mut pending = vec![(declaration, false)];
        while let Some((next, is_behind_arrow)) = pending.pop() {
            let mentions = self.mentions(next);
            let own: Vec<_> = self.types.declarations[next]
                .parameters
                .iter()
                .map(|&it| self.representative(it))
                .collect();
            captured.extend(mentions.variables.iter().filter(|variable| !own.contains(variable)));
            for &(other, is_in_arrow) in &mentions.declarations {
                let step = (other, is_behind_arrow || is_in_arrow);
                is_recursive |= step == (declaration, false);
                pending.extend(seen.insert(step).then_some(step));
            }
        }
        let own = &self.types.declarations[declaration];
        let is_opaque = matches!(own.definition, Definition::Primitive(_) | Definition::Extensible);
        let mentions = self.mentions(declaration);
        let is_parameter_used = own
            .parameters
            .iter()
            .map(|&it| is_opaque || mentions.variables.contains(&self.representative(it)))
            .collect();
        let summary = Rc::new(Summary {
            is_recursive,
            captured: captured.into_iter().collect(),
            is_parameter_used,
        });
        self.summaries.insert(declaration, summary.clone());
        summary
    }

    fn mentions(&mut self, declaration: DeclarationId) -> Rc<Mentions> {
        let types = self.types;
        let find = || {
            let fields = |&constructor: &ConstructorId| {
                types.constructors[constructor].fields.iter().map(|it| (it.ty, false))
            };
            let mut pending: Vec<_> = match &types.declarations[declaration].definition {
                Definition::Same(body) => vec![(*body, false)],
                Definition::Variant(constructors) => constructors.iter().flat_map(fields).collect(),
                Definition::Record(constructor) => fields(constructor).collect(),
                _ => Vec::new(),
            };
            let (mut mentions, mut seen) = (Mentions::default(), FxHashSet::default());
            while let Some((ty, is_in_arrow)) = pending.pop() {
                match types.view(ty) {
                    _ if !seen.insert((ty, is_in_arrow)) => {}
                    TypeView::Variable(variable) => mentions.variables.push(variable),
                    TypeView::Arrow(from, to) => pending.extend([(from, true), (to, true)]),
                    TypeView::Tuple(parts) => {
                        pending.extend(parts.iter().map(|&part| (part, is_in_arrow)))
                    }
                    TypeView::Named(other, args) => {
                        mentions.declarations.push((other, is_in_arrow));
                        pending.extend(args.iter().map(|&arg| (arg, is_in_arrow)));
                    }
                }
            }
            Rc::new(mentions)
        };
        self.mentions.entry(declaration).or_insert_with(find).clone()
    }
}
