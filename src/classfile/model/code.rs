//! Code of the model.

use super::{Attribute, Const};
use crate::classfile::stackmap::{FrameKind, TypeInfo};
use crate::classfile::{Op, Tag, descriptor};

/// The contents of a Code attribute (JVMS 4.7.3).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Code {
    /// `max_stack`
    pub max_stack: u16,
    /// `max_locals`
    pub max_locals: u16,
    /// The instructions, with their labels and stack map frames.
    pub insns: Vec<Insn>,
    /// The exception table.
    pub handlers: Vec<Handler>,
    /// The attributes of the code.
    pub attributes: Vec<Attribute>,
}

impl Code {
    /// Code with no handlers and no attributes.
    pub fn new(max_stack: u16, max_locals: u16, insns: Vec<Insn>) -> Code {
        Code { max_stack, max_locals, insns, ..Code::default() }
    }
}

/// Names a place in one method's code. Numbers need not be consecutive or in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub u32);

/// A code offset: a label, plus a number of bytes that is zero in valid code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pos {
    /// The label.
    pub label: Label,
    /// Added to the label's offset.
    pub skew: i32,
}

impl From<Label> for Pos {
    fn from(label: Label) -> Pos {
        Pos { label, skew: 0 }
    }
}

/// An entry of an exception table.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Handler {
    /// `start_pc`
    pub start: Pos,
    /// `end_pc`
    pub end: Pos,
    /// `handler_pc`
    pub target: Pos,
    /// `catch_type`; [`Const::NONE`] catches everything.
    pub catch_type: Const,
}

/// A verification type in a stack map frame.
pub type Type = TypeInfo<Const, Pos>;

/// A stack map frame (4.7.4).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// How it is encoded.
    pub kind: FrameKind,
    /// Whether a same or one-stack-item frame takes its extended form even where it need not.
    pub extended: bool,
    /// The locals of a full frame, or those that an append frame adds.
    pub locals: Vec<Type>,
    /// The operands of a full or one-stack-item frame, deepest first.
    pub stack: Vec<Type>,
    /// Added to the offset at which the frame stands; zero in valid code.
    pub skew: i32,
}

impl Frame {
    /// A frame in its shortest form.
    pub fn new(kind: FrameKind, locals: Vec<Type>, stack: Vec<Type>) -> Frame {
        Frame { kind, extended: false, locals, stack, skew: 0 }
    }
}

/// The operands of a `tableswitch` or `lookupswitch`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Switch {
    /// The values of the padding bytes, as many as the alignment needs.
    pub padding: [u8; 3],
    /// Where to go when no key matches.
    pub default: Pos,
    /// Keys and targets. A `tableswitch` takes `low` from the first key, or 0, and counts on.
    pub cases: Vec<(i32, Pos)>,
}

/// An instruction, or a mark between instructions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Insn {
    /// Gives this offset a name.
    Label(Label),
    /// The stack map frame for this offset.
    Frame(Box<Frame>),
    /// An opcode with no operands.
    Op(Op),
    /// A load, store or `ret` with an explicit index.
    Local {
        /// The opcode.
        op: Op,
        /// The local variable.
        index: u16,
        /// Whether it has the `wide` prefix even where it need not.
        wide: bool,
    },
    /// `iinc`
    Iinc {
        /// The local variable.
        index: u16,
        /// What is added.
        amount: i16,
        /// Whether it has the `wide` prefix even where it need not.
        wide: bool,
    },
    /// `bipush`, `sipush` or `newarray`.
    Immediate(Op, i16),
    /// An instruction that names a constant. `invokeinterface` gets its true count,
    /// `invokedynamic` its zeros, and `multianewarray` one dimension.
    Const(Op, Const),
    /// `multianewarray` with its dimensions, or `invokeinterface` or `invokedynamic` with its last
    /// two bytes.
    ConstWith(Op, Const, u16),
    /// A branch, `goto` or `jsr`, narrow or wide.
    Jump(Op, Pos),
    /// `tableswitch` or `lookupswitch`.
    Switch(Op, Box<Switch>),
    /// Any bytes.
    Bytes(Vec<u8>),
}

impl Insn {
    /// A load, store or `ret`, with the `wide` prefix only if the index needs it.
    pub fn local(op: Op, index: u16) -> Insn {
        Insn::Local { op, index, wide: false }
    }

    /// What [`Insn::Const`] writes after the index, in the terms of [`Insn::ConstWith`].
    pub fn default_operand(op: Op, constant: &Const) -> u16 {
        match (op, constant) {
            (Op::Invokeinterface, Const::Member(member)) if member.tag != Tag::Fieldref => {
                u16::from((descriptor::parameter_slots(&member.descriptor) + 1) as u8) << 8
            }
            (Op::Invokeinterface, _) => 1 << 8,
            (Op::Multianewarray, _) => 1,
            _ => 0,
        }
    }
}
