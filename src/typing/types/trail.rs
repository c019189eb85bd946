//! Every change to a type, and the trail that can take changes back.
//!
//! To ask whether `'a * int` unifies with `bool * string`, the checker takes a snapshot and tries.
//! That links `'a` to `bool` before it fails, and backtracking makes `'a` a variable again.

use super::{Level, MethodKind, MethodState, Node, Shape, Tag, TagLink, Type, Types};
use crate::source::Span;

#[derive(Default)]
pub struct Trail {
    changes: Vec<Change>,
    /// How many snapshots are open. With none, nothing is recorded.
    depth: usize,
}

/// What something was before it changed.
enum Change {
    Node(Type, Node),
    Tag(TagLink),
    Kind(MethodKind, MethodState),
}

/// A moment to return to. It must end in [`Types::backtrack`] or [`Types::commit`].
#[must_use]
pub struct Snapshot {
    changes: usize,
    depth: usize,
}

/// How many nodes, tags and kinds there were at some moment.
#[derive(Clone, Copy)]
pub struct Extent {
    nodes: Type,
    tags: TagLink,
    kinds: MethodKind,
}

impl Trail {
    pub fn is_recording(&self) -> bool {
        self.depth > 0
    }
}

impl Types {
    pub fn snapshot(&mut self) -> Snapshot {
        self.trail.depth += 1;
        Snapshot { changes: self.trail.changes.len(), depth: self.trail.depth }
    }

    pub fn backtrack(&mut self, snapshot: Snapshot) {
        if self.trail.changes.len() > snapshot.changes {
            self.epoch += 1;
        }
        for change in self.trail.changes.drain(snapshot.changes..).rev() {
            match change {
                Change::Node(ty, node) => self.nodes[ty] = node,
                Change::Tag(link) => self.tag_links[link] = None,
                Change::Kind(kind, state) => self.method_kinds[kind] = state,
            }
        }
        self.trail.depth -= 1;
    }

    pub fn extent(&self) -> Extent {
        Extent {
            nodes: self.nodes.next_idx(),
            tags: self.tag_links.next_idx(),
            kinds: self.method_kinds.next_idx(),
        }
    }

    /// Takes back only the changes to what was `known`. What has been made since stays as it is,
    /// for the sake of whatever has kept it.
    pub fn abandon(&mut self, snapshot: Snapshot, known: Extent) {
        let mut recent = self.trail.changes.split_off(snapshot.changes);
        recent.retain(|change| match *change {
            Change::Node(ty, _) => ty < known.nodes,
            Change::Tag(link) => link < known.tags,
            Change::Kind(kind, _) => kind < known.kinds,
        });
        self.trail.changes.append(&mut recent);
        // An error may have left later snapshots open.
        self.trail.depth = snapshot.depth;
        self.backtrack(snapshot);
    }

    /// Keeps the changes since `snapshot`, unless an earlier snapshot takes them back.
    pub fn commit(&mut self, _: Snapshot) {
        self.trail.depth -= 1;
        if !self.trail.is_recording() {
            self.trail.changes.clear();
        }
    }

    /// Sets the trail aside, for work that has nothing to do with the open snapshots.
    pub fn suspend_trail(&mut self) -> Trail {
        std::mem::take(&mut self.trail)
    }

    pub fn resume_trail(&mut self, trail: Trail) {
        self.trail = trail;
    }

    fn change(&mut self, ty: Type) -> &mut Node {
        if self.trail.is_recording() {
            self.trail.changes.push(Change::Node(ty, self.nodes[ty].clone()));
        }
        &mut self.nodes[ty]
    }

    /// Makes `ty` stand for `target`, with no check.
    pub fn link(&mut self, ty: Type, target: Type) {
        self.link_at(ty, target, None);
    }

    /// The same, for the sake of the expression or pattern at `origin`.
    pub fn link_at(&mut self, ty: Type, target: Type, origin: Option<Span>) {
        let (ty, end) = (self.resolve(ty), self.resolve(target));
        if ty == end {
            return;
        }
        // The name that the programmer chose survives.
        if let (Shape::Variable(name @ Some(_)), Shape::Variable(other)) =
            (&self.nodes[ty].shape, &self.nodes[end].shape)
            && (other.is_none() || self.nodes[ty].level < self.nodes[end].level)
        {
            let named = Shape::Variable(name.clone());
            self.change(end).shape = named;
        }
        let node = self.change(ty);
        node.link.set(Some(target));
        node.origin = origin.or(node.origin);
    }

    /// Takes back the link of this very node, so that a message can show what it was.
    pub fn unlink(&mut self, ty: Type) {
        self.change(ty).link.set(None);
    }

    pub fn set_shape(&mut self, ty: Type, shape: Shape) {
        self.change(self.resolve(ty)).shape = shape;
    }

    pub fn set_level(&mut self, ty: Type, level: Level) {
        self.change(self.resolve(ty)).level = level;
    }

    pub fn set_scope(&mut self, ty: Type, scope: Level) {
        self.change(self.resolve(ty)).scope = scope;
    }

    pub fn set_guess(&mut self, arrow: Type, is_guess: bool) {
        self.change(self.resolve(arrow)).is_guess = is_guess;
    }

    /// Decides a tag that was possible. The arguments that it had are kept, before those of `tag`.
    pub fn link_tag(&mut self, link: TagLink, tag: Tag) {
        if matches!(&tag, Tag::Possible(possible) if possible.link == link) {
            return;
        }
        if self.trail.is_recording() {
            self.trail.changes.push(Change::Tag(link));
        }
        self.tag_links[link] = Some(tag);
    }

    /// Takes back the decision, so that a message can show what the tag was.
    pub fn unlink_tag(&mut self, link: TagLink) {
        self.tag_links[link] = None;
    }

    /// Decides a method that was private.
    pub fn link_kind(&mut self, kind: MethodKind, target: MethodKind) {
        let (kind, target) = (self.resolve_kind(kind).0, self.resolve_kind(target).0);
        if kind == target {
            return;
        }
        if self.trail.is_recording() {
            self.trail.changes.push(Change::Kind(kind, self.method_kinds[kind]));
        }
        self.method_kinds[kind] = MethodState::Link(target);
    }
}
