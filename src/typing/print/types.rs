//! Types as OCaml writes them.
//!
//! A type that contains itself, or an open row that occurs twice, is named with `as` where it first
//! occurs. So a type is surveyed before it is written.

use super::layout::{GAP, Style, Text, text};
use super::names::{PathNames, VariableNames, internal_type};
use crate::syntax::ast::Label;
use crate::typing::signatures::{Meaning, ROW_SUFFIX};
use crate::typing::types::{Abbreviation, Path, Presence, Row, Shape, Tag, Type, Types};
use rustc_hash::FxHashSet;

/// A message shows at most this many parts of a type, and `...` for the rest.
const MAX_PARTS_IN_MESSAGE: usize = 100;

/// What may be written without brackets.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Precedence {
    Alias,
    Arrow,
    Tuple,
    Atom,
}

/// Prints some types that are shown together.
pub struct TypePrinter {
    pub(super) variables: VariableNames,
    pub(super) paths: PathNames,
    pub(super) aliased: FxHashSet<Type>,
    /// The aliases whose names have been given, and now stand for them.
    pub(super) named: FxHashSet<Type>,
    pub(super) open_rows: FxHashSet<Type>,
    /// The parameters and arguments of the library's own abbreviations, which are shown expanded.
    expansions: Vec<Vec<(Type, Type)>>,
    parts_left: usize,
}

impl TypePrinter {
    pub fn for_messages() -> Self {
        Self::new(VariableNames::default(), PathNames::default())
    }

    pub fn for_signatures() -> Self {
        Self::new(VariableNames::marking_weak(), PathNames::scoped())
    }

    fn new(variables: VariableNames, paths: PathNames) -> Self {
        let (aliased, named, open_rows) = Default::default();
        Self {
            variables,
            paths,
            aliased,
            named,
            open_rows,
            expansions: Vec::new(),
            parts_left: usize::MAX,
        }
    }

    pub fn print(&mut self, types: &Types, ty: Type) -> String {
        (self.aliased, self.named, self.open_rows) = Default::default();
        self.parts_left = MAX_PARTS_IN_MESSAGE;
        self.survey(types, ty);
        self.parts_left = MAX_PARTS_IN_MESSAGE;
        self.write(types, ty, Precedence::Alias).on_one_line()
    }

    pub fn path(&mut self, types: &Types, path: Path) -> String {
        self.paths.of(types, path)
    }

    /// Starts on an item that has variables of its own, among these types.
    pub(super) fn restart(&mut self, types: &Types, roots: &[Type]) {
        self.variables.restart();
        (self.aliased, self.named, self.open_rows) = Default::default();
        roots.iter().for_each(|&ty| self.survey(types, ty));
    }

    pub(super) fn survey(&mut self, types: &Types, ty: Type) {
        self.survey_inside(types, ty, &mut FxHashSet::default());
    }

    fn survey_inside(&mut self, types: &Types, ty: Type, enclosing: &mut FxHashSet<Type>) {
        let Some(parts_left) = self.parts_left.checked_sub(1) else { return };
        self.parts_left = parts_left;
        let (ty, identity) = (types.resolve(ty), types.identity(ty));
        self.variables.reserve(types, identity);
        if matches!(types.shape(ty), Shape::Variable(_) | Shape::Universal(_)) {
            return;
        }
        let is_poly = matches!(types.shape(ty), Shape::Poly(..));
        if !is_poly
            && (enclosing.contains(&identity)
                || (identity != ty && !self.open_rows.insert(identity)))
        {
            self.aliased.insert(identity);
            return;
        }
        enclosing.insert(identity);
        for part in shown_parts(types, ty) {
            self.survey_inside(types, part, enclosing);
        }
        enclosing.remove(&identity);
    }

    pub(super) fn write(&mut self, types: &Types, ty: Type, outer: Precedence) -> Text {
        let Some(parts_left) = self.parts_left.checked_sub(1) else { return "...".into() };
        self.parts_left = parts_left;
        let (ty, identity) = (types.resolve(ty), types.identity(ty));
        let is_variable = matches!(types.shape(ty), Shape::Variable(_) | Shape::Universal(_));
        if let Some(bound) = self.expansions.pop_if(|bound| bound.iter().any(|(it, _)| *it == ty)) {
            let argument =
                bound.iter().find(|(it, _)| *it == ty).map_or(ty, |(_, argument)| *argument);
            let text = self.write(types, argument, outer);
            self.expansions.push(bound);
            return text;
        }
        if is_variable || self.named.contains(&identity) {
            return self.variables.of(types, identity).into();
        }
        if !self.aliased.contains(&identity) && !self.variables.is_weak(types, identity) {
            return self.write_shape(types, ty, outer);
        }
        self.named.insert(identity);
        let name = self.variables.of(types, identity);
        let text = text![self.write_shape(types, ty, Precedence::Alias), GAP, "as ", name].group(0);
        bracket(text, outer > Precedence::Alias)
    }

    /// `ty` itself, even if it has a name.
    pub(super) fn write_shape(&mut self, types: &Types, ty: Type, outer: Precedence) -> Text {
        match types.shape(ty) {
            Shape::Variable(_) | Shape::Universal(_) => {
                self.variables.of(types, types.resolve(ty)).into()
            }
            Shape::Arrow(label, [parameter, result]) => {
                let parameter = self.parameter(types, label, *parameter);
                let text =
                    text![parameter, " ->", GAP, self.write(types, *result, Precedence::Arrow)];
                bracket(text.group(0), outer > Precedence::Arrow)
            }
            Shape::Tuple(parts) => {
                bracket(self.product(types, parts).group(0), outer > Precedence::Tuple)
            }
            Shape::Named(path, arguments) => {
                match self.internal_expansion(types, *path, arguments, outer) {
                    Some(text) => text,
                    None => self.applied(types, arguments, "", *path),
                }
            }
            Shape::Object(..) | Shape::Variant(_)
                if let Shape::Named(end, arguments) = types.shape(types.identity(ty))
                    && types.path_id(*end).is_none()
                    && let Some(name) = self.path(types, *end).strip_suffix(ROW_SUFFIX) =>
            {
                self.applied_name(types, arguments, name.into())
            }
            Shape::Object(_, Some(name)) if let Some(prefix) = class_prefix(types, name) => {
                self.applied(types, &name.arguments[1..], prefix, name.path)
            }
            Shape::Object(..) | Shape::Method(..) | Shape::Nil => self.object(types, ty),
            Shape::Variant(_) => self.variant(types, &types.row(ty), true),
            Shape::Poly(body, variables) if variables.is_empty() => self.write(types, *body, outer),
            Shape::Poly(body, variables) => {
                let names: Vec<_> = variables
                    .iter()
                    .map(|&it| self.variables.of(types, types.resolve(it)).into())
                    .collect();
                let text = text![
                    Text::join(names, GAP),
                    ".",
                    GAP,
                    self.under_binder(types, *body, variables)
                ];
                bracket(text.styled(Style::Needed, 2), outer > Precedence::Alias)
            }
            Shape::Package(package) => {
                let mut parts = vec![text!["(module ", self.path(types, package.path)]];
                for (position, (name, ty)) in package.constraints.iter().enumerate() {
                    let keyword = if position == 0 { "with" } else { "and" };
                    parts.push(text![
                        format!(" {keyword} type {name} = "),
                        self.write(types, *ty, Precedence::Alias)
                    ]);
                }
                text![Text::Run(parts), ")"].group(1)
            }
        }
    }

    pub(super) fn under_binder(&mut self, types: &Types, body: Type, variables: &[Type]) -> Text {
        let text = self.write(types, body, Precedence::Alias);
        for variable in variables.iter().map(|&it| types.resolve(it)) {
            self.variables.release(variable);
            self.named.remove(&variable);
        }
        text
    }

    pub(super) fn parameter(&mut self, types: &Types, label: &Label, ty: Type) -> Text {
        let (prefix, ty) = match label {
            Label::None => (None, ty),
            Label::Named(name) => (Some(format!("{name}:")), ty),
            Label::Optional(name) => {
                (Some(format!("?{name}:")), types.parts(ty).first().copied().unwrap_or(ty))
            }
        };
        text![prefix, self.write(types, ty, Precedence::Tuple)]
    }

    pub(super) fn product(&mut self, types: &Types, parts: &[Type]) -> Text {
        self.list(types, parts, Precedence::Atom, " *")
    }

    pub(super) fn list(
        &mut self,
        types: &Types,
        parts: &[Type],
        precedence: Precedence,
        separator: &str,
    ) -> Text {
        let mut texts = Vec::new();
        for &part in parts {
            let is_last = self.parts_left == 0;
            texts.push(self.write(types, part, precedence));
            if is_last {
                break;
            }
        }
        Text::join(texts, text![separator, GAP])
    }

    fn applied(&mut self, types: &Types, arguments: &[Type], prefix: &str, path: Path) -> Text {
        let name = format!("{prefix}{}", self.path(types, path));
        self.applied_name(types, arguments, name)
    }

    fn applied_name(&mut self, types: &Types, arguments: &[Type], name: String) -> Text {
        let arguments = match arguments {
            [] => text![],
            [only] => text![self.write(types, *only, Precedence::Atom), GAP],
            several => text![bracket(self.list(types, several, Precedence::Alias, ","), true), GAP],
        };
        text![arguments, name].group(0)
    }

    fn internal_expansion(
        &mut self,
        types: &Types,
        path: Path,
        arguments: &[Type],
        outer: Precedence,
    ) -> Option<Text> {
        let id = internal_type(types, path)?;
        let Some(Meaning::Type(declaration)) = &types.ids[id].meaning else { return None };
        let parameters = declaration.parameters.iter().map(|&it| types.resolve(it));
        let manifest = declaration.manifest?;
        self.expansions.push(parameters.zip(arguments.iter().copied()).collect());
        let text = self.write(types, manifest, outer);
        self.expansions.pop();
        Some(text)
    }

    fn object(&mut self, types: &Types, ty: Type) -> Text {
        let (methods, end) = types.methods(ty);
        let mut parts = Vec::new();
        for method in
            methods.iter().filter(|method| types.presence(method.kind) == Presence::Public)
        {
            parts.push(text![
                format!("{} : ", method.name),
                self.write(types, method.ty, Precedence::Alias)
            ]);
        }
        if !matches!(types.shape(end), Shape::Nil) {
            parts.push("..".into());
        }
        text!["< ", Text::join(parts, text![";", GAP]), " >"].group(2)
    }

    pub(super) fn variant(&mut self, types: &Types, row: &Row, may_use_name: bool) -> Text {
        let is_shown = |(_, tag): &&(_, Tag)| !row.is_closed || !matches!(tag, Tag::Absent);
        let tags: Vec<_> = row.tags.iter().filter(is_shown).collect();
        let present: Vec<_> =
            tags.iter().filter(|(_, tag)| matches!(tag, Tag::Present(_))).collect();
        let are_all_present = present.len() == tags.len();
        let body = match row_name(row).filter(|_| may_use_name) {
            Some(name) if row.is_closed && are_all_present => {
                return self.applied(types, &name.arguments, "", name.path);
            }
            Some(name) => self.applied(types, &name.arguments, "", name.path),
            None => {
                let tags: Vec<_> =
                    tags.iter().map(|(name, tag)| self.tag(types, name, tag)).collect();
                Text::join(tags, text![Text::Gap(-2), "| "])
            }
        };
        let opener = match (row.is_closed, are_all_present) {
            (true, true) => "[ ",
            (true, false) => "[< ",
            (false, true) => "[> ",
            (false, false) => "[? ",
        };
        let lower_bound = (!are_all_present && !present.is_empty()).then(|| {
            let names = Text::join(present.iter().map(|(name, _)| format!("`{name}").into()), GAP);
            text![Text::Gap(-2), "> ", names.styled(Style::Needed, 0)]
        });
        let bounds = text![body.styled(Style::All, 0), lower_bound].styled(Style::All, 0);
        text![opener, bounds, GAP, "]"].styled(Style::Needed, 0)
    }

    fn tag(&mut self, types: &Types, name: &str, tag: &Tag) -> Text {
        let is_constant_too = matches!(tag, Tag::Possible(possible) if possible.is_constant);
        let arguments = (!tag.arguments().is_empty()).then(|| {
            let arguments =
                self.list(types, &distinct_arguments(types, tag), Precedence::Alias, " &");
            text![" of", GAP, is_constant_too.then(|| text!["&", GAP]), arguments]
        });
        text![format!("`{name}"), arguments].styled(Style::All, 2)
    }
}

fn bracket(text: Text, is_needed: bool) -> Text {
    if is_needed { text!["(", text, ")"].group(1) } else { text }
}

fn shown_parts(types: &Types, ty: Type) -> Vec<Type> {
    match types.shape(ty) {
        Shape::Object(_, Some(name)) if class_prefix(types, name).is_some() => {
            name.arguments[1..].to_vec()
        }
        Shape::Object(..) | Shape::Method(..) => {
            let methods = types.methods(ty).0.into_iter();
            methods
                .filter(|it| types.presence(it.kind) == Presence::Public)
                .map(|it| it.ty)
                .collect()
        }
        Shape::Variant(_) => {
            let row = types.row(ty);
            let arguments =
                || row.tags.iter().flat_map(|(_, tag)| distinct_arguments(types, tag)).collect();
            row_name(&row).map_or_else(arguments, |name| name.arguments.to_vec())
        }
        _ => types.parts(ty).to_vec(),
    }
}

/// An object goes by the name of its class until it gains a method: `#c` while it may, and else
/// `c`.
fn class_prefix(types: &Types, name: &Abbreviation) -> Option<&'static str> {
    match types.shape(*name.arguments.first()?) {
        Shape::Variable(_) | Shape::Universal(_) => Some("#"),
        Shape::Nil => Some(""),
        _ => None,
    }
}

/// The name of a variant, if it still says all that is known.
fn row_name(row: &Row) -> Option<&Abbreviation> {
    let is_plain = |(_, tag): &(_, Tag)| match tag {
        Tag::Possible(tag) => row.is_closed && tag.arguments.len() == usize::from(!tag.is_constant),
        Tag::Present(_) | Tag::Absent => true,
    };
    row.name.as_deref().filter(|_| row.tags.iter().all(is_plain))
}

/// The types that a tag's argument must have, with none that repeats an earlier one.
fn distinct_arguments(types: &Types, tag: &Tag) -> Vec<Type> {
    let mut distinct: Vec<Type> = Vec::new();
    for &argument in tag.arguments() {
        if !distinct.iter().any(|&earlier| look_alike(types, earlier, argument)) {
            distinct.push(argument);
        }
    }
    distinct
}

fn look_alike(types: &Types, first: Type, second: Type) -> bool {
    let (firsts, seconds) = match (types.shape(first), types.shape(second)) {
        _ if types.same(first, second) => return true,
        (Shape::Named(path, firsts), Shape::Named(other, seconds)) if path == other => {
            (firsts, seconds)
        }
        (Shape::Tuple(firsts), Shape::Tuple(seconds)) if firsts.len() == seconds.len() => {
            (firsts, seconds)
        }
        _ => return false,
    };
    firsts.iter().zip(seconds).all(|(first, second)| look_alike(types, *first, *second))
}
