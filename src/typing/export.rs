//! From the checker's types, paths and declarations to those of the core.
//!
//! A type keeps its index, so the tree is built with the checker's types in it, and each is given
//! its form only at the end, when the last weak variable has been solved.

use super::checker::{Checker, qualify};
use super::declared::{Arguments, FieldDeclaration, Kind, TypeDeclaration};
use super::descriptions::{Record, Variant, VariantSource};
use super::env::Namespace;
use super::signatures::Meaning;
use super::solve::Copier;
use super::types::{GENERIC, GROUND, Id, Path, PathKind, Shape, Storage, Type, hash_of_name};
use crate::core::{self, Constructor, ConstructorId, DeclarationId, Definition, Field, Form};
use crate::core::{ModuleId, ModulePath, Origin, Packing, Primitive};
use crate::source::Name;
use index_vec::{Idx, IndexVec};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Default)]
pub struct Exporter {
    /// Its forms are empty until the end.
    core: core::Types,
    module_names: IndexVec<ModuleId, Name>,
    modules: FxHashMap<Id, ModuleId>,
    declarations: FxHashMap<Id, DeclarationId>,
    /// The constructors of each variant or record that has been used.
    constructors: FxHashMap<Path, Rc<[ConstructorId]>>,
    extensions: FxHashMap<Path, ConstructorId>,
    tags: FxHashMap<(Name, bool), ConstructorId>,
}

impl Checker<'_> {
    /// The declarations and constructors so far.
    pub fn core_types(&self) -> &core::Types {
        &self.exporter.core
    }

    /// Whether it is there only to hold what an `open` or an `include` brings in.
    pub fn is_unnamed(&self, module: ModuleId) -> bool {
        self.exporter.module_names[module].is_empty()
    }

    pub fn core_module(&mut self, id: Id) -> ModuleId {
        let Exporter { modules, module_names, .. } = &mut self.exporter;
        *modules.entry(id).or_insert_with(|| module_names.push(self.types.ids[id].name.clone()))
    }

    /// The module that has what `path` names, and its name there.
    fn as_member(&self, path: Path) -> Option<(Path, Name)> {
        match self.types.path_kind(path) {
            PathKind::Dot(module, name) => Some((*module, name.clone())),
            PathKind::Id(id) => match self.types.ids[*id].storage {
                Storage::MemberOf(module) => Some((module, self.types.ids[*id].name.clone())),
                _ => None,
            },
            PathKind::Apply(..) | PathKind::Inline(..) => None,
        }
    }

    pub fn core_module_path(&mut self, path: Path) -> Rc<ModulePath> {
        Rc::new(match (self.as_member(path), self.types.path_kind(path).clone()) {
            (Some((module, name)), _) => ModulePath::Member(self.core_module_path(module), name),
            (None, PathKind::Apply(functor, argument)) => {
                ModulePath::Apply(self.core_module_path(functor), self.core_module_path(argument))
            }
            (None, PathKind::Id(id)) => ModulePath::Local(self.core_module(id)),
            (None, _) => unreachable!("an inline record is no module"),
        })
    }

    fn core_member(&mut self, path: Path) -> Option<(Rc<ModulePath>, Name)> {
        let (module, name) = self.as_member(path)?;
        let module = self.normalise_module(module);
        Some((self.core_module_path(module), name))
    }

    /// Absent for a type that no statement declares.
    pub fn core_type_path(&mut self, path: Path) -> Option<core::Path<DeclarationId>> {
        match self.core_member(path) {
            Some((module, name)) => Some(core::Path::Member(module, name)),
            None => {
                let declared = self.exporter.declarations.get(&self.types.path_id(path)?)?;
                Some(core::Path::Local(*declared))
            }
        }
    }

    pub fn set_primitive(&mut self, id: Id, primitive: Primitive) {
        let declaration = self.core_declaration(id);
        self.exporter.core.declarations[declaration].definition = Definition::Primitive(primitive);
    }

    /// The declaration of the type `id`, which must have its final meaning.
    pub fn core_declaration(&mut self, id: Id) -> DeclarationId {
        if let Some(&known) = self.exporter.declarations.get(&id) {
            return known;
        }
        let path = self.types.id_path(id);
        let declared = self.type_declaration(path).expect("it is a type");
        let exported =
            self.add_declaration(&self.types.ids[id].name.clone(), &declared, declared.manifest);
        self.exporter.declarations.insert(id, exported);
        exported
    }

    fn add_declaration(
        &mut self,
        name: &Name,
        declared: &TypeDeclaration,
        manifest: Option<Type>,
    ) -> DeclarationId {
        let id = self.exporter.core.declarations.next_idx();
        let packing = declared.packing;
        let add = |this: &mut Self, name: &Name, position, fields| {
            let (name, origin) = (name.clone(), Origin::Declared(id, position));
            this.exporter.core.constructors.push(Constructor { name, origin, fields, packing })
        };
        let definition = match (manifest, &declared.kind) {
            (Some(manifest), _) => Definition::Same(manifest),
            (None, Kind::Abstract) => Definition::Abstract,
            (None, Kind::Extensible) => Definition::Extensible,
            (None, Kind::Record(fields)) => {
                Definition::Record(add(self, name, 0, named_fields(fields)))
            }
            (None, Kind::Variant(constructors)) => {
                let mut cases = Vec::with_capacity(constructors.len());
                for (position, constructor) in constructors.iter().enumerate() {
                    let mut fields = fields_of(&constructor.arguments);
                    if let Some(result) = constructor.result {
                        self.use_parameters(&mut fields, result, &declared.parameters);
                    }
                    cases.push(add(self, &constructor.name, position, fields));
                }
                Definition::Variant(cases)
            }
        };
        let (name, parameters) = (name.clone(), declared.parameters.clone());
        self.exporter.core.declarations.push(core::Declaration { name, parameters, definition })
    }

    /// Gives a GADT's constructor the parameter wherever its `result` has a plain variable.
    fn use_parameters(&mut self, fields: &mut [Field], result: Type, parameters: &[Type]) {
        let mut copier = Copier::instance(GENERIC);
        for (index, &parameter) in self.types.parts(result).into_iter().zip(parameters) {
            let index = self.types.resolve(index);
            if self.types.is_variable(index) && !copier.has_copied(index) {
                copier.replace(index, parameter);
            }
        }
        fields.iter_mut().for_each(|field| field.ty = self.types.copy(&mut copier, field.ty));
    }

    /// The constructors of the variant or record at `path`, as it was first written.
    fn core_constructors(&mut self, path: Path) -> Rc<[ConstructorId]> {
        if let Some(known) = self.exporter.constructors.get(&path) {
            return known.clone();
        }
        let own = self.type_declaration(path).expect("it is a variant or a record");
        let original = self.original_type(path);
        let written =
            self.type_declaration(original).filter(|it| !it.is_abstract()).unwrap_or(own.clone());
        let mut id = self.core_declaration(written.original);
        if let Definition::Same(_) | Definition::Abstract =
            self.exporter.core.declarations[id].definition
        {
            // A signature hides where the constructors come from, so a copy must do.
            id = self.add_declaration(&self.types.path_name(path).clone(), &own, None);
        }
        let constructors: Rc<[_]> =
            self.exporter.core.declarations[id].definition.constructors().into();
        self.exporter.constructors.insert(path, constructors.clone());
        constructors
    }

    pub fn variant_id(&mut self, variant: &Variant) -> ConstructorId {
        match variant.source {
            VariantSource::Declared(path, position) => self.core_constructors(path)[position],
            VariantSource::Extension(path) => self.core_extension(path),
        }
    }

    pub fn record_id(&mut self, record: &Record) -> ConstructorId {
        match self.owner_of_inline_record(record.path) {
            Some(variant) => self.variant_id(&variant),
            None => self.core_constructors(record.path)[0],
        }
    }

    pub fn tag_id(&mut self, name: &Name, has_argument: bool) -> ConstructorId {
        let Exporter { tags, core, .. } = &mut self.exporter;
        *tags.entry((name.clone(), has_argument)).or_insert_with(|| {
            let field = || Field { name: None, ty: self.types.variable(GENERIC), mutable: false };
            let fields = has_argument.then(field).into_iter().collect();
            let (name, origin) = (name.clone(), Origin::Tag(hash_of_name(name)));
            core.constructors.push(Constructor { name, origin, fields, packing: Packing::Block })
        })
    }

    pub fn tag_name(&self, tag: ConstructorId) -> Name {
        self.exporter.core.constructors[tag].name.clone()
    }

    /// An extension that is declared here takes its name from the context of the first call.
    pub fn core_extension(&mut self, path: Path) -> ConstructorId {
        if let Some(&known) = self.exporter.extensions.get(&path) {
            return known;
        }
        let Some(Meaning::Extension(extension)) = self.meaning(Namespace::Constructor, path) else {
            unreachable!("it is an extension")
        };
        let name = self.types.path_name(path).clone();
        let (name, origin) = match self.core_member(path) {
            Some((module, name)) => (name.clone(), Origin::Member(module, name)),
            None => (
                qualify(self.context.runtime_path.as_deref().unwrap_or(""), &name),
                Origin::Extension,
            ),
        };
        let fields = fields_of(&extension.constructor.arguments);
        let id = self.exporter.core.constructors.push(Constructor {
            name,
            origin,
            fields,
            packing: Packing::Block,
        });
        self.exporter.extensions.insert(path, id);
        id
    }

    pub fn rebind_extension(&mut self, id: Id, original: Path) {
        let (path, constructor) = (self.types.id_path(id), self.core_extension(original));
        self.exporter.extensions.insert(path, constructor);
    }

    /// The declaration of an extension that the core has.
    pub fn extension_behind(&mut self, constructor: ConstructorId) -> Option<Rc<Variant>> {
        let paths = self.exporter.extensions.iter().filter(|(_, it)| **it == constructor);
        self.extension_of(*paths.map(|(path, _)| path).min()?)
    }

    /// Adds the types, variables and modules that `program` lacks. A weak variable that is solved
    /// after it has been added stays a variable there, and so is uniform.
    pub fn export_types(&mut self, program: &mut core::Program) {
        fn catch_up<I: Idx, T: Clone>(copy: &mut IndexVec<I, T>, original: &IndexVec<I, T>) {
            copy.extend(original.raw[copy.len()..].iter().cloned());
        }

        let (forms, mut paths) = (&mut program.types.forms, FxHashMap::default());
        let known = forms.len();
        while forms.len() < self.types.count() {
            forms.push(self.form(forms.next_idx(), &mut paths));
        }
        let mut progress = IndexVec::from_vec(vec![Progress::Done; known]);
        progress.resize(forms.len(), Progress::Unseen);
        let mut cut = Vec::new();
        for ty in known..forms.len() {
            cut_cycles(Type::new(ty), forms, &mut progress, &mut cut);
        }
        for ty in cut {
            if let Shape::Variant(_) = self.peek_shape(ty) {
                forms[ty] = Form::Tags;
            }
        }
        catch_up(&mut program.types.declarations, &self.exporter.core.declarations);
        catch_up(&mut program.types.constructors, &self.exporter.core.constructors);
        catch_up(&mut program.modules, &self.exporter.module_names);
        catch_up(&mut program.variables, &self.variables);
        for (variable, ty) in std::mem::take(&mut self.stored_types) {
            program.variables[variable].ty = ty;
        }
    }

    fn form(
        &mut self,
        ty: Type,
        paths: &mut FxHashMap<Path, Option<core::Path<DeclarationId>>>,
    ) -> Form {
        let (shape, link) = self.types.unresolved(ty);
        // Two types that only an equation made equal are stored each in its own way.
        let is_natural = !matches!(shape, Shape::Variable(_)) && self.types.own_scope(ty) > GROUND;
        match (shape, link.filter(|_| !is_natural)) {
            (_, Some(target)) => Form::Link(target),
            (Shape::Variable(_) | Shape::Universal(_), _) => Form::Variable,
            (Shape::Arrow(_, [parameter, result]), _) => Form::Arrow(*parameter, *result),
            (Shape::Tuple(parts), _) => Form::Tuple(parts[..].into()),
            (Shape::Poly(body, _), _) => Form::Link(*body),
            (Shape::Named(path, arguments), _) => {
                let (path, arguments) = (*path, Rc::<[Type]>::from(&arguments[..]));
                match *self.types.path_kind(path) {
                    PathKind::Inline(..) => return Form::Link(arguments[0]),
                    PathKind::Id(id)
                        if let Storage::Variable(variable) = self.types.ids[id].storage =>
                    {
                        return Form::Link(variable);
                    }
                    _ => {}
                }
                let path = paths.entry(path).or_insert_with(|| self.core_type_path(path)).clone();
                path.map_or(Form::Uniform, |path| Form::Named(path, arguments))
            }
            (Shape::Variant(_), _) => Form::Tags,
            _ => Form::Uniform,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unseen,
    Started,
    Done,
}

/// A type can be its own argument, as in `'a t as 'a`, if `t` stands for an object or a variant.
fn cut_cycles(
    ty: Type,
    forms: &mut IndexVec<Type, Form>,
    progress: &mut IndexVec<Type, Progress>,
    cut: &mut Vec<Type>,
) {
    match progress[ty] {
        Progress::Done => return,
        Progress::Started => {
            forms[ty] = Form::Uniform;
            return cut.push(ty);
        }
        Progress::Unseen => progress[ty] = Progress::Started,
    }
    let mut visit = |parts: &[Type], forms: &mut _| {
        parts.iter().for_each(|&part| cut_cycles(part, forms, progress, cut))
    };
    match forms[ty].clone() {
        Form::Link(target) => visit(&[target], forms),
        Form::Arrow(parameter, result) => visit(&[parameter, result], forms),
        Form::Tuple(parts) | Form::Named(_, parts) => visit(&parts, forms),
        Form::Variable | Form::Tags | Form::Uniform => {}
    }
    progress[ty] = Progress::Done;
}

fn named_fields(fields: &[FieldDeclaration]) -> Vec<Field> {
    fields
        .iter()
        .map(|it| Field { name: Some(it.name.clone()), ty: it.ty, mutable: it.is_mutable })
        .collect()
}

fn fields_of(arguments: &Arguments) -> Vec<Field> {
    match arguments {
        Arguments::Tuple(types) => {
            types.iter().map(|&ty| Field { name: None, ty, mutable: false }).collect()
        }
        Arguments::Record(fields) => named_fields(fields),
    }
}
