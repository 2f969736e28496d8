//! A real JVM that stays alive, and runs each case in fresh loaders.

mod launch;
mod process;

use std::io;
use std::iter;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tempfile::TempDir;

use super::{Admission, Pace, Target, wire};
use crate::case::{Assembled, Case, End, Outcome, Step, Trace};
use crate::rules::Dialect;
use crate::runtime::Run;
use launch::Launch;
use process::Process;

/// A JVM is replaced after this many cases, since its tables of names only grow.
const MAX_CASES: usize = 25_000;
/// A JVM is replaced once this many threads are stuck in it.
const MAX_DEADLOCKED: usize = 100;

/// How often a hot JVM makes each call: enough for it to compile the method twice over.
const HOT_REPEATS: usize = 24;

/// Which JVM to start, and how.
#[derive(Clone, Debug)]
pub struct Options {
    /// The `java` program.
    pub java: PathBuf,
    /// Arguments for it, which override those that classcheck chooses.
    pub arguments: Vec<String>,
    /// Whether to have methods compiled after a few calls, and each call of a campaign repeated.
    pub hot: bool,
    /// How long one step may take. After the first hang a tenth of it will do, or a second.
    pub timeout: Duration,
    /// Once this is set, a wait for the JVM fails with [`io::ErrorKind::Interrupted`].
    pub stop: Arc<AtomicBool>,
}

impl Options {
    /// A `java` with no arguments, and ten seconds for a step.
    pub fn new(java: impl Into<PathBuf>) -> Options {
        Options {
            java: java.into(),
            arguments: Vec::new(),
            hot: false,
            timeout: Duration::from_secs(10),
            stop: Arc::default(),
        }
    }
}

/// A JVM of Java 8 or newer. Its process starts on first use, and ends when this is dropped.
pub struct Jvm {
    // Dropped first: it runs from the directory that `launch` owns.
    session: Option<Session>,
    launch: Arc<Launch>,
}

impl Jvm {
    /// Asks a `java` which JVM it is.
    pub fn new(options: Options) -> io::Result<Jvm> {
        Ok(Jvm { session: None, launch: Arc::new(Launch::new(options)?) })
    }

    /// Makes more of the same JVM, each with a process of its own.
    pub fn maker(&self) -> impl Fn() -> Box<dyn Target> + Send + Sync + use<> {
        let launch = self.launch.clone();
        move || Box::new(Jvm { session: None, launch: launch.clone() })
    }

    /// What it calls itself, and its release.
    pub fn name(&self) -> String {
        format!("{} {}", self.launch.identity.name, self.dialect().release)
    }

    /// The folder in which it says that its class library is.
    pub fn home(&self) -> &Path {
        &self.launch.identity.home
    }

    /// Runs a case alone in a fresh process, to see whether a crash or hang was its doing.
    fn confirm(&self, case: &Assembled<'_>, first: Trace) -> io::Result<Trace> {
        let mut session = Session::start(&self.launch)?;
        let mut second = match session.send(case) {
            Ok(()) => session.receive(case, &self.launch)?,
            Err(why) => End::Inconclusive(why).into(),
        };
        match (first.end, &second.end) {
            (_, End::TimedOut) => self.launch.has_hung.store(true, Ordering::Relaxed),
            // A hang that does not recur was a busy machine. A crash is never that innocent.
            (End::Crashed(_), End::Finished) => {
                second.end =
                    End::Inconclusive("the JVM crashed, but not on this case alone".into());
            }
            _ => {}
        }
        Ok(second)
    }
}

impl Target for Jvm {
    fn dialect(&self) -> Dialect {
        self.launch.identity.dialect
    }

    /// The reference repeats the calls too, so every repeat is judged.
    fn admit(&self, case: &Assembled<'_>, _: &Run) -> Admission {
        if !self.launch.options.hot {
            return Admission::AsItIs;
        }
        let repeats = |step: &Step| if matches!(step, Step::Call(_)) { HOT_REPEATS } else { 1 };
        let steps = case.case.steps.iter().flat_map(|it| iter::repeat_n(it.clone(), repeats(it)));
        Admission::Restepped(Case { steps: steps.collect(), ..case.case.clone() })
    }

    fn pace(&self) -> Pace {
        Pace::RoundTrip
    }

    fn run(&mut self, case: &Assembled<'_>) -> io::Result<Trace> {
        super::run_alone(self, case)
    }

    fn run_all(
        &mut self,
        mut cases: &[&Assembled<'_>],
        each: &mut dyn FnMut(Trace) -> ControlFlow<()>,
    ) -> io::Result<()> {
        'restart: while !cases.is_empty() {
            // A session is put back only when it has no answer outstanding.
            let mut session = match self.session.take().filter(Session::is_fit) {
                Some(session) => session,
                None => Session::start(&self.launch)?,
            };
            let sent: Vec<_> = cases.iter().map(|case| session.send(case)).collect();
            for (sent, case) in sent.into_iter().zip(cases) {
                cases = &cases[1..];
                let mut trace = match sent {
                    Ok(()) => session.receive(case, &self.launch)?,
                    Err(why) => End::Inconclusive(why).into(),
                };
                if session.is_lost {
                    let alone = session.cases == 1;
                    drop(session);
                    if !alone || trace.end == End::TimedOut {
                        trace = self.confirm(case, trace)?;
                    }
                    match each(trace) {
                        ControlFlow::Continue(()) => continue 'restart,
                        ControlFlow::Break(()) => return Ok(()),
                    }
                }
                if each(trace).is_break() {
                    return Ok(());
                }
            }
            self.session = Some(session);
        }
        Ok(())
    }
}

/// One process of the driver.
struct Session {
    process: Process,
    _scratch: TempDir,
    cases: usize,
    deadlocked: usize,
    /// Whether it has died, hung or printed too much.
    is_lost: bool,
}

impl Session {
    fn start(launch: &Launch) -> io::Result<Session> {
        let (process, _scratch) = launch.start_driver()?;
        Ok(Session { process, _scratch, cases: 0, deadlocked: 0, is_lost: false })
    }

    fn is_fit(&self) -> bool {
        self.cases < MAX_CASES && self.deadlocked < MAX_DEADLOCKED
    }

    fn send(&mut self, case: &Assembled<'_>) -> Result<(), String> {
        wire::request(case).map(|request| self.process.send(request))
    }

    /// The trace of the oldest case that has been sent and not received.
    fn receive(&mut self, case: &Assembled<'_>, launch: &Launch) -> io::Result<Trace> {
        self.cases += 1;
        let mut trace = Trace::default();
        for _ in &case.case.steps {
            let message = self.process.receive(launch.patience(), &launch.options.stop)?;
            let nonsense = || End::Crashed("it answered with nonsense".into());
            let answer = match message.and_then(|it| wire::answer(&it).ok_or_else(nonsense)) {
                Ok(answer) => answer,
                Err(end) => {
                    self.is_lost = true;
                    return Ok(Trace { end, ..trace });
                }
            };
            if answer.flooded {
                trace.end = End::Inconclusive("a step recorded more than 8 MiB of events".into());
            }
            let stuck = deadlocked_threads(&answer.step.outcome);
            trace.steps.push(answer.step);
            if stuck > 0 {
                self.deadlocked += stuck;
                break;
            }
        }
        Ok(trace)
    }
}

fn deadlocked_threads(outcome: &Outcome) -> usize {
    let Outcome::Threads(threads) = outcome else { return 0 };
    threads.iter().filter(|&thread| *thread == Outcome::Deadlocked).count()
}
