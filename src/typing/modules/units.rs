//! Files, each of which is a module that is parsed and checked when it is first mentioned.

use super::deferred::{Deferred, Output};
use super::inclusion::Sealing;
use crate::source::{FileId, Name, Span};
use crate::syntax::{self, ast};
use crate::typing::Unit;
use crate::typing::annotation::TypeVariables;
use crate::typing::checker::{Checker, Context, qualify};
use crate::typing::declared::NameMap;
use crate::typing::env::{Entry, Env, Module, Structure, Target};
use crate::typing::errors::{Problem, Result};
use crate::typing::types::Type;
use crate::typing::variance::Variance;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Default)]
pub struct Units {
    /// The files on the command line.
    pub listed: Vec<Unit>,
    /// What each name has meant in each of the user's files.
    meanings: FxHashMap<(FileId, Name), Rc<Structure>>,
    pub stdlib: Option<Rc<Structure>>,
    library: NameMap<Option<Rc<Structure>>>,
    user: FxHashMap<FileId, Rc<Structure>>,
    /// What each file defines, before its interface hides anything.
    pub unsealed: FxHashMap<FileId, Rc<Structure>>,
    /// The files being checked, each with the mention that led to it.
    in_progress: Vec<(Unit, Span)>,
    /// The statements of each of the user's files, in the order that they run.
    pub outputs: Vec<Output>,
    /// What each finished file on the command line defines, for MinCaml's later files.
    pub earlier_values: Vec<Rc<Structure>>,
    pub implicit_externals: NameMap<Type>,
    /// The deferred definitions, if they are all to be checked.
    pub unchecked: Vec<Rc<Deferred>>,
}

impl Units {
    pub fn has_loaded(&self, library_module: &str) -> bool {
        self.library.contains_key(library_module)
    }
}

impl Checker<'_> {
    /// Loads what every file sees.
    pub fn load_prelude(&mut self, span: Span) -> Result<()> {
        let predefined = self.library_unit(&"Mlc_predefined".into(), span)?;
        for (name, entry) in predefined.iter().flat_map(|predefined| predefined.items()) {
            self.predefined.items.add(name.clone(), entry.clone());
        }
        self.units.stdlib = self.library_unit(&"Stdlib".into(), span)?;
        if let Some(suspension) = self.library_type("suspension") {
            // It is mutable only in order to remember its result.
            self.types.source_mut(suspension).variance.fill(Variance::COVARIANT);
        }
        Ok(())
    }

    /// The file that `name` refers to.
    pub fn find_unit(&mut self, name: &ast::Ident) -> Result<Option<Rc<Structure>>> {
        let ast::Ident { name, span } = name;
        if self.is_library(*span) {
            return self.library_unit(name, *span);
        }
        let key = (span.file, name.clone());
        if let Some(known) = self.units.meanings.get(&key) {
            return Ok(Some(known.clone()));
        }
        let found = self.search_unit(name, *span)?;
        self.units.meanings.extend(found.clone().map(|structure| (key, structure)));
        Ok(found)
    }

    /// The user's file hides the library's module, unless ocamlopt would not have compiled it yet:
    /// in `queue.ml`, in what that needs and in the files listed before it, `Queue` is the library's.
    fn search_unit(&mut self, name: &Name, mention: Span) -> Result<Option<Rc<Structure>>> {
        let found = self.loader.user_module(name, mention.file, self.sources);
        let Some(unit) = found.map_err(|why| Problem::Unreadable(why).at(mention))? else {
            return self.library_unit(name, mention);
        };
        let started = self.units.in_progress.iter().map(|(unit, _)| unit);
        let comes_later = !self.units.user.contains_key(&unit.implementation)
            && started.chain(&self.units.listed).any(|other| *other == unit);
        if comes_later && let Some(library) = self.library_unit(name, mention)? {
            return Ok(Some(library));
        }
        self.user_unit(&unit, mention).map(Some)
    }

    pub fn library_unit(&mut self, name: &Name, mention: Span) -> Result<Option<Rc<Structure>>> {
        if let Some(known) = self.units.library.get(name) {
            return Ok(known.clone());
        }
        let file = self.loader.library_module(name, self.sources);
        let unit =
            file.map(|implementation| Unit { name: name.clone(), implementation, interface: None });
        let (qualifier, runtime_path) = match name.as_str() {
            "Mlc_predefined" => (Name::default(), None),
            "Stdlib" => (Name::default(), Some(name.clone())),
            "Mlc_lazy" => (name.clone(), Some("CamlinternalLazy".into())),
            "Mlc_scan" => (name.clone(), Some("Stdlib.Scanf".into())),
            "Str" | "Unix" => (name.clone(), Some(name.clone())),
            _ => (name.clone(), Some(qualify("Stdlib", name))),
        };
        let context = Context { qualifier, runtime_path, ..Context::default() };
        let structure = unit
            .map(|unit| self.unit(&unit, context, mention, &mut Output::Library))
            .transpose()?;
        self.units.library.insert(name.clone(), structure.clone());
        Ok(structure)
    }

    pub fn user_unit(&mut self, unit: &Unit, mention: Span) -> Result<Rc<Structure>> {
        if let Some(known) = self.units.user.get(&unit.implementation) {
            return Ok(known.clone());
        }
        let (qualifier, runtime_path) = (unit.name.clone(), Some(unit.name.clone()));
        let (context, mut output) =
            (Context { qualifier, runtime_path, ..Context::default() }, Output::local());
        let structure = self.unit(unit, context, mention, &mut output)?;
        self.units.outputs.push(output);
        self.units.user.insert(unit.implementation, structure.clone());
        Ok(structure)
    }

    fn unit(
        &mut self,
        unit: &Unit,
        context: Context,
        mention: Span,
        output: &mut Output,
    ) -> Result<Rc<Structure>> {
        let started = &self.units.in_progress;
        if let Some(first) =
            started.iter().position(|(it, _)| it.implementation == unit.implementation)
        {
            let mentions =
                started[first + 1..].iter().map(|(_, mention)| *mention).chain([mention]);
            let names = started[first..].iter().map(|(unit, _)| unit.name.clone());
            return Err(Problem::ModuleCycle(names.zip(mentions).collect()).at(mention));
        }
        self.units.in_progress.push((unit.clone(), mention));
        let context =
            Context { instance: self.identities.fresh(), definition: unit.name.clone(), ..context };
        let structure = self.within(context, |this| {
            if unit.interface == Some(unit.implementation) {
                return this.lone_interface(unit, mention);
            }
            let implementation = this.implementation(unit, output)?;
            this.units.unsealed.insert(unit.implementation, implementation.clone());
            let Some(file) = unit.interface else { return Ok(implementation) };
            let items = syntax::parse_signature(file, &this.sources.file(file).bytes)?;
            let interface =
                Module::Structure(this.signature(&Env::default(), &items, Span::start_of(file))?);
            let (actual, site) =
                (Module::Structure(implementation), Span::start_of(unit.implementation));
            this.include(&actual, &interface, Sealing::Opaque, site)?.into_structure(site)
        })?;
        self.units.in_progress.pop();
        structure.path.get_or_init(|| unit.name.clone());
        Ok(structure)
    }

    fn lone_interface(&mut self, unit: &Unit, mention: Span) -> Result<Rc<Structure>> {
        let file = unit.implementation;
        let items = syntax::parse_signature(file, &self.sources.file(file).bytes)?;
        let interface = self.signature(&Env::default(), &items, Span::start_of(file))?;
        if let Some(declared) = first_value(&interface) {
            return Err(Problem::NoImplementation(unit.name.clone(), declared).at(mention));
        }
        self.establish_all(&Module::Structure(interface.clone()));
        Ok(interface)
    }

    fn implementation(&mut self, unit: &Unit, output: &mut Output) -> Result<Rc<Structure>> {
        let file = unit.implementation;
        let items = syntax::parse_structure(file, &self.sources.file(file).bytes)?;
        let has_successor =
            self.units.listed.iter().rev().skip(1).any(|it| it.implementation == file);
        if let [ast::Item::Eval(expr)] = &*items
            && has_successor
        {
            let variables = TypeVariables::open(self.context.level);
            let chain =
                self.with_type_variables(variables, |this| this.outer_chain(expr, output))?;
            self.units.earlier_values.push(Rc::new(chain));
            return Ok(Rc::new(Structure::new(self.identities.fresh())));
        }
        let structure =
            Rc::new(self.structure(&Env::default(), &items, Span::start_of(file), output)?);
        if has_successor {
            self.units.earlier_values.push(structure.clone());
        }
        Ok(structure)
    }

    /// A MinCaml file is one expression. Its outer `let .. in` chain defines the globals.
    fn outer_chain(&mut self, mut expr: &ast::Expr, output: &mut Output) -> Result<Structure> {
        let (mut env, mut globals) = (Env::default(), Structure::default());
        while let ast::ExprKind::Block(statements, last) = &expr.kind {
            for statement in statements {
                for variable in self.statement(&mut env, statement, output)? {
                    let (name, entry) = self.entry_of(variable);
                    globals.add(name, entry);
                }
            }
            expr = last;
        }
        self.statement(&mut env, &ast::Statement::Eval(expr.clone()), output)?;
        Ok(globals)
    }
}

/// Where `signature` first declares something that only an implementation could make.
fn first_value(signature: &Structure) -> Option<Span> {
    signature.items().find_map(|(_, entry)| match entry {
        Entry::Value(value) if !matches!(value.target, Target::External(_)) => Some(value.span),
        Entry::Constructor(variant) if variant.is_extension => Some(variant.span),
        Entry::Module(Module::Structure(inner)) if inner.path.get().is_none() => first_value(inner),
        _ => None,
    })
}
