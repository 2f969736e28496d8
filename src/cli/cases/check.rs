//! `classcheck check`

use std::hash::BuildHasher;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::{Edition, JvmArguments, Selection, platform, stop_flag};
use super::{Status, files, note, print};
use crate::campaign::{Campaign, Cases, Finding, MakeTarget, Progress, Seeds, Shard};
use crate::case::{self, Case};
use crate::classpath::{ClassPath, Platform};
use crate::report::findings::{self, Report, SavedFinding, TargetReport};
use crate::rules::Release;
use crate::target::Target;
use crate::target::jvm::Jvm;

/// How many cases make a few seconds' work: on the reference alone, and on a JVM.
const DEFAULT_CASES: (u64, u64) = (20_000, 5_000);

#[derive(clap::Args)]
pub struct Check {
    /// Case files, or folders of them, to run in place of generated cases
    #[arg(value_name = "CASE", conflicts_with_all = ["cases", "without"])]
    files: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// Damage the classes of this jar or folder, in place of generating any
    #[arg(long, value_name = "JAR", conflicts_with_all = ["files", "only", "without", "release", "hot"])]
    mutate: Vec<PathBuf>,
    /// How many cases to generate for each target [default: 20000, or 5000 for a JVM]
    #[arg(long, value_name = "N", conflicts_with = "time")]
    cases: Option<NonZero<u64>>,
    /// How long to run cases, such as 30s; the targets share the time
    #[arg(long, value_name = "TIME")]
    time: Option<humantime::Duration>,
    /// How many cases to run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<u16>>,
    /// Run only part I of N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Stop at the first finding
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    edition: Edition,
    /// A `java` program or its home, of Java 8 or newer [default: the reference alone]
    #[arg(long, value_name = "PATH", conflicts_with = "release")]
    java: Vec<PathBuf>,
    #[command(flatten)]
    jvm: JvmArguments,
    /// Where to save reproducers
    #[arg(long, value_name = "DIR", default_value = "classcheck-out")]
    out: PathBuf,
    /// Write the report as JSON too
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

/// One thing to be checked.
struct Subject {
    name: String,
    /// The arguments that select it.
    arguments: Vec<String>,
    release: Release,
    jvm: Option<Jvm>,
}

/// The case files of the command line.
struct Given {
    paths: Vec<PathBuf>,
    cases: Vec<Case>,
}

impl Check {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let (start, stop) = (Instant::now(), stop_flag()?);
        let given = self.read_files()?;
        let mut subjects = Vec::new();
        for java in &self.java {
            let jvm = self.jvm.identify(java, &stop)?;
            let (name, release) = (jvm.name(), jvm.dialect().release);
            subjects.push(Subject {
                name,
                arguments: self.jvm.spell(java),
                release,
                jvm: Some(jvm),
            });
        }
        if subjects.is_empty() {
            let release = self.edition.release();
            let arguments = (release != Release::LATEST).then(|| format!("--release={release}"));
            let arguments = Vec::from_iter(arguments);
            subjects.push(Subject { name: "the reference".into(), arguments, release, jvm: None });
        }

        let seed = self.selection.seed();
        if given.is_none() {
            print(format_args!("seed {seed}\n"))?;
        }
        let mut report = Report { seed, seconds: 0.0, interrupted: false, targets: Vec::new() };
        let mut trouble = Ok(());
        for subject in subjects {
            trouble = self.check(subject, given.as_ref(), &stop, &mut report);
            report.interrupted = trouble.is_err() || stop.load(Ordering::Relaxed);
            if report.interrupted || self.fail_fast && has_findings(&report) {
                break;
            }
        }
        report.seconds = start.elapsed().as_secs_f64();
        if let Some(path) = &self.json {
            files::write(path, &findings::json(&report))?;
        }
        trouble.and_then(|()| status(&report))
    }

    fn read_files(&self) -> anyhow::Result<Option<Given>> {
        if self.files.is_empty() {
            return Ok(None);
        }
        let only = self.selection.config(Release::LATEST).only;
        let mut given = Given { paths: Vec::new(), cases: Vec::new() };
        for path in files::find_cases(&self.files)? {
            let case = files::read_case(&path)?;
            if only.is_empty() || case.intent.rule().is_some_and(|rule| only.contains(&rule)) {
                given.paths.push(path);
                given.cases.push(case);
            }
        }
        ensure!(!given.cases.is_empty(), "no case file is about a rule that --only names");
        Ok(Some(given))
    }

    /// Runs one campaign, prints what it found, and adds that to the report.
    fn check(
        &self,
        subject: Subject,
        given: Option<&Given>,
        stop: &AtomicBool,
        report: &mut Report,
    ) -> anyhow::Result<()> {
        let Subject { name, arguments, release, jvm } = subject;
        let is_real = given.is_some_and(|given| given.cases.iter().any(|case| case.real_platform));
        let mutates = !self.mutate.is_empty();
        let platform = (is_real || mutates).then(|| platform(jvm.as_ref())).transpose()?;
        let class_path = ClassPath::open(&self.mutate, &[])?;
        let seeds = platform.as_ref().filter(|_| mutates).map(|platform| {
            Seeds::new(&class_path, platform).context(
                "--mutate names no class that a JVM would load and link; `verify` says why",
            )
        });
        let seeds = seeds.transpose()?;
        let release = platform.as_ref().filter(|_| mutates).map_or(release, Platform::release);
        let config = &self.selection.config(release);

        let default = if jvm.is_some() || mutates { DEFAULT_CASES.1 } else { DEFAULT_CASES.0 };
        let count = self.cases.map(NonZero::get).or(self.time.map(|_| u64::MAX)).unwrap_or(default);
        let (cases, count) = match (given, &seeds) {
            (Some(given), _) => (Cases::Given(&given.cases), given.cases.len() as u64),
            (None, Some(seeds)) => (Cases::Mutated { seed: report.seed, seeds }, count),
            (None, None) => (Cases::Generated { seed: report.seed, config }, count),
        };
        let make = jvm.as_ref().map(Jvm::maker);
        let bar = progress_bar(self.time.is_none().then(|| self.shard.share(count)));
        let cores = thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        let summary = Campaign {
            cases,
            count,
            time: self.time.map(|time| Duration::from(time) / self.java.len().max(1) as u32),
            shard: self.shard,
            target: make.as_ref().map(|make| make as MakeTarget),
            release,
            platform: platform.as_ref().map(|platform| platform as _),
            jobs: self.jobs.map_or(cores, NonZero::from),
            fail_fast: self.fail_fast,
            hot: self.jvm.hot,
            stop,
            progress: &|progress| show(&bar, progress),
        }
        .run();
        bar.finish_and_clear();

        let mut target = TargetReport {
            name,
            arguments,
            counts: summary.counts,
            seconds: summary.elapsed.as_secs_f64(),
            coverage: summary.coverage.against(config),
            findings: Vec::new(),
        };
        // A finding is reported even if its reproducer cannot be saved.
        let mut saved = Ok(());
        for finding in summary.findings {
            let (finding, text) = self.describe(finding, &target, given)?;
            saved = saved.and(files::write(&finding.reproducer, &text));
            target.findings.push(finding);
        }
        let has_run = target.counts.cases() > 0;
        let printed = if has_run { print(findings::Text(&target)) } else { Ok(()) };
        report.targets.push(target);
        summary.error.map_or(saved.and(printed), |error| Err(error.into()))
    }

    /// Names a finding's reproducer, and gives its text.
    fn describe(
        &self,
        finding: Finding,
        target: &TargetReport,
        given: Option<&Given>,
    ) -> anyhow::Result<(SavedFinding, String)> {
        let Finding { mut case, failure, count, numbers, recurred } = finding;
        case.about = failure.about(&target.name);
        let text = case::text::print(&case);
        // Nothing in the name comes from a class file, and no other reproducer is overwritten.
        let digest = foldhash::quality::FixedState::default().hash_one(&text) as u32;
        let reproducer = self.out.join(format!("{}-{digest:08x}.case", failure.violation.label()));
        let path = as_operand(&reproducer);
        let words = ["classcheck", "check", &path].into_iter();
        let replay = shlex::try_join(words.chain(target.arguments.iter().map(String::as_str)))?;
        let name = |&number: &u64| match given.and_then(|it| it.paths.get(number as usize)) {
            Some(path) => path.to_string_lossy().escape_debug().to_string(),
            None => format!("#{number}"),
        };
        let cases = numbers.iter().map(name).collect();
        Ok((SavedFinding { failure, count, cases, recurred, reproducer, replay }, text))
    }
}

/// Spells a path so that it is not taken for an option.
fn as_operand(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') { format!("./{text}") } else { text.into_owned() }
}

fn has_findings(report: &Report) -> bool {
    report.targets.iter().any(|target| !target.findings.is_empty())
}

fn status(report: &Report) -> anyhow::Result<Status> {
    if has_findings(report) {
        if report.interrupted {
            note("interrupted: the findings so far are saved");
        }
        return Ok(Status::SomethingFound);
    }
    ensure!(!report.interrupted, "interrupted");
    let mut counts = report.targets.iter().map(|target| &target.counts);
    if counts.any(|counts| counts.cases() > 0 && counts.inconclusive() == counts.cases()) {
        bail!("no case could be judged");
    }
    Ok(Status::NothingFound)
}

/// A bar on standard error, which stays hidden unless that is a terminal.
fn progress_bar(length: Option<u64>) -> ProgressBar {
    let template = match length {
        Some(_) => "{msg} {wide_bar} {human_pos}/{human_len}",
        None => "{msg} {human_pos} {elapsed}",
    };
    let bar = ProgressBar::new(length.unwrap_or(0)).with_message("cases");
    bar.with_style(ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()))
}

fn show(bar: &ProgressBar, progress: Progress) {
    match progress {
        Progress::Ran(cases) => bar.inc(cases),
        Progress::Shrinking(faults) => {
            bar.set_message("shrinking");
            bar.set_length(faults);
            bar.set_position(0);
        }
        Progress::Shrunk => bar.inc(1),
    }
}
