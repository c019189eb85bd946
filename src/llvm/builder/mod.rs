//! inkwell's builder in our own vocabulary, with one type for values and no `Result`s.
//! This file has its types, constants and attributes.

mod arithmetic;
mod calls;
mod control;
mod memory;
mod vectors;

pub use control::Landing;
pub use vectors::{shaped_like, vector_type};

use crate::ir::Kind;
use inkwell::AddressSpace;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::builder::BuilderError;
use inkwell::context::Context;
use inkwell::types::{BasicType, BasicTypeEnum, FunctionType};
use inkwell::values::{BasicValue, BasicValueEnum, FunctionValue, InstructionValue, MetadataValue};

pub type Value<'c> = BasicValueEnum<'c>;
pub type Type<'c> = BasicTypeEnum<'c>;

pub struct Builder<'c> {
    pub context: &'c Context,
    pub raw: inkwell::builder::Builder<'c>,
}

fn built<T>(result: Result<T, BuilderError>) -> T {
    result.expect("the builder has a position, and operands of the right types")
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

    pub fn add_setting(&self, function: FunctionValue<'c>, name: &str, value: &str) {
        function.add_attribute(
            AttributeLoc::Function,
            self.context.create_string_attribute(name, value),
        );
    }

    pub fn annotate(&self, instruction: InstructionValue<'c>, kind: &str, node: MetadataValue<'c>) {
        instruction
            .set_metadata(node, self.context.get_kind_id(kind))
            .expect("the metadata is a node");
    }
}

pub fn instruction(value: Value<'_>) -> InstructionValue<'_> {
    value.as_instruction_value().expect("the value is not a constant")
}
