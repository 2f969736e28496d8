//! Shrinks one case for each fault, within a bounded time.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::judge::{Failure, Judge};
use super::tally::Group;
use super::{Campaign, Cases, Finding, Progress};
use crate::case::{Case, Intent, Step};
use crate::generate::{self, Choices, Record, shrink};
use crate::oracle::Kind;

/// The time that all the faults of a campaign share.
const TIME: Duration = Duration::from_secs(60);
/// The least and the most that one fault gets of it.
const SHARE: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(30));
/// How often a case with threads is run before it is taken to pass.
const SCHEDULES: usize = 16;

pub(super) fn all(campaign: &Campaign<'_>, groups: &[Group]) -> Vec<Finding> {
    (campaign.progress)(Progress::Shrinking(groups.len() as u64));
    // Attempts that kill the target are slow, so those faults get what the others leave over.
    let mut queue: Vec<_> = groups.iter().collect();
    queue.sort_by_key(|group| matches!(group.failure.violation.kind, Kind::Crash | Kind::Hang));
    let (queue, start) = (Mutex::new(queue.into_iter()), Instant::now());
    let take = || {
        let mut queue = queue.lock().ok()?;
        let rounds = queue.len().div_ceil(campaign.jobs.get()).max(1);
        let share = TIME.saturating_sub(start.elapsed()).div_f64(rounds as f64);
        Some((queue.next()?, share.clamp(SHARE.0, SHARE.1)))
    };
    let shrunk = campaign.on_workers(groups.len() as u64, || {
        // Not a process that ran the campaign: a fault must show without that history.
        let (mut judge, mut findings) = (Judge::new(campaign), Vec::new());
        while let Some((group, time)) = take() {
            findings.push(one(campaign, &mut judge, group, time));
            (campaign.progress)(Progress::Shrunk);
        }
        findings
    });
    let mut findings: Vec<_> = shrunk.into_iter().flatten().collect();
    findings.sort_by_key(|finding| finding.numbers.first().copied());
    findings
}

fn one<'p>(
    campaign: &Campaign<'p>,
    judge: &mut Judge<'p>,
    group: &Group,
    time: Duration,
) -> Finding {
    let mut samples = group.numbers.iter().map(|&number| campaign.cases.get(number));
    let mut search = Search {
        campaign,
        judge,
        best: samples.clone().next().unwrap_or_default().0,
        failure: (*group.failure).clone(),
        deadline: None,
    };
    let recurring = samples.find(|(case, _)| search.accept(case));
    let recurred = recurring.is_some();
    if let Some((_, record)) = recurring {
        let start = Instant::now();
        search.deadline = Some(start + time / 2);
        record.into_iter().for_each(|record| search.shrink_choices(record));
        search.deadline = Some(start + time);
        search.shrink_structure();
    }
    let Search { best: case, failure, .. } = search;
    Finding { case, failure, count: group.count, numbers: group.numbers.clone(), recurred }
}

/// The smallest case so far that shows a fault.
struct Search<'a, 'p> {
    campaign: &'a Campaign<'p>,
    judge: &'a mut Judge<'p>,
    best: Case,
    failure: Failure,
    deadline: Option<Instant>,
}

fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() > deadline)
}

impl Search<'_, '_> {
    /// Takes a case as the best if it shows the same fault.
    fn accept(&mut self, case: &Case) -> bool {
        let races = case.steps.iter().any(|step| matches!(step, Step::Threads(_)));
        for _ in 0..if races && !self.failure.in_reference { SCHEDULES } else { 1 } {
            if has_passed(self.deadline) || self.campaign.stop.load(Relaxed) {
                break;
            }
            match self.judge.failure(case) {
                Ok(Some(failure)) if failure.same_fault(&self.failure) => {
                    (self.best, self.failure) = (case.clone(), *failure);
                    return true;
                }
                Ok(None) => {}
                // A target that cannot run any more leaves the finding as it is.
                Ok(Some(_)) | Err(_) => break,
            }
        }
        false
    }

    fn shrink_choices(&mut self, record: Record) {
        let (Cases::Generated { config, .. }, deadline) = (self.campaign.cases, self.deadline)
        else {
            return;
        };
        // Once time is up, the remaining edits are not even generated.
        let make = |choices: &mut Choices| match has_passed(deadline) {
            true => Case::default(),
            false => generate::case(choices, config),
        };
        shrink::record(record, make, |case| self.accept(case));
    }

    fn shrink_structure(&mut self) {
        // Any edit could make an intent untrue, and so seem to keep that fault.
        if self.failure.violation.kind == Kind::Intent {
            return;
        }
        // An intent about another rule would keep alive the parts that serve it.
        if self.best.intent.rule().is_none_or(|rule| Some(rule) != self.failure.violation.rule) {
            let mut weaker = [Intent::WellFormed, Intent::Unstated].into_iter();
            weaker.any(|intent| self.accept(&Case { intent, ..self.best.clone() }));
        }
        shrink::case(self.best.clone(), |case| self.accept(case));
    }
}
