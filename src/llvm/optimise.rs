//! LLVM's optimiser.

use super::keep_alive;
use super::target::Target;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;

pub fn optimise<'c>(context: &'c Context, module: &Module<'c>, target: &Target, level: u8) {
    if level == 0 {
        return;
    }
    let options = PassBuilderOptions::create();
    options.set_loop_vectorization(level >= 2);
    options.set_loop_slp_vectorization(std::env::var("SLP").is_ok());
    let passes = std::env::var("MLC_PIPELINE").unwrap_or(format!("default<O{}>", if level == 1 { 1 } else { 3 }));
    module.run_passes(&passes, &target.machine, options).expect("LLVM knows these passes");
    keep_alive::insert_uses(context, module);
}
