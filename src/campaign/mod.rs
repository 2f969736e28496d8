//! Many cases on many cores, with what fails grouped by fault and shrunk.

mod canary;
mod cases;
mod check;
mod coverage;
mod failure;
mod judge;
#[cfg(feature = "classpath")]
mod mutate;
#[cfg(feature = "cli")]
pub mod record;
mod reduce;
mod search;
mod tally;

pub use cases::{Cases, Shard, smallest};
pub use check::Check;
pub use coverage::{Coverage, Reach};
pub use failure::{Failure, Finding};
#[cfg(feature = "classpath")]
pub use mutate::Seeds;
pub use tally::{Counts, Verdicts};

use std::fmt;
use std::io;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use crate::case::{Features, Platform};
use crate::expect::Expectations;
use crate::rules::Release;
use crate::target::{Pace, Target};
use judge::Judge;
use tally::Tally;

/// How many cases a worker takes at a time, and hands to its target at once.
fn batch(pace: Pace) -> u64 {
    match pace {
        Pace::InProcess | Pace::RoundTrip => 32,
        Pace::ProcessPerCase => 1,
        Pace::ProcessPerBatch => 250,
    }
}

/// Makes an instance of a target for one worker.
pub type MakeTarget<'a> = &'a (dyn Fn() -> Box<dyn Target> + Sync);

/// One campaign against one target.
pub struct Campaign<'a> {
    /// What to run.
    pub cases: Cases<'a>,
    /// Cases are numbered from 0 up to this.
    pub count: u64,
    /// When to stop starting cases.
    pub time: Option<Duration>,
    /// Which of the cases to run.
    pub shard: Shard,
    /// Without a target, the reference alone is judged.
    pub target: Option<MakeTarget<'a>>,
    /// The release by whose specification intents are judged: the target's, if there is one.
    pub release: Release,
    /// The JDK for the cases that need a real one: the target's, if there is one.
    pub platform: Option<&'a dyn Platform>,
    /// How many workers.
    pub jobs: NonZero<usize>,
    /// Cases that need any of these features are skipped.
    pub without: Features,
    /// Failures that are only counted.
    pub expected: &'a Expectations,
    /// Whether to stop at the first other failure.
    pub fail_fast: bool,
    /// Once this is set, the campaign ends with what it has.
    pub stop: &'a AtomicBool,
    /// Told of each piece of work that is done.
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

/// A piece of work that a campaign has done.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// This many more cases have been run.
    Ran(u64),
    /// The cases are done, and this many faults are to be shrunk.
    Shrinking(u64),
    /// One more fault has been shrunk.
    Shrunk,
}

/// What a campaign found. It displays as its findings and totals.
///
/// ```
/// use classcheck::{Check, Reference};
///
/// let summary = Check { cases: 10, ..Check::default() }.run(Reference::default)?;
/// assert!(summary.to_string().starts_with("findings: 0; cases: 10 passed"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Summary {
    /// How the cases were judged.
    #[doc(hidden)]
    pub counts: Counts,
    /// What the cases that could be judged reached.
    #[doc(hidden)]
    pub coverage: Coverage,
    /// One for each fault, in the order of their first cases.
    pub findings: Vec<Finding>,
    /// How long the cases took, shrinking apart.
    pub(crate) elapsed: Duration,
    /// Why the target could not go on, if it could not.
    pub(crate) error: Option<io::Error>,
}

impl Campaign<'_> {
    /// Runs the cases, then shrinks one for each fault.
    pub fn run(&self) -> Summary {
        let start = Instant::now();
        let pace = Judge::new(self, &[]).pace();
        let broken = match pace.is_slow().then(|| canary::find_broken(self)).transpose() {
            Ok(broken) => broken.unwrap_or_default(),
            Err(error) => return Summary { error: reportable(error), ..Summary::default() },
        };
        let (next, halt) = (AtomicU64::new(0), AtomicBool::new(false));
        let batches = self.shard.share(self.count).div_ceil(batch(pace));
        let tallies = self.on_workers(batches, || {
            let mut tally = Tally::default();
            let judge = Judge::new(self, &broken);
            let done = self.work(judge, &mut tally, start, &next, &halt);
            halt.fetch_or(done.is_err(), Relaxed);
            (tally, done.err().and_then(reportable))
        });
        let elapsed = start.elapsed();
        let (mut tally, mut error) = (Tally::default(), None);
        for (part, failure) in tallies {
            tally.merge(part);
            error = error.or(failure);
        }
        let Tally { counts, coverage, groups } = tally;
        Summary {
            counts,
            coverage,
            findings: reduce::all(self, groups.values().collect(), &broken),
            elapsed,
            error,
        }
    }

    /// Runs `work` once on each worker, of which there are no more than there are tasks.
    fn on_workers<T: Send>(&self, tasks: u64, work: impl Fn() -> T + Sync) -> Vec<T> {
        thread::scope(|scope| {
            let workers = (0..tasks).take(self.jobs.get()).map(|_| scope.spawn(&work));
            let workers: Vec<_> = workers.collect();
            let joined = workers.into_iter().map(|worker| worker.join());
            joined.map(|done| done.unwrap_or_else(|it| std::panic::resume_unwind(it))).collect()
        })
    }

    fn work(
        &self,
        mut judge: Judge<'_>,
        tally: &mut Tally,
        start: Instant,
        next: &AtomicU64,
        halt: &AtomicBool,
    ) -> io::Result<()> {
        let over = || {
            let late = self.time.is_some_and(|time| start.elapsed() >= time);
            late || halt.load(Relaxed) || self.stop.load(Relaxed)
        };
        let batch = batch(judge.pace());
        while !over() {
            let first = next.fetch_add(batch, Relaxed);
            let numbers = (first..first + batch).map(|position| self.shard.number(position));
            let numbers: Vec<_> = numbers.take_while(|&number| number < self.count).collect();
            if numbers.is_empty() {
                break;
            }
            let cases: Vec<_> = numbers.iter().map(|&number| self.cases.get(number).0).collect();
            judge.all(&cases, &mut |position, judged| {
                tally.add(numbers[position], &cases[position], judged, self.expected);
                if self.fail_fast && !tally.groups.is_empty() {
                    halt.store(true, Relaxed);
                }
                if over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            (self.progress)(Progress::Ran(numbers.len() as u64));
        }
        Ok(())
    }
}

/// A stop at the user's wish is no fault of the target's.
fn reportable(error: io::Error) -> Option<io::Error> {
    Some(error).filter(|error| error.kind() != io::ErrorKind::Interrupted)
}

impl Summary {
    /// How many cases got each verdict.
    ///
    /// ```
    /// # use classcheck::{Check, Reference};
    /// let summary = Check { cases: 10, ..Check::default() }.run(Reference::default)?;
    /// assert_eq!(summary.verdicts().passed, 10);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn verdicts(&self) -> Verdicts {
        self.counts.total()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}"))?;
        write!(f, "findings: {}; cases: {}", self.findings.len(), self.verdicts())
    }
}
