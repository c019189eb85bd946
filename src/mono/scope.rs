//! What each source variable means in the instance that is being lowered.
//!
//! A source variable is bound in one place, so a frame is needed only where one piece of source is
//! lowered more than once.

use super::ground::EnvironmentId;
use super::instances::HoleId;
use crate::ir::{Atom, Atoms, ShapeId};
use crate::typing::tree::{Binding, VariableId};
use crate::typing::types::ConstructorId;
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

index_vec::define_index_type! { pub struct FrameId = u32; }

#[derive(Clone)]
pub enum Meaning<'a> {
    Value(Atoms),
    /// A function, with an instance for each type that it is used at.
    Function(&'a Binding),
    /// Another name for a variable or an external.
    Alias(&'a Binding),
    /// A value that is computed where it is defined, for the types that turn out to be needed.
    Hole(HoleId),
    /// A value of a `let rec`, read from this block because its users may be made before it is.
    Cell(Atom, ShapeId),
}

struct Frame<'a> {
    parent: Option<FrameId>,
    environment: EnvironmentId,
    meanings: FxHashMap<VariableId, Meaning<'a>>,
    stamps: FxHashMap<ConstructorId, Atom>,
}

pub struct Frames<'a>(IndexVec<FrameId, Frame<'a>>);

impl<'a> Frames<'a> {
    pub const ROOT: FrameId = FrameId::from_raw_unchecked(0);

    pub fn new(environment: EnvironmentId) -> Self {
        let mut frames = Self(IndexVec::new());
        frames.push(None, environment);
        frames
    }

    pub fn push(&mut self, parent: Option<FrameId>, environment: EnvironmentId) -> FrameId {
        self.0.push(Frame {
            parent,
            environment,
            meanings: Default::default(),
            stamps: Default::default(),
        })
    }

    pub fn environment(&self, frame: FrameId) -> EnvironmentId {
        self.0[frame].environment
    }

    pub fn bind(&mut self, frame: FrameId, variable: VariableId, meaning: Meaning<'a>) {
        self.0[frame].meanings.insert(variable, meaning);
    }

    pub fn bind_stamp(&mut self, frame: FrameId, exception: ConstructorId, stamp: Atom) {
        self.0[frame].stamps.insert(exception, stamp);
    }

    fn outwards(&self, frame: FrameId) -> impl Iterator<Item = FrameId> {
        std::iter::successors(Some(frame), |&frame| self.0[frame].parent)
    }

    /// The meaning of a variable, and the frame that binds it.
    pub fn find(&self, frame: FrameId, variable: VariableId) -> (FrameId, Meaning<'a>) {
        self.look_up(frame, variable).expect("the type checker leaves no variable unbound")
    }

    pub fn look_up(&self, frame: FrameId, variable: VariableId) -> Option<(FrameId, Meaning<'a>)> {
        self.outwards(frame).find_map(|it| Some((it, self.0[it].meanings.get(&variable)?.clone())))
    }

    pub fn stamp(&self, frame: FrameId, exception: ConstructorId) -> Option<Atom> {
        self.outwards(frame).find_map(|it| self.0[it].stamps.get(&exception).copied())
    }
}
