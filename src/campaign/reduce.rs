//! Shrinks one case for each fault, within a bounded time.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::canary::Broken;
use super::judge::Judge;
use super::search::Search;
use super::tally::Group;
use super::{Campaign, Finding, Progress};
use crate::oracle::Kind;

/// The time that all the faults of a campaign share.
const TIME: Duration = Duration::from_secs(60);
/// The least and the most that one fault gets of it.
const SHARE: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(30));

pub(super) fn all(
    campaign: &Campaign<'_>,
    mut queue: Vec<&Group>,
    broken: &[Broken],
) -> Vec<Finding> {
    let faults = queue.len() as u64;
    (campaign.progress)(Progress::Shrinking(faults));
    // Attempts that kill the target are slow, so those faults get what the others leave over.
    queue.sort_by_key(|group| matches!(group.failure.violation.kind, Kind::Crash | Kind::Hang));
    let (queue, start) = (Mutex::new(queue.into_iter()), Instant::now());
    let take = || {
        let mut queue = queue.lock().ok()?;
        let rounds = queue.len().div_ceil(campaign.jobs.get()).max(1);
        let share = TIME.saturating_sub(start.elapsed()).div_f64(rounds as f64);
        Some((queue.next()?, share.clamp(SHARE.0, SHARE.1)))
    };
    let shrunk = campaign.on_workers(faults, || {
        // Not a process that ran the campaign: a fault must show without that history.
        let (mut judge, mut findings) = (Judge::new(campaign, broken), Vec::new());
        while let Some((group, time)) = take() {
            let canary = broken.iter().find(|it| Some(it.feature) == group.failure.feature);
            let (case, failure, recurred) = match canary {
                Some(canary) => (canary.case.clone(), canary.failure.clone(), true),
                None => Search::run(campaign, &mut judge, group, time),
            };
            let (needs, traces) = judge.explain(&case, &failure.trace).unwrap_or_default();
            let (count, numbers, origin) = (group.count, group.numbers.clone(), group.smallest);
            findings.push(Finding {
                case,
                failure,
                count,
                numbers,
                origin,
                recurred,
                needs,
                traces,
            });
            (campaign.progress)(Progress::Shrunk);
        }
        findings
    });
    let mut findings: Vec<_> = shrunk.into_iter().flatten().collect();
    findings.sort_by_key(|finding| finding.numbers.first().copied());
    findings
}
