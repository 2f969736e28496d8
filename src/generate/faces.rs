//! The generator as a proptest [`Strategy`] and as an [`Arbitrary`] for fuzzers.
//!
//! ```
//! use classcheck::generate::faces::Cases;
//! use proptest::prelude::*;
//!
//! proptest!(ProptestConfig::with_cases(16), |(case in Cases::default())| {
//!     // `case.intent` says what a JVM must make of these class files.
//!     let files = case.assemble()?.bytes;
//!     prop_assert_eq!(files.len(), case.classes.len());
//! });
//! ```

use std::fmt;
use std::ops::Deref;

use arbitrary::{Arbitrary, Unstructured};
use proptest::prelude::Rng;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::shrink::{self, RecordSearch};
use super::{Choices, Config};
use crate::case::{Case, text};

/// A generated case. Its `Debug` form is the text of a case file, so a failure can be saved and run.
#[derive(Clone, PartialEq, Eq)]
pub struct Generated(pub Case);

impl Deref for Generated {
    type Target = Case;

    fn deref(&self) -> &Case {
        &self.0
    }
}

impl fmt::Debug for Generated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut case = self.0.clone();
        shrink::tidy(&mut case);
        write!(f, "\n{}", text::print(&case))
    }
}

/// Any bytes give a case, and the same bytes the same case.
impl<'a> Arbitrary<'a> for Generated {
    fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Generated> {
        let mut choices = Choices::from_bytes(input.bytes(input.len())?);
        Ok(Generated(super::case(&mut choices, &Config::default())))
    }
}

/// The strategy for cases within a configuration. A shrunk case still has a true intent.
///
/// By default proptest shrinks for only four steps per case of a run. For the smallest result, set
/// its `max_shrink_iters` above [`MAX_RECORD_ATTEMPTS`](shrink::MAX_RECORD_ATTEMPTS).
#[derive(Clone, Debug, Default)]
pub struct Cases(pub Config);

impl Strategy for Cases {
    type Tree = CaseTree;
    type Value = Generated;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Cases> {
        let choices = Choices::seeded(runner.rng().next_u64(), 0);
        let search = RecordSearch::new(choices, |choices| super::case(choices, &self.0));
        Ok(CaseTree { config: self.0.clone(), search })
    }
}

/// A case of [`Cases`] that is being shrunk.
pub struct CaseTree {
    config: Config,
    search: RecordSearch,
}

impl CaseTree {
    fn propose(&mut self) -> bool {
        self.search.propose(|choices| super::case(choices, &self.config))
    }
}

impl ValueTree for CaseTree {
    type Value = Generated;

    fn current(&self) -> Generated {
        Generated(self.search.current().clone())
    }

    fn simplify(&mut self) -> bool {
        self.search.accept();
        self.propose()
    }

    // The runner stops at the first false, so this goes on to the next candidate, and after the
    // last one back to the simplest case that failed.
    fn complicate(&mut self) -> bool {
        let changes = self.search.has_candidate();
        if changes {
            self.propose();
        }
        changes
    }
}
