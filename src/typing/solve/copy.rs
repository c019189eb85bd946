//! Copies of types: the instance of a scheme at each use, and the renaming of paths.
//!
//! An instance copies only the generic nodes, and each of them once. Here `'w` is not generic:
//!
//! ```text
//! 'a -> 'a * 'w list      =>      'b -> 'b * 'w list      (the very same node for `'w list`)
//! ```

use super::{Clash, SELF_MARKER};
use crate::typing::checker::Checker;
use crate::typing::env::Namespace;
use crate::typing::signatures::ROW_SUFFIX;
use crate::typing::types::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// One copy in progress. The types that it copies share whatever their originals share.
pub struct Copier {
    mode: Mode,
    /// The level of the new nodes.
    level: Level,
    copies: FxHashMap<Type, Type>,
    /// The copy of each variant, by the end of its row. Variants that end alike are one type.
    variants: FxHashMap<Type, Type>,
    pub keeps_names: bool,
}

enum Mode {
    /// Generic nodes are copied, and the others shared.
    Instance,
    /// All but variables are copied.
    Duplicate,
    /// Generic nodes are copied, and the others forgotten, unless they are among these, which
    /// mention a universal variable. So is the upper bound of each variant.
    Outline(FxHashSet<Type>),
}

/// What a path is replaced with.
pub enum Renamed {
    Path(Path),
    /// The parameters and the body of a type.
    Function(Vec<Type>, Type),
}

type Renaming<'a> = dyn FnMut(&mut Types, Namespace, Path) -> Renamed + 'a;

impl Copier {
    fn new(mode: Mode, level: Level) -> Self {
        let (copies, variants) = Default::default();
        Self { mode, level, copies, variants, keeps_names: false }
    }

    pub fn instance(level: Level) -> Self {
        Self::new(Mode::Instance, level)
    }

    pub fn duplicate() -> Self {
        Self::new(Mode::Duplicate, GENERIC)
    }

    /// Makes `by` the copy of the representative `node`.
    pub fn replace(&mut self, node: Type, by: Type) {
        self.copies.insert(node, by);
    }

    pub fn has_copied(&self, node: Type) -> bool {
        self.copies.contains_key(&node)
    }
}

impl Types {
    pub fn copy(&mut self, copier: &mut Copier, ty: Type) -> Type {
        self.copy_renaming(copier, ty, &mut |_, _, path| Renamed::Path(path))
    }

    pub fn copy_renaming(&mut self, copier: &mut Copier, ty: Type, rename: &mut Renaming) -> Type {
        let (written, ty) = (ty, self.resolve(ty));
        if let Some(&copy) = copier.copies.get(&ty) {
            return copy;
        }
        let is_generic = self.level(ty) == GENERIC;
        // What is shared keeps its links, since they say where the type was inferred.
        match (&copier.mode, self.shape(ty)) {
            (Mode::Instance, _) if !is_generic => return written,
            (Mode::Duplicate, Shape::Variable(_) | Shape::Universal(_)) => return written,
            (Mode::Duplicate, Shape::Method(name, ..)) if name == SELF_MARKER && !is_generic => {
                return written;
            }
            (Mode::Outline(kept), _) if !is_generic && !kept.contains(&ty) => {
                return self.variable(copier.level);
            }
            _ => {}
        }
        let copy = self.add_like(written, copier.level);
        copier.copies.insert(ty, copy);
        let shape = match self.shape(ty).clone() {
            _ if matches!(copier.mode, Mode::Duplicate)
                && let Some(named) = self.private_row_by_name(ty) =>
            {
                named.map(|part| self.copy_renaming(copier, part, rename))
            }
            Shape::Variable(name) => Shape::Variable(name.filter(|_| copier.keeps_names)),
            Shape::Variant(_) => {
                let row = self.row(ty);
                if let Some(&earlier) = copier.variants.get(&row.more) {
                    self.link(copy, earlier);
                    return earlier;
                }
                copier.variants.insert(row.more, copy);
                Shape::Variant(Rc::new(self.copy_row(copier, ty, row, rename)))
            }
            shape => shape.map(|part| self.copy_renaming(copier, part, rename)),
        };
        self.set_shape(copy, shape);
        if let Mode::Duplicate = copier.mode {
            self.rename_head(copy, rename);
        }
        copy
    }

    /// A row that ends in `M.t#row` is `M.t`, which is still there when `M` is replaced.
    fn private_row_by_name(&mut self, ty: Type) -> Option<Shape> {
        let end = self.row_end(ty)?;
        let Shape::Named(path, arguments) = self.shape(end).clone() else { return None };
        let PathKind::Dot(module, name) = self.path_kind(path).clone() else { return None };
        Some(Shape::Named(self.dot(module, &name.strip_suffix(ROW_SUFFIX)?.into()), arguments))
    }

    fn copy_row(
        &mut self,
        copier: &mut Copier,
        ty: Type,
        mut row: Row,
        rename: &mut Renaming,
    ) -> Row {
        let is_generic = self.level(row.more) == GENERIC;
        let is_named = self.head(row.more).is_some();
        let is_apart = match &copier.mode {
            Mode::Instance => is_generic,
            Mode::Duplicate => is_generic || is_named || row.is_static(),
            Mode::Outline(_) => true,
        };
        let more = match (copier.copies.get(&row.more), self.shape(row.more).clone()) {
            (Some(&copy), _) => copy,
            (None, Shape::Variable(_) | Shape::Universal(_)) if !is_apart => row.more,
            (None, Shape::Universal(_)) if matches!(copier.mode, Mode::Duplicate) => row.more,
            (None, shape @ (Shape::Variable(_) | Shape::Universal(_))) => {
                let copy = self.add(shape, copier.level);
                copier.copies.insert(row.more, copy);
                copy
            }
            _ => self.copy_renaming(copier, row.more, rename),
        };
        if let (Some(_), None, Mode::Instance) = (self.head(more), row.fixed, &copier.mode) {
            row.fixed = Some(Fixed::Reified);
        }
        if matches!(&copier.mode, Mode::Outline(kept) if !kept.contains(&ty))
            && row.is_closed
            && row.fixed.is_none()
            && !row.is_static()
        {
            row.tags.retain(|(_, tag)| !matches!(tag, Tag::Possible(_)));
            row = Row::new(row.tags, row.more, false);
        }
        let copy_part = |types: &mut Self, part| types.copy_renaming(copier, part, rename);
        self.rebuild_row(row, more, is_apart, copy_part)
    }

    /// `row` with a new end and new parts. If it `is_apart`, its tags are decided on their own.
    pub(super) fn rebuild_row(
        &mut self,
        mut row: Row,
        more: Type,
        is_apart: bool,
        mut copy: impl FnMut(&mut Self, Type) -> Type,
    ) -> Row {
        self.fuel.spend(fuel::NODE * row.tags.len());
        row.more = more;
        for (_, tag) in &mut row.tags {
            tag.arguments_mut().iter_mut().for_each(|part| *part = copy(self, *part));
            if is_apart && let Tag::Possible(possible) = tag {
                let is_matched = possible.is_matched || row.fixed.is_some();
                *tag =
                    self.possible_tag(possible.is_constant, possible.arguments.clone(), is_matched);
            }
        }
        if let Some(name) = &mut row.name {
            Rc::make_mut(name).arguments.iter_mut().for_each(|part| *part = copy(self, *part));
        }
        row
    }

    /// Renames the path that the new node `ty` itself has.
    fn rename_head(&mut self, ty: Type, rename: &mut Renaming) {
        let mut rename_name = |types: &mut Self, name: &Abbreviation| {
            let Renamed::Path(path) = rename(types, Namespace::Type, name.path) else {
                return None;
            };
            Some(Rc::new(Abbreviation { path, arguments: name.arguments.clone() }))
        };
        let shape = match self.shape(ty).clone() {
            Shape::Object(methods, Some(name)) => Shape::Object(methods, rename_name(self, &name)),
            Shape::Variant(row) if row.name.is_some() => {
                let name = row.name.as_ref().and_then(|name| rename_name(self, name));
                Shape::Variant(Rc::new(Row { name, ..Rc::unwrap_or_clone(row) }))
            }
            Shape::Package(package) => match rename(self, Namespace::ModuleType, package.path) {
                Renamed::Path(path) => {
                    Shape::Package(Rc::new(Package { path, ..Rc::unwrap_or_clone(package) }))
                }
                Renamed::Function(..) => return,
            },
            Shape::Named(path, arguments) => match rename(self, Namespace::Type, path) {
                Renamed::Path(path) => Shape::Named(path, arguments),
                Renamed::Function(parameters, body) => {
                    let mut copier = Copier::instance(GENERIC);
                    for (&parameter, argument) in parameters.iter().zip(arguments) {
                        copier.replace(self.resolve(parameter), argument);
                    }
                    let body = self.copy(&mut copier, body);
                    return self.link(ty, body);
                }
            },
            _ => return,
        };
        self.set_shape(ty, shape);
    }
}

impl Checker<'_> {
    pub fn instance(&mut self, scheme: Type) -> Type {
        if self.types.level(scheme) != GENERIC {
            return scheme;
        }
        self.types.copy(&mut Copier::instance(self.context.level), scheme)
    }

    /// Instances that share their variables.
    pub fn instances(&mut self, schemes: &[Type]) -> Vec<Type> {
        let mut copier = Copier::instance(self.context.level);
        schemes.iter().map(|&scheme| self.types.copy(&mut copier, scheme)).collect()
    }

    pub fn generic_instance(&mut self, scheme: Type) -> Type {
        self.types.copy(&mut Copier::instance(GENERIC), scheme)
    }

    /// `ty` with generic structure, and the same variables.
    pub fn duplicate(&mut self, ty: Type) -> Type {
        self.types.copy(&mut Copier::duplicate(), ty)
    }

    /// An instance of the generic part of `scheme`, whose variants have no upper bounds.
    pub fn outline(&mut self, scheme: Type) -> Type {
        let kept = self.types.holders_of_universals(scheme);
        self.types.copy(&mut Copier::new(Mode::Outline(kept), self.context.level), scheme)
    }

    /// `body`, with `arguments` in place of `parameters`.
    pub fn apply(
        &mut self,
        parameters: &[Type],
        body: Type,
        arguments: &[Type],
    ) -> Result<Type, Clash> {
        self.substitute(&mut Copier::instance(GENERIC), parameters, body, arguments)
    }

    pub fn substitute(
        &mut self,
        copier: &mut Copier,
        parameters: &[Type],
        body: Type,
        arguments: &[Type],
    ) -> Result<Type, Clash> {
        let (body, constraints) = self.copy_body(copier, parameters, body, arguments);
        constraints
            .into_iter()
            .try_for_each(|(form, argument)| self.unify_apart(form, argument))?;
        Ok(body)
    }

    /// `body` with the `arguments` in it, and each one that must yet take the form of its parameter.
    pub(super) fn copy_body(
        &mut self,
        copier: &mut Copier,
        parameters: &[Type],
        body: Type,
        arguments: &[Type],
    ) -> (Type, Vec<(Type, Type)>) {
        let mut constraints = Vec::new();
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            let parameter = self.types.resolve(parameter);
            let is_plain =
                self.types.is_variable(parameter) && self.types.level(parameter) == GENERIC;
            if is_plain && !copier.has_copied(parameter) {
                copier.replace(parameter, argument);
            } else {
                constraints.push((parameter, argument));
            }
        }
        constraints.iter_mut().for_each(|(form, _)| *form = self.types.copy(copier, *form));
        (self.types.copy(copier, body), constraints)
    }
}
