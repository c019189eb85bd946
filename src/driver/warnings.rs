//! Reports the warnings that the command line and the attributes leave switched on.

use super::Result;
use super::pipeline::Pipeline;
use crate::diagnostic::{Diagnostic, Policy, Severity};
use crate::syntax;

impl Pipeline<'_> {
    /// `warnings` are in the order of the source. The last one that is fatal becomes the error.
    pub(super) fn report_warnings(
        &mut self,
        warnings: &[Diagnostic],
        policy: Policy,
    ) -> Result<()> {
        let mut wanted = Vec::new();
        for in_file in warnings.chunk_by(|a, b| a.place().file == b.place().file) {
            let file = in_file[0].place().file;
            let regions = syntax::warning_regions(file, &self.sources.file(file).bytes);
            let (mut later, mut around) = (regions.iter().peekable(), Vec::new());
            for diagnostic in in_file {
                let (start, mut policy) = (diagnostic.place().start, policy);
                around.extend(std::iter::from_fn(|| later.next_if(|it| it.bytes.start <= start)));
                around.retain(|region| start < region.bytes.end);
                around.iter().for_each(|region| policy.apply(region.aspect, &region.setting));
                let severity = diagnostic.warning.and_then(|warning| policy.severity(warning));
                wanted.extend(severity.map(|it| Diagnostic { severity: it, ..diagnostic.clone() }));
            }
        }
        let fatal = wanted.iter().rposition(|it| it.severity == Severity::Error);
        let fatal = fatal.map(|position| wanted.remove(position));
        wanted.iter().for_each(|warning| self.report(warning));
        fatal.map_or(Ok(()), |error| Err(error.into()))
    }
}
