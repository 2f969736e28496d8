//! Several threads, as coroutines that take turns.
//!
//! A thread offers its turn only before something that another thread could affect or see. A state
//! is identified by what each thread has seen, so schedules that differ only in the order of
//! independent actions meet, and are followed once.

use std::cell::{Cell, RefCell};
use std::ptr;

use corosensei::stack::DefaultStack;
use corosensei::{CoroutineResult, ScopedCoroutine};

use super::{Exec, Machine, Site, Thread};
use crate::case::{Call, Event, Outcome};
use crate::runtime::choice::mix;
use crate::runtime::class::{Class, State};
use crate::runtime::failure::{Limit, Stop};
use crate::runtime::object::{Object, Value};

/// Enough for the limits on frames and nesting, even unoptimized or with a sanitizer.
const STACK_BYTES: usize = 16 << 20;

thread_local! {
    /// Mapping a stack takes longer than most runs.
    static STACKS: RefCell<Vec<DefaultStack>> = RefCell::default();
}

fn with_spare_stack<T>(action: impl FnOnce(&mut DefaultStack) -> T) -> Result<T, Stop> {
    let stack = STACKS.with_borrow_mut(Vec::pop).map_or_else(|| DefaultStack::new(STACK_BYTES), Ok);
    let mut stack = stack.map_err(|error| Stop::because(format_args!("no stack: {error}")))?;
    let result = action(&mut stack);
    STACKS.with_borrow_mut(|stacks| stacks.push(stack));
    Ok(result)
}

/// Does something on a stack that has room for the limits, which the caller's may lack.
pub(in crate::runtime) fn on_own_stack<T>(action: impl FnOnce() -> T) -> Result<T, Stop> {
    with_spare_stack(|stack| corosensei::on_stack(stack, action))
}

/// What a thread is about to do.
#[derive(Clone, Copy)]
pub(super) enum Wait<'w> {
    /// Something that nothing can hold up.
    Turn,
    /// Nothing, but it would rather that the others went first.
    Pause,
    /// Add an event to a trace that is being followed.
    Event,
    /// Take a class's initialization lock.
    Class(&'w Class<'w>),
    /// Enter a monitor that it does not own.
    Monitor(&'w Object<'w>),
}

impl Wait<'_> {
    pub fn is_blocked(self) -> bool {
        match self {
            Wait::Class(class) => matches!(class.state.get(), State::InProgress(_)),
            Wait::Monitor(object) => object.monitor.get().is_some(),
            Wait::Turn | Wait::Pause | Wait::Event => false,
        }
    }
}

/// Something that threads write, by its address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variable(usize, Option<Site>);

impl Variable {
    fn of(cell: &Cell<Value>) -> Variable {
        Variable(ptr::from_ref(cell).addr(), None)
    }

    pub fn site(class: &Class, site: Site) -> Variable {
        Variable(ptr::from_ref(class).addr(), Some(site))
    }
}

/// Where a thread stands, and its history.
type Progress<'w> = CoroutineResult<(Wait<'w>, u64), (Result<Outcome, Stop>, u64)>;
/// Lets the thread at a position go on, or tells it to stop.
type Resume<'a, 'w> = &'a mut dyn FnMut(usize, Result<(), Stop>) -> Progress<'w>;
pub(super) type Yielder<'w> = corosensei::Yielder<Result<(), Stop>, (Wait<'w>, u64)>;

impl<'w> Thread<'_, 'w> {
    /// Gives up the turn until the thread is chosen for what it is about to do.
    pub(super) fn hold(&mut self, wait: Wait<'w>) -> Result<(), Stop> {
        match self.scheduler {
            Some(scheduler) => {
                let stack = self.machine.stack();
                let order = scheduler.suspend((wait, self.history));
                self.machine.switch_to(stack);
                order
            }
            None if wait.is_blocked() && self.machine.process.is_some() => self.block(wait),
            None if wait.is_blocked() => Err(Stop::because("a thread has ended with a lock held")),
            None => Ok(()),
        }
    }

    /// The same, for an action with no result that others could change.
    pub(super) fn wait(&mut self, wait: Wait<'w>) -> Result<(), Stop> {
        self.hold(wait)?;
        self.observe(0);
        Ok(())
    }

    /// Adds to the thread's history.
    #[inline]
    pub(super) fn observe(&mut self, what: u64) {
        if self.scheduler.is_some() {
            self.history = mix(self.history, what);
        }
    }

    /// Comes before the use of a variable, which other threads may be using if it is `shared`.
    #[inline]
    pub fn contend(&mut self, shared: bool) -> Result<(), Stop> {
        if shared && self.scheduler.is_some() { self.wait(Wait::Turn) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn saw(&mut self, variable: Variable) {
        if self.scheduler.is_some() {
            let stamp = self.machine.stamps.borrow().get(&variable).copied();
            self.observe(stamp.unwrap_or(0));
        }
    }

    pub(super) fn wrote(&mut self, variable: Variable, value: Value<'w>) {
        if self.scheduler.is_some() {
            self.observe(0);
            self.machine.stamps.borrow_mut().insert(variable, self.history);
        }
        let (mut next, mut pending) = (value.object(), Vec::new());
        while let Some(object) = next {
            if !object.shared.replace(true) {
                pending.extend(object.slots.iter().filter_map(|slot| slot.get().object()));
            }
            next = pending.pop();
        }
    }

    #[inline]
    pub fn read(&mut self, variable: &Cell<Value<'w>>) -> Value<'w> {
        if self.scheduler.is_some() {
            self.saw(Variable::of(variable));
        }
        variable.get()
    }

    /// Assigns a variable. If it is `shared`, so from now on is whatever the value leads to.
    #[inline]
    pub fn write(&mut self, variable: &Cell<Value<'w>>, value: Value<'w>, shared: bool) {
        variable.set(value);
        if shared && self.machine.process.is_none() {
            self.wrote(Variable::of(variable), value);
        }
    }

    /// Adds an event to the trace.
    pub fn emit(&mut self, event: Event) -> Exec<'w> {
        if self.referee.next_to_speak().is_some_and(|next| next != self.number) {
            self.hold(Wait::Event)?;
        }
        self.observe(0);
        self.referee.event(self.number, event)?;
        Ok(Value::Unset)
    }

    /// Lets the other threads go first. A trace that is being followed already says who does.
    pub fn pause(&mut self) -> Exec<'w> {
        if self.referee.next_to_speak().is_none() {
            self.wait(Wait::Pause)?;
        }
        Ok(Value::Unset)
    }
}

impl<'w> Machine<'w> {
    /// Makes calls at once, each on the class that has been loaded for it.
    pub(super) fn run_threads(&self, calls: &[(&'w Class<'w>, &Call)]) -> Result<Outcome, Stop> {
        Limit::THREADS.check(calls.len())?;
        let effects = self.linker.order_effects.get();
        let nobody: Resume = &mut |_, _| CoroutineResult::Return((Err(Stop::Abandoned), 0));
        let stack = self.stack();
        let outcomes = self.spawn(calls, 0, nobody);
        self.switch_to(stack);
        if self.linker.order_effects.get() != effects {
            return Err(Stop::because("threads race to load classes whose order matters"));
        }
        outcomes.map(Outcome::Threads)
    }

    /// Makes a coroutine for each call from `position` on, and schedules them with the `earlier`.
    fn spawn(
        &self,
        calls: &[(&'w Class<'w>, &Call)],
        position: usize,
        earlier: Resume<'_, 'w>,
    ) -> Result<Vec<Outcome>, Stop> {
        let Some(&(class, call)) = calls.get(position) else {
            return self.schedule(calls.len(), earlier);
        };
        let body = |scheduler: &Yielder<'w>, start: Result<(), Stop>| {
            let mut thread = Thread::new(self, position as u8 + 1);
            thread.scheduler = Some(scheduler);
            self.switch_to(self.new_stack());
            thread.observe(0);
            let outcome = start.and_then(|()| self.outcome(thread.call_static(class, call)));
            (outcome, thread.history)
        };
        with_spare_stack(|stack| {
            ScopedCoroutine::with_stack(stack, body).scope(|mut coroutine| {
                self.spawn(calls, position + 1, &mut |thread, order| match thread == position {
                    true => coroutine.resume(order),
                    false => earlier(thread, order),
                })
            })
        })?
    }

    fn schedule(&self, count: usize, resume: Resume<'_, 'w>) -> Result<Vec<Outcome>, Stop> {
        let start = |position| Slot { wait: Some(Wait::Turn), history: position as u64 };
        let mut threads: Vec<Slot> = (0..count).map(start).collect();
        let mut outcomes = vec![Outcome::Deadlocked; count];
        let mut take_turns = || {
            let mut preferred = 0;
            while let Some(next) = self.next_thread(&threads, preferred)? {
                threads[next] = match resume(next, Ok(())) {
                    CoroutineResult::Yield((wait, history)) => Slot { wait: Some(wait), history },
                    CoroutineResult::Return((outcome, history)) => {
                        threads[next].wait = None;
                        outcomes[next] = outcome?;
                        Slot { wait: None, history: !history }
                    }
                };
                preferred = next + usize::from(matches!(threads[next].wait, Some(Wait::Pause)));
            }
            Ok(())
        };
        let ended = take_turns();
        for position in (0..count).filter(|&position| threads[position].wait.is_some()) {
            resume(position, Err(Stop::Abandoned));
        }
        self.linker.referee.chooser.borrow_mut().absorb(self.state(&threads));
        self.stamps.borrow_mut().clear();
        ended.map(|()| outcomes)
    }

    /// The thread that goes next; `None` once all have ended or are deadlocked.
    fn next_thread(&self, threads: &[Slot], preferred: usize) -> Result<Option<usize>, Stop> {
        let referee = &self.linker.referee;
        let guide = referee.next_to_speak();
        let speaker = guide.and_then(|number| usize::from(number).checked_sub(1));
        let wait = |position: usize| threads.get(position).and_then(|thread| thread.wait);
        // An event affects nothing else, so one that is due need not wait for anything.
        if let Some(Wait::Event) = speaker.and_then(wait) {
            return Ok(speaker);
        }
        let first = speaker.unwrap_or(preferred);
        let in_turn = (first..first + threads.len()).map(|position| position % threads.len());
        let able = in_turn.filter(|&position| wait(position).is_some_and(|it| !it.is_blocked()));
        let mut allowed =
            able.clone().filter(|&it| guide.is_none() || !matches!(wait(it), Some(Wait::Event)));
        let options = allowed.clone().count();
        if options == 0 && able.clone().next().is_some() {
            referee.diverge()?;
            return self.next_thread(threads, preferred);
        }
        Ok(allowed.nth(referee.chooser.borrow_mut().schedule(options, self.state(threads))?))
    }

    fn state(&self, threads: &[Slot]) -> u64 {
        let variables = self.stamps.borrow().values().copied().fold(0, u64::wrapping_add);
        threads.iter().map(|thread| thread.history).fold(variables, mix)
    }
}

/// A thread as the scheduler sees it.
struct Slot<'w> {
    /// `None` once it has ended.
    wait: Option<Wait<'w>>,
    history: u64,
}
