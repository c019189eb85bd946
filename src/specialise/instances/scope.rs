//! What each name of the source means in the copy that is being made.
//!
//! A name is bound in one place, so a new frame is needed only where one piece of source is copied
//! more than once: for each instance of a function, and each application of a functor.

use super::classes::LayoutId;
use super::definitions::{DefinitionId, Instance};
use super::modules::ModuleValue;
use super::phrases::Site;
use crate::core::{ConstructorId, DeclarationId, Expr, ModuleId, Type, VariableId};
use crate::specialise::Ground;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::{Index, IndexMut};

index_vec::define_index_type! { pub struct FrameId = u32; }

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Variable(VariableId),
    /// The binding at this position of a definition that has an instance for each type.
    Copied(DefinitionId, usize),
    /// A variable of a definition that is computed once, whatever types it is used at.
    Computed(DefinitionId, VariableId),
    /// Another name for a variable or a constant constructor.
    Alias(&'a Expr),
    /// The offset of a variable or a method, in a class that is built now.
    Place(LayoutId, usize),
    /// An earlier phrase has put it at this place of the toplevel's table.
    Stored(usize),
}

pub struct Frame<'a> {
    pub parent: Option<FrameId>,
    /// The first frame whose types are the same as this one's. Two applications of a functor to one
    /// argument share it.
    pub identity: FrameId,
    /// For the toplevel, the application of a functor that it lies in.
    pub site: Site,
    pub instance: Option<Instance>,
    /// What type variables stand for, and a cache of the types that were resolved here.
    pub types: FxHashMap<Type, Ground>,
    pub values: FxHashMap<VariableId, Meaning<'a>>,
    pub modules: FxHashMap<ModuleId, ModuleValue<'a>>,
    pub extensions: FxHashMap<ConstructorId, ConstructorId>,
    pub declarations: FxHashSet<DeclarationId>,
}

pub struct Frames<'a>(IndexVec<FrameId, Frame<'a>>);

impl<'a> Frames<'a> {
    pub const ROOT: FrameId = FrameId::from_raw_unchecked(0);

    pub fn new() -> Self {
        let mut frames = Self(IndexVec::new());
        frames.push(Self::ROOT);
        frames[Self::ROOT].parent = None;
        frames
    }

    pub fn push(&mut self, parent: FrameId) -> FrameId {
        let (types, values, modules, extensions, declarations) = Default::default();
        let site = self.0.get(parent).map_or(Site::default(), |it| it.site);
        let (parent, identity, instance) = (Some(parent), self.0.next_idx(), None);
        self.0.push(Frame {
            parent,
            identity,
            site,
            instance,
            types,
            values,
            modules,
            extensions,
            declarations,
        })
    }

    pub fn outwards(&self, frame: FrameId) -> impl Iterator<Item = FrameId> {
        std::iter::successors(Some(frame), |&frame| self.0[frame].parent)
    }

    /// The nearest frame in which `look` finds something, and what it finds.
    pub fn find<T>(
        &self,
        frame: FrameId,
        look: impl Fn(&Frame<'a>) -> Option<T>,
    ) -> Option<(FrameId, T)> {
        self.outwards(frame).find_map(|it| Some((it, look(&self.0[it])?)))
    }
}

impl<'a> Index<FrameId> for Frames<'a> {
    type Output = Frame<'a>;

    fn index(&self, frame: FrameId) -> &Frame<'a> {
        &self.0[frame]
    }
}

impl IndexMut<FrameId> for Frames<'_> {
    fn index_mut(&mut self, frame: FrameId) -> &mut Self::Output {
        &mut self.0[frame]
    }
}
