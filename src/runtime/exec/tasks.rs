//! The threads of a program. They take turns in one fixed order, by a clock that counts
//! instructions, so that a program does the same every time and sleeping takes no time.

use std::cell::{Cell, RefCell};

use corosensei::stack::DefaultStack;
use corosensei::{CoroutineResult, ScopedCoroutine};

use super::schedule::Wait;
use super::stack::Stack;
use super::tracing::Open;
use super::{Exec, Machine, Thread};
use crate::classfile::Text;
use crate::runtime::failure::{Limit, Stop};
use crate::runtime::library;
use crate::runtime::object::Object;

/// Enough for the limit on frames, which are far larger unoptimized. Only what is used is mapped.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 1 << 30 } else { 256 << 20 };
/// The instructions of one turn.
const TURN: usize = 1_000_000;
/// How many turns in a row a thread may have while it holds a monitor or initializes a class.
const LONG_TURN: u8 = 10;

pub(super) type Yielder = corosensei::Yielder<Result<(), Stop>, ()>;
/// Lets the worker at a position go on.
type Resume<'a> = &'a mut dyn FnMut(usize) -> Result<(), Stop>;

/// Whether a thread has been started, and has ended.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::runtime) enum Life {
    #[default]
    New,
    Alive,
    Ended,
}

/// What a Thread object stands for.
#[derive(Default)]
pub(in crate::runtime) struct Task<'w> {
    pub name: RefCell<Text>,
    pub life: Cell<Life>,
    pub daemon: Cell<bool>,
    pub interrupted: Cell<bool>,
    /// The lock that it is about to take.
    pub(super) wait: Cell<Option<Wait<'w>>>,
    /// While it waits for a condition, the time at which it gives up, if any.
    pub waits_until: Cell<Option<Option<u64>>>,
    /// Whether nothing has happened since it last tested that condition.
    parked: Cell<bool>,
    /// The object in whose wait set it is, and since when.
    pub wait_set: Cell<Option<(&'w Object<'w>, u64)>>,
    pub(super) stack: Cell<Option<Stack<'w>>>,
    /// The coroutine that runs it, which is also its number.
    worker: Cell<Option<u8>>,
    /// The phases of classes that it has begun and not ended.
    pub(super) phases: RefCell<Vec<Open>>,
}

impl Task<'_> {
    pub fn named(name: Text) -> Self {
        Task { name: name.into(), ..Task::default() }
    }

    /// Whether it cannot enter a monitor.
    pub fn is_blocked(&self) -> bool {
        matches!(self.wait.get(), Some(wait @ Wait::Monitor(_)) if wait.is_blocked())
    }

    fn can_go_on(&self, now: u64) -> bool {
        let due = self.waits_until.get().flatten().is_some_and(|deadline| deadline <= now);
        (due || !self.parked.get()) && self.wait.get().is_none_or(|it| !it.is_blocked())
    }
}

impl<'w> Machine<'w> {
    /// The nanoseconds since the program started.
    pub fn now(&self) -> u64 {
        let idle = self.process.as_ref().map_or(0, |it| it.idle.get());
        idle.saturating_add(self.instructions.get() as u64)
    }

    /// The task of the thread that is running.
    pub fn task(&self) -> Result<&'w Task<'w>, Stop> {
        self.process()?.current.get().ok_or_else(Stop::unverified)?.task()
    }

    pub fn start(&self, thread: &'w Object<'w>) -> Result<(), Stop> {
        thread.task()?.life.set(Life::Alive);
        self.process()?.threads.borrow_mut().push(thread);
        Ok(())
    }

    /// Has every thread that waits for a condition test it again.
    pub fn signal(&self) -> Result<(), Stop> {
        let threads = self.process()?.threads.borrow();
        threads.iter().try_for_each(|thread| thread.task().map(|it| it.parked.set(false)))
    }

    /// A thread for the running task, as it is when the linker has called back.
    pub(super) fn reentered(&self) -> Result<Thread<'_, 'w>, Stop> {
        Ok(Thread::new(self, self.task()?.worker.get().unwrap_or(0)))
    }

    /// Gives turns until the program ends.
    pub(super) fn run_tasks(&self, main: &'w Object<'w>) -> Result<(), Stop> {
        self.add_worker(main, 0, &mut |_| Ok(()))
    }

    /// Makes one more coroutine, which runs one task after another, and goes on giving turns.
    fn add_worker(&self, main: &'w Object<'w>, number: usize, earlier: Resume) -> Result<(), Stop> {
        Limit::LIVE_THREADS.check(number + 1)?;
        let stack = DefaultStack::new(STACK_BYTES);
        let stack = stack.map_err(|error| Stop::because(format_args!("no stack: {error}")))?;
        let body = |turns: &Yielder, mut order: Result<(), Stop>| loop {
            let mut thread = Thread::new(self, number as u8);
            thread.turns = Some(turns);
            if let Err(stop) = order.and_then(|()| thread.run_task(main)) {
                return stop;
            }
            order = turns.suspend(());
        };
        ScopedCoroutine::with_stack(stack, body).scope(|mut coroutine| {
            let mut ended = false;
            let result = self.give_turns(main, number + 1, &mut |worker| {
                if worker != number {
                    return earlier(worker);
                }
                match coroutine.resume(Ok(())) {
                    CoroutineResult::Yield(()) => Ok(()),
                    CoroutineResult::Return(stop) => {
                        ended = true;
                        Err(stop)
                    }
                }
            });
            if !ended {
                coroutine.resume(Err(Stop::Abandoned));
            }
            result
        })
    }

    fn give_turns(&self, main: &'w Object<'w>, workers: usize, resume: Resume) -> Result<(), Stop> {
        let process = self.process()?;
        while let Some(thread) = self.next_task()? {
            let (task, threads) = (thread.task()?, process.threads.borrow());
            let is_free = |&number: &u8| {
                threads.iter().flat_map(|it| it.task()).all(|it| it.worker.get() != Some(number))
            };
            let Some(worker) = task.worker.get().or_else(|| (0..workers as u8).find(is_free))
            else {
                drop(threads);
                return self.add_worker(main, workers, resume);
            };
            drop(threads);
            task.worker.set(Some(worker));
            process.current.set(Some(thread));
            self.switch_to(task.stack.get().unwrap_or_else(|| self.new_stack()));
            self.renew_turn();
            resume(worker.into())?;
            task.stack.set(Some(self.stack()));
            // All the others, even those that it has started, go before its next turn.
            process.threads.borrow_mut().sort_by_key(|&it| it == thread);
        }
        Ok(())
    }

    fn renew_turn(&self) {
        let end = self.instructions.get().saturating_add(TURN);
        self.checkpoint.set(end.min(self.limits.instructions.most));
    }

    /// The thread that goes next, after the time has passed that all would have waited.
    fn next_task(&self) -> Result<Option<&'w Object<'w>>, Stop> {
        let process = self.process()?;
        loop {
            let threads = process.threads.borrow();
            let tasks = threads.iter().flat_map(|thread| thread.task());
            if tasks.clone().all(|task| task.daemon.get()) {
                drop(threads);
                let hooks = process.hooks.take();
                if hooks.is_empty() {
                    return Ok(None);
                }
                for hook in hooks {
                    hook.task()?.daemon.set(false);
                    self.start(hook)?;
                }
                continue;
            }
            let now = self.now();
            if let Some(position) = tasks.clone().position(|task| task.can_go_on(now)) {
                return Ok(threads.get(position).copied());
            }
            let deadlines = tasks.clone().filter_map(|task| task.waits_until.get().flatten());
            let Some(deadline) = deadlines.filter(|&deadline| deadline > now).min() else {
                let waits: Vec<_> = tasks.map(describe_wait).collect();
                return Err(Stop::because(format_args!("deadlock: {}", waits.join("; "))));
            };
            process.idle.update(|idle| idle.saturating_add(deadline - now));
        }
    }
}

fn describe_wait(task: &Task) -> String {
    let what = match task.wait.get() {
        Some(Wait::Class(class)) => format!("the initialization of {}", class.name),
        Some(Wait::Monitor(object)) => format!("the monitor of a {}", object.class.name),
        _ => "another thread".into(),
    };
    format!("{:?} waits for {what}", task.name.borrow())
}

impl<'w> Thread<'_, 'w> {
    fn run_task(&mut self, main: &'w Object<'w>) -> Result<(), Stop> {
        let (machine, process) = (self.machine, self.machine.process()?);
        let thread = process.current.get().ok_or_else(Stop::unverified)?;
        let result = match thread == main {
            true => self.run_main(),
            false => self.send("Runnable.run", &[thread.into()]),
        };
        if let Err(abrupt) = result {
            let exception = machine.exception(abrupt)?;
            process.status.update(|status| if thread == main { 1 } else { status });
            if let Err(abrupt) = library::report_uncaught(self, thread, exception) {
                machine.exception(abrupt)?;
            }
        }
        thread.task()?.life.set(Life::Ended);
        process.threads.borrow_mut().retain(|&it| it != thread);
        machine.notify(thread, true)
    }

    /// Ends a turn that has had its instructions. Loading is atomic, so a loader that the linker
    /// has called is not interrupted, and a thread that may hold up such a loader seldom is.
    #[cold]
    pub(super) fn end_turn(&mut self) -> Result<(), Stop> {
        let machine = self.machine;
        machine.limits.instructions.check(machine.instructions.get())?;
        machine.renew_turn();
        self.overtime = if self.locks > 0 { (self.overtime + 1) % LONG_TURN } else { 0 };
        if self.overtime == 0 { self.give_way() } else { Ok(()) }
    }

    /// Lets the other threads go first.
    pub fn give_way(&mut self) -> Result<(), Stop> {
        // A change of turns costs far more than an instruction.
        self.machine.spend(100)?;
        self.turns.map_or(Ok(()), |turns| turns.suspend(()))
    }

    /// Gives up the turn until a lock is free.
    pub(super) fn block(&mut self, wait: Wait<'w>) -> Result<(), Stop> {
        let task = self.machine.task()?;
        self.turns.ok_or_else(waits_in_loader)?;
        task.wait.set(Some(wait));
        self.give_way()?;
        task.wait.set(None);
        Ok(())
    }

    /// Gives up the turn until there is a [signal](Machine::signal), or the time has come.
    pub fn park(&mut self, deadline: Option<u64>) -> Result<(), Stop> {
        let (machine, task) = (self.machine, self.machine.task()?);
        if self.turns.is_none() {
            let rest = deadline.ok_or_else(waits_in_loader)?.saturating_sub(machine.now());
            machine.process()?.idle.update(|idle| idle.saturating_add(rest));
            return Ok(());
        }
        task.waits_until.set(Some(deadline));
        task.parked.set(true);
        self.give_way()?;
        task.parked.set(false);
        task.waits_until.set(None);
        Ok(())
    }

    /// Waits for a condition, for so many nanoseconds at most, and tells whether it holds. An
    /// interrupt ends the wait with InterruptedException and this message.
    pub fn wait_until(
        &mut self,
        nanoseconds: Option<u64>,
        message: Option<&str>,
        condition: impl Fn() -> bool,
    ) -> Exec<'w, bool> {
        let (machine, task) = (self.machine, self.machine.task()?);
        let deadline = nanoseconds.map(|it| machine.now().saturating_add(it));
        while !condition() {
            if task.interrupted.replace(false) {
                return Err(machine.raise("java/lang/InterruptedException", message));
            }
            if deadline.is_some_and(|deadline| deadline <= machine.now()) {
                return Ok(false);
            }
            self.park(deadline)?;
        }
        Ok(true)
    }
}

fn waits_in_loader() -> Stop {
    Stop::unsupported("waiting for another thread in a class loader that the JVM has called")
}
