//! Frames (JVMS 2.6).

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
    slots: Vec<Value<'w>>,
    /// The monitor of a synchronized method.
    pub own_monitor: Option<&'w Object<'w>>,
    /// The monitors that this invocation has entered and not exited, its own included.
    pub monitors: Vec<&'w Object<'w>>,
}

impl<'w> Frame<'w> {
    pub fn new(method: Member<'w>, code: Code<'w>, arguments: &[Value<'w>]) -> Frame<'w> {
        let locals = usize::from(code.max_locals);
        let mut slots = Vec::with_capacity(locals + usize::from(code.max_stack.min(64)));
        slots.extend_from_slice(arguments);
        slots.resize(locals, Value::Unset);
        Frame { method, code, pc: 0, slots, own_monitor: None, monitors: Vec::new() }
    }

    #[inline]
    pub fn local(&self, index: u16) -> Value<'w> {
        self.slots.get(usize::from(index)).copied().unwrap_or_default()
    }

    #[inline]
    pub fn set_local(&mut self, index: u16, value: Value<'w>) {
        if let Some(local) = self.slots.get_mut(usize::from(index)) {
            *local = value;
        }
    }

    /// Pushes a value that takes up to two entries.
    #[inline]
    pub fn push_sized(&mut self, value: Value<'w>, size: usize) {
        if size > 0 {
            self.slots.push(value);
        }
        if size > 1 {
            self.slots.push(Value::Unset);
        }
    }

    /// Pops so many entries, and gives the deepest.
    #[inline]
    pub fn pop_sized(&mut self, size: usize) -> Value<'w> {
        let value = self.top(size).first().copied().unwrap_or_default();
        self.slots.truncate(self.below(size));
        value
    }

    #[inline]
    pub fn push<T: Operand<'w>>(&mut self, value: T) {
        self.push_sized(value.into(), T::SLOTS);
    }

    #[inline]
    pub fn pop<T: Operand<'w>>(&mut self) -> T {
        self.pop_sized(T::SLOTS).get()
    }

    /// Pops two operands, and gives the deeper first.
    #[inline]
    pub fn pop_pair<A: Operand<'w>, B: Operand<'w>>(&mut self) -> (A, B) {
        let second = self.pop();
        (self.pop(), second)
    }

    #[inline]
    fn below(&self, entries: usize) -> usize {
        self.slots.len().saturating_sub(entries)
    }

    /// The top entries, deepest first.
    #[inline]
    pub fn top(&self, entries: usize) -> &[Value<'w>] {
        &self.slots[self.below(entries)..]
    }

    /// Moves the top entries beneath the `under` entries below them.
    pub fn sink(&mut self, entries: usize, under: usize) {
        let start = self.below(entries + under);
        let moved = &mut self.slots[start..];
        moved.rotate_right(entries.min(moved.len()));
    }

    /// Copies the top entries, and puts the copy beneath them and `under` more.
    pub fn duplicate(&mut self, entries: usize, under: usize) {
        self.slots.extend_from_within(self.below(entries)..);
        if under > 0 {
            self.sink(entries, entries + under);
        }
    }

    pub fn clear_stack(&mut self) {
        self.slots.truncate(self.code.max_locals.into());
    }
}
