//! Things that run cases: the reference, a real JVM, a bytecode tool, or code of your own.

#[cfg(feature = "jvm")]
mod child;
#[cfg(feature = "jvm")]
pub mod command;
#[cfg(feature = "jvm")]
mod disk;
#[cfg(feature = "jvm")]
mod embedded;
#[cfg(feature = "jvm")]
pub mod jvm;
#[cfg(feature = "jvm")]
pub mod launcher;
mod needs;
#[cfg(feature = "jvm")]
pub mod program;
mod reader;
#[cfg(feature = "cli")]
pub mod tool;
#[cfg(feature = "jvm")]
mod wire;

pub use needs::needs;
pub use reader::Reader;

use std::io;
use std::ops::ControlFlow;

use crate::case::{Assembled, Case, Features, LoaderId, Request, Step, Trace};
use crate::classfile::Text;
use crate::rules::{Dialect, Phase, Release};
use crate::runtime::{self, Run};
use crate::verify::Fault;

/// An implementation under test. Only [`Target::run`] is required.
///
/// A crash or a hang is a result, and is told by [`Trace::end`]. An error means that the target
/// cannot be used at all, and ends the campaign.
///
/// ```
/// use classcheck::vm::{Assembled, Outcome, StepTrace, Trace};
/// use classcheck::{Check, Phase, Release, Rule, Target};
///
/// /// A JVM that finds nothing wrong with anything.
/// struct Credulous;
///
/// impl Target for Credulous {
///     fn run(&mut self, case: &Assembled<'_>) -> std::io::Result<Trace> {
///         let step = |_| StepTrace { events: Vec::new(), outcome: Outcome::Done };
///         Ok(Trace { steps: case.case.steps.iter().map(step).collect(), ..Trace::default() })
///     }
///
///     fn release(&self) -> Release {
///         Release(17)
///     }
///
///     fn phases(&self) -> &[Phase] {
///         &[Phase::Format, Phase::Loading, Phase::Verification]
///     }
/// }
///
/// let mut check = Check { cases: 20, ..Check::default() };
/// check.config.only = vec![Rule::CLASS_MAGIC];
/// let summary = check.run(|| Credulous)?;
/// assert!(summary.findings.iter().any(|it| it.rule() == Some(Rule::CLASS_MAGIC)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Target {
    /// Runs a case in fresh loaders.
    ///
    /// ```
    /// # use classcheck::{Case, Reference, Target};
    /// let case: Case = "classcheck 1\nclass A\nlink A".parse()?;
    /// let trace = Reference::default().run(&case.assemble()?)?;
    /// assert_eq!(trace.steps[0].outcome.to_string(), "ok");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn run(&mut self, case: &Assembled<'_>) -> io::Result<Trace>;

    /// The release by whose specification it is judged; the latest by default.
    ///
    /// ```
    /// # use classcheck::{Reference, Release, Target};
    /// assert_eq!(Reference(Release(8)).release(), Release(8));
    /// ```
    fn release(&self) -> Release {
        Release::LATEST
    }

    /// That release, and the deviations that it may have.
    #[doc(hidden)]
    fn dialect(&self) -> Dialect {
        Dialect::specification(self.release())
    }

    /// Runs several cases, and hands over their traces in order until `each` has had enough. A
    /// target whose [pace](Target::pace) calls for it takes them all at once.
    #[doc(hidden)]
    fn run_all(
        &mut self,
        cases: &[&Assembled<'_>],
        each: &mut dyn FnMut(Trace) -> ControlFlow<()>,
    ) -> io::Result<()> {
        for case in cases {
            if each(self.run(case)?).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The phases that it implements. A campaign ends each case before its first step of another
    /// phase, and skips a case that breaks a rule of another.
    ///
    /// ```
    /// # use classcheck::{Phase, Reference, Target};
    /// assert_eq!(Reference::default().phases(), Phase::ALL);
    /// ```
    fn phases(&self) -> &[Phase] {
        Phase::ALL
    }

    /// The form in which it takes a case of a campaign, given what the reference did with that.
    #[doc(hidden)]
    fn admit(&self, case: &Assembled<'_>, run: &Run) -> Admission {
        let covers = |phase| self.phases().contains(&phase);
        let steps = &case.case.steps;
        let taken = steps.iter().take_while(|step| covers(phase_of(step))).count();
        let broken = run.reasons.iter().filter(|it| it.fault.is_some() && it.step < taken);
        let mut phases = broken.map(|it| it.rule.phase()).chain(steps.first().map(phase_of));
        match phases.find(|&phase| !covers(phase)) {
            Some(phase) => Admission::Skipped(format!("needs {phase}")),
            None if taken == steps.len() => Admission::AsItIs,
            None => Admission::Lowered(Case { steps: steps[..taken].into(), ..case.case.clone() }),
        }
    }

    /// What it needs in order to run a case that it has admitted.
    #[doc(hidden)]
    fn needs(&self, case: &Assembled<'_>, run: &Run) -> Features {
        needs(case, run)
    }

    /// What running a case costs.
    #[doc(hidden)]
    fn pace(&self) -> Pace {
        Pace::InProcess
    }

    /// The message with which the latest [`Target::run`] threw a class in a step. Messages decide
    /// no verdict. They are shown, and tell apart the errors that no rule accounts for.
    ///
    /// ```
    /// # use classcheck::{Case, Reader, Target};
    /// let case: Case = "classcheck 1\nclass A\nlink A".parse()?;
    /// let mut reader = Reader::new(&[], |_| Err("not today"));
    /// reader.run(&case.assemble()?)?;
    /// let message = reader.message(0, &"java/lang/ClassFormatError".into());
    /// assert_eq!(message.as_deref(), Some("not today"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn message(&self, _step: usize, _class: &Text) -> Option<String> {
        None
    }
}

/// The form in which a target takes a case. The reference judges a new form afresh, so it need not
/// behave as the old one does.
#[derive(Clone, Debug)]
pub enum Admission {
    /// The case itself.
    AsItIs,
    /// Another case, in which each step stands for the one at the same position.
    Lowered(Case),
    /// The same classes, with other steps.
    Restepped(Case),
    /// None, for this reason. The case is counted as skipped.
    Skipped(String),
}

/// What running a case costs, which decides how a campaign shares out cases and shrinks them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// A call. Each case is given to [`Target::run`].
    InProcess,
    /// A round trip to a process that stays alive. Cases are given to [`Target::run_all`].
    RoundTrip,
    /// Starting a process.
    ProcessPerCase,
    /// Starting a process, which takes any number of cases from [`Target::run_all`].
    ProcessPerBatch,
}

impl Pace {
    /// Whether a campaign can afford only a thousand cases or so.
    pub fn is_slow(self) -> bool {
        matches!(self, Pace::ProcessPerCase | Pace::ProcessPerBatch)
    }
}

/// The last phase that a step enters.
fn phase_of(step: &Step) -> Phase {
    match step {
        Step::Load(_) | Step::Define(_) | Step::Supply(_) | Step::Same(..) | Step::Context(_) => {
            Phase::Loading
        }
        Step::Link(_) => Phase::Verification,
        Step::Init(_) => Phase::Initialization,
        Step::Call(_) | Step::Threads(_) => Phase::Execution,
        Step::Renew(_) => Phase::Unloading,
    }
}

/// [`Target::run`], for a target that has a [`Target::run_all`] of its own.
#[cfg(feature = "jvm")]
fn run_alone(target: &mut dyn Target, case: &Assembled<'_>) -> io::Result<Trace> {
    let mut trace = Trace::default();
    target.run_all(&[case], &mut |only| {
        trace = only;
        ControlFlow::Continue(())
    })?;
    Ok(trace)
}

/// How a run broke rules, in order.
fn broken(run: &Run) -> impl Iterator<Item = &Fault> {
    run.reasons.iter().filter_map(|reason| reason.fault.as_ref())
}

/// The case that links each class of another, if the application loader finds them all.
fn linking_all(case: &Case) -> Option<Case> {
    let mut names = foldhash::HashSet::default();
    let steps = case.classes.iter().map(|class| {
        let is_found = !class.late && class.loaders == [LoaderId::APP] && names.insert(&class.name);
        is_found.then(|| Step::Link(Request { loader: LoaderId::APP, name: class.name.clone() }))
    });
    Some(Case { steps: steps.collect::<Option<_>>()?, ..case.clone() })
}

/// classcheck's own runtime, which follows the specification of a release.
///
/// ```
/// use classcheck::{Case, Reference, Release, Target};
///
/// let case: Case = "classcheck 1\nclass A version 61\nload A".parse()?;
/// let trace = Reference(Release(11)).run(&case.assemble()?)?;
/// assert_eq!(trace.steps[0].outcome.to_string(), "throws java.lang.UnsupportedClassVersionError");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Reference(pub Release);

impl Target for Reference {
    fn release(&self) -> Release {
        self.0
    }

    fn run(&mut self, case: &Assembled<'_>) -> io::Result<Trace> {
        Ok(runtime::run(case, self.dialect()).trace)
    }
}
