//! Class files as bytes, as a model and as text. Nothing here judges whether a class is valid.
//!
//! [`ClassFile`] reads bytes in place. [`model::Class`] can say anything that bytes can, however
//! malformed, and is what the generator builds and the text form spells.

mod block;
pub mod descriptor;
pub mod flags;
mod instruction;
pub mod layout;
pub mod model;
mod opcode;
mod pool;
mod read;
pub mod stackmap;
pub mod text;
mod utf8;
mod write;

pub(crate) use block::Block;
pub use instruction::{DecodeError, Instruction, Instructions};
pub use opcode::{Effect, Op, Operands};
pub use pool::{Constant, MemberRef, Tag};
pub use read::{
    Attribute, Attributes, ClassFile, Code, Cursor, Handler, Member, ReadError, Version,
};
pub(crate) use utf8::Units;
pub use utf8::{Escaped, Text};
pub use write::WriteError;
