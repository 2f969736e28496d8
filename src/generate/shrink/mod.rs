//! Makes a failing case small. The caller's predicate decides what counts as the same failure.
//!
//! `record` gives only cases that the generator can make, so their intent holds. [`case`] goes
//! further, and works on any case. Use one and then the other.

mod code;
mod edits;
mod labels;
mod record;
mod structure;

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;
pub use labels::tidy;
pub(super) use record::RecordSearch;

use super::{Choices, Record};
use crate::case::Case;

/// The most times that `record` calls its predicate.
pub const MAX_RECORD_ATTEMPTS: usize = 1500;

/// The most times that [`case`] calls its predicate.
const MAX_CASE_ATTEMPTS: usize = 6000;

/// Edits the choices from which `make` made a failing case, for as long as the case that it makes
/// from fewer or lower choices still fails.
pub fn record(
    record: Record,
    make: impl Fn(&mut Choices) -> Case,
    mut still_fails: impl FnMut(&Case) -> bool,
) -> Case {
    let mut search = RecordSearch::new(Choices::replay(&record.values), &make);
    while search.propose(&make) {
        if still_fails(search.current()) {
            search.accept();
        }
    }
    let mut case = search.current().clone();
    tidy(&mut case);
    case
}

/// Removes and simplifies parts of a failing case until no single edit keeps it failing.
///
/// Every case that `still_fails` sees can be assembled. Each has the `about` and the `intent` of
/// the first, which an edit may have made untrue.
pub fn case(case: Case, still_fails: impl FnMut(&Case) -> bool) -> Case {
    structure::reduce(case, still_fails)
}

/// The cases that have been put to the predicate.
#[derive(Default)]
struct Tried(HashSet<u64>);

impl Tried {
    /// Whether the case is new and can be assembled. From now on it is not new.
    fn admit(&mut self, case: &Case) -> bool {
        self.0.insert(FixedState::default().hash_one(case)) && case.assemble().is_ok()
    }

    fn count(&self) -> usize {
        self.0.len()
    }
}
