//! The report for programs.

use serde_json::{Map, Value, json};

use super::{Report, SavedFinding, TargetReport};
use crate::campaign::Counts;
use crate::rules::Rule;

/// Raised when a field goes, or changes its meaning.
const FORMAT: u32 = 1;

/// The report as one JSON object, which `docs/check.md` describes.
pub fn json(report: &Report) -> String {
    let total = |count: fn(&Counts) -> u64| -> u64 {
        report.targets.iter().map(|target| count(&target.counts)).sum()
    };
    let findings = report
        .targets
        .iter()
        .flat_map(|target| target.findings.iter().map(move |saved| finding(target, saved)));
    let object = json!({
        "format": FORMAT,
        "seed": report.seed,
        "seconds": report.seconds,
        "interrupted": report.interrupted,
        "cases": total(Counts::cases),
        "passed": total(|counts| counts.passed),
        "known": total(|counts| counts.known),
        "inconclusive": total(Counts::inconclusive),
        "failed": total(|counts| counts.failed),
        "findings": Value::from_iter(findings),
        "targets": Value::from_iter(report.targets.iter().map(target)),
    });
    format!("{object:#}\n")
}

fn target(target: &TargetReport) -> Value {
    let deviations = target.counts.deviations.iter();
    let deviations = deviations.map(|(deviation, &count)| (deviation.id().into(), count.into()));
    let coverage = target.coverage.iter().map(|reach| {
        (reach.what.into(), json!({ "reached": reach.reached, "missed": reach.missed }))
    });
    json!({
        "name": target.name,
        "arguments": target.arguments,
        "cases": target.counts.cases(),
        "seconds": target.seconds,
        "deviations": Map::from_iter(deviations),
        "inconclusive": target.counts.doubts,
        "coverage": Map::from_iter(coverage),
    })
}

fn finding(target: &TargetReport, saved: &SavedFinding) -> Value {
    let violation = &saved.failure.violation;
    json!({
        "rule": violation.label(),
        "section": violation.rule.map(Rule::section),
        "kind": violation.kind.to_string(),
        "target": if saved.failure.in_reference { "reference" } else { &target.name },
        "step": saved.failure.step.as_ref().map(ToString::to_string),
        "expected": violation.expected,
        "actual": violation.actual,
        "reason": violation.reason.as_ref().map(ToString::to_string),
        "count": saved.count,
        "recurred": saved.recurred,
        "reproducer": saved.reproducer.to_string_lossy(),
        "replay": saved.replay,
    })
}
