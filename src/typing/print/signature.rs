//! The text of `--emit=types`: a module's signature, as `ocamlopt -i` prints it.

use super::layout::{GAP, Style, Text, text};
use super::types::{Precedence, TypePrinter};
use crate::source::value_name;
use crate::typing::INTERNAL_PREFIX;
use crate::typing::checker::Checker;
use crate::typing::errors::Result;
use crate::typing::signatures::{Grouping, Item, Meaning, ModuleType, Value};
use crate::typing::types::{Id, Shape, Type};
use itertools::Itertools;

pub fn print_signature(checker: &mut Checker, module_type: &ModuleType) -> Result<String> {
    let ModuleType::Signature(signature) = module_type else { return Ok(String::new()) };
    let types = &mut TypePrinter::for_signatures();
    let items = Printer { checker, types }.items(&signature.items)?;
    Ok(items.into_iter().map(|item| item.on_lines() + "\n").collect())
}

pub struct Printer<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub types: &'c mut TypePrinter,
}

impl Printer<'_, '_> {
    fn items(&mut self, items: &[Item]) -> Result<Vec<Text>> {
        let mut texts = Vec::new();
        for group in Item::groups(items) {
            texts.extend(self.enter_group(group)?);
        }
        items
            .iter()
            .filter_map(Item::id)
            .for_each(|id| self.types.paths.leave(&self.checker.types, id));
        Ok(texts)
    }

    /// From here on, its names hide their namesakes.
    pub fn enter_group(&mut self, group: &[Item]) -> Result<Vec<Text>> {
        let (mut texts, is_recursive) = (Vec::new(), group[0].grouping() != Grouping::Alone);
        let (ids, nothing) = (group.iter().filter_map(Item::id).collect(), Vec::new());
        let (before, after) = if is_recursive { (ids, nothing) } else { (nothing, ids) };
        before.into_iter().for_each(|id| self.types.paths.enter(&self.checker.types, id));
        self.group(group, &mut texts)?;
        after.into_iter().for_each(|id| self.types.paths.enter(&self.checker.types, id));
        Ok(texts)
    }

    pub fn group(&mut self, group: &[Item], texts: &mut Vec<Text>) -> Result<()> {
        let types = &self.checker.types;
        let extensions = group.iter().filter_map(|item| match types.defined(item.id()?) {
            Meaning::Extension(extension) => Some(&**extension),
            _ => None,
        });
        match extensions.collect::<Vec<_>>()[..] {
            [] => {}
            [exception] if group[0].grouping() == Grouping::Alone => {
                texts.push(self.types.exception(types, exception))
            }
            ref extensions => texts.push(self.types.extension(types, extensions)),
        }
        for item in group {
            match item {
                Item::Value(name, value) => texts.push(self.value(name, value)?),
                Item::Declared(_, Grouping::Implied) => {}
                Item::Declared(id, grouping) => texts.extend(self.declared(*id, *grouping)?),
            }
        }
        Ok(())
    }

    pub fn scheme(&mut self, scheme: Type) -> Text {
        self.merge_equal_arguments(scheme);
        self.types.restart(&self.checker.types, &[scheme]);
        self.types.write(&self.checker.types, scheme, Precedence::Alias)
    }

    pub fn value(&mut self, name: &str, value: &Value) -> Result<Text> {
        let scheme = self.checker.scheme(value)?;
        let keyword = if value.external.is_some() { "external" } else { "val" };
        let symbol =
            value.external.as_ref().map(|external| text![GAP, format!("= {:?}", external.symbol)]);
        let ty = self.scheme(scheme);
        Ok(text![format!("{keyword} {} :", value_name(name)), GAP, ty, symbol].group(2))
    }

    /// A tag whose argument must be both an `int64` and an `Int64.t` is shown with one of them.
    fn merge_equal_arguments(&mut self, scheme: Type) {
        for ty in self.checker.types.reachable(&[scheme]) {
            let Shape::Variant(_) = self.checker.types.shape(ty) else { continue };
            for (_, tag) in self.checker.types.row(ty).tags {
                for (&first, &second) in tag.arguments().iter().tuple_combinations() {
                    if self.checker.are_equal(&[first], &[second], false) {
                        self.checker.types.link(second, first);
                    }
                }
            }
        }
    }

    fn declared(&mut self, id: Id, grouping: Grouping) -> Result<Option<Text>> {
        let types = &self.checker.types;
        let name = types.ids[id].name.clone();
        let keyword = |alone, first| match grouping {
            Grouping::Next => "and",
            Grouping::First => first,
            Grouping::Alone | Grouping::Implied => alone,
        };
        let (head, body) = match types.defined(id).clone() {
            Meaning::Extension(_) => return Ok(None),
            Meaning::Module(_) if name.starts_with(INTERNAL_PREFIX) => return Ok(None),
            Meaning::Type(it) => {
                let keyword = keyword("type nonrec", "type");
                return Ok(Some(self.types.declaration(types, keyword, id, &it)));
            }
            Meaning::Class(it) => {
                let keyword = keyword("class", "class");
                return Ok(Some(self.types.class(types, keyword, &name, &it, false)));
            }
            Meaning::ClassType(it) => {
                let keyword = keyword("class type", "class type");
                return Ok(Some(self.types.class(types, keyword, &name, &it, true)));
            }
            Meaning::ModuleType(None) => return Ok(Some(format!("module type {name}").into())),
            Meaning::ModuleType(Some(it)) => {
                (format!("module type {name} ="), self.module_type(&it)?)
            }
            Meaning::Module(ModuleType::Alias(path)) => {
                (format!("module {name} ="), self.types.path(types, path).into())
            }
            Meaning::Module(it) => {
                (format!("{} {name} :", keyword("module", "module rec")), self.module_type(&it)?)
            }
        };
        Ok(Some(text![head, GAP, body].group(2)))
    }

    /// A parameter with no name is written `S -> ..`, unless a later one in its run has a name.
    fn module_type(&mut self, mut module_type: &ModuleType) -> Result<Text> {
        let mut parameters = Vec::new();
        while let ModuleType::Functor(parameter, result) = module_type {
            parameters.push(*parameter);
            module_type = result;
        }
        let is_named = |parameter: &Option<Id>| {
            parameter.is_none_or(|id| self.checker.types.ids[id].name != "_")
        };
        let first_named = parameters.iter().position(is_named).unwrap_or(parameters.len());
        let long_form =
            first_named..parameters.iter().rposition(is_named).map_or(0, |last| last + 1);
        let (mut parts, mut run) = (Vec::new(), Vec::new());
        for (position, parameter) in parameters.iter().enumerate() {
            match parameter.map(|id| {
                (self.checker.types.ids[id].name.clone(), self.checker.types.module_type(id))
            }) {
                None => run.push("()".into()),
                Some((name, ty)) if long_form.contains(&position) => {
                    run.push(text![format!("({name} : "), self.module_type(&ty)?, ")"])
                }
                Some((_, ty)) => parts.push(text![self.simple_module_type(&ty)?, " ->", GAP]),
            }
            if let Some(id) = *parameter {
                self.types.paths.enter(&self.checker.types, id);
            }
            if position + 1 == long_form.end {
                parts.push(text![
                    Text::join(std::mem::take(&mut run), GAP).group(0),
                    GAP,
                    "->",
                    GAP
                ]);
            }
        }
        parts.push(self.simple_module_type(module_type)?);
        parameters
            .into_iter()
            .flatten()
            .for_each(|id| self.types.paths.leave(&self.checker.types, id));
        Ok(Text::Run(parts).group(2))
    }

    fn simple_module_type(&mut self, module_type: &ModuleType) -> Result<Text> {
        Ok(match module_type {
            ModuleType::Named(path) => self.types.path(&self.checker.types, *path).into(),
            ModuleType::Alias(path) => {
                format!("(module {})", self.types.path(&self.checker.types, *path)).into()
            }
            ModuleType::Functor(..) => text!["(", self.module_type(module_type)?, ")"],
            ModuleType::Signature(signature) if signature.items.is_empty() => "sig end".into(),
            ModuleType::Signature(signature) => {
                let items = Text::join(self.items(&signature.items)?, GAP);
                text!["sig", GAP, items, Text::Gap(-2), "end"].styled(Style::All, 2)
            }
        })
    }
}
