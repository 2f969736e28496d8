//! Invoking methods (JVMS 6.5).

use super::frame::Frame;
use super::{Exec, Thread, non_null};
use crate::classfile::flags::{NATIVE, STATIC, SYNCHRONIZED};
use crate::classfile::{Op, descriptor};
use crate::rules::{Deviation, ErrorClass, Rule};
use crate::runtime::class::{Class, Kind, Member};
use crate::runtime::failure::{Stop, broken};
use crate::runtime::link::Resolved;
use crate::runtime::object::Value;

impl<'w> Frame<'w> {
    /// Replaces the arguments of a call, and its receiver if it has one, with its result.
    pub(super) fn call(
        &mut self,
        descriptor: &[u8],
        has_receiver: bool,
        callee: impl FnOnce(&[Value<'w>]) -> Exec<'w>,
    ) -> Exec<'w, ()> {
        let mut parameters = descriptor::parameters(descriptor);
        let slots = parameters.by_ref().map(descriptor::slots).sum::<usize>();
        let operands = slots + usize::from(has_receiver);
        let result = callee(self.top(operands))?;
        self.pop_sized(operands);
        self.push_sized(result, descriptor::slots(parameters.result()));
        Ok(())
    }
}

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
                return frame.call(reference.descriptor, true, |arguments| {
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
        frame.call(resolved.member.descriptor, op != Op::Invokestatic, |arguments| {
            let check = (Deviation::SPECIAL_RECEIVER_CHECKED, ErrorClass::IllegalAccessError);
            self.dispatch(op, from, resolved, arguments, check)
        })
    }

    /// Does what an invocation instruction of the class `from` does after initialization.
    pub(super) fn dispatch(
        &mut self,
        op: Op,
        from: &'w Class<'w>,
        resolved: Resolved<'w>,
        arguments: &[Value<'w>],
        special_check: (Deviation, ErrorClass),
    ) -> Exec<'w> {
        let receiver = arguments.first().and_then(|it| it.object()).map(|it| it.class);
        if op == Op::Invokespecial {
            self.linker.check_special_receiver(from, resolved.member, receiver, special_check)?;
        }
        let method = match op {
            Op::Invokestatic => resolved.member,
            _ => self.linker.select(op, from, resolved, receiver)?,
        };
        self.call(method, arguments)
    }

    /// Runs a method. A long or double takes two of the arguments.
    pub fn call(&mut self, method: Member<'w>, arguments: &[Value<'w>]) -> Exec<'w> {
        self.nested(|thread| match method.class.kind {
            Kind::Core(core) => core.call(thread, method, arguments),
            _ => thread.call_code(method, arguments),
        })
    }

    fn call_code(&mut self, method: Member<'w>, arguments: &[Value<'w>]) -> Exec<'w> {
        if method.is(NATIVE) {
            broken!(NATIVE_UNBOUND, "{method} has no implementation");
        }
        if self.referee.arbiter.dialect.compiles {
            self.linker.load_for_compiler(method);
        }
        let file = method.class.file()?;
        let code = file.methods.get(usize::from(method.index)).and_then(|it| file.code(it));
        let code = code.ok_or_else(Stop::unverified)?;
        self.machine.spend(usize::from(code.max_locals) / 64)?;
        let mut frame = Frame::new(method, code, arguments);
        if method.is(SYNCHRONIZED) {
            let object = match method.is(STATIC) {
                true => self.machine.mirror(method.class)?,
                false => non_null(frame.local(0))?,
            };
            self.enter_monitor(&mut frame, object)?;
            frame.own_monitor = Some(object);
        }
        let outer = self.caller.replace(method.class);
        let result = self.interpret(&mut frame);
        self.caller = outer;
        result
    }
}
