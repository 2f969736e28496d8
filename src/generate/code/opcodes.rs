//! Finds instructions in the opcode table, and their effects.

use crate::classfile::model::Insn;
use crate::classfile::{Effect, Op};
use crate::generate::plan::Ty;

/// The opcode `steps` after `first`, in a family that the table lists in order.
pub fn nth_op(first: Op, steps: u8) -> Op {
    Op::ALL[first as usize + usize::from(steps)]
}

/// The opcodes from `first` to `last`.
pub fn ops(first: Op, last: Op) -> impl Iterator<Item = Op> + Clone {
    Op::ALL[first as usize..=last as usize].iter().copied()
}

/// The instruction that returns a type, or nothing.
pub fn return_op(result: Option<Ty>) -> Op {
    result.map_or(Op::Return, |ty| nth_op(Op::Ireturn, ty.kind()))
}

/// The letters of an instruction's operands, and its result; none if its opcode does not tell.
pub fn stack_effect(op: Op) -> (&'static [u8], Option<Ty>) {
    match *op.effect() {
        Effect::Stack { pops, push } => (pops, push.map(Ty::of_effect)),
        _ => (&[], None),
    }
}

/// A load (`first` is `iload`) or a store (`istore`) of a type, in its shortest form.
pub fn local_insn(first: Op, ty: Ty, index: u16) -> Insn {
    match index {
        ..4 => Insn::Op(nth_op(first, 5 + 4 * ty.kind() + index as u8)),
        _ => Insn::local(nth_op(first, ty.kind()), index),
    }
}
