//! Invariants of when initializers run, and in what order (JVMS 5.5).

use super::markers::{Class, Initializer, Markers, Meaning};
use super::{Violation, broken};
use crate::case::{Assembled, Call, Event, LoaderId, Request, Step, StepTrace, Trace};
use crate::classfile::Text;
use crate::rules::Rule;

/// How many supertypes of one class are followed. Hierarchies may be circular, or lattices.
const MAX_SUPERTYPES: usize = 128;

pub(super) fn check(case: &Assembled<'_>, trace: &Trace) -> Result<(), Violation> {
    let mut events = trace.steps.iter().flat_map(|step| &step.events);
    let begins = events.any(|(_, event)| matches!(event, Event::Begin(..)));
    let Some(markers) = begins.then(|| Markers::read(case)).flatten() else { return Ok(()) };
    let mut history = History { markers: &markers, begun: Vec::new(), renewed: Vec::new() };
    for (at, (step, seen)) in case.case.steps.iter().zip(&trace.steps).enumerate() {
        history.check(step, seen).map_err(|broken| broken.at(at))?;
    }
    Ok(())
}

/// One run of an initializer within a step.
struct Span<'a> {
    name: &'a Text,
    loader: Option<LoaderId>,
    thread: u8,
    /// The position of its `begin` among the step's events.
    begin: usize,
    /// A position by which it had ended, for all that is known.
    end: usize,
    /// Whether it is known to have run all the way to `end`.
    exact: bool,
    /// How many initializers of its thread may have been running when it began.
    depth: usize,
}

impl Span<'_> {
    fn covers(&self, event: usize) -> bool {
        (self.begin..self.end).contains(&event)
    }
}

/// Pairs each `end` with the latest open `begin` of its thread. An initializer that threw without
/// an `end` makes the spans of that thread too long, and never too short.
fn spans(events: &[(u8, Event)], ends: bool) -> Vec<Span<'_>> {
    let (mut spans, mut open) = (Vec::<Span>::new(), Vec::<usize>::new());
    for (at, &(thread, ref event)) in events.iter().enumerate() {
        let own = |&span: &usize| spans[span].thread == thread;
        match event {
            Event::Begin(name, loader) => {
                let (depth, end) = (open.iter().copied().filter(own).count(), events.len());
                open.push(spans.len());
                spans.push(Span {
                    name,
                    loader: *loader,
                    thread,
                    begin: at,
                    end,
                    exact: true,
                    depth,
                });
            }
            Event::End if ends && let Some(latest) = open.iter().rposition(own) => {
                spans[open.remove(latest)].end = at;
            }
            _ => {}
        }
    }
    let unbalanced: Vec<u8> = open.iter().map(|&span| spans[span].thread).collect();
    spans.iter_mut().for_each(|span| span.exact = !unbalanced.contains(&span.thread));
    spans
}

struct History<'a> {
    markers: &'a Markers<'a>,
    begun: Vec<(&'a Text, Option<LoaderId>)>,
    renewed: Vec<LoaderId>,
}

impl<'a> History<'a> {
    fn check(&mut self, step: &Step, seen: &'a StepTrace) -> Result<(), Violation> {
        let spans = spans(&seen.events, self.markers.ends);
        for span in &spans {
            self.begun.push((span.name, span.loader));
            self.check_once(span)?;
            if let Some(class) = self.class(span.name) {
                self.check_prerequisites(class, span, &spans)?;
            }
        }
        match step {
            Step::Init(request) => self.check_order(request, &spans),
            Step::Threads(calls) => self.check_callers_wait(calls, seen, &spans),
            Step::Renew(loader) => {
                self.renewed.push(*loader);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The one class that a name can stand for.
    fn class(&self, name: &[u8]) -> Option<&'a Class<'a>> {
        let Meaning::Class(class) = self.markers.meaning(name) else { return None };
        class.definer().is_some_and(|loader| !self.renewed.contains(&loader)).then_some(class)
    }

    /// An initializer runs at most once in each generation of each loader that can define it.
    fn check_once(&self, span: &Span<'_>) -> Result<(), Violation> {
        let counts = |loader: Option<LoaderId>| span.loader.is_none() || loader == span.loader;
        let definers = self.markers.named(span.name).flat_map(|class| &class.entry.loaders);
        let generations = |&id: &LoaderId| 1 + self.renewed.iter().filter(|&&it| it == id).count();
        let allowed: usize = definers.filter(|&&id| counts(Some(id))).map(generations).sum();
        let runs = self.begun.iter().filter(|&&(name, loader)| name == span.name && counts(loader));
        if runs.count() > allowed.max(1) {
            let expected = format_args!("one initialization of each class {}", span.name);
            return broken(Rule::INIT_ONCE, expected, "another");
        }
        Ok(())
    }

    /// A class's initializer starts after those of its superclass and its superinterfaces with
    /// default methods, and not while another thread is still running one of them.
    fn check_prerequisites(
        &self,
        class: &'a Class<'a>,
        span: &Span<'_>,
        spans: &[Span<'_>],
    ) -> Result<(), Violation> {
        if class.is_interface() {
            return Ok(());
        }
        let (mut needed, mut budget) = (Vec::new(), MAX_SUPERTYPES);
        needed.extend(class.superclass().and_then(|name| self.class(name)));
        // Those that were found before any doubt arose are needed all the same.
        let _ = self.push_interfaces(class, &mut needed, &mut budget);
        needed.retain(|needed| needed.initializer == Initializer::Marked);
        for needed in needed {
            let name = &needed.entry.name;
            let actual = || format!("begin {}", span.name);
            let elsewhere = |other: &Span| other.thread != span.thread && other.exact;
            if spans.iter().any(|it| it.name == name && elsewhere(it) && it.covers(span.begin)) {
                return broken(Rule::INIT_LOCK, format_args!("a wait for {name}"), actual());
            }
            if !self.begun.iter().any(|&(begun, _)| begun == name)
                && !self.may_be_under_way(needed, span, spans)
            {
                let rule = match needed.is_interface() {
                    true => Rule::INIT_SUPERINTERFACE_ORDER,
                    false => Rule::INIT_SUPERCLASS_FIRST,
                };
                return broken(rule, format_args!("begin {name}"), actual());
            }
        }
        Ok(())
    }

    /// Whether the thread may be initializing a class's supertypes for it. A request from inside
    /// one of their initializers finds the class in progress, and goes on at once (step 3).
    fn may_be_under_way(&self, class: &'a Class<'a>, span: &Span<'_>, spans: &[Span<'_>]) -> bool {
        let Some(order) = self.order(class) else { return true };
        let around = |outer: &&Span| outer.thread == span.thread && outer.covers(span.begin);
        let mut running = spans.iter().filter(around);
        running.any(|outer| order.iter().any(|above| above.entry.name == *outer.name))
    }

    /// Initializing a class starts initializers in the order of step 7, and starts no others.
    fn check_order(&self, request: &Request, spans: &[Span<'_>]) -> Result<(), Violation> {
        let Some(order) = self.class(&request.name).and_then(|class| self.order(class)) else {
            return Ok(());
        };
        let mut ahead = order.iter();
        for span in spans.iter().filter(|span| span.depth == 0) {
            let is_it = |class: &&Class| class.entry.name == *span.name;
            if ahead.any(is_it) {
                continue;
            }
            let rule = match order.iter().copied().find(is_it) {
                Some(late) if late.is_interface() => Rule::INIT_SUPERINTERFACE_ORDER,
                Some(_) => Rule::INIT_SUPERCLASS_FIRST,
                None => Rule::INIT_ONLY_WHEN_USED,
            };
            let names: Vec<_> = order.iter().map(|class| class.entry.name.to_string()).collect();
            let expected = format_args!("initializers in the order {}", names.join(", "));
            return broken(rule, expected, format_args!("begin {}", span.name));
        }
        Ok(())
    }

    /// A thread does nothing while another is initializing the class that it was started on.
    fn check_callers_wait(
        &self,
        calls: &[Call],
        seen: &StepTrace,
        spans: &[Span<'_>],
    ) -> Result<(), Violation> {
        for (call, thread) in calls.iter().zip(1..=u8::MAX) {
            let name = &call.class.name;
            let first = seen.events.iter().enumerate().find(|(_, (by, _))| *by == thread);
            if let Some(span) = spans.iter().find(|span| span.name == name)
                && let Some((at, (_, event))) = first
                && self.class(name).is_some()
                && span.thread != thread
                && span.exact
                && at < span.end
            {
                let expected = format_args!("thread {thread} to wait for {name}");
                return broken(Rule::INIT_LOCK, expected, event);
            }
        }
        Ok(())
    }

    /// The classes that initializing one may initialize, in order, repeats included. Gives `None`
    /// if one of them is in doubt, or has an initializer that would not be seen.
    fn order(&self, class: &'a Class<'a>) -> Option<Vec<&'a Class<'a>>> {
        let (mut order, mut budget) = (Vec::new(), MAX_SUPERTYPES);
        self.push_class(class, &mut order, &mut budget)?;
        order.iter().all(|class| class.initializer != Initializer::Silent).then_some(order)
    }

    fn push_class(
        &self,
        class: &'a Class<'a>,
        order: &mut Vec<&'a Class<'a>>,
        budget: &mut usize,
    ) -> Option<()> {
        if !class.is_interface() {
            if let Some(superclass) = self.supertype(class.superclass()?, budget)? {
                self.push_class(superclass, order, budget)?;
            }
            self.push_interfaces(class, order, budget)?;
        }
        order.push(class);
        Some(())
    }

    fn push_interfaces(
        &self,
        class: &'a Class<'a>,
        order: &mut Vec<&'a Class<'a>>,
        budget: &mut usize,
    ) -> Option<()> {
        for name in class.interfaces() {
            if let Some(interface) = self.supertype(name, budget)? {
                self.push_interfaces(interface, order, budget)?;
                order.extend(interface.has_concrete_instance_method().then_some(interface));
            }
        }
        Some(())
    }

    /// Gives `Some(None)` for a core class, whose initializer is of no concern.
    fn supertype(&self, name: &[u8], budget: &mut usize) -> Option<Option<&'a Class<'a>>> {
        *budget = budget.checked_sub(1)?;
        match self.markers.meaning(name) {
            Meaning::Outside => Some(None),
            Meaning::Class(_) | Meaning::Ambiguous => self.class(name).map(Some),
        }
    }
}
