//! What an oracle reports.

use std::fmt;

use crate::classfile::Text;
use crate::rules::{Deviation, Rule};
use crate::verify::Fault;

/// What a target's trace amounts to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The specification permits it.
    Pass,
    /// It is what these known deviations of the target give.
    Known(Vec<Deviation>),
    /// It cannot be judged, for this reason.
    Inconclusive(String),
    /// It is wrong.
    Fail(Violation),
}

/// One way in which a run is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The sort of difference.
    pub kind: Kind,
    /// The rule nearest to it. There is none when a JVM rejects what no rule forbids.
    pub rule: Option<Rule>,
    /// The position of the step at which it shows.
    pub step: Option<usize>,
    /// What should have happened.
    pub expected: String,
    /// What did.
    pub actual: String,
    /// Why the reference expected an error, if it did.
    pub reason: Option<Fault>,
}

/// The sort of a `Violation`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// The reference does not do what the case's author says.
    Intent,
    /// The trace breaks an invariant.
    Invariant,
    /// An exception was due, and none came.
    MissingError,
    /// This exception came where none was due.
    UnexpectedError(Text),
    /// This exception came in the place of another.
    WrongError(Text),
    /// An initializer ran that nothing called for.
    UnexpectedInitializer,
    /// A value, a class or the order of events is wrong.
    WrongResult,
    /// A tool has written a class that does not load or link.
    BrokenOutput,
    /// The target died.
    Crash,
    /// The target did not answer in time.
    Hang,
}

impl Violation {
    #[cold]
    pub(super) fn new(
        kind: Kind,
        rule: Option<Rule>,
        expected: impl fmt::Display,
        actual: impl fmt::Display,
    ) -> Violation {
        let (expected, actual) = (expected.to_string(), actual.to_string());
        Violation { kind, rule, step: None, expected, actual, reason: None }
    }

    pub(super) fn at(self, step: usize) -> Violation {
        Violation { step: Some(step), ..self }
    }

    /// The id of the rule, or `valid` if the case breaks none and stands near none.
    pub fn label(&self) -> &'static str {
        self.rule.map_or("valid", Rule::id)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let simple = |class: &Text| class.to_string().rsplit('/').take(1).collect::<String>();
        match self {
            Kind::Intent => f.write_str("intent not met"),
            Kind::Invariant => f.write_str("invariant broken"),
            Kind::MissingError => f.write_str("missing error"),
            Kind::UnexpectedError(class) => {
                write!(f, "unexpected {}", simple(class))
            }
            Kind::WrongError(class) => {
                write!(f, "wrong error {}", simple(class))
            }
            Kind::UnexpectedInitializer => f.write_str("unexpected initializer"),
            Kind::WrongResult => f.write_str("wrong result"),
            Kind::BrokenOutput => f.write_str("broken output"),
            Kind::Crash => f.write_str("crash"),
            Kind::Hang => f.write_str("hang"),
        }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}]", self.kind, self.label())?;
        self.step.iter().try_for_each(|step| write!(f, " at step {}", step + 1))?;
        write!(f, ": expected {}, but got {}", self.expected, self.actual)
    }
}

impl std::error::Error for Violation {}
