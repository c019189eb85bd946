//! Declarations of types, exceptions and externals, which structures and signatures share.

use super::annotation::TypeVariables;
use super::checker::{Checker, qualify};
use super::declared::{Kind, NameMap, Record, RecordField, SourceView, Variant};
use super::env::{Entry, Env, Namespace, Target, Value};
use super::errors::{Problem, Result};
use super::tree::{External, Purity};
use super::types::{
    Constructor, Declaration, DeclarationId, Definition, Field, GENERIC, Shape, Type,
};
use super::variance::Variance;
use crate::source::{Name, Span};
use crate::syntax::ast::{self, ConstructorArguments, Ident, TypeDefinition, TypeKind};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::rc::Rc;

pub type Entries = Vec<(Name, Entry)>;

/// The type that a constructor or a record builds.
#[derive(Clone, Copy)]
struct Owner {
    id: DeclarationId,
    result: Type,
    is_private: bool,
}

impl Checker<'_> {
    /// Declares a group of types, whose identities the caller has yet to [`Self::establish`].
    pub fn declare_types(
        &mut self,
        env: &Env,
        declarations: &[ast::TypeDeclaration],
        is_recursive: bool,
    ) -> Result<Vec<DeclarationId>> {
        check_distinct(declarations.iter().map(|declaration| &declaration.name), "type")?;
        let (mut env, mut group, mut scopes) = (env.clone(), Vec::new(), Vec::new());
        for declaration in declarations {
            let (parameters, scope) = self.type_parameters(&declaration.parameters)?;
            let id = self.new_declaration(&declaration.name, parameters);
            self.types.source_mut(id).continues_group = !group.is_empty();
            if is_recursive {
                env.add(declaration.name.name.clone(), Entry::Type(id));
            }
            group.push(id);
            scopes.push(scope);
        }
        for ((declaration, &id), scope) in declarations.iter().zip(&group).zip(scopes) {
            self.with_type_variables(scope, |this| this.define_type(&env, declaration, id))?;
        }
        let mut is_finished = FxHashMap::default();
        for (declaration, &id) in declarations.iter().zip(&group) {
            if self.is_cyclic(id, group[0], &mut is_finished) {
                let name = declaration.name.clone();
                return Err(Problem::CyclicAbbreviation(name.name).at(name.span));
            }
        }
        self.types.infer_variance(&group);
        for (declaration, &id) in declarations.iter().zip(&group) {
            self.check_variance(declaration, id)?;
            self.check_reexport(id, declaration.span)?;
        }
        Ok(group)
    }

    /// The constructors or fields that the declaration `id` brings into scope.
    pub fn member_entries(&self, id: DeclarationId) -> Entries {
        match &self.types.source(id).kind {
            Kind::Variant(variants) => variants
                .iter()
                .map(|(name, it)| (name.clone(), Entry::Constructor(it.clone())))
                .collect(),
            Kind::Record(record) => record
                .fields
                .keys()
                .map(|name| (name.clone(), Entry::Field(record.clone())))
                .collect(),
            Kind::Abstract | Kind::Private(_) | Kind::Extensible => Vec::new(),
        }
    }

    /// Makes `id` a type in its own right, unless the same functor application has declared it
    /// before; then the two are one type.
    pub fn establish(&mut self, id: DeclarationId) {
        let source = self.types.source_mut(id);
        source.is_flexible = false;
        if source.manifest.is_some() || !self.context.local_types.is_empty() {
            return;
        }
        let original = *self.identities.originals.entry(source.identity).or_insert(id);
        if original != id {
            let same = self.types.named(original, &self.types.written_parameters(id));
            self.equate(id, same);
        }
    }

    /// Makes `id` another name for `same`, with the same constructors.
    pub fn equate(&mut self, id: DeclarationId, same: Type) {
        let (_, original) = self.types.expand_to_kind(same);
        self.types.source(id).kind.adopt_constructors(&original);
        self.types.source_mut(id).manifest = Some(same);
        self.types.declarations[id].definition = Definition::Same(same);
    }

    fn type_parameters(
        &mut self,
        parameters: &[ast::TypeParameter],
    ) -> Result<(Vec<Type>, TypeVariables)> {
        let (mut variables, mut named) = (Vec::new(), NameMap::default());
        for parameter in parameters {
            let variable = self.types.add(Shape::Variable(parameter.name.clone()), GENERIC);
            variables.push(variable);
            if let Some(name) = &parameter.name
                && named.insert(name.clone(), variable).is_some()
            {
                let first = parameters.iter().find(|other| other.name == parameter.name);
                let (name, first) = (format!("'{name}").into(), first.unwrap_or(parameter).span);
                return Err(
                    Problem::Duplicate { what: "parameter", name, first }.at(parameter.span)
                );
            }
        }
        Ok((variables, TypeVariables::closed(named)))
    }

    fn new_declaration(&mut self, name: &Ident, mut parameters: Vec<Type>) -> DeclarationId {
        let source = SourceView {
            qualifier: self.context.qualifier.clone(),
            span: Some(name.span),
            arity: parameters.len(),
            variance: vec![Variance::INVARIANT; parameters.len()],
            scope: self.context.scope,
            identity: self.identity_at(name.span),
            is_flexible: true,
            ..SourceView::default()
        };
        parameters.extend(&self.context.local_types);
        let (name, definition) = (name.name.clone(), Definition::Empty);
        self.types.declarations.push(Declaration {
            name,
            parameters,
            definition,
            is_unboxed: false,
            source,
        })
    }

    fn define_type(
        &mut self,
        env: &Env,
        declaration: &ast::TypeDeclaration,
        id: DeclarationId,
    ) -> Result<()> {
        if let Some((left, right)) = declaration.constraints.first() {
            return Err(Problem::Unsupported("type constraints").at(left.span.to(right.span)));
        }
        let manifest = declaration.manifest.as_ref().map(|ty| self.written_type(env, ty));
        let mut manifest = manifest.transpose()?;
        let result = self.types.named(id, &self.types.written_parameters(id));
        let owner = Owner { id, result, is_private: declaration.is_private };
        let (kind, definition) = match &declaration.definition {
            TypeDefinition::Abstract => match manifest.take_if(|_| owner.is_private) {
                Some(hidden) => (Kind::Private(hidden), Definition::Same(hidden)),
                None => (Kind::Abstract, manifest.map_or(Definition::Empty, Definition::Same)),
            },
            TypeDefinition::Extensible => (Kind::Extensible, Definition::Extensible),
            TypeDefinition::Record(fields) => {
                let record = self.record(env, fields, owner, declaration.name.name.clone(), 0)?;
                let definition = Definition::Record(record.id.get());
                (Kind::Record(Rc::new(record)), definition)
            }
            TypeDefinition::Variant(constructors) => {
                check_distinct(constructors.iter().map(|it| &it.name), "constructor")?;
                let mut variants = NameMap::default();
                for (index, constructor) in constructors.iter().enumerate() {
                    let variant = self.variant(env, constructor, owner, Some(index))?;
                    variants.insert(variant.name.clone(), Rc::new(variant));
                }
                let ids = variants.values().map(|variant| variant.id.get()).collect();
                (Kind::Variant(Rc::new(variants)), Definition::Variant(ids))
            }
        };
        let declared = &mut self.types.declarations[id];
        (declared.source.kind, declared.source.manifest) = (kind, manifest);
        declared.definition = definition;
        declared.is_unboxed = declaration.is_unboxed;
        for (variance, parameter) in
            declared.source.variance.iter_mut().zip(&declaration.parameters)
        {
            *variance = written_variance(parameter);
        }
        Ok(())
    }

    fn record(
        &mut self,
        env: &Env,
        declarations: &[ast::FieldDeclaration],
        owner: Owner,
        name: Name,
        index: usize,
    ) -> Result<Record> {
        check_distinct(declarations.iter().map(|field| &field.name), "field")?;
        let (mut fields, mut stored) = (NameMap::default(), Vec::new());
        for ast::FieldDeclaration { name, is_mutable, ty } in declarations {
            let (ty, is_mutable) = (self.written_type(env, ty)?, *is_mutable);
            fields.insert(name.name.clone(), RecordField { ty, is_mutable, span: name.span });
            stored.push(Field { name: Some(name.name.clone()), ty, mutable: is_mutable });
        }
        let constructor = Constructor { name, owner: owner.id, index, fields: stored };
        let id = Cell::new(self.types.constructors.push(constructor));
        Ok(Record {
            id,
            result: owner.result,
            fields,
            is_private: owner.is_private,
            is_inline: false,
        })
    }

    /// A constructor of an extensible type has no `index`.
    fn variant(
        &mut self,
        env: &Env,
        declaration: &ast::ConstructorDeclaration,
        owner: Owner,
        index: Option<usize>,
    ) -> Result<Variant> {
        let Ident { name, span } = declaration.name.clone();
        let printed = match &self.context.runtime_path {
            Some(path) if index.is_none() => qualify(path, &name),
            _ => name.clone(),
        };
        let (is_extension, index) = (index.is_none(), index.unwrap_or(0));
        let (id, arguments, inline_record) = match &declaration.arguments {
            ConstructorArguments::Tuple(arguments) => {
                let arguments = self.written_types(env, arguments)?;
                let fields = arguments.iter().map(|&ty| Field { name: None, ty, mutable: false });
                let fields = fields.collect();
                let constructor = Constructor { name: printed, owner: owner.id, index, fields };
                (Cell::new(self.types.constructors.push(constructor)), arguments, None)
            }
            ConstructorArguments::Record(fields) => {
                let record = self.record(env, fields, owner, printed, index)?;
                let record = self.inline_record_type(record, &declaration.name, owner.result);
                (record.id.clone(), vec![record.result], Some(record))
            }
        };
        let Owner { result, is_private, .. } = owner;
        Ok(Variant { name, span, id, result, arguments, inline_record, is_private, is_extension })
    }

    /// Gives the record of a constructor a type of its own, which at run time is the variant.
    pub fn inline_record_type(&mut self, record: Record, name: &Ident, owner: Type) -> Rc<Record> {
        let arity = self.types.head(owner).map_or(0, |id| self.types.source(id).arity);
        let parameters = self.types.shape(owner).parts()[..arity].to_vec();
        let id = self.new_declaration(name, parameters.clone());
        let result = self.types.named(id, &parameters);
        let record = Rc::new(Record { result, is_inline: true, ..record });
        let declared = &mut self.types.declarations[id];
        declared.source.kind = Kind::Record(record.clone());
        declared.definition = Definition::Same(owner);
        record
    }

    /// Whether expanding the abbreviation `id` leads back to itself. `first` starts its group.
    fn is_cyclic(
        &mut self,
        id: DeclarationId,
        first: DeclarationId,
        is_finished: &mut FxHashMap<DeclarationId, bool>,
    ) -> bool {
        let body = match self.types.source(id) {
            SourceView { kind: Kind::Private(body), .. }
            | SourceView { manifest: Some(body), .. } => *body,
            _ => return false,
        };
        if let Some(&is_finished) = is_finished.get(&id) {
            return !is_finished;
        }
        is_finished.insert(id, false);
        let is_cyclic = self.types.reachable(&[body]).into_iter().any(|part| {
            let head = self.types.head(part);
            head.is_some_and(|head| head >= first && self.is_cyclic(head, first, is_finished))
        });
        is_finished.insert(id, true);
        is_cyclic
    }

    fn check_variance(
        &mut self,
        declaration: &ast::TypeDeclaration,
        id: DeclarationId,
    ) -> Result<()> {
        // The library's word is taken: a lazy value is mutable, but nothing can be put into it.
        if self.is_library(declaration.span)
            && declaration.parameters.iter().all(|it| it.variance.is_some())
        {
            self.types.source_mut(id).variance =
                declaration.parameters.iter().map(written_variance).collect();
        }
        let mut pairs = declaration.parameters.iter().zip(&self.types.source(id).variance);
        match pairs.find(|(parameter, found)| !written_variance(parameter).allows(**found)) {
            Some((parameter, _)) => Err(Problem::WrongVariance.at(parameter.span)),
            None => Ok(()),
        }
    }

    /// In `type t = M.t = A | B`, the constructors must repeat those of `M.t`.
    fn check_reexport(&mut self, id: DeclarationId, span: Span) -> Result<()> {
        let source = self.types.source(id);
        let Some(manifest) = source.manifest.filter(|_| !matches!(source.kind, Kind::Abstract))
        else {
            return Ok(());
        };
        if let Err(difference) = self.compare_kinds(id, manifest) {
            return Err(Problem::WrongReexport(manifest, difference).at(span));
        }
        self.equate(id, manifest);
        Ok(())
    }

    pub fn declare_exception(&mut self, env: &Env, it: &ast::Extension) -> Result<Rc<Variant>> {
        let result = self.predefined.exn;
        let id = self.types.head(result).expect("exn is a named type");
        let owner = Owner { id, result, is_private: false };
        let no_variables = TypeVariables::closed(NameMap::default());
        self.with_type_variables(no_variables, |this| this.extension(env, it, owner))
    }

    pub fn extend_type(
        &mut self,
        env: &Env,
        extension: &ast::TypeExtension,
    ) -> Result<Vec<Rc<Variant>>> {
        let ast::TypeExtension { path, parameters, is_private, constructors } = extension;
        let not_extensible = || Problem::NotExtensible(path.last.name.clone()).at(path.span());
        let Entry::Type(named) = self.lookup_type(env, path)? else { return Err(not_extensible()) };
        let SourceView { arity, span: declared, .. } = *self.types.source(named);
        if arity != parameters.len() {
            let (name, given) = (path.last.name.clone(), parameters.len());
            return Err(
                Problem::TypeArity { name, expected: arity, given, declared }.at(path.span())
            );
        }
        let extended = self.types.named(named, &self.types.written_parameters(named));
        let (_, Kind::Extensible) = self.types.expand_to_kind(extended) else {
            return Err(not_extensible());
        };
        // The back end reads the fields in terms of the original declaration's own parameters.
        let mut id = named;
        while let Definition::Same(same) = self.types.declarations[id].definition
            && let Some(original) = self.types.head(same)
        {
            id = original;
        }
        let variables = self.types.written_parameters(id);
        if variables.len() != arity {
            return Err(not_extensible());
        }
        let names = parameters.iter().zip(&variables);
        let names = names.filter_map(|(parameter, &ty)| Some((parameter.name.clone()?, ty)));
        let owner =
            Owner { id, result: self.types.named(named, &variables), is_private: *is_private };
        self.with_type_variables(TypeVariables::closed(names.collect()), |this| {
            constructors.iter().map(|it| this.extension(env, it, owner)).collect()
        })
    }

    fn extension(&mut self, env: &Env, it: &ast::Extension, owner: Owner) -> Result<Rc<Variant>> {
        Ok(Rc::new(match it {
            ast::Extension::Declare(declaration) => self.variant(env, declaration, owner, None)?,
            ast::Extension::Rebind(name, path) => {
                let place = self.place(env, &path.modules)?;
                let Some(Entry::Constructor(original)) =
                    self.find(&place, Namespace::Constructor, &path.last.name)
                else {
                    return Err(self.unbound(&place, Namespace::Constructor, &path.last));
                };
                if !self.types.same_head(original.result, owner.result) {
                    return Err(
                        Problem::WrongRebinding(original.result, owner.result).at(path.span())
                    );
                }
                Variant { name: name.name.clone(), span: name.span, ..(*original).clone() }
            }
        }))
    }

    pub fn declare_external(&mut self, env: &Env, external: &ast::External) -> Result<Value> {
        let (scheme, span) = (self.written_scheme(env, &external.ty)?, external.name.span);
        let results = std::iter::successors(Some(&external.ty), |ty| match &ty.kind {
            TypeKind::Arrow(_, _, result) => Some(result),
            _ => None,
        });
        let arity = results.count() - 1;
        if arity == 0 && !external.symbol.starts_with('%') {
            return Err(Problem::ExternalIsNoFunction.at(external.ty.span));
        }
        let has = |attribute: &str| external.attributes.iter().any(|name| name == attribute);
        let purity = match (has("pure"), has("reads")) {
            (true, _) => Purity::Pure,
            (_, true) => Purity::Reads,
            _ => Purity::Impure,
        };
        let declared = Rc::new(External { symbol: external.symbol.clone(), arity, purity, span });
        if self.should_warn(span) && !declared.symbol.starts_with('%') {
            self.externals.push(declared.clone());
        }
        Ok(Value { target: Target::External(declared), scheme: Some(scheme), span })
    }
}

fn written_variance(parameter: &ast::TypeParameter) -> Variance {
    match parameter.variance {
        Some(ast::Variance::Covariant) => Variance::COVARIANT,
        Some(ast::Variance::Contravariant) => Variance::CONTRAVARIANT,
        None => Variance::INVARIANT,
    }
}

pub fn check_distinct<'a>(
    names: impl Iterator<Item = &'a Ident>,
    what: &'static str,
) -> Result<()> {
    let mut seen = FxHashMap::default();
    for Ident { name, span } in names {
        if let Some(first) = seen.insert(name, *span) {
            return Err(Problem::Duplicate { what, name: name.clone(), first }.at(*span));
        }
    }
    Ok(())
}
