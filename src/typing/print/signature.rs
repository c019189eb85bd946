//! The text of `--emit=types`: a module's signature, as `ocamlopt -i` prints it.

use super::types::{Precedence, TypeNames};
use crate::source::Name;
use crate::syntax::ast::FunctorParameter;
use crate::typing::INTERNAL_PREFIX;
use crate::typing::checker::{Checker, Context, qualify};
use crate::typing::declared::{Kind, Record, Variant};
use crate::typing::env::{Entry, Functor, Module, Structure, Target};
use crate::typing::errors::Result;
use crate::typing::modules::deferred::Output;
use crate::typing::types::{DeclarationId, Type};
use crate::typing::variance::Variance;
use itertools::Itertools;

const WIDTH: usize = 77;

pub fn print_signature(
    checker: &mut Checker,
    name: &Name,
    structure: &Structure,
) -> Result<String> {
    let mut printer = Printer { checker, names: TypeNames::for_signatures(name.clone()) };
    Ok(printer.items(structure, 0)?.into_iter().map(|item| item + "\n").collect())
}

/// Each method is told the `indent` of its item, and indents every line but the first.
struct Printer<'c, 'a> {
    checker: &'c mut Checker<'a>,
    names: TypeNames,
}

impl Printer<'_, '_> {
    fn items(&mut self, structure: &Structure, indent: usize) -> Result<Vec<String>> {
        let mut items = Vec::new();
        for (name, entry) in structure.items() {
            items.push(match entry {
                Entry::Value(value) => {
                    let scheme = self.checker.scheme(value)?;
                    self.restart(&[scheme]);
                    let (name, ty) = (value_name(name), self.ty(scheme));
                    match &value.target {
                        Target::External(it) if it.span == value.span => fill(
                            &format!("external {name} :"),
                            &format!("{ty} = {:?}", it.symbol),
                            indent,
                        ),
                        _ => fill(&format!("val {name} :"), &ty, indent),
                    }
                }
                Entry::Type(id) => self.declaration(*id, name, indent),
                Entry::Module(_) if name.starts_with(INTERNAL_PREFIX) => continue,
                Entry::Constructor(variant) if variant.is_extension => self.extension(variant),
                Entry::Module(module)
                    if let Some(path) = module.path().get()
                        && *path != qualify(&self.names.qualifier, name) =>
                {
                    format!("module {name} = {}", self.names.relative(path))
                }
                Entry::Module(module) => {
                    let ty = self.inside(name, |this| this.module_type(module, indent + 2))?;
                    hang(&format!("module {name} :"), &ty, indent)
                }
                Entry::ModuleType(it) => {
                    let ty = self.inside(name, |this| {
                        let instance = this.checker.unique_instance(
                            &it.env,
                            &it.syntax,
                            this.names.qualifier.clone(),
                        )?;
                        this.module_type(&instance, indent + 2)
                    })?;
                    hang(&format!("module type {name} ="), &ty, indent)
                }
                Entry::Constructor(_) | Entry::Field(_) | Entry::LocalType(_) => continue,
            });
        }
        Ok(items)
    }

    fn inside(
        &mut self,
        module: &str,
        print: impl FnOnce(&mut Self) -> Result<String>,
    ) -> Result<String> {
        let inner = qualify(&self.names.qualifier, module);
        let outer = std::mem::replace(&mut self.names.qualifier, inner);
        let text = print(self);
        self.names.qualifier = outer;
        text
    }

    fn module_type(&mut self, module: &Module, indent: usize) -> Result<String> {
        let structure = match module {
            Module::Structure(structure) => structure,
            Module::Functor(functor) => return self.functor_type(functor, indent),
        };
        if let Some(name) = structure.ascription {
            return Ok(String::from_utf8_lossy(self.checker.sources.bytes(name)).into_owned());
        }
        let items = self.items(structure, indent + 2)?;
        let line = format!("sig {}end", items.iter().map(|item| format!("{item} ")).join(""));
        if fits(&line, indent) {
            return Ok(line);
        }
        let separator = new_line(indent + 2);
        Ok(format!("sig{separator}{}{}end", items.join(&separator), new_line(indent)))
    }

    fn functor_type(&mut self, functor: &Functor, indent: usize) -> Result<String> {
        let context = Context {
            qualifier: self.names.qualifier.clone(),
            is_repeat: true,
            ..Context::default()
        };
        let (parameter, result) = self.checker.within(context, |checker| {
            let parameter = checker.abstract_parameter(functor)?;
            let result = checker.functor_result(
                functor,
                parameter.clone(),
                true,
                functor.span,
                &mut Output::local(),
            )?;
            Ok((parameter, result))
        })?;
        let parameter = match (&functor.parameter, parameter) {
            (FunctorParameter::Named(name, _), Some(parameter)) => {
                let outer = std::mem::replace(&mut self.names.qualifier, name.name.clone());
                let ty = self.module_type(&parameter, indent + 5)?;
                self.names.qualifier = outer;
                format!("({} : {ty}) ->", name.name)
            }
            _ => "() ->".into(),
        };
        match result {
            Module::Functor(inner) => Ok(format!(
                "{} {}",
                parameter.trim_end_matches(" ->"),
                self.functor_type(&inner, indent)?
            )),
            Module::Structure(_) => {
                Ok(hang(&parameter, &self.module_type(&result, indent + 2)?, indent))
            }
        }
    }

    fn restart(&mut self, roots: &[Type]) {
        let parts = self.checker.types.reachable(roots);
        self.names.restart(&self.checker.types, &parts);
    }

    fn ty(&mut self, ty: Type) -> String {
        self.names.print(&self.checker.types, ty)
    }

    fn declaration(&mut self, id: DeclarationId, name: &Name, indent: usize) -> String {
        let (mut source, parameters) =
            (self.checker.types.source(id).clone(), self.checker.types.written_parameters(id));
        if source.qualifier != self.names.qualifier && source.manifest.is_none() {
            // It was included from another module.
            source.manifest = Some(self.checker.types.named(id, &parameters));
        }
        self.restart(&parameters);
        let is_abstract = source.manifest.is_none()
            && source.application.is_none()
            && matches!(source.kind, Kind::Abstract);
        let parameters =
            parameters.iter().zip(&source.variance).map(|(&parameter, variance)| match *variance {
                Variance::COVARIANT if is_abstract => format!("+{}", self.ty(parameter)),
                Variance::CONTRAVARIANT if is_abstract => format!("-{}", self.ty(parameter)),
                _ => self.ty(parameter),
            });
        let parameters = match &parameters.collect::<Vec<_>>()[..] {
            [] => String::new(),
            [only] => format!("{only} "),
            several => format!("({}) ", several.join(", ")),
        };
        let keyword = if source.continues_group { "and" } else { "type" };
        let mut head = format!("{keyword} {parameters}{name}");
        if let Some(application) = &source.application {
            let ty = format!("{parameters}{}", self.names.relative(application));
            head = fill(&format!("{head} ="), &ty, indent);
        } else if let Some(manifest) = source.manifest {
            head = fill(&format!("{head} ="), &self.ty(manifest), indent);
        }
        self.definition(head, source.kind, indent)
    }

    /// Completes the `head` of a type declaration with its constructors or fields.
    fn definition(&mut self, mut head: String, kind: Kind, indent: usize) -> String {
        let private = |is_private| if is_private { " private" } else { "" };
        let (line, lines) = match kind {
            Kind::Abstract => return head,
            Kind::Private(hidden) => return format!("{head} = private {}", self.ty(hidden)),
            Kind::Extensible => return format!("{head} = .."),
            Kind::Variant(variants) if variants.is_empty() => return format!("{head} = |"),
            Kind::Variant(variants) => {
                head = format!("{head} ={}", private(variants[0].is_private));
                let variants: Vec<_> =
                    variants.values().map(|variant| self.variant(variant)).collect();
                (
                    variants.join(" | "),
                    new_line(indent + 4) + &variants.join(&format!("{}| ", new_line(indent + 2))),
                )
            }
            Kind::Record(record) => {
                head = format!("{head} ={}", private(record.is_private));
                let (fields, separator) = (self.fields(&record), new_line(indent + 2));
                (
                    format!("{{ {} }}", fields.join(" ")),
                    format!(" {{{separator}{}{}}}", fields.join(&separator), new_line(indent)),
                )
            }
        };
        let line = format!("{head} {line}");
        if fits(&line, indent) { line } else { head + &lines }
    }

    fn fields(&mut self, record: &Record) -> Vec<String> {
        let mutable = |is_mutable| if is_mutable { "mutable " } else { "" };
        let fields = record.fields.iter();
        fields
            .map(|(name, field)| {
                format!("{}{name} : {};", mutable(field.is_mutable), self.ty(field.ty))
            })
            .collect()
    }

    fn variant(&mut self, variant: &Variant) -> String {
        let name = if variant.name == "::" { "(::)" } else { &variant.name };
        let mut arguments = variant
            .arguments
            .iter()
            .map(|&ty| self.names.print_at(&self.checker.types, ty, Precedence::Atom));
        match &variant.inline_record {
            Some(record) => format!("{name} of {{ {} }}", self.fields(record).join(" ")),
            None if variant.arguments.is_empty() => name.to_owned(),
            None => format!("{name} of {}", arguments.join(" * ")),
        }
    }

    fn extension(&mut self, variant: &Variant) -> String {
        self.restart(&[variant.result]);
        match self.checker.types.same_head(variant.result, self.checker.predefined.exn) {
            true => format!("exception {}", self.variant(variant)),
            false => format!("type {} += {}", self.ty(variant.result), self.variant(variant)),
        }
    }
}

/// An operator goes between brackets.
pub fn value_name(name: &str) -> String {
    let is_word = name.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '\'');
    let is_keyword = matches!(name, "mod" | "land" | "lor" | "lxor" | "lsl" | "lsr" | "asr" | "or");
    if is_word && !is_keyword { name.to_owned() } else { format!("( {name} )") }
}

fn new_line(indent: usize) -> String {
    format!("\n{:indent$}", "")
}

fn fits(line: &str, indent: usize) -> bool {
    !line.contains('\n') && indent + line.len() <= WIDTH
}

/// `head body`, with the body on a line of its own if they do not fit on one.
fn hang(head: &str, body: &str, indent: usize) -> String {
    let line = format!("{head} {body}");
    if fits(&line, indent) { line } else { format!("{head}{}{body}", new_line(indent + 2)) }
}

/// Like [`hang`], but a type that is still too long is broken after its arrows.
fn fill(head: &str, ty: &str, indent: usize) -> String {
    let (mut body, mut rest) = (String::new(), ty);
    while !fits(rest, indent + 2) {
        let depth =
            |end: usize| rest[..end].matches('(').count() - rest[..end].matches(')').count();
        let Some((arrow, _)) = rest.match_indices(" -> ").find(|(at, _)| depth(*at) == 0) else {
            break;
        };
        body += &format!("{} ->{}", &rest[..arrow], new_line(indent + 2));
        rest = &rest[arrow + " -> ".len()..];
    }
    hang(head, &(body + rest), indent)
}
