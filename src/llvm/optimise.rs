//! LLVM's optimiser.

use super::builder::Builder;
use super::parts::Effort;
use super::{choices, extremes};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;

/// A tenth of the cost of the whole pipeline. Code that is not arithmetic in loops needs little else.
const LIGHT: &str = "function(simplifycfg<sink-common-insts>,sroa,early-cse,instsimplify,adce,\
                     simplifycfg<sink-common-insts>)";

pub fn run<'c>(
    context: &'c Context,
    module: &Module<'c>,
    machine: &TargetMachine,
    effort: Effort,
    level: u8,
) {
    let passes = match effort {
        Effort::Least => return,
        Effort::Light => LIGHT,
        Effort::Full if level == 1 => "default<O1>",
        // LLVM's O3 also splits loops on invariant tests, which the checks of ML leave many of.
        Effort::Full => "default<O3>",
    };
    let options = PassBuilderOptions::create();
    module.run_passes(passes, machine, options).expect("LLVM knows these passes");
    if effort == Effort::Full {
        let build = Builder::new(context);
        extremes::reorder(&build, module);
        if machine.get_target().get_name() == c"x86-64" {
            choices::choose_bits(&build, module);
        }
    }
}
