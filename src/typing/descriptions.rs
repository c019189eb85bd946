//! Constructors and records as expressions and patterns use them.

use super::checker::Checker;
use super::declared::*;
use super::env::{Entry, Namespace};
use super::signatures::Meaning;
use super::types::{GENERIC, Path, PathKind, Shape, Type};
use super::variance::Variance;
use crate::source::{Name, Span};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A constructor of a variant or of an extensible type.
pub struct Variant {
    pub name: Name,
    pub span: Span,
    pub result: Type,
    /// An inline record is one argument.
    pub arguments: Vec<Type>,
    /// The variables of the arguments that the result does not mention.
    pub existentials: Vec<Type>,
    pub inline_record: Option<Path>,
    pub is_gadt: bool,
    pub is_private: bool,
    pub source: VariantSource,
}

#[derive(Clone, Copy)]
pub enum VariantSource {
    Declared(Path, usize),
    Extension(Path),
}

pub struct Record {
    pub path: Path,
    pub result: Type,
    pub fields: Rc<[FieldDeclaration]>,
    pub is_private: bool,
    pub is_inline: bool,
    /// Whether only the library can see its fields.
    pub is_hidden: bool,
    pub(super) positions: Positions,
}

pub type Variants = Rc<[Rc<Variant>]>;
type Positions = FxHashMap<Name, usize>;

/// What has been worked out from the declaration of each path.
#[derive(Default)]
pub struct Descriptions {
    variants: FxHashMap<Path, (Variants, Positions)>,
    extensions: FxHashMap<Path, Rc<Variant>>,
    records: FxHashMap<Path, Rc<Record>>,
    inline_records: FxHashMap<Path, Rc<TypeDeclaration>>,
}

impl Descriptions {
    pub fn forget(&mut self, path: Path) {
        self.variants.remove(&path);
        self.extensions.remove(&path);
        self.records.remove(&path);
    }
}

fn positions<'n>(names: impl Iterator<Item = &'n Name>) -> Positions {
    names.cloned().zip(0..).collect()
}

impl Checker<'_> {
    fn generic_type(&mut self, path: Path, parameters: &[Type]) -> Type {
        self.types.add(Shape::Named(path, parameters.into()), GENERIC)
    }

    /// The constructors of the type at `path`, if it is a variant.
    pub fn variants_of(&mut self, path: Path) -> Variants {
        if let Some((variants, _)) = self.descriptions.variants.get(&path) {
            return variants.clone();
        }
        let Some(declaration) = self.type_declaration(path) else { return Rc::new([]) };
        let Kind::Variant(constructors) = &declaration.kind else { return Rc::new([]) };
        let built = self.generic_type(path, &declaration.parameters);
        let describe = |(position, constructor)| {
            let source = VariantSource::Declared(path, position);
            self.describe(constructor, built, declaration.is_private, source)
        };
        let variants: Rc<[_]> = constructors.iter().enumerate().map(describe).collect();
        let positions = positions(constructors.iter().map(|it| &it.name));
        self.descriptions.variants.insert(path, (variants.clone(), positions));
        variants
    }

    /// The constructor of this name, among those of the variant at `path`.
    pub fn variant_named(&mut self, path: Path, name: &Name) -> Option<Rc<Variant>> {
        let variants = self.variants_of(path);
        let (_, positions) = &self.descriptions.variants[&path];
        positions.get(name).map(|&position| variants[position].clone())
    }

    pub fn extension_of(&mut self, path: Path) -> Option<Rc<Variant>> {
        if let Some(variant) = self.descriptions.extensions.get(&path) {
            return Some(variant.clone());
        }
        let Meaning::Extension(extension) = self.meaning(Namespace::Constructor, path)? else {
            return None;
        };
        let built = self.generic_type(extension.extended, &extension.parameters);
        let source = VariantSource::Extension(path);
        let variant = self.describe(&extension.constructor, built, extension.is_private, source);
        self.descriptions.extensions.insert(path, variant.clone());
        Some(variant)
    }

    pub fn variant_of(&mut self, entry: &Entry) -> Rc<Variant> {
        let variant = match *entry {
            Entry::Constructor(path, position) => self.variants_of(path).get(position).cloned(),
            Entry::Extension(path) => self.extension_of(path),
            _ => None,
        };
        variant.expect("the entry is a constructor")
    }

    fn describe(
        &mut self,
        constructor: &ConstructorDeclaration,
        built: Type,
        is_private: bool,
        source: VariantSource,
    ) -> Rc<Variant> {
        let (result, mut arguments) =
            (constructor.result.unwrap_or(built), constructor.arguments.types());
        let mut existentials = Vec::new();
        if constructor.result.is_some() {
            let shown = self.types.free_variables(&[result]);
            existentials = self.types.free_variables(&arguments);
            existentials.retain(|variable| !shown.contains(variable));
        }
        let mut inline_record = None;
        if let Arguments::Record(fields) = &constructor.arguments {
            let owner = match constructor.result {
                Some(_) => self.without_open_rows(result),
                None => result,
            };
            let (path, ty) =
                self.declare_inline_record(fields, owner, constructor.span, is_private, source);
            (inline_record, arguments) = (Some(path), vec![ty]);
        }
        let (name, span, is_gadt) =
            (constructor.name.clone(), constructor.span, constructor.result.is_some());
        Rc::new(Variant {
            name,
            span,
            result,
            arguments,
            existentials,
            inline_record,
            is_gadt,
            is_private,
            source,
        })
    }

    /// An inline record's type mentions its owner's, to say how it is stored. An index such as
    /// ``[> `A ]`` has no say in that, and would make two records differ that OCaml finds equal.
    fn without_open_rows(&mut self, owner: Type) -> Type {
        let Some(path) = self.types.head(owner) else { return owner };
        let mut indices = self.types.parts(owner).to_vec();
        for index in &mut indices {
            if matches!(self.types.shape(self.types.resolve(*index)), Shape::Variant(_)) {
                let unit = self.predefined_path("unit");
                *index = self.generic_type(unit, &[]);
            }
        }
        self.generic_type(path, &indices)
    }

    fn declare_inline_record(
        &mut self,
        fields: &Rc<[FieldDeclaration]>,
        result: Type,
        span: Span,
        is_private: bool,
        source: VariantSource,
    ) -> (Path, Type) {
        let path = self.types.path(match source {
            VariantSource::Declared(owner, position) => PathKind::Inline(owner, Some(position)),
            VariantSource::Extension(owner) => PathKind::Inline(owner, None),
        });
        let field_types: Vec<Type> = fields.iter().map(|field| field.ty).collect();
        let parameters = [vec![result], self.types.free_variables(&field_types)].concat();
        let ty = self.generic_type(path, &parameters);
        let declaration = TypeDeclaration {
            kind: Kind::Record(fields.clone()),
            variance: vec![Variance::INVARIANT; parameters.len()],
            is_private,
            ..TypeDeclaration::opaque(self.types.global_id(""), parameters, Some(span))
        };
        self.descriptions.inline_records.insert(path, Rc::new(declaration));
        self.descriptions.records.remove(&path);
        (path, ty)
    }

    /// The constructor that has the inline record at `path`.
    pub fn owner_of_inline_record(&mut self, path: Path) -> Option<Rc<Variant>> {
        match *self.types.path_kind(path) {
            PathKind::Inline(owner, Some(position)) => {
                self.variants_of(owner).get(position).cloned()
            }
            PathKind::Inline(owner, None) => self.extension_of(owner),
            _ => None,
        }
    }

    pub fn inline_declaration(&mut self, path: Path) -> Option<Rc<TypeDeclaration>> {
        self.owner_of_inline_record(path)?;
        self.descriptions.inline_records.get(&path).cloned()
    }

    pub fn is_inline_record(&self, ty: Type) -> bool {
        self.types
            .head(ty)
            .is_some_and(|path| matches!(self.types.path_kind(path), PathKind::Inline(..)))
    }

    pub fn record_of(&mut self, path: Path) -> Option<Rc<Record>> {
        if let Some(record) = self.descriptions.records.get(&path) {
            return Some(record.clone());
        }
        let declaration = self.type_declaration(path)?;
        let Kind::Record(fields) = declaration.kind.clone() else { return None };
        let result = self.generic_type(path, &declaration.parameters);
        let (is_private, is_inline) = (declaration.is_private, self.is_inline_record(result));
        let positions = positions(fields.iter().map(|field| &field.name));
        let is_hidden = declaration.hides_fields;
        let record =
            Rc::new(Record { path, result, fields, is_private, is_inline, is_hidden, positions });
        self.descriptions.records.insert(path, record.clone());
        Some(record)
    }

    /// The type that the variant or record at `path` repeats, through any number of re-exports.
    pub fn original_type(&mut self, mut path: Path) -> Path {
        while let Some(manifest) = self.type_declaration(path).and_then(|it| it.manifest)
            && let Some(next) = self.types.head(manifest).filter(|&next| next != path)
        {
            path = next;
        }
        self.normalise_type_path(path)
    }
}
