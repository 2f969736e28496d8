//! Constants at the boundaries of their types, and arithmetic on them.

use super::{Builder, nth_op, ops, stack_effect};
use crate::classfile::model::{Const, Insn};
use crate::classfile::{Op, Text};
use crate::generate::Choices;
use crate::generate::plan::{Flavor, Ty};

#[rustfmt::skip]
const INTS: &[i32] = &[
    0, 1, 2, 3, 4, 5, -1, 7, 31, 32, 33, 63, 64, 127, 128, -128, -129, 255, 256, 32767, 32768,
    -32768, 65535, 65536, 0x0100_0001, 0x1234_5678, i32::MAX, i32::MIN,
];
#[rustfmt::skip]
const LONGS: &[i64] = &[
    0, 1, -1, 7, 64, 0x7fff_ffff, 0x8000_0000, -0x8000_0001, 0xffff_ffff, 1 << 32, (1 << 53) + 1,
    0x0123_4567_89ab_cdef, i64::MAX, i64::MIN,
];
#[rustfmt::skip]
const FLOATS: &[f32] = &[
    0.0, 1.0, 2.0, -0.0, -1.5, 0.1, 16_777_216.0, 2_147_483_648.0, -9.223_372e18, 1e-45,
    f32::MIN_POSITIVE, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN,
];
#[rustfmt::skip]
const DOUBLES: &[f64] = &[
    0.0, 1.0, -0.0, -2.5, 0.1, 2_147_483_647.5, -2_147_483_649.0, 9.223_372_036_854_776e18, 1e39,
    5e-324, f64::MIN_POSITIVE, f64::MAX, f64::INFINITY, f64::NEG_INFINITY, f64::NAN,
];

/// Among them NUL, a lone surrogate, a supplementary character, and each length's first and last.
const STRINGS: &[&[u8]] = &[
    b"text",
    b"",
    b"a.b;[/<",
    b"\xc0\x80",
    b"\xed\xa0\x80",
    b"\xed\xa0\xbd\xed\xb8\x80",
    b"\x01\x7f\xc2\x80\xdf\xbf\xe0\xa0\x80\xef\xbf\xbf",
];

/// A constant in the range of the primitive type with this letter.
pub fn any_number(choices: &mut Choices, letter: u8) -> Const {
    match letter {
        b'J' => Const::Long(*choices.pick(LONGS)),
        b'F' => Const::Float(choices.pick(FLOATS).to_bits()),
        b'D' => Const::Double(choices.pick(DOUBLES).to_bits()),
        _ => {
            let value = *choices.pick(INTS);
            Const::Integer(match letter {
                b'Z' => value & 1,
                b'B' => (value as i8).into(),
                b'S' => (value as i16).into(),
                b'C' => (value as u16).into(),
                _ => value,
            })
        }
    }
}

pub fn any_string(choices: &mut Choices) -> Text {
    Text::from(*choices.pick(STRINGS))
}

/// The instruction that pushes a number without the pool, if there is one.
fn immediate(number: &Const) -> Option<Insn> {
    let position = |first, at: Option<usize>| Some(Insn::Op(nth_op(first, at? as u8)));
    match *number {
        Const::Integer(value @ -1..=5) => position(Op::IconstM1, Some((value + 1) as usize)),
        Const::Integer(value @ -128..128) => Some(Insn::Immediate(Op::Bipush, value as i16)),
        Const::Integer(value) => Some(Insn::Immediate(Op::Sipush, value.try_into().ok()?)),
        Const::Long(value @ 0..=1) => position(Op::Lconst0, Some(value as usize)),
        Const::Float(bits) => {
            position(Op::Fconst0, FLOATS[..3].iter().position(|value| value.to_bits() == bits))
        }
        Const::Double(bits) => {
            position(Op::Dconst0, DOUBLES[..2].iter().position(|value| value.to_bits() == bits))
        }
        _ => None,
    }
}

impl Builder<'_, '_> {
    /// Pushes a value of a type with one instruction.
    pub fn constant(&mut self, ty: Ty) {
        match ty {
            Ty::Primitive(letter) => {
                let number = any_number(self.choices, letter);
                self.number(number, ty);
            }
            _ if self.plan.is_subtype(Ty::STRING, ty) && self.choices.chance(3, 4) => self.string(),
            _ => self.op(Op::AconstNull),
        }
    }

    pub fn int(&mut self, value: i32) {
        self.number(Const::Integer(value), Ty::INT);
    }

    pub fn string(&mut self) {
        let text = any_string(self.choices);
        self.ldc(Const::String(text), Ty::STRING);
    }

    fn number(&mut self, number: Const, ty: Ty) {
        let from_pool = self.sometimes(Flavor::LongForms, 8);
        match immediate(&number).filter(|_| !from_pool) {
            Some(insn) => self.emit(insn, 0, Some(ty)),
            None => self.ldc(number, ty),
        }
    }

    pub fn ldc(&mut self, constant: Const, ty: Ty) {
        let op = match self.sometimes(Flavor::LongForms, 2) {
            _ if ty.slots() == 2 => Op::Ldc2W,
            false if self.linkage.take_narrow_index() => Op::Ldc,
            _ => Op::LdcW,
        };
        self.emit(Insn::Const(op, constant), 0, Some(ty));
    }

    /// Brings the int on the stack into the range of a narrower type.
    pub(super) fn narrow(&mut self, ty: Ty) {
        match ty {
            Ty::Primitive(b'B') => self.op(Op::I2b),
            Ty::Primitive(b'C') => self.op(Op::I2c),
            Ty::Primitive(b'S') => self.op(Op::I2s),
            Ty::Primitive(b'Z') => [Op::Iconst1, Op::Iand].into_iter().for_each(|op| self.op(op)),
            _ => {}
        }
    }

    /// An operation, conversion or comparison that gives `ty`.
    pub(super) fn arithmetic(&mut self, ty: Ty) -> bool {
        let fitting = ops(Op::Iadd, Op::Dcmpg).filter(|&op| stack_effect(op).1 == Some(ty));
        let Some(op) = self.choices.choose(fitting) else { return false };
        self.operands(op);
        if matches!(op, Op::Idiv | Op::Irem | Op::Ldiv | Op::Lrem) && !self.dares() {
            // An odd divisor is not zero.
            self.op(if ty == Ty::INT { Op::Iconst1 } else { Op::Lconst1 });
            self.op(if ty == Ty::INT { Op::Ior } else { Op::Lor });
        }
        self.op(op);
        true
    }

    /// Pushes the operands of an instruction whose opcode tells their types.
    pub fn operands(&mut self, op: Op) {
        stack_effect(op).0.iter().for_each(|&letter| self.value(Ty::of_effect(letter)));
    }

    pub(super) fn log_arithmetic(&mut self) -> bool {
        let ty = *self.choices.pick(&[Ty::INT, Ty::INT, Ty::LONG, Ty::FLOAT, Ty::DOUBLE]);
        self.arithmetic(ty);
        self.log();
        true
    }
}
