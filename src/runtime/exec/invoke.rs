//! Invoking methods (JVMS 6.5).

use super::frame::Frame;
use super::shortcuts::{Arity, Routine};
use super::{Abrupt, Exec, Thread, non_null};
use crate::classfile::flags::{NATIVE, STATIC, SYNCHRONIZED};
use crate::classfile::{Code, Op};
use crate::rules::{Deviation, ErrorClass, Rule};
use crate::runtime::class::{Class, Kind, Member};
use crate::runtime::failure::{Stop, broken};
use crate::runtime::library;
use crate::runtime::link::Resolved;
use crate::runtime::object::Value;

impl<'w> Thread<'_, 'w> {
    pub(super) fn invoke_instruction(
        &mut self,
        frame: &mut Frame<'w>,
        op: Op,
        index: u16,
    ) -> Exec<'w, ()> {
        let from = frame.method.class;
        let resolved = match self.linker.resolve_call(from, op, index) {
            Err(failure) if op != Op::Invokestatic && self.referee.arbiter.dialect.compiles => {
                let reference = from.file()?.member_ref(index).ok_or_else(Stop::unverified)?;
                return frame.call(Arity::of(reference.descriptor, true), |arguments| {
                    if let Some(&receiver) = arguments.first().filter(|it| it.object().is_none())
                        && self.referee.deviates_compiled(Deviation::COMPILED_NULL_FIRST)
                    {
                        non_null(receiver)?;
                    }
                    Err(failure.into())
                });
            }
            resolved => resolved?,
        };
        if resolved.member.is_polymorphic() {
            return self.invoke_polymorphic(frame, index);
        }
        if op == Op::Invokestatic {
            self.initialize_declaring(resolved, Rule::INIT_ON_STATIC_CALL)?;
        }
        let (arity, kept) =
            (Arity::of(resolved.member.descriptor, op != Op::Invokestatic), frame.shortcut());
        frame.call(arity, |arguments| {
            let check = (Deviation::SPECIAL_RECEIVER_CHECKED, ErrorClass::IllegalAccessError);
            let method = self.choose_method(op, from, resolved, arguments, check)?;
            if let Some(kept) = kept {
                let receiver = arguments.first().and_then(|it| it.object()).map(|it| it.class);
                self.remember_call(
                    kept,
                    receiver.filter(|_| op != Op::Invokestatic),
                    method,
                    arity,
                );
            }
            self.call(method, arguments)
        })
    }

    /// The method that an invocation instruction of the class `from` runs.
    pub(super) fn choose_method(
        &self,
        op: Op,
        from: &'w Class<'w>,
        resolved: Resolved<'w>,
        arguments: &[Value<'w>],
        special_check: (Deviation, ErrorClass),
    ) -> Exec<'w, Member<'w>> {
        let receiver = arguments.first().and_then(|it| it.object()).map(|it| it.class);
        if op == Op::Invokespecial {
            self.linker.check_special_receiver(from, resolved.member, receiver, special_check)?;
        }
        match op {
            Op::Invokestatic => Ok(resolved.member),
            _ => Ok(self.linker.select(op, from, resolved, receiver)?),
        }
    }

    /// Runs a method. A long or double takes two of the arguments.
    pub fn call(&mut self, method: Member<'w>, arguments: &[Value<'w>]) -> Exec<'w> {
        match self.machine.process.as_ref().and_then(|_| method.routine()) {
            Some(routine) => self.call_routine(routine, arguments),
            None => {
                let code = if method.class.is_derived() { method.code() } else { None };
                self.run_method(&method, code.as_ref(), None, arguments)
            }
        }
    }

    #[inline]
    pub(super) fn call_routine(
        &mut self,
        routine: &'w Routine<'w>,
        arguments: &[Value<'w>],
    ) -> Exec<'w> {
        self.run_method(&routine.method, routine.code.as_ref(), Some(routine), arguments)
    }

    fn run_method(
        &mut self,
        method: &Member<'w>,
        code: Option<&Code<'w>>,
        routine: Option<&'w Routine<'w>>,
        arguments: &[Value<'w>],
    ) -> Exec<'w> {
        self.nested(|thread| {
            let Some(&code) = code else {
                return thread.call_native(*method, arguments);
            };
            if thread.referee.arbiter.dialect.compiles {
                thread.linker.load_for_compiler(*method);
            }
            let machine = thread.machine;
            machine.spend(usize::from(code.max_locals) / 64)?;
            let activation = machine.activate(*method, Frame::size(&code))?;
            let outer = thread.caller.replace(method.class);
            let result =
                thread.run_frame(&mut Frame::new(*method, code, activation, routine, arguments));
            thread.caller = outer;
            machine.deactivate(activation);
            result
        })
    }

    #[inline]
    fn run_frame(&mut self, frame: &mut Frame<'w>) -> Exec<'w> {
        if frame.method.is(SYNCHRONIZED) {
            let object = match frame.method.is(STATIC) {
                true => self.machine.mirror(frame.method.class)?,
                false => non_null(frame.local(0))?,
            };
            frame.publish();
            self.enter_monitor(frame, object)?;
            frame.own_monitor = Some(object);
        }
        self.interpret(frame)
    }

    fn call_native(&mut self, method: Member<'w>, arguments: &[Value<'w>]) -> Exec<'w> {
        let result = match method.class.kind {
            Kind::Core(core) => core.call(self, method, arguments),
            _ if method.class.hidden.get() => library::call_lambda(self, method.class, arguments),
            _ if method.is(NATIVE) => broken!(NATIVE_UNBOUND, "{method} has no implementation"),
            _ => Err(Stop::unverified().into()),
        };
        // The calling instruction is not the one that has broken a rule, and is not to word it.
        match result {
            Err(abrupt) if self.machine.process.is_some() => {
                Err(Abrupt::Thrown(self.machine.exception(abrupt)?))
            }
            result => result,
        }
    }
}
