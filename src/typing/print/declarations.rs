//! Declarations of types and of their extensions.

use super::layout::{GAP, Style, Text, text};
use super::names::internal_type;
use super::types::{Precedence, TypePrinter};
use crate::core::Packing;
use crate::typing::declared::{
    Arguments, ConstructorDeclaration, ExtensionDeclaration, FieldDeclaration, Immediacy, Kind,
    TypeDeclaration,
};
use crate::typing::signatures::ROW_SUFFIX;
use crate::typing::types::{Id, Shape, Type, Types};
use crate::typing::variance::Variance;

impl TypePrinter {
    pub(super) fn declaration(
        &mut self,
        types: &Types,
        keyword: &str,
        id: Id,
        declaration: &TypeDeclaration,
    ) -> Text {
        let declaration = &as_programs_see(types, id, declaration);
        let TypeDeclaration { parameters, manifest, kind, is_private, .. } = declaration;
        self.restart(types, parameters);
        declaration.body_types().into_iter().for_each(|ty| self.survey(types, ty));
        let names = self.name_parameters(types, parameters, manifest.as_slice());
        let marked = names.iter().zip(parameters).zip(&declaration.variance);
        let marked = marked.map(|((name, &ty), &variance)| {
            format!("{}{name}", marks(types, declaration, ty, variance))
        });
        let head = parameterised(marked.collect(), types.ids[id].name.to_string());

        let equals = if *is_private { " = private" } else { " =" };
        let manifest = manifest.map(|ty| self.manifest(types, id, ty));
        let repeated = |manifest: Option<Text>| manifest.map(|manifest| text![" =", GAP, manifest]);
        let definition = match kind {
            Kind::Abstract => text![manifest.map(|manifest| text![equals, Text::Gap(2), manifest])],
            Kind::Extensible => text![repeated(manifest), equals, " .."],
            Kind::Record(fields) => {
                text![repeated(manifest), equals, " ", self.fields(types, fields)]
            }
            Kind::Variant(constructors) => {
                text![
                    repeated(manifest),
                    equals,
                    Text::Gap(2),
                    self.constructors(types, constructors.iter())
                ]
            }
        };
        let constraints =
            self.constraints(types, parameters, &names).into_iter().map(|it| text![GAP, it]);
        let whole = text![keyword, " ", head, definition].styled(Style::All, 2);
        text![whole, Text::Run(constraints.collect()), attribute(declaration)].group(2)
    }

    /// A private row must not be shown by its own name.
    fn manifest(&mut self, types: &Types, id: Id, ty: Type) -> Text {
        let is_own_name = types.named_by(ty).and_then(|path| types.path_id(path)) == Some(id);
        match types.shape(ty) {
            Shape::Variant(_) if is_own_name => self.variant(types, &types.row(ty), false),
            _ => self.write(types, ty, Precedence::Alias),
        }
    }

    /// A parameter that is no variable is given a name, and one that is written `_` keeps that,
    /// unless it is `used`.
    pub(super) fn name_parameters(
        &mut self,
        types: &Types,
        parameters: &[Type],
        used: &[Type],
    ) -> Vec<String> {
        let mut names = Vec::new();
        for (position, &parameter) in parameters.iter().enumerate() {
            let is_repeated = parameters[..position].iter().any(|&it| types.same(it, parameter));
            let is_blank =
                matches!(types.shape(parameter), Shape::Variable(Some(name)) if name == "_");
            names.push(if is_repeated {
                self.variables.fresh()
            } else if is_blank
                && !used.iter().any(|&ty| occurs(types, parameter, ty, &mut Vec::new()))
            {
                "_".into()
            } else {
                self.named.insert(types.identity(parameter));
                self.variables.of(types, types.identity(parameter))
            });
        }
        names
    }

    pub(super) fn constraints(
        &mut self,
        types: &Types,
        parameters: &[Type],
        names: &[String],
    ) -> Vec<Text> {
        let mut constraints = Vec::new();
        for (position, (&parameter, name)) in parameters.iter().zip(names).enumerate() {
            let is_repeated = parameters[..position].iter().any(|&it| types.same(it, parameter));
            let ty = match (is_repeated, types.is_variable(parameter)) {
                (true, _) => self.write(types, parameter, Precedence::Alias),
                (false, false) => self.write_shape(types, parameter, Precedence::Alias),
                (false, true) => continue,
            };
            constraints.push(text![format!("constraint {name} ="), GAP, ty].group(2));
        }
        constraints
    }

    fn fields(&mut self, types: &Types, fields: &[FieldDeclaration]) -> Text {
        let fields = fields.iter().map(|FieldDeclaration { name, ty, is_mutable, .. }| {
            let ty = self.write(types, *ty, Precedence::Alias);
            text![
                GAP,
                text![is_mutable.then_some("mutable "), format!("{name} :"), GAP, ty].group(2),
                ";"
            ]
        });
        text!["{", Text::Run(fields.collect()), Text::Gap(-2), "}"]
    }

    fn constructors<'d>(
        &mut self,
        types: &Types,
        constructors: impl Iterator<Item = &'d ConstructorDeclaration>,
    ) -> Text {
        let texts: Vec<_> =
            constructors.map(|constructor| self.constructor(types, constructor)).collect();
        if texts.is_empty() { "|".into() } else { Text::join(texts, text![GAP, "| "]) }
    }

    fn constructor(&mut self, types: &Types, constructor: &ConstructorDeclaration) -> Text {
        let name = if constructor.name == "::" { "(::)" } else { &constructor.name };
        let outer = constructor.result.map(|_| self.variables.start_local());
        let result = constructor.result.map(|ty| self.write(types, ty, Precedence::Atom));
        let arguments = match &constructor.arguments {
            Arguments::Tuple(arguments) if arguments.is_empty() => None,
            Arguments::Tuple(arguments) => Some(self.product(types, arguments)),
            Arguments::Record(fields) => Some(self.fields(types, fields)),
        };
        let text = match (arguments, result) {
            (None, None) => return name.into(),
            (Some(arguments), None) => text![name, " of", GAP, arguments],
            (arguments, Some(result)) => {
                let arguments = arguments.map(|arguments| text![arguments, " -> "]);
                text![name, " :", GAP, arguments, result]
            }
        };
        outer.into_iter().for_each(|outer| self.variables.end_local(outer));
        text.group(2)
    }

    pub(super) fn exception(&mut self, types: &Types, exception: &ExtensionDeclaration) -> Text {
        self.restart(types, &exception.constructor.types());
        text!["exception ", self.constructor(types, &exception.constructor)].group(2)
    }

    /// The constructors of one `+=`.
    pub(super) fn extension(&mut self, types: &Types, group: &[&ExtensionDeclaration]) -> Text {
        let (mut head, mut constructors) = (None, Vec::new());
        for extension in group {
            self.restart(types, &extension.parameters);
            let used = extension.constructor.types();
            used.iter().for_each(|&ty| self.survey(types, ty));
            let names = self.name_parameters(types, &extension.parameters, &used);
            head.get_or_insert_with(|| {
                parameterised(names, self.paths.of_extended(types, extension.extended))
            });
            constructors.push(self.constructor(types, &extension.constructor));
        }
        let equals = if group[0].is_private { " += private" } else { " +=" };
        text!["type ", head, equals, Text::Gap(2), Text::join(constructors, text![GAP, "| "])]
            .styled(Style::All, 2)
    }
}

/// The library keeps some definitions to itself.
fn as_programs_see(types: &Types, id: Id, declaration: &TypeDeclaration) -> TypeDeclaration {
    let mut seen = declaration.clone();
    if seen.hides_fields {
        (seen.kind, seen.packing) = (Kind::Abstract, Packing::Block);
    }
    let public_name = |ty| types.public_names.get(&internal_type(types, types.head(ty)?)?);
    seen.manifest.take_if(|ty| public_name(*ty) == Some(&id));
    seen
}

fn occurs(types: &Types, variable: Type, ty: Type, seen: &mut Vec<Type>) -> bool {
    let ty = types.resolve(ty);
    if seen.contains(&ty) {
        return false;
    }
    seen.push(ty);
    types.same(variable, ty)
        || types.parts(ty).into_iter().any(|part| occurs(types, variable, part, seen))
}

fn parameterised(mut parameters: Vec<String>, name: String) -> Text {
    match parameters.len() {
        0 => name.into(),
        1 => text![parameters.pop(), GAP, name].group(0),
        _ => {
            let list = Text::join(parameters.into_iter().map(Text::from), text![",", GAP]);
            text!["(", text![list, ")"].group(0), GAP, name].group(0)
        }
    }
}

/// The `+`, `-` and `!` of a parameter, where the definition does not show them.
fn marks(
    types: &Types,
    declaration: &TypeDeclaration,
    parameter: Type,
    variance: Variance,
) -> String {
    let is_unexplained = match &declaration.kind {
        Kind::Abstract => declaration.manifest.is_none() || declaration.is_private,
        Kind::Record(_) => declaration.is_private,
        Kind::Variant(constructors) => {
            declaration.is_private || constructors.iter().any(|it| it.result.is_some())
        }
        Kind::Extensible => declaration.manifest.is_none(),
    };
    if !is_unexplained && types.is_variable(parameter) {
        return String::new();
    }
    let is_private_row = |ty| {
        types.head(types.identity(ty)).is_some_and(|end| types.path_name(end).ends_with(ROW_SUFFIX))
    };
    let is_injective = declaration.is_abstract()
        && variance.is_injective()
        && declaration.manifest.is_none_or(is_private_row);
    format!("{}{}", direction(variance), if is_injective { "!" } else { "" })
}

pub(super) fn direction(variance: Variance) -> &'static str {
    match (variance.may_be_positive(), variance.may_be_negative()) {
        (_, false) => "+",
        (false, true) => "-",
        (true, true) => "",
    }
}

fn attribute(declaration: &TypeDeclaration) -> Option<&'static str> {
    let is_opaque = declaration.is_abstract() && declaration.manifest.is_none();
    match declaration.immediacy {
        _ if declaration.is_unboxed() => Some(" [@@unboxed]"),
        Immediacy::Always if is_opaque => Some(" [@@immediate]"),
        Immediacy::On64Bits if is_opaque => Some(" [@@immediate64]"),
        _ => None,
    }
}
