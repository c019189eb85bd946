//! Makes the application of a known closure a direct call, and walks into the calls that the inliner picks.

use super::{Outcome, Simplifier, Source};
use crate::ir::*;
use crate::opt::fold;
use crate::opt::inline::Site;
use smallvec::smallvec;

impl Simplifier<'_, '_> {
    /// Applies a known closure: a longer closure, a call, or a call and then an application.
    pub(super) fn apply(
        &mut self,
        closure: fold::Closure,
        given: &[u8],
        args: &[Atom],
        results: Vars,
    ) -> Outcome {
        let fold::Closure { function, awaited, mut captured } = closure;
        let program = &self.builder.program;
        if !program.can_apply(
            function,
            &awaited,
            given,
            &program.kinds(args),
            &program.var_kinds(&results),
        ) {
            return Err(End::Unreachable);
        }
        let taken = atom_count(&given[..given.len().min(awaited.len())]);
        captured.extend_from_slice(&args[..taken]);
        if given.len() < awaited.len() {
            return self.operation(
                Op::Closure(function, awaited[given.len()..].into()),
                captured,
                results,
            );
        }
        if given.len() == awaited.len() {
            return self.operation(Op::Call(function), captured, results);
        }
        let (returned, span) =
            (smallvec![self.builder.program.new_var(Kind::Pointer)], self.builder.cursor.span);
        let mut operands = self.operation(Op::Call(function), captured, returned)?;
        operands.extend_from_slice(&args[taken..]);
        self.builder.cursor.span = span;
        self.operation(Op::Apply(given[awaited.len()..].into()), operands, results)
    }

    pub(super) fn should_inline(&mut self, callee: FunctionId, args: &[Atom]) -> bool {
        let site = Site {
            program: self.builder.program,
            definitions: &self.definitions,
            args,
            is_in_loop: self.loop_depth > 0,
        };
        self.inliner.as_mut().is_some_and(|inliner| inliner.enter(callee, &site))
    }

    pub(super) fn inline(&mut self, callee: FunctionId, args: &[Atom], results: Vars) -> Outcome {
        let remark = Remark::Inlined { callee, caller: self.function };
        self.builder.program.remarks.add(self.builder.cursor.span, remark);
        let exit = self.builder.program.new_label();
        let function = &self.builder.program.functions[callee];
        let (mut body, values) = (
            function.body.clone(),
            function.params.iter().copied().zip(args.iter().copied()).collect(),
        );
        let library_call = (function.role == Role::Library)
            .then_some((function.span.file, self.builder.cursor.span));
        if self.builder.program.is_traced {
            let (call, is_requested) =
                (self.builder.cursor.span.site, function.inline == Inline::Always);
            let sites = &mut self.builder.program.sites;
            body.each_span_mut(&mut |span| {
                span.site = sites.inlined(span.site, call, is_requested)
            });
        }
        let caller = std::mem::replace(
            &mut self.source,
            Source { values, labels: Default::default(), exit: Some(exit), library_call },
        );
        let outcome = self.join(exit, results, None, |this| this.block(body));
        self.source = caller;
        self.inliner.iter_mut().for_each(|inliner| inliner.leave());
        outcome
    }
}
