//! Types as OCaml writes them.

use crate::source::Name;
use crate::syntax::ast::Label;
use crate::typing::checker::qualify;
use crate::typing::types::{DeclarationId, GENERIC, Shape, Type, Types};
use rustc_hash::{FxHashMap, FxHashSet};

/// A message shows at most this many parts of a type, and `...` for the rest.
const MAX_PARTS_IN_MESSAGE: usize = 100;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Precedence {
    Arrow,
    Tuple,
    Atom,
}

/// The names given so far to the variables of some types that are shown together.
#[derive(Default)]
pub struct TypeNames {
    /// The module in which the types are read.
    pub qualifier: Name,
    variables: FxHashMap<Type, Name>,
    taken: FxHashSet<Name>,
    generated: usize,
    /// The variables that were not generalised, if they are told apart from the others.
    weak: Option<FxHashMap<Type, Name>>,
    max_parts: Option<usize>,
    parts: usize,
}

/// The arguments of the erased abbreviations that the printer is inside.
struct Arguments<'a> {
    parameters: &'a [Type],
    arguments: &'a [Type],
    outer: Option<&'a Arguments<'a>>,
}

impl TypeNames {
    pub fn for_messages(qualifier: Name) -> Self {
        Self { qualifier, max_parts: Some(MAX_PARTS_IN_MESSAGE), ..Self::default() }
    }

    pub fn for_signatures(qualifier: Name) -> Self {
        Self { qualifier, weak: Some(FxHashMap::default()), ..Self::default() }
    }

    /// Starts again from `'a`, keeping clear of the names that the programmer gave to `parts`.
    pub fn restart(&mut self, types: &Types, parts: &[Type]) {
        (self.variables, self.taken, self.generated) = Default::default();
        for &part in parts {
            if matches!(types.shape(part), Shape::Variable(Some(_))) && types.level(part) == GENERIC
            {
                self.variable(types, part);
            }
        }
    }

    pub fn print(&mut self, types: &Types, ty: Type) -> String {
        self.print_at(types, ty, Precedence::Arrow)
    }

    pub fn print_at(&mut self, types: &Types, ty: Type, precedence: Precedence) -> String {
        let mut text = String::new();
        self.parts = 0;
        self.write(types, ty, precedence, None, &mut text);
        text
    }

    fn write(
        &mut self,
        types: &Types,
        ty: Type,
        outer: Precedence,
        scope: Option<&Arguments>,
        text: &mut String,
    ) {
        let ty = types.resolve(ty);
        self.parts += 1;
        if self.max_parts.is_some_and(|limit| self.parts > limit) {
            return text.push_str("...");
        }
        let is_bracketed = match types.shape(ty) {
            Shape::Arrow(..) => outer > Precedence::Arrow,
            Shape::Tuple(_) => outer > Precedence::Tuple,
            _ => false,
        };
        text.extend(is_bracketed.then_some('('));
        match types.shape(ty) {
            Shape::Variable(_) | Shape::Rigid(_) => {
                let index =
                    scope.and_then(|scope| scope.parameters.iter().position(|&it| it == ty));
                match scope.zip(index) {
                    Some((scope, index)) => {
                        self.write(types, scope.arguments[index], outer, scope.outer, text)
                    }
                    None => text.push_str(&self.variable(types, ty)),
                }
            }
            Shape::Arrow(label, [parameter, result]) => {
                let (prefix, parameter) = match label {
                    Label::None => (String::new(), parameter),
                    Label::Named(name) => (format!("{name}:"), parameter),
                    Label::Optional(name) => (
                        format!("?{name}:"),
                        types.shape(*parameter).parts().first().unwrap_or(parameter),
                    ),
                };
                text.push_str(&prefix);
                self.write(types, *parameter, Precedence::Tuple, scope, text);
                text.push_str(" -> ");
                self.write(types, *result, Precedence::Arrow, scope, text);
            }
            Shape::Tuple(parts) => {
                self.write_all(types, parts, (" * ", Precedence::Atom), scope, text)
            }
            Shape::Named(id, arguments) => match types.source(*id) {
                source
                    if source.is_erased
                        && let Some(manifest) = source.manifest =>
                {
                    let inner = Arguments {
                        parameters: &types.declarations[*id].parameters,
                        arguments,
                        outer: scope,
                    };
                    self.write(types, manifest, outer, Some(&inner), text);
                }
                source => {
                    let arguments = &arguments[..source.arity];
                    let (open, precedence, close) = match arguments.len() {
                        0 => ("", outer, ""),
                        1 => ("", Precedence::Atom, " "),
                        _ => ("(", Precedence::Arrow, ") "),
                    };
                    text.push_str(open);
                    self.write_all(types, arguments, (", ", precedence), scope, text);
                    text.push_str(close);
                    text.push_str(&self.path(types, *id));
                }
            },
        }
        text.extend(is_bracketed.then_some(')'));
    }

    fn write_all(
        &mut self,
        types: &Types,
        parts: &[Type],
        (separator, precedence): (&str, Precedence),
        scope: Option<&Arguments>,
        text: &mut String,
    ) {
        for (index, &part) in parts.iter().enumerate() {
            text.push_str(if index > 0 { separator } else { "" });
            self.write(types, part, precedence, scope, text);
            if text.ends_with("...") {
                break;
            }
        }
    }

    fn path(&self, types: &Types, id: DeclarationId) -> Name {
        let (name, qualifier) = (&types.declarations[id].name, &types.source(id).qualifier);
        self.relative(&qualify(qualifier, name)).into()
    }

    /// `path`, and each argument of a functor in it, less the modules that the reader is inside.
    pub fn relative(&self, path: &str) -> String {
        let shorten = |mut path| {
            for here in self.qualifier.split('.') {
                match str::strip_prefix(path, here).and_then(|rest| rest.strip_prefix('.')) {
                    Some(rest) => path = rest,
                    None => break,
                }
            }
            path
        };
        path.split_inclusive('(').map(shorten).collect()
    }

    fn variable(&mut self, types: &Types, variable: Type) -> Name {
        let written = match types.shape(variable) {
            Shape::Rigid(name) => return name.clone(),
            Shape::Variable(name) => name.as_ref(),
            _ => None,
        };
        if let Some(weak) = self.weak.as_mut().filter(|_| types.level(variable) != GENERIC) {
            let name =
                written.map_or(format!("'_weak{}", weak.len() + 1), |name| format!("'_{name}"));
            return weak.entry(variable).or_insert(name.into()).clone();
        }
        if let Some(name) = self.variables.get(&variable) {
            return name.clone();
        }
        let mut name = written.map_or_else(|| self.next_name(), |name| format!("'{name}").into());
        while !self.taken.insert(name.clone()) {
            name = self.next_name();
        }
        self.variables.insert(variable, name.clone());
        name
    }

    /// `'a` to `'z`, then `'a1` and so on.
    fn next_name(&mut self) -> Name {
        let (letter, round) = (char::from(b'a' + (self.generated % 26) as u8), self.generated / 26);
        self.generated += 1;
        if round == 0 { format!("'{letter}") } else { format!("'{letter}{round}") }.into()
    }
}
