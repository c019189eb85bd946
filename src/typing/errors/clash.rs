//! The words for why two types cannot be made equal.

use super::writer::{Writer, suggestion};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use crate::typing::declared::Nature;
use crate::typing::solve::{Clash, Side};
use crate::typing::types::{Fixed, Shape, Type};
use itertools::Itertools;

fn tags(names: &[Name]) -> String {
    let list = names.iter().map(|name| format!("`{name}")).join(", ");
    format!("the tag{} {list}", if names.len() == 1 { "" } else { "s" })
}

impl Writer<'_, '_> {
    /// A sentence on the `clash`, for a message that shows the found type and then the expected one.
    pub(super) fn clash_note(&mut self, clash: &Clash) -> Option<String> {
        let mut show = |ty: &Type| self.ty(*ty);
        let which = |side: &Side| match side {
            Side::Found => "the type that is found",
            Side::Expected => "the type that is expected",
        };
        Some(match clash {
            Clash::Different(found, expected) => match (show(found), show(expected)) {
                (found, expected) if found == expected => {
                    format!("two different types are both named {found}")
                }
                (found, expected) => format!("{found} is not the same as {expected}"),
            },
            Clash::Infinite(variable, ty) => {
                format!("{} would have to be {}", show(variable), show(ty))
            }
            Clash::Escape(ty) => format!("the type {} would escape its scope", show(ty)),
            Clash::Ambiguous(ty) => format!("{} is right only inside one case of a GADT", show(ty)),
            Clash::UniversalEscapes(ty) => {
                format!("{} must stand for every type, and here it would be one", show(ty))
            }
            Clash::Constraint(ty) => {
                format!("the arguments of {} break its `constraint`", show(ty))
            }
            Clash::SelfEscapes => {
                "the type of `self` cannot leave its class, since a subclass has another".into()
            }
            Clash::SelfClosed => {
                "the type of `self` cannot be closed, since a subclass may add methods".into()
            }
            Clash::MissingMethod(side, name) => format!("{} has no method `{name}`", which(side)),
            Clash::MissingTags(side, names) => {
                format!("{} does not allow {}", which(side), tags(names))
            }
            Clash::NoCommonTag => "the two types have no tag in common".into(),
            Clash::FixedRow(side, fixed, names) => {
                let why = match fixed {
                    Fixed::Private => "is private".into(),
                    Fixed::Universal(variable) => format!("stands for every {}", show(variable)),
                    Fixed::Reified => "comes from a GADT's equation".into(),
                };
                match &names[..] {
                    [] => format!("{} {why}, so it cannot be closed", which(side)),
                    _ => format!(
                        "{} {why}, so it cannot be made to have {}",
                        which(side),
                        tags(names)
                    ),
                }
            }
            Clash::TagArity(name) => {
                format!("the tag `{name} has an argument in only one of the two")
            }
            Clash::SameHash(first, second) => {
                format!(
                    "the tags `{first} and `{second} have the same number at run time, so rename one"
                )
            }
            Clash::TooLarge => return None,
        })
    }

    /// The note on a `clash` of rows, and the name that a missing one may be a slip for.
    pub(super) fn row_note(
        &mut self,
        clash: &Clash,
        found: Type,
        expected: Type,
    ) -> Option<String> {
        let note = self.clash_note(clash)?;
        let (side, name) = match clash {
            Clash::MissingMethod(side, name) => (side, name),
            Clash::MissingTags(side, names) if names.len() == 1 => (side, &names[0]),
            _ => return Some(note),
        };
        let lacking = self.checker.expand(if *side == Side::Found { found } else { expected });
        let types = &self.checker.types;
        let known: Vec<Name> = match types.shape(lacking) {
            Shape::Variant(_) => {
                types.row(lacking).tags.into_iter().map(|(name, _)| name).collect()
            }
            _ => types.methods(lacking).0.into_iter().map(|method| method.name).collect(),
        };
        Some([note].into_iter().chain(suggestion(name, &known)).join("; "))
    }

    pub(super) fn escape(&mut self, local: Type, span: Span) -> Diagnostic {
        let message = format!("the type {} would escape its scope", self.ty(local));
        self.with_birthplace(
            Diagnostic::error(message, span, "this ties it to a type from outside"),
            local,
        )
    }

    pub(super) fn ambiguous(&mut self, ty: Type, span: Span) -> Diagnostic {
        let message = format!("the type {} is ambiguous outside this case", self.ty(ty));
        Diagnostic::error(message, span, "this relies on what a GADT's pattern has shown")
            .with_help(
                "annotate the whole `match` with its type, or this with the type that should leave",
            )
    }

    /// Points at the place that made `ty`, if it is a local type.
    pub(super) fn with_birthplace(&mut self, diagnostic: Diagnostic, ty: Type) -> Diagnostic {
        let declaration =
            self.checker.types.head(ty).and_then(|path| self.checker.type_declaration(path));
        let Some(declaration) = declaration else { return diagnostic };
        let name = self.ty(ty);
        let label = match &declaration.nature {
            Nature::Declared => return diagnostic,
            Nature::LocallyAbstract => format!("{name} is any type at all, from here on"),
            Nature::Existential(Some(constructor)) => {
                format!("{name} is a type that this `{constructor}` hides")
            }
            Nature::Existential(None) => {
                format!("{name} is a type that this pattern leaves unknown")
            }
        };
        diagnostic.with_optional_label(declaration.span, label)
    }
}
