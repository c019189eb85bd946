//! Reads a uniform value by its type, and writes it as OCaml's toplevel does.
//!
//! ```text
//! the block {3, the block {5, 1}}  of type int list      =>     [1; 2]
//! ```
//!
//! A value is first read into a [`Tree`], which stops at a cycle and after so many nodes.

use super::literals;
use crate::core::{ConstructorId, Packing};
use crate::typing::INTERNAL_PREFIX;
use crate::typing::checker::{Checker, qualify};
use crate::typing::declared::Kind;
use crate::typing::descriptions::Variant;
use crate::typing::env::{Env, Namespace};
use crate::typing::print::layout::Text;
use crate::typing::print::tree::Tree;
use crate::typing::print::types::TypePrinter;
use crate::typing::types::{Path, Shape, Type, hash_of_name};
use indexmap::IndexSet;

/// A uniform value: a tagged int, or an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Word(pub u64);

#[derive(Clone, Copy)]
pub enum Contents<'h> {
    Int(i64),
    Float(f64),
    /// An `int32`, an `int64` or a `nativeint`.
    Boxed(i64),
    String(&'h [u8]),
    Floats(&'h [f64]),
    Block(u8, &'h [Word]),
    /// A lazy value, and its result if it has been forced.
    Lazy(Option<Word>),
    /// Its name, its declaration if that is known, and its arguments.
    Extension(&'h [u8], Option<ConstructorId>, &'h [Word]),
    Other,
}

/// The memory of the running program.
pub trait Heap {
    fn look(&self, word: Word) -> Contents<'_>;

    /// The same, for a value that is known to be an exception or another extension.
    fn look_at_extension(&self, word: Word) -> Contents<'_>;

    fn limits(&self) -> Limits;
}

/// How deep a value is printed, and how many of its nodes.
#[derive(Clone, Copy)]
pub struct Limits {
    pub depth: isize,
    pub length: isize,
}

pub struct ValuePrinter<'p, 'a> {
    checker: &'p mut Checker<'a>,
    env: &'p Env,
    heap: &'p dyn Heap,
    nodes_left: isize,
    /// The blocks that the present one lies inside.
    enclosing: IndexSet<Word>,
}

/// A part of a block. One in a block of floats has no word of its own.
#[derive(Clone, Copy)]
enum Part {
    Word(Word),
    Float(f64),
}

fn parts(contents: Contents) -> impl ExactSizeIterator<Item = Part> {
    let (words, floats) = match contents {
        Contents::Block(_, words) | Contents::Extension(_, _, words) => (words, &[][..]),
        Contents::Floats(floats) => (&[][..], floats),
        _ => Default::default(),
    };
    let part =
        |index| words.get(index).map_or_else(|| Part::Float(floats[index]), |&it| Part::Word(it));
    (0..words.len() + floats.len()).map(part)
}

fn atom(text: impl Into<String>) -> Tree {
    Tree::Atom(text.into())
}

impl<'p, 'a> ValuePrinter<'p, 'a> {
    pub fn new(checker: &'p mut Checker<'a>, env: &'p Env, heap: &'p dyn Heap) -> Self {
        Self { checker, env, heap, nodes_left: heap.limits().length, enclosing: IndexSet::new() }
    }

    pub fn print(&mut self, word: Word, ty: Type) -> Text {
        self.inner(Part::Word(word), ty, self.heap.limits().depth).text()
    }

    pub fn name_of_extension(&self, word: Word) -> Option<String> {
        let Contents::Extension(name, ..) = self.heap.look_at_extension(word) else { return None };
        Some(String::from_utf8_lossy(name).into())
    }

    fn contents(&self, part: Part) -> Contents<'p> {
        match part {
            Part::Word(word) => self.heap.look(word),
            Part::Float(value) => Contents::Float(value),
        }
    }

    /// Returns false if it is one of the enclosing blocks already.
    fn enter(&mut self, part: Part) -> bool {
        let (Part::Word(word), Contents::Block(..) | Contents::Lazy(_) | Contents::Extension(..)) =
            (part, self.contents(part))
        else {
            return true;
        };
        self.enclosing.insert(word)
    }

    fn inner(&mut self, part: Part, ty: Type, depth: isize) -> Tree {
        let outer = self.enclosing.len();
        let tree = if self.enter(part) { self.value(part, ty, depth) } else { atom("<cycle>") };
        self.enclosing.truncate(outer);
        tree
    }

    fn all(&mut self, contents: Contents, types: &[Type], depth: isize) -> Vec<Tree> {
        parts(contents).zip(types).map(|(part, &ty)| self.inner(part, ty, depth - 1)).collect()
    }

    fn value(&mut self, part: Part, ty: Type, depth: isize) -> Tree {
        self.nodes_left -= 1;
        if self.nodes_left < 0 || depth < 0 {
            return Tree::Ellipsis;
        }
        let contents = self.contents(part);
        match self.checker.types.shape(ty).clone() {
            Shape::Variable(_) | Shape::Universal(_) => atom("<poly>"),
            Shape::Arrow(..) => atom("<fun>"),
            Shape::Object(..) | Shape::Method(..) | Shape::Nil => atom("<obj>"),
            Shape::Package(_) => atom("<module>"),
            Shape::Poly(body, _) => self.value(part, body, depth),
            Shape::Tuple(types) => Tree::Tuple(self.all(contents, &types, depth)),
            Shape::Variant(_) => self.tag(contents, ty, depth).unwrap_or_else(|| atom("<variant>")),
            Shape::Named(path, arguments) => {
                let expanded = self.checker.expand(ty);
                let tree = self.predefined(part, expanded, depth);
                let tree = tree.or_else(|| self.declared(part, path, &arguments, depth));
                tree.unwrap_or_else(|| atom("<abstr>"))
            }
        }
    }

    fn predefined(&mut self, part: Part, ty: Type, depth: isize) -> Option<Tree> {
        let Shape::Named(path, arguments) = self.checker.types.shape(ty).clone() else {
            return None;
        };
        let contents = self.contents(part);
        if self.checker.type_declaration(path)?.packing == Packing::Suspension {
            let result = match contents {
                Contents::Lazy(None) => return Some(atom("<lazy>")),
                Contents::Lazy(Some(result)) => self.inner(Part::Word(result), arguments[0], depth),
                _ => self.value(part, arguments[0], depth),
            };
            return Some(Tree::Prefixed("lazy".into(), Some(result.into())));
        }
        let name = self.checker.types.path_name(path).clone();
        self.checker
            .predefined
            .ids
            .get(&name)
            .filter(|&&id| self.checker.types.path_id(path) == Some(id))?;
        let longest = self.nodes_left as usize;
        Some(match (name.as_str(), contents) {
            ("int", Contents::Int(value)) => Tree::Number(value.to_string()),
            ("int32", Contents::Boxed(value)) => Tree::Number(format!("{}l", value as i32)),
            ("int64", Contents::Boxed(value)) => Tree::Number(format!("{value}L")),
            ("nativeint", Contents::Boxed(value)) => Tree::Number(format!("{value}n")),
            ("float", Contents::Float(value)) => Tree::Number(literals::float(value)),
            ("char", Contents::Int(code)) => atom(literals::character(code as u8)),
            ("string", Contents::String(bytes)) => atom(literals::string(bytes, false, longest)),
            ("bytes", Contents::String(bytes)) => {
                Tree::Call(literals::string(bytes, true, longest))
            }
            ("list", _) => Tree::List(self.list(contents, arguments[0], depth)),
            ("array", _) => Tree::Array(self.array(contents, arguments[0], depth)),
            _ => return None,
        })
    }

    fn list(&mut self, mut cell: Contents<'p>, element: Type, depth: isize) -> Vec<Tree> {
        let mut items = Vec::new();
        while self.nodes_left >= 0 {
            let Contents::Block(_, &[head, tail]) = cell else { return items };
            items.push(self.inner(Part::Word(head), element, depth - 1));
            if !self.enter(Part::Word(tail)) {
                items.push(atom("<cycle>"));
                return items;
            }
            cell = self.heap.look(tail);
        }
        items.push(Tree::Ellipsis);
        items
    }

    fn array(&mut self, array: Contents, element: Type, depth: isize) -> Vec<Tree> {
        let (mut items, mut rest) = (Vec::new(), parts(array));
        while self.nodes_left >= 0 {
            let Some(part) = rest.next() else { return items };
            items.push(self.inner(part, element, depth - 1));
        }
        items.push(Tree::Ellipsis);
        items
    }

    fn tag(&mut self, contents: Contents, ty: Type, depth: isize) -> Option<Tree> {
        let (hash, argument) = match contents {
            Contents::Block(_, &[hash, argument]) => (self.heap.look(hash), Some(argument)),
            constant => (constant, None),
        };
        let is_named =
            |name| matches!(hash, Contents::Int(it) if it == i64::from(hash_of_name(name)));
        let row = self.checker.types.row(ty);
        let (name, tag) = row.tags.iter().find(|(name, _)| is_named(name))?;
        let argument = argument.zip(tag.arguments().first());
        let argument = argument.map(|(word, &ty)| self.inner(Part::Word(word), ty, depth - 1));
        Some(Tree::Prefixed(format!("`{name}"), argument.map(Box::new)))
    }

    fn declared(
        &mut self,
        part: Part,
        path: Path,
        arguments: &[Type],
        depth: isize,
    ) -> Option<Tree> {
        let (path, contents) = (self.public_path(path)?, self.contents(part));
        let declaration = self.checker.type_declaration(path).filter(|it| !it.hides_fields)?;
        let whole = declaration.is_unboxed().then_some(part);
        match (&declaration.kind, part) {
            (Kind::Abstract, _) => {
                let body =
                    self.checker.apply(&declaration.parameters, declaration.manifest?, arguments);
                Some(self.value(part, body.ok()?, depth))
            }
            (Kind::Record(_), _) => self.record(contents, whole, path, arguments, depth),
            (Kind::Variant(_), _) => {
                let (is_constant, number) = match contents {
                    _ if whole.is_some() => (false, 0),
                    Contents::Int(number) => (true, number as usize),
                    Contents::Block(tag, _) => (false, tag.into()),
                    _ => return None,
                };
                let variants = self.checker.variants_of(path);
                let mut alike = variants.iter().filter(|it| it.arguments.is_empty() == is_constant);
                let variant = alike.nth(number)?;
                let name = self.qualified(Namespace::Constructor, &variant.name, path);
                Some(Tree::Constructed(
                    name,
                    self.arguments(contents, whole, variant, arguments, depth)?,
                ))
            }
            (Kind::Extensible, Part::Word(word)) => self.extension(word, arguments, depth),
            (Kind::Extensible, Part::Float(_)) => None,
        }
    }

    /// Absent for a type that the library keeps to itself.
    fn public_path(&mut self, path: Path) -> Option<Path> {
        let types = &mut self.checker.types;
        match types.path_id(path).filter(|&id| types.ids[id].qualifier.contains(INTERNAL_PREFIX)) {
            Some(id) if self.checker.predefined.ids.values().any(|&it| it == id) => Some(path),
            Some(id) => {
                let public = types.id_path(*types.public_names.get(&id)?);
                (!self.checker.type_declaration(public)?.is_abstract()).then_some(public)
            }
            None => Some(path),
        }
    }

    /// `whole` is the value itself, if it is stored as its one argument.
    fn arguments(
        &mut self,
        contents: Contents,
        whole: Option<Part>,
        variant: &Variant,
        indices: &[Type],
        depth: isize,
    ) -> Option<Vec<Tree>> {
        let parameters = self.checker.types.parts(variant.result);
        let types = self.instantiate(&variant.arguments, &parameters, indices);
        Some(match (variant.inline_record, whole) {
            (Some(record), _) => {
                let arguments = self.checker.types.parts(types[0]);
                vec![self.record(contents, whole, record, &arguments, depth)?]
            }
            (None, Some(part)) => vec![self.value(part, types[0], depth - 1)],
            (None, None) => self.all(contents, &types, depth),
        })
    }

    fn record(
        &mut self,
        contents: Contents,
        whole: Option<Part>,
        path: Path,
        arguments: &[Type],
        depth: isize,
    ) -> Option<Tree> {
        let record = self.checker.record_of(path)?;
        let parameters = self.checker.types.parts(record.result);
        let declared: Vec<_> = record.fields.iter().map(|field| field.ty).collect();
        let types = self.instantiate(&declared, &parameters, arguments);
        let values = match whole {
            Some(part) => vec![self.value(part, types[0], depth - 1)],
            None => self.all(contents, &types, depth),
        };
        let mut names: Vec<_> = record.fields.iter().map(|field| field.name.to_string()).collect();
        names[0] = self.qualified(Namespace::Field, &names[0], path);
        Some(Tree::Record(names.into_iter().zip(values).collect()))
    }

    /// A GADT's index that is no plain variable may not fit, and then the variables stay unknown.
    fn instantiate(
        &mut self,
        types: &[Type],
        parameters: &[Type],
        arguments: &[Type],
    ) -> Vec<Type> {
        let (known, snapshot) = (self.checker.types.extent(), self.checker.types.snapshot());
        let apply = |&ty: &Type| self.checker.apply(parameters, ty, arguments).unwrap_or(ty);
        let instances = types.iter().map(apply).collect();
        self.checker.types.abandon(snapshot, known);
        instances
    }

    fn extension(&mut self, word: Word, indices: &[Type], depth: isize) -> Option<Tree> {
        let contents = self.heap.look_at_extension(word);
        let Contents::Extension(name, constructor, fields) = contents else { return None };
        let arguments = match constructor.and_then(|it| self.checker.extension_behind(it)) {
            Some(variant) => self.arguments(contents, None, &variant, indices, depth)?,
            None => fields.iter().map(|&field| self.untyped(field)).collect(),
        };
        Some(Tree::Constructed(String::from_utf8_lossy(name).into(), arguments))
    }

    fn untyped(&self, word: Word) -> Tree {
        match self.heap.look(word) {
            Contents::Int(value) => Tree::Number(value.to_string()),
            Contents::Float(value) => Tree::Number(literals::float(value)),
            Contents::String(bytes) => atom(literals::string(bytes, false, usize::MAX)),
            _ => atom("_"),
        }
    }

    /// The name of a constructor or a field, after its module unless it is in scope without.
    fn qualified(&mut self, namespace: Namespace, name: &str, owner: Path) -> String {
        let in_scope =
            self.checker.find(self.env, namespace, &name.into()).and_then(|it| it.path());
        let original = self.checker.original_type(owner);
        let name = if name == "::" { "(::)" } else { name };
        if in_scope.is_some_and(|it| self.checker.original_type(it) == original) {
            return name.into();
        }
        let owner = TypePrinter::for_messages().path(&self.checker.types, owner);
        qualify(owner.rsplit_once('.').map_or("", |(module, _)| module), name).into()
    }
}
