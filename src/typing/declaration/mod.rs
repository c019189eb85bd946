//! Declarations of types, extensions and externals, which structures and signatures share.
//!
//! The types of a recursive group are defined in three steps. While they are read, each is a
//! placeholder. Then they are checked for cycles. Last, the properties of each, such as variance,
//! are worked out from those of the others until nothing changes.

mod calling;
mod cycles;
mod definition;
mod extensions;
mod externals;
mod inclusion;
mod properties;
mod representation;
mod stand_ins;
mod variances;
mod with_type;

pub use definition::is_private_row;
pub use externals::Convention;

use super::checker::Checker;
use super::declared::{Kind, TypeDeclaration};
use super::env::{Entry, Env};
use super::errors::declarations::{DeclarationProblem, Difference};
use super::errors::{Result, check_distinct};
use super::rewrite::Rewrite;
use super::signatures::{Grouping, Meaning, ROW_SUFFIX};
use super::solve::Copier;
use super::types::{GENERIC, Id, Path, Shape, Type, Types};
use super::variance::Variance;
use crate::source::Span;
use crate::syntax::ast::{self, TypeDefinition};
use cycles::Foundation;
use representation::claimed_immediacy;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::rc::Rc;
use variances::{Mark, marks};

/// One type of a group, before it is read.
struct Written<'a> {
    id: Id,
    syntax: Cow<'a, ast::TypeDeclaration>,
    /// The type that ends it, if it is a private row.
    row: Option<Path>,
}

/// One type of a group, while its properties are worked out.
struct Member {
    id: Id,
    declaration: TypeDeclaration,
    marks: Vec<Mark>,
    span: Span,
}

impl Checker<'_> {
    /// Declares a group of types, and adds them to `env`.
    pub fn declare_types(
        &mut self,
        env: &mut Env,
        declarations: &[ast::TypeDeclaration],
        is_recursive: bool,
    ) -> Result<Vec<(Id, Grouping)>> {
        check_distinct(declarations.iter().map(|declaration| &declaration.name), "type")?;
        let written = self.name_types(declarations);
        let mut group = self.read_group(env, &written, is_recursive)?;
        if is_recursive {
            self.check_cycles(&written, &group)?;
        }
        for (member, written) in group.iter_mut().zip(&written) {
            self.check_closed(&member.declaration, member.span)?;
            self.check_constraints(&member.declaration, member.span)?;
            if written.row.is_some() {
                let path = self.types.id_path(member.id);
                self.name_recursion(&mut member.declaration, path);
            }
        }
        self.infer_properties(&mut group)?;
        for (Member { declaration, span, .. }, written) in group.iter().zip(&written) {
            if declaration.immediacy < claimed_immediacy(&written.syntax.attributes) {
                return Err(DeclarationProblem::NotImmediate.at(*span));
            }
            self.check_reexport(declaration, written.syntax.span)?;
        }
        // As in OCaml, a field or a constructor that two of them have means the first one's.
        group.iter().rev().for_each(|member| self.bind_id(env, member.id));

        let row_count = written.len() - declarations.len();
        let first = if is_recursive { Grouping::First } else { Grouping::Alone };
        let groupings = std::iter::repeat_n(Grouping::Implied, row_count).chain([first]);
        let groupings = groupings.chain(std::iter::repeat(Grouping::Next));
        Ok(group.iter().map(|member| member.id).zip(groupings).collect())
    }

    /// Each private row `t` is given an abstract type `t#row` to end it. Those come first.
    fn name_types<'d>(&mut self, declarations: &'d [ast::TypeDeclaration]) -> Vec<Written<'d>> {
        let scope = self.new_scope();
        let (mut rows, mut types) = (Vec::new(), Vec::new());
        for declaration in declarations {
            let mut row = None;
            if is_private_row(declaration) {
                let mut syntax = ast::TypeDeclaration { manifest: None, ..declaration.clone() };
                syntax.name.name = format!("{}{ROW_SUFFIX}", syntax.name.name).into();
                let id = self.new_id(&syntax.name.name, syntax.name.span, scope);
                row = Some(self.types.id_path(id));
                rows.push(Written { id, syntax: Cow::Owned(syntax), row: None });
            }
            let id = self.new_id(&declaration.name.name, declaration.name.span, scope);
            types.push(Written { id, syntax: Cow::Borrowed(declaration), row });
        }
        rows.extend(types);
        rows
    }

    fn read_group(
        &mut self,
        env: &Env,
        written: &[Written],
        is_recursive: bool,
    ) -> Result<Vec<Member>> {
        let mut env = env.clone();
        for Written { id, syntax, .. } in written {
            // An abbreviation may turn out to be anything, so for now it unifies with anything.
            let manifest = syntax.manifest.as_ref().map(|_| self.types.variable(GENERIC));
            let placeholder = TypeDeclaration { manifest, ..self.opaque_type(*id, syntax) };
            self.define_type(*id, placeholder);
            if is_recursive {
                env.add(syntax.name.name.clone(), Entry::Type(self.types.id_path(*id)));
            }
        }
        let mut group = Vec::new();
        for Written { id, syntax, row } in written {
            let declaration = self.deeper(|this| this.read_declaration(&env, syntax, *id, *row))?;
            declaration.all_types().into_iter().for_each(|ty| self.generalise(ty));
            group.push(Member {
                id: *id,
                declaration,
                marks: marks(&syntax.parameters),
                span: syntax.name.span,
            });
        }
        self.define_group(&group);
        Ok(group)
    }

    fn define_type(&mut self, id: Id, declaration: TypeDeclaration) {
        self.define(id, Meaning::Type(Rc::new(declaration)));
    }

    fn define_group(&mut self, group: &[Member]) {
        group.iter().for_each(|member| self.define_type(member.id, member.declaration.clone()));
    }

    fn opaque_type(&mut self, id: Id, written: &ast::TypeDeclaration) -> TypeDeclaration {
        let parameters = written.parameters.iter().map(|_| self.types.variable(GENERIC)).collect();
        TypeDeclaration::opaque(id, parameters, Some(written.name.span))
    }

    /// What a recursive module may assume of a type that has not been read yet.
    pub fn abstract_type(&mut self, id: Id, written: &ast::TypeDeclaration) -> TypeDeclaration {
        let mut declaration = self.opaque_type(id, written);
        if !matches!(written.definition, TypeDefinition::Abstract) {
            declaration.variance.fill(Variance::UNKNOWN.injective());
        }
        declaration
    }

    /// `type id = ty`.
    pub fn abbreviation(&mut self, id: Id, ty: Type) -> TypeDeclaration {
        let opaque = TypeDeclaration::opaque(id, Vec::new(), self.types.ids[id].span);
        TypeDeclaration { manifest: Some(ty), immediacy: self.immediacy(ty), ..opaque }
    }

    fn check_cycles(&mut self, written: &[Written], group: &[Member]) -> Result<()> {
        let declarations: Vec<(Path, &TypeDeclaration)> =
            group.iter().map(|it| (self.types.id_path(it.id), &it.declaration)).collect();
        let paths: FxHashSet<Path> = declarations.iter().map(|(path, _)| *path).collect();
        let in_group = |_: &Types, path| paths.contains(&path);
        let mut foundation = Foundation::new(&self.types, &in_group);
        for (member, &(path, declaration)) in group.iter().zip(&declarations) {
            foundation.check(self, path, declaration, member.span)?;
        }

        let sets = self.recursive_sets(&declarations);
        if sets.is_empty() {
            return Ok(());
        }
        // Expanding an irregular type would never end, so the group is abstract for this check.
        for Written { id, syntax, .. } in written {
            let opaque = self.opaque_type(*id, syntax);
            self.define_type(*id, opaque);
        }
        for set in sets {
            let members = set.iter().map(|&index| declarations[index]);
            let members: FxHashMap<_, _> =
                members.map(|(path, it)| (path, Rc::new(it.clone()))).collect();
            let definitions = |_: &mut Checker, path| members.get(&path).cloned();
            for index in set {
                let (path, declaration) = declarations[index];
                self.check_regularity(path, declaration, &definitions, group[index].span)?;
            }
        }
        self.define_group(group);
        Ok(())
    }

    /// Checks a type again, now that the modules that pass `is_recursive` are known.
    pub fn check_recursive_type(
        &mut self,
        path: Path,
        declaration: &TypeDeclaration,
        is_recursive: &dyn Fn(Id) -> bool,
        span: Span,
    ) -> Result<()> {
        let in_group = |types: &Types, path| types.path_mentions(path, &is_recursive);
        Foundation::new(&self.types, &in_group).check(self, path, declaration, span)?;
        let definitions = |this: &mut Checker, path| {
            in_group(&this.types, path).then(|| this.type_declaration(path)).flatten()
        };
        self.check_regularity(path, declaration, &definitions, span)?;
        self.check_reexport(declaration, span)
    }

    /// A variable of `types` that the `parameters` do not mention.
    pub fn unbound_variable(&mut self, parameters: &[Type], types: &[Type]) -> Option<Type> {
        let bound: FxHashSet<Type> = self.types.reachable(parameters).into_iter().collect();
        self.types.free_variables(types).into_iter().find(|variable| !bound.contains(variable))
    }

    fn check_closed(&mut self, declaration: &TypeDeclaration, span: Span) -> Result<()> {
        let mut types = Vec::from_iter(declaration.manifest);
        match &declaration.kind {
            Kind::Record(fields) => types.extend(fields.iter().map(|field| field.ty)),
            Kind::Variant(constructors) => {
                let ordinary = constructors.iter().filter(|it| it.result.is_none());
                types.extend(ordinary.flat_map(|it| it.types()));
            }
            Kind::Abstract | Kind::Extensible => {}
        }
        self.check_bound(&declaration.parameters, &types, span)
    }

    fn check_bound(&mut self, parameters: &[Type], types: &[Type], span: Span) -> Result<()> {
        if self.unbound_variable(parameters, types).is_none() {
            return Ok(());
        }
        let culprit = types.iter().find(|&&ty| self.unbound_variable(parameters, &[ty]).is_some());
        culprit.map_or(Ok(()), |&ty| Err(DeclarationProblem::OpenType(ty).at(span)))
    }

    /// The constraints of the group's own types were unknown when it was read.
    fn check_constraints(&mut self, declaration: &TypeDeclaration, span: Span) -> Result<()> {
        for ty in self.types.reachable(&declaration.all_types()) {
            let named = self.types.head(ty).and_then(|path| self.type_declaration(path));
            let Some(named) = named.filter(|named| self.is_constrained(named)) else { continue };
            if !self.meets_constraints(&self.types.parts(ty), &named.parameters) {
                return Err(DeclarationProblem::BrokenConstraint(ty).at(span));
            }
        }
        Ok(())
    }

    /// In `type t = M.t = A | B`, the constructors must repeat those of `M.t`.
    pub fn check_reexport(&mut self, copy: &TypeDeclaration, span: Span) -> Result<()> {
        let Some(manifest) = copy.manifest.filter(|_| !copy.is_abstract()) else { return Ok(()) };
        let fail = |difference| DeclarationProblem::WrongReexport(manifest, difference).at(span);
        let Shape::Named(original_path, arguments) = self.types.shape(manifest).clone() else {
            return Err(fail(Difference::Kind));
        };
        let original =
            self.type_declaration(original_path).ok_or_else(|| fail(Difference::Kind))?;
        if arguments.len() != copy.parameters.len() {
            return Err(fail(Difference::Arity));
        }
        if !self.are_equal(&arguments, &copy.parameters, false) {
            return Err(fail(Difference::Parameters));
        }
        self.includes_type(&original, original_path, copy).map_err(fail)
    }

    /// Takes an instance of a whole declaration.
    fn instantiator(&mut self) -> impl Rewrite {
        let (mut copier, types) = (Copier::instance(self.context.level), &mut self.types);
        move |ty| types.copy(&mut copier, ty)
    }
}
