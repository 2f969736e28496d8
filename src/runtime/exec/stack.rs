//! A thread's stack (JVMS 2.5.2), as stack traces and the garbage collector see it.

use std::cell::{Cell, OnceCell};
use std::iter;

use super::Machine;
use crate::classfile::{Code, Instruction, Text, layout};
use crate::runtime::class::{Class, Member};
use crate::runtime::failure::Stop;
use crate::runtime::object::Value;

/// One level of a stack, with the memory that each frame at that level uses in turn.
#[derive(Default)]
pub(in crate::runtime) struct Activation<'w> {
    caller: Option<&'w Activation<'w>>,
    callee: OnceCell<&'w Activation<'w>>,
    /// The class and the position of the method. The bottom level has none.
    method: Cell<Option<(&'w Class<'w>, u16)>>,
    pub(super) pc: Cell<u32>,
    pub(super) slots: Cell<&'w [Cell<Value<'w>>]>,
    pub(super) used: Cell<usize>,
}

/// Where a thread's stack ends.
#[derive(Clone, Copy)]
pub(in crate::runtime) struct Stack<'w> {
    pub(super) innermost: &'w Activation<'w>,
    /// How many calls are nested, those of the core library included.
    pub(super) depth: usize,
}

impl<'w> Stack<'w> {
    fn levels(self) -> impl Iterator<Item = &'w Activation<'w>> {
        iter::successors(Some(self.innermost), |it| it.caller)
    }

    /// The current instruction of each frame, the innermost first.
    pub fn positions(self) -> impl Iterator<Item = Position<'w>> {
        self.levels().filter_map(|level| {
            level.method.get().map(|(class, index)| Position { class, index, pc: level.pc.get() })
        })
    }

    /// The local variables and the operand stack of each frame.
    pub(super) fn variables(self) -> impl Iterator<Item = &'w [Cell<Value<'w>>]> {
        self.levels().filter_map(|level| level.slots.get().get(..level.used.get()))
    }
}

impl<'w> Machine<'w> {
    /// The stack of the thread that is running.
    pub fn stack(&self) -> Stack<'w> {
        Stack { innermost: self.innermost.get(), depth: self.depth.get() }
    }

    pub(super) fn new_stack(&self) -> Stack<'w> {
        Stack { innermost: self.linker.arenas.activations.alloc(Activation::default()), depth: 0 }
    }

    pub(super) fn switch_to(&self, stack: Stack<'w>) {
        self.innermost.set(stack.innermost);
        self.depth.set(stack.depth);
    }

    /// Adds a level with so many slots to the stack.
    #[inline]
    pub(super) fn activate(
        &self,
        method: Member<'w>,
        slots: usize,
    ) -> Result<&'w Activation<'w>, Stop> {
        let (arenas, caller) = (self.linker.arenas, self.innermost.get());
        let level = *caller.callee.get_or_init(|| {
            arenas.activations.alloc(Activation { caller: Some(caller), ..Activation::default() })
        });
        if level.slots.get().len() < slots {
            let slots = slots.next_power_of_two().max(16);
            match self.process {
                Some(_) => self.occupy(slots)?,
                // The largest frame is an eighth of a case's heap.
                None => self.spend(slots / 64)?,
            }
            level.slots.set(arenas.slots.alloc(vec![Cell::default(); slots]));
        }
        level.method.set(Some((method.class, method.index)));
        self.innermost.set(level);
        Ok(level)
    }

    #[inline]
    pub(super) fn deactivate(&self, level: &'w Activation<'w>) {
        self.innermost.set(level.caller.unwrap_or(level));
    }
}

/// An instruction of a method.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::runtime) struct Position<'w> {
    pub class: &'w Class<'w>,
    pub index: u16,
    pub pc: u32,
}

impl<'w> Position<'w> {
    pub fn method(self) -> Option<Member<'w>> {
        self.class.method_at(self.index)
    }

    pub fn code(self) -> Option<Code<'w>> {
        self.method()?.code()
    }

    pub fn instruction(self) -> Option<Instruction> {
        Instruction::decode(self.code()?.code, self.pc).ok()
    }

    /// 4.7.10
    pub fn source_file(self) -> Option<Text> {
        let index = self.class.attribute_index(layout::Kind::SourceFile)?;
        self.class.file().ok()?.utf8(index).map(Text::from)
    }

    /// 4.7.12
    pub fn line(self) -> Option<u16> {
        let mut table = self.class.file().ok()?.find(self.code()?.attributes, "LineNumberTable")?;
        let before = table.rows().ok()?.filter(|&[start, _]| u32::from(start) <= self.pc);
        before.max_by_key(|&[start, _]| start).map(|[_, line]| line)
    }
}
