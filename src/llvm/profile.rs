//! Tells LLVM the counts of a profile. It lays out code, allocates registers and inlines by them.

use super::builder::Builder;
use crate::ir::{Block, FunctionId, Kind, Program, Switch, switches};
use inkwell::module::{FlagBehavior, Module};
use inkwell::values::{BasicMetadataValueEnum, FunctionValue, InstructionValue, MetadataValue};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The shares of all counts, in millionths, at which LLVM asks how large a count is.
const CUTOFFS: [u64; 7] = [100_000, 500_000, 900_000, 950_000, 990_000, 999_900, 999_999];

/// The counts of one function's switches.
#[derive(Default)]
pub struct Weights<'a>(FxHashMap<*const Switch, &'a [u64]>);

impl<'a> Weights<'a> {
    pub fn new(program: &'a Program, id: FunctionId) -> Self {
        let Some(counts) = program.counts.get(&id) else { return Self::default() };
        let mut rest = &counts[1..];
        let take = |switch: &Switch| {
            let own = rest.split_off(..=switch.cases.len()).expect("each case has a count");
            (std::ptr::from_ref(switch), own)
        };
        Self(switches(&program.functions[id].body).into_iter().map(take).collect())
    }

    /// The count of each case, the default last, if the switch ever ran.
    pub fn of(&self, switch: &Switch) -> Option<&'a [u64]> {
        self.0.get(&std::ptr::from_ref(switch)).copied().filter(|it| it.iter().any(|&it| it > 0))
    }

    /// About how many operations ran in a block that was entered this often.
    pub fn work(&self, block: &Block, entries: u64) -> f64 {
        let joins: f64 = block.joins().map(|join| self.work(&join.body, entries)).sum();
        let counts = match &block.end {
            crate::ir::End::Switch(switch) => self.0[&std::ptr::from_ref(&**switch)],
            _ => &[entries],
        };
        let inner: f64 =
            block.end.blocks().zip(counts).map(|(it, &runs)| self.work(it, runs)).sum();
        (1 + block.statements.len()) as f64 * entries as f64 + joins + inner
    }
}

impl<'c> Builder<'c> {
    /// `counts` are in the order of the instruction's successors.
    pub fn weigh_by_counts(&self, branch: InstructionValue<'c>, counts: &[u64]) {
        let scale = 1 + (counts.iter().max().unwrap_or(&0) >> 30);
        // Another input may well take a way that the recorded ones did not.
        self.weigh(branch, counts.iter().map(|count| (count / scale + 1) as i64));
    }

    pub fn note_entries(&self, function: FunctionValue<'c>, entries: u64) {
        let node = self.named("function_entry_count", self.count(entries));
        function.as_global_value().set_metadata(node, self.context.get_kind_id("prof"));
    }

    /// Says which counts are large, for LLVM to tell hot code from cold.
    pub fn summarise_profile(&self, module: &Module<'c>, program: &Program) {
        let all = program.counts.values().flatten().copied().sorted().rev().collect_vec();
        let total = all.iter().fold(0, |sum: u64, &it| sum.saturating_add(it));
        let Some(&largest) = all.first() else { return };
        let (mut sum, mut taken) = (0, 0);
        let row = |cutoff: u64| {
            while taken == 0 || sum < u128::from(total) * u128::from(cutoff) / 1_000_000 {
                (sum, taken) = (sum + u128::from(all[taken]), taken + 1);
            }
            let small = |number| self.constant(Kind::Int32, number).into();
            let row = [small(cutoff as i64), self.count(all[taken - 1]), small(taken as i64)];
            self.context.metadata_node(&row).into()
        };
        let rows = self.context.metadata_node(&CUTOFFS.map(row));
        let most_entries = program.counts.values().map(|counts| counts[0]).max().unwrap_or(0);
        let fields = [
            ("ProfileFormat", self.context.metadata_string("InstrProf").into()),
            ("TotalCount", self.count(total)),
            ("MaxCount", self.count(largest)),
            ("MaxInternalCount", self.count(largest)),
            ("MaxFunctionCount", self.count(most_entries)),
            ("NumCounts", self.count(all.len() as u64)),
            ("NumFunctions", self.count(program.counts.len() as u64)),
            ("DetailedSummary", rows.into()),
        ];
        let summary = fields.map(|(name, value)| self.named(name, value).into());
        let summary = self.context.metadata_node(&summary);
        module.add_metadata_flag("ProfileSummary", FlagBehavior::Error, summary);
    }

    fn count(&self, count: u64) -> BasicMetadataValueEnum<'c> {
        self.constant(Kind::Int64, count.min(i64::MAX as u64) as i64).into()
    }

    fn named(&self, name: &str, value: BasicMetadataValueEnum<'c>) -> MetadataValue<'c> {
        self.context.metadata_node(&[self.context.metadata_string(name).into(), value])
    }
}
