//! Turns a model into bytes.

mod code;
mod pool;

use code::Placed;
use pool::Pool;

use super::Op;
use super::model::{Attribute, Class, Const, Insn, Item, Member, Source};

/// Why a model has no bytes: something in it does not fit its place in the format.
///
/// ```
/// use classcheck::vm::WriteError;
///
/// let error = WriteError::TooMany("constants");
/// assert_eq!(error.to_string(), "the class file format cannot hold so many constants");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// A count does not fit its item.
    #[error("the class file format cannot hold so many {0}")]
    TooMany(&'static str),
    /// The frames of one method are written too often.
    #[error("`frames` is limited to {} uses in one method", code::MAX_TABLES)]
    TooManyTables,
    /// A label is used but not placed, or used outside code.
    #[error("label L{0} is not placed in the method that uses it")]
    UnplacedLabel(u32),
    /// A label is placed twice.
    #[error("label L{0} is placed twice")]
    RepeatedLabel(u32),
    /// An operand is of the wrong sort or size for its instruction.
    #[error("the operand of {0} does not fit it")]
    Operand(Op),
    /// An offset does not fit two bytes.
    #[error("code offset {0} does not fit in two bytes")]
    Offset(i64),
    /// A frame stands at or before the offset of the previous one.
    #[error("the frame at offset {0} does not come after the previous frame")]
    FrameOrder(i64),
    /// The pool lists a bare index, which is not an entry.
    #[error("#{0} is an index, and cannot be listed as an entry of the pool")]
    IndexAsEntry(u16),
}

type Written = Result<(), WriteError>;

impl Source {
    /// The class file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, WriteError> {
        match self {
            Source::Model(class) => class.to_bytes(),
            Source::Bytes(bytes) => Ok(bytes.clone()),
        }
    }
}

impl Class {
    /// The class file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, WriteError> {
        let mut writer = Writer { pool: Pool::new(), out: Vec::with_capacity(1024) };
        writer.body(self)?;

        let mut out = Vec::with_capacity(1024 + 2 * writer.out.len());
        out.extend(self.magic.to_be_bytes());
        out.extend(
            [self.version.minor, self.version.major, 0].map(u16::to_be_bytes).as_flattened(),
        );
        let count = writer.pool.write(&self.pool_tail, &mut out)?;
        let count = i64::from(count) + i64::from(self.pool_skew);
        out[8..10].copy_from_slice(&(count.clamp(0, 0xffff) as u16).to_be_bytes());
        out.extend(writer.out);
        out.extend(&self.trailing);
        out.truncate(out.len().saturating_sub(self.cut as usize));
        Ok(out)
    }
}

/// Writes everything that follows the pool.
struct Writer<'a> {
    pool: Pool<'a>,
    out: Vec<u8>,
}

impl<'a> Writer<'a> {
    fn u2(&mut self, value: u16) {
        self.out.extend_from_slice(&value.to_be_bytes());
    }

    fn u4(&mut self, value: u32) {
        self.out.extend_from_slice(&value.to_be_bytes());
    }

    fn count(&mut self, count: usize, what: &'static str) -> Written {
        self.u2(u16::try_from(count).or(Err(WriteError::TooMany(what)))?);
        Ok(())
    }

    fn constant(&mut self, constant: &'a Const) {
        let index = self.pool.index(constant);
        self.u2(index);
    }

    /// Writes a four-byte length, then whatever `contents` writes.
    fn sized(&mut self, skew: i32, contents: impl FnOnce(&mut Self) -> Written) -> Written {
        self.u4(0);
        let start = self.out.len();
        contents(self)?;
        let length = ((self.out.len() - start) as u32).wrapping_add_signed(skew);
        self.out[start - 4..start].copy_from_slice(&length.to_be_bytes());
        Ok(())
    }

    fn body(&mut self, class: &'a Class) -> Written {
        class.pool.iter().try_for_each(|constant| self.pool.append(constant))?;
        // `ldc` has a one-byte index, so its constants come first.
        for insn in class.methods.iter().filter_map(Member::code).flat_map(|code| &code.insns) {
            if let Insn::Const(Op::Ldc, constant) = insn {
                self.pool.index(constant);
            }
        }
        self.u2(class.flags);
        self.constant(&class.this_class);
        self.constant(&class.super_class);
        self.count(class.interfaces.len(), "interfaces")?;
        class.interfaces.iter().for_each(|interface| self.constant(interface));
        for members in [&class.fields, &class.methods] {
            self.count(members.len(), "members")?;
            for member in members {
                self.u2(member.flags);
                self.constant(&member.name);
                self.constant(&member.descriptor);
                self.attributes(&member.attributes, &Placed::default())?;
            }
        }
        self.attributes(&class.attributes, &Placed::default())
    }

    fn attributes(&mut self, attributes: &'a [Attribute], placed: &Placed<'a>) -> Written {
        self.count(attributes.len(), "attributes")?;
        attributes.iter().try_for_each(|attribute| self.attribute(attribute, placed))
    }

    fn attribute(&mut self, attribute: &'a Attribute, placed: &Placed<'a>) -> Written {
        self.constant(&attribute.name);
        self.sized(attribute.skew, |writer| writer.items(&attribute.items, placed))
    }

    fn items(&mut self, items: &'a [Item], placed: &Placed<'a>) -> Written {
        for item in items {
            match item {
                Item::U1(value) => self.out.push(*value),
                Item::U2(value) => self.u2(*value),
                Item::Const(constant) => self.constant(constant),
                Item::Pc(pos) => self.u2(placed.pc(*pos)?),
                Item::Span(start, end) => {
                    self.u2(placed.pc(*start)?);
                    self.u2(code::narrow(placed.offset(*end)? - placed.offset(*start)?)?);
                }
                Item::List1(rows) => {
                    self.out.push(u8::try_from(rows.len()).or(Err(WriteError::TooMany("rows")))?);
                    rows.iter().try_for_each(|row| self.items(row, placed))?;
                }
                Item::List2(rows) => {
                    self.count(rows.len(), "rows")?;
                    rows.iter().try_for_each(|row| self.items(row, placed))?;
                }
                Item::Attributes(attributes) => self.attributes(attributes, placed)?,
                Item::Code(code) => self.code(code)?,
                Item::Frames => self.frames(placed)?,
                Item::Bytes(bytes) => self.out.extend_from_slice(bytes),
            }
        }
        Ok(())
    }
}
