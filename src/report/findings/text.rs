//! The report for people.

use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter};

use anstyle::{AnsiColor, Style};

use super::{SavedFinding, TargetReport};

const BOLD: Style = Style::new().bold();
const RED: Style = AnsiColor::Red.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();

/// How many names a list shows. The JSON report has them all.
const MAX_LISTED: usize = 8;

/// Displays the findings of one target, and then its totals and coverage.
pub struct Text<'a>(pub &'a TargetReport);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let TargetReport { name, counts, seconds, coverage, findings, .. } = self.0;
        findings.iter().try_for_each(|saved| finding(f, saved))?;

        let style = if findings.is_empty() { GREEN } else { RED };
        let (cases, found) = (counts.cases(), plural(findings.len() as u64, "finding"));
        writeln!(
            f,
            "{style}{found}{style:#} in {} on {name}, in {seconds:.1} s",
            plural(cases, "case")
        )?;
        let (passed, known, failed) = (counts.passed, counts.known, counts.failed);
        let inconclusive = counts.inconclusive();
        let totals = format_args!(
            "{passed} passed, {known} known, {inconclusive} inconclusive, {failed} failed"
        );
        row(f, "cases", totals)?;
        by_count(f, "known", counts.deviations.iter())?;
        by_count(f, "inconclusive", counts.doubts.iter())?;
        // What a single case misses is of no interest, nor is a kind that the cases do not aim at.
        coverage.iter().filter(|reach| cases > 1 && reach.reached > 0).try_for_each(|reach| {
            let (reached, all) = (reach.reached, reach.reached + reach.missed.len());
            match list(&reach.missed) {
                None => row(f, reach.what, format_args!("all {all}")),
                Some(missed) => {
                    row(f, reach.what, format_args!("{reached} of {all}; not {missed}"))
                }
            }
        })
    }
}

fn finding(f: &mut Formatter<'_>, saved: &SavedFinding) -> fmt::Result {
    let violation = &saved.failure.violation;
    let whose = if saved.failure.in_reference { " in the reference" } else { "" };
    writeln!(f, "{RED}{}{RED:#}: {BOLD}{}{whose}{BOLD:#}", violation.label(), violation.kind)?;
    match violation.rule {
        Some(rule) => row(f, "rule", format_args!("{} (JVMS {})", rule.summary(), rule.section()))?,
        None => row(f, "rule", "No rule accounts for this result.")?,
    }
    saved.failure.step.iter().try_for_each(|step| row(f, "step", step))?;
    row(f, "expected", &violation.expected)?;
    row(f, "actual", &violation.actual)?;
    violation.reason.iter().try_for_each(|reason| row(f, "because", reason))?;
    let more = if saved.count > saved.cases.len() as u64 { ", ..." } else { "" };
    let (count, cases) = (plural(saved.count, "case"), saved.cases.join(", "));
    let again = if saved.recurred { "" } else { "; not seen again, so not shrunk" };
    row(f, "seen in", format_args!("{count} ({cases}{more}){again}"))?;
    row(f, "replay", &saved.replay)?;
    writeln!(f)
}

fn row(f: &mut Formatter<'_>, label: &str, value: impl Display) -> fmt::Result {
    writeln!(f, "  {label:<13}{value}")
}

/// Lists names with their counts, the most frequent first.
fn by_count<'a>(
    f: &mut Formatter<'_>,
    label: &str,
    counts: impl Iterator<Item = (impl Display, &'a u64)>,
) -> fmt::Result {
    let mut counts: Vec<_> = counts.collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let entries: Vec<_> = counts.iter().map(|(name, count)| format!("{name} ({count})")).collect();
    list(&entries).iter().try_for_each(|entries| row(f, label, entries))
}

fn list(names: &[String]) -> Option<String> {
    let (shown, rest) = names.split_at(names.len().min(MAX_LISTED));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!shown.is_empty()).then(|| shown.join(", ") + &more)
}

fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
