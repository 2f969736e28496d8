//! The generator as proptest [strategies](Strategy) and as [`Arbitrary`] types for fuzzers.
//!
//! | Type | Strategy | Is |
//! |---|---|---|
//! | [`ValidClass`] | [`ValidClasses`] | A class file that loads and links |
//! | [`MalformedClass`] | [`MalformedClasses`] | A class file that breaks one named rule |
//! | [`Generated`] | [`Cases`] | A whole case |
//!
//! ```
//! use classcheck::generate::faces::{MalformedClass, ValidClass};
//! use classcheck::rules::Rule;
//! use proptest::prelude::*;
//!
//! let has_magic = |bytes: &[u8]| bytes.starts_with(&[0xca, 0xfe, 0xba, 0xbe]);
//! proptest!(ProptestConfig::with_cases(16), |(good: ValidClass, bad: MalformedClass)| {
//!     prop_assert!(has_magic(&good.bytes));
//!     prop_assert!(bad.rule != Rule::CLASS_MAGIC || !has_magic(&bad.bytes));
//! });
//! ```
//!
//! Each type's `Debug` form is the text of a case file, so a failure can be saved and run. A shrunk
//! value is still what its type says. By default proptest shrinks for only four steps per case of a
//! run; for the smallest result, set its `max_shrink_iters` above
//! [`MAX_RECORD_ATTEMPTS`](shrink::MAX_RECORD_ATTEMPTS).

use std::fmt;
use std::ops::Deref;

use arbitrary::{Arbitrary, Unstructured};
use proptest::prelude::Rng;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::shrink::{self, RecordSearch};
use super::{Choices, Config, Side, about_one_class};
use crate::case::{Case, text};
use crate::classfile::Text;
use crate::rules::Rule;

/// A generated case, whose `intent` says what a JVM must make of it.
#[derive(Clone, PartialEq, Eq)]
pub struct Generated(pub Case);

/// A class file that passes format checking and verification.
#[derive(Clone, PartialEq, Eq)]
pub struct ValidClass {
    /// Its name in internal form.
    pub name: Text,
    /// The file.
    pub bytes: Vec<u8>,
    /// A case that links it, and holds the classes that it needs.
    pub case: Generated,
}

/// A class file that breaks exactly one rule of format checking or verification.
#[derive(Clone, PartialEq, Eq)]
pub struct MalformedClass {
    /// The name under which it is found, in internal form.
    pub name: Text,
    /// The file.
    pub bytes: Vec<u8>,
    /// The rule, which tells the phase and the error.
    pub rule: Rule,
    /// A case that links it, and holds the classes that it needs.
    pub case: Generated,
}

impl Deref for Generated {
    type Target = Case;

    fn deref(&self) -> &Case {
        &self.0
    }
}

impl ValidClass {
    fn of(case: Case) -> ValidClass {
        let last = case.classes.last().map(|it| (it.name.clone(), it.source.to_bytes()));
        let (name, bytes) = last.unwrap_or((Text::default(), Ok(Vec::new())));
        ValidClass { name, bytes: bytes.unwrap_or_default(), case: Generated(case) }
    }
}

impl MalformedClass {
    fn of(case: Case) -> MalformedClass {
        let rule = case.intent.rule().unwrap_or(Rule::CLASS_TRUNCATED);
        let ValidClass { name, bytes, case } = ValidClass::of(case);
        MalformedClass { name, bytes, rule, case }
    }
}

type Make = fn(&mut Choices, &Config) -> Case;

/// Declares the strategy and the two `Arbitrary`s of a type, from how its case is made, how it is
/// made of its case, and where it keeps that.
macro_rules! face {
    ($value:ident, $strategy:ident, $make:expr, $of:expr, $($case:tt).+) => {
        #[doc = concat!("The strategy for [`", stringify!($value), "`] within a configuration.")]
        #[derive(Clone, Debug, Default)]
        pub struct $strategy(pub Config);

        impl Strategy for $strategy {
            type Tree = Tree<$value>;
            type Value = $value;

            fn new_tree(&self, runner: &mut TestRunner) -> NewTree<$strategy> {
                let (make, choices): (Make, _) = ($make, Choices::seeded(runner.rng().next_u64(), 0));
                let search = RecordSearch::new(choices, |choices| make(choices, &self.0));
                Ok(Tree { config: self.0.clone(), search, make, of: $of })
            }
        }

        impl proptest::arbitrary::Arbitrary for $value {
            type Parameters = Config;
            type Strategy = $strategy;

            fn arbitrary_with(config: Config) -> $strategy {
                $strategy(config)
            }
        }

        /// Any bytes give a value, and the same bytes the same value.
        impl<'a> Arbitrary<'a> for $value {
            fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<$value> {
                let (make, bytes): (Make, _) = ($make, input.bytes(input.len())?);
                Ok($of(make(&mut Choices::from_bytes(bytes), &Config::default())))
            }
        }

        impl fmt::Debug for $value {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut case = Case::clone(&self.$($case).+);
                shrink::tidy(&mut case);
                write!(f, "\n{}", text::print(&case))
            }
        }
    };
}

face!(Generated, Cases, super::case, Generated, 0);
face!(
    ValidClass,
    ValidClasses,
    |it, config| about_one_class(Side::Twin, it, config),
    ValidClass::of,
    case
);
face!(
    MalformedClass,
    MalformedClasses,
    |it, config| about_one_class(Side::Defect, it, config),
    MalformedClass::of,
    case
);

/// A value of one of the strategies that is being shrunk.
pub struct Tree<T> {
    config: Config,
    search: RecordSearch,
    make: Make,
    of: fn(Case) -> T,
}

impl<T> Tree<T> {
    fn propose(&mut self) -> bool {
        self.search.propose(|choices| (self.make)(choices, &self.config))
    }
}

impl<T: fmt::Debug> ValueTree for Tree<T> {
    type Value = T;

    fn current(&self) -> T {
        (self.of)(self.search.current().clone())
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
