//! A campaign with the usual settings, for a test in your own crate.

use std::io;
use std::num::NonZero;
use std::sync::atomic::AtomicBool;
use std::thread;

use super::{Campaign, Cases, Shard, Summary};
use crate::case::Case;
use crate::expect::Expectations;
use crate::generate::Config;
use crate::target::Target;

/// Generated cases against one target, on all cores.
///
/// ```
/// use classcheck::{Check, Reference};
///
/// let summary = Check { cases: 100, ..Check::default() }.run(Reference::default)?;
/// assert!(summary.findings.is_empty(), "{summary}");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Check {
    /// The seed; 0 by default, so that a test gives the same result every time.
    pub seed: u64,
    /// How many cases; 20,000 by default, which reaches every rule.
    pub cases: u64,
    /// What may be generated. Its release is capped at the target's.
    pub config: Config,
    /// Failures that are only counted.
    pub expected: Expectations,
}

impl Default for Check {
    fn default() -> Check {
        Check {
            seed: 0,
            cases: 20_000,
            config: Config::default(),
            expected: Expectations::default(),
        }
    }
}

impl Check {
    /// Runs the cases on one target for each core, and shrinks a case for each fault.
    ///
    /// ```
    /// # use classcheck::{Check, Phase, Reader};
    /// let check = Check { cases: 5, ..Check::default() };
    /// let summary = check.run(|| Reader::new(&[Phase::Format], |_| Err("no")))?;
    /// assert!(!summary.findings.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run<T: Target + 'static>(&self, make: impl Fn() -> T + Sync) -> io::Result<Summary> {
        let summary = self.run_on(None, make)?;
        match summary.verdicts() {
            all if all.judged() == 0 => Err(io::Error::other(format!("no case was judged: {all}"))),
            _ => Ok(summary),
        }
    }

    /// Runs the given cases, or else generated ones.
    pub(crate) fn run_on<T: Target + 'static>(
        &self,
        given: Option<&[Case]>,
        make: impl Fn() -> T + Sync,
    ) -> io::Result<Summary> {
        let release = self.config.release.min(make().dialect().release);
        let config = &Config { release, ..self.config.clone() };
        let mut summary = Campaign {
            cases: given.map_or(Cases::Generated { seed: self.seed, config }, Cases::Given),
            count: given.map_or(self.cases, |cases| cases.len() as u64),
            time: None,
            shard: Shard::WHOLE,
            target: Some(&|| Box::new(make())),
            release,
            platform: None,
            jobs: thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN),
            without: config.lacking(),
            expected: &self.expected,
            fail_fast: false,
            stop: &AtomicBool::new(false),
            progress: &|_| {},
        }
        .run();
        summary.error.take().map_or(Ok(summary), Err)
    }
}
