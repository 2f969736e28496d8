//! Default campaigns, which must find nothing and reach everything. They are also all that
//! `cargo mutants` runs, so that it measures what generated cases alone can notice.

mod support;

use std::io;
use std::num::NonZero;
use std::sync::atomic::AtomicBool;

use classcheck::campaign::{Campaign, Cases, MakeTarget, Shard, Summary};
use classcheck::case::{Assembled, End, Trace};
use classcheck::generate::Config;
use classcheck::rules::{Dialect, Release};
use classcheck::runtime::{self, Permit};
use classcheck::target::Target;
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
        let arguments = Vec::from_iter((release == 21).then(|| "--enable-preview".into()));
        let options = Options { arguments, ..Options::new(support::tool(release, "java")) };
        let make = Jvm::new(options).unwrap().maker();
        campaign(release, Some(&|| Box::new(Predicted(make()))));
    }
}

/// A JVM that must also do what its dialect says. `check` asks that only of a trace that the
/// specification forbids, and so would not notice a deviation that is wider than HotSpot's.
struct Predicted(Box<dyn Target>);

impl Target for Predicted {
    fn dialect(&self) -> Dialect {
        self.0.dialect()
    }

    fn run(&mut self, case: &Assembled<'_>) -> io::Result<Trace> {
        let trace = self.0.run(case)?;
        Ok(match runtime::permits(case, self.dialect(), &trace) {
            Permit::No(run) => {
                let why = format!("its dialect says otherwise, by {:?}", run.deviations);
                Trace { steps: Vec::new(), end: End::Crashed(why) }
            }
            Permit::Yes(_) | Permit::Unknown(_) => trace,
        })
    }
}
