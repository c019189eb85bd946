//! What can be wrong with a pattern, besides its type.

use super::writer::Writer;
use super::{Error, Problem};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use crate::typing::descriptions::Variant;
use crate::typing::solve::Clash;
use crate::typing::types::Type;
use std::rc::Rc;

pub enum PatternProblem {
    /// A variable that only another alternative binds, and where.
    UnevenAlternatives(Name, Span),
    /// The type of a variable, which makes sense only in its own alternative.
    EscapesAlternative(Type, Clash),
    MisplacedException,
    MisplacedEffect,
    /// A constructor with existential types, and the place that allows none.
    MisplacedExistential(Rc<Variant>, &'static str),
    /// `C (type a) p` with no annotation on `p`.
    UnplacedTypes,
    UnnamedExistential,
    /// A name from `C (type a)`, and the type that it turned out to be.
    NotExistential(Name, Type),
    /// The `t` of `#t`.
    NotTags(Type),
}

impl PatternProblem {
    pub fn at(self, span: Span) -> Error {
        Problem::Pattern(self).at(span)
    }
}

impl Writer<'_, '_> {
    pub(super) fn pattern_problem(&mut self, problem: PatternProblem, span: Span) -> Diagnostic {
        use PatternProblem::*;
        let error = |message: &str, label: &str| Diagnostic::error(message, span, label);
        match problem {
            UnevenAlternatives(name, binder) => error(
                &format!("`{name}` must be bound on both sides of `|`"),
                &format!("this does not bind `{name}`"),
            )
            .with_label(binder, "but this does"),
            EscapesAlternative(ty, clash) => {
                let label = format!("it has the type {}", self.ty(ty));
                error("this variable's type makes sense only on this side of `|`", &label)
                    .with_optional_help(self.clash_note(&clash))
            }
            MisplacedException => error(
                "an `exception` pattern cannot be here",
                "it must be a whole case of a `match`",
            ),
            MisplacedEffect => error(
                "an `effect` pattern cannot be here",
                "it must be a whole case of a `match` or a `try`",
            ),
            MisplacedExistential(variant, place) => error(
                &format!("an existential type cannot be bound {place}"),
                &format!("`{}` hides a type", variant.name),
            )
            .with_label(variant.span, "it is declared here")
            .with_help("take the value apart with `match`, and use the parts inside that case"),
            UnplacedTypes => error("nothing says what these type names stand for", "")
                .with_help("annotate the arguments, as in `C (type a) (x, f : a * (a -> int))`"),
            UnnamedExistential => error(
                "each of the constructor's existential types needs a name of its own",
                "this annotation does not give each one a name from `(type ..)`",
            ),
            NotExistential(name, ty) => error(
                &format!("`{name}` must name a type that this pattern brings to light"),
                &format!("here it stands for {}", self.ty(ty)),
            ),
            NotTags(ty) => error(&format!("{} is not a fixed set of tags", self.ty(ty)), "")
                .with_help("`#t` needs a type such as ``type t = [ `A | `B of int ]``"),
        }
    }
}
