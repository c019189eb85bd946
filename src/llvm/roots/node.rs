//! Any value of LLVM's. inkwell has a Rust type for each sort, which suits writing code but not
//! reading it.

use crate::llvm::builder::{Builder, Type, Value};
use inkwell::attributes::AttributeLoc;
use inkwell::basic_block::BasicBlock;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::{LLVMTypeRef, LLVMValueRef};
use inkwell::llvm_sys::{LLVMOpcode, LLVMTailCallKind, LLVMTypeKind::*};
use inkwell::values::{AsValueRef, CallSiteValue, FunctionValue, InstructionValue};
use itertools::Itertools;
use std::iter::successors;
use std::marker::PhantomData;

/// Each `unsafe` block below relies on the value still being in its module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node<'c>(LLVMValueRef, PhantomData<&'c ()>);

impl<'c> From<InstructionValue<'c>> for Node<'c> {
    fn from(instruction: InstructionValue<'c>) -> Self {
        Self::new(instruction.as_value_ref())
    }
}

impl<'c> From<Value<'c>> for Node<'c> {
    fn from(value: Value<'c>) -> Self {
        Self::new(value.as_value_ref())
    }
}

fn holds_pointers(ty: LLVMTypeRef) -> bool {
    // SAFETY: only vectors and structs are asked for their parts.
    unsafe {
        match LLVMGetTypeKind(ty) {
            LLVMPointerTypeKind => true,
            LLVMVectorTypeKind => holds_pointers(LLVMGetElementType(ty)),
            LLVMStructTypeKind => (0..LLVMCountStructElementTypes(ty))
                .any(|index| holds_pointers(LLVMStructGetTypeAtIndex(ty, index))),
            _ => false,
        }
    }
}

/// Reading.
impl<'c> Node<'c> {
    fn new(value: LLVMValueRef) -> Self {
        Self(value, PhantomData)
    }

    pub fn instructions_of(function: FunctionValue<'c>) -> Vec<Self> {
        let blocks = function.get_basic_block_iter();
        blocks.flat_map(|block| block.get_instructions()).map(Self::from).collect()
    }

    fn as_instruction(self) -> Option<InstructionValue<'c>> {
        // SAFETY: it is first found to be an instruction.
        unsafe { (!LLVMIsAInstruction(self.0).is_null()).then(|| InstructionValue::new(self.0)) }
    }

    fn instruction(self) -> InstructionValue<'c> {
        self.as_instruction().expect("the value is an instruction")
    }

    pub fn as_value(self) -> Value<'c> {
        // SAFETY: it panics on a value of any other sort.
        unsafe { Value::new(self.0) }
    }

    pub fn as_function(self) -> Option<FunctionValue<'c>> {
        // SAFETY: anything but a function becomes null, and so `None`.
        unsafe { FunctionValue::new(LLVMIsAFunction(self.0)) }
    }

    pub fn as_block(self) -> Option<BasicBlock<'c>> {
        // SAFETY: it is first found to be a block.
        unsafe {
            let is_block = LLVMValueIsBasicBlock(self.0) != 0;
            is_block.then(|| BasicBlock::new(LLVMValueAsBasicBlock(self.0)))?
        }
    }

    pub fn opcode(self) -> Option<LLVMOpcode> {
        // SAFETY: it is first found to be an instruction.
        unsafe { (!LLVMIsAInstruction(self.0).is_null()).then(|| LLVMGetInstructionOpcode(self.0)) }
    }

    pub fn is(self, opcode: LLVMOpcode) -> bool {
        self.opcode() == Some(opcode)
    }

    pub fn is_constant(self) -> bool {
        // SAFETY: any value may be asked.
        unsafe { LLVMIsConstant(self.0) != 0 }
    }

    pub fn is_assembly(self) -> bool {
        // SAFETY: any value may be asked.
        unsafe { !LLVMIsAInlineAsm(self.0).is_null() }
    }

    fn ty(self) -> LLVMTypeRef {
        // SAFETY: every value has a type.
        unsafe { LLVMTypeOf(self.0) }
    }

    /// Whether it is a pointer, or a struct or vector with one in it.
    pub fn holds_pointers(self) -> bool {
        holds_pointers(self.ty())
    }

    pub fn operands(self) -> impl Iterator<Item = Self> {
        let count = self.instruction().get_num_operands();
        // SAFETY: the instruction has this many operands.
        (0..count).map(move |index| Self::new(unsafe { LLVMGetOperand(self.0, index) }))
    }

    pub fn operand(self, index: usize) -> Self {
        self.operands().nth(index).expect("the instruction has this operand")
    }

    /// The block from which a phi receives one of its operands.
    pub fn incoming(self, index: usize) -> BasicBlock<'c> {
        assert!(self.is(LLVMOpcode::LLVMPHI));
        // SAFETY: it is a phi, which has a block for each operand.
        unsafe { BasicBlock::new(LLVMGetIncomingBlock(self.0, index as u32)) }.expect("a block")
    }

    pub fn callee(self) -> Self {
        assert!(self.is(LLVMOpcode::LLVMCall));
        // SAFETY: it is a call.
        Self::new(unsafe { LLVMGetCalledValue(self.0) })
    }

    pub fn reuses_frame(self) -> bool {
        self.instruction().get_tail_call_kind() == Ok(LLVMTailCallKind::LLVMTailCallKindMustTail)
    }

    /// The pointer that this one is an offset from.
    pub fn stepped_from(self) -> Option<Self> {
        let start = self.is(LLVMOpcode::LLVMGetElementPtr).then(|| self.operand(0))?;
        (start.ty() == self.ty()).then_some(start)
    }

    pub fn without_steps(self) -> Self {
        successors(Some(self), |it| it.stepped_from()).last().unwrap_or(self)
    }
}

/// Writing.
impl<'c> Node<'c> {
    pub fn zero(self) -> Self {
        // SAFETY: every type of operand has a zero.
        Self::new(unsafe { LLVMConstNull(self.ty()) })
    }

    /// A constant with null in place of each undefined pointer.
    pub fn with_pointers_defined(self) -> Self {
        if !self.holds_pointers() {
            return self;
        }
        // SAFETY: the parts of a constant run out with a null, and keep their types and order.
        unsafe {
            let parts = (0..).map(|index| LLVMGetAggregateElement(self.0, index));
            let parts = parts.take_while(|part| !part.is_null());
            let defined = || parts.map(|it| Self::new(it).with_pointers_defined().0).collect_vec();
            match LLVMGetTypeKind(self.ty()) {
                LLVMStructTypeKind => {
                    let mut parts = defined();
                    Self::new(LLVMConstNamedStruct(self.ty(), parts.as_mut_ptr(), parts.len() as _))
                }
                LLVMVectorTypeKind => match defined() {
                    parts if parts.is_empty() => self,
                    mut parts => Self::new(LLVMConstVector(parts.as_mut_ptr(), parts.len() as _)),
                },
                _ if LLVMIsUndef(self.0) != 0 => self.zero(),
                _ => self,
            }
        }
    }

    /// The pointers in a value. Those of a struct or vector are taken out just before `user`.
    pub fn pointers(self, build: &Builder<'c>, user: Self) -> Vec<Self> {
        let (raw, no_name) = (build.raw.as_mut_ptr(), c"".as_ptr());
        build.raw.position_before(&user.instruction());
        // SAFETY: the value has a basic type, and each index is below its number of parts.
        let parts: Vec<_> = unsafe {
            match Type::new(self.ty()) {
                Type::StructType(ty) => (0..ty.count_fields())
                    .filter(|&index| holds_pointers(LLVMStructGetTypeAtIndex(self.ty(), index)))
                    .map(|index| LLVMBuildExtractValue(raw, self.0, index, no_name))
                    .collect(),
                Type::VectorType(ty) => (0..ty.get_size())
                    .map(|lane| build.word(lane.into()).as_value_ref())
                    .map(|lane| LLVMBuildExtractElement(raw, self.0, lane, no_name))
                    .collect(),
                _ => vec![self.0],
            }
        };
        parts.into_iter().map(Self::new).collect()
    }

    pub fn set_operand(self, index: usize, value: Self) {
        assert!(self.operand(index).ty() == value.ty());
        // SAFETY: the instruction has such an operand, of this type.
        unsafe { LLVMSetOperand(self.0, index as u32, value.0) }
    }

    pub fn copy_beside(self, build: &Builder<'c>) -> Self {
        let copy = self.instruction().explicit_clone();
        build.raw.position_before(&self.instruction());
        build.raw.insert_instruction(&copy, Some("base"));
        copy.into()
    }

    /// Takes the builder to the first place after this instruction that is not among phis.
    pub fn write_after(self, build: &Builder<'c>) {
        let mut later =
            successors(Some(self.instruction()), |it| it.get_next_instruction()).skip(1);
        let next = later.find(|&it| !Self::from(it).is(LLVMOpcode::LLVMPHI));
        build.raw.position_before(&next.expect("a block ends with a terminator"));
    }

    pub fn move_after(self, build: &Builder<'c>, earlier: Self) {
        let instruction = self.instruction();
        let name = instruction.get_name().unwrap_or_default().to_string_lossy().into_owned();
        instruction.remove_from_basic_block();
        earlier.write_after(build);
        build.raw.insert_instruction(&instruction, Some(&name));
    }

    /// A copy of a call, just before it, whose stack map has the number `id` and lists `roots`.
    pub fn copy_call(self, build: &Builder<'c>, roots: &[Self], id: u64) -> Self {
        let (callee, tag) = (self.callee(), c"deopt");
        let mut args = self.operands().map(|it| it.0).collect_vec();
        args.pop();
        let mut roots = roots.iter().map(|it| it.0).collect_vec();
        build.raw.position_before(&self.instruction());
        // SAFETY: it is a call, whose operands are its arguments and then its callee. The copy
        // does not refer to the bundle that it is made from.
        let (original, copy) = unsafe {
            let (tag_length, root_count) = (tag.count_bytes(), roots.len() as u32);
            let mut bundle =
                LLVMCreateOperandBundle(tag.as_ptr(), tag_length, roots.as_mut_ptr(), root_count);
            let copy = LLVMBuildCallWithOperandBundles(
                build.raw.as_mut_ptr(),
                LLVMGetCalledFunctionType(self.0),
                callee.0,
                args.as_mut_ptr(),
                args.len() as u32,
                &mut bundle,
                1,
                c"".as_ptr(),
            );
            LLVMDisposeOperandBundle(bundle);
            (CallSiteValue::new(self.0), CallSiteValue::new(copy))
        };
        copy.set_call_convention(original.get_call_convention());
        let number = build.context.create_string_attribute("statepoint-id", &id.to_string());
        copy.add_attribute(AttributeLoc::Function, number);
        Self::new(copy.as_value_ref())
    }

    /// Deletes the instruction. `other` takes over its name and its uses.
    pub fn replace_with(self, other: Self) {
        let (old, new) = (self.instruction(), other.instruction());
        let name = old.get_name().map(|name| name.to_string_lossy().into_owned());
        old.replace_all_uses_with(&new);
        old.erase_from_basic_block();
        name.inspect(|name| new.set_name(name).expect("it has a result, as the old one had"));
    }
}
