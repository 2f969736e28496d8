//! The search for the smallest case that shows one fault.
//!
//! A quick target is asked about every edit. For a slow one the reference shrinks the case alone,
//! keeping what was expected of it, and the target is asked only how far along that path it fails.

use std::slice;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::judge::Judge;
use super::tally::Group;
use super::{Campaign, Cases, Failure};
use crate::case::{Case, Intent, Step, StepTrace};
use crate::generate::{self, Choices, Record, shrink};
use crate::oracle::{Kind, Violation};
use crate::runtime::Reason;
use crate::target::Pace;

/// How often a case with threads is run before it is taken to pass.
const SCHEDULES: usize = 16;
/// The fewest runs that a fault gets of a target that starts afresh for each. A hang takes five.
const OWED: usize = 30;
/// How many cases go into one run of a target that takes batches.
const BATCH: usize = 100;

pub(super) struct Search<'a, 'p> {
    campaign: &'a Campaign<'p>,
    judge: &'a mut Judge<'p>,
    best: Case,
    failure: Failure,
    recurred: bool,
    deadline: Option<Instant>,
    /// How many more runs of the target are made whatever the time.
    owed: usize,
}

fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() > deadline)
}

impl<'a, 'p> Search<'a, 'p> {
    /// Gives the smallest case, how it fails, and whether the fault was seen again.
    pub fn run(
        campaign: &'a Campaign<'p>,
        judge: &'a mut Judge<'p>,
        group: &Group,
        time: Duration,
    ) -> (Case, Failure, bool) {
        let (best, record) = campaign.cases.get(group.smallest.1);
        let failure = (*group.failure).clone();
        let mut search =
            Search { campaign, judge, best, failure, recurred: false, deadline: None, owed: 0 };
        match search.is_slow() {
            true => search.on_slow_target(group, record, time),
            false => search.on_quick_target(group, time),
        }
        (search.best, search.failure, search.recurred)
    }

    fn on_quick_target(&mut self, group: &Group, time: Duration) {
        let Some((_, record)) = self.recurring(group) else { return };
        let start = Instant::now();
        if let Some(record) = record {
            self.deadline = Some(start + time / 2);
            shrink::record(record, self.maker(), |case| self.accept(case));
        }
        self.deadline = Some(start + time);
        if self.weaken_intent() {
            shrink::case(self.best.clone(), |case| self.accept(case));
        }
    }

    fn on_slow_target(&mut self, group: &Group, record: Option<Record>, time: Duration) {
        let (start, takes_batches) = (Instant::now(), self.judge.pace() == Pace::ProcessPerBatch);
        self.owed = if takes_batches { 0 } else { OWED };
        self.leap(record);
        if !self.recurred && self.recurring(group).is_none() {
            return;
        }
        self.deadline = Some(start + time);
        if !self.weaken_intent() {
            return;
        }
        if takes_batches {
            while self.accept_a_neighbour() {
                self.leap(None);
            }
        } else {
            let mark = Mark::of(self);
            shrink::case(self.best.clone(), |it| {
                !self.is_over() && mark.is_in(it, self.judge) && self.accept(it)
            });
        }
    }

    /// Takes the first of a group's cases that fails again, starting with the smallest.
    fn recurring(&mut self, group: &Group) -> Option<(Case, Option<Record>)> {
        let (cases, (_, smallest)) = (self.campaign.cases, group.smallest);
        let others = group.numbers.iter().copied().filter(|&number| number != smallest);
        let mut samples = [smallest].into_iter().chain(others).map(|number| cases.get(number));
        samples.find(|(case, _)| self.accept(case))
    }

    fn is_slow(&self) -> bool {
        self.judge.pace().is_slow() && !self.failure.in_reference
    }

    fn is_over(&self) -> bool {
        self.owed == 0 && has_passed(self.deadline) || self.campaign.stop.load(Relaxed)
    }

    /// Makes a case from choices. Once time is up, the remaining edits are not even generated.
    fn maker(&self) -> impl Fn(&mut Choices) -> Case + use<'p> {
        let (cases, deadline) = (self.campaign.cases, self.deadline);
        move |choices| match cases {
            Cases::Generated { config, .. } if !has_passed(deadline) => {
                generate::case(choices, config)
            }
            _ => Case::default(),
        }
    }

    /// Takes a case as the best if it shows the same fault.
    fn accept(&mut self, case: &Case) -> bool {
        let races = case.steps.iter().any(|step| matches!(step, Step::Threads(_)));
        let varies = races && !self.failure.in_reference && !self.is_slow();
        (0..if varies { SCHEDULES } else { 1 }).any(|_| self.accept_last(slice::from_ref(case)))
    }

    /// Runs some cases at once, and takes the last that shows the same fault.
    fn accept_last(&mut self, cases: &[Case]) -> bool {
        if self.is_over() {
            return false;
        }
        self.owed =
            self.owed.saturating_sub(if self.failure.violation.kind == Kind::Hang { 5 } else { 1 });
        // A target that cannot run any more leaves the finding as it is.
        let failures = self.judge.failures(cases).unwrap_or_default();
        let mut failing = cases.iter().zip(failures).filter_map(|(case, it)| Some((case, it?)));
        let fault = self.failure.fault();
        let Some((case, failure)) = failing.rfind(|(_, it)| it.fault() == fault) else {
            return false;
        };
        (self.best, self.failure, self.recurred) = (case.clone(), *failure, true);
        true
    }

    /// Drops what it can of the intent, and says whether the case may then be edited.
    fn weaken_intent(&mut self) -> bool {
        // Any edit could make an intent untrue, and so seem to keep that fault.
        if self.failure.violation.kind == Kind::Intent {
            return false;
        }
        for intent in self.weaker_intents() {
            if self.accept(&Case { intent, ..self.best.clone() }) {
                break;
            }
        }
        true
    }

    /// An intent about another rule would keep alive the parts that serve it.
    fn weaker_intents(&self) -> Vec<Intent> {
        match self.best.intent.rule().is_some_and(|it| Some(it) == self.failure.violation.rule) {
            true => Vec::new(),
            false => vec![Intent::WellFormed, Intent::Unstated],
        }
    }

    /// Has the reference shrink the best case, and takes the furthest point that still fails.
    fn leap(&mut self, record: Option<Record>) {
        let mark = Mark::of(self);
        let mut path = Vec::new();
        let mut follow = |case: &Case| {
            let keeps = !self.is_over() && mark.is_in(case, self.judge);
            path.extend(keeps.then(|| case.clone()));
            keeps
        };
        let start = record.map(|record| shrink::record(record, self.maker(), &mut follow));
        shrink::case(start.unwrap_or_else(|| self.best.clone()), follow);

        if self.judge.pace() == Pace::ProcessPerBatch {
            let stride = path.len().div_ceil(BATCH).max(1);
            self.accept_last(&Vec::from_iter(path.into_iter().rev().step_by(stride).rev()));
        } else if let Some(last) = path.pop()
            && !self.accept(&last)
        {
            let mut rest = &path[..];
            while let Some(middle) = rest.get(rest.len() / 2) {
                let half = rest.len() / 2;
                rest = if self.accept(middle) { &rest[half + 1..] } else { &rest[..half] };
            }
        }
    }

    /// Tries the single edits of the best case, a batch at a time, until some keep the fault.
    fn accept_a_neighbour(&mut self) -> bool {
        let (mark, mut neighbours) = (Mark::of(self), Vec::new());
        shrink::case(self.best.clone(), |case| {
            neighbours
                .extend((!self.is_over() && mark.is_in(case, self.judge)).then(|| case.clone()));
            false
        });
        neighbours.chunks_mut(BATCH).any(|batch| {
            batch.sort_by_cached_key(|case| usize::MAX - case.to_string().len());
            self.accept_last(batch)
        })
    }
}

/// What the reference shows of a failing case, and is likely to show of any with the same fault.
struct Mark {
    violation: Violation,
    intent: Option<Intent>,
    /// A bit for each sign of the fault that the failing case has.
    signs: u8,
}

impl Mark {
    fn of(search: &Search<'_, '_>) -> Mark {
        let intent = search.weaker_intents().is_empty().then_some(search.best.intent);
        let mark = Mark { violation: search.failure.violation.clone(), intent, signs: 0 };
        Mark { signs: mark.signs_in(&search.best, search.judge).unwrap_or(0), ..mark }
    }

    /// The signs are what was expected, and the rule among the reasons, in each form of the case.
    fn signs_in(&self, case: &Case, judge: &Judge<'_>) -> Option<u8> {
        let Violation { expected, rule, reason, .. } = &self.violation;
        let has_expected = |step: &StepTrace| {
            let mut events = step.events.iter().map(|(_, event)| event.to_string());
            step.outcome.to_string() == *expected || events.any(|it| it == *expected)
        };
        let is_reason =
            |it: &Reason| Some(it.rule) == *rule && it.fault.is_some() == reason.is_some();
        let signs = judge.foresee(case)?.into_iter().flat_map(|run| {
            [run.trace.steps.iter().any(has_expected), run.reasons.iter().any(is_reason)]
        });
        Some(signs.fold(0, |bits, sign| bits << 1 | u8::from(sign)))
    }

    fn is_in(&self, case: &Case, judge: &Judge<'_>) -> bool {
        self.intent.is_none_or(|intent| intent == case.intent)
            && self.signs_in(case, judge).is_some_and(|signs| signs & self.signs == self.signs)
    }
}
