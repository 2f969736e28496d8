//! The record of what one `check` found, over all its targets. The types here are the JSON report,
//! which `docs/reports.md` describes.

mod merge;

pub use merge::merge;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::campaign::{self, Counts, Reach, Verdicts};
use crate::expect::Expectations;
use crate::expect::is_for_verify;
use crate::rules::Rule;

/// Raised when a field goes, or changes its meaning.
pub const FORMAT: u32 = 1;

/// Everything that one `check` found.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Report {
    /// [`FORMAT`]
    pub format: u32,
    /// The seed of the generated cases.
    pub seed: u64,
    /// The other arguments that chose the cases.
    pub selection: Vec<String>,
    /// The part of the cases that was run.
    pub shard: String,
    /// How long it all took.
    pub seconds: f64,
    /// Whether it ended early, at the user's wish or for an error.
    pub interrupted: bool,
    /// How many cases there were, over all targets.
    pub cases: u64,
    /// How they were judged.
    #[serde(flatten)]
    pub verdicts: Verdicts,
    /// One for each fault that was not expected.
    pub findings: Vec<Finding>,
    /// The entries of the expectation file.
    pub expectations: Vec<String>,
    /// Those that were put to the test, and that no case failed as.
    pub now_passing: Vec<String>,
    /// One part for each target.
    pub targets: Vec<TargetReport>,
}

/// What was found of one target.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TargetReport {
    /// What it is.
    pub name: String,
    /// The arguments of `check` that select it.
    pub arguments: Vec<String>,
    /// How many cases it was offered.
    pub cases: u64,
    /// How long they took, shrinking apart.
    pub seconds: f64,
    /// How they were judged.
    #[serde(flatten)]
    pub counts: Counts,
    /// The rules that no case could break without a feature that was left out.
    pub left_out: Vec<String>,
    /// What the cases reached, by kind.
    pub coverage: BTreeMap<String, Reach>,
}

/// One fault.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Finding {
    /// The id of the nearest rule, or `valid`.
    pub rule: String,
    /// The rule's section of the JVMS.
    pub section: Option<String>,
    /// The sort of difference.
    pub kind: String,
    /// The feature that does not work at all, if the finding stands for one.
    pub feature: Option<String>,
    /// The target's name, or `reference` for a fault of classcheck's or of the case.
    pub target: String,
    /// The position of the target in the report.
    pub target_index: usize,
    /// The step at which it shows.
    pub step: Option<String>,
    /// What should have happened.
    pub expected: String,
    /// What did.
    pub actual: String,
    /// Why an error was due.
    pub reason: Option<String>,
    /// The message of the exception that the target threw.
    pub message: Option<String>,
    /// The features that the reproducer needs.
    pub needs: Vec<String>,
    /// How many cases showed the fault.
    pub count: u64,
    /// The first few of them: the number, and `#number` or the file.
    pub seen_in: Vec<(u64, String)>,
    /// The size in bytes and the number of the case from which the reproducer was shrunk.
    pub origin: (usize, u64),
    /// The same text for the same fault, in any shard.
    pub fault: String,
    /// Whether it happened again on a second run.
    pub recurred: bool,
    /// The line of an expectation file that accepts it.
    pub entry: String,
    /// The path of the case file.
    pub reproducer: String,
    /// The shell command that runs it again.
    pub replay: String,
    /// The text of the case file.
    pub case: String,
    /// The permitted trace that is nearest to the target's.
    pub expected_trace: String,
    /// The target's trace.
    pub actual_trace: String,
}

/// The target of a finding that is a fault of classcheck's or of the case.
pub const REFERENCE: &str = "reference";

impl Report {
    /// A report with no targets yet.
    pub fn new(
        seed: u64,
        selection: Vec<String>,
        shard: String,
        expected: &Expectations,
    ) -> Report {
        let expectations = expected.entries().map(String::from).collect();
        Report { format: FORMAT, seed, selection, shard, expectations, ..Report::default() }
    }

    /// Adds a finding of the latest target. `name` names a case by its number.
    pub fn add(&mut self, finding: campaign::Finding, name: impl Fn(u64) -> String) {
        let campaign::Finding {
            mut case,
            failure,
            count,
            numbers,
            origin,
            recurred,
            needs,
            traces,
        } = finding;
        let (violation, [expected_trace, actual_trace]) = (&failure.violation, traces);
        let target = self.targets.last().map_or("", |target| &target.name);
        case.about = failure.about(target);
        self.findings.push(Finding {
            rule: violation.label().into(),
            section: violation.rule.map(|rule| rule.section().into()),
            kind: violation.kind.to_string(),
            feature: failure.feature.map(|feature| feature.name().into()),
            target: if failure.in_reference { REFERENCE } else { target }.into(),
            target_index: self.targets.len().saturating_sub(1),
            step: failure.step.as_ref().map(ToString::to_string),
            expected: violation.expected.clone(),
            actual: violation.actual.clone(),
            reason: violation.reason.as_ref().map(ToString::to_string),
            message: failure.message.clone(),
            needs: needs.names().into_iter().map(String::from).collect(),
            count,
            seen_in: numbers.into_iter().map(|number| (number, name(number))).collect(),
            origin,
            fault: failure.fault(),
            recurred,
            entry: failure.entry(),
            case: case.to_string(),
            expected_trace,
            actual_trace,
            ..Finding::default()
        });
    }

    /// Works out the fields that follow from the others.
    pub fn settle(&mut self) {
        self.targets.iter_mut().for_each(|target| target.cases = target.counts.total().cases());
        self.verdicts = self.targets.iter().map(|target| target.counts.total()).sum();
        self.cases = self.verdicts.cases();
        let counts = || self.targets.iter().map(|target| &target.counts);
        let passes = |entry: &&String| {
            // An entry that names no rule is put to the test by any case.
            let rule = entry.split(' ').next().and_then(Rule::from_id);
            let verdicts = |counts: &Counts| match rule {
                Some(rule) => counts.rules.get(rule.id()).copied().unwrap_or_default(),
                None => counts.total(),
            };
            !is_for_verify(entry)
                && counts().any(|counts| verdicts(counts).passed + verdicts(counts).known > 0)
                && counts().all(|counts| !counts.expected.contains_key(entry.as_str()))
        };
        self.now_passing = self.expectations.iter().filter(passes).cloned().collect();
    }

    /// The findings of one target, each with its number in the report.
    pub fn findings_of(&self, target: usize) -> impl Iterator<Item = (usize, &Finding)> + Clone {
        (1..).zip(&self.findings).filter(move |(_, finding)| finding.target_index == target)
    }
}
