//! How a case failed, and when two failures are taken for one fault.

use std::fmt;

use crate::case::{Case, Feature, Features, Step, Trace};
use crate::expect::Expectations;
use crate::oracle::{Kind, Violation};
use crate::rules::Rule;

/// How many words of a message tell it from another.
const SYMPTOM_WORDS: usize = 6;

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
    /// The message of the exception that it threw, if it tells.
    pub message: Option<String>,
}

impl Failure {
    pub(super) fn new(steps: &[Step], violation: Violation, trace: Option<Trace>) -> Box<Failure> {
        let step = violation.step.and_then(|step| steps.get(step)).cloned();
        let (in_reference, trace) = (trace.is_none(), trace.unwrap_or_default());
        Box::new(Failure { violation, step, in_reference, feature: None, trace, message: None })
    }

    /// What a reproducer says of itself.
    pub fn about(&self, target: &str) -> String {
        let Violation { expected, actual, .. } = &self.violation;
        let target = if self.in_reference { "the reference" } else { target };
        let step = self.step.as_ref().map_or(String::new(), |step| format!(" at `{step}`"));
        format!("Fails on {target}{step}.\nExpected: {expected}\nActual: {actual}")
    }

    /// The line of an [expectation file](crate::expect) that accepts it. That is its rule where a
    /// rule accounts for it, except that accepting a wrong answer does not accept a crash or a hang.
    pub fn entry(&self) -> String {
        let (label, kind) = (self.violation.label(), &self.violation.kind);
        match (self.feature, self.symptom(), self.violation.rule, kind) {
            _ if self.in_reference => format!("{label} in the reference"),
            (Some(feature), ..) => format!("feature {feature}"),
            (_, Some(symptom), ..) => format!("{kind}: {symptom}"),
            (.., None, _) | (.., Kind::Crash | Kind::Hang) => format!("{label} {kind}"),
            _ => label.into(),
        }
    }

    /// The line that accepts it: its own entry or, for any wrong answer of a target, its rule.
    pub(super) fn accepted_by(&self, expected: &Expectations) -> Option<String> {
        let is_answer =
            !self.in_reference && !matches!(self.violation.kind, Kind::Crash | Kind::Hang);
        let rule = self.violation.rule.filter(|_| is_answer).map(|rule| rule.id().into());
        [self.entry()].into_iter().chain(rule).find(|entry| expected.contains(entry))
    }

    /// Failures that give the same text are taken for one fault.
    pub fn fault(&self) -> String {
        match self.feature {
            Some(_) => self.entry(),
            None => format!("{} ({:?})", self.entry(), self.violation.kind),
        }
    }

    /// Where no broken rule accounts for an error or a crash, the first plain words of what the
    /// target said. Names and numbers are left out, as they vary from case to case.
    fn symptom(&self) -> Option<String> {
        let said = match &self.violation {
            Violation { kind: Kind::Crash, rule: None, actual, .. } => actual.split_once("; ")?.1,
            Violation { kind: Kind::UnexpectedError(_), .. } => self.message.as_ref()?,
            _ => return None,
        };
        let is_plain = |word: &&str| {
            word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase())
                || word.starts_with("java.") && !word.contains(|it: char| !it.is_ascii_graphic())
        };
        let words =
            Vec::from_iter(said.split([' ', ':', ';', ',']).filter(is_plain).take(SYMPTOM_WORDS));
        (!words.is_empty()).then(|| words.join(" "))
    }
}

/// One fault. It displays as its violation, and the text of its case.
///
/// ```
/// use classcheck::{Check, Phase, Reader, Rule};
///
/// let mut check = Check { cases: 20, ..Check::default() };
/// check.config.only = vec![Rule::CLASS_MAGIC];
/// let summary = check.run(|| Reader::new(&[Phase::Format], |_| Ok::<(), String>(())))?;
/// let reproducer = summary.findings[0].case.to_string();
/// assert!(reproducer.contains("intent shows class.magic"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Finding {
    /// The smallest case that was found to show it.
    pub case: Case,
    /// What goes wrong in that case.
    #[doc(hidden)]
    pub failure: Failure,
    /// How many cases showed it.
    pub count: u64,
    /// The numbers of the first few.
    pub(crate) numbers: Vec<u64>,
    /// The size in bytes and the number of the smallest, from which shrinking started.
    pub(crate) origin: (usize, u64),
    /// Whether it happened again when one of them was run again.
    pub(crate) recurred: bool,
    /// What the case needs of the target.
    pub(crate) needs: Features,
    /// The text of the permitted trace that is nearest to the target's, and of the target's.
    pub(crate) traces: [String; 2],
}

impl Finding {
    /// The rule nearest to the difference. There is none when a target rejects what no rule forbids.
    ///
    /// ```
    /// # use classcheck::{Check, Phase, Reader, Rule};
    /// # let mut check = Check { cases: 20, ..Check::default() };
    /// # check.config.only = vec![Rule::CLASS_MAGIC];
    /// # let summary = check.run(|| Reader::new(&[Phase::Format], |_| Ok::<(), String>(())))?;
    /// assert_eq!(summary.findings[0].rule(), Some(Rule::CLASS_MAGIC));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rule(&self) -> Option<Rule> {
        self.failure.violation.rule
    }

    /// The line that accepts it in [`Expectations`].
    ///
    /// ```
    /// # use classcheck::{Check, Phase, Reader, Rule};
    /// # let mut check = Check { cases: 20, ..Check::default() };
    /// # check.config.only = vec![Rule::CLASS_MAGIC];
    /// # let summary = check.run(|| Reader::new(&[Phase::Format], |_| Ok::<(), String>(())))?;
    /// assert_eq!(summary.findings[0].entry(), "class.magic");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn entry(&self) -> String {
        self.failure.entry()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.failure.violation)?;
        self.failure.message.iter().try_for_each(|it| write!(f, " ({})", it.escape_debug()))?;
        write!(f, "\n{}", self.case)
    }
}
