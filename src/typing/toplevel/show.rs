//! `#show`: the declarations that a name stands for.

use super::Session;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::descriptions::VariantSource;
use crate::typing::env::{Entry, Env, Namespace};
use crate::typing::errors::Result;
use crate::typing::print::layout::Text;
use crate::typing::print::signature::Printer;
use crate::typing::print::types::TypePrinter;
use crate::typing::signatures::{Grouping, Item, Meaning, ModuleType};
use crate::typing::types::Path;

/// Absent for every kind.
#[derive(Clone, Copy)]
pub struct KindToShow(Option<Namespace>);

impl KindToShow {
    /// What a directive such as `#show` or `#show_val` asks for.
    pub fn of(directive: &str) -> Option<Self> {
        Some(Self(Some(match directive {
            "show" => return Some(Self(None)),
            "show_val" => Namespace::Value,
            "show_constructor" | "show_exception" => Namespace::Constructor,
            "show_type" => Namespace::Type,
            "show_module" => Namespace::Module,
            "show_module_type" => Namespace::ModuleType,
            "show_class" => Namespace::Class,
            "show_class_type" => Namespace::ClassType,
            _ => return None,
        })))
    }
}

impl Session<'_> {
    pub fn show(
        &mut self,
        KindToShow(kind): KindToShow,
        path: &ast::Path,
    ) -> std::result::Result<String, Diagnostic> {
        let is_capital = path.last.name.starts_with(char::is_uppercase);
        let is_wanted = |&namespace: &Namespace| match kind {
            Some(kind) => namespace == kind,
            None => namespace != Namespace::Field && (is_capital || namespace != Namespace::Module),
        };
        let namespaces: Vec<_> = Namespace::ALL.into_iter().filter(is_wanted).collect();
        let texts = self.attempt(|checker, env| checker.declarations(env, &namespaces, path))?;
        Ok(texts.into_iter().map(|text| text.on_lines() + "\n").collect())
    }
}

impl Checker<'_> {
    fn declarations(
        &mut self,
        env: &Env,
        namespaces: &[Namespace],
        path: &ast::Path,
    ) -> Result<Vec<Text>> {
        let (mut items, mut missing) = (Vec::new(), None);
        for &namespace in namespaces {
            match self.lookup(env, namespace, path) {
                Ok(entry) => items.push(self.item_for(entry, path)?),
                Err(error) if namespace == Namespace::Module => missing = Some(error),
                Err(error) => missing = missing.or(Some(error)),
            }
        }
        if let Some(error) = missing.filter(|_| items.is_empty()) {
            return Err(error);
        }
        let mut types = TypePrinter::for_signatures();
        let mut texts = Vec::new();
        let mut printer = Printer { checker: self, types: &mut types };
        items.chunks(1).try_for_each(|item| printer.group(item, &mut texts))?;
        Ok(texts)
    }

    /// A constructor is shown by its type.
    fn item_for(&mut self, entry: Entry, written: &ast::Path) -> Result<Item> {
        let (namespace, path) = match entry {
            Entry::Value(value, _) => return Ok(Item::Value(written.last.name.clone(), value)),
            Entry::Constructor(..) | Entry::Extension(_) => match self.variant_of(&entry).source {
                VariantSource::Declared(owner, _) => (Namespace::Type, owner),
                VariantSource::Extension(path) => (Namespace::Constructor, path),
            },
            _ => (entry.namespace(), entry.path().expect("only a value has no path")),
        };
        let meaning = match namespace {
            Namespace::Module => Meaning::Module(self.type_of_module(path, written)?),
            _ => self.meaning(namespace, path).expect("it has been looked up"),
        };
        let grouping = match &meaning {
            Meaning::Extension(it) if it.extended == self.predefined_path("exn") => Grouping::Alone,
            Meaning::Module(_) => Grouping::Alone,
            _ => Grouping::First,
        };
        let id = self.types.global_id(&self.types.path_name(path).clone());
        self.define(id, meaning);
        Ok(Item::Declared(id, grouping))
    }

    /// Aliases are followed, and a file is read.
    fn type_of_module(&mut self, path: Path, written: &ast::Path) -> Result<ModuleType> {
        self.read_module(path, written)?;
        let path = self.normalise_module(path);
        match self.meaning(Namespace::Module, path) {
            Some(Meaning::Module(module_type)) => Ok(module_type),
            _ => Ok(ModuleType::Alias(path)),
        }
    }
}
