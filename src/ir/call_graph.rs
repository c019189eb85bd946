//! Which functions and static objects the program reaches, and which functions mention which.

use super::*;
use indexmap::IndexSet;
use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxBuildHasher;

pub struct CallGraph {
    /// Groups of mutually recursive functions, each after the groups that it mentions.
    pub components: Vec<Vec<FunctionId>>,
    pub statics: Vec<StaticId>,
    pub uses: IndexVec<FunctionId, Uses>,
    /// The functions that code pointers lead to, and those that call through them.
    pub indirect: IndexSet<FunctionId, FxBuildHasher>,
}

#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub calls: u32,
    /// Whether it is also entered some other way: as a closure, or by the runtime.
    pub escapes: bool,
    pub is_recursive: bool,
    pub runs_in_lanes: bool,
    pub component: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    Function(FunctionId),
    Static(StaticId),
}

impl CallGraph {
    pub fn new(program: &Program) -> Self {
        let mut uses = index_vec::index_vec![Uses::default(); program.functions.len()];
        let mut nodes = IndexSet::<Node, FxBuildHasher>::default();
        for entry in [Program::MAIN, Program::UNCAUGHT]
            .into_iter()
            .chain(program.callback)
            .chain(program.poller)
        {
            uses[entry].escapes = true;
            nodes.insert(Node::Function(entry));
        }
        nodes.extend([Program::STACK_OVERFLOW, Program::OUT_OF_MEMORY].map(Node::Static));

        let mut graph = DiGraph::<(), ()>::new();
        let (mut edges, mut last_mentioned_by) = (Vec::new(), Vec::new());
        while let Some(&node) = nodes.get_index(graph.node_count()) {
            let from = graph.add_node(());
            for target in mentions(program, node, &mut uses) {
                let to = nodes.insert_full(target).0;
                last_mentioned_by.resize(nodes.len(), None);
                if last_mentioned_by[to].replace(from) != Some(from) {
                    edges.push((from, NodeIndex::new(to)));
                }
            }
        }
        let as_indirect = |&node| match node {
            Node::Function(id) => (program.functions[id].role == Role::Gate).then_some(id),
            Node::Static(id) => match program.statics[id] {
                Static::Code(function) => Some(function),
                _ => None,
            },
        };
        let indirect: IndexSet<_, _> = nodes.iter().filter_map(as_indirect).collect();
        let place =
            |id| NodeIndex::new(nodes.get_index_of(&Node::Function(id)).expect("it was reached"));
        edges.extend(ring(&indirect).map(|(from, to)| (place(from), place(to))));
        graph.extend_with_edges(edges);

        let (mut components, mut statics) = (Vec::new(), Vec::new());
        for members in petgraph::algo::kosaraju_scc(&graph) {
            let is_recursive = members.len() > 1 || graph.contains_edge(members[0], members[0]);
            let mut functions = Vec::new();
            for member in members {
                match nodes[member.index()] {
                    Node::Static(id) => statics.push(id),
                    Node::Function(id) => {
                        let runs_in_lanes = program.functions[id].role.runs_in_lanes();
                        uses[id] = Uses {
                            is_recursive,
                            runs_in_lanes,
                            component: components.len(),
                            ..uses[id]
                        };
                        functions.push(id);
                    }
                }
            }
            if !functions.is_empty() {
                // A function is usually made after its first user, so this puts helpers first.
                functions.sort_unstable_by(|left, right| right.cmp(left));
                components.push(functions);
            }
        }
        Self { components, statics, uses, indirect }
    }

    /// The functions and objects that these name themselves, each once.
    pub fn mentions(program: &Program, nodes: impl Iterator<Item = Node>) -> Vec<Node> {
        let mut uses = index_vec::index_vec![Uses::default(); program.functions.len()];
        nodes.flat_map(|node| mentions(program, node, &mut uses)).unique().collect()
    }

    /// Any call through a code pointer may reach any such code. These edges say so in few words.
    pub fn indirect_ring(&self) -> impl Iterator<Item = (FunctionId, FunctionId)> {
        ring(&self.indirect)
    }

    /// Whether a function may call, or be called by, code that is compiled later.
    pub fn is_open(&self, program: &Program, id: FunctionId) -> bool {
        program.open_world && self.indirect.contains(&id)
    }

    /// Whether a function makes a recursive call that takes stack.
    pub fn deepens(&self, program: &Program, id: FunctionId) -> bool {
        let (mut deepens, component) = (false, self.uses[id].component);
        program.functions[id].body.each_call(&mut |call| {
            deepens |= !call.is_tail && self.uses[call.callee].component == component
        });
        deepens
    }

    /// The functions that do not run in lanes, and so may be given any code.
    pub fn scalar_functions(&self) -> impl DoubleEndedIterator<Item = FunctionId> + '_ {
        self.functions().filter(|&id| !self.uses[id].runs_in_lanes)
    }

    /// Every function, after those that it mentions unless they mention it too.
    pub fn functions(&self) -> impl DoubleEndedIterator<Item = FunctionId> + '_ {
        self.components.iter().flatten().copied()
    }
}

/// The groups of functions that can reach one another, and themselves, by these calls.
pub fn cycles(calls: Vec<(FunctionId, FunctionId)>) -> Vec<Vec<FunctionId>> {
    let edges = calls.into_iter().map(|(caller, callee)| (caller.raw(), callee.raw()));
    let graph = DiGraph::<(), ()>::from_edges(edges);
    let mut groups = petgraph::algo::kosaraju_scc(&graph);
    groups.retain(|members| members.len() > 1 || graph.contains_edge(members[0], members[0]));
    let function = |member: NodeIndex| FunctionId::new(member.index());
    groups.into_iter().map(|members| members.into_iter().map(function).collect()).collect()
}

fn ring(
    functions: &IndexSet<FunctionId, FxBuildHasher>,
) -> impl Iterator<Item = (FunctionId, FunctionId)> {
    functions.iter().copied().zip(functions.iter().copied().cycle().skip(1))
}

fn mentions(program: &Program, node: Node, uses: &mut IndexVec<FunctionId, Uses>) -> Vec<Node> {
    let mut found = Vec::new();
    let as_node = |atom| if let Atom::Static(id) = atom { Some(Node::Static(id)) } else { None };
    match node {
        Node::Static(id) => {
            found.extend(program.statics[id].contents().into_iter().filter_map(as_node));
            if let Static::Closure(function, ..) | Static::Code(function) = program.statics[id] {
                uses[function].escapes = true;
                found.push(Node::Function(function));
            }
        }
        Node::Function(id) => {
            // One walk finds both, but the objects that are operands come first.
            let mut others = Vec::new();
            program.functions[id].body.each_block(&mut |block| {
                for binding in block.lets() {
                    found.extend(binding.args.iter().copied().filter_map(as_node));
                    match binding.op {
                        Op::Call(function) => {
                            uses[function].calls += 1;
                            others.push(Node::Function(function));
                        }
                        Op::Closure(function, _) | Op::Entry(function) => {
                            uses[function].escapes = true;
                            others.push(Node::Function(function));
                        }
                        Op::Check(exception) => others.push(Node::Static(exception)),
                        _ => {}
                    }
                }
                found.extend(block.end.operands().iter().copied().filter_map(as_node));
            });
            found.append(&mut others);
        }
    }
    found
}
