//! Classes with more of something than a byte, or a signed short, can count. The last one matters.

use std::iter::repeat_n;

use super::{Draft, is_named, nops};
use crate::case::probe::Probe;
use crate::classfile::flags::{ABSTRACT, INTERFACE, PUBLIC, STATIC};
use crate::classfile::layout::Kind;
use crate::classfile::model::{
    Attribute, Class, Code, Const, Handler, Insn, Item, Label, Member, Pos, Switch, Type,
};
use crate::classfile::stackmap::FrameKind;
use crate::classfile::{Op, Tag, Text};
use crate::generate::Choices;
use crate::generate::code::frame_without_locals;
use crate::generate::plan::VOID;

/// Adds so many things to the subject, and gives code that uses the last, if any can.
type Filler = fn(&mut Choices, &mut Draft, usize) -> Option<Code>;

/// Each with whether 32,768 of them are cheap enough. HotSpot takes seconds for that many fields.
const FILLERS: &[(Filler, bool)] = &[
    (fields, false),
    (methods, false),
    (attributes, true),
    (rows, true),
    (rows, false),
    (handlers, false),
    (cases, false),
    (interfaces, false),
];

pub(super) fn add(choices: &mut Choices, draft: &mut Draft) -> Option<Code> {
    let (fill, is_cheap) = *choices.pick(FILLERS);
    let least = if choices.chance(1, 6) && is_cheap { 0x8000 } else { 0x100 };
    let count = least + choices.index(2);
    fill(choices, draft, count)
}

fn numbered(number: usize) -> Text {
    Text::from(format!("many{number}").as_bytes())
}

fn logging(mut insns: Vec<Insn>) -> Option<Code> {
    insns.extend([Probe::Int.call(), Insn::Op(Op::Return)]);
    Some(Code::new(1, 0, insns))
}

fn fields(_: &mut Choices, draft: &mut Draft, count: usize) -> Option<Code> {
    let last = Const::member(Tag::Fieldref, draft.name(), numbered(count - 1), "I");
    let fields = &mut draft.subject().fields;
    fields.extend((0..count).map(|number| Member::new(STATIC, numbered(number), "I")));
    let value = Attribute::new("ConstantValue", vec![Item::Const(Const::Integer(7))]);
    fields.last_mut()?.attributes.push(value);
    logging(vec![Insn::Const(Op::Getstatic, last)])
}

fn methods(_: &mut Choices, draft: &mut Draft, count: usize) -> Option<Code> {
    let method = |number| {
        let insns = vec![Insn::Immediate(Op::Sipush, number as i16), Insn::Op(Op::Ireturn)];
        Member::new(STATIC, numbered(number), "()I").with_code(Code::new(1, 0, insns))
    };
    draft.subject().methods.extend((0..count).map(method));
    let last = Const::member(Tag::Methodref, draft.name(), numbered(count - 1), "()I");
    logging(vec![Insn::Const(Op::Invokestatic, last)])
}

/// Many attributes that mean nothing, or one of twice as many bytes, ahead of those that do.
fn attributes(choices: &mut Choices, draft: &mut Draft, count: usize) -> Option<Code> {
    let (count, length) = *choices.pick(&[(count, 0), (1, 0x1_0000)]);
    let unknown = Attribute::new("x.Unknown", vec![Item::Bytes(vec![0; length])]);
    let class = draft.subject();
    class.fields.push(Member::new(STATIC, numbered(0), "I"));
    class.methods.push(Member::new(STATIC, numbered(0), VOID).with_code(nops(1)));
    let table = match choices.index(4) {
        0 => &mut class.attributes,
        1 => &mut class.fields.last_mut()?.attributes,
        2 => &mut class.methods.last_mut()?.attributes,
        _ => &mut class.methods.last_mut()?.code_mut()?.attributes,
    };
    table.splice(..0, repeat_n(unknown, count));
    None
}

fn rows(choices: &mut Choices, draft: &mut Draft, count: usize) -> Option<Code> {
    use Kind::{
        Exceptions, InnerClasses, LineNumberTable, LocalVariableTable, NestHost, NestMembers,
        Record,
    };
    let kinds =
        [Exceptions, LineNumberTable, InnerClasses, LocalVariableTable, NestMembers, Record];
    // The others need constants of their own for each row.
    let kind = *choices.pick(&kinds[..if count < 0x8000 { kinds.len() } else { 2 }]);
    let [utf8, class] = [Const::Utf8, Const::Class].map(|kind| move |text| Item::Const(kind(text)));
    let (none, int) = (Item::Const(Const::NONE), utf8(Text::literal("I")));
    let row = |number| match kind {
        Exceptions => vec![class(Text::literal("java/lang/Error"))],
        LineNumberTable => vec![Item::U2(0), Item::U2(number as u16)],
        InnerClasses => vec![class(numbered(number)), none.clone(), none.clone(), Item::U2(0)],
        LocalVariableTable => {
            vec![Item::U2(0), Item::U2(1), utf8(numbered(number)), int.clone(), Item::U2(0)]
        }
        NestMembers => vec![class(numbered(number))],
        _ => vec![utf8(numbered(number)), int.clone(), Item::Attributes(Vec::new())],
    };
    let table =
        Attribute::new(kind.layout().name, vec![Item::List2((0..count).map(row).collect())]);
    let mut method =
        Member::new(STATIC, numbered(0), "(I)V").with_code(Code { max_locals: 1, ..nops(1) });
    let subject = draft.subject();
    subject.attributes.retain(|other| !is_named(other, kind) && !is_named(other, NestHost));
    match kind {
        Exceptions => method.attributes.push(table),
        LineNumberTable | LocalVariableTable => method.code_mut()?.attributes.push(table),
        _ => subject.attributes.push(table),
    }
    subject.methods.push(method);
    None
}

fn handlers(_: &mut Choices, draft: &mut Draft, count: usize) -> Option<Code> {
    let [start, target] = [Label(0), Label(1)];
    let mut insns = vec![Insn::Label(start), Insn::Op(Op::AconstNull), Insn::Op(Op::Athrow)];
    insns.push(Insn::Label(target));
    let caught = vec![Type::Object(Const::class("java/lang/Throwable"))];
    insns.extend(frame_without_locals(draft.era(), FrameKind::Full, caught));
    insns.extend([Probe::Object.call(), Insn::Op(Op::Return)]);
    let [start, target] = [start, target].map(Pos::from);
    let catching = |class| Handler { start, end: target, target, catch_type: Const::class(class) };
    let idle = repeat_n(catching("java/lang/Error"), count - 1);
    let handlers = idle.chain([catching("java/lang/RuntimeException")]).collect();
    Some(Code { handlers, ..Code::new(1, 0, insns) })
}

/// A switch, each of whose cases has a frame.
fn cases(choices: &mut Choices, draft: &mut Draft, count: usize) -> Option<Code> {
    let cases = (0..count).map(|key| (key as i32, Label(key as u32).into())).collect();
    let switch = Switch { padding: [0; 3], default: Label(0).into(), cases };
    let mut insns = vec![
        Insn::Immediate(Op::Sipush, count as i16 - 1),
        Insn::Switch(*choices.pick(&[Op::Tableswitch, Op::Lookupswitch]), Box::new(switch)),
    ];
    for key in 0..count {
        insns.push(Insn::Label(Label(key as u32)));
        insns.extend(frame_without_locals(draft.era(), FrameKind::Full, Vec::new()));
        insns.extend([
            Insn::Immediate(Op::Sipush, key as i16),
            Probe::Int.call(),
            Insn::Op(Op::Return),
        ]);
    }
    Some(Code::new(1, 0, insns))
}

fn interfaces(_: &mut Choices, draft: &mut Draft, count: usize) -> Option<Code> {
    let interface =
        |name: Text| (name.clone(), Class::new(45, PUBLIC | INTERFACE | ABSTRACT, name));
    draft.classes.extend((0..count).map(numbered).map(interface));
    draft.subject().interfaces.extend((0..count).map(numbered).map(Const::Class));
    logging(vec![
        Insn::Op(Op::Iconst0),
        Insn::Const(Op::Anewarray, Const::Class(draft.name())),
        Insn::Const(
            Op::Instanceof,
            Const::class(Text::concat(&[b"[L", &numbered(count - 1), b";"])),
        ),
    ])
}
