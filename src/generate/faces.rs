//! The generator as proptest [strategies](Strategy) and as [`Arbitrary`] types for fuzzers.

use std::fmt;
use std::ops::Deref;

use arbitrary::{Arbitrary, Unstructured};
use proptest::prelude::Rng;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::shrink::{self, RecordSearch};
use super::{Choices, Config, Side, about_one_class};
use crate::case::Case;
use crate::classfile::Text;
use crate::rules::Rule;

/// A generated case, whose `intent` says what a JVM must make of it.
///
/// ```
/// use arbitrary::Unstructured;
/// use classcheck::{Case, Generated};
///
/// // As `fuzz_target!(|case: Generated| ...)` makes one.
/// let make = |input| Unstructured::new(input).arbitrary::<Generated>().unwrap();
/// let case: Case = make(b"any bytes at all").0;
/// assert!(!case.steps.is_empty());
/// assert_eq!(case, *make(b"any bytes at all"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Generated(pub Case);

/// A class file that passes format checking and verification.
///
/// ```
/// use classcheck::ValidClass;
/// use proptest::prelude::*;
///
/// proptest!(ProptestConfig::with_cases(16), |(class: ValidClass)| {
///     prop_assert!(class.bytes.starts_with(&[0xca, 0xfe, 0xba, 0xbe]));
///     prop_assert!(class.case.classes.iter().any(|entry| entry.name == class.name));
/// });
/// ```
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
///
/// ```
/// use classcheck::{MalformedClass, Phase, Rule};
/// use proptest::prelude::*;
///
/// proptest!(ProptestConfig::with_cases(16), |(class: MalformedClass)| {
///     prop_assert!(matches!(class.rule.phase(), Phase::Format | Phase::Verification));
///     if !class.bytes.starts_with(&[0xca, 0xfe, 0xba, 0xbe]) {
///         prop_assert!([Rule::CLASS_MAGIC, Rule::CLASS_TRUNCATED].contains(&class.rule));
///     }
/// });
/// ```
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

/// The strategy for [`Generated`] within a configuration. Where that leaves no room for any rule of
/// [`Config::only`], the case is a valid one.
///
/// ```
/// use classcheck::{Cases, Config, Rule};
/// use proptest::prelude::*;
///
/// let cases = Cases(Config { only: vec![Rule::INIT_ONCE], ..Config::default() });
/// proptest!(ProptestConfig::with_cases(16), |(case in cases)| {
///     prop_assert_eq!(case.intent.rule(), Some(Rule::INIT_ONCE));
/// });
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cases(pub Config);

/// The strategy for [`ValidClass`] within a configuration. Of [`Config::only`], it heeds the rules
/// of format checking and verification, and gives their twins.
///
/// ```
/// use classcheck::{Config, ValidClasses};
/// use proptest::prelude::*;
///
/// let mut config = Config::default();
/// config.release.0 = 8;
/// proptest!(ProptestConfig::with_cases(16), |(class in ValidClasses(config))| {
///     let major = u16::from_be_bytes([class.bytes[6], class.bytes[7]]);
///     prop_assert!((45..=52).contains(&major));
/// });
/// ```
#[derive(Clone, Debug, Default)]
pub struct ValidClasses(pub Config);

/// The strategy for [`MalformedClass`] within a configuration. Of [`Config::only`], it heeds the
/// rules of format checking and verification. Where the configuration leaves no room for any, the
/// class breaks [`Rule::CLASS_MAGIC`].
///
/// ```
/// use classcheck::{Config, MalformedClasses, Rule};
/// use proptest::prelude::*;
///
/// let classes = MalformedClasses(Config { only: vec![Rule::POOL_COUNT], ..Config::default() });
/// proptest!(ProptestConfig::with_cases(16), |(class in classes)| {
///     prop_assert_eq!(class.rule, Rule::POOL_COUNT);
///     prop_assert_eq!(&class.bytes[8..10], [0, 0]);
/// });
/// ```
#[derive(Clone, Debug, Default)]
pub struct MalformedClasses(pub Config);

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

/// Implements the strategy and the two `Arbitrary`s of a type, from how its case is made, how it is
/// made of its case, and where it keeps that.
macro_rules! face {
    ($value:ident, $strategy:ident, $make:expr, $of:expr, $($case:tt).+) => {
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

        /// Any bytes give a value, and the same bytes the same value. It takes all of the input.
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
                write!(f, "\n{}", case.to_string())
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
#[doc(hidden)]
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
