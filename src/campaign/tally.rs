//! What a worker has seen. Tallies merge into the same whole however the cases were shared out.

use std::collections::BTreeMap;

use super::Coverage;
use super::judge::{Failure, Judged, Standing};
use crate::case::Case;
use crate::rules::Deviation;

/// How many cases of one fault are remembered, in case the first does not fail again.
const SAMPLES: usize = 4;

/// How the cases of a campaign were judged.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Those that did what the specification permits.
    pub passed: u64,
    /// Those that showed only known deviations.
    pub known: u64,
    /// Those that showed a fault.
    pub failed: u64,
    /// How many cases showed each deviation. One case may show several.
    pub deviations: BTreeMap<Deviation, u64>,
    /// How many cases could not be judged, by reason.
    pub doubts: BTreeMap<String, u64>,
}

impl Counts {
    /// The cases that could not be judged.
    pub fn inconclusive(&self) -> u64 {
        self.doubts.values().sum()
    }

    /// All the cases.
    pub fn cases(&self) -> u64 {
        self.passed + self.known + self.failed + self.inconclusive()
    }
}

/// The cases that show one fault.
pub(super) struct Group {
    /// How the first of `numbers` fails.
    pub failure: Box<Failure>,
    pub count: u64,
    /// The lowest numbers, in order.
    pub numbers: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Tally {
    pub counts: Counts,
    pub coverage: Coverage,
    pub groups: Vec<Group>,
}

impl Tally {
    pub fn add(&mut self, number: u64, case: &Case, judged: Judged<'_>) {
        let counts = &mut self.counts;
        match judged.result {
            Ok(Standing::Inconclusive(why)) => return add_to(&mut counts.doubts, [(why, 1)]),
            Ok(Standing::Passed) => counts.passed += 1,
            Ok(Standing::Known(deviations)) => {
                counts.known += 1;
                add_to(&mut counts.deviations, deviations.into_iter().map(|it| (it, 1)));
            }
            Err(failure) => {
                counts.failed += 1;
                self.add_group(Group { failure, count: 1, numbers: vec![number] });
            }
        }
        if let Some((class_files, run)) = judged.reference {
            self.coverage.add(case, class_files, run);
        }
    }

    pub fn merge(&mut self, other: Tally) {
        let Counts { passed, known, failed, deviations, doubts } = other.counts;
        self.counts.passed += passed;
        self.counts.known += known;
        self.counts.failed += failed;
        add_to(&mut self.counts.deviations, deviations);
        add_to(&mut self.counts.doubts, doubts);
        self.coverage.merge(other.coverage);
        other.groups.into_iter().for_each(|group| self.add_group(group));
    }

    fn add_group(&mut self, new: Group) {
        let Some(group) = self.groups.iter_mut().find(|old| old.failure.same_fault(&new.failure))
        else {
            return self.groups.push(new);
        };
        if new.numbers < group.numbers {
            group.failure = new.failure;
        }
        group.count += new.count;
        group.numbers.extend(new.numbers);
        group.numbers.sort_unstable();
        group.numbers.truncate(SAMPLES);
    }
}

fn add_to<K: Ord>(counts: &mut BTreeMap<K, u64>, more: impl IntoIterator<Item = (K, u64)>) {
    more.into_iter().for_each(|(key, count)| *counts.entry(key).or_default() += count);
}
