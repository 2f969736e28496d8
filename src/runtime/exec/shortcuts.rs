//! What an instruction of a program remembers of its resolution, selection and initialization, so
//! as not to ask again. A case asks every time, because each answer goes into its record.

use std::cell::{Cell, OnceCell};
use std::ptr;

use super::frame::Frame;
use super::{Exec, Thread};
use crate::classfile::{Code, Instruction, Instructions, Op, descriptor};
use crate::runtime::class::{Class, Member, State};
use crate::runtime::link::Handle;
use crate::runtime::object::Value;

/// A method that is ready to be called.
pub(in crate::runtime) struct Routine<'w> {
    pub method: Member<'w>,
    pub code: Option<Code<'w>>,
    /// The instruction at each offset, and its shortcut.
    pub(super) decoded: Box<[Instruction]>,
    shortcuts: Box<[Cell<Shortcut<'w>>]>,
}

impl<'w> Member<'w> {
    pub(super) fn routine(self) -> Option<&'w Routine<'w>> {
        let count = || self.class.file().map_or(0, |file| file.methods.len());
        let all =
            self.class.routines.get_or_init(|| (0..count()).map(|_| OnceCell::new()).collect());
        Some(all.get(usize::from(self.index))?.get_or_init(|| {
            let code = self.code();
            let instructions = Instructions::new(code.map_or(&[], |it| it.code)).flatten();
            let decoded: Box<[_]> =
                instructions.flat_map(|it| (it.offset..it.next).map(move |_| it)).collect();
            let shortcuts = vec![Cell::default(); decoded.len()].into();
            Box::new(Routine { method: self, code, decoded, shortcuts })
        }))
    }
}

/// How many entries a call takes from the operand stack, and how many it leaves.
#[derive(Clone, Copy)]
pub(super) struct Arity(u16, u8);

impl Arity {
    pub fn of(descriptor: &[u8], has_receiver: bool) -> Arity {
        let mut parameters = descriptor::parameters(descriptor);
        let slots = parameters.by_ref().map(descriptor::slots).sum::<usize>();
        let operands = slots + usize::from(has_receiver);
        Arity(operands as u16, descriptor::slots(parameters.result()) as u8)
    }
}

/// A field's type is the first letter of its descriptor.
#[derive(Clone, Copy, Default)]
pub(super) enum Shortcut<'w> {
    #[default]
    None,
    Constant(Value<'w>, u8),
    GetStatic(&'w Cell<Value<'w>>, u8),
    PutStatic(&'w Cell<Value<'w>>, u8),
    GetField(usize, u8),
    PutField(usize, u8),
    New(&'w Class<'w>),
    Checkcast(&'w Class<'w>),
    Instanceof(&'w Class<'w>),
    Static(&'w Routine<'w>, Arity),
    /// The method that is selected for the last class of receiver.
    Virtual(&'w Class<'w>, &'w Routine<'w>, Arity),
    Dynamic(&'w Handle<'w>, Arity),
}

impl<'w> Frame<'w> {
    /// Replaces the arguments of a call with its result.
    #[inline]
    pub fn call(
        &mut self,
        Arity(operands, result): Arity,
        callee: impl FnOnce(&[Value<'w>]) -> Exec<'w>,
    ) -> Exec<'w, ()> {
        let value = callee(&self.top(operands.into()))?;
        self.pop_sized(operands.into());
        self.push_sized(value, result.into());
        Ok(())
    }

    /// Where the current instruction keeps its shortcut.
    #[inline]
    pub fn shortcut(&self) -> Option<&'w Cell<Shortcut<'w>>> {
        self.routine?.shortcuts.get(self.pc as usize)
    }

    #[inline]
    pub fn remember(&self, shortcut: Shortcut<'w>) {
        self.shortcut().inspect(|it| it.set(shortcut));
    }

    #[inline]
    pub fn remember_field(&self, op: Op, field: Member<'w>) {
        let (Some(kept), Some(&letter)) = (self.shortcut(), field.descriptor.first()) else {
            return;
        };
        let (class, index) = (field.class, usize::from(field.index));
        let settled = class.statics.get(index).filter(|_| class.state.get() == State::Initialized);
        kept.set(match (op, settled) {
            (Op::Getfield, _) => Shortcut::GetField(class.first_slot + index, letter),
            (Op::Putfield, _) => Shortcut::PutField(class.first_slot + index, letter),
            (Op::Getstatic, Some(variable)) => Shortcut::GetStatic(variable, letter),
            (_, Some(variable)) => Shortcut::PutStatic(variable, letter),
            (_, None) => Shortcut::None,
        });
    }
}

#[inline]
fn size(letter: u8) -> usize {
    descriptor::slots(&[letter])
}

impl<'w> Thread<'_, 'w> {
    /// Remembers the method that a call has selected. Without a receiver it is static.
    pub(super) fn remember_call(
        &self,
        kept: &Cell<Shortcut<'w>>,
        receiver: Option<&'w Class<'w>>,
        method: Member<'w>,
        arity: Arity,
    ) {
        let (Some(routine), Some(process)) = (method.routine(), &self.machine.process) else {
            return;
        };
        match receiver {
            Some(class) => {
                process.selected.borrow_mut().insert(key(kept, class), routine);
                kept.set(Shortcut::Virtual(class, routine, arity));
            }
            None if method.class.state.get() == State::Initialized => {
                kept.set(Shortcut::Static(routine, arity));
            }
            None => {}
        }
    }

    /// Executes the current instruction by its shortcut, and tells whether there was one.
    #[inline(always)]
    pub(super) fn take_shortcut(&mut self, frame: &mut Frame<'w>) -> Exec<'w, bool> {
        let Some(kept) = frame.shortcut() else {
            return Ok(false);
        };
        match kept.get() {
            Shortcut::None => return Ok(false),
            Shortcut::Constant(value, size) => frame.push_sized(value, size.into()),
            Shortcut::GetStatic(variable, letter) => {
                frame.push_sized(variable.get().copied(), size(letter));
            }
            Shortcut::PutStatic(variable, letter) => {
                variable.set(frame.pop_sized(size(letter)).narrowed(&[letter]));
            }
            Shortcut::GetField(slot, letter) => {
                let Some(object) = frame.peek(1).object() else { return Ok(false) };
                frame.pop_sized(1);
                frame.push_sized(object.slot(slot).copied(), size(letter));
            }
            Shortcut::PutField(slot, letter) => {
                let Some(object) = frame.peek(1 + size(letter)).object() else { return Ok(false) };
                object.set(slot, frame.pop_sized(size(letter)).narrowed(&[letter]));
                frame.pop_sized(1);
            }
            Shortcut::New(class) => frame.push(Value::from(self.machine.instance(class)?)),
            Shortcut::Checkcast(class) => {
                return Ok(frame.peek(1).object().is_none_or(|it| it.class.is_subtype_of(class)));
            }
            Shortcut::Instanceof(class) => {
                let object = frame.pop::<Value>().object();
                frame.push(object.is_some_and(|it| it.class.is_subtype_of(class)));
            }
            Shortcut::Static(routine, arity) => {
                frame.call(arity, |arguments| self.call_routine(routine, arguments))?;
            }
            Shortcut::Virtual(class, last, arity) => {
                let routine = match (frame.peek(arity.0.into()).object(), &self.machine.process) {
                    (Some(receiver), _) if receiver.class == class => Some(last),
                    (Some(receiver), Some(process)) => {
                        process.selected.borrow().get(&key(kept, receiver.class)).copied()
                    }
                    _ => None,
                };
                let Some(routine) = routine else { return Ok(false) };
                frame.call(arity, |arguments| self.call_routine(routine, arguments))?;
            }
            Shortcut::Dynamic(target, arity) => {
                frame.call(arity, |arguments| self.invoke_exact(target, arguments))?;
            }
        }
        Ok(true)
    }

    /// Calls the method that `select` gives for a class of receiver. A program asks only once for
    /// each `site`, which is something that stays at its address.
    pub fn call_selected<T: ?Sized>(
        &mut self,
        site: &T,
        receiver: &'w Class<'w>,
        select: impl FnOnce(&Self) -> Exec<'w, Member<'w>>,
        arguments: &[Value<'w>],
    ) -> Exec<'w> {
        let Some(process) = &self.machine.process else {
            return self.call(select(self)?, arguments);
        };
        let (selected, key) = (&process.selected, key(site, receiver));
        let known = selected.borrow().get(&key).copied();
        match known {
            Some(routine) => self.call_routine(routine, arguments),
            None => {
                let method = select(self)?;
                selected.borrow_mut().extend(method.routine().map(|routine| (key, routine)));
                self.call(method, arguments)
            }
        }
    }
}

/// Two literals may start at one address, so the size counts too.
fn key<T: ?Sized>(site: &T, receiver: &Class) -> (usize, usize) {
    (ptr::from_ref(site).addr() ^ size_of_val(site).reverse_bits(), ptr::from_ref(receiver).addr())
}
