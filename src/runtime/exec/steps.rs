//! The steps of a case.

use super::{Exec, Machine, Thread};
use crate::case::{Call, Outcome, Request, Step};
use crate::classfile::flags::STATIC;
use crate::rules::Rule;
use crate::runtime::choice::Policy;
use crate::runtime::class::{Class, Signature};
use crate::runtime::failure::{Stop, broken};

impl<'w> Machine<'w> {
    /// Takes every step, or those up to a deadlock.
    pub fn take_steps(&self) -> Result<(), Stop> {
        let mut main = Thread::new(self, 0);
        for step in &self.linker.case.case.steps {
            let outcome = self.outcome(main.take(step))?;
            let deadlock =
                matches!(&outcome, Outcome::Threads(it) if it.contains(&Outcome::Deadlocked));
            self.linker.referee.finish_step(outcome)?;
            if deadlock {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn outcome(&self, result: Exec<'w, Outcome>) -> Result<Outcome, Stop> {
        result.or_else(|abrupt| Ok(Outcome::Threw(self.exception(abrupt)?.thrown())))
    }
}

impl<'w> Thread<'_, 'w> {
    fn take(&mut self, step: &'w Step) -> Exec<'w, Outcome> {
        let linker = self.linker;
        let runs_code = matches!(step, Step::Init(_) | Step::Call(_) | Step::Threads(_));
        if runs_code && linker.case.case.real_platform {
            return Err(Stop::unsupported("running code on a real platform").into());
        }
        match step {
            Step::Load(request) => return Ok(Outcome::Class(self.load(request)?.id())),
            Step::Link(request) => self.leave_uninitialized(self.link(request)?),
            Step::Init(request) => {
                self.initialize(linker.find_requested(request)?, Rule::INIT_ON_REFLECTION)?;
            }
            Step::Call(call) => return self.call_static(self.link(&call.class)?, call),
            Step::Define(request) => {
                return Ok(Outcome::Class(linker.define_requested(request)?.id()));
            }
            Step::Supply(request) => linker.supplied.borrow_mut().push(request),
            Step::Same(one, another) => {
                let same = self.load(one)? == self.load(another)?;
                self.referee.note(Rule::LOAD_IDENTITY);
                return Ok(Outcome::Same(same));
            }
            Step::Context(id) => self.machine.context.set(Some(linker.loader(*id)?)),
            Step::Renew(id) => {
                return Ok(Outcome::Unloaded(self.machine.unload(linker.renew(*id)?)));
            }
            Step::Threads(calls) => {
                let linked = calls.iter().map(|call| Ok((self.link(&call.class)?, call)));
                return Ok(self.machine.run_threads(&linked.collect::<Exec<Vec<_>>>()?)?);
            }
        }
        Ok(Outcome::Done)
    }

    fn load(&self, request: &Request) -> Exec<'w, &'w Class<'w>> {
        self.without_initializing(self.linker.find_requested(request)?)
    }

    /// Finishes `Class.forName` where it is not to initialize.
    pub fn without_initializing(&self, class: &'w Class<'w>) -> Exec<'w, &'w Class<'w>> {
        self.linker.link_early(class, Policy::LinkOnLoad)?;
        self.leave_uninitialized(class.element());
        Ok(class)
    }

    fn link(&self, request: &Request) -> Exec<'w, &'w Class<'w>> {
        let class = self.linker.find_requested(request)?;
        self.linker.link(class)?;
        Ok(class)
    }

    /// Makes the call of a step, on a class that is linked.
    pub(super) fn call_static(&mut self, class: &'w Class<'w>, call: &Call) -> Exec<'w, Outcome> {
        let declared = class.method(&call.method, b"()V");
        let Some(method) = declared.filter(|it| it.is(STATIC) && !it.name.starts_with(b"<")) else {
            let signature = Signature(class, &call.method, b"()V");
            broken!(RESOLVE_NO_SUCH_METHOD, "there is no static method {signature}");
        };
        self.initialize(class, Rule::INIT_ON_REFLECTION)?;
        self.call(method, &[])?;
        Ok(Outcome::Done)
    }
}
