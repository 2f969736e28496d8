//! How a case failed, and when two failures are taken for one fault.

use std::fmt;

use crate::case::{self, Case, Feature, Features, Step, Trace};
use crate::oracle::{Kind, Violation};

/// How a case failed.
#[derive(Clone, Debug)]
pub struct Failure {
    /// What an oracle said.
    pub violation: Violation,
    /// The step at which it shows.
    pub step: Option<Step>,
    /// Whether the reference failed, so that the case was never given to the target.
    pub in_reference: bool,
    /// A feature that the case needs, and whose simplest use fails on the target.
    pub feature: Option<Feature>,
    /// What the target did.
    pub trace: Trace,
    /// What the target said of it.
    pub remark: Option<String>,
}

impl Failure {
    pub(super) fn new(steps: &[Step], violation: Violation, trace: Option<Trace>) -> Box<Failure> {
        let step = violation.step.and_then(|step| steps.get(step)).cloned();
        let (in_reference, trace) = (trace.is_none(), trace.unwrap_or_default());
        Box::new(Failure { violation, step, in_reference, feature: None, trace, remark: None })
    }

    /// What a reproducer says of itself.
    pub fn about(&self, target: &str) -> String {
        let Violation { expected, actual, .. } = &self.violation;
        let target = if self.in_reference { "the reference" } else { target };
        let step = self.step.as_ref().map_or(String::new(), |step| format!(" at `{step}`"));
        format!("Fails on {target}{step}.\nExpected: {expected}\nActual: {actual}")
    }

    /// The line of an [expectation file](crate::expect) that accepts it. That is its rule, except
    /// that accepting a wrong answer does not accept a crash or a hang.
    pub fn entry(&self) -> String {
        let (label, kind) = (self.violation.label(), &self.violation.kind);
        match (self.feature, self.violation.rule, kind) {
            _ if self.in_reference => format!("{label} in the reference"),
            (Some(feature), ..) => format!("feature {feature}"),
            (_, None, _) | (.., Kind::Crash | Kind::Hang) => format!("{label} {kind}"),
            _ => label.into(),
        }
    }

    pub(super) fn same_fault(&self, other: &Failure) -> bool {
        (self.in_reference, self.feature) == (other.in_reference, other.feature)
            && (self.feature.is_some() || self.violation.same_fault(&other.violation))
    }
}

/// One fault. It displays as its violation, and the text of its case.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The smallest case that was found to show it.
    pub case: Case,
    /// What goes wrong in that case.
    pub failure: Failure,
    /// How many cases showed it.
    pub count: u64,
    /// The numbers of the first few.
    pub numbers: Vec<u64>,
    /// Whether it happened again when one of them was run again.
    pub recurred: bool,
    /// What the case needs of the target.
    pub needs: Features,
    /// The text of the permitted trace that is nearest to the target's, and of the target's.
    pub traces: [String; 2],
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.failure.violation)?;
        self.failure.remark.iter().try_for_each(|it| write!(f, " ({})", it.escape_debug()))?;
        write!(f, "\n{}", case::text::print(&self.case))
    }
}
