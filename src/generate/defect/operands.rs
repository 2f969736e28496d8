//! Defects in the operands and local variables that instructions find (JVMS 4.9.2, 4.10.1).

use super::consumer::Consumer;
use super::values::{exactly, neighbour, unlike};
use super::{ANY, Job};
use crate::case::Feature;
use crate::classfile::model::{Const, Insn};
use crate::classfile::{Op, Tag};
use crate::generate::Side;
use crate::generate::code::{Builder, SHUFFLES, Site, return_op};
use crate::generate::plan::{Host, Id, Order, Sort, Ty};
use crate::generate::valid::Draft;

defects! {
    CODE_STACK_OVERFLOW 5 overflow;
    CODE_STACK_UNDERFLOW 8 underflow;
    CODE_OPERAND_TYPE 38 operand_type;
    CODE_OPERAND_CATEGORY 5 category;
    CODE_LOCAL_TYPE 8 local_type;
    CODE_RETURN_TYPE 4 return_type;
}

fn operand_type(job: &mut Job) -> Option<Draft> {
    if job.choices.chance(1, 5) {
        return super::inference::merged_operand(job);
    }
    job.anywhere(|b, side| {
        b.aside(|b| {
            let consumer = Consumer::draw(b);
            let at = b.choices.index(consumer.operands.len());
            let wanted = consumer.operands[at].in_frame();
            // Of the same size, so that the other operands stay where they are looked for.
            let wrong = neighbour(b, wanted, unlike(wanted), |b, ty| {
                ty.slots() == wanted.slots() && !consumer.accepts(b, at, ty)
            });
            let right = neighbour(b, wanted, wanted, |b, ty| consumer.accepts(b, at, ty));
            b.values(&consumer.operands[..at]);
            exactly(b, side.select(wrong, right));
            b.values(&consumer.operands[at + 1..]);
            consumer.finish(b);
        });
    })
}

fn underflow(job: &mut Job) -> Option<Draft> {
    let missing = job.side.select(1, 0);
    job.anywhere(|b, _| {
        b.aside(|b| {
            b.pop_to(0);
            if b.choices.chance(1, 5) {
                let row @ (_, moved, passed) = *b.choices.pick(SHUFFLES);
                (missing as u16..moved + passed).for_each(|_| b.op(Op::Iconst0));
                b.rearrange(row);
                return b.abandon();
            }
            let consumer = Consumer::draw(b);
            b.values(&consumer.operands[missing..]);
            consumer.finish(b);
        });
    })
}

/// Has one instruction take the stack a slot above all that the rest of the method needs.
fn overflow(job: &mut Job) -> Option<Draft> {
    job.anywhere(|b, side| {
        let floor = b.stack.len();
        let ty = b.any_type();
        let start = b.code.insns.len();
        match b.choices.index(7) {
            0 => b.value(ty),
            1 => {
                let row @ (_, moved, passed) = *b.choices.pick(&SHUFFLES[2..8]);
                b.fill_slots(passed);
                b.fill_slots(moved);
                b.rearrange(row);
            }
            2 => {
                let op = *b.choices.pick(&[Op::I2l, Op::I2d, Op::F2l, Op::F2d]);
                b.operands(op);
                b.op(op);
            }
            3 => {
                b.value(ty);
                let slot = b.keep();
                b.op(Op::Iconst0);
                b.load(slot);
            }
            4 => _ = b.allocate(Id::Object),
            5 if b.plan.swarm.allows(Feature::Reflection) => {
                let field =
                    Const::member(Tag::Fieldref, "java/lang/Integer", "TYPE", "Ljava/lang/Class;");
                b.emit(Insn::Const(Op::Getstatic, field), 0, Some(Ty::OBJECT));
            }
            _ => {
                // The result is larger than the receiver.
                let method = |name, descriptor| {
                    Const::member(Tag::Methodref, "java/lang/Integer", name, descriptor)
                };
                b.op(Op::Iconst1);
                b.emit(
                    Insn::Const(Op::Invokestatic, method("valueOf", "(I)Ljava/lang/Integer;")),
                    1,
                    Some(Ty::OBJECT),
                );
                b.emit(
                    Insn::Const(Op::Invokevirtual, method("longValue", "()J")),
                    1,
                    Some(Ty::LONG),
                );
            }
        }
        let peak = b.stack_size();
        b.pop_to(floor);
        b.finally(move |code, end| {
            let ballast = usize::from(code.max_stack + 1 - peak);
            code.insns.splice(end..end, std::iter::repeat_n(Insn::Op(Op::Pop), ballast));
            code.insns.splice(start..start, std::iter::repeat_n(Insn::Op(Op::Iconst0), ballast));
            code.max_stack += side.select(0, 1);
        });
    })
}

/// A long or double lies across one of the edges of what a shuffle moves or passes.
fn category(job: &mut Job) -> Option<Draft> {
    let row @ (_, moved, passed) = job.pick(SHUFFLES);
    let (edge, wide) = (job.pick(&[moved, moved + passed]), job.pick(&[Ty::LONG, Ty::DOUBLE]));
    job.anywhere(|b, side| {
        let floor = b.stack.len();
        (edge + 1..moved + passed).for_each(|_| b.op(Op::Iconst2));
        b.values(side.select(&[wide][..], &[Ty::INT, Ty::FLOAT]));
        (1..edge).for_each(|_| b.op(Op::Iconst3));
        b.rearrange(row);
        b.log_to(floor);
    })
}

fn local_type(job: &mut Job) -> Option<Draft> {
    match job.choices.weighted(&[8, 2, 2]) {
        0 => overwritten(job),
        1 => super::inference::local_type(job),
        _ => super::handlers::local_type(job),
    }
}

/// Reads a local variable that holds something else, or nothing, or a broken long or double.
fn overwritten(job: &mut Job) -> Option<Draft> {
    let variant = job.choices.index(8);
    let wanted = job.pick(if variant >= 6 { &[Ty::LONG, Ty::DOUBLE] } else { &Ty::KINDS });
    let other = job.choices.choose(Ty::KINDS.into_iter().filter(|&ty| ty != wanted))?;
    job.anywhere(|b, side| {
        let first = if matches!(variant, 1 | 2) { b.untouched_slot() } else { b.next_slot() };
        let slot = first + u16::from(variant >= 5);
        let assign = |b: &mut Builder, ty, slot| {
            b.constant(ty);
            b.regard_as(ty);
            b.store(slot);
        };
        match variant {
            0 => assign(b, side.select(other, wanted), slot),
            1 if side == Side::Defect => {}
            // Assigned on one path only, or differently on two.
            2..=4 => {
                if variant > 2 || side == Side::Twin {
                    assign(b, wanted, slot);
                }
                let mut join = b.target();
                join.locals = b.locals.clone();
                join.locals.truncate(side.select(slot.into(), usize::MAX));
                b.branch(join.label);
                assign(b, if variant > 2 { side.select(other, wanted) } else { wanted }, slot);
                b.place(&join);
            }
            // A long that is stored below it covers it, or its first half.
            5 | 6 => {
                assign(b, wanted, slot);
                assign(b, side.select(Ty::LONG, Ty::INT), slot - 1);
            }
            7 => {
                assign(b, wanted, slot);
                assign(b, Ty::INT, slot + side.select(1, 2));
            }
            _ => assign(b, wanted, slot),
        }
        b.set_local(slot, wanted);
        if wanted == Ty::INT && b.choices.chance(1, 3) {
            b.emit(Insn::Iinc { index: slot, amount: 1, wide: false }, 0, None);
        } else {
            b.load(slot);
            b.log();
        }
    })
}

fn return_type(job: &mut Job) -> Option<Draft> {
    let (era, host) =
        (job.era(ANY)?, job.pick(&[Host::Entry, Host::Method, Host::Method, Host::Initializer]));
    Some(job.plant_in(Order { era, sort: Sort::Any, host }, Site::Anywhere, |b, side| {
        let right = b.method.result;
        let all = Ty::KINDS.map(Some).into_iter().chain([None]);
        let wrong = b.choices.choose(all.filter(|&ty| return_op(ty) != return_op(right))).flatten();
        let result = side.select(wrong, right);
        b.aside(|b| {
            b.values(result.as_slice());
            b.op(return_op(result));
        });
    }))
}
