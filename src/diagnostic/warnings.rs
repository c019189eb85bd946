//! The warnings, under OCaml's numbers and names, and the settings that `-w` and `-warn-error` take.

use super::Severity;
use std::fmt;
use std::str::FromStr;

/// Those that mlc gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Warning {
    IgnoredPartialApplication = 5,
    LabelsOmitted = 6,
    MethodOverride = 7,
    PartialMatch = 8,
    NonUnitStatement = 10,
    RedundantCase = 11,
    RedundantSubpattern = 12,
    InstanceVariableOverride = 13,
    IllegalBackslash = 14,
    UnerasableOptionalArgument = 16,
    IgnoredExtraArgument = 20,
    NonreturningStatement = 21,
    UselessRecordWith = 23,
    UnusedVariable = 26,
    UnusedVariableStrict = 27,
    WildcardArgumentToConstant = 28,
    UnusedForIndex = 35,
    UnusedRecFlag = 39,
    FragileLiteralPattern = 52,
    AmbiguousVariableInGuard = 57,
}

/// The name of each of OCaml's warnings, from number 1 on.
const NAMES: &str = "comment-start comment-not-end deprecated fragile-match \
    ignored-partial-application labels-omitted method-override partial-match \
    missing-record-field-pattern non-unit-statement redundant-case redundant-subpat \
    instance-variable-override illegal-backslash implicit-public-methods \
    unerasable-optional-argument undeclared-virtual-method not-principal non-principal-labels \
    ignored-extra-argument nonreturning-statement preprocessor useless-record-with bad-module-name \
    all-clauses-guarded unused-var unused-var-strict wildcard-arg-to-constant-constr eol-in-string \
    duplicate-definitions module-linked-twice unused-value-declaration unused-open \
    unused-type-declaration unused-for-index unused-ancestor unused-constructor unused-extension \
    unused-rec-flag name-out-of-scope ambiguous-name disambiguated-name nonoptional-label \
    open-shadow-identifier open-shadow-label-constructor bad-env-variable attribute-payload \
    eliminated-optional-arguments no-cmi-file unexpected-docstring wrong-tailcall-expectation \
    fragile-literal-pattern misplaced-attribute duplicated-attribute inlining-impossible \
    unreachable-case ambiguous-var-in-pattern-guard no-cmx-file \
    flambda-assignment-to-non-mutable-value unused-module unboxable-type-in-prim-decl \
    constraint-on-gadt erroneous-printed-signature unsafe-array-syntax-without-parsing \
    redefining-unit unused-open-bang unused-functor-parameter \
    match-on-mutable-state-prevent-uncurry unused-field missing-mli unused-tmc-attribute \
    tmc-breaks-tailcall generative-application-expects-unit degraded-to-partial-match";

const OCAML_DEFAULT: &str = "+a-4-7-9-27-29-30-32..42-44-45-48-50-60-66..70-74";

/// A bit for each number.
type Set = u128;

impl Warning {
    pub fn name(self) -> &'static str {
        NAMES.split(' ').nth(self as usize - 1).expect("every number has a name")
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} [{}]", *self as u8, self.name())
    }
}

#[derive(Clone, Copy)]
enum Action {
    Enable,
    Disable,
    /// `@`, which also makes the warnings errors.
    Insist,
}

/// A text such as `+a-4-32..39@8` or `-unused-var`.
#[derive(Clone)]
pub struct Setting(Vec<(Action, Set)>);

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (action, name) = split_action(text);
        if let Some(index) = NAMES.split(' ').position(|known| known == name) {
            let number = index + 1;
            return Ok(Self(vec![(action.unwrap_or(Action::Enable), 1 << number)]));
        }
        let (mut steps, mut rest) = (Vec::new(), text);
        while !rest.is_empty() {
            let (step, after) = read_step(rest).ok_or(
                "write signs with numbers, ranges or letters, as in +a-26-32..39@8, or one name",
            )?;
            steps.push(step);
            rest = after;
        }
        Ok(Self(steps))
    }
}

fn split_action(text: &str) -> (Option<Action>, &str) {
    match text.as_bytes().first() {
        Some(b'+') => (Some(Action::Enable), &text[1..]),
        Some(b'-') => (Some(Action::Disable), &text[1..]),
        Some(b'@') => (Some(Action::Insist), &text[1..]),
        _ => (None, text),
    }
}

fn read_step(text: &str) -> Option<((Action, Set), &str)> {
    let (action, text) = split_action(text);
    let first = *text.as_bytes().first()?;
    if first.is_ascii_alphabetic() {
        let by_case = if first.is_ascii_uppercase() { Action::Enable } else { Action::Disable };
        return Some(((action.unwrap_or(by_case), lettered(first)), &text[1..]));
    }
    let (low, rest) = read_number(text)?;
    let (high, rest) = rest.strip_prefix("..").map_or(Some((low, rest)), read_number)?;
    (low <= high).then_some(((action?, range(low, high)), rest))
}

fn read_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

fn range(low: u32, high: u32) -> Set {
    (low..=high.min(Set::BITS - 1)).map(|number| 1 << number).sum()
}

fn lettered(letter: u8) -> Set {
    match letter.to_ascii_lowercase() {
        b'a' => Set::MAX,
        b'f' => 1 << 5,
        b'l' => 1 << 6,
        b'm' => 1 << 7,
        b'p' => 1 << 8,
        b's' => 1 << 10,
        b'u' => range(11, 12),
        b'v' => 1 << 13,
        b'x' => range(14, 24),
        b'y' => 1 << 26,
        b'z' => 1 << 27,
        b'k' => range(32, 39),
        // The others stand for warnings that mlc does not give.
        _ => 0,
    }
}

/// Which warnings are reported, and which of those stop the compiler.
#[derive(Clone, Copy)]
pub struct Policy {
    enabled: Set,
    fatal: Set,
}

/// Which half of a policy a setting is for.
#[derive(Clone, Copy)]
pub enum Aspect {
    Enabled,
    Fatal,
}

impl Default for Policy {
    fn default() -> Self {
        let mut policy = Self { enabled: 0, fatal: 0 };
        policy.apply(Aspect::Enabled, &OCAML_DEFAULT.parse().expect("it is well formed"));
        policy
    }
}

impl Policy {
    pub fn apply(&mut self, aspect: Aspect, setting: &Setting) {
        for &(action, set) in &setting.0 {
            let half = match aspect {
                Aspect::Enabled => &mut self.enabled,
                Aspect::Fatal => &mut self.fatal,
            };
            match action {
                Action::Enable => *half |= set,
                Action::Disable => *half &= !set,
                Action::Insist => {
                    self.enabled |= set;
                    self.fatal |= set;
                }
            }
        }
    }

    pub fn is_silent(self) -> bool {
        self.enabled == 0
    }

    /// Absent if the warning is switched off.
    pub fn severity(self, warning: Warning) -> Option<Severity> {
        let has = |set: Set| set & (1 << warning as u8) != 0;
        let severity = if has(self.fatal) { Severity::Error } else { Severity::Warning };
        has(self.enabled).then_some(severity)
    }
}
