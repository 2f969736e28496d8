//! Many cases on many cores, with what fails grouped by fault and shrunk.

mod cases;
mod coverage;
mod judge;
mod mutate;
mod reduce;
mod tally;

pub use cases::{Cases, Shard, smallest};
pub use coverage::{Coverage, Reach};
pub use judge::Failure;
pub use mutate::Seeds;
pub use tally::Counts;

use std::io;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use crate::case::{Case, Platform};
use crate::rules::Release;
use crate::target::Target;
use judge::Judge;
use tally::Tally;

/// How many cases a worker takes at a time, and hands to its target at once.
const BATCH: u64 = 32;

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
    /// Whether to stop at the first failure.
    pub fail_fast: bool,
    /// Whether to repeat each call often enough for a compiler to take it over.
    pub hot: bool,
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

/// What a campaign found.
pub struct Summary {
    /// How the cases were judged.
    pub counts: Counts,
    /// What the cases that could be judged reached.
    pub coverage: Coverage,
    /// One for each fault, in the order of their first cases.
    pub findings: Vec<Finding>,
    /// How long the cases took, shrinking apart.
    pub elapsed: Duration,
    /// Why the target could not go on, if it could not.
    pub error: Option<io::Error>,
}

/// One fault.
pub struct Finding {
    /// The smallest case that was found to show it.
    pub case: Case,
    /// What goes wrong in that case.
    pub failure: Failure,
    /// How many cases showed it.
    pub count: u64,
    /// The numbers of the first few.
    pub numbers: Vec<u64>,
    /// Whether it happened again when one of them was run again.
    pub recurred: bool,
}

impl Campaign<'_> {
    /// Runs the cases, then shrinks one for each fault.
    pub fn run(&self) -> Summary {
        let start = Instant::now();
        let (next, halt) = (AtomicU64::new(0), AtomicBool::new(false));
        let batches = self.shard.share(self.count).div_ceil(BATCH);
        let tallies = self.on_workers(batches, || {
            let mut tally = Tally::default();
            let done = self.work(&mut tally, start, &next, &halt);
            halt.fetch_or(done.is_err(), Relaxed);
            (tally, done.err().filter(|error| error.kind() != io::ErrorKind::Interrupted))
        });
        let elapsed = start.elapsed();
        let (mut tally, mut error) = (Tally::default(), None);
        for (part, failure) in tallies {
            tally.merge(part);
            error = error.or(failure);
        }
        let Tally { counts, coverage, groups } = tally;
        Summary { counts, coverage, findings: reduce::all(self, &groups), elapsed, error }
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
        tally: &mut Tally,
        start: Instant,
        next: &AtomicU64,
        halt: &AtomicBool,
    ) -> io::Result<()> {
        let over = || {
            let late = self.time.is_some_and(|time| start.elapsed() >= time);
            late || halt.load(Relaxed) || self.stop.load(Relaxed)
        };
        let mut judge = Judge::new(self);
        while !over() {
            let first = next.fetch_add(BATCH, Relaxed);
            let numbers = (first..first + BATCH).map(|position| self.shard.number(position));
            let numbers: Vec<_> = numbers.take_while(|&number| number < self.count).collect();
            if numbers.is_empty() {
                break;
            }
            let cases: Vec<_> = numbers.iter().map(|&number| self.cases.get(number).0).collect();
            judge.all(&cases, &mut |position, judged| {
                if self.fail_fast && judged.result.is_err() {
                    halt.store(true, Relaxed);
                }
                tally.add(numbers[position], &cases[position], judged);
                if over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            (self.progress)(Progress::Ran(numbers.len() as u64));
        }
        Ok(())
    }
}
