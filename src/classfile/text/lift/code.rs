//! Turns code into instructions, labels and frames.

use super::{Lifter, Pool};
use crate::classfile::layout::Location;
use crate::classfile::model::{
    Attribute, Code, Frame, Handler, Insn, Item, Label, Pos, Switch, Type,
};
use crate::classfile::stackmap::{FrameHeader, FrameKind, TypeInfo};
use crate::classfile::text::words::Form;
use crate::classfile::{self, Cursor, Instruction, Instructions};

type Decoded = <Instructions<'static> as Iterator>::Item;

/// The places in one code array where a label or a frame can stand.
pub(super) struct Places {
    /// The start of each instruction and the end of the code, and whether it needs a label.
    offsets: Vec<(u32, bool)>,
    /// Those of the first StackMapTable that can be decoded, each with its place.
    frames: Option<Vec<(u32, Frame)>>,
}

impl Places {
    pub fn new(code: &[u8]) -> Places {
        let starts = Instructions::new(code).map(|it| it.map_or_else(|(at, _)| at, |it| it.offset));
        let offsets = starts.chain([code.len() as u32]).map(|offset| (offset, false));
        Places { offsets: offsets.collect(), frames: None }
    }

    /// The start of each instruction.
    pub fn starts(&self) -> impl Iterator<Item = u32> {
        self.offsets[..self.offsets.len() - 1].iter().map(|&(offset, _)| offset)
    }

    /// The last place that is not after `offset`, or else the first.
    fn before(&mut self, offset: i64) -> &mut (u32, bool) {
        let after = self.offsets.partition_point(|&(place, _)| i64::from(place) <= offset);
        &mut self.offsets[after.saturating_sub(1)]
    }

    pub fn pos(&mut self, offset: impl Into<i64>) -> Pos {
        let offset = offset.into();
        let (place, labelled) = self.before(offset);
        *labelled = true;
        Pos { label: Label(*place), skew: (offset - i64::from(*place)) as i32 }
    }
}

/// From an instruction that cannot be decoded, the rest of the code is bytes.
pub(super) fn instruction(
    decoded: Decoded,
    code: &[u8],
    pool: &mut Pool,
    places: &mut Places,
) -> Insn {
    let decoded = match decoded {
        Ok(decoded) => decoded,
        Err((offset, _)) => return Insn::Bytes(code[offset as usize..].to_vec()),
    };
    let Instruction { op, index, value, .. } = decoded;
    let mut target = |relative| places.pos(decoded.target(relative));
    if let Some(table) = decoded.switch(code) {
        let mut padding = [0; 3];
        padding[..table.padding.len()].copy_from_slice(table.padding);
        let cases = table.cases().map(|(key, relative)| (key, target(relative))).collect();
        return Insn::Switch(op, Box::new(Switch { padding, default: target(value), cases }));
    }
    let wide = decoded.wide && index <= 0xff && i8::try_from(value).is_ok();
    match Form::of(op) {
        Form::Local => Insn::Local { op, index, wide },
        Form::Increment => Insn::Iinc { index, amount: value as i16, wide },
        Form::Immediate => Insn::Immediate(op, value as i16),
        Form::Constant => match pool.get(index) {
            constant if Insn::default_operand(op, &constant) == value as u16 => {
                Insn::Const(op, constant)
            }
            constant => Insn::ConstWith(op, constant, value as u16),
        },
        Form::Jump => Insn::Jump(op, target(value)),
        Form::Bare | Form::Switch => Insn::Op(op),
    }
}

impl Lifter<'_> {
    pub(super) fn code(&mut self, read: classfile::Code<'_>) -> Code {
        let mut code = Code::new(read.max_stack, read.max_locals, Vec::new());
        let places = self.places.insert(Places::new(read.code));
        let lift = |decoded| instruction(decoded, read.code, &mut self.pool, places);
        let lifted: Vec<_> = Instructions::new(read.code).map(lift).collect();
        self.opaque |= matches!(lifted.last(), Some(Insn::Bytes(_)));
        code.handlers.extend(read.handlers().map(|handler| Handler {
            start: places.pos(handler.start),
            end: places.pos(handler.end),
            target: places.pos(handler.target),
            catch_type: self.pool.get(handler.catch_type),
        }));
        code.attributes = self.attributes(read.attributes, Location::Code);

        let Some(Places { offsets, frames }) = self.places.take() else { return code };
        let mut frames = frames.unwrap_or_default().into_iter().peekable();
        if frames.peek().is_some() {
            let implied = Attribute::new("StackMapTable", vec![Item::Frames]);
            code.attributes.pop_if(|last| *last == implied);
        }
        let mut lifted = lifted.into_iter();
        for (offset, labelled) in offsets {
            code.insns.extend(labelled.then_some(Insn::Label(Label(offset))));
            while let Some((_, frame)) = frames.next_if(|&(place, _)| place == offset) {
                code.insns.push(Insn::Frame(Box::new(frame)));
            }
            code.insns.extend(lifted.next());
        }
        code
    }

    /// Reads a StackMapTable into [`Places::frames`], if that is free.
    pub(super) fn frames(&mut self, bytes: &mut Cursor<'_>) -> Option<()> {
        let places = self.places.as_mut().filter(|places| places.frames.is_none())?;
        let (mut frames, mut offset) = (Vec::new(), -1i32);
        for _ in 0..bytes.u2().ok()? {
            let FrameHeader { kind, delta, extended } = FrameHeader::read(bytes).ok()?;
            offset = offset.checked_add(i32::from(delta) + 1)?;
            let mut types = |implied: u8| {
                let count = if kind == FrameKind::Full { bytes.u2().ok()? } else { implied.into() };
                let read = (0..count).map(|_| TypeInfo::read(bytes).ok());
                read.map(|it| Some(lift_type(it?, &mut self.pool, places))).collect::<Option<_>>()
            };
            let locals = types(if let FrameKind::Append(count) = kind { count } else { 0 })?;
            let stack = types((kind == FrameKind::SameLocals1StackItem).into())?;
            let has_short_form = matches!(kind, FrameKind::Same | FrameKind::SameLocals1StackItem);
            let extended = extended && has_short_form && delta < 64;
            let place = places.before(offset.into()).0;
            let skew = offset - place as i32;
            frames.push((place, Frame { kind, extended, locals, stack, skew }));
        }
        places.frames = Some(frames);
        Some(())
    }
}

fn lift_type(read: TypeInfo<u16, u16>, pool: &mut Pool, places: &mut Places) -> Type {
    match read {
        TypeInfo::Top => Type::Top,
        TypeInfo::Integer => Type::Integer,
        TypeInfo::Float => Type::Float,
        TypeInfo::Double => Type::Double,
        TypeInfo::Long => Type::Long,
        TypeInfo::Null => Type::Null,
        TypeInfo::UninitializedThis => Type::UninitializedThis,
        TypeInfo::Object(index) => Type::Object(pool.get(index)),
        TypeInfo::Uninitialized(offset) => Type::Uninitialized(places.pos(offset)),
    }
}
