//! The members of archives: the modules of a project's libraries, and of packages.
//!
//! Each is checked when something is first taken from it, like any file. But they run as ocamlopt
//! would link them: in the archives' order, before the user's files, and only if running code needs
//! them. Here `Log` is checked for the sake of its type, and prints nothing:
//!
//! ```text
//! log.ml    type level = Quiet | Loud    let () = print_string "starting"
//! main.ml   let level = Log.Quiet
//! ```

use super::Modules;
use super::code::{Code, Pending};
use super::units::File;
use crate::core::Statement;
use crate::source::{Name, Span};
use crate::typing::checker::Checker;
use crate::typing::errors::{Problem, Result};
use crate::typing::signatures::ModuleType;
use crate::typing::types::{Id, Path, PathKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::take;

#[derive(Default)]
pub struct Members {
    /// By their places in the order of linking.
    ids: FxHashMap<usize, Id>,
    /// Each with its place, which is absent if it is only an interface.
    checked: Vec<(Option<usize>, Id, Code)>,
    forced: Vec<Id>,
    /// The modules that each file takes something from when it runs.
    uses: FxHashMap<Id, FxHashSet<Id>>,
}

impl Checker<'_> {
    pub(super) fn member_module(&mut self, name: &Name, place: usize, mention: Span) -> Id {
        *self.modules.members.ids.entry(place).or_insert_with(|| {
            let id = self.types.global_id(name);
            self.modules.units.files.insert(id, (File::Member(place), mention));
            id
        })
    }

    pub(super) fn load_forced_members(&mut self) -> Result<()> {
        let start = self.modules.units.start();
        for (name, place) in self.loader.forced_members() {
            let id = self.member_module(&name, place, start);
            self.modules.members.forced.push(id);
            self.load(id, start)?;
        }
        Ok(())
    }

    pub(super) fn load_member(&mut self, id: Id, place: usize, mention: Span) -> Result<()> {
        let unit = self.loader.read_member(place, self.sources);
        let unit = unit.map_err(|why| Problem::Unreadable(why).at(mention))?;
        let code = self.load_user(id, &unit)?;
        self.modules.members.checked.push((unit.has_code().then_some(place), id, code));
        Ok(())
    }

    /// Notes that the file being checked uses the module of this type as a whole.
    pub(super) fn note_whole_use(&mut self, module_type: &ModuleType) {
        if let ModuleType::Alias(path) = module_type {
            self.note_use(*path);
        }
    }

    /// Notes that the file being checked takes something from `module` when it runs.
    pub(super) fn note_use(&mut self, module: Path) {
        let Some(&(user, _)) = self.modules.units.in_progress.last() else { return };
        let Modules { members, units, is_describing, .. } = &self.modules;
        if *is_describing || members.ids.is_empty() && units.unimplemented.is_empty() {
            return;
        }
        let mut module = self.normalise_module(module);
        while let PathKind::Dot(outer, _) = self.types.path_kind(module) {
            module = *outer;
        }
        let Some(used) = self.types.path_id(module) else { return };
        self.note_failure(self.require_implementation(used));
        self.modules.members.uses.entry(user).or_default().insert(used);
    }

    /// Runs `check` on what belongs to a type, and so takes nothing from any module.
    pub(super) fn describing<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.modules.is_describing, true);
        let outcome = check(self);
        self.modules.is_describing = outer;
        outcome
    }

    /// Has every member that has been checked run, and returns them.
    pub(super) fn force_checked_members(&mut self) -> Vec<Id> {
        let members = &mut self.modules.members;
        members.forced = members.checked.iter().map(|(_, id, _)| *id).collect();
        members.forced.clone()
    }

    /// The members' statements, once checking is over.
    pub(super) fn take_members(&mut self) -> Vec<Pending> {
        let members: FxHashSet<Id> = self.modules.members.ids.values().copied().collect();
        let Members { checked, forced, uses, .. } = &mut self.modules.members;
        let (mut checked, forced, mut uses) = (take(checked), take(forced), take(uses));
        let mut waiting = forced;
        waiting.extend(uses.keys().filter(|user| !members.contains(user)));
        let mut linked = FxHashSet::default();
        while let Some(id) = waiting.pop() {
            linked.insert(id);
            waiting.extend(uses.remove(&id).unwrap_or_default());
        }
        checked.sort_by_key(|(place, ..)| *place);
        let statement = |(_, id, mut code)| {
            if !linked.contains(&id) {
                drop_actions(&mut code);
            }
            Pending::Module(self.core_module(id), code)
        };
        checked.into_iter().map(statement).collect()
    }
}

/// Removes the statements that define nothing. The definitions stay, since types depend on them.
fn drop_actions(code: &mut Code) {
    let Code::Structure(statements, ..) = code else { return };
    statements.retain_mut(|statement| match statement {
        Pending::Checked(Statement::Eval(_)) => false,
        Pending::Checked(Statement::Let(binding)) => !binding.pattern.variables().is_empty(),
        Pending::Module(_, inner) => {
            drop_actions(inner);
            true
        }
        _ => true,
    });
}
