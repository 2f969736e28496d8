//! The report for a terminal.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use anstyle::{AnsiColor, Style};

use super::{Report, TargetReport};
use crate::campaign::Coverage;
use crate::report::words::{Plain, abridged, plural};

const BOLD: Style = Style::new().bold();
const RED: Style = AnsiColor::Red.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();

/// How many names a list shows. The JSON report has them all.
const MAX_LISTED: usize = 8;

/// Displays the findings of the target at a position, and then its totals and coverage.
pub struct Text<'a>(pub &'a Report, pub usize);

/// Displays what a report says of its expectation file.
pub struct Epilogue<'a>(pub &'a Report);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(target) = self.0.targets.get(self.1).filter(|it| it.cases > 0) else {
            return Ok(());
        };
        let TargetReport { name, cases, counts, seconds, left_out, coverage, .. } = target;
        let findings = self.0.findings_of(self.1);
        for (_, finding) in findings.clone() {
            let (about, what) = finding.title();
            writeln!(f, "{RED}{}{RED:#}: {BOLD}{}{BOLD:#}", Plain(about), Plain(what))?;
            finding.rows().into_iter().try_for_each(|(label, value)| row(f, label, value))?;
            writeln!(f)?;
        }

        let found = findings.count() as u64;
        let (style, found) = (if found == 0 { GREEN } else { RED }, plural(found, "finding"));
        let (all, name) = (plural(*cases, "case"), Plain(name));
        writeln!(f, "{style}{found}{style:#} in {all} on {name}, in {seconds:.1} s")?;
        row(f, "cases", counts.total())?;
        by_count(f, "expected", &counts.expected)?;
        by_count(f, "known", &counts.deviations)?;
        by_count(f, "inconclusive", &counts.inconclusive)?;
        by_count(f, "skipped", &counts.skipped)?;
        if let Some(rules) = list(left_out) {
            row(f, "left out", format_args!("{}: {rules}", plural(left_out.len() as u64, "rule")))?;
        }
        // What a single case misses is of no interest, nor is a kind that the cases do not aim at.
        let kinds = Coverage::KINDS.iter().filter_map(|&kind| Some((kind, coverage.get(kind)?)));
        kinds.filter(|(_, reach)| *cases > 1 && reach.reached > 0).try_for_each(|(kind, reach)| {
            let (reached, all) = (reach.reached, reach.reached + reach.missed.len());
            match list(&reach.missed) {
                None => row(f, kind, format_args!("all {all}")),
                Some(missed) => row(f, kind, format_args!("{reached} of {all}; not {missed}")),
            }
        })
    }
}

impl Display for Epilogue<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut entries = self.0.now_passing.iter();
        entries.try_for_each(|entry| writeln!(f, "{GREEN}now passes{GREEN:#}: {}", Plain(entry)))
    }
}

fn row(f: &mut Formatter<'_>, label: &str, value: impl Display) -> fmt::Result {
    writeln!(f, "  {label:<13}{}", Plain(value))
}

/// Lists names with their counts, the most frequent first.
fn by_count(
    f: &mut Formatter<'_>,
    label: &str,
    counts: &BTreeMap<impl Display, u64>,
) -> fmt::Result {
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let entries: Vec<_> = counts.iter().map(|(name, count)| format!("{name} ({count})")).collect();
    list(&entries).iter().try_for_each(|entries| row(f, label, entries))
}

fn list(names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| abridged(names.iter(), MAX_LISTED))
}
