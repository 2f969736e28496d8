//! What a worker has seen. Tallies merge into the same whole however the cases were shared out.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;

use super::judge::{Judged, Standing};
use super::{Coverage, Failure};
use crate::case::Case;
use crate::expect::Expectations;
use crate::rules::Rule;

/// How many cases of one fault are remembered, in case the first does not fail again.
pub const SAMPLES: usize = 4;

/// How many cases got each verdict.
///
/// ```
/// use classcheck::{Check, Reader};
///
/// // A parser that claims no phase is given no malformed class.
/// let check = Check { cases: 50, ..Check::default() };
/// let verdicts = check.run(|| Reader::new(&[], |_| Ok::<(), String>(())))?.verdicts();
/// assert!(verdicts.passed > 0 && verdicts.skipped > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Verdicts {
    /// Those that did what the specification permits.
    pub passed: u64,
    /// Those that showed only known deviations.
    pub known: u64,
    /// Those that could not be judged.
    pub inconclusive: u64,
    /// Those that the target does not take.
    pub skipped: u64,
    /// Those that showed a fault.
    pub failed: u64,
}

impl Verdicts {
    /// The cases that were held against the specification.
    pub(crate) fn judged(self) -> u64 {
        self.passed + self.known + self.failed
    }

    /// All the cases.
    pub(crate) fn cases(self) -> u64 {
        self.judged() + self.inconclusive + self.skipped
    }
}

impl fmt::Display for Verdicts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Verdicts { passed, known, inconclusive, skipped, failed } = self;
        write!(f, "{passed} passed, {known} known, {inconclusive} inconclusive, ")?;
        write!(f, "{skipped} skipped, {failed} failed")
    }
}

impl AddAssign for Verdicts {
    fn add_assign(&mut self, other: Verdicts) {
        self.passed += other.passed;
        self.known += other.known;
        self.inconclusive += other.inconclusive;
        self.skipped += other.skipped;
        self.failed += other.failed;
    }
}

impl Sum for Verdicts {
    fn sum<I: Iterator<Item = Verdicts>>(all: I) -> Verdicts {
        let mut sum = Verdicts::default();
        all.for_each(|each| sum += each);
        sum
    }
}

/// How the cases of a campaign were judged.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Counts {
    /// By the id of the rule that a case is about or fails at, or `valid` if there is none.
    pub rules: BTreeMap<Name, Verdicts>,
    /// How many cases showed each deviation. One case may show several.
    pub deviations: BTreeMap<Name, u64>,
    /// How many cases could not be judged, by reason.
    pub inconclusive: BTreeMap<Name, u64>,
    /// How many cases were skipped, by reason.
    pub skipped: BTreeMap<Name, u64>,
    /// How many cases failed as an entry of the expectation file said they would.
    pub expected: BTreeMap<Name, u64>,
}

type Name = Cow<'static, str>;

impl Counts {
    /// The verdicts on all the cases.
    pub fn total(&self) -> Verdicts {
        self.rules.values().copied().sum()
    }

    /// Adds the counts of other cases.
    pub fn merge(&mut self, other: Counts) {
        add_to(&mut self.rules, other.rules);
        add_to(&mut self.deviations, other.deviations);
        add_to(&mut self.inconclusive, other.inconclusive);
        add_to(&mut self.skipped, other.skipped);
        add_to(&mut self.expected, other.expected);
    }
}

/// The cases that show one fault.
pub(super) struct Group {
    /// The size and the number of the case with the fewest bytes, and how it fails.
    pub smallest: (usize, u64),
    pub failure: Box<Failure>,
    pub count: u64,
    /// The lowest numbers, in order.
    pub numbers: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Tally {
    pub counts: Counts,
    pub coverage: Coverage,
    pub groups: BTreeMap<String, Group>,
}

impl Tally {
    pub fn add(&mut self, number: u64, case: &Case, judged: Judged<'_>, expected: &Expectations) {
        let counts = &mut self.counts;
        let rule = judged.result.as_ref().err().map_or(case.intent.rule(), |it| it.violation.rule);
        let verdicts = counts.rules.entry(rule.map_or("valid", Rule::id).into()).or_default();
        match judged.result {
            Ok(Standing::Inconclusive(why)) => {
                verdicts.inconclusive += 1;
                return add_to(&mut counts.inconclusive, [(why.into(), 1)]);
            }
            Ok(Standing::Skipped(why)) => {
                verdicts.skipped += 1;
                return add_to(&mut counts.skipped, [(why.into(), 1)]);
            }
            Ok(Standing::Passed) => verdicts.passed += 1,
            Ok(Standing::Known(deviations)) => {
                verdicts.known += 1;
                add_to(
                    &mut counts.deviations,
                    deviations.into_iter().map(|it| (it.id().into(), 1)),
                );
            }
            Err(failure) => {
                verdicts.failed += 1;
                let size =
                    judged.reference.map_or(0, |(files, _)| files.iter().map(Vec::len).sum());
                match failure.accepted_by(expected) {
                    Some(entry) => add_to(&mut counts.expected, [(entry.into(), 1)]),
                    None => self.add_group(Group {
                        smallest: (size, number),
                        failure,
                        count: 1,
                        numbers: vec![number],
                    }),
                }
            }
        }
        if let Some((class_files, run)) = judged.reference {
            self.coverage.add(case, class_files, run);
        }
    }

    pub fn merge(&mut self, other: Tally) {
        self.counts.merge(other.counts);
        self.coverage.merge(other.coverage);
        other.groups.into_values().for_each(|group| self.add_group(group));
    }

    fn add_group(&mut self, new: Group) {
        let group = match self.groups.entry(new.failure.fault()) {
            Entry::Vacant(place) => {
                place.insert(new);
                return;
            }
            Entry::Occupied(old) => old.into_mut(),
        };
        if new.smallest < group.smallest {
            (group.smallest, group.failure) = (new.smallest, new.failure);
        }
        group.count += new.count;
        group.numbers.extend(new.numbers);
        group.numbers.sort_unstable();
        group.numbers.truncate(SAMPLES);
    }
}

fn add_to<V: AddAssign + Default>(
    counts: &mut BTreeMap<Name, V>,
    more: impl IntoIterator<Item = (Name, V)>,
) {
    more.into_iter().for_each(|(key, count)| *counts.entry(key).or_default() += count);
}
