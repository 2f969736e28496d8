//! Takes cases through the reference, a target and the oracles.

use std::io;
use std::ops::ControlFlow;

use super::canary::Broken;
use super::{Campaign, Cases, Failure};
use crate::case::text::print_trace;
use crate::case::{Assembled, Case, End, Features, Platform, Step, Trace};
use crate::oracle::{self, Kind, Verdict, Violation};
use crate::rules::{Deviation, Dialect, Release};
use crate::runtime::{self, Permit, Run};
use crate::target::{self, Admission, Pace, Target};

/// How a case did not fail.
pub(super) enum Standing {
    Passed,
    Known(Vec<Deviation>),
    Inconclusive(String),
    Skipped(String),
}

/// What became of a case.
type Settled = Result<Standing, Box<Failure>>;

/// A case that has been judged.
pub(super) struct Judged<'a> {
    pub result: Settled,
    /// Its class files, and what the reference did with them.
    pub reference: Option<(&'a [Vec<u8>], &'a Run)>,
}

pub(super) struct Judge<'p> {
    platform: Option<&'p dyn Platform>,
    target: Option<Box<dyn Target>>,
    release: Release,
    without: Features,
    /// The features that the target is known to get wrong.
    broken: Vec<Broken>,
    /// Whether an intent may have been written for the latest release, as in the corpus.
    given: bool,
}

/// A case that the reference has run to its end, in the form in which the target takes it.
struct Ready<'a> {
    /// The steps as the user knows them.
    steps: &'a [Step],
    assembled: Assembled<'a>,
    run: Run,
    /// Whether the specification permits the run's trace to the target too.
    usual: bool,
}

impl<'p> Judge<'p> {
    pub fn new(campaign: &Campaign<'p>, broken: &[Broken]) -> Judge<'p> {
        Judge {
            platform: campaign.platform,
            target: campaign.target.map(|make| make()),
            release: campaign.release,
            without: campaign.without,
            broken: broken.into(),
            given: matches!(campaign.cases, Cases::Given(_)),
        }
    }

    pub fn pace(&self) -> Pace {
        self.target.as_ref().map_or(Pace::InProcess, |target| target.pace())
    }

    /// Judges cases, in any order, until `each` has had enough.
    pub fn all(
        &mut self,
        cases: &[Case],
        each: &mut dyn FnMut(usize, Judged<'_>) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let (mut forms, mut ready) = (vec![None; cases.len()], Vec::new());
        for (position, (case, form)) in cases.iter().zip(&mut forms).enumerate() {
            let flow = match self.prepare(case, form) {
                Ok(case) if self.target.is_some() => {
                    let needs = (!self.broken.is_empty()).then(|| self.needs(&case));
                    ready.push((position, needs.unwrap_or_default(), case));
                    continue;
                }
                Ok(case) => each(position, case.judged(Ok(Standing::Passed))),
                Err(result) => each(position, Judged { result, reference: None }),
            };
            if flow.is_break() {
                return Ok(());
            }
        }
        let Some(target) = &mut self.target else { return Ok(()) };
        let dialect = target.dialect();
        let mut settle = |at: usize, trace: Trace, source: Option<&dyn Target>| {
            let Some((position, needs, case)) = ready.get(at) else {
                return ControlFlow::Break(());
            };
            let is_usual = case.usual && !dialect.preview && dialect.release == self.release;
            let usual = is_usual.then_some(&case.run.trace);
            let result = match oracle::compare(&case.assembled, dialect, usual, &trace) {
                Verdict::Pass => Ok(Standing::Passed),
                Verdict::Known(deviations) => Ok(Standing::Known(deviations)),
                Verdict::Inconclusive(why) => Ok(Standing::Inconclusive(why)),
                Verdict::Fail(violation) => {
                    let mut failure = Failure::new(case.steps, violation, Some(trace));
                    let cause = self.broken.iter().find(|it| it.explains(*needs, &failure));
                    failure.feature = cause.map(|it| it.feature);
                    failure.message = source.and_then(|it| message(it, &failure.violation));
                    Err(failure)
                }
            };
            each(*position, case.judged(result))
        };
        let (assembled, mut at) = (Vec::from_iter(ready.iter().map(|(.., it)| &it.assembled)), 0);
        if matches!(target.pace(), Pace::RoundTrip | Pace::ProcessPerBatch) {
            return target.run_all(&assembled, &mut |trace| {
                at += 1;
                settle(at - 1, trace, None)
            });
        }
        for (at, case) in assembled.into_iter().enumerate() {
            if settle(at, target.run(case)?, Some(&**target)).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// How each of some cases fails, if it does.
    pub fn failures(&mut self, cases: &[Case]) -> io::Result<Vec<Option<Box<Failure>>>> {
        let mut failures = vec![None; cases.len()];
        self.all(cases, &mut |position, judged| {
            failures[position] = judged.result.err();
            ControlFlow::Continue(())
        })?;
        Ok(failures)
    }

    /// What the reference does with a case that is for the target: as it is, and in the form in
    /// which the target takes it.
    pub fn foresee(&self, case: &Case) -> Option<[Run; 2]> {
        let mut form = None;
        let original = self.check(case).ok()?;
        Some([original.run.clone(), self.admit(original, &mut form).ok()?.run])
    }

    /// What a case needs, and the texts of the nearest permitted trace and of the target's.
    pub fn explain(&self, case: &Case, actual: &Trace) -> Option<(Features, [String; 2])> {
        let mut form = None;
        let (ready, target) = (self.prepare(case, &mut form).ok()?, self.target.as_ref()?);
        let nearest = match runtime::permits(&ready.assembled, target.dialect(), actual) {
            Permit::Yes(run) | Permit::No(run) => run.trace,
            Permit::Unknown(_) => ready.run.trace.clone(),
        };
        let traces = [&nearest, actual].map(|trace| print_trace(ready.steps, trace));
        Some((self.needs(&ready), traces))
    }

    fn needs(&self, case: &Ready<'_>) -> Features {
        match &self.target {
            Some(target) => target.needs(&case.assembled, &case.run),
            None => target::needs(&case.assembled, &case.run),
        }
    }

    /// `form` is where the case is kept if the target takes it in another form.
    fn prepare<'a>(&self, case: &'a Case, form: &'a mut Option<Case>) -> Result<Ready<'a>, Settled>
    where
        'p: 'a,
    {
        let original = self.check(case).map_err(|it| Err(Failure::new(&case.steps, it, None)))?;
        self.admit(original, form)
    }

    /// Puts a case that has been checked in the form in which the target takes it.
    fn admit<'a>(&self, case: Ready<'a>, form: &'a mut Option<Case>) -> Result<Ready<'a>, Settled>
    where
        'p: 'a,
    {
        let steps = case.steps;
        let failed = |violation| Err(Failure::new(steps, violation, None));
        let mut ready = case.conclusive()?;
        let admission = self.target.as_ref().map(|it| it.admit(&ready.assembled, &ready.run));
        let keeps_steps = matches!(admission, Some(Admission::Lowered(_)));
        match admission {
            None | Some(Admission::AsItIs) => {}
            Some(Admission::Skipped(why)) => return Err(Ok(Standing::Skipped(why))),
            Some(Admission::Lowered(other) | Admission::Restepped(other)) => {
                let other = &*form.insert(other);
                let unwritable = |error| Ok(Standing::Skipped(format!("{error}")));
                let assembled = other.assemble().map_err(unwritable)?;
                let assembled = Assembled { platform: self.platform, ..assembled };
                let run = runtime::run(&assembled, Dialect::specification(self.release));
                oracle::check_invariants(&assembled, &run.trace).map_err(failed)?;
                let steps = if keeps_steps { steps } else { &other.steps };
                ready = Ready { steps, assembled, run, usual: true }.conclusive()?;
            }
        }
        match self.without.iter().next().and_then(|_| self.needs(&ready).shared(self.without)) {
            Some(feature) => Err(Ok(Standing::Skipped(format!("needs {feature}")))),
            None => Ok(ready),
        }
    }

    /// Holds the reference to a case's intent.
    fn check<'a>(&self, case: &'a Case) -> Result<Ready<'a>, Violation>
    where
        'p: 'a,
    {
        let assembled = Assembled { platform: self.platform, ..oracle::assemble(case)? };
        let (run, usual) = match oracle::check_assembled(&assembled, self.release) {
            Err(violation) if violation.kind == Kind::Intent && self.given => {
                (oracle::check_assembled(&assembled, Release::LATEST)?, false)
            }
            checked => (checked?, true),
        };
        Ok(Ready { steps: &case.steps, assembled, run, usual })
    }
}

/// The message of the exception that a target should not have thrown.
fn message(target: &dyn Target, violation: &Violation) -> Option<String> {
    let (Kind::UnexpectedError(class) | Kind::WrongError(class)) = &violation.kind else {
        return None;
    };
    target.message(violation.step?, class)
}

impl Ready<'_> {
    fn conclusive(self) -> Result<Self, Settled> {
        let why = match &self.run.trace.end {
            // What does not end on the reference would only hang the target.
            End::Inconclusive(why) => why,
            _ if self.steps.is_empty() => "the case has no steps",
            _ => return Ok(self),
        };
        Err(Ok(Standing::Inconclusive(why.into())))
    }

    fn judged(&self, result: Settled) -> Judged<'_> {
        Judged { result, reference: Some((&self.assembled.bytes, &self.run)) }
    }
}
