//! Every file of `corpus/` is a test against its snapshot in `snapshots/`.
//!
//! After adding or changing a case, run `INSTA_UPDATE=always cargo test --test corpus`, and read
//! what changed.

mod hotspot;
#[path = "../support/mod.rs"]
mod support;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use classcheck::case::{Case, End, Intent, text};
use classcheck::generate::Side;
use classcheck::oracle;
use classcheck::report::rules::{change_case, deviation_case, rule_case};
use classcheck::report::runs::{Reasons, Runs};
use classcheck::rules::{Change, Deviation, Dialect, Release, Rule};
use classcheck::runtime;
use libtest_mimic::{Arguments, Failed, Trial};
use walkdir::WalkDir;

fn main() {
    let cases =
        files("corpus").into_iter().map(|name| Trial::test(name.clone(), move || case(&name)));
    let whole = [
        Trial::test("every_snapshot_has_its_case", every_snapshot_has_its_case),
        Trial::test("every_rule_has_its_case_and_twin", every_rule_has_its_case_and_twin),
        Trial::test("every_change_has_its_case", every_change_has_its_case),
        Trial::test("every_deviation_has_its_case", every_deviation_has_its_case),
    ];
    let trials = cases.chain(whole).chain(hotspot::trials()).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The paths of the files under a folder, with `/` between their parts.
fn files(name: &str) -> Vec<String> {
    let root = folder(name);
    let entries = WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    let relative =
        |path: &Path| path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
    // `tests/programs` has the Java sources.
    files.map(|entry| relative(entry.path())).filter(|name| !name.starts_with("java/")).collect()
}

fn read(name: &str) -> Result<Case, Failed> {
    let text = fs::read_to_string(folder("corpus").join(name));
    Ok(text::parse(&text.map_err(|error| format!("corpus/{name}: {error}"))?)?)
}

/// Passes if there is nothing to complain of.
fn none(complaints: impl Iterator<Item = String>) -> Result<(), Failed> {
    let complaints: Vec<_> = complaints.collect();
    if complaints.is_empty() { Ok(()) } else { Err(complaints.join("\n").into()) }
}

fn case(name: &str) -> Result<(), Failed> {
    let case = read(name)?;
    let end = oracle::check_reference(&case, Release::LATEST)?.trace.end;
    if end != End::Finished {
        return Err(end.into());
    }
    let mut snapshot = traces(&case, Dialect::default())?;
    // Any call of a compiled case may be the first to deviate, which gives too many traces to read.
    if name.starts_with("deviations/") && !is_compiled(name) || name.starts_with("editions/") {
        snapshot += &differing_releases(&case, &snapshot)?;
    }
    let path = folder("snapshots").join(name.strip_suffix(".case").ok_or("not a .case file")?);
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(path.parent().unwrap());
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(path.file_name().unwrap().to_str(), snapshot));
    Ok(())
}

fn traces(case: &Case, dialect: Dialect) -> Result<String, Failed> {
    let runs = &runtime::permitted(&case.assemble()?, dialect);
    Ok(Runs { case, runs, reasons: Reasons::Broken }.to_string())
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
    let cases = files("corpus");
    let has_case = |stem: &str| cases.contains(&format!("{stem}.case"));
    let snapshots = files("snapshots").into_iter();
    let orphans =
        snapshots.filter(|name| name.strip_suffix(".snap").is_some_and(|it| !has_case(it)));
    none(orphans.map(|name| format!("snapshots/{name} has no case")))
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
