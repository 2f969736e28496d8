//! A method's instructions and exception handlers, with their boundaries checked (JVMS 4.9.1).

use super::Method;
use super::types::Type;
use crate::classfile::{DecodeError, Instruction, Op};
use crate::rules::{Deviation, ErrorClass, Rule};
use crate::verify::Fault;
use crate::verify::fault::require;

/// An exception handler, with its offsets checked and its class known.
#[derive(Clone, Copy)]
pub(super) struct Handler {
    pub start: u32,
    pub end: u32,
    /// The position of its first instruction.
    pub target: usize,
    pub caught: Type,
}

/// The instructions of one method.
#[derive(Default)]
pub(super) struct Listing {
    /// The first `count` are this method's.
    instructions: Vec<Instruction>,
    count: usize,
    /// For each offset, one more than the position of the instruction that starts there, or 0.
    positions: Vec<u16>,
    pub handlers: Vec<Handler>,
}

impl Listing {
    #[inline]
    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions[..self.count]
    }

    pub fn instructions_mut(&mut self) -> &mut [Instruction] {
        &mut self.instructions[..self.count]
    }

    /// The position of the instruction that starts at `offset`.
    #[inline]
    pub fn position(&self, offset: i64) -> Option<usize> {
        usize::from(*self.positions.get(usize::try_from(offset).ok()?)?).checked_sub(1)
    }

    /// The handlers that cover the instruction at `offset`.
    pub fn covering(&self, offset: u32) -> impl Iterator<Item = Handler> + '_ {
        self.handlers
            .iter()
            .copied()
            .filter(move |handler| (handler.start..handler.end).contains(&offset))
    }

    /// The next offset after `offset` at which some handler starts to apply.
    pub fn next_range(&self, offset: u32) -> u32 {
        let starts = self.handlers.iter().map(|handler| handler.start);
        starts.filter(|&start| start > offset).min().unwrap_or(u32::MAX)
    }

    /// The `new` instruction at `offset`.
    pub fn new_at(&self, offset: u16) -> Option<Instruction> {
        Some(self.instructions[self.position(offset.into())?]).filter(|insn| insn.op == Op::New)
    }
}

impl Method<'_, '_> {
    /// Splits the code into instructions.
    pub(super) fn list(&mut self, listing: &mut Listing) -> Result<(), Fault> {
        let code = self.code;
        let Listing { instructions, positions, .. } = listing;
        listing.count = 0;
        positions.clear();
        positions.resize(code.code.len(), 0);
        // Filled in place: pushing costs as much again as decoding.
        let room = Instruction { offset: 0, next: 0, op: Op::Nop, wide: false, index: 0, value: 0 };
        instructions.resize(instructions.len().max(code.code.len()), room);
        let (mut offset, mut count) = (0, 0);
        while let Some(position) = positions.get_mut(offset as usize) {
            let slot = &mut instructions[count];
            match code.decode(offset) {
                Ok(instruction) => (*slot, offset) = (instruction, instruction.next),
                Err(error) => {
                    *slot = self
                        .private_instruction(offset, error)
                        .map_err(|error| self.no_instruction(offset, error))?;
                    offset = slot.next;
                }
            }
            count += 1;
            *position = count as u16;
        }
        listing.count = count;
        Ok(())
    }

    #[cold]
    fn no_instruction(&mut self, offset: u32, error: DecodeError) -> Fault {
        self.offset = Some(offset);
        let rule = match error {
            DecodeError::Opcode(_) => Rule::CODE_OPCODE,
            DecodeError::Wide(_) => Rule::CODE_WIDE_OPCODE,
            DecodeError::SwitchRange => Rule::CODE_SWITCH_RANGE,
            DecodeError::Truncated => Rule::CODE_TRUNCATED_INSTRUCTION,
        };
        Fault::new(rule, error)
    }

    /// One of the opcodes that HotSpot rewrites code to. It stands in the listing as a bare `wide`,
    /// and is rejected when its turn comes.
    #[cold]
    fn private_instruction(
        &self,
        offset: u32,
        error: DecodeError,
    ) -> Result<Instruction, DecodeError> {
        let length = match error {
            DecodeError::Opcode(0xdc | 0xe8) => 1,
            DecodeError::Opcode(0xe0 | 0xe6) => 2,
            DecodeError::Opcode(0xcb..=0xdb | 0xe2 | 0xe3 | 0xe7 | 0xe9) => 3,
            DecodeError::Opcode(0xdd..=0xdf | 0xe1) => 4,
            DecodeError::Opcode(0xed) if self.cx.arbiter.release().0 > 8 => 2,
            DecodeError::Opcode(0xea | 0xeb) if self.cx.arbiter.release().0 > 8 => 3,
            DecodeError::Opcode(0xec | 0xee) if self.cx.arbiter.release().0 > 8 => 1,
            _ => return Err(error),
        };
        let next = offset + length;
        let decoded = !self.cx.inferring
            && next as usize <= self.code.code.len()
            && self.cx.deviates(Deviation::PRIVATE_OPCODES_DECODED);
        let value = self.code.code[offset as usize].into();
        decoded
            .then_some(Instruction { offset, next, op: Op::Wide, wide: false, index: 0, value })
            .ok_or(error)
    }

    /// Checks the exception table, and adds it to the listing.
    pub(super) fn list_handlers(&mut self, listing: &mut Listing) -> Result<(), Fault> {
        self.offset = None;
        listing.handlers.clear();
        for handler in self.code.handlers() {
            let boundary = |offset: u16| {
                listing.position(offset.into()).ok_or_else(|| {
                    let message =
                        format_args!("a handler names offset {offset}, inside an instruction");
                    self.format_error(
                        Fault::new(Rule::HANDLER_BOUNDARY, message),
                        Deviation::HANDLER_BOUNDARY_FORMAT_ERROR,
                    )
                })
            };
            boundary(handler.start)?;
            if usize::from(handler.end) != self.code.code.len() {
                boundary(handler.end)?;
            }
            let target = boundary(handler.target)?;
            if target == 0
                && self.cx.inferring
                && self.cx.deviates(Deviation::HANDLER_AT_START_REJECTED)
            {
                let fault = Fault::new(Rule::HANDLER_BOUNDARY, "a handler starts at offset 0");
                return Err(fault.with_error(ErrorClass::ClassFormatError));
            }
            let caught = match handler.catch_type {
                0 => Type::THROWABLE,
                index => self.cx.class_type(index),
            };
            self.offset = Some(handler.target.into());
            let throwable = self.cx.is_assignable(caught, Type::THROWABLE)?;
            require!(throwable, HANDLER_CATCH_TYPE, "{} is not a Throwable", self.cx.show(caught));
            self.offset = None;
            let (start, end) = (handler.start.into(), handler.end.into());
            listing.handlers.push(Handler { start, end, target, caught });
        }
        Ok(())
    }
}
