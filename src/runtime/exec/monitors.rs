//! Monitors and structured locking (JVMS 2.11.10, 6.5).

use super::frame::Frame;
use super::schedule::Wait;
use super::{Exec, Thread};
use crate::runtime::choice::Policy;
use crate::runtime::failure::broken;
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
        if !self.owns(object) {
            self.wait(Wait::Monitor(object))?;
        }
        let entries = object.monitor.get().map_or(0, |(_, entries)| entries);
        object.monitor.set(Some((self.number, entries + 1)));
        frame.monitors.push(object);
        Ok(())
    }

    fn release(&self, object: &Object) {
        if self.owns(object) {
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
