//! Defects in the constants that instructions name (JVMS 4.9.1).

use super::edit::dynamic;
use super::instructions::even_if_dead;
use super::{ANY, Job, since};
use crate::case::Feature;
use crate::classfile::model::{Const, Insn};
use crate::classfile::{Op, Tag, Text};
use crate::generate::Side;
use crate::generate::code::{Builder, Site};
use crate::generate::plan::{Element, Era, INIT, Id, Ty, VOID};
use crate::generate::valid::{Draft, sample};

defects! {
    CODE_CONSTANT_KIND 8 constant_kind;
    CODE_LDC_KIND 8 ldc_kind;
    CODE_INVOKEINTERFACE_COUNT 2 interface_count;
    CODE_RESERVED_OPERAND 2 reserved_operand;
    CODE_SPECIAL_CALL 2 special_call;
    CODE_NEW_ARRAY 2 new_array;
    CODE_ARRAY_DIMENSIONS 2 array_dimensions;
    CODE_MULTIANEWARRAY_DIMENSIONS 3 multianewarray;
}

/// Emits one instruction with its operands, where it is not run: what it names need not exist.
fn try_out(b: &mut Builder, operands: &[Ty], insn: Insn, result: Option<Ty>) {
    even_if_dead(b, |b| {
        b.aside(|b| {
            b.values(operands);
            b.emit(insn, operands.len(), result);
            b.abandon();
        });
    });
}

/// A call site that is never linked.
fn call_site(b: &mut Builder, name: Text) -> Const {
    dynamic(Tag::InvokeDynamic, b.linkage.unused_specifier(), name, VOID)
}

fn era_for(job: &mut Job, op: Op) -> Option<Era> {
    if op == Op::Invokedynamic {
        job.needs(Feature::Invokedynamic)?;
    }
    job.era(if op == Op::Invokedynamic { since(51) } else { ANY })
}

fn constant_kind(job: &mut Job) -> Option<Draft> {
    use {Op::*, Tag::*};
    let (op, tag, operands, result) = job.pick::<(Op, Tag, &[Ty], Option<Ty>)>(&[
        (Getstatic, Fieldref, &[], Some(Ty::INT)),
        (Putstatic, Fieldref, &[Ty::INT], None),
        (Getfield, Fieldref, &[Ty::Null], Some(Ty::INT)),
        (Putfield, Fieldref, &[Ty::Null, Ty::INT], None),
        (Invokevirtual, Methodref, &[Ty::Null], None),
        (Invokespecial, Methodref, &[Ty::Null], None),
        (Invokestatic, Methodref, &[], None),
        (Invokeinterface, InterfaceMethodref, &[Ty::Null], None),
        (Invokedynamic, InvokeDynamic, &[], None),
        (New, Class, &[], Some(Ty::OBJECT)),
        (Anewarray, Class, &[Ty::INT], Some(Ty::OBJECT)),
        (Multianewarray, Class, &[Ty::INT], Some(Ty::OBJECT)),
        (Checkcast, Class, &[Ty::Null], Some(Ty::OBJECT)),
        (Instanceof, Class, &[Ty::Null], Some(Ty::INT)),
    ]);
    let may_be_interface = matches!(op, Invokespecial | Invokestatic);
    let era = if may_be_interface { job.gate_or(52, ANY)? } else { era_for(job, op)? };
    let stray =
        job.stray(era, &[tag, if may_be_interface { InterfaceMethodref } else { tag }], false);
    let is_near_miss = job.choices.chance(1, 3);
    let draft = job.plant(era, Site::Anywhere, |b, side| {
        let method = |tag| Const::member(tag, b.plan.name(b.owner()), "absent", VOID);
        let constant = match (op, side) {
            _ if era.is_gate() => Some(method(InterfaceMethodref)),
            (Invokevirtual, Side::Defect) if is_near_miss => Some(method(InterfaceMethodref)),
            (Invokeinterface, Side::Defect) if is_near_miss => Some(method(Methodref)),
            (_, Side::Defect) => Some(stray.clone()),
            (Invokespecial, _) => Some(method(Methodref)),
            (Invokedynamic, _) => Some(call_site(b, Text::literal("absent"))),
            // An array class has no fields, but that shows only in resolution.
            (Getstatic | Getfield, _) if is_near_miss => {
                Some(Const::member(tag, "[I", "length", "I"))
            }
            (Multianewarray, _) => Some(Const::class("[I")),
            _ => sample(tag),
        };
        try_out(b, operands, Insn::Const(op, constant.unwrap_or(Const::NONE)), result);
    })?;
    draft.older_if(job.side, Side::Defect)
}

fn ldc_kind(job: &mut Job) -> Option<Draft> {
    let op = job.pick(&[Op::Ldc, Op::LdcW, Op::Ldc2W]);
    let is_wide = op == Op::Ldc2W;
    let variant = job.choices.weighted(&[2, 2, 2 * u32::from(!is_wide), 1]);
    let era = match variant {
        2 => job.gate(49)?,
        3 => job.needs(Feature::Invokedynamic).and_then(|()| job.era(since(55)))?,
        _ => job.era(ANY)?,
    };
    let (narrow, wide) = ([Tag::Integer, Tag::Float, Tag::String], [Tag::Long, Tag::Double]);
    let (narrow, wide) = (sample(job.pick(&narrow))?, sample(job.pick(&wide))?);
    let (right, other_size) = if is_wide { (wide, narrow) } else { (narrow, wide) };
    let stray = match job.stray(
        era,
        if is_wide { &[Tag::Long, Tag::Double] } else { Tag::LOADABLE },
        false,
    ) {
        // One byte cannot hold the index.
        Const::Index(_) if op == Op::Ldc => Const::NONE,
        stray => stray,
    };
    let ty = match is_wide == job.is_defect() {
        true => job.pick(&["I", "[J", "Ljava/lang/Long;"]),
        false => job.pick(&["J", "D"]),
    };
    let draft = job.plant(era, Site::Anywhere, |b, side| {
        let constant = match variant {
            0 => side.select(&other_size, &right).clone(),
            1 => side.select(&stray, &right).clone(),
            2 => Const::class("java/lang/Object"),
            _ => dynamic(Tag::Dynamic, b.linkage.unused_specifier(), "absent", ty),
        };
        try_out(b, &[], Insn::Const(op, constant), Some(Ty::LONG));
    })?;
    draft.older_if(job.side, Side::Defect)
}

/// `invokeinterface` with any arguments, and the last two bytes that `bytes` makes of its count.
fn interface_call(b: &mut Builder, bytes: impl FnOnce(u16) -> u16) {
    let mut operands = vec![Ty::Null];
    (0..b.choices.index(4)).for_each(|_| operands.push(b.any_type()));
    let descriptor = b.plan.method_descriptor(&operands[1..], None);
    let method = b.plan.method_ref(Id::Runnable, "absent", &descriptor);
    let count = operands.iter().map(|ty| ty.slots()).sum();
    try_out(b, &operands, Insn::ConstWith(Op::Invokeinterface, method, bytes(count)), None);
}

fn interface_count(job: &mut Job) -> Option<Draft> {
    let error = job.either(&[1, -1, 0x80], &[0]);
    job.anywhere(|b, _| interface_call(b, |count| count.wrapping_add_signed(error) << 8))
}

fn reserved_operand(job: &mut Job) -> Option<Draft> {
    let (op, shift) =
        job.pick(&[(Op::Invokeinterface, 0), (Op::Invokedynamic, 0), (Op::Invokedynamic, 8)]);
    let (era, junk) = (era_for(job, op)?, job.either(&[1, 0x80], &[0]) << shift);
    job.plant(era, Site::Anywhere, |b, _| match op {
        Op::Invokeinterface => interface_call(b, |count| count << 8 | junk),
        _ => {
            let site = call_site(b, Text::literal("absent"));
            try_out(b, &[], Insn::ConstWith(op, site, junk), None);
        }
    })
}

/// No constant may name `<clinit>` in the first place, so this is about `<init>`.
fn special_call(job: &mut Job) -> Option<Draft> {
    let op =
        job.pick(&[Op::Invokevirtual, Op::Invokestatic, Op::Invokeinterface, Op::Invokedynamic]);
    let era = era_for(job, op)?;
    job.plant(era, Site::Anywhere, |b, side| {
        let name = side.select(INIT, Text::literal("init"));
        let (operands, constant): (&[Ty], _) = match op {
            Op::Invokevirtual => (&[Ty::Null], b.plan.method_ref(Id::Object, name, &VOID)),
            Op::Invokestatic => (&[], b.plan.method_ref(Id::Object, name, &VOID)),
            Op::Invokeinterface => (&[Ty::Null], b.plan.method_ref(Id::Runnable, name, &VOID)),
            _ => (&[], call_site(b, name)),
        };
        try_out(b, operands, Insn::Const(op, constant), None);
    })
}

fn new_array(job: &mut Job) -> Option<Draft> {
    job.anywhere(|b, side| {
        // That a class is abstract, or an interface, shows only at run time.
        let ty = side.select(b.any_array(), Ty::Object(b.any_class()));
        try_out(b, &[], Insn::Const(Op::New, b.plan.constant(ty)), Some(ty));
    })
}

fn any_element(b: &mut Builder) -> Element {
    *b.choices.pick(&[
        Element::Primitive(b'I'),
        Element::Object(Id::Object),
        Element::Object(b.owner()),
    ])
}

fn array_dimensions(job: &mut Job) -> Option<Draft> {
    job.anywhere(|b, side| {
        let component = Ty::Array(side.select(255, 254), any_element(b));
        even_if_dead(b, |b| {
            b.op(Op::Iconst1);
            b.emit(Insn::Const(Op::Anewarray, b.plan.constant(component)), 1, Some(Ty::OBJECT));
            b.log();
        });
    })
}

fn multianewarray(job: &mut Job) -> Option<Draft> {
    // The dimensions of the type, and those that are made.
    let bad = [(1, 2), (1, 0), (2, 3), (3, 0), (0, 1), (254, 255)];
    let (has, made) = job.either(&bad, &[(1, 1), (2, 2), (3, 1), (4, 4)]);
    job.anywhere(|b, _| {
        let ty = if has == 0 { Ty::OBJECT } else { Ty::Array(has, any_element(b)) };
        even_if_dead(b, |b| {
            // A JVM that takes no dimensions for one must find its operand.
            let floor = b.stack.len();
            (0..made.max(1)).for_each(|_| b.op(Op::Iconst1));
            b.emit(
                Insn::ConstWith(Op::Multianewarray, b.plan.constant(ty), made),
                made.into(),
                Some(ty),
            );
            b.log();
            b.pop_to(floor);
        });
    })
}
