//! Frames (JVMS 2.6).

use std::cell::Cell;
use std::ops::Deref;

use super::shortcuts::Routine;
use super::stack::Activation;
use crate::classfile::Code;
use crate::runtime::class::Member;
use crate::runtime::object::{Object, Operand, Value};

/// The state of one invocation. Its code is verified, so nothing here checks types or bounds.
pub(super) struct Frame<'w> {
    pub method: Member<'w>,
    pub code: Code<'w>,
    /// The offset of the current instruction.
    pub pc: u32,
    /// The local variables, then the operand stack. A long or double is in the first of its two.
    slots: &'w [Cell<Value<'w>>],
    /// How many of them are in use.
    used: usize,
    activation: &'w Activation<'w>,
    /// What a program keeps of the method. A case keeps nothing.
    pub routine: Option<&'w Routine<'w>>,
    /// The monitor of a synchronized method.
    pub own_monitor: Option<&'w Object<'w>>,
    /// The monitors that this invocation has entered and not exited, its own included.
    pub monitors: Vec<&'w Object<'w>>,
}

/// A copy of some entries of an operand stack.
pub(super) enum Entries<'w> {
    Few([Value<'w>; 4], usize),
    Many(Vec<Value<'w>>),
}

impl<'w> Deref for Entries<'w> {
    type Target = [Value<'w>];

    #[inline(always)]
    fn deref(&self) -> &[Value<'w>] {
        match self {
            Entries::Few(values, count) => &values[..*count],
            Entries::Many(values) => values,
        }
    }
}

impl<'w> Frame<'w> {
    /// How many slots a frame for this code needs. No instruction pushes more than two entries.
    #[inline(always)]
    pub fn size(code: &Code) -> usize {
        usize::from(code.max_locals) + usize::from(code.max_stack).min(2 * code.code.len() + 1)
    }

    #[inline(always)]
    pub fn new(
        method: Member<'w>,
        code: Code<'w>,
        activation: &'w Activation<'w>,
        routine: Option<&'w Routine<'w>>,
        arguments: &[Value<'w>],
    ) -> Frame<'w> {
        let (slots, used) = (activation.slots.get(), usize::from(code.max_locals));
        for (index, slot) in slots.iter().take(used).enumerate() {
            slot.set(arguments.get(index).copied().unwrap_or_default());
        }
        let (own_monitor, monitors) = Default::default();
        Frame { method, code, pc: 0, slots, used, activation, routine, own_monitor, monitors }
    }

    /// Lets stack traces and the garbage collector see where the frame stands.
    #[inline(always)]
    pub fn publish(&self) {
        self.activation.pc.set(self.pc);
        self.activation.used.set(self.used);
    }

    #[inline(always)]
    fn slot(&self, index: usize) -> Value<'w> {
        self.slots.get(index).map(Cell::get).unwrap_or_default()
    }

    #[inline(always)]
    fn set_slot(&self, index: usize, value: Value<'w>) {
        if let Some(slot) = self.slots.get(index) {
            slot.set(value);
        }
    }

    #[inline(always)]
    pub fn local(&self, index: u16) -> Value<'w> {
        self.slot(index.into())
    }

    #[inline(always)]
    pub fn set_local(&mut self, index: u16, value: Value<'w>) {
        self.set_slot(index.into(), value);
    }

    /// Pops a value that takes so many entries into a local variable.
    #[inline(always)]
    pub fn store(&mut self, index: u16, size: usize) {
        let value = self.pop_sized(size);
        self.set_local(index, value);
    }

    /// Pushes a value that takes up to two entries.
    #[inline(always)]
    pub fn push_sized(&mut self, value: Value<'w>, size: usize) {
        self.set_slot(self.used, value);
        if size > 1 {
            self.set_slot(self.used + 1, Value::Unset);
        }
        self.used += size;
    }

    /// Pops so many entries, and gives the deepest.
    #[inline(always)]
    pub fn pop_sized(&mut self, size: usize) -> Value<'w> {
        self.used = self.below(size);
        if size == 0 { Value::Unset } else { self.slot(self.used) }
    }

    #[inline(always)]
    pub fn push<T: Operand<'w>>(&mut self, value: T) {
        self.push_sized(value.into(), T::SLOTS);
    }

    #[inline(always)]
    pub fn pop<T: Operand<'w>>(&mut self) -> T {
        self.pop_sized(T::SLOTS).get()
    }

    /// Pops two operands, and gives the deeper first.
    #[inline(always)]
    pub fn pop_pair<A: Operand<'w>, B: Operand<'w>>(&mut self) -> (A, B) {
        let second = self.pop();
        (self.pop(), second)
    }

    #[inline(always)]
    fn below(&self, entries: usize) -> usize {
        self.used.saturating_sub(entries)
    }

    /// The deepest of so many top entries.
    #[inline(always)]
    pub fn peek(&self, entries: usize) -> Value<'w> {
        self.slot(self.below(entries))
    }

    /// The top entries, deepest first.
    #[inline(always)]
    pub fn top(&self, entries: usize) -> Entries<'w> {
        let start = self.below(entries);
        match entries {
            ..=4 => Entries::Few(std::array::from_fn(|at| self.slot(start + at)), entries),
            _ => Entries::Many((start..self.used).map(|at| self.slot(at)).collect()),
        }
    }

    /// Moves the top entries beneath the `under` entries below them.
    pub fn sink(&mut self, entries: usize, under: usize) {
        let moved = self.slots.get(self.below(entries + under)..self.used).unwrap_or_default();
        for _ in 0..entries {
            moved.windows(2).rev().for_each(|pair| pair[0].swap(&pair[1]));
        }
    }

    /// Copies the top entries, and puts the copy beneath them and `under` more.
    #[inline(always)]
    pub fn duplicate(&mut self, entries: usize, under: usize) {
        for _ in 0..entries {
            self.push_sized(self.peek(entries), 1);
        }
        if under > 0 {
            self.sink(entries, entries + under);
        }
    }

    pub fn clear_stack(&mut self) {
        self.used = self.code.max_locals.into();
    }
}
