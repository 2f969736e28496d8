//! Joins the reports of a campaign's shards.

use super::{Finding, Report, TargetReport};
use crate::campaign::Shard;
use crate::campaign::tally::SAMPLES;

/// Why some reports are not the shards of one campaign.
#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    /// They differ in something that decides what is run.
    #[error("the reports differ in their {0}")]
    Differ(&'static str),
    /// A shard has no report, or several.
    #[error("shard {0} has {1} reports, and each needs exactly one")]
    Shards(Shard, usize),
    /// There are none, or one does not name its shard.
    #[error("no report names its shard")]
    Nameless,
}

/// The report that one run of all the cases would have given, with the times added up.
pub fn merge(reports: Vec<Report>) -> Result<Report, MergeError> {
    let first = reports.first().ok_or(MergeError::Nameless)?;
    let shard: Shard = first.shard.parse().map_err(|_| MergeError::Nameless)?;
    let agree = |what, same: &dyn Fn(&Report) -> bool| {
        reports.iter().all(same).then_some(()).ok_or(MergeError::Differ(what))
    };
    agree("seeds; give every shard the same --seed", &|it| it.seed == first.seed)?;
    agree("choice of cases", &|it| it.selection == first.selection)?;
    agree("expectation files", &|it| it.expectations == first.expectations)?;
    // A run that ended early may not have come to its last targets.
    agree("targets", &|it| it.targets.iter().zip(&first.targets).all(|(a, b)| a.name == b.name))?;
    agree("number of shards", &|it| {
        it.shard.parse().is_ok_and(|it| shard.siblings().next() == Shard::siblings(it).next())
    })?;
    for shard in shard.siblings() {
        let count = reports.iter().filter(|it| it.shard == shard.to_string()).count();
        if count != 1 {
            return Err(MergeError::Shards(shard, count));
        }
    }

    let mut whole = reports.into_iter().reduce(add).unwrap_or_default();
    whole.shard = Shard::WHOLE.to_string();
    whole.findings.sort_by_key(|it| (it.target_index, it.seen_in.first().cloned()));
    whole.settle();
    Ok(whole)
}

fn add(mut whole: Report, part: Report) -> Report {
    whole.seconds += part.seconds;
    whole.interrupted |= part.interrupted;
    for (at, target) in part.targets.into_iter().enumerate() {
        match whole.targets.get_mut(at) {
            Some(same) => add_target(same, target),
            None => whole.targets.push(target),
        }
    }
    for finding in part.findings {
        match whole
            .findings
            .iter_mut()
            .find(|it| (it.target_index, &it.fault) == (finding.target_index, &finding.fault))
        {
            Some(same) => add_finding(same, finding),
            None => whole.findings.push(finding),
        }
    }
    whole
}

fn add_target(whole: &mut TargetReport, part: TargetReport) {
    whole.seconds += part.seconds;
    whole.counts.merge(part.counts);
    for (kind, reach) in part.coverage {
        whole.coverage.entry(kind).and_modify(|it| it.merge(&reach)).or_insert(reach);
    }
}

/// One run would have shrunk the smallest case.
fn add_finding(whole: &mut Finding, mut part: Finding) {
    if part.origin < whole.origin {
        std::mem::swap(whole, &mut part);
    }
    whole.count += part.count;
    whole.seen_in.extend(part.seen_in);
    whole.seen_in.sort();
    whole.seen_in.truncate(SAMPLES);
}
