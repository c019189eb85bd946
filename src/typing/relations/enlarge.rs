//! Guesses a type that stands for most subtypes of another, for `(e :> t)` where the type of `e`
//! is not known.
//!
//! ```text
//! < x : int >          becomes   < x : int; .. >
//! [ `A | `B ] list     becomes   [< `A | `B ] list
//! ```
//!
//! Every mention of an abbreviation is opened apart from the others, so the result could be huge.
//! OCaml stops after two abbreviations that each lead to an object or a variant, and so does this.

use crate::typing::checker::Checker;
use crate::typing::env::{Env, Namespace};
use crate::typing::solve::Copier;
use crate::typing::types::{Abbreviation, Method, Path, PathKind, Row, Shape, Tag, Type, TypeList};

/// Where a type stands within the whole.
#[derive(Clone, Copy)]
struct Place {
    /// Whether a subtype is wanted here, and not a supertype.
    is_positive: bool,
    /// How many more abbreviations may be expanded.
    expansions: u8,
    /// Whether one was expanded since the last object or variant. Until the next, others are free.
    is_expanding: bool,
    /// The enclosing types before this position no longer count as a cycle.
    horizon: usize,
}

struct Enlarger<'a> {
    env: &'a Env,
    enclosing: Vec<Type>,
    /// The type of `self` in each enclosing class, and what it becomes.
    selves: Vec<(Type, Type)>,
    is_approximate: bool,
}

impl Checker<'_> {
    /// Also says whether there are subtypes that the result leaves out.
    pub(super) fn enlarge(&mut self, env: &Env, ty: Type) -> (Type, bool) {
        let mut enlarger =
            Enlarger { env, enclosing: vec![], selves: vec![], is_approximate: false };
        let place = Place { is_positive: true, expansions: 2, is_expanding: false, horizon: 0 };
        (enlarger.part(self, ty, place), enlarger.is_approximate)
    }
}

impl Place {
    fn reversed(self) -> Self {
        Self { is_positive: !self.is_positive, ..self }
    }
}

impl Enlarger<'_> {
    /// `ty` itself, if nothing in it changes.
    fn part(&mut self, checker: &mut Checker, ty: Type, place: Place) -> Type {
        let ty = checker.types.resolve(ty);
        if let Some(&(_, enlarged)) = self.selves.iter().find(|(own, _)| *own == ty) {
            self.is_approximate = true;
            return if place.is_positive { enlarged } else { ty };
        }
        if checker.types.fuel.is_spent() || self.enclosing[place.horizon..].contains(&ty) {
            self.is_approximate = true;
            return ty;
        }
        self.enclosing.push(ty);
        let enlarged = self.rebuild(checker, ty, place);
        self.enclosing.pop();
        enlarged
    }

    fn rebuild(&mut self, checker: &mut Checker, ty: Type, place: Place) -> Type {
        let shape = match checker.types.shape(ty).clone() {
            Shape::Arrow(label, [from, to]) => {
                let from = self.part(checker, from, place.reversed());
                Shape::Arrow(label, [from, self.part(checker, to, place)])
            }
            shape @ Shape::Tuple(_) => shape.map(|part| self.part(checker, part, place)),
            Shape::Poly(body, variables) => Shape::Poly(self.part(checker, body, place), variables),
            Shape::Named(path, arguments) => {
                if let Some(enlarged) = self.abbreviation(checker, ty, path, place) {
                    return enlarged;
                }
                Shape::Named(path, self.arguments(checker, path, arguments, place))
            }
            Shape::Variant(_) => return self.variant(checker, ty, place),
            Shape::Object(..) => {
                let (methods, end) = checker.types.methods(ty);
                if !matches!(checker.types.shape(end), Shape::Nil) {
                    return ty;
                }
                return self.object(checker, methods, place).unwrap_or(ty);
            }
            _ => return ty,
        };
        let enlarged = checker.new_type(shape);
        let parts = checker.types.parts(ty).into_iter().zip(checker.types.parts(enlarged));
        let is_same = parts.into_iter().all(|(old, new)| checker.types.same(old, new));
        if is_same { ty } else { enlarged }
    }

    fn arguments(
        &mut self,
        checker: &mut Checker,
        path: Path,
        arguments: TypeList,
        place: Place,
    ) -> TypeList {
        let variances = checker.variances(path, arguments.len());
        let mut enlarged = TypeList::new();
        for (argument, variance) in arguments.into_iter().zip(variances) {
            enlarged.push(match (variance.may_be_positive(), variance.may_be_negative()) {
                (true, true) => argument,
                (true, false) => self.part(checker, argument, place),
                (false, true) => self.part(checker, argument, place.reversed()),
                (false, false) => checker.fresh_type(),
            });
        }
        enlarged
    }

    /// `None` if `ty` is not to be expanded.
    fn abbreviation(
        &mut self,
        checker: &mut Checker,
        ty: Type,
        path: Path,
        mut place: Place,
    ) -> Option<Type> {
        let expansion = checker.expand_settled(ty).filter(|&it| !checker.has_abstract_row(it))?;
        if !place.is_expanding {
            self.is_approximate |= place.expansions == 0;
            place =
                Place { expansions: place.expansions.checked_sub(1)?, is_expanding: true, ..place };
        }
        if place.is_positive
            && let Some(enlarged) = self.class(checker, ty, path, place)
        {
            return Some(enlarged);
        }
        let enlarged = self.part(checker, expansion, place);
        Some(if checker.types.same(enlarged, expansion) { ty } else { enlarged })
    }

    /// A subclass's methods return its own type where those of the class `path` return `self`.
    fn class(&mut self, checker: &mut Checker, ty: Type, path: Path, place: Place) -> Option<Type> {
        let name = format!("#{}", checker.types.path_name(path)).into();
        let open_path = match *checker.types.path_kind(path) {
            PathKind::Dot(module, _) => checker.types.dot(module, &name),
            _ => checker.find(self.env, Namespace::Type, &name)?.path()?,
        };
        let (declaration, arguments) =
            (checker.type_declaration(open_path)?, checker.types.parts(ty));
        let mut copier = Copier::instance(checker.context.level);
        let (parameters, body) = (&declaration.parameters, declaration.manifest?);
        let own = checker.substitute(&mut copier, parameters, body, &arguments).ok()?;
        let own = checker.types.resolve(own);
        if checker.types.reachable(&arguments).contains(&own) || !checker.can_unify(own, ty) {
            return None;
        }
        let (methods, _) = checker.types.methods(own);
        let enlarged = checker.fresh_type();
        self.selves.push((own, enlarged));
        let object = self.object(checker, methods.clone(), place);
        self.selves.pop();
        let object = object?;
        // If nothing has changed but `self`, this is `#c`.
        let mut is_open_class = !checker.types.reachable(&[object]).contains(&own);
        checker.types.link(enlarged, object);
        let snapshot = checker.types.snapshot();
        checker.types.link(own, object);
        let (new_methods, end) = checker.types.methods(object);
        let types = |methods: Vec<Method>| Vec::from_iter(methods.into_iter().map(|it| it.ty));
        is_open_class &= checker.are_equal(&types(methods), &types(new_methods), false);
        checker.types.backtrack(snapshot);
        if is_open_class && let Shape::Object(chain, _) = *checker.types.shape(object) {
            let name =
                Abbreviation { path, arguments: [end].into_iter().chain(arguments).collect() };
            checker.types.set_shape(object, Shape::Object(chain, Some(name.into())));
        }
        // Where `self` is an argument it stays as it is, and means the class.
        checker.types.link(own, ty);
        Some(enlarged)
    }

    fn inside_row(&self, place: Place) -> Place {
        let horizon = if place.is_expanding { self.enclosing.len() - 1 } else { place.horizon };
        Place { is_expanding: false, horizon, ..place }
    }

    /// `None` if nothing changes.
    fn object(
        &mut self,
        checker: &mut Checker,
        mut methods: Vec<Method>,
        place: Place,
    ) -> Option<Type> {
        let (place, mut has_changed) = (self.inside_row(place), place.is_positive);
        for method in &mut methods {
            let enlarged = self.part(checker, method.ty, place);
            has_changed |= !checker.types.same(enlarged, method.ty);
            method.ty = enlarged;
        }
        self.is_approximate |= !place.is_positive;
        let end =
            checker.new_type(if place.is_positive { Shape::Variable(None) } else { Shape::Nil });
        let chain = checker.types.method_chain(&methods, end, checker.context.level);
        has_changed.then(|| checker.new_type(Shape::Object(chain, None)))
    }

    fn variant(&mut self, checker: &mut Checker, ty: Type, place: Place) -> Type {
        let row = checker.types.row(ty);
        if !row.is_static() {
            return ty;
        }
        let may_drop_any = place.expansions > 0 || place.is_expanding;
        let (inner, mut name, mut tags) = (self.inside_row(place), row.name, Vec::new());
        for (tag_name, tag) in row.tags {
            let Tag::Present(argument) = tag else { continue };
            let enlarged = argument.map(|argument| self.part(checker, argument, inner));
            if argument.zip(enlarged).is_some_and(|(old, new)| !checker.types.same(old, new)) {
                name = None;
            }
            let tag = match place.is_positive && (argument.is_none() || may_drop_any) {
                true => checker.types.possible_tag(
                    argument.is_none(),
                    enlarged.as_slice().into(),
                    false,
                ),
                false => Tag::Present(enlarged),
            };
            tags.push((tag_name, tag));
        }
        let row = Row { name, ..Row::new(tags, checker.fresh_type(), place.is_positive) };
        checker.types.variant(row, checker.context.level)
    }
}
