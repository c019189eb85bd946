//! Calls of functions, of intrinsics and of assembly.

use super::{Builder, Type, Value, built};
use crate::ir::Kind;
use inkwell::attributes::AttributeLoc;
use inkwell::intrinsics::Intrinsic;
use inkwell::module::Module;
use inkwell::types::FunctionType;
use inkwell::values::{CallSiteValue, FunctionValue};

impl<'c> Builder<'c> {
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

    /// The same pointer, of which LLVM knows nothing.
    pub fn hide(&self, pointer: Value<'c>) -> Value<'c> {
        let ty = self.function_type(&[Kind::Pointer], &[Kind::Pointer]);
        self.results(self.empty_assembly(ty, "=r,0", true, &[pointer]))[0]
    }
}
