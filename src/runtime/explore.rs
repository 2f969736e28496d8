//! Searching the runs that a dialect permits. Each starts afresh and replays a path of choices.

use std::cell::OnceCell;

use foldhash::HashSet;

use super::choice::{Chooser, Path, Policy};
use super::exec::{Machine, on_own_stack};
use super::failure::Stop;
use super::link::{Arenas, Linker};
use super::referee::{Guide, Referee};
use super::{Permit, Run};
use crate::case::{Assembled, Case, End, Quirk, Request, Step, Trace};
use crate::rules::Dialect;

/// The most runs of one search.
const RUNS: usize = 20_000;
/// The most instructions of one search.
const INSTRUCTIONS: usize = 20_000_000;
/// The most traces that [`permitted`] gives.
const TRACES: usize = 64;

/// One behaviour that the dialect permits: where the JVMS leaves a choice, HotSpot's.
pub fn run(case: &Assembled, dialect: Dialect) -> Run {
    Search::new(case, dialect).attempt(None).run
}

/// Whether the dialect permits a trace.
pub fn permits(case: &Assembled, dialect: Dialect, trace: &Trace) -> Permit {
    if let End::Inconclusive(why) = &trace.end {
        return Permit::Unknown(why.clone());
    }
    let mut search = Search::new(case, dialect);
    let mut doubt = None;
    let mut longest: Option<((usize, usize), Path)> = None;
    loop {
        let Attempt { run, stop, reached } = search.attempt(Some(Guide { trace, binding: true }));
        match stop {
            None if run.trace == *trace => return Permit::Yes(run),
            Some(Stop::Corrupted) => return Permit::Yes(run),
            None | Some(Stop::Diverged) => {
                if longest.as_ref().is_none_or(|(best, _)| reached > *best) {
                    longest = Some((reached, search.chooser.path()));
                }
            }
            Some(Stop::Inconclusive(why)) => doubt = doubt.or(Some(why)),
            Some(Stop::Abandoned) => {}
        }
        match search.advance() {
            Ok(true) => {}
            Ok(false) => break,
            Err(why) => return Permit::Unknown(why),
        }
    }
    if let Some(why) = doubt {
        return Permit::Unknown(why.into());
    }
    search.chooser = Chooser::replaying(longest.unwrap_or_default().1);
    Permit::No(search.attempt(Some(Guide { trace, binding: false })).run)
}

/// Every trace that the dialect permits, that of [`run`] first.
///
/// Traces that differ only in how the events of different threads interleave count as one. If the
/// search reaches a limit, the last run has no steps, and its [`End::Inconclusive`] names the limit.
pub fn permitted(case: &Assembled, dialect: Dialect) -> Vec<Run> {
    let mut search = Search::new(case, dialect);
    let (mut runs, mut seen) = (Vec::new(), HashSet::default());
    let limit = loop {
        let Attempt { run, stop, .. } = search.attempt(None);
        let mut by_thread = run.trace.clone();
        for step in &mut by_thread.steps {
            step.events.sort_by_key(|(thread, _)| *thread);
        }
        if !matches!(stop, Some(Stop::Abandoned)) && seen.insert(by_thread) {
            if runs.len() == TRACES {
                break format!("more than {TRACES} permitted traces");
            }
            runs.push(run);
        }
        match search.advance() {
            Ok(true) => {}
            Ok(false) => return runs,
            Err(why) => break why,
        }
    };
    let trace = Trace { steps: Vec::new(), end: End::Inconclusive(limit) };
    runs.push(Run { trace, ..Run::default() });
    runs
}

struct Attempt {
    run: Run,
    stop: Option<Stop>,
    /// The steps, and the events of the next, that came before the end.
    reached: (usize, usize),
}

struct Search<'a> {
    case: &'a Assembled<'a>,
    dialect: Dialect,
    chooser: Chooser,
    runs: usize,
    instructions: usize,
    always_links: OnceCell<bool>,
}

impl<'a> Search<'a> {
    fn new(case: &'a Assembled<'a>, dialect: Dialect) -> Search<'a> {
        let (chooser, always_links) = Default::default();
        Search { case, dialect, chooser, runs: 0, instructions: 0, always_links }
    }

    fn attempt(&mut self, guide: Option<Guide>) -> Attempt {
        let arenas = Arenas::new();
        let referee = Referee::new(self.dialect, std::mem::take(&mut self.chooser), guide);
        let machine = Machine::new(Linker::new(&arenas, self.case, referee));
        let stop = on_own_stack(|| machine.take_steps()).flatten().err();

        let referee = &machine.linker.referee;
        let reached = referee.position();
        let mut run = Run { executed: machine.executed.take(), ..referee.take_run() };
        run.trace.end = match &stop {
            Some(Stop::Inconclusive(why)) => End::Inconclusive(why.to_string()),
            Some(Stop::Corrupted) => End::Crashed("or goes on with corrupt memory".into()),
            _ => End::Finished,
        };
        self.chooser = referee.chooser.take();
        self.runs += 1;
        self.instructions += machine.instructions.get();
        Attempt { run, stop, reached }
    }

    /// Moves on to the next path, if there is one. An error names the limit that was reached.
    fn advance(&mut self) -> Result<bool, String> {
        let links = || *self.always_links.get_or_init(|| always_links(self.case, self.dialect));
        let more = self.chooser.advance(|policy| match policy {
            Policy::LinkOnLoad
            | Policy::LinkOnResolution
            | Policy::LazyHandles
            | Policy::NoFailOver => order_matters(self.case.case) || !links(),
            Policy::ResolveOnLink | Policy::StopAtFault => order_matters(self.case.case),
            Policy::FinalAtLink | Policy::LaxLocking => true,
        });
        if more && (self.runs >= RUNS || self.instructions >= INSTRUCTIONS) {
            return Err(format!(
                "the choices take more than {RUNS} runs or {INSTRUCTIONS} instructions"
            ));
        }
        Ok(more)
    }
}

/// Whether the result of loading a class can depend on when it is loaded.
fn order_matters(case: &Case) -> bool {
    let mut names = HashSet::default();
    let mut quirks = case.loaders.iter().flat_map(|loader| &loader.quirks);
    case.classes.iter().any(|c| c.late || c.loaders.len() > 1 || !names.insert(&c.name))
        || case.steps.iter().any(|step| matches!(step, Step::Define(_) | Step::Renew(_)))
        || quirks.any(|(_, quirk)| matches!(quirk, Quirk::ThrowOnce | Quirk::DefineTwice))
}

/// Whether every class that loads also links, even without fail-over.
fn always_links(case: &Assembled, dialect: Dialect) -> bool {
    let arenas = Arenas::new();
    let referee = Referee::new(dialect, Chooser::with(Policy::NoFailOver), None);
    let linker = Linker::new(&arenas, case, referee);
    let links = || {
        case.case.classes.iter().all(|entry| {
            let requests =
                entry.loaders.iter().map(|&loader| Request { loader, name: entry.name.clone() });
            let mut loaded = requests.filter_map(|request| linker.find_requested(&request).ok());
            loaded.all(|class| linker.link(class).is_ok())
        })
    };
    on_own_stack(links).unwrap_or(false)
}
