//! The core's modules, with room left for the library's definitions that may yet be used.

use super::deferred::Deferred;
use crate::core::{self, Exports, Module, ModuleId, Statement};
use crate::source::Name;
use crate::typing::checker::Checker;
use crate::typing::declared::NameMap;
use crate::typing::env::Access;
use crate::typing::signatures::{Item, Meaning};
use crate::typing::types::Path;
use std::rc::Rc;

#[derive(Clone)]
pub enum Code {
    Done(Module),
    /// With the values that are exported if they come to be checked.
    Structure(Vec<Pending>, Box<Exports>, Vec<(Name, Rc<Deferred>, usize)>),
    Functor(ModuleId, Box<Code>),
    Apply(Box<Code>, Box<Code>),
}

#[derive(Clone)]
pub enum Pending {
    Checked(Statement),
    Deferred(Rc<Deferred>),
    Module(ModuleId, Code),
}

impl Code {
    /// The argument in `F ()`.
    pub fn empty() -> Self {
        Self::Structure(Vec::new(), Box::default(), Vec::new())
    }

    /// The module, once nothing more can refer to its definitions.
    pub fn finish(self) -> Module {
        match self {
            Self::Done(module) => module,
            Self::Structure(pending, mut exports, deferred) => {
                for (name, definition, index) in deferred {
                    if let Some(variables) = definition.variables.get() {
                        exports.values.insert(name, core::Path::Local(variables[index]));
                    }
                }
                Module::Structure(finish_all(pending), *exports)
            }
            Self::Functor(parameter, body) => Module::Functor(parameter, body.finish().into()),
            Self::Apply(functor, argument) => {
                Module::Apply(functor.finish().into(), argument.finish().into())
            }
        }
    }
}

pub fn finish_all(pending: Vec<Pending>) -> Vec<Statement> {
    let mut statements = Vec::new();
    for pending in pending {
        match pending {
            Pending::Checked(statement) => statements.push(statement),
            Pending::Deferred(it) => {
                statements.extend(it.statements.iter().flat_map(|it| it.borrow().clone()))
            }
            Pending::Module(id, code) => statements.push(Statement::Module(id, code.finish())),
        }
    }
    statements
}

impl Checker<'_> {
    pub(super) fn path_code(&mut self, path: Path) -> Code {
        let path = self.normalise_module(path);
        self.note_need(path);
        Code::Done(Module::Path(self.core_module_path(path)))
    }

    /// The structure that runs `statements`, and exports `items` and `values`.
    pub(super) fn structure_code(
        &mut self,
        statements: Vec<Pending>,
        items: &[Item],
        values: &NameMap<Access>,
    ) -> Code {
        let (mut exports, mut deferred) = (Exports::default(), Vec::new());
        for (name, access) in values {
            let path = match access {
                Access::Variable(variable) => core::Path::Local(*variable),
                Access::Member(module) => {
                    core::Path::Member(self.core_module_path(*module), name.clone())
                }
                Access::Deferred(definition, index) => {
                    deferred.push((name.clone(), definition.clone(), *index));
                    continue;
                }
                Access::Specified => continue,
            };
            exports.values.insert(name.clone(), path);
        }
        for id in items.iter().filter_map(Item::id) {
            let (name, path) = (self.types.ids[id].name.clone(), self.types.id_path(id));
            match self.types.defined(id) {
                Meaning::Type(_) => {
                    exports.types.extend(self.core_type_path(path).map(|it| (name, it)))
                }
                Meaning::Extension(_) => {
                    exports.extensions.extend([(name, self.core_extension(path))])
                }
                Meaning::Module(_) => {
                    let path = self.normalise_module(path);
                    exports.modules.insert(name, self.core_module_path(path));
                }
                Meaning::ModuleType(_) | Meaning::Class(_) | Meaning::ClassType(_) => {}
            }
        }
        Code::Structure(statements, exports.into(), deferred)
    }

    /// As much of the library as has been checked.
    pub fn library_statements(&self) -> Vec<Statement> {
        finish_all(self.modules.library.statements.clone())
    }

    /// The statements of the user's files that have been checked since the last time.
    pub fn take_statements(&mut self) -> Vec<Statement> {
        let mut files = self.take_members();
        files.append(&mut self.modules.units.statements);
        finish_all(files)
    }
}
