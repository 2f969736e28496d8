//! Initialization (JVMS 5.5).

use super::schedule::Wait;
use super::{Abrupt, Exec, Thread};
use crate::classfile::flags::STATIC;
use crate::rules::{Deviation, Rule};
use crate::runtime::class::{Class, Member, State};
use crate::runtime::library;
use crate::runtime::link::{Host, Resolved};
use crate::runtime::program::Phase;

impl<'w> Thread<'_, 'w> {
    /// Links and initializes a class, unless that is done. `trigger` is the rule that calls for it.
    pub fn initialize(&mut self, class: &'w Class<'w>, trigger: Rule) -> Exec<'w, ()> {
        if class.state.get() == State::Uninitialized {
            // Whether it links can then depend on what other threads have done.
            self.contend(self.referee.arbiter.dialect.has(Deviation::ERRONEOUS_SUPERTYPE))?;
            self.linker.link(class).inspect_err(|_| self.observe(4))?;
        }
        let foreign = self.caller != Some(class);
        let state = self.take_lock(class)?;
        if matches!(state, State::InProgress(_)) && self.machine.is_traced() {
            self.machine.trace_recursive_request(class);
        }
        match state {
            State::Uninitialized => {}
            State::InProgress(_) if foreign => {
                self.referee.note(Rule::INIT_RECURSIVE);
                return Ok(());
            }
            State::InProgress(_) => {
                self.referee.note_in_passing(Rule::INIT_RECURSIVE);
                return Ok(());
            }
            State::Initialized => {
                if foreign && class.is_derived() && self.initializer(class).is_some() {
                    self.referee.note_in_passing(Rule::INIT_ONCE);
                }
                return Ok(());
            }
            State::Erroneous => return Err(self.machine.erroneous(class)),
        }
        if class.is_derived() {
            self.referee.note(trigger);
        }
        class.state.set(State::InProgress(self.number));
        self.locks += 1;
        let initialize = |thread: &mut Self| thread.nested(|it| it.run_initializers(class));
        let result = match class.hidden.get() {
            true => initialize(self),
            false => self.traced(Phase::Initialize, class.into(), Some(trigger), initialize),
        };
        self.locks = self.locks.saturating_sub(1);
        if let Err(Abrupt::Thrown(exception)) = result {
            self.remember_failure(class, exception)?;
        }
        class.state.set(if result.is_ok() { State::Initialized } else { State::Erroneous });
        result
    }

    /// Steps 1 and 2: the state of a class once no other thread is initializing it.
    fn take_lock(&mut self, class: &'w Class<'w>) -> Exec<'w, State> {
        let before = class.state.get();
        let busy = matches!(before, State::InProgress(thread) if thread != self.number);
        if busy {
            self.referee.note(Rule::INIT_LOCK);
        }
        if busy || before == State::Uninitialized {
            self.hold(Wait::Class(class))?;
        }
        let state = class.state.get();
        if state != before {
            self.referee.note(Rule::INIT_LOCK);
        }
        self.observe(match state {
            State::Uninitialized => 1,
            State::Erroneous => 2,
            State::InProgress(_) | State::Initialized => 3,
        });
        Ok(state)
    }

    /// Steps 6 to 11
    fn run_initializers(&mut self, class: &'w Class<'w>) -> Exec<'w, ()> {
        let file = class.file()?;
        for (position, (field, variable)) in file.fields.iter().zip(&class.statics).enumerate() {
            if let Some(index) = class.constant_value(position) {
                let descriptor = file.utf8(field.descriptor).unwrap_or_default();
                variable.set(self.constant(class, index)?.narrowed(descriptor));
                self.referee.note_in_passing(Rule::INIT_CONSTANT_VALUE);
            }
        }
        if let Some(superclass) = class.superclass.filter(|_| !class.is_interface()) {
            self.initialize(superclass, Rule::INIT_SUPERCLASS_FIRST)?;
        }
        let enumeration =
            class.interfaces.iter().flat_map(|it| it.all_interfaces.iter().chain([it]));
        for &interface in enumeration.filter(|it| it.is_derived()) {
            match !class.is_interface() && interface.has_instance_code() {
                true => self.initialize(interface, Rule::INIT_SUPERINTERFACE_ORDER)?,
                false => self.leave_uninitialized(interface),
            }
        }
        let Some(Err(abrupt)) = self.initializer(class).map(|method| self.call(method, &[])) else {
            return Ok(());
        };
        let exception = self.machine.exception(abrupt)?;
        self.remember_failure(class, exception)?;
        if exception.is_a(library::ERROR) {
            self.referee.note(Rule::INIT_ERROR);
            return Err(Abrupt::Thrown(exception));
        }
        Err(Abrupt::Thrown(self.machine.wrap(Rule::INIT_EXCEPTION, exception)?))
    }

    /// The class or interface initialization method (2.9.2).
    fn initializer(&self, class: &'w Class<'w>) -> Option<Member<'w>> {
        if let Some(method) = class.method(b"<clinit>", b"()V") {
            return Some(method).filter(|method| method.is(STATIC));
        }
        // Before version 51 it may take parameters. Nothing gives them values but the defaults.
        let old = (class.major() < 51).then(|| class.methods().find(|it| it.name == b"<clinit>"));
        old?.filter(|_| !self.referee.deviates(Deviation::CLINIT_WITH_PARAMETERS_NOT_RUN))
    }

    /// Initializes the class that declares a static member, and not the one that is named.
    pub(super) fn initialize_declaring(
        &mut self,
        Resolved { named, member }: Resolved<'w>,
        trigger: Rule,
    ) -> Exec<'w, ()> {
        self.initialize(member.class, trigger)?;
        self.leave_uninitialized(named);
        Ok(())
    }

    /// Records that a class is used in a way that does not initialize it.
    pub(super) fn leave_uninitialized(&self, class: &'w Class<'w>) {
        let pending = |it: &'w Class<'w>| {
            it.state.get() == State::Uninitialized
                && it.is_derived()
                && self.initializer(it).is_some()
        };
        if class.lineage().any(pending) {
            self.referee.note(Rule::INIT_ONLY_WHEN_USED);
        }
    }
}
