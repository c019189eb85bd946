//! Tells the collector exactly which objects each frame still needs.
//!
//! After LLVM's optimiser, each call that may collect is given the objects that are live across it.
//! Coming last, they hinder no optimisation.
//!
//! ```text
//! %item = getelementptr %array, %i          %item = getelementptr %array, %i
//! call @f(%list)                       =>   call @f(%list) [ "deopt"(%array) ]
//! load %item                                load %item
//! ```
//!
//! The code generator copies such operands to slots of the frame, and lists the slots in a stack
//! map, which `table.rs` packs. The collector moves no object that a frame names, so the code goes
//! on with whatever it has in its registers, and never reads those slots.

mod bases;
mod homes;
mod liveness;
mod node;
mod object_file;
mod table;

pub use homes::forbid_homes;
pub use table::pack;

use super::builder::Builder;
use bases::Bases;
use homes::Homes;
use inkwell::AddressSpace;
use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::llvm_sys::LLVMOpcode::*;
use inkwell::module::{Linkage, Module};
use inkwell::values::{FunctionValue, GlobalValue};
use itertools::Itertools;
use node::Node;
use table::Site;

/// The addresses of the functions that have maps, in the order in which maps refer to them.
const FUNCTIONS: &str = "mlc.functions";
/// LLVM's name for the start of the maps. The first byte keeps Mach-O's underscore off it.
const MAPS: &str = "\x01__LLVM_StackMaps";
const ATTRIBUTE: &str = "collects";

/// How a function that may collect stands to the collector.
#[derive(Clone, Copy, PartialEq)]
pub enum Collects {
    /// The runtime calls it, so its frame is the outermost.
    Entry,
    /// It is in this component of the call graph.
    Within(usize),
    /// It has no arguments that it needs kept, and calls nothing but the allocator.
    Allocator,
    /// It calls C, which has no maps, so its caller keeps its arguments alive.
    InC,
}

impl Collects {
    pub fn mark(self, context: &Context, function: FunctionValue) {
        let text = match self {
            Self::Entry => "entry".into(),
            Self::Within(component) => component.to_string(),
            Self::Allocator => "allocator".into(),
            Self::InC => "c".into(),
        };
        let attribute = context.create_string_attribute(ATTRIBUTE, &text);
        function.add_attribute(AttributeLoc::Function, attribute);
    }

    fn of(function: FunctionValue) -> Option<Self> {
        let attribute = function.get_string_attribute(AttributeLoc::Function, ATTRIBUTE)?;
        Some(match attribute.get_string_value().to_str().ok()? {
            "entry" => Self::Entry,
            "allocator" => Self::Allocator,
            "c" => Self::InC,
            component => Self::Within(component.parse().ok()?),
        })
    }

    /// What an instruction of such a function calls, if that may collect while the frame is there.
    fn callee(self, instruction: Node) -> Option<Self> {
        if !instruction.is(LLVMCall) || instruction.reuses_frame() {
            return None;
        }
        match instruction.callee().as_function() {
            Some(function) => Self::of(function),
            None if instruction.callee().is_assembly() => None,
            // A call through a pointer may lead anywhere, even back here.
            None => Some(self),
        }
    }
}

/// The two fields of `mlc_frame_table`. [`record`] fills them in.
pub fn declare_tables<'c>(context: &'c Context, module: &Module<'c>) -> [GlobalValue<'c>; 2] {
    [FUNCTIONS, MAPS].map(|name| module.add_global(context.i8_type(), None, name))
}

pub fn record<'c>(context: &'c Context, module: &Module<'c>) {
    let build = Builder::new(context);
    let mut functions = Vec::new();
    for function in module.get_functions().filter(|it| it.count_basic_blocks() > 0) {
        if let Some(caller) = Collects::of(function) {
            record_calls(&build, function, caller, functions.len() as u32);
            functions.push(function.as_global_value().as_pointer_value());
        }
    }

    let addresses = context.ptr_type(AddressSpace::default()).const_array(&functions);
    let table = module.add_global(addresses.get_type(), None, "");
    table.set_linkage(Linkage::Internal);
    table.set_initializer(&addresses);
    table.set_constant(true);
    let declared = module.get_global(FUNCTIONS).expect("the part's table refers to it");
    declared.as_pointer_value().replace_all_uses_with(table.as_pointer_value());
    // SAFETY: nothing refers to the declaration any more.
    unsafe { declared.delete() };
    table.set_name(FUNCTIONS);
}

fn record_calls<'c>(build: &Builder<'c>, function: FunctionValue<'c>, caller: Collects, id: u32) {
    Node::instructions_of(function).into_iter().for_each(|it| normalise(build, it));
    let mut bases = Bases::new(build);
    let (mut calls, mut roots_of_calls) = (Vec::new(), Vec::new());
    for (call, live) in liveness::across_calls(function, caller) {
        let objects = live.into_iter().map(|value| bases.of(value)).collect_vec();
        let pointers = objects.into_iter().flat_map(|it| it.pointers(build, call));
        roots_of_calls.push(pointers.filter(|it| !it.is_constant()).unique().collect_vec());
        calls.push(call);
    }

    let mut replacements = Vec::new();
    let homes = Homes::new(build, function, &roots_of_calls);
    for (call, mut roots) in calls.into_iter().zip(roots_of_calls) {
        let at_home = homes.as_ref().map(|homes| homes.take_from(build, &mut roots));
        // The collector marks a slot of each frame that it has seen, so that a recursion needs one.
        let is_recursive = caller.callee(call) == Some(caller);
        let spare = (is_recursive && roots.is_empty()).then(|| call.operand(0));
        roots.extend(spare.into_iter().chain(at_home.into_iter().flatten()));
        let site = Site {
            function: id,
            is_outermost: caller == Collects::Entry,
            is_bare: spare.is_some(),
        };
        replacements.push((call, call.copy_call(build, &roots, site.to_id())));
    }
    // One call may be a root of another, so none is deleted until all are copied.
    replacements.into_iter().for_each(|(call, copy)| call.replace_with(copy));
}

/// Undoes two liberties that the optimiser takes.
fn normalise<'c>(build: &Builder<'c>, instruction: Node<'c>) {
    match instruction.opcode() {
        // A pointer that will not be used may be left undefined, but the collector will read it.
        Some(LLVMPHI | LLVMSelect | LLVMInsertValue | LLVMInsertElement | LLVMFreeze)
            if instruction.holds_pointers() =>
        {
            for (index, operand) in instruction.operands().enumerate() {
                if operand.is_constant() {
                    instruction.set_operand(index, operand.with_pointers_defined());
                }
            }
        }
        // Taking one part of a result late would keep all the others alive.
        Some(LLVMExtractValue | LLVMExtractElement) => {
            let whole = instruction.operand(0);
            let is_fixed = instruction.operands().skip(1).all(Node::is_constant);
            if is_fixed && whole.opcode().is_some() && whole.holds_pointers() {
                instruction.move_after(build, whole);
            }
        }
        _ => {}
    }
}
