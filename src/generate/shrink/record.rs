//! The search for a smaller record of choices, one candidate at a time.

use std::cmp::Reverse;

use super::{MAX_RECORD_ATTEMPTS, Tried};
use crate::case::Case;
use crate::generate::{Choices, Record};

/// The most edits to look at. Many give a case that is known or no simpler, and need no attempt.
const MAX_EDITS: usize = 10 * MAX_RECORD_ATTEMPTS;

/// A case, and the choices that made it: without trailing zeros, and the longest spans first.
struct Made {
    case: Case,
    record: Record,
}

impl Made {
    fn new(mut choices: Choices, make: impl Fn(&mut Choices) -> Case) -> Made {
        let case = make(&mut choices);
        let Record { mut values, mut spans } = choices.into_record();
        while values.pop_if(|last| *last == 0).is_some() {}
        spans.iter_mut().for_each(|span| span.end = span.end.min(values.len()));
        spans.retain(|span| !span.is_empty());
        spans.sort_unstable_by_key(|span| (Reverse(span.len()), span.start));
        spans.dedup();
        Made { case, record: Record { values, spans } }
    }

    /// Fewer choices are simpler, and then lower ones.
    fn complexity(&self) -> (usize, &[u32]) {
        (self.record.values.len(), &self.record.values)
    }
}

/// Gives the `n`th edit of one kind, or `None` past the last.
type Pass = fn(&Record, usize) -> Option<Vec<u32>>;

const PASSES: &[Pass] = &[
    // Halves, quarters and so on, from the end.
    |record, n| {
        let dropped = record.values.len().checked_shr(n as u32).filter(|&count| count > 0)?;
        Some(record.values[..record.values.len() - dropped].to_vec())
    },
    |record, n| {
        let span = record.spans.get(n)?;
        Some([&record.values[..span.start], &record.values[span.end..]].concat())
    },
    |record, n| {
        let (span, mut values) = (record.spans.get(n)?, record.values.clone());
        values[span.clone()].fill(0);
        Some(values)
    },
    |record, n| lower(record, n, |_| 0),
    |record, n| lower(record, n, |value| value / 2),
    |record, n| lower(record, n, |value| value - 1),
];

/// Lowers the `n`th choice that is not zero.
fn lower(record: &Record, n: usize, to: fn(u32) -> u32) -> Option<Vec<u32>> {
    let mut values = record.values.clone();
    let value = values.iter_mut().filter(|value| **value > 0).nth(n)?;
    *value = to(*value);
    Some(values)
}

/// The caller drives it, because proptest's runner does.
pub(in crate::generate) struct RecordSearch {
    best: Made,
    candidate: Option<Made>,
    pass: usize,
    position: usize,
    /// Whether this round of passes has found something simpler.
    improved: bool,
    edits: usize,
    tried: Tried,
}

impl RecordSearch {
    /// Starts from the case that `make` makes of these choices.
    pub fn new(choices: Choices, make: impl Fn(&mut Choices) -> Case) -> RecordSearch {
        RecordSearch {
            best: Made::new(choices, make),
            candidate: None,
            pass: 0,
            position: 0,
            improved: false,
            edits: 0,
            tried: Tried::default(),
        }
    }

    /// The candidate, or the simplest failing case if there is none.
    pub fn current(&self) -> &Case {
        &self.candidate.as_ref().unwrap_or(&self.best).case
    }

    pub fn has_candidate(&self) -> bool {
        self.candidate.is_some()
    }

    /// Notes that the candidate, if there is one, fails too.
    pub fn accept(&mut self) {
        if let Some(candidate) = self.candidate.take() {
            self.best = candidate;
            self.improved = true;
            // What followed the edited part has moved up to its position.
            self.position -= 1;
        }
    }

    /// Drops the candidate and looks for another. False if the search is over.
    pub fn propose(&mut self, make: impl Fn(&mut Choices) -> Case) -> bool {
        self.candidate = None;
        while let Some(values) = self.next_edit() {
            let made = Made::new(Choices::replay(&values), &make);
            if made.complexity() >= self.best.complexity() {
                continue;
            }
            let unchanged = made.case == self.best.case;
            if unchanged || self.tried.admit(&made.case) {
                self.candidate = Some(made);
                if !unchanged {
                    return true;
                }
                self.accept();
            }
        }
        false
    }

    fn next_edit(&mut self) -> Option<Vec<u32>> {
        while self.edits < MAX_EDITS && self.tried.count() < MAX_RECORD_ATTEMPTS {
            if self.pass == PASSES.len() && std::mem::take(&mut self.improved) {
                self.pass = 0;
            }
            if let Some(values) = PASSES.get(self.pass)?(&self.best.record, self.position) {
                self.position += 1;
                self.edits += 1;
                return Some(values);
            }
            (self.pass, self.position) = (self.pass + 1, 0);
        }
        None
    }
}
