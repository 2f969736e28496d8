//! Writes Code attributes: instructions, branch offsets and stack map frames.

use std::cell::Cell;

use super::{WriteError, Writer, Written};
use crate::classfile::model::{Code, Const, Frame, Insn, Item, Label, Pos, Switch, Type};
use crate::classfile::stackmap::{FrameHeader, FrameKind};
use crate::classfile::{Op, Operands};

/// How often the frames of one method may be written. Each copy costs a text only one word.
pub(super) const MAX_TABLES: u8 = 16;

/// The offsets at which one method's labels and frames came to stand.
#[derive(Default)]
pub(super) struct Placed<'a> {
    labels: Vec<(Label, usize)>,
    frames: Vec<(&'a Frame, usize)>,
    /// How often the frames have been written.
    tables: Cell<u8>,
}

impl Placed<'_> {
    pub fn offset(&self, pos: Pos) -> Result<i64, WriteError> {
        let found = self.labels.binary_search_by_key(&pos.label, |&(label, _)| label);
        let found = found.or(Err(WriteError::UnplacedLabel(pos.label.0)))?;
        Ok(self.labels[found].1 as i64 + i64::from(pos.skew))
    }

    pub fn pc(&self, pos: Pos) -> Result<u16, WriteError> {
        narrow(self.offset(pos)?)
    }
}

pub(super) fn narrow(offset: i64) -> Result<u16, WriteError> {
    u16::try_from(offset).or(Err(WriteError::Offset(offset)))
}

/// A branch offset that waits for its label.
struct Patch {
    op: Op,
    from: usize,
    at: usize,
    target: Pos,
}

impl<'a> Writer<'a> {
    pub(super) fn code(&mut self, code: &'a Code) -> Written {
        self.u2(code.max_stack);
        self.u2(code.max_locals);
        let mut placed = Placed::default();
        self.sized(0, |writer| writer.code_array(&code.insns, &mut placed))?;

        self.count(code.handlers.len(), "handlers")?;
        for handler in &code.handlers {
            for pos in [handler.start, handler.end, handler.target] {
                self.u2(placed.pc(pos)?);
            }
            self.constant(&handler.catch_type);
        }

        let explicit = code.attributes.iter().any(|a| a.items.contains(&Item::Frames));
        let implicit = !explicit && !placed.frames.is_empty();
        self.count(code.attributes.len() + usize::from(implicit), "attributes")?;
        code.attributes.iter().try_for_each(|attribute| self.attribute(attribute, &placed))?;
        if implicit {
            let name = self.pool.utf8(b"StackMapTable");
            self.u2(name);
            self.sized(0, |writer| writer.frames(&placed))?;
        }
        Ok(())
    }

    fn code_array(&mut self, insns: &'a [Insn], placed: &mut Placed<'a>) -> Written {
        let start = self.out.len();
        let mut patches = Vec::new();
        for insn in insns {
            let from = self.out.len() - start;
            match insn {
                Insn::Label(label) => placed.labels.push((*label, from)),
                Insn::Frame(frame) => placed.frames.push((frame, from)),
                Insn::Op(op) => self.out.push(*op as u8),
                Insn::Local { op, index, wide } => self.local(*op, *index, None, *wide),
                Insn::Iinc { index, amount, wide } => {
                    self.local(Op::Iinc, *index, Some(*amount), *wide);
                }
                Insn::Immediate(op, value) => self.immediate(*op, *value)?,
                Insn::Const(op, constant) => {
                    self.with_constant(*op, constant, Insn::default_operand(*op, constant))?;
                }
                Insn::ConstWith(op, constant, rest) => self.with_constant(*op, constant, *rest)?,
                Insn::Jump(op, target) => {
                    self.out.push(*op as u8);
                    patches.push(self.branch(*op, from, *target));
                }
                Insn::Switch(op, switch) => self.switch(*op, from, switch, &mut patches),
                Insn::Bytes(bytes) => self.out.extend_from_slice(bytes),
            }
        }

        placed.labels.sort_unstable();
        if let Some(pair) = placed.labels.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(WriteError::RepeatedLabel(pair[0].0.0));
        }
        for Patch { op, from, at, target } in patches {
            let relative = placed.offset(target)? - from as i64;
            let unfit = |_| WriteError::Operand(op);
            let bytes: &[u8] = match op.operands() {
                Operands::Branch => &i16::try_from(relative).map_err(unfit)?.to_be_bytes(),
                _ => &i32::try_from(relative).map_err(unfit)?.to_be_bytes(),
            };
            self.out[at..at + bytes.len()].copy_from_slice(bytes);
        }
        Ok(())
    }

    fn local(&mut self, op: Op, index: u16, amount: Option<i16>, wide: bool) {
        if wide || index > 0xff || amount.is_some_and(|amount| i8::try_from(amount).is_err()) {
            self.out.extend([Op::Wide as u8, op as u8]);
            self.u2(index);
            self.out.extend(amount.into_iter().flat_map(i16::to_be_bytes));
        } else {
            self.out.extend([op as u8, index as u8]);
            self.out.extend(amount.map(|amount| amount as u8));
        }
    }

    fn immediate(&mut self, op: Op, value: i16) -> Written {
        self.out.push(op as u8);
        match (op.operands(), value) {
            (Operands::Short, _) => self.u2(value as u16),
            (Operands::Byte, -128..128) | (Operands::ArrayType, 0..256) => {
                self.out.push(value as u8)
            }
            _ => return Err(WriteError::Operand(op)),
        }
        Ok(())
    }

    fn with_constant(&mut self, op: Op, constant: &'a Const, rest: u16) -> Written {
        let [high, low] = self.pool.index(constant).to_be_bytes();
        let [third, fourth] = rest.to_be_bytes();
        let bytes: &[u8] = match op.operands() {
            Operands::NarrowConstant if high == 0 => &[op as u8, low],
            Operands::Constant => &[op as u8, high, low],
            Operands::Dimensions if third == 0 => &[op as u8, high, low, fourth],
            Operands::Interface | Operands::Dynamic => &[op as u8, high, low, third, fourth],
            _ => return Err(WriteError::Operand(op)),
        };
        self.out.extend_from_slice(bytes);
        Ok(())
    }

    fn branch(&mut self, op: Op, from: usize, target: Pos) -> Patch {
        let at = self.out.len();
        match op.operands() {
            Operands::Branch => self.u2(0),
            _ => self.u4(0),
        }
        Patch { op, from, at, target }
    }

    fn switch(&mut self, op: Op, from: usize, switch: &Switch, patches: &mut Vec<Patch>) {
        self.out.push(op as u8);
        self.out.extend(&switch.padding[..3 - from % 4]);
        patches.push(self.branch(op, from, switch.default));
        let count = switch.cases.len() as u32;
        if op == Op::Tableswitch {
            let low = switch.cases.first().map_or(0, |&(key, _)| key as u32);
            self.u4(low);
            self.u4(low.wrapping_add(count).wrapping_sub(1));
        } else {
            self.u4(count);
        }
        for &(key, target) in &switch.cases {
            if op != Op::Tableswitch {
                self.u4(key as u32);
            }
            patches.push(self.branch(op, from, target));
        }
    }

    pub(super) fn frames(&mut self, placed: &Placed<'a>) -> Written {
        if placed.tables.replace(placed.tables.get() + 1) == MAX_TABLES {
            return Err(WriteError::TooManyTables);
        }
        self.count(placed.frames.len(), "frames")?;
        let mut previous = -1;
        for &(frame, offset) in &placed.frames {
            let offset = offset as i64 + i64::from(frame.skew);
            let delta = narrow(offset - previous - 1).or(Err(WriteError::FrameOrder(offset)))?;
            previous = offset;
            FrameHeader { kind: frame.kind, delta, extended: frame.extended }.write(&mut self.out);
            for types in [&frame.locals, &frame.stack] {
                if frame.kind == FrameKind::Full {
                    self.count(types.len(), "types in a frame")?;
                }
                for entry in types {
                    self.out.push(entry.tag());
                    match entry {
                        Type::Object(class) => self.constant(class),
                        Type::Uninitialized(pos) => self.u2(placed.pc(*pos)?),
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }
}
