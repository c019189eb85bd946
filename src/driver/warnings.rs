//! Reports the warnings that the command line and the attributes leave switched on.

use super::pipeline::Pipeline;
use super::{Result, output};
use crate::diagnostic::{Diagnostic, Format, Policy, Severity};
use crate::source::Sources;
use crate::syntax;

/// Showing one takes as long as its line is, and a generated line may hold thousands.
const MOST_SHOWN: usize = 100;

impl Pipeline<'_> {
    /// `warnings` are in the order of the source. The last one that is fatal becomes the error.
    pub(super) fn report_warnings(
        &mut self,
        warnings: &[Diagnostic],
        policy: Policy,
    ) -> Result<()> {
        let by_file = warnings.chunk_by(|a, b| a.place().file == b.place().file);
        let mut wanted: Vec<_> = by_file.flat_map(|it| select(it, policy, &self.sources)).collect();
        let fatal = wanted.iter().rposition(|it| it.severity == Severity::Error);
        let fatal = fatal.map(|position| wanted.remove(position));
        wanted.iter().take(MOST_SHOWN).for_each(|warning| self.report(warning));
        if wanted.len() > MOST_SHOWN && self.options.error_format != Format::Json {
            output::report(&format!("mlc: showing {MOST_SHOWN} of {} warnings", wanted.len()));
        }
        fatal.map_or(Ok(()), |error| Err(error.into()))
    }
}

/// Those of one file that are switched on, each with the severity that it has in its place.
fn select(warnings: &[Diagnostic], outermost: Policy, sources: &Sources) -> Vec<Diagnostic> {
    let file = warnings[0].place().file;
    let mut regions =
        syntax::warning_regions(file, &sources.file(file).bytes).into_iter().peekable();
    // Where each open region ends, and the policy inside it.
    let mut open: Vec<(u32, Policy)> = Vec::new();
    let policy_at = |position: u32, open: &mut Vec<(u32, Policy)>| {
        while open.pop_if(|(end, _)| *end <= position).is_some() {}
        open.last().map_or(outermost, |&(_, policy)| policy)
    };
    let mut wanted = Vec::new();
    for diagnostic in warnings {
        let start = diagnostic.place().start;
        while let Some(region) = regions.next_if(|it| it.bytes.start <= start) {
            let mut policy = policy_at(region.bytes.start, &mut open);
            policy.apply(region.aspect, &region.setting);
            open.push((region.bytes.end, policy));
        }
        let policy = policy_at(start, &mut open);
        let severity = diagnostic.warning.and_then(|warning| policy.severity(warning));
        wanted.extend(severity.map(|severity| Diagnostic { severity, ..diagnostic.clone() }));
    }
    wanted
}
