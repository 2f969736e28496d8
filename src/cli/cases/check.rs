//! `classcheck check`

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::arguments::{Selection, platform, stop_flag};
use super::outputs::{Outputs, status};
use super::progress::Bar;
use super::subjects::{Subject, Subjects};
use super::{Status, print};
use crate::campaign::record::{Report, TargetReport};
use crate::campaign::{Campaign, Cases, Coverage, MakeTarget, Seeds, Shard};
use crate::case::Case;
use crate::classpath::{ClassPath, Platform};
use crate::cli::expect::Expect;
use crate::expect::Expectations;
use crate::generate::{Choices, Config};
use crate::target::Pace;

#[derive(clap::Args)]
pub struct Check {
    /// Case files, or folders of them, to run in place of generated cases
    #[arg(value_name = "CASE", conflicts_with = "cases")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// Damage the classes of this jar or folder, in place of generating any
    #[arg(long, value_name = "JAR")]
    #[arg(conflicts_with_all = ["files", "only", "without", "release", "hot", "launcher", "tool"])]
    mutate: Vec<PathBuf>,
    /// How many cases for each target [default: 20000; 5000 for --java; 1000 for a command]
    #[arg(long, value_name = "N", conflicts_with = "time")]
    cases: Option<NonZero<u64>>,
    /// How long to run cases, such as 30s; the targets share the time
    #[arg(long, value_name = "TIME")]
    time: Option<humantime::Duration>,
    /// How many cases to run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<u16>>,
    /// Run only part I of N; `merge` joins the JSON reports
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Stop at the first finding
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    expect: Expect,
    #[command(flatten)]
    subjects: Subjects,
    #[command(flatten)]
    outputs: Outputs,
}

/// The case files of the command line.
struct Given {
    paths: Vec<PathBuf>,
    cases: Vec<Case>,
}

/// What the campaigns of one run share.
struct Shared<'a> {
    given: Option<Given>,
    expected: &'a Expectations,
    time: Option<Duration>,
    stop: &'a AtomicBool,
}

impl Check {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let start = Instant::now();
        let (mut expected, given) = (self.expect.read()?, self.read_files()?);
        // Only now, so that Ctrl-C ends a wait for a file that is a terminal or a pipe.
        let stop = &stop_flag()?;
        let subjects = self.subjects.identify(self.selection.without(), stop)?;
        // Given cases need no seed, and their shards must agree on one.
        let seed = if given.is_some() { 0 } else { self.selection.seed() };
        if given.is_none() {
            print(format_args!("seed {seed}\n"))?;
        }
        let mut report =
            Report::new(seed, self.spell_selection(), self.shard.to_string(), &expected);
        let time = self.time.map(|time| Duration::from(time) / subjects.len() as u32);
        let shared = Shared { given, expected: &expected, time, stop };
        let mut trouble = Ok(());
        for subject in subjects {
            trouble = self.check(subject, &shared, &mut report);
            report.interrupted = trouble.is_err() || stop.load(Ordering::Relaxed);
            if report.interrupted || self.fail_fast && !report.findings.is_empty() {
                break;
            }
        }
        report.seconds = start.elapsed().as_secs_f64();
        report.findings.iter().for_each(|finding| expected.insert(&finding.entry));
        let written = self.outputs.finish(&report).and(self.expect.write(&expected));
        trouble.and(written).and_then(|()| status(&report, self.expect.accept))
    }

    /// The arguments, apart from the seed and the shard, that choose the cases.
    fn spell_selection(&self) -> Vec<String> {
        let mut words = self.selection.spell();
        words.extend(self.cases.map(|cases| format!("--cases={cases}")));
        words.extend(self.time.map(|time| format!("--time={time}")));
        words.extend(self.mutate.iter().map(|path| format!("--mutate={}", path.display())));
        words.extend(self.files.iter().map(|path| path.display().to_string()));
        words
    }

    fn read_files(&self) -> anyhow::Result<Option<Given>> {
        if self.files.is_empty() {
            return Ok(None);
        }
        let (paths, cases) = self.selection.read_cases(&self.files)?.into_iter().unzip();
        Ok(Some(Given { paths, cases }))
    }

    /// How many cases make a few seconds' work or, for a command, a minute's.
    fn default_count(&self, subject: &Subject) -> u64 {
        match subject.pace {
            Pace::InProcess if self.mutate.is_empty() => 20_000,
            Pace::InProcess | Pace::RoundTrip => 5_000,
            Pace::ProcessPerCase | Pace::ProcessPerBatch => 1_000,
        }
    }

    /// Runs one campaign, prints what it found, and adds that to the report.
    fn check(
        &self,
        subject: Subject,
        shared: &Shared<'_>,
        report: &mut Report,
    ) -> anyhow::Result<()> {
        let given = shared.given.as_ref();
        let is_real = given.is_some_and(|given| given.cases.iter().any(|case| case.real_platform));
        let mutates = !self.mutate.is_empty();
        let platform =
            (is_real || mutates).then(|| platform(subject.home.as_deref())).transpose()?;
        let class_path = ClassPath::open(&self.mutate, &[])?;
        let seeds = platform.as_ref().filter(|_| mutates).map(|platform| {
            Seeds::new(&class_path, platform).context(
                "--mutate names no class that a JVM would load and link; `verify` says why",
            )
        });
        let damage = seeds.transpose()?.map(|seeds| move |it: &mut Choices| seeds.case(it));
        let release =
            platform.as_ref().filter(|_| mutates).map_or(subject.release, Platform::release);
        let (without, few) = (subject.without, subject.pace.is_slow());
        let config = &Config { without, few, ..self.selection.config(release) };

        let count = self.cases.map(NonZero::get).or(self.time.map(|_| u64::MAX));
        let count = count.unwrap_or_else(|| self.default_count(&subject));
        let (cases, count) = match (given, &damage) {
            (Some(given), _) => (Cases::Given(&given.cases), given.cases.len() as u64),
            (None, Some(damage)) => (Cases::Mutated { seed: report.seed, damage }, count),
            (None, None) => (Cases::Generated { seed: report.seed, config }, count),
        };
        let bar = Bar::new(self.time.is_none().then(|| self.shard.share(count)));
        let cores = thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        let summary = Campaign {
            cases,
            count,
            time: shared.time,
            shard: self.shard,
            target: subject.make.as_deref().map(|make| make as MakeTarget),
            release,
            platform: platform.as_ref().map(|platform| platform as _),
            jobs: self.jobs.map_or(cores, NonZero::from),
            without,
            expected: shared.expected,
            fail_fast: self.fail_fast,
            stop: shared.stop,
            progress: &|progress| bar.show(progress),
        }
        .run();
        drop(bar);

        let kinds = Coverage::KINDS.map(String::from).into_iter();
        let left_out = self.selection.config(release).left_out().filter(|_| given.is_none());
        report.targets.push(TargetReport {
            name: subject.name,
            arguments: subject.arguments,
            seconds: summary.elapsed.as_secs_f64(),
            counts: summary.counts,
            left_out: left_out.map(|rule| rule.id().into()).collect(),
            coverage: kinds.zip(summary.coverage.against(config)).collect(),
            ..TargetReport::default()
        });
        let name = |number: u64| match given.and_then(|it| it.paths.get(number as usize)) {
            Some(path) => path.display().to_string(),
            None => format!("#{number}"),
        };
        summary.findings.into_iter().for_each(|finding| report.add(finding, name));
        report.settle();
        let published = self.outputs.publish(report, report.targets.len() - 1);
        summary.error.map_or(published, |error| Err(error.into()))
    }
}
