//! Defects in the constant pool (JVMS 4.4). A constant is checked whether or not it is used.

use std::sync::Arc;

use super::edit::dynamic;
use super::{ANY, Job, since};
use crate::case::Feature;
use crate::classfile::layout::{Kind, Location};
use crate::classfile::model::{Attribute, Const, Member, RawEntry};
use crate::classfile::{Tag, Text};
use crate::generate::Side;
use crate::generate::plan::{CLINIT, Era, INIT, Sort, VOID};
use crate::generate::valid::{Draft, parameters_taking, sample};

defects! {
    POOL_COUNT 2 count;
    POOL_TAG 2 tag;
    POOL_TAG_VERSION 8 tag_version;
    POOL_MODULE_TAG 2 module_tag;
    POOL_WIDE_ENTRY 2 wide_entry;
    POOL_INDEX 10 index;
    POOL_UTF8 6 |job| encoding(job, BROKEN, WELL_FORMED);
    POOL_UTF8_OVERLONG 3 |job| encoding(job, OVERLONG, WELL_FORMED);
    POOL_CLASS_NAME 8 class_name;
    POOL_ARRAY_DIMENSIONS 4 array_dimensions;
    POOL_MEMBER_NAME 5 member_name;
    POOL_DESCRIPTOR 12 descriptor;
    POOL_DESCRIPTOR_KIND 3 descriptor_kind;
    POOL_SPECIAL_NAME 2 special_name;
    POOL_INIT_DESCRIPTOR 2 init_descriptor;
    POOL_PARAMETER_SLOTS 2 parameter_slots;
    POOL_HANDLE_KIND 2 handle_kind;
    POOL_HANDLE_TARGET 5 handle_target;
    POOL_HANDLE_NAME 3 handle_name;
    POOL_BOOTSTRAP_MISSING 2 bootstrap_missing;
    POOL_BOOTSTRAP_INDEX 2 bootstrap_index;
}

#[rustfmt::skip]
const BROKEN: &[&[u8]] = &[
    b"\0", b"\xf0\x9f\x98\x80", b"\xf0", b"\xf8", b"\xff", b"\x80", b"\xbf", b"\xc3", b"\xc3\xc3",
    b"\xe4", b"\xe4\xb8", b"\xe4\xb8\xe4", b"\xe4A\x96", b"\xc3\xa9\xa9",
];
const OVERLONG: &[&[u8]] =
    &[b"\xc1\x81", b"\xc0\x81", b"\xc1\xbf", b"\xe0\x81\x81", b"\xe0\x80\x80", b"\xe0\x9f\xbf"];
#[rustfmt::skip]
const WELL_FORMED: &[&[u8]] = &[
    b"\xc0\x80", b"\x7f", b"\xc2\x80", b"\xdf\xbf", b"\xe0\xa0\x80", b"\xef\xbf\xbf", b"\xed\xa0\x80",
    b"\xed\xb8\x80", b"\xed\xa0\xbd\xed\xb8\x80",
];

fn raw(tag: u8, operands: Vec<Const>) -> Const {
    Const::Raw(Arc::new(RawEntry { tag, operands }))
}

/// Valid classes whose subject may hold a kind of constant.
fn draft_for(job: &mut Job, tag: Tag) -> Option<Draft> {
    if tag.since() > 45 {
        job.needs(Feature::Invokedynamic)?;
    }
    job.draft(since(tag.since()), Sort::Any)
}

/// Adds a constant of a kind that has a name and a descriptor.
fn with_member(job: &mut Job, mut draft: Draft, tag: Tag, name: Text, ty: Text) -> Option<Draft> {
    let constant = match tag {
        Tag::NameAndType => Const::NameAndType(Arc::new((name, ty))),
        Tag::MethodType => Const::MethodType(ty),
        Tag::Dynamic | Tag::InvokeDynamic => dynamic(tag, draft.add_bootstrap(), name, ty),
        _ => Const::member(tag, "x/Unused", name, ty),
    };
    job.with_constant(draft, constant)
}

/// The kinds of constant that have a name and a descriptor, and whether that is a method's.
const MEMBERS: &[(Tag, bool)] = &[
    (Tag::Fieldref, false),
    (Tag::Methodref, true),
    (Tag::InterfaceMethodref, true),
    (Tag::Dynamic, false),
    (Tag::InvokeDynamic, true),
    (Tag::NameAndType, false),
    (Tag::NameAndType, true),
];
const NAME: Text = Text::literal("member");

fn plain_descriptor(of_method: bool) -> Text {
    if of_method { VOID } else { Text::literal("I") }
}

fn count(job: &mut Job) -> Option<Draft> {
    let mut draft = job.any_draft()?;
    draft.subject().pool_skew = job.side.select(-0xffff, 0);
    Some(draft)
}

fn tag(job: &mut Job) -> Option<Draft> {
    let draft = job.any_draft()?;
    let tag = job.either(&[2, 0, 13, 14, 21, 0x81, 0xff], &[Tag::String as u8]);
    job.with_constant(draft, raw(tag, vec![Const::utf8("text")]))
}

fn tag_version(job: &mut Job) -> Option<Draft> {
    job.needs(Feature::Invokedynamic)?;
    let tag = job.pick(&[Tag::MethodType, Tag::MethodHandle, Tag::InvokeDynamic, Tag::Dynamic]);
    let first = if tag == Tag::Dynamic { 51 } else { 45 };
    let older = job.era(first..=tag.since() - 1)?.oldest;
    let era = Era { oldest: older, ..job.gate(tag.since())? };
    let draft = job.draft_in(era, Sort::Any).older_if(job.side, Side::Defect)?;
    match sample(tag) {
        Some(constant) => job.with_constant(draft, constant),
        None => with_member(job, draft, tag, NAME, plain_descriptor(tag == Tag::InvokeDynamic)),
    }
}

fn module_tag(job: &mut Job) -> Option<Draft> {
    let draft = job.any_draft()?;
    let kind = job.either::<fn(Text) -> Const>(&[Const::Module, Const::Package], &[Const::Class]);
    job.with_constant(draft, kind(Text::literal("m")))
}

fn wide_entry(job: &mut Job) -> Option<Draft> {
    let mut draft = job.any_draft()?;
    draft.subject().pool_tail.push(job.pick(&[Const::Long(7), Const::Double(0)]));
    draft.subject().pool_skew = job.side.select(-1, 0);
    Some(draft)
}

fn index(job: &mut Job) -> Option<Draft> {
    use Tag::*;
    let tag = job.pick(&[
        Class,
        String,
        NameAndType,
        Fieldref,
        Methodref,
        InterfaceMethodref,
        MethodType,
        Dynamic,
        InvokeDynamic,
    ]);
    let mut draft = draft_for(job, tag)?;
    let ty = plain_descriptor(!matches!(tag, Fieldref | Dynamic));
    let pair = Const::NameAndType(Arc::new((NAME, ty)));
    let mut operands = match tag {
        Class | String => vec![(Utf8, Const::Utf8(NAME))],
        MethodType => vec![(Utf8, Const::Utf8(VOID))],
        NameAndType => vec![(Utf8, Const::Utf8(NAME)), (Utf8, Const::Utf8(VOID))],
        Dynamic | InvokeDynamic => vec![(NameAndType, pair)],
        _ => vec![(Class, Const::class("x/Unused")), (NameAndType, pair)],
    };
    let at = job.choices.index(operands.len());
    let wrong = job.stray(draft.era(), &[operands[at].0], false);
    if job.is_defect() {
        operands[at].1 = wrong;
    }
    let bootstrap =
        matches!(tag, Dynamic | InvokeDynamic).then(|| Const::Index(draft.add_bootstrap()));
    let operands = bootstrap.into_iter().chain(operands.into_iter().map(|(_, operand)| operand));
    job.with_constant(draft, raw(tag as u8, operands.collect()))
}

fn encoding(job: &mut Job, bad: &[&[u8]], good: &[&[u8]]) -> Option<Draft> {
    let draft = job.any_draft()?;
    // A long run of ASCII first, for a JVM that checks a word at a time.
    let (before, after) = job.pick(&[("", ""), ("a", "b"), ("abcdefghijk", ""), ("", "bcdefghi")]);
    let text = Text::concat(&[before.as_bytes(), job.either(bad, good), after.as_bytes()]);
    match job.choices.index(4) {
        1 => job.with_constant(draft, Const::String(text)),
        2 => job.with_attributes(draft, Location::Class, vec![Attribute::new(text, Vec::new())]),
        3 if draft.era().oldest >= 49 => {
            let field = Member::new(draft.plain_field_flags(), text, "I");
            job.with_field(draft, field)
        }
        _ => job.with_constant(draft, Const::Utf8(text)),
    }
}

fn class_name(job: &mut Job) -> Option<Draft> {
    let (draft, name) = (job.any_draft()?, job.class_name());
    let member = Const::member(Tag::Methodref, &name, NAME, VOID);
    let constant = job.pick(&[Const::Class(name), member]);
    job.with_constant(draft, constant)
}

fn array_dimensions(job: &mut Job) -> Option<Draft> {
    let (draft, array) = (job.any_draft()?, job.deep_array());
    let methods = [Text::concat(&[b"(", &array, b")V"]), Text::concat(&[b"()", &array])];
    let method = job.pick(&methods);
    match job.choices.index(6) {
        1 => with_member(job, draft, Tag::Fieldref, NAME, array),
        2 => with_member(job, draft, Tag::Methodref, NAME, method),
        3 => {
            let field = Member::new(draft.plain_field_flags(), NAME, array);
            job.with_field(draft, field)
        }
        4 => {
            let method = draft.plain_method(NAME, method);
            job.with_method(draft, method)
        }
        _ => job.with_constant(draft, Const::Class(array)),
    }
}

fn member_name(job: &mut Job) -> Option<Draft> {
    let (tag, of_method) = job.pick(MEMBERS);
    let draft = draft_for(job, tag)?;
    let era = draft.era();
    let name = if of_method { job.method_name(era) } else { job.unqualified_name(era) };
    with_member(job, draft, tag, name, plain_descriptor(of_method))
}

fn descriptor(job: &mut Job) -> Option<Draft> {
    let (tag, of_method) = job.pick(&[MEMBERS, &[(Tag::MethodType, true)]].concat());
    let draft = draft_for(job, tag)?;
    let ty = match of_method {
        true if tag == Tag::MethodType => job.declared_descriptor(true),
        true => job.method_descriptor(),
        false => job.field_descriptor(),
    };
    with_member(job, draft, tag, NAME, ty)
}

fn descriptor_kind(job: &mut Job) -> Option<Draft> {
    let (tag, of_method) = job.pick(&MEMBERS[..5]);
    let draft = draft_for(job, tag)?;
    with_member(job, draft, tag, NAME, plain_descriptor(of_method != job.is_defect()))
}

fn special_name(job: &mut Job) -> Option<Draft> {
    let draft = job.any_draft()?;
    let tag = job.pick(&[Tag::Methodref, Tag::Methodref, Tag::InterfaceMethodref]);
    // HotSpot allows no field name in angle brackets before version 49.
    let as_field = job.choices.chance(1, 2) && draft.era().oldest >= 49;
    match (job.side, as_field) {
        (Side::Defect, _) => with_member(job, draft, tag, CLINIT, VOID),
        (Side::Twin, false) => with_member(job, draft, Tag::Methodref, INIT, VOID),
        (Side::Twin, true) => {
            with_member(job, draft, Tag::Fieldref, CLINIT, plain_descriptor(false))
        }
    }
}

fn init_descriptor(job: &mut Job) -> Option<Draft> {
    let draft = job.any_draft()?;
    let ty = job.either(&["()I", "(I)Lx/Unused;", "()[I", "()LV;"], &["()V", "(I)V"]);
    with_member(job, draft, Tag::Methodref, INIT, Text::literal(ty))
}

fn parameter_slots(job: &mut Job) -> Option<Draft> {
    let tag = job.pick(&[Tag::Methodref, Tag::MethodType, Tag::InvokeDynamic]);
    let draft = draft_for(job, tag)?;
    let ty = parameters_taking(job.choices, job.side.select(256, 255));
    with_member(job, draft, tag, NAME, ty)
}

/// The kind of member that a kind of handle refers to in any version (4.4.8).
fn target_of(kind: u8) -> Tag {
    match kind {
        ..=4 => Tag::Fieldref,
        9 => Tag::InterfaceMethodref,
        _ => Tag::Methodref,
    }
}

fn with_handle(job: &mut Job, draft: Draft, kind: u8, tag: Tag, name: Text) -> Option<Draft> {
    let member = Const::member(tag, "x/Unused", name, plain_descriptor(tag != Tag::Fieldref));
    job.with_constant(draft, Const::MethodHandle(kind, Arc::new(member)))
}

fn handle_kind(job: &mut Job) -> Option<Draft> {
    let draft = draft_for(job, Tag::MethodHandle)?;
    let (bad, good) = job.pick(&[(0, 1), (10, 9), (0xff, 6), (0x86, 6)]);
    with_handle(job, draft, job.side.select(bad, good), target_of(good), NAME)
}

fn handle_target(job: &mut Job) -> Option<Draft> {
    job.needs(Feature::Invokedynamic)?;
    let kind = job.choices.range(1..=9) as u8;
    let name = if kind == 8 { INIT } else { NAME };
    let may_be_interface = matches!(kind, 6 | 7);
    if may_be_interface && job.choices.chance(1, 2) {
        let era = job.gate(52)?;
        let draft = job.draft_in(era, Sort::Any).older_if(job.side, Side::Defect)?;
        return with_handle(job, draft, kind, Tag::InterfaceMethodref, name);
    }
    let draft = job.draft(ANY, Sort::Any)?;
    let members = [Tag::Fieldref, Tag::Methodref, Tag::InterfaceMethodref];
    let others = members.into_iter().filter(|&tag| {
        tag != target_of(kind) && !(may_be_interface && tag == Tag::InterfaceMethodref)
    });
    let other = job.choices.choose(others)?;
    if job.choices.chance(1, 5) {
        let stray = job.stray(draft.era(), &members, false);
        if job.is_defect() {
            return job.with_constant(draft, Const::MethodHandle(kind, Arc::new(stray)));
        }
    }
    with_handle(job, draft, kind, job.side.select(other, target_of(kind)), name)
}

fn handle_name(job: &mut Job) -> Option<Draft> {
    let draft = draft_for(job, Tag::MethodHandle)?;
    let kind = job.pick(&[8, 8, 5, 6, 7, 9]);
    let name = if (kind == 8) == job.is_defect() { NAME } else { INIT };
    with_handle(job, draft, kind, target_of(kind), name)
}

/// Adds a dynamic constant or call site that names the last bootstrap method, plus `beyond`.
fn with_dynamic(job: &mut Job, beyond: u16) -> Option<Draft> {
    let tag = job.pick(&[Tag::InvokeDynamic, Tag::Dynamic]);
    let mut draft = draft_for(job, tag)?;
    let number = draft.add_bootstrap().saturating_add(beyond);
    job.with_constant(
        draft,
        dynamic(tag, number, NAME, plain_descriptor(tag == Tag::InvokeDynamic)),
    )
}

fn bootstrap_missing(job: &mut Job) -> Option<Draft> {
    let mut draft = with_dynamic(job, 0)?;
    if job.is_defect() {
        draft.remove(Kind::BootstrapMethods);
    }
    Some(draft)
}

fn bootstrap_index(job: &mut Job) -> Option<Draft> {
    let beyond = job.either(&[1, 1, 0x100, 0xffff], &[0]);
    with_dynamic(job, beyond)
}
