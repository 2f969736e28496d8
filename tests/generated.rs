//! Default campaigns, which must find nothing and reach everything. They are also all that
//! `cargo mutants` runs, so that it measures what generated cases alone can notice.

mod support;

use std::num::NonZero;
use std::sync::atomic::AtomicBool;

use classcheck::campaign::{Campaign, Cases, MakeTarget, Shard, Summary};
use classcheck::generate::Config;
use classcheck::rules::Release;
use classcheck::target::jvm::{Jvm, Options};

/// Runs 20,000 cases, and stops at the first that fails.
fn campaign(release: u16, target: Option<MakeTarget>) -> Summary {
    let config = &Config { release: Release(release), ..Config::default() };
    let summary = Campaign {
        cases: Cases::Generated { seed: release.into(), config },
        count: 20_000,
        time: None,
        shard: Shard::WHOLE,
        target,
        release: config.release,
        platform: None,
        jobs: std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN),
        fail_fast: true,
        hot: false,
        stop: &AtomicBool::new(false),
        progress: &|_| {},
    }
    .run();
    assert!(summary.error.is_none(), "{:?}", summary.error);
    if let Some(finding) = summary.findings.first() {
        let case = classcheck::case::text::print(&finding.case);
        panic!("release {release}: {}\n{case}", finding.failure.violation);
    }
    assert!(summary.counts.inconclusive() <= 10, "release {release}: {:?}", summary.counts.doubts);
    summary
}

fn reaches_everything() {
    for reach in campaign(Release::LATEST.0, None).coverage.against(&Config::default()) {
        assert!(reach.missed.is_empty(), "{reach:?}");
    }
}

#[test]
fn the_reference_reaches_every_rule_twin_instruction_and_version() {
    reaches_everything();
}

#[test]
#[ignore = "needs a JDK"]
fn hotspot_gives_no_finding() {
    // The quickest way to fail comes first.
    reaches_everything();
    for release in [25, 8, 11, 17, 21] {
        let jvm = Jvm::new(Options::new(support::tool(release, "java"))).unwrap();
        campaign(release, Some(&jvm.maker()));
    }
}
