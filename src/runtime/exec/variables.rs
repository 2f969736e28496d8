//! Fields and array components (JVMS 6.5).

use std::cell::Cell;

use super::frame::Frame;
use super::{Exec, Thread, non_null};
use crate::classfile::{Op, descriptor};
use crate::rules::{Deviation, Rule};
use crate::runtime::class::{Member, State};
use crate::runtime::failure::Stop;
use crate::runtime::link::Host;
use crate::runtime::object::{Object, Value};

impl<'w> Thread<'_, 'w> {
    pub(super) fn field_instruction(
        &mut self,
        frame: &mut Frame<'w>,
        op: Op,
        index: u16,
    ) -> Exec<'w, ()> {
        let resolved = self.linker.resolve_field(frame.method, op, index)?;
        let size = descriptor::slots(resolved.member.descriptor);
        let (operands, result) = match op {
            Op::Getstatic => (0, size),
            Op::Putstatic => (size, 0),
            Op::Getfield => (1, size),
            _ => (1 + size, 0),
        };
        if matches!(op, Op::Getstatic | Op::Putstatic) {
            self.initialize_declaring(resolved, Rule::INIT_ON_STATIC_FIELD)?;
        }
        let (field, from) = (resolved.member, frame.method.class);
        if self.linker.constrains_late(field, from)
            && let Err(failure) = self.linker.constrain(field, from, Rule::CONSTRAINT_RESOLUTION)
            && !self.referee.deviates_compiled(Deviation::COMPILED_FIELD_UNCONSTRAINED)
        {
            return Err(failure.into());
        }
        let value = self.access_field(op, resolved.member, &frame.top(operands))?;
        frame.remember_field(op, field);
        frame.pop_sized(operands);
        frame.push_sized(value, result);
        Ok(())
    }

    /// Does what a field instruction does once its class is initialized.
    pub fn access_field(&mut self, op: Op, field: Member<'w>, operands: &[Value<'w>]) -> Exec<'w> {
        let (class, index) = (field.class, usize::from(field.index));
        let mut operands = operands.iter().copied();
        let mut operand = || operands.next().unwrap_or_default();
        let (variable, shared, contended) = match op {
            Op::Getstatic | Op::Putstatic => {
                // While a class is being initialized, other threads cannot get at its fields.
                (class.statics.get(index), true, class.state.get() == State::Initialized)
            }
            _ => {
                let object = non_null(operand())?;
                let shared = object.shared.get();
                (object.slots.get(class.first_slot + index), shared, shared)
            }
        };
        let variable = variable.ok_or_else(Stop::unverified)?;
        self.contend(contended)?;
        if matches!(op, Op::Putstatic | Op::Putfield) {
            self.write(variable, operand().narrowed(field.descriptor), shared);
            return Ok(Value::Unset);
        }
        let value = self.read(variable);
        match (op, value) {
            (Op::Getstatic, Value::Unset) if self.machine.is_traced() => {
                self.machine.trace_default_read(field);
            }
            (Op::Getstatic, Value::Unset) => self.referee.note(Rule::PREPARE_DEFAULT_VALUE),
            (Op::Getstatic, _) if class.constant_value(index).is_some() => {
                self.referee.note(Rule::INIT_CONSTANT_VALUE);
            }
            _ => {}
        }
        Ok(value.copied())
    }

    /// Pops an array and an index.
    #[inline(always)]
    fn component(
        &mut self,
        frame: &mut Frame<'w>,
    ) -> Exec<'w, (&'w Object<'w>, &'w Cell<Value<'w>>)> {
        let (array, index): (Value, i32) = frame.pop_pair();
        let array = non_null(array)?;
        let Some(component) = array.slots.get(index as usize) else {
            return Err(self.machine.out_of_bounds(index, array.slots.len()));
        };
        self.contend(array.shared.get())?;
        Ok((array, component))
    }

    #[inline(always)]
    pub(super) fn load_component(&mut self, frame: &mut Frame<'w>, size: usize) -> Exec<'w, ()> {
        let (_, component) = self.component(frame)?;
        frame.push_sized(self.read(component), size);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn store_component(&mut self, frame: &mut Frame<'w>, size: usize) -> Exec<'w, ()> {
        let value = frame.pop_sized(size);
        let (array, component) = self.component(frame)?;
        let required = array.class.component().ok_or_else(Stop::unverified)?;
        if let Some(object) = value.object().filter(|it| !self.is_instance(it, required)) {
            return Err(self.machine.cannot_store(object.class, required));
        }
        self.write(component, value.narrowed(required.primitive()), array.shared.get());
        Ok(())
    }
}
