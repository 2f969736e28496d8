//! Every file of `corpus/` is a test against its snapshot in `snapshots/`.
//!
//! After adding or changing a case, run `INSTA_UPDATE=always cargo test --test corpus`, and read
//! what changed.

mod hotspot;
#[path = "../support/mod.rs"]
mod support;

use std::fmt::Write;

use classcheck::internal::generate::Side;
use classcheck::internal::rules::{
    Change, Deviation, Dialect, change_case, deviation_case, rule_case,
};
use classcheck::internal::snapshots::traces;
use classcheck::internal::{runtime, snapshots};
use classcheck::{Case, Corpus, Intent, Release, Rule};
use libtest_mimic::{Failed, Trial};
use walkdir::WalkDir;

fn main() {
    let whole = [
        Trial::test("every_snapshot_has_its_case", every_snapshot_has_its_case),
        Trial::test("every_rule_has_its_case_and_twin", every_rule_has_its_case_and_twin),
        Trial::test("every_change_has_its_case", every_change_has_its_case),
        Trial::test("every_deviation_has_its_case", every_deviation_has_its_case),
    ];
    corpus().run(snapshot, whole.into_iter().chain(hotspot::trials()));
}

fn corpus() -> Corpus {
    classcheck::corpus!("corpus", "snapshots")
}

fn read(name: &str) -> Result<Case, Failed> {
    corpus().read(name)
}

/// Passes if there is nothing to complain of.
fn none(complaints: impl Iterator<Item = String>) -> Result<(), Failed> {
    let complaints: Vec<_> = complaints.collect();
    if complaints.is_empty() { Ok(()) } else { Err(complaints.join("\n").into()) }
}

fn snapshot(name: &str, case: &Case) -> Result<Option<String>, Failed> {
    let mut snapshot = snapshots::specified(case)?;
    // Any call of a compiled case may be the first to deviate, which gives too many traces to read.
    if name.starts_with("deviations/") && !is_compiled(name) || name.starts_with("editions/") {
        snapshot += &differing_releases(case, &snapshot)?;
    }
    Ok(Some(snapshot))
}

/// Whether a case is for a JVM that compiles early.
fn is_compiled(name: &str) -> bool {
    name.starts_with("deviations/compiled-")
}

/// What each release of HotSpot does, where that is not what the latest specification says.
fn differing_releases(case: &Case, specified: &str) -> Result<String, Failed> {
    let mut releases = Vec::new();
    for release in support::RELEASES {
        releases.push((release.to_string(), traces(case, Dialect::hotspot(Release(release)))?));
    }
    let mut text = String::new();
    for alike in releases.chunk_by(|a, b| a.1 == b.1).filter(|alike| alike[0].1 != specified) {
        let names: Vec<_> = alike.iter().map(|(name, _)| name.as_str()).collect();
        write!(text, "\n== HotSpot {} ==\n{}", names.join(", "), alike[0].1)?;
    }
    Ok(text)
}

fn every_snapshot_has_its_case() -> Result<(), Failed> {
    let Corpus { cases, snapshots, .. } = corpus();
    let all = WalkDir::new(&snapshots).into_iter().map(|entry| entry.unwrap().into_path());
    let orphans = all.filter(|path| {
        let stem = cases.join(path.strip_prefix(&snapshots).unwrap());
        let has_case = ["case", "java"].iter().any(|it| stem.with_extension(it).exists());
        path.extension().is_some_and(|it| it == "snap") && !has_case
    });
    none(orphans.map(|path| format!("{} has no case", path.display())))
}

fn every_rule_has_its_case_and_twin() -> Result<(), Failed> {
    let wanted = Rule::all().flat_map(|rule| {
        [(Side::Defect, Intent::Shows(rule)), (Side::Twin, Intent::Twin(rule))]
            .map(|(side, intent)| (rule_case(rule, side), intent))
    });
    let lacking = wanted.filter(|(name, intent)| !read(name).is_ok_and(|it| it.intent == *intent));
    none(lacking.map(|(name, intent)| format!("no corpus/{name} with the intent {intent:?}")))
}

/// With no JDK at hand, the reference must at least follow the deviation on its case.
fn every_deviation_has_its_case() -> Result<(), Failed> {
    let mut complaints = Vec::new();
    for deviation in Deviation::all() {
        let case = read(&deviation_case(deviation))?;
        let case = case.assemble()?;
        for release in Release::TESTED.into_iter().filter(|&it| deviation.is_in(it)) {
            let compiles = is_compiled(&deviation_case(deviation));
            let runs = runtime::permitted(&case, Dialect { compiles, ..Dialect::hotspot(release) });
            if !runs.iter().any(|run| run.deviations.contains(&deviation)) {
                complaints.push(format!("the case of {deviation} does not show it on {release}"));
            }
        }
    }
    none(complaints.into_iter())
}

fn every_change_has_its_case() -> Result<(), Failed> {
    let mut complaints = Vec::new();
    for change in Change::ALL {
        let case = read(&change_case(change))?;
        let case = case.assemble()?;
        let trace = |release| runtime::run(&case, Dialect::specification(Release(release))).trace;
        if trace(change.since.0 - 1) == trace(change.since.0) {
            complaints.push(format!("the case of {} does not show it", change.id));
        }
    }
    none(complaints.into_iter())
}
