//! inkwell's builder in our own vocabulary, with one type for values and no `Result`s.

mod vectors;

pub use vectors::{shaped_like, vector_type};

use crate::ir::Kind;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::basic_block::BasicBlock;
use inkwell::builder::BuilderError;
use inkwell::context::Context;
use inkwell::intrinsics::Intrinsic;
use inkwell::module::Module;
use inkwell::types::{BasicType, BasicTypeEnum, FunctionType};
use inkwell::values::{
    BasicValue, BasicValueEnum, CallSiteValue, FunctionValue, InstructionOpcode, InstructionValue,
    MetadataValue, PhiValue,
};
use inkwell::{AddressSpace, FloatPredicate, IntPredicate};

pub type Value<'c> = BasicValueEnum<'c>;
pub type Type<'c> = BasicTypeEnum<'c>;

pub struct Builder<'c> {
    pub context: &'c Context,
    pub raw: inkwell::builder::Builder<'c>,
}

fn built<T>(result: Result<T, BuilderError>) -> T {
    result.expect("the builder has a position, and operands of the right types")
}

/// The variables that a block receives from the blocks that jump to it.
#[derive(Clone)]
pub struct Landing<'c> {
    pub block: BasicBlock<'c>,
    pub phis: Vec<PhiValue<'c>>,
}

impl<'c> Builder<'c> {
    pub fn new(context: &'c Context) -> Self {
        Self { context, raw: context.create_builder() }
    }

    pub fn ty(&self, kind: Kind) -> Type<'c> {
        match kind {
            Kind::Pointer => self.context.ptr_type(AddressSpace::default()).into(),
            Kind::Int | Kind::Int64 => self.context.i64_type().into(),
            Kind::Float => self.context.f64_type().into(),
            Kind::Int32 => self.context.i32_type().into(),
            Kind::Byte => self.context.i8_type().into(),
            Kind::Bool => self.context.bool_type().into(),
        }
    }

    /// Several results make a struct.
    pub fn function_type(&self, params: &[Kind], results: &[Kind]) -> FunctionType<'c> {
        let params: Vec<_> = params.iter().map(|&kind| self.ty(kind).into()).collect();
        match results {
            [] => self.context.void_type().fn_type(&params, false),
            [only] => self.ty(*only).fn_type(&params, false),
            _ => self
                .context
                .struct_type(&results.iter().map(|&kind| self.ty(kind)).collect::<Vec<_>>(), false)
                .fn_type(&params, false),
        }
    }

    /// An int is stored doubled.
    pub fn constant(&self, kind: Kind, value: i64) -> Value<'c> {
        match (kind, self.ty(kind)) {
            (Kind::Int, _) => self.word(value << 1),
            (_, Type::IntType(ty)) => {
                ty.const_int(value as u64 & u64::MAX >> (64 - ty.get_bit_width()), false).into()
            }
            (_, Type::PointerType(ty)) => {
                self.word(value).into_int_value().const_to_pointer(ty).into()
            }
            (_, ty) => ty.into_float_type().const_float(f64::from_bits(value as u64)).into(),
        }
    }

    /// A value that nothing but the collector will look at.
    pub fn poison(&self, kind: Kind) -> Value<'c> {
        match self.ty(kind) {
            Type::PointerType(ty) => ty.const_null().into(),
            Type::FloatType(ty) => ty.get_poison().into(),
            ty => ty.into_int_type().get_poison().into(),
        }
    }

    pub fn word(&self, value: i64) -> Value<'c> {
        self.context.i64_type().const_int(value as u64, false).into()
    }

    pub fn attribute(&self, name: &str, value: u64) -> Attribute {
        self.context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value)
    }

    pub fn add_attributes(&self, function: FunctionValue<'c>, names: &[&str]) {
        names.iter().for_each(|name| {
            function.add_attribute(AttributeLoc::Function, self.attribute(name, 0))
        });
    }

    pub fn annotate(&self, instruction: InstructionValue<'c>, kind: &str, node: MetadataValue<'c>) {
        instruction
            .set_metadata(node, self.context.get_kind_id(kind))
            .expect("the metadata is a node");
    }

    pub fn current(&self) -> BasicBlock<'c> {
        self.raw.get_insert_block().expect("the builder has a position")
    }

    pub fn new_block(&self) -> BasicBlock<'c> {
        self.context
            .append_basic_block(self.current().get_parent().expect("a block is in a function"), "")
    }

    /// Goes on in `block`, which moves so that the function reads in the order that it is written.
    pub fn resume(&self, block: BasicBlock<'c>) {
        block.move_after(self.current()).expect("both blocks are in the function");
        self.raw.position_at_end(block);
    }

    pub fn new_landing(&self, kinds: &[Kind]) -> Landing<'c> {
        self.new_landing_of(kinds.iter().map(|&kind| self.ty(kind)))
    }

    pub fn new_landing_of(&self, types: impl Iterator<Item = Type<'c>>) -> Landing<'c> {
        let (current, block) = (self.current(), self.new_block());
        self.raw.position_at_end(block);
        let phis = types.map(|ty| built(self.raw.build_phi(ty, ""))).collect();
        self.raw.position_at_end(current);
        Landing { block, phis }
    }

    /// Records what the current block passes to `landing`, which it must then branch to.
    pub fn pass(&self, landing: &Landing<'c>, values: &[Value<'c>]) {
        for (phi, &value) in landing.phis.iter().zip(values) {
            phi.add_incoming(&[(&self.alike(phi.as_basic_value(), value).1, self.current())]);
        }
    }

    pub fn jump(&self, landing: &Landing<'c>, values: &[Value<'c>]) {
        self.pass(landing, values);
        self.go_to(landing.block);
    }

    pub fn go_to(&self, block: BasicBlock<'c>) {
        built(self.raw.build_unconditional_branch(block));
    }

    pub fn land(&self, landing: &Landing<'c>) -> Vec<Value<'c>> {
        self.resume(landing.block);
        let value = |phi: &PhiValue<'c>| {
            if phi.count_incoming() > 0 {
                return phi.as_basic_value();
            }
            // Nothing jumps here, and a phi may not be empty.
            let zero = phi.as_basic_value().get_type().const_zero();
            phi.as_instruction().erase_from_basic_block();
            zero
        };
        landing.phis.iter().map(value).collect()
    }

    pub fn branch(
        &self,
        condition: Value<'c>,
        if_true: BasicBlock<'c>,
        if_false: BasicBlock<'c>,
    ) -> InstructionValue<'c> {
        built(self.raw.build_conditional_branch(condition.into_int_value(), if_true, if_false))
    }

    /// A branch that nearly always goes to `usual`, if `condition` is `expected`.
    pub fn branch_rarely(
        &self,
        condition: Value<'c>,
        expected: bool,
        usual: BasicBlock<'c>,
        rare: BasicBlock<'c>,
    ) {
        let mut ways = [(usual, 1 << 20), (rare, 1)];
        ways.rotate_left(usize::from(!expected));
        self.weigh(self.branch(condition, ways[0].0, ways[1].0), ways.map(|(_, weight)| weight));
    }

    /// Keeps LLVM from making branches of a select, or several branches of one.
    pub fn mark_unpredictable(&self, choice: InstructionValue<'c>) {
        self.annotate(choice, "unpredictable", self.context.metadata_node(&[]));
    }

    /// Says how often a branch goes each way.
    pub fn weigh(&self, branch: InstructionValue<'c>, weights: impl IntoIterator<Item = i64>) {
        let mut parts = vec![self.context.metadata_string("branch_weights").into()];
        for weight in weights {
            parts.push(self.constant(Kind::Int32, weight).into());
        }
        self.annotate(branch, "prof", self.context.metadata_node(&parts));
    }

    pub fn switch(&self, on: Value<'c>, cases: &[(i64, BasicBlock<'c>)], default: BasicBlock<'c>) {
        let on = if on.is_pointer_value() { self.address(on) } else { on }.into_int_value();
        let mask = u64::MAX >> (64 - on.get_type().get_bit_width());
        let cases: Vec<_> = cases
            .iter()
            .map(|&(key, block)| (on.get_type().const_int(key as u64 & mask, false), block))
            .collect();
        built(self.raw.build_switch(on, default, &cases));
    }

    pub fn unreachable(&self) {
        built(self.raw.build_unreachable());
    }

    pub fn ret(&self, values: &[Value<'c>]) {
        built(match values {
            [] => self.raw.build_return(None),
            [only] => self.raw.build_return(Some(only)),
            _ => self.raw.build_aggregate_return(values),
        });
    }

    pub fn call(&self, function: FunctionValue<'c>, args: &[Value<'c>]) -> CallSiteValue<'c> {
        let call = built(self.raw.build_call(
            function,
            &args.iter().map(|&arg| arg.into()).collect::<Vec<_>>(),
            "",
        ));
        call.set_call_convention(function.get_call_conventions());
        call
    }

    /// A call that need not agree with how the function was first declared.
    pub fn call_as(
        &self,
        ty: FunctionType<'c>,
        function: Value<'c>,
        args: &[Value<'c>],
    ) -> CallSiteValue<'c> {
        let args: Vec<_> = args.iter().map(|&arg| arg.into()).collect();
        built(self.raw.build_indirect_call(ty, function.into_pointer_value(), &args, ""))
    }

    /// Calls a C function as if it took and gave values of these kinds.
    pub fn call_c(
        &self,
        function: FunctionValue<'c>,
        (params, results): (&[Kind], &[Kind]),
        args: &[Value<'c>],
    ) -> CallSiteValue<'c> {
        let address = function.as_global_value().as_pointer_value().into();
        let call = self.call_as(self.function_type(params, results), address, args);
        for (index, kind) in (0..).zip(params) {
            if matches!(kind, Kind::Bool | Kind::Byte) {
                call.add_attribute(AttributeLoc::Param(index), self.attribute("zeroext", 0));
            }
        }
        call
    }

    pub fn intrinsic(
        &self,
        module: &Module<'c>,
        name: &str,
        types: &[Type<'c>],
        args: &[Value<'c>],
    ) -> Vec<Value<'c>> {
        self.results(self.call_intrinsic(module, name, types, args))
    }

    pub fn call_intrinsic(
        &self,
        module: &Module<'c>,
        name: &str,
        types: &[Type<'c>],
        args: &[Value<'c>],
    ) -> CallSiteValue<'c> {
        let function = Intrinsic::find(name).and_then(|it| it.get_declaration(module, types));
        self.call(function.expect("LLVM has this intrinsic"), args)
    }

    pub fn results(&self, call: CallSiteValue<'c>) -> Vec<Value<'c>> {
        match call.try_as_basic_value().basic() {
            Some(Value::StructValue(all)) => (0..all.get_type().count_fields())
                .map(|index| built(self.raw.build_extract_value(all, index, "")))
                .collect(),
            result => result.into_iter().collect(),
        }
    }

    /// An empty assembly statement, which LLVM must take to do what `constraints` say.
    pub fn empty_assembly(
        &self,
        ty: FunctionType<'c>,
        constraints: &str,
        has_effects: bool,
        args: &[Value<'c>],
    ) -> CallSiteValue<'c> {
        let assembly = self.context.create_inline_asm(
            ty,
            String::new(),
            constraints.into(),
            has_effects,
            false,
            None,
            false,
        );
        let call = self.call_as(ty, assembly.into(), args);
        for name in ["nounwind", "willreturn"].into_iter().chain((!has_effects).then_some("memory"))
        {
            call.add_attribute(AttributeLoc::Function, self.attribute(name, 0));
        }
        call
    }

    pub fn binary(
        &self,
        opcode: InstructionOpcode,
        left: Value<'c>,
        right: Value<'c>,
    ) -> Value<'c> {
        let (left, right) = self.alike(left, right);
        built(self.raw.build_binop(opcode, left, right, ""))
    }

    /// An operation on signed numbers that is known not to wrap around.
    pub fn exact(&self, opcode: InstructionOpcode, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        let result = self.binary(opcode, left, right);
        result
            .as_instruction_value()
            .inspect(|it| it.set_no_signed_wrap_flag(true).expect("it can wrap"));
        result
    }

    /// Halves an even number, with `AShr` or `LShr`.
    pub fn halve(&self, opcode: InstructionOpcode, value: Value<'c>) -> Value<'c> {
        let half = self.binary(opcode, value, self.word(1));
        half.as_instruction_value()
            .inspect(|it| it.set_exact_flag(true).expect("a shift can be exact"));
        half
    }

    pub fn negate(&self, value: Value<'c>) -> Value<'c> {
        match value {
            Value::VectorValue(value) => built(self.raw.build_float_neg(value, "")).into(),
            _ => built(self.raw.build_float_neg(value.into_float_value(), "")).into(),
        }
    }

    pub fn compare(&self, predicate: IntPredicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        built(match self.alike(left, right) {
            (Value::VectorValue(left), Value::VectorValue(right)) => {
                return built(self.raw.build_int_compare(predicate, left, right, "")).into();
            }
            (Value::PointerValue(left), Value::PointerValue(right)) => {
                self.raw.build_int_compare(predicate, left, right, "")
            }
            _ => self.raw.build_int_compare(
                predicate,
                left.into_int_value(),
                right.into_int_value(),
                "",
            ),
        })
        .into()
    }

    pub fn compare_floats(
        &self,
        predicate: FloatPredicate,
        left: Value<'c>,
        right: Value<'c>,
    ) -> Value<'c> {
        if let (Value::VectorValue(left), Value::VectorValue(right)) = self.alike(left, right) {
            return built(self.raw.build_float_compare(predicate, left, right, "")).into();
        }
        built(self.raw.build_float_compare(
            predicate,
            left.into_float_value(),
            right.into_float_value(),
            "",
        ))
        .into()
    }

    pub fn select(
        &self,
        condition: Value<'c>,
        if_true: Value<'c>,
        if_false: Value<'c>,
    ) -> Value<'c> {
        let Value::VectorValue(bits) = condition else {
            return built(self.raw.build_select(condition.into_int_value(), if_true, if_false, ""));
        };
        let [if_true, if_false] = [if_true, if_false].map(|it| self.alike(condition, it).1);
        built(self.raw.build_select(bits, if_true, if_false, ""))
    }

    pub fn cast(&self, opcode: InstructionOpcode, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        built(self.raw.build_cast(opcode, value, shaped_like(value, ty), ""))
    }

    pub fn resize(&self, value: Value<'c>, kind: Kind, is_signed: bool) -> Value<'c> {
        if let Value::VectorValue(vector) = value {
            let ty = shaped_like(value, self.ty(kind)).into_vector_type();
            return built(self.raw.build_int_cast_sign_flag(vector, ty, is_signed, "")).into();
        }
        built(self.raw.build_int_cast_sign_flag(
            value.into_int_value(),
            self.ty(kind).into_int_type(),
            is_signed,
            "",
        ))
        .into()
    }

    pub fn address(&self, pointer: Value<'c>) -> Value<'c> {
        self.cast(InstructionOpcode::PtrToInt, pointer, self.ty(Kind::Int64))
    }

    /// A vector of two floats, of which only the first matters.
    pub fn pair_with(&self, value: Value<'c>) -> Value<'c> {
        self.insert(self.context.f64_type().vec_type(2).get_poison().into(), self.word(0), value)
    }

    /// `base` plus some bytes, which need not lie in the same object.
    pub fn displace(&self, base: Value<'c>, bytes: Value<'c>) -> Value<'c> {
        let (base, bytes) = (base.into_pointer_value(), bytes.into_int_value());
        // SAFETY: there is one index, which steps over bytes and so selects no field.
        built(unsafe { self.raw.build_gep(self.context.i8_type(), base, &[bytes], "") }).into()
    }

    /// `base` plus `count` times `stride` bytes, within the object that `base` points to.
    pub fn step(&self, base: Value<'c>, count: Value<'c>, stride: u64) -> Value<'c> {
        let unit = self.context.i8_type().array_type(stride as u32);
        // SAFETY: there is one index, which steps over `unit`s and so selects no field.
        built(unsafe {
            self.raw.build_in_bounds_gep(
                unit,
                base.into_pointer_value(),
                &[count.into_int_value()],
                "",
            )
        })
        .into()
    }

    /// `base` plus some bytes, which may lead out of its object.
    pub fn leap(&self, base: Value<'c>, bytes: Value<'c>) -> Value<'c> {
        let (base, bytes) = (base.into_pointer_value(), bytes.into_int_value());
        // SAFETY: there is one index, which steps over bytes and so selects no field.
        built(unsafe { self.raw.build_gep(self.context.i8_type(), base, &[bytes], "") }).into()
    }

    pub fn offset(&self, base: Value<'c>, bytes: i64) -> Value<'c> {
        if bytes == 0 { base } else { self.step(base, self.word(bytes), 1) }
    }

    /// [`Self::offset`] from the address of a global, which needs no instruction.
    pub fn constant_offset(&self, base: Value<'c>, bytes: u64) -> Value<'c> {
        let (base, bytes) = (base.into_pointer_value(), self.word(bytes as i64).into_int_value());
        // SAFETY: there is one index, which steps over bytes and so selects no field.
        unsafe { base.const_in_bounds_gep(self.context.i8_type(), &[bytes]) }.into()
    }

    /// A bool is a byte in memory. Accesses with different `alias` tags touch different memory.
    pub fn load(
        &self,
        kind: Kind,
        address: Value<'c>,
        alias: Option<MetadataValue<'c>>,
    ) -> Value<'c> {
        if kind == Kind::Bool {
            let byte = self.load(Kind::Byte, address, alias);
            let bounds = [0, 2].map(|bound| self.constant(Kind::Byte, bound).into());
            self.annotate(instruction(byte), "range", self.context.metadata_node(&bounds));
            return self.compare(IntPredicate::NE, byte, self.constant(Kind::Byte, 0));
        }
        let value = built(self.raw.build_load(self.ty(kind), address.into_pointer_value(), ""));
        alias.inspect(|&alias| self.annotate(instruction(value), "tbaa", alias));
        value
    }

    /// An integer of any width, at any address.
    pub fn load_unaligned(
        &self,
        ty: Type<'c>,
        address: Value<'c>,
        alias: Option<MetadataValue<'c>>,
    ) -> Value<'c> {
        let value = built(self.raw.build_load(ty, address.into_pointer_value(), ""));
        self.mark_unaligned(instruction(value), alias);
        value
    }

    pub fn store_unaligned(
        &self,
        address: Value<'c>,
        value: Value<'c>,
        alias: Option<MetadataValue<'c>>,
    ) {
        self.mark_unaligned(
            built(self.raw.build_store(address.into_pointer_value(), value)),
            alias,
        );
    }

    fn mark_unaligned(&self, access: InstructionValue<'c>, alias: Option<MetadataValue<'c>>) {
        access.set_alignment(1).expect("it is a load or a store");
        alias.inspect(|&alias| self.annotate(access, "tbaa", alias));
    }

    /// Reads a word that is good only here, so that LLVM must not read it any earlier or later.
    pub fn load_once(
        &self,
        kind: Kind,
        address: Value<'c>,
        alias: Option<MetadataValue<'c>>,
    ) -> Value<'c> {
        let value = self.load(kind, address, alias);
        instruction(value).set_volatile(true).expect("it is a load");
        value
    }

    pub fn stored_form(&self, value: Value<'c>) -> Value<'c> {
        if value.get_type() != self.ty(Kind::Bool) {
            return value;
        }
        let known = value.into_int_value().get_zero_extended_constant();
        known.map_or_else(
            || self.resize(value, Kind::Byte, false),
            |bit| self.constant(Kind::Byte, bit as i64),
        )
    }

    pub fn store(&self, address: Value<'c>, value: Value<'c>, alias: Option<MetadataValue<'c>>) {
        let store =
            built(self.raw.build_store(address.into_pointer_value(), self.stored_form(value)));
        alias.inspect(|&alias| self.annotate(store, "tbaa", alias));
    }

    pub fn move_bytes(&self, to: Value<'c>, from: Value<'c>, count: Value<'c>) {
        built(self.raw.build_memmove(
            to.into_pointer_value(),
            1,
            from.into_pointer_value(),
            1,
            count.into_int_value(),
        ));
    }

    /// Room in the frame of the current function.
    pub fn local(&self, bytes: u64) -> Value<'c> {
        self.local_of(self.context.i64_type().array_type(bytes.div_ceil(8) as u32).into())
    }

    /// A local that starts with this value, and that [`Self::read`] and [`Self::assign`] work on.
    pub fn variable(&self, value: Value<'c>) -> Value<'c> {
        let place = self.local_of(value.get_type());
        self.assign(place, value);
        place
    }

    pub fn read(&self, ty: Type<'c>, place: Value<'c>) -> Value<'c> {
        built(self.raw.build_load(ty, place.into_pointer_value(), ""))
    }

    pub fn assign(&self, place: Value<'c>, value: Value<'c>) {
        built(self.raw.build_store(place.into_pointer_value(), value));
    }

    pub fn local_of(&self, ty: Type<'c>) -> Value<'c> {
        let entry = self
            .current()
            .get_parent()
            .and_then(FunctionValue::get_first_basic_block)
            .expect("a function has an entry");
        let at_entry = self.context.create_builder();
        match entry.get_first_instruction() {
            Some(first) => at_entry.position_before(&first),
            None => at_entry.position_at_end(entry),
        }
        built(at_entry.build_alloca(ty, "")).into()
    }
}

pub fn instruction(value: Value<'_>) -> InstructionValue<'_> {
    value.as_instruction_value().expect("the value is not a constant")
}
