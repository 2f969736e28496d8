//! Decoding instructions in place.

use super::{Code, Cursor, Op, Operands, ReadError};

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

/// Where the operands of an instruction lie in the four bytes after its opcode. Decoding by table
/// spares a branch that a processor cannot predict.
#[derive(Clone, Copy)]
struct Encoding {
    /// The length with the opcode; 0 if that is not fixed.
    length: u8,
    index_bytes: u8,
    value_bytes: u8,
    signed: bool,
    implicit: u8,
}

impl Encoding {
    const fn new(index_bytes: u8, value_bytes: u8, signed: bool) -> Encoding {
        let length = 1 + index_bytes + value_bytes;
        Encoding { length, index_bytes, value_bytes, signed, implicit: 0 }
    }

    const fn of(operands: Operands) -> Encoding {
        match operands {
            Operands::None => Encoding::new(0, 0, false),
            Operands::Implicit(implicit) => Encoding { implicit, ..Encoding::new(0, 0, false) },
            Operands::Local | Operands::NarrowConstant => Encoding::new(1, 0, false),
            Operands::Increment => Encoding::new(1, 1, true),
            Operands::Byte => Encoding::new(0, 1, true),
            Operands::ArrayType => Encoding::new(0, 1, false),
            Operands::Short | Operands::Branch => Encoding::new(0, 2, true),
            Operands::WideBranch => Encoding::new(0, 4, true),
            Operands::Constant => Encoding::new(2, 0, false),
            Operands::Interface | Operands::Dynamic => Encoding::new(2, 2, false),
            Operands::Dimensions => Encoding::new(2, 1, false),
            Operands::TableSwitch | Operands::LookupSwitch | Operands::Wide => {
                Encoding { length: 0, ..Encoding::new(0, 0, false) }
            }
        }
    }
}

/// By the byte, so that finding the next instruction waits for one look-up only.
static ENCODINGS: [(Op, Encoding); 256] = {
    let mut table = [(Op::Wide, Encoding::of(Operands::Wide)); 256];
    let mut at = 0;
    while at < Op::ALL.len() {
        table[at] = (Op::ALL[at], Encoding::of(Op::ALL[at].operands()));
        at += 1;
    }
    table
};

impl Code<'_> {
    /// Decodes the instruction at `offset`.
    #[inline(always)]
    pub fn decode(&self, offset: u32) -> Result<Instruction, DecodeError> {
        Instruction::decode_in(self.onward, self.code.len(), offset)
    }
}

impl Instruction {
    /// Decodes the instruction at `offset`.
    #[inline(always)]
    pub fn decode(code: &[u8], offset: u32) -> Result<Instruction, DecodeError> {
        Instruction::decode_in(code, code.len(), offset)
    }

    /// The code is the first `length` bytes. More after it spare the last instructions a detour.
    #[inline(always)]
    fn decode_in(bytes: &[u8], length: usize, offset: u32) -> Result<Instruction, DecodeError> {
        let at = offset as usize;
        if let Some(&[byte, a, b, c, d]) = bytes.get(at..at + 5) {
            let (op, encoding) = ENCODINGS[usize::from(byte)];
            if encoding.length != 0 && at + usize::from(encoding.length) <= length {
                return Ok(Instruction::unpack(
                    op,
                    offset,
                    encoding,
                    u32::from_be_bytes([a, b, c, d]),
                ));
            }
        }
        // Taken apart, so that the usual result does not pass through memory with this one.
        let Instruction { next, op, wide, index, value, .. } =
            Instruction::irregular(bytes.get(at..length).unwrap_or_default(), offset)?;
        Ok(Instruction { offset, next, op, wide, index, value })
    }

    #[inline(always)]
    fn unpack(op: Op, offset: u32, encoding: Encoding, word: u32) -> Instruction {
        let shifted = u64::from(word) << (8 * encoding.index_bytes);
        let unused = 32 - 8 * encoding.value_bytes;
        let value =
            if encoding.signed { i64::from(shifted as i32) } else { i64::from(shifted as u32) };
        Instruction {
            offset,
            next: offset + u32::from(encoding.length),
            op,
            wide: false,
            index: (shifted >> 32) as u16 | u16::from(encoding.implicit),
            value: (value >> unused) as i32,
        }
    }

    /// A switch, an instruction under `wide`, one at the end of the bytes, or none.
    #[cold]
    fn irregular(bytes: &[u8], offset: u32) -> Result<Instruction, DecodeError> {
        let (length, mut bytes) = (bytes.len(), Cursor::new(bytes));
        let byte = bytes.u1()?;
        let op = Op::from_byte(byte).ok_or(DecodeError::Opcode(byte))?;
        let wide = op == Op::Wide;
        let (op, encoding) = match op {
            Op::Tableswitch | Op::Lookupswitch => {
                let value = Switch::read(op, offset, &mut bytes)?.default;
                let next = offset + (length - bytes.rest().len()) as u32;
                return Ok(Instruction { offset, next, op, wide, index: 0, value });
            }
            Op::Wide => {
                let byte = bytes.u1()?;
                match Op::from_byte(byte).map(|op| (op, op.operands())) {
                    Some((op, Operands::Local)) => (op, Encoding::new(2, 0, false)),
                    Some((op, Operands::Increment)) => (op, Encoding::new(2, 2, true)),
                    _ => return Err(DecodeError::Wide(byte)),
                }
            }
            _ => ENCODINGS[usize::from(byte)],
        };
        let word = { bytes }.u4().unwrap_or_else(|_| bytes.last_word());
        bytes.take(usize::from(encoding.length) - 1)?;
        let unpacked = Instruction::unpack(op, offset + u32::from(wide), encoding, word);
        Ok(Instruction { offset, wide, ..unpacked })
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
