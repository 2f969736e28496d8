//! The encoding of stack map frames (JVMS 4.7.4).

use super::{Cursor, ReadError};

/// A `verification_type_info`, with a class given as a `C` and a code offset as a `P`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeInfo<C, P> {
    /// `top`
    Top,
    /// `int`
    Integer,
    /// `float`
    Float,
    /// `double`, which stands for two slots.
    Double,
    /// `long`, which stands for two slots.
    Long,
    /// `null`
    Null,
    /// `uninitializedThis`
    UninitializedThis,
    /// A class or array type.
    Object(C),
    /// The result of the `new` at this offset.
    Uninitialized(P),
}

impl<C, P> TypeInfo<C, P> {
    /// Its tag byte.
    pub fn tag(&self) -> u8 {
        match self {
            TypeInfo::Top => 0,
            TypeInfo::Integer => 1,
            TypeInfo::Float => 2,
            TypeInfo::Double => 3,
            TypeInfo::Long => 4,
            TypeInfo::Null => 5,
            TypeInfo::UninitializedThis => 6,
            TypeInfo::Object(_) => 7,
            TypeInfo::Uninitialized(_) => 8,
        }
    }
}

/// Why a StackMapTable cannot be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FrameError {
    /// The attribute ends too soon.
    #[error("the StackMapTable ends in the middle of a frame")]
    Truncated,
    /// The frame type is reserved.
    #[error("frame type {0} is reserved")]
    FrameType(u8),
    /// The tag of a verification type is undefined.
    #[error("{0} is not the tag of a verification type")]
    TypeTag(u8),
}

impl From<ReadError> for FrameError {
    fn from(_: ReadError) -> FrameError {
        FrameError::Truncated
    }
}

impl TypeInfo<u16, u16> {
    /// Reads one type.
    #[inline]
    pub fn read(bytes: &mut Cursor<'_>) -> Result<Self, FrameError> {
        Ok(match bytes.u1()? {
            0 => TypeInfo::Top,
            1 => TypeInfo::Integer,
            2 => TypeInfo::Float,
            3 => TypeInfo::Double,
            4 => TypeInfo::Long,
            5 => TypeInfo::Null,
            6 => TypeInfo::UninitializedThis,
            7 => TypeInfo::Object(bytes.u2()?),
            8 => TypeInfo::Uninitialized(bytes.u2()?),
            tag => return Err(FrameError::TypeTag(tag)),
        })
    }
}

/// How a frame is derived from the one before it, and so which types follow its `offset_delta`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FrameKind {
    /// The same locals and an empty stack. No types follow.
    Same,
    /// The same locals. The one type on the stack follows.
    SameLocals1StackItem,
    /// One to three locals fewer. No types follow.
    Chop(u8),
    /// One to three locals more, whose types follow.
    Append(u8),
    /// A counted list of locals follows, then a counted list of operands.
    Full,
}

/// The start of a `stack_map_frame`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameHeader {
    /// The kind of frame.
    pub kind: FrameKind,
    /// `offset_delta`
    pub delta: u16,
    /// Whether `offset_delta` has two bytes of its own. It needs them from 64 on, and always has
    /// them in a chop, append or full frame.
    pub extended: bool,
}

impl FrameHeader {
    /// Reads the frame type and `offset_delta`.
    #[inline]
    pub fn read(bytes: &mut Cursor<'_>) -> Result<FrameHeader, FrameError> {
        let byte = bytes.u1()?;
        let kind = match byte {
            0..64 | 251 => FrameKind::Same,
            64..128 | 247 => FrameKind::SameLocals1StackItem,
            128..247 => return Err(FrameError::FrameType(byte)),
            248..251 => FrameKind::Chop(251 - byte),
            252..255 => FrameKind::Append(byte - 251),
            255 => FrameKind::Full,
        };
        let extended = byte >= 128;
        let delta = if extended { bytes.u2()? } else { u16::from(byte % 64) };
        Ok(FrameHeader { kind, delta, extended })
    }

    pub(super) fn write(self, out: &mut Vec<u8>) {
        let short = !self.extended && self.delta < 64;
        let byte = match self.kind {
            FrameKind::Same if short => return out.push(self.delta as u8),
            FrameKind::SameLocals1StackItem if short => return out.push(64 + self.delta as u8),
            FrameKind::Same => 251,
            FrameKind::SameLocals1StackItem => 247,
            FrameKind::Chop(count) => 251u8.wrapping_sub(count),
            FrameKind::Append(count) => 251u8.wrapping_add(count),
            FrameKind::Full => 255,
        };
        out.push(byte);
        out.extend(self.delta.to_be_bytes());
    }
}
