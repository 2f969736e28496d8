//! Expands a StackMapTable into type states (JVMS 4.7.4).

use std::borrow::Cow;
use std::ops::Range;

use super::Method;
use super::frame::{append, last_width};
use super::listing::Listing;
use super::types::Type;
use crate::classfile::stackmap::{FrameError, FrameHeader, FrameKind, TypeInfo};
use crate::classfile::{Cursor, Tag};
use crate::rules::{Deviation, Rule};
use crate::verify::Fault;
use crate::verify::fault::fail;

/// More locals than this are shared with the frame before, even if that takes a second range.
const MAX_COPIED: usize = 256;

/// A declared type state, whose types lie in [`StackMap`].
#[derive(Clone, Default)]
pub(super) struct Declared {
    /// The locals that come before `locals`, in a very large frame.
    base: Range<usize>,
    locals: Range<usize>,
    pub stack: Range<usize>,
    pub this_uninitialized: bool,
}

/// The frames of one method. A frame shares its locals with the one before wherever it can.
#[derive(Default)]
pub(super) struct StackMap {
    locals: Vec<Type>,
    pub stacks: Vec<Type>,
    frames: Vec<Declared>,
    /// For each instruction, one more than the number of its frame, or 0.
    numbers: Vec<u16>,
}

impl StackMap {
    /// Appends the range `added`, which is the end of `locals`, to a frame's locals.
    fn join(&mut self, frame: &mut Declared, added: Range<usize>) {
        let old = frame.locals.clone();
        let (start, length) = (added.start, old.len() + added.len());
        frame.locals = if old.end == start {
            old.start..added.end
        } else if self.locals[old.end..start].starts_with(&self.locals[added.clone()]) {
            self.locals.truncate(start);
            old.start..old.start + length
        } else if frame.base.is_empty() && old.len() > MAX_COPIED {
            frame.base = old;
            added
        } else {
            self.locals.extend_from_within(old);
            self.locals[start..].rotate_left(added.len());
            start..start + length
        };
    }

    /// The local variables of a frame.
    #[inline]
    pub fn locals(&self, frame: &Declared) -> Cow<'_, [Type]> {
        let last = &self.locals[frame.locals.clone()];
        match frame.base.is_empty() {
            true => last.into(),
            false => [&self.locals[frame.base.clone()], last].concat().into(),
        }
    }

    /// The frame of the instruction at `position`.
    #[inline]
    pub fn at(&self, position: usize) -> Option<&Declared> {
        self.frames.get(usize::from(*self.numbers.get(position)?).checked_sub(1)?)
    }
}

impl Method<'_, '_> {
    /// Reads the method's frames. The current frame must still be the initial one.
    pub(super) fn read_frames(
        &mut self,
        listing: &Listing,
        map: &mut StackMap,
    ) -> Result<(), Fault> {
        map.numbers.clear();
        let Some(mut bytes) = self.cx.file.find(self.code.attributes, "StackMapTable") else {
            return Ok(());
        };
        if bytes.rest().is_empty() && self.cx.deviates(Deviation::EMPTY_STACK_MAP_ACCEPTED) {
            return Ok(());
        }
        map.numbers.resize(listing.instructions().len(), 0);
        map.frames.clear();
        map.stacks.clear();
        map.locals.clone_from(&self.frame.locals);

        let count = bytes.u2().map_err(|error| self.undecodable(FrameError::from(error)))?;
        let mut frame = Declared {
            locals: 0..map.locals.len(),
            this_uninitialized: self.frame.this_uninitialized,
            ..Declared::default()
        };
        let mut offset = -1;
        for number in 1..=count {
            let header = FrameHeader::read(&mut bytes).map_err(|error| self.undecodable(error))?;
            offset += i64::from(header.delta) + 1;
            let position = listing.position(offset);
            self.offset = position.map(|_| offset as u32);
            self.next_frame(listing, map, header.kind, &mut bytes, &mut frame)?;
            let Some(position) = position else {
                fail!(
                    FRAME_OFFSET,
                    "a frame stands at offset {offset}, where no instruction starts"
                );
            };
            map.frames.push(frame.clone());
            map.numbers[position] = number;
        }
        self.offset = None;
        let surplus = bytes.rest().len();
        if surplus > 0 && !(count == 0 && self.cx.deviates(Deviation::FRAMELESS_SURPLUS_ACCEPTED)) {
            return Err(self.undecodable(format_args!("{surplus} byte(s) follow the last frame")));
        }
        Ok(())
    }

    /// Turns `frame` into the one that follows it.
    fn next_frame(
        &mut self,
        listing: &Listing,
        map: &mut StackMap,
        kind: FrameKind,
        bytes: &mut Cursor,
        frame: &mut Declared,
    ) -> Result<(), Fault> {
        let counted = |method: &Self, bytes: &mut Cursor| {
            bytes.u2().map_err(|error| method.undecodable(FrameError::from(error)))
        };
        match kind {
            FrameKind::Same | FrameKind::SameLocals1StackItem => {}
            FrameKind::Chop(count) => {
                for _ in 0..count {
                    if frame.locals.is_empty() {
                        frame.locals = std::mem::take(&mut frame.base);
                    }
                    if frame.locals.is_empty() {
                        return Err(self.misshapen(
                            Rule::FRAME_CHOP,
                            format_args!("the frame chops {count} local(s), and there are fewer"),
                        ));
                    }
                    frame.locals.end -= last_width(&map.locals[frame.locals.clone()]);
                }
            }
            FrameKind::Append(count) => {
                let added = self.read_types(listing, bytes, count.into(), &mut map.locals)?;
                map.join(frame, added);
            }
            FrameKind::Full => {
                let count = counted(self, bytes)?;
                frame.base = 0..0;
                frame.locals = self.read_types(listing, bytes, count, &mut map.locals)?;
            }
        }
        let (locals, max_locals) = (frame.base.len() + frame.locals.len(), self.code.max_locals);
        if locals > max_locals.into() {
            return Err(self.misshapen(
                Rule::FRAME_LOCALS_SIZE,
                format_args!("the frame has {locals} local(s), and max_locals is {max_locals}"),
            ));
        }
        if !matches!(kind, FrameKind::Same | FrameKind::SameLocals1StackItem) {
            self.cx.hold(map.locals.len())?;
            self.cx.spend(locals / 8)?;
            frame.this_uninitialized = map.locals(frame).contains(&Type::UNINITIALIZED_THIS);
        }

        let operands = match kind {
            FrameKind::SameLocals1StackItem => 1,
            FrameKind::Full => counted(self, bytes)?,
            _ => 0,
        };
        frame.stack = self.read_types(listing, bytes, operands, &mut map.stacks)?;
        let (depth, max_stack) = (frame.stack.len(), self.code.max_stack);
        if depth > max_stack.into() {
            return Err(self.misshapen(
                Rule::FRAME_STACK_SIZE,
                format_args!("the frame has {depth} operand slot(s), and max_stack is {max_stack}"),
            ));
        }
        Ok(())
    }

    fn read_types(
        &mut self,
        listing: &Listing,
        bytes: &mut Cursor,
        count: u16,
        slots: &mut Vec<Type>,
    ) -> Result<Range<usize>, Fault> {
        let (start, mut no_new) = (slots.len(), None);
        for _ in 0..count {
            let read = match TypeInfo::read(bytes).map_err(|error| self.undecodable(error))? {
                TypeInfo::Top => Type::TOP,
                TypeInfo::Integer => Type::INT,
                TypeInfo::Float => Type::FLOAT,
                TypeInfo::Double => Type::DOUBLE,
                TypeInfo::Long => Type::LONG,
                TypeInfo::Null => Type::NULL,
                TypeInfo::UninitializedThis => Type::UNINITIALIZED_THIS,
                TypeInfo::Object(index) if self.cx.file.tag(index) == Some(Tag::Class) => {
                    self.cx.class_type(index)
                }
                TypeInfo::Object(index) => {
                    return Err(self.undecodable(format_args!("#{index} is not a Class constant")));
                }
                TypeInfo::Uninitialized(offset) if listing.new_at(offset).is_some() => {
                    Type::uninitialized(offset)
                }
                // Reported last: at version 50 HotSpot fails over only if the rest can be decoded.
                TypeInfo::Uninitialized(offset) => {
                    no_new.get_or_insert(offset);
                    Type::TOP
                }
            };
            append(slots, read);
        }
        if let Some(offset) = no_new {
            return Err(self.misshapen(
                Rule::FRAME_UNINITIALIZED_OFFSET,
                format_args!("there is no `new` at offset {offset}"),
            ));
        }
        Ok(start..slots.len())
    }

    #[cold]
    fn undecodable(&self, message: impl std::fmt::Display) -> Fault {
        self.format_error(
            Fault::new(Rule::FRAME_ENCODING, message),
            Deviation::FRAME_ENCODING_FORMAT_ERROR,
        )
    }

    #[cold]
    fn misshapen(&self, rule: Rule, message: std::fmt::Arguments) -> Fault {
        let fault = Fault::new(rule, message);
        // At version 50 the error is never seen, if type inference takes over.
        if self.cx.fails_over() {
            fault
        } else {
            self.format_error(fault, Deviation::FRAME_SHAPE_FORMAT_ERROR)
        }
    }
}
