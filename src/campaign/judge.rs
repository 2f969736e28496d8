//! Takes cases through the reference, a target and the oracles.

use std::io;
use std::iter;
use std::ops::ControlFlow;

use super::{Campaign, Cases};
use crate::case::{Assembled, Case, End, Platform, Step};
use crate::oracle::{self, Kind, Verdict, Violation};
use crate::rules::{Deviation, Release};
use crate::runtime::Run;
use crate::target::Target;

/// How often each call is made in a hot campaign: enough for a JVM that was started for one to
/// compile the method twice over.
const HOT_REPEATS: usize = 24;

/// How a case failed.
#[derive(Clone, Debug)]
pub struct Failure {
    /// What an oracle said.
    pub violation: Violation,
    /// The step at which it shows.
    pub step: Option<Step>,
    /// Whether the reference failed, so that the case was never given to the target.
    pub in_reference: bool,
}

impl Failure {
    fn new(case: &Case, violation: Violation, in_reference: bool) -> Box<Failure> {
        let step = violation.step.and_then(|step| case.steps.get(step)).cloned();
        Box::new(Failure { violation, step, in_reference })
    }

    /// What a reproducer says of itself.
    pub fn about(&self, target: &str) -> String {
        let Violation { expected, actual, .. } = &self.violation;
        let target = if self.in_reference { "the reference" } else { target };
        let step = self.step.as_ref().map_or(String::new(), |step| format!(" at `{step}`"));
        format!("Fails on {target}{step}.\nExpected: {expected}\nActual: {actual}")
    }

    pub(super) fn same_fault(&self, other: &Failure) -> bool {
        self.in_reference == other.in_reference && self.violation.same_fault(&other.violation)
    }
}

/// How a case did not fail.
pub(super) enum Standing {
    Passed,
    Known(Vec<Deviation>),
    Inconclusive(String),
}

/// What became of one case.
pub(super) struct Judged<'a> {
    pub result: Result<Standing, Box<Failure>>,
    /// Its class files, and what the reference did with them.
    pub reference: Option<(&'a [Vec<u8>], &'a Run)>,
}

pub(super) struct Judge<'p> {
    platform: Option<&'p dyn Platform>,
    target: Option<Box<dyn Target>>,
    release: Release,
    hot: bool,
    /// Whether an intent may have been written for the latest release, as in the corpus.
    given: bool,
}

/// A case that the reference has run to its end.
struct Ready<'a> {
    position: usize,
    assembled: Assembled<'a>,
    run: Run,
    /// Whether the specification permits the run's trace to the target too.
    usual: bool,
}

impl<'p> Judge<'p> {
    pub fn new(campaign: &Campaign<'p>) -> Judge<'p> {
        Judge {
            platform: campaign.platform,
            target: campaign.target.map(|make| make()),
            release: campaign.release,
            hot: campaign.hot,
            given: matches!(campaign.cases, Cases::Given(_)),
        }
    }

    /// Judges cases, in any order, until `each` has had enough.
    pub fn all(
        &mut self,
        cases: &[Case],
        each: &mut dyn FnMut(usize, Judged<'_>) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let heated: Vec<_> = cases.iter().filter(|_| self.hot).map(heat).collect();
        let mut ready = Vec::with_capacity(cases.len());
        for (position, case) in cases.iter().enumerate() {
            let judged = match self.prepare(position, case, heated.get(position)) {
                Ok(case) => match (&case.run.trace.end, &self.target) {
                    // What does not end on the reference would only hang the target.
                    (End::Inconclusive(why), _) => {
                        each(position, case.judged(Ok(Standing::Inconclusive(why.clone()))))
                    }
                    _ if case.assembled.case.steps.is_empty() => {
                        let standing = Standing::Inconclusive("the case has no steps".into());
                        each(position, case.judged(Ok(standing)))
                    }
                    (_, None) => each(position, case.judged(Ok(Standing::Passed))),
                    (_, Some(_)) => {
                        ready.push(case);
                        continue;
                    }
                },
                Err(violation) => {
                    let result = Err(Failure::new(case, violation, true));
                    each(position, Judged { result, reference: None })
                }
            };
            if judged.is_break() {
                return Ok(());
            }
        }
        let Some(target) = &mut self.target else { return Ok(()) };
        let (dialect, mut waiting) = (target.dialect(), ready.iter());
        let assembled: Vec<_> = ready.iter().map(|case| &case.assembled).collect();
        target.run_all(&assembled, &mut |trace| {
            let Some(case) = waiting.next() else { return ControlFlow::Break(()) };
            let usual = (case.usual && !dialect.preview).then_some(&case.run.trace);
            let result = match oracle::compare(&case.assembled, dialect, usual, &trace) {
                Verdict::Pass => Ok(Standing::Passed),
                Verdict::Known(deviations) => Ok(Standing::Known(deviations)),
                Verdict::Inconclusive(why) => Ok(Standing::Inconclusive(why)),
                Verdict::Fail(violation) => {
                    Err(Failure::new(case.assembled.case, violation, false))
                }
            };
            each(case.position, case.judged(result))
        })
    }

    /// How one case fails, if it does.
    pub fn failure(&mut self, case: &Case) -> io::Result<Option<Box<Failure>>> {
        let mut failure = None;
        self.all(std::slice::from_ref(case), &mut |_, judged| {
            failure = judged.result.err();
            ControlFlow::Continue(())
        })?;
        Ok(failure)
    }

    fn prepare<'a>(
        &self,
        position: usize,
        case: &'a Case,
        heated: Option<&'a Case>,
    ) -> Result<Ready<'a>, Violation>
    where
        'p: 'a,
    {
        let mut assembled = Assembled { platform: self.platform, ..oracle::assemble(case)? };
        let (run, usual) = match oracle::check_assembled(&assembled, self.release) {
            Err(violation) if violation.kind == Kind::Intent && self.given => {
                (oracle::check_assembled(&assembled, Release::LATEST)?, false)
            }
            checked => (checked?, heated.is_none()),
        };
        assembled.case = heated.unwrap_or(case);
        Ok(Ready { position, assembled, run, usual })
    }
}

impl Ready<'_> {
    fn judged(&self, result: Result<Standing, Box<Failure>>) -> Judged<'_> {
        Judged { result, reference: Some((&self.assembled.bytes, &self.run)) }
    }
}

/// The same case with each call repeated. The reference repeats it too, so every repeat is judged.
fn heat(case: &Case) -> Case {
    let steps = case.steps.iter().flat_map(|step| {
        iter::repeat_n(step.clone(), if matches!(step, Step::Call(_)) { HOT_REPEATS } else { 1 })
    });
    Case { steps: steps.collect(), ..case.clone() }
}
