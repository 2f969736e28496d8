//! Monitors and structured locking (JVMS 2.11.10, 6.5).

use super::frame::Frame;
use super::schedule::Wait;
use super::{Exec, Machine, Thread};
use crate::runtime::choice::Policy;
use crate::runtime::failure::{Stop, broken};
use crate::runtime::object::Object;

impl<'w> Thread<'_, 'w> {
    pub fn owns(&self, object: &Object) -> bool {
        object.monitor.get().is_some_and(|(owner, _)| owner == self.number)
    }

    pub(super) fn enter_monitor(
        &mut self,
        frame: &mut Frame<'w>,
        object: &'w Object<'w>,
    ) -> Exec<'w, ()> {
        self.acquire(object, 1)?;
        if frame.monitors.len() == frame.monitors.capacity() {
            self.machine.occupy(frame.monitors.len())?;
        }
        frame.monitors.push(object);
        Ok(())
    }

    fn acquire(&mut self, object: &'w Object<'w>, more: u32) -> Result<(), Stop> {
        if !self.owns(object) {
            self.wait(Wait::Monitor(object))?;
        }
        let entries = object.monitor.get().map_or(0, |(_, entries)| entries);
        object.monitor.set(Some((self.number, entries.saturating_add(more))));
        self.locks += more as usize;
        Ok(())
    }

    /// Does something in an object's monitor, as a synchronized method of the core library does.
    pub fn synchronized<T>(
        &mut self,
        object: &'w Object<'w>,
        action: impl FnOnce(&mut Self) -> Exec<'w, T>,
    ) -> Exec<'w, T> {
        self.acquire(object, 1)?;
        let result = action(self);
        self.release(object);
        result
    }

    /// `Object.wait` (JLS 17.2.1)
    pub fn wait_on(&mut self, object: &'w Object<'w>, nanoseconds: Option<u64>) -> Exec<'w, ()> {
        let task = self.machine.task()?;
        let Some((_, entries)) = object.monitor.get().filter(|_| self.owns(object)) else {
            broken!(EXEC_MONITOR, "the thread does not own the monitor that it waits on");
        };
        object.monitor.set(None);
        self.locks = self.locks.saturating_sub(entries as usize);
        task.wait_set.set(Some((object, self.machine.now())));
        let waited = self.wait_until(nanoseconds, None, || task.wait_set.get().is_none());
        task.wait_set.set(None);
        if !matches!(waited, Err(super::Abrupt::Failed(_))) {
            self.acquire(object, entries)?;
        }
        waited.map(drop)
    }

    fn release(&mut self, object: &Object) {
        if self.owns(object) {
            self.locks = self.locks.saturating_sub(1);
            object.monitor.update(|it| it.filter(|it| it.1 > 1).map(|(owner, n)| (owner, n - 1)));
        }
    }

    pub(super) fn exit_monitor(
        &mut self,
        frame: &mut Frame<'w>,
        object: &'w Object<'w>,
    ) -> Exec<'w, ()> {
        if !self.owns(object) {
            broken!(EXEC_MONITOR, "the thread does not own the monitor");
        }
        let entry = frame.monitors.iter().rposition(|&entered| entered == object);
        let refused = match entry {
            // The entry of a synchronized method belongs to its caller, though HotSpot lets it go.
            Some(0) if frame.own_monitor == Some(object) => self.referee.choose(2) == 1,
            Some(_) => false,
            None => !self.referee.has(Policy::LaxLocking),
        };
        if refused {
            broken!(EXEC_MONITOR, "this invocation did not enter the monitor");
        }
        entry.map(|at| frame.monitors.remove(at));
        self.release(object);
        Ok(())
    }

    /// Exits the monitor of a synchronized method, and checks that the locking was structured.
    #[inline]
    pub(super) fn leave_monitors(&mut self, frame: &mut Frame<'w>) -> Exec<'w, ()> {
        match frame.own_monitor.is_none() && frame.monitors.is_empty() {
            true => Ok(()),
            false => self.balance_monitors(frame),
        }
    }

    fn balance_monitors(&mut self, frame: &mut Frame<'w>) -> Exec<'w, ()> {
        if frame.own_monitor.is_some_and(|object| !self.owns(object)) {
            broken!(EXEC_MONITOR, "the method has already exited its own monitor");
        }
        if frame.monitors != frame.own_monitor.as_slice() && !self.referee.has(Policy::LaxLocking) {
            broken!(EXEC_MONITOR, "the method's entries and exits do not balance");
        }
        frame.own_monitor.inspect(|object| self.release(object));
        Ok(())
    }

    /// The same for an abrupt completion, which has no second chance to exit the others.
    pub(super) fn unwind_monitors(&mut self, frame: &mut Frame<'w>) -> Exec<'w, ()> {
        let left = self.leave_monitors(frame);
        left.inspect_err(|_| frame.monitors.iter().for_each(|object| self.release(object)))
    }
}

impl<'w> Machine<'w> {
    /// Takes every thread out of an object's wait set, or the one that has waited longest. No
    /// thread of a case can be waiting.
    pub fn notify(&self, object: &'w Object<'w>, all: bool) -> Result<(), Stop> {
        let Some(process) = &self.process else { return Ok(()) };
        let threads = process.threads.borrow();
        let sets = threads.iter().flat_map(|thread| thread.task()).map(|task| &task.wait_set);
        let mut waiting: Vec<_> =
            sets.filter(|set| set.get().is_some_and(|(of, _)| of == object)).collect();
        waiting.sort_by_key(|set| set.get().map(|(_, since)| since));
        waiting.iter().take(if all { waiting.len() } else { 1 }).for_each(|set| set.set(None));
        self.signal()
    }
}
