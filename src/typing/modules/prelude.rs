//! What every file starts with: the predefined types, and then `Stdlib`.

use super::code::Pending;
use crate::core::Statement;
use crate::source::Name;
use crate::typing::checker::Checker;
use crate::typing::env::{Env, Namespace};
use crate::typing::errors::{Problem, Result};
use crate::typing::signatures::{Grouping, Item, Meaning, ModuleType};
use crate::typing::types::Id;

/// The modules that OCaml's `Stdlib` has as aliases.
pub const STDLIB_MODULES: &str = "Arg Array ArrayLabels Atomic Bigarray Bool Buffer Bytes \
    BytesLabels Callback Char Complex Condition Digest Domain Dynarray Effect Either Ephemeron \
    Filename Float Format Fun Gc Hashtbl In_channel Int Int32 Int64 Lazy Lexing List ListLabels \
    Map Marshal MoreLabels Mutex Nativeint Obj Oo Option Out_channel Parsing Printexc Printf \
    Queue Random Result Scanf Semaphore Seq Set Stack StdLabels String StringLabels Sys Type \
    Uchar Unit Weak";

/// The types that OCaml predefines, and so keeps out of `include Stdlib`.
const PREDEFINED_IN_STDLIB: [&str; 2] = ["floatarray", "lazy_t"];

impl Checker<'_> {
    pub(super) fn load_prelude(&mut self) -> Result<()> {
        let primitives = self.predefined.primitives();
        let declarations = primitives.iter().map(|&(id, primitive)| {
            if let Some(primitive) = primitive {
                self.set_primitive(id, primitive);
            }
            self.core_declaration(id)
        });
        let statement = Pending::Checked(Statement::Types(declarations.collect()));
        self.modules.library.statements.push(statement);
        self.predefine(primitives.into_iter().map(|(id, _)| id));

        let (_, predefined) = self.required_module("Mlc_predefined")?;
        self.predefine(predefined.iter().filter_map(Item::id));
        let (stdlib, items) = self.required_module("Stdlib")?;

        // A file of the user's hides a module of the library, so what is open has no aliases.
        let opened = self.types.global_id("Stdlib");
        self.define(opened, Meaning::Module(ModuleType::signature(items.clone())));
        self.modules.globals.insert(opened, self.modules.globals[&stdlib].clone());
        self.modules.units.initial.push_layer(self.types.id_path(opened));
        self.predefined.stdlib = Some(self.types.id_path(opened));
        self.complete_stdlib(stdlib, predefined, items);
        Ok(())
    }

    /// The scope that a file starts with.
    pub fn initial_env(&self) -> Env {
        self.modules.units.initial.clone()
    }

    fn required_module(&mut self, name: &str) -> Result<(Id, Vec<Item>)> {
        let span = self.modules.units.start();
        let path = self.library_unit(&name.into(), span)?;
        let path = path
            .ok_or_else(|| Problem::Unreadable(format!("the library has no `{name}`")).at(span))?;
        let items = self.structure_of(&ModuleType::Alias(path), span)?.signature.items.clone();
        Ok((self.library_module(&name.into(), span), items))
    }

    fn predefine(&mut self, ids: impl Iterator<Item = Id>) {
        let mut env = self.modules.units.initial.clone();
        for id in ids {
            self.bind_id(&mut env, id);
            self.predefined.ids.insert(self.types.ids[id].name.clone(), id);
        }
        self.predefined.env = env.clone();
        self.modules.units.initial = env;
    }

    /// Gives `Stdlib` the predefined exceptions, and an alias for each module of the library.
    fn complete_stdlib(&mut self, stdlib: Id, predefined: Vec<Item>, own: Vec<Item>) {
        let mut items = predefined;
        items.retain(|item| item.key(&self.types).0 == Namespace::Constructor);
        let is_predefined = |item: &Item| PREDEFINED_IN_STDLIB.contains(&&*item.key(&self.types).1);
        items.extend(own.into_iter().filter(|item| !is_predefined(item)));
        for name in STDLIB_MODULES.split(' ').map(Name::new_static) {
            let (alias, file) = (
                self.types.global_id(&name),
                self.library_module(&name, self.modules.units.start()),
            );
            let file = self.types.id_path(file);
            self.define(alias, Meaning::Module(ModuleType::Alias(file)));
            items.push(Item::Declared(alias, Grouping::Alone));
        }
        let code = self.structure_code(Vec::new(), &items, &self.modules.globals[&stdlib].clone());
        let module = self.core_module(stdlib);
        let statements = &mut self.modules.library.statements;
        statements.retain(
            |statement| !matches!(statement, Pending::Module(other, _) if *other == module),
        );
        statements.push(Pending::Module(module, code));
        self.define(stdlib, Meaning::Module(ModuleType::signature(items)));
    }
}
