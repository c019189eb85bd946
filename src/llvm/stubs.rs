//! The way into a stub that may allocate, raise or call back.
//!
//! ```text
//! mlc.stub.parse (text) =
//!   mlc_last_return, mlc_last_frame <- the caller's;
//!   return (null, parse (text))
//! ```
//!
//! This function keeps no register for its caller but the frame pointer, which it saves beside its
//! return address. So `caml_raise` need restore only that and the stack pointer, and can then
//! return in its place, with an exception for the null. Nothing is saved on the way in.

use super::module::Unit;
use super::roots::Collects;
use crate::ir::Kind;
use inkwell::module::Linkage;
use inkwell::values::FunctionValue;

const PRESERVE_NONE: u32 = 21;

impl<'c> Unit<'_, 'c> {
    /// The first of the `results` is the exception.
    pub fn stub_entry(&self, symbol: &str, params: &[Kind], results: &[Kind]) -> FunctionValue<'c> {
        let (name, ty) = (format!("mlc.stub.{symbol}"), self.build.function_type(params, results));
        if let Some(known) = self.module.get_function(&name).filter(|it| it.get_type() == ty) {
            return known;
        }
        let entry = self.module.add_function(&name, ty, Some(Linkage::Internal));
        entry.set_call_conventions(PRESERVE_NONE);
        self.prepare(entry, Some(Collects::InC));
        self.build.add_attributes(entry, &["noinline"]);
        self.build.add_setting(entry, "frame-pointer", "all");

        let (build, kinds) = (self.start(entry), (params, &results[1..]));
        let stub = self.import(symbol, kinds.0, kinds.1);
        let mut values = self.leave_ml(&build, stub, kinds, &entry.get_params(), true);
        // LLVM must not learn that it is always null.
        values.insert(0, build.hide(build.constant(Kind::Pointer, 0)));
        build.ret(&values);
        entry
    }
}
