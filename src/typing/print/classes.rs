//! Classes and class types.

use super::declarations::direction;
use super::layout::{GAP, Style, Text, text};
use super::types::{Precedence, TypePrinter};
use crate::typing::declared::{ClassDeclaration, ClassSignature, ClassType};
use crate::typing::types::{Shape, Type, Types};

impl TypePrinter {
    pub(super) fn class(
        &mut self,
        types: &Types,
        keyword: &str,
        name: &str,
        class: &ClassDeclaration,
        is_type: bool,
    ) -> Text {
        let (parameters, signature) = (&class.parameters, class.ty.signature());
        self.restart(types, parameters);
        self.survey_class(types, &class.ty, parameters);
        let names = self.name_parameters(types, parameters, &[signature.self_type]);
        let this = types.identity(signature.self_type);
        if self.aliased.contains(&this) {
            self.named.insert(this);
            self.variables.of(types, this);
        }
        let marked =
            names.iter().zip(parameters).zip(&class.variance).map(|((name, &ty), &variance)| {
                format!("{}{name}", if types.is_variable(ty) { "" } else { direction(variance) })
                    .into()
            });
        let list = text!["[", Text::join(marked, ", ".into()), "]"].group(1);
        let list = (!parameters.is_empty()).then(|| text![list, GAP]);
        let has_virtual_member = signature.variables.values().any(|it| it.is_virtual)
            || signature.methods.values().any(|it| it.is_virtual);
        let is_virtual = if is_type { has_virtual_member } else { class.constructor.is_none() };
        let body = self.class_type(types, &class.ty, parameters, &names);
        let separator = if is_type { "=" } else { ":" };
        text![keyword, is_virtual.then_some(" virtual"), GAP, list, name, GAP, separator, GAP, body]
            .group(2)
    }

    fn survey_class(&mut self, types: &Types, class: &ClassType, parameters: &[Type]) {
        match class {
            ClassType::Named(_, arguments, _) if keeps_name(types, class, parameters) => {
                arguments.iter().for_each(|&ty| self.survey(types, ty));
            }
            ClassType::Named(_, _, inner) => self.survey_class(types, inner, parameters),
            ClassType::Arrow(_, parameter, result) => {
                self.survey(types, *parameter);
                self.survey_class(types, result, parameters);
            }
            ClassType::Signature(signature) => {
                let this = types.identity(signature.self_type);
                self.variables.reserve(types, this);
                if !self.open_rows.insert(this) {
                    self.aliased.insert(this);
                }
                signature.variables.values().for_each(|variable| self.survey(types, variable.ty));
                signature.methods.values().for_each(|method| self.survey(types, method.ty));
            }
        }
    }

    fn class_type(
        &mut self,
        types: &Types,
        class: &ClassType,
        parameters: &[Type],
        names: &[String],
    ) -> Text {
        match class {
            ClassType::Named(path, arguments, _) if keeps_name(types, class, parameters) => {
                let list =
                    text!["[", self.list(types, arguments, Precedence::Alias, ","), "]"].group(1);
                text![(!arguments.is_empty()).then(|| text![list, GAP]), self.path(types, *path)]
                    .group(0)
            }
            ClassType::Named(_, _, inner) => self.class_type(types, inner, parameters, names),
            ClassType::Arrow(label, parameter, result) => {
                let parameter = self.parameter(types, label, *parameter);
                text![parameter, " ->", GAP, self.class_type(types, result, parameters, names)]
                    .group(0)
            }
            ClassType::Signature(signature) => {
                let this = types.identity(signature.self_type);
                let name = self
                    .aliased
                    .contains(&this)
                    .then(|| text![GAP, format!("({})", self.variables.of(types, this))]);
                let mut members = self.constraints(types, parameters, names);
                members.extend(self.members(types, signature));
                let head = text!["object", name].group(2);
                text![head, GAP, Text::join(members, GAP), Text::Gap(-2), "end"]
                    .styled(Style::All, 2)
            }
        }
    }

    fn members(&mut self, types: &Types, signature: &ClassSignature) -> Vec<Text> {
        let member = |keyword, modifier: Option<&str>, is_virtual: bool, name, ty| {
            text![keyword, modifier, is_virtual.then_some("virtual "), format!("{name} :"), GAP, ty]
                .group(2)
        };
        let mut members = Vec::new();
        for (name, variable) in &signature.variables {
            let ty = self.write(types, variable.ty, Precedence::Alias);
            members.push(member(
                "val ",
                variable.is_mutable.then_some("mutable "),
                variable.is_virtual,
                name,
                ty,
            ));
        }
        for (name, method) in &signature.methods {
            let ty = match (types.shape(method.ty), method.private) {
                (Shape::Poly(body, variables), None) => self.under_binder(types, *body, variables),
                _ => self.write(types, method.ty, Precedence::Alias),
            };
            members.push(member(
                "method ",
                method.private.map(|_| "private "),
                method.is_virtual,
                name,
                ty,
            ));
        }
        members
    }
}

/// A name cannot say what `self` is, nor what constrains the parameters.
fn keeps_name(types: &Types, class: &ClassType, parameters: &[Type]) -> bool {
    let ClassType::Named(_, arguments, _) = class else { return false };
    let this = types.identity(class.signature().self_type);
    parameters.iter().all(|&ty| types.is_variable(ty))
        && arguments.iter().all(|&ty| types.identity(ty) != this)
}
