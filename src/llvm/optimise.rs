//! LLVM's optimiser.

use super::builder::Builder;
use super::target::Target;
use super::{extremes, roots};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;

pub fn optimise<'c>(context: &'c Context, module: &Module<'c>, target: &Target, level: u8) {
    if level > 0 {
        let options = PassBuilderOptions::create();
        // LLVM's O3 also splits loops on invariant tests, which the checks of ML leave many of.
        let passes = if level == 1 { "default<O1>" } else { "default<O3>" };
        module.run_passes(passes, &target.machine, options).expect("LLVM knows these passes");
        extremes::reorder(&Builder::new(context), module);
    }
    roots::record(context, module);
}
