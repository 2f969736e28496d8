//! Decoding instructions in place.

use super::{Cursor, Op, Operands, ReadError};

/// One decoded instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// Where it starts in the code array.
    pub offset: u32,
    /// Where the next one starts.
    pub next: u32,
    /// The opcode; under `wide`, the one that is modified.
    pub op: Op,
    /// Whether it has the `wide` prefix.
    pub wide: bool,
    /// The local variable, implicit ones included, or the constant pool index.
    pub index: u16,
    /// The immediate value, increment, array type code, number of dimensions, or relative branch
    /// offset (a switch's default). For `invokeinterface` and `invokedynamic`, the last two bytes.
    pub value: i32,
}

/// Why bytes are not an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// The opcode is reserved or undefined.
    #[error("{0:#04x} is not an opcode")]
    Opcode(u8),
    /// `wide` stands before an opcode that it cannot modify.
    #[error("wide cannot modify opcode {0:#04x}")]
    Wide(u8),
    /// A switch has a negative number of entries.
    #[error("the switch's bounds or count give it no valid size")]
    SwitchRange,
    /// The code ends inside the instruction.
    #[error("the code ends inside this instruction")]
    Truncated,
}

impl From<ReadError> for DecodeError {
    fn from(_: ReadError) -> DecodeError {
        DecodeError::Truncated
    }
}

impl Instruction {
    /// Decodes the instruction at `offset`.
    #[inline(always)]
    pub fn decode(code: &[u8], offset: u32) -> Result<Instruction, DecodeError> {
        let mut bytes = Cursor::new(code.get(offset as usize..).unwrap_or_default());
        let byte = bytes.u1()?;
        let mut op = Op::from_byte(byte).ok_or(DecodeError::Opcode(byte))?;
        let wide = op == Op::Wide;
        let (index, value) = match op.operands() {
            Operands::None => (0, 0),
            Operands::Implicit(index) => (index.into(), 0),
            Operands::Local | Operands::NarrowConstant => (bytes.u1()?.into(), 0),
            Operands::Increment => (bytes.u1()?.into(), (bytes.u1()? as i8).into()),
            Operands::Byte => (0, (bytes.u1()? as i8).into()),
            Operands::ArrayType => (0, bytes.u1()?.into()),
            Operands::Short | Operands::Branch => (0, (bytes.u2()? as i16).into()),
            Operands::WideBranch => (0, bytes.u4()? as i32),
            Operands::Constant => (bytes.u2()?, 0),
            Operands::Interface | Operands::Dynamic => (bytes.u2()?, bytes.u2()?.into()),
            Operands::Dimensions => (bytes.u2()?, bytes.u1()?.into()),
            Operands::TableSwitch | Operands::LookupSwitch => {
                (0, Switch::read(op, offset, &mut bytes)?.default)
            }
            Operands::Wide => {
                let byte = bytes.u1()?;
                op = Op::from_byte(byte).ok_or(DecodeError::Wide(byte))?;
                match op.operands() {
                    Operands::Local => (bytes.u2()?, 0),
                    Operands::Increment => (bytes.u2()?, (bytes.u2()? as i16).into()),
                    _ => return Err(DecodeError::Wide(byte)),
                }
            }
        };
        let next = (code.len() - bytes.rest().len()) as u32;
        Ok(Instruction { offset, next, op, wide, index, value })
    }

    /// The table of a `tableswitch` or `lookupswitch` that was decoded from `code`.
    pub fn switch(self, code: &[u8]) -> Option<Switch<'_>> {
        if !matches!(self.op, Op::Tableswitch | Op::Lookupswitch) {
            return None;
        }
        let mut bytes = Cursor::new(code.get(self.offset as usize + 1..)?);
        Switch::read(self.op, self.offset, &mut bytes).ok()
    }

    /// Where a relative branch offset of this instruction leads, which may be outside the code.
    #[inline]
    pub fn target(self, relative: i32) -> i64 {
        i64::from(self.offset) + i64::from(relative)
    }
}

/// The operands of a `tableswitch` or `lookupswitch`.
#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    /// The zero to three bytes that align the rest.
    pub padding: &'a [u8],
    /// The relative offset taken when no key matches.
    pub default: i32,
    /// The first key of a `tableswitch`.
    pub low: Option<i32>,
    words: &'a [[u8; 4]],
}

impl<'a> Switch<'a> {
    fn read(op: Op, offset: u32, bytes: &mut Cursor<'a>) -> Result<Switch<'a>, DecodeError> {
        let padding = bytes.take(3 - offset as usize % 4)?;
        let default = bytes.u4()? as i32;
        let first = bytes.u4()? as i32;
        let (low, words, least) = match op {
            Op::Tableswitch => {
                (Some(first), i64::from(bytes.u4()? as i32) - i64::from(first) + 1, 1)
            }
            _ => (None, i64::from(first) * 2, 0),
        };
        if words < least {
            return Err(DecodeError::SwitchRange);
        }
        let table = bytes.take(usize::try_from(words * 4).unwrap_or(usize::MAX))?;
        Ok(Switch { padding, default, low, words: table.as_chunks().0 })
    }

    /// Each key with its relative offset.
    pub fn cases(self) -> impl Iterator<Item = (i32, i32)> + Clone + 'a {
        let width = if self.low.is_some() { 1 } else { 2 };
        self.words.chunks_exact(width).zip(0..).map(move |(case, position)| {
            let key = self.low.map_or(i32::from_be_bytes(case[0]), |low| low + position);
            (key, i32::from_be_bytes(case[width - 1]))
        })
    }
}

/// The instructions of a code array, up to and including the first that cannot be decoded.
#[derive(Clone)]
pub struct Instructions<'a> {
    code: &'a [u8],
    offset: u32,
}

impl<'a> Instructions<'a> {
    /// Starts at offset 0.
    pub fn new(code: &'a [u8]) -> Instructions<'a> {
        Instructions { code, offset: 0 }
    }
}

impl Iterator for Instructions<'_> {
    /// An error comes with the offset at which it lies.
    type Item = Result<Instruction, (u32, DecodeError)>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let offset = self.offset;
        if offset as usize >= self.code.len() {
            return None;
        }
        let decoded = Instruction::decode(self.code, offset);
        self.offset = decoded.map_or(u32::MAX, |instruction| instruction.next);
        Some(decoded.map_err(|error| (offset, error)))
    }
}
