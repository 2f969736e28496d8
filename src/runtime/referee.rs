//! What stands outside the machine in one run: the dialect, the choices and the record.

use std::cell::{Cell, RefCell};

use super::choice::{Chooser, Policy};
use super::failure::{Limit, Stop};
use super::{Reason, Run};
use crate::case::{Event, Outcome, StepTrace, Trace, Value};
use crate::rules::{Arbiter, Change, Deviation, Dialect, Release, Rule};
use crate::verify::Fault;

/// A trace for a run to follow.
#[derive(Clone, Copy)]
pub(super) struct Guide<'w> {
    pub trace: &'w Trace,
    /// Whether the run stops where it leaves the trace, or goes on by itself.
    pub binding: bool,
}

pub(super) struct Referee<'w> {
    pub arbiter: Arbiter,
    pub chooser: RefCell<Chooser>,
    guide: Cell<Option<Guide<'w>>>,
    steps: RefCell<Vec<StepTrace>>,
    events: RefCell<Vec<(u8, Event)>>,
    reasons: RefCell<Vec<Reason>>,
    /// Where the reasons for the next event start.
    pending: Cell<usize>,
    /// How much text the events and their reasons hold.
    bytes: Cell<usize>,
    /// Whether the run is a program's, which has no record and takes every first answer.
    pub is_absent: bool,
}

impl<'w> Referee<'w> {
    pub fn new(dialect: Dialect, chooser: Chooser, guide: Option<Guide<'w>>) -> Referee<'w> {
        Referee {
            arbiter: Arbiter::new(dialect),
            chooser: chooser.into(),
            guide: guide.into(),
            steps: RefCell::default(),
            events: RefCell::default(),
            reasons: Vec::with_capacity(32).into(),
            pending: Cell::default(),
            bytes: Cell::default(),
            is_absent: false,
        }
    }

    pub fn absent(self) -> Referee<'w> {
        Referee { is_absent: true, ..self }
    }

    pub fn predates(&self, change: Change) -> bool {
        self.arbiter.predates(change)
    }

    /// Whether the release is older than this one, for a deviation whose details differ.
    pub fn before(&self, release: u16) -> bool {
        self.arbiter.release() < Release(release)
    }

    pub fn deviates(&self, deviation: Deviation) -> bool {
        self.arbiter.deviates(deviation)
    }

    /// Whether to follow a deviation that shows only some of the time. The first answer is no.
    pub fn may_deviate(&self, deviation: Deviation) -> bool {
        self.arbiter.dialect.has(deviation) && self.choose(2) == 1 && self.deviates(deviation)
    }

    /// Whether a deviation of compiled code applies this time.
    pub fn deviates_compiled(&self, deviation: Deviation) -> bool {
        self.arbiter.dialect.compiles && self.may_deviate(deviation)
    }

    /// Whether a deviation applies that the interpreter has, and compiled code may not.
    pub fn deviates_interpreted(&self, deviation: Deviation) -> bool {
        match self.arbiter.dialect.compiles {
            true => self.may_deviate(deviation),
            false => self.deviates(deviation),
        }
    }

    pub fn has(&self, policy: Policy) -> bool {
        self.chooser.borrow_mut().has(policy)
    }

    pub fn choose(&self, options: usize) -> usize {
        if self.is_absent { 0 } else { self.chooser.borrow_mut().choose(options) }
    }

    /// The number of finished steps, and of events since.
    pub fn position(&self) -> (usize, usize) {
        (self.steps.borrow().len(), self.events.borrow().len())
    }

    fn record(&self, rule: Rule, fault: Option<Fault>, general: bool) {
        if self.is_absent {
            return;
        }
        let (step, event) = self.position();
        let reasons = &mut *self.reasons.borrow_mut();
        let pending = self.pending.get();
        // A loop without events would otherwise repeat its reasons without end.
        let same =
            |reason: &Reason| reason.rule == rule && reason.fault.is_some() == fault.is_some();
        match reasons[pending..].iter().position(same) {
            Some(_) if general => return,
            Some(earlier) => drop(reasons.remove(pending + earlier)),
            None => {}
        }
        let at = if general { pending } else { reasons.len() };
        reasons.insert(at, Reason { step, event, rule, fault });
    }

    /// Records that a rule explains what comes next.
    pub fn note(&self, rule: Rule) {
        self.record(rule, None, false);
    }

    /// The same, for a rule so general that any other explains more.
    pub fn note_in_passing(&self, rule: Rule) {
        self.record(rule, None, true);
    }

    /// Records that a rule is broken.
    pub fn blame(&self, fault: Fault) {
        self.record(fault.rule, Some(fault), false);
    }

    /// The current step in the guide. A step that the target did not finish guides nothing.
    fn expected(&self) -> Option<&'w StepTrace> {
        self.guide.get()?.trace.steps.get(self.steps.borrow().len())
    }

    /// If the step is guided, the thread that has the next event, or 0 if none has.
    pub fn next_to_speak(&self) -> Option<u8> {
        let next = self.expected()?.events.get(self.events.borrow().len());
        Some(next.map_or(0, |(thread, _)| *thread))
    }

    /// Leaves the guide, if there is one.
    pub fn diverge(&self) -> Result<(), Stop> {
        match self.guide.take() {
            Some(Guide { binding: true, .. }) => Err(Stop::Diverged),
            _ => Ok(()),
        }
    }

    pub fn event(&self, thread: u8, event: Event) -> Result<(), Stop> {
        let (event, position) = ((thread, event), self.events.borrow().len());
        if self.expected().is_some_and(|step| step.events.get(position) != Some(&event)) {
            self.diverge()?;
        }
        let reasons = self.reasons.borrow();
        let faults = reasons[self.pending.replace(reasons.len())..].iter().flat_map(|it| &it.fault);
        let explained =
            faults.map(|it| it.message.len() + it.class.as_ref().map_or(0, |name| name.len()));
        self.bytes.set(self.bytes.get() + text_length(&event.1) + explained.sum::<usize>());
        Limit::RECORD.check(self.bytes.get())?;
        self.events.borrow_mut().push(event);
        Ok(())
    }

    pub fn finish_step(&self, outcome: Outcome) -> Result<(), Stop> {
        let events = self.events.borrow().len();
        let agrees = |step: &StepTrace| step.events.len() == events && step.outcome == outcome;
        if !self.expected().is_some_and(agrees) {
            self.diverge()?;
        }
        self.steps.borrow_mut().push(StepTrace { events: self.events.take(), outcome });
        self.pending.set(self.reasons.borrow().len());
        Ok(())
    }

    /// Takes the record of the finished steps.
    pub fn take_run(&self) -> Run {
        Run {
            trace: Trace { steps: self.steps.take(), ..Trace::default() },
            reasons: self.reasons.take(),
            deviations: self.arbiter.take_applied(),
            ..Run::default()
        }
    }
}

fn text_length(event: &Event) -> usize {
    match event {
        Event::Begin(text, _) | Event::Log(Value::String(text)) => text.len(),
        Event::Log(Value::Class(class) | Value::Instance(class)) => class.name.len(),
        Event::Log(Value::Thrown(it)) => {
            it.class.len() + it.cause.as_ref().map_or(0, |cause| cause.len())
        }
        Event::Log(_) | Event::End => 0,
    }
}
