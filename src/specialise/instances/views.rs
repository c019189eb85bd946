//! Asks for the library's views of each type that `compare` or `hash` may reach.
//!
//! A view gives the value that OCaml would hold in place of one of ours. Comparing a
//! `(string, int) Hashtbl.t list` reaches the list, then the table, whose view is copied for
//! `string` and `int`, and then all that the view's result holds.

use super::scope::Frames;
use super::{Instantiator, Usage};
use crate::core::{self, ConstructorId, DeclarationId, VariableId, View, Viewer};
use crate::specialise::primitives::viewer_of;
use crate::specialise::{Ground, Grounds, Part, Sort, UniformView};
use indexmap::{IndexMap, IndexSet};

#[derive(Default)]
pub struct Views {
    /// The types that are compared or hashed, or are part of one that is.
    reached: IndexSet<(Viewer, Ground)>,
    /// How many of them have been looked into.
    visited: usize,
    /// The types of the arguments of tags, any of which a polymorphic variant may hold.
    pub tagged: IndexSet<Ground>,
    pub instances: IndexMap<(Viewer, Ground), VariableId>,
}

impl Instantiator<'_> {
    pub(super) fn note_comparison(&mut self, symbol: &str, parameters: &[Ground]) {
        self.views.reached.extend(viewer_of(symbol).zip(parameters.last().copied()));
    }

    /// Returns whether any instance was asked for.
    pub(super) fn request_views(&mut self) -> bool {
        let (before, views) = (self.views.instances.len(), self.declared_views());
        for viewer in [Viewer::Compare, Viewer::Hash] {
            // More of them may have been declared since the last time.
            if self.plan.has_uniform_values
                || self.views.reached.contains(&(viewer, Grounds::EXTENSIBLE))
            {
                self.reach_extensions(viewer);
            }
            self.reach_tagged(viewer);
        }
        while let Some(&(viewer, ty)) = self.views.reached.get_index(self.views.visited) {
            self.views.visited += 1;
            let function = self.declaration_of(ty).and_then(|it| views.get(&(viewer, it)));
            if let Some(instance) = function.and_then(|&it| self.view_instance(it, ty)) {
                self.views.instances.insert((viewer, ty), instance);
                let seen = self.grounds.part(self.variables[instance].ty, Part::Result);
                self.views.reached.insert((viewer, seen));
            } else if ty == Grounds::EXTENSIBLE {
                self.reach_extensions(viewer);
            } else if ty == Grounds::TAGS {
                self.reach_tagged(viewer);
            } else {
                self.resolve_fields(ty);
                self.views
                    .reached
                    .extend(self.grounds.contents(ty).into_iter().map(|it| (viewer, it)));
            }
        }
        self.views.instances.len() > before
    }

    fn reach_tagged(&mut self, viewer: Viewer) {
        let Views { reached, tagged, .. } = &mut self.views;
        if reached.contains(&(viewer, Grounds::TAGS)) {
            reached.extend(tagged.iter().map(|&argument| (viewer, argument)));
        }
    }

    fn reach_extensions(&mut self, viewer: Viewer) {
        for case in &self.grounds.cases {
            if let Sort::Extension { fields, .. } = &case.sort {
                self.views.reached.extend(fields.iter().map(|&field| (viewer, field)));
            }
        }
    }

    fn declared_views(&mut self) -> IndexMap<(Viewer, DeclarationId), VariableId> {
        let mut views = IndexMap::new();
        for &View { viewer, function, .. } in &self.source.views {
            let viewed = self.generic_parameter(function);
            views.extend(self.declaration_of(viewed).map(|it| ((viewer, it), function)));
        }
        views
    }

    /// The type that a view takes, with every variable uniform.
    fn generic_parameter(&mut self, function: VariableId) -> Ground {
        let ty = self.ground(self.source.variables[function].ty);
        self.grounds.part(ty, Part::Argument)
    }

    /// A view may take only some instances of its type.
    fn view_instance(&mut self, function: VariableId, parameter: Ground) -> Option<VariableId> {
        let scheme = self.source.variables[function].ty;
        let &core::Form::Arrow(from, _) = self.source.types.form(scheme) else {
            unreachable!("a view is a function")
        };
        let inside = self.frame_matching(Frames::ROOT, &[from], &[parameter]);
        let ty = self.in_frame(inside, |this| this.ground(scheme));
        (self.grounds.part(ty, Part::Argument) == parameter)
            .then(|| self.library_instance(function, ty, Usage::Value))
    }

    pub(super) fn uniform_views(&mut self) -> Vec<UniformView> {
        let mut views = Vec::new();
        let is_wanted = |view: &&View| view.serves_uniform && self.plan.has_uniform_values;
        let wanted: Vec<_> = self.source.views.iter().filter(is_wanted).collect();
        for &View { viewer, function, .. } in wanted {
            let viewed = self.generic_parameter(function);
            self.resolve_fields(viewed);
            let marked = self.block_case(viewed);
            let function = self.view_instance(function, viewed).expect("it takes its own type");
            views.push(UniformView { viewer, marked, function });
        }
        views
    }

    fn block_case(&mut self, ty: Ground) -> ConstructorId {
        let cases = self.grounds.cases_of(ty);
        let block = cases.iter().find(|&&case| self.grounds.case(case).arity() > 0);
        *block.expect("a type with a view has one constructor with fields")
    }
}
