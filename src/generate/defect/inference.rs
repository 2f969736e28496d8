//! Defects that only type inference has: in merging paths, and in subroutines (JVMS 4.10.2).

use super::Job;
use super::values::{exactly, neighbour, unlike};
use crate::case::Feature;
use crate::classfile::Op;
use crate::classfile::model::{Insn, Label};
use crate::generate::Side;
use crate::generate::code::{Builder, Site};
use crate::generate::plan::{Element, Id, Ty, VOID};
use crate::generate::valid::Draft;

defects! {
    MERGE_STACK_DEPTH 2 |job| merge(job, true);
    MERGE_STACK_TYPE 3 |job| merge(job, false);
    SUBROUTINE_RETURN_ADDRESS 2 return_address;
    SUBROUTINE_RECURSIVE 2 recursive;
    SUBROUTINE_SINGLE_RET 2 single_ret;
    SUBROUTINE_INACTIVE 2 inactive;
    SUBROUTINE_UNINITIALIZED 2 uninitialized;
}

/// Two paths meet, each with one operand more, unless one of them lacks it.
fn merge(job: &mut Job, lacks: bool) -> Option<Draft> {
    let era = job.era(45..=49)?;
    job.plant(era, Site::Anywhere, |b, side| {
        let ty = b.any_type().in_frame();
        let relative = if ty.is_reference() { b.any_reference() } else { ty };
        let wrong = if ty == Ty::INT && b.choices.chance(1, 2) { Ty::Null } else { unlike(ty) };
        let paths = [Some(ty), side.select((!lacks).then_some(wrong), Some(relative))];
        b.aside(|b| {
            meet(b, ty, paths);
            b.abandon();
        });
    })
}

/// Has two paths meet that each bring an operand, or none, and goes on as if with a `merged`.
fn meet(b: &mut Builder, merged: Ty, mut paths: [Option<Ty>; 2]) {
    paths.rotate_left(b.choices.index(2));
    let (otherwise, mut join) = (b.target(), b.target());
    join.stack.push(merged);
    b.branch(otherwise.label);
    paths[0].into_iter().for_each(|ty| exactly(b, ty));
    b.goto(join.label);
    b.place(&otherwise);
    paths[1].into_iter().for_each(|ty| exactly(b, ty));
    b.place(&join);
}

/// Two references are merged and then used, and only one of them fits the use (4.10.2.2).
pub(super) fn merged_operand(job: &mut Job) -> Option<Draft> {
    let era = job.era(45..=49)?;
    job.plant(era, Site::Anywhere, |b, side| {
        // Whatever two classes merge into fits an interface.
        let class = b.any_class_or(Id::Throwable);
        let wanted = match b.choices.index(3) as u8 {
            0 => Ty::Object(if class == Id::Object { Id::Exception } else { class }),
            dimensions => Ty::Array(dimensions, Element::Object(class)),
        };
        let [one, another, wrong] = [true, true, false].map(|fitting| {
            let fallback = if fitting { wanted } else { Ty::OBJECT };
            neighbour(b, wanted, fallback, |b, ty| {
                ty.is_reference() && b.plan.is_assignable(ty, wanted) == fitting
            })
        });
        b.aside(|b| {
            meet(b, wanted, [Some(one), Some(side.select(wrong, another))]);
            let field = b.plan.field_ref(b.owner(), "absent", wanted);
            b.emit(Insn::Const(Op::Putstatic, field), 1, None);
            b.abandon();
        });
    })
}

/// Plants a call of a subroutine. `before` runs first; `body` has its entry and the local variable
/// with its return address, and ends every path; `after` runs when it has returned.
fn plant_call(
    job: &mut Job,
    before: impl Fn(&mut Builder, Side),
    body: impl Fn(&mut Builder, Side, Label, u16),
    after: impl Fn(&mut Builder, Side, u16),
) -> Option<Draft> {
    job.needs(Feature::Subroutines)?;
    // At version 50 a twin would need a JVM to fall back on type inference.
    let era = job.era(45..=49)?;
    job.plant(era, Site::Settled, |b, side| {
        b.block(|b, end| {
            let floor = b.stack.len();
            before(b, side);
            b.scoped(|b| {
                let (entry, address) = (b.subroutine_entry(), b.next_slot());
                b.jsr(entry.label);
                after(b, side, address);
                b.pop_to(floor);
                b.goto(end);
                b.enter(&entry);
                b.scoped(|b| body(b, side, entry.label, address));
            });
        });
    })
}

/// The address is overwritten, perhaps on one path only, or `ret` names another variable.
fn return_address(job: &mut Job) -> Option<Draft> {
    let (ty, variant) =
        (job.pick(&[Ty::INT, Ty::FLOAT, Ty::Null, Ty::STRING]), job.choices.index(3));
    let body = |b: &mut Builder, side: Side, _, address: u16| {
        let other = b.reserve(Ty::Top);
        let slot = if variant == 1 { other } else { side.select(address, other) };
        b.block(|b, end| {
            if variant == 2 {
                b.branch(end);
            }
            b.constant(ty);
            b.store(slot);
        });
        b.ret(side.select(slot, address));
    };
    plant_call(job, |_, _| {}, body, |_, _, _| {})
}

/// A local variable is read that holds a return address, or whose type a subroutine has changed.
pub(super) fn local_type(job: &mut Job) -> Option<Draft> {
    let (reads_address, is_conditional) = (job.choices.chance(1, 3), job.choices.chance(2, 3));
    let before = |b: &mut Builder, _| {
        b.string();
        b.keep();
    };
    let body = |b: &mut Builder, side: Side, _, address: u16| {
        if reads_address {
            b.load(address - side.select(0, 1));
            b.pop();
        } else {
            b.block(|b, end| {
                // The path with the store reaches `ret` last, or alone.
                let store = b.target();
                if is_conditional {
                    b.branch(store.label);
                    b.goto(end);
                    b.place(&store);
                }
                b.constant(side.select(Ty::INT, Ty::Null));
                b.store(address - 1);
            });
        }
        b.ret(address);
    };
    let after = |b: &mut Builder, _, address: u16| {
        b.load(address - 1);
        b.log();
    };
    plant_call(job, before, body, after)
}

fn recursive(job: &mut Job) -> Option<Draft> {
    let is_indirect = job.choices.chance(1, 2);
    let body = |b: &mut Builder, side: Side, entry: Label, address: u16| {
        let inner = b.subroutine_entry();
        b.block(|b, skip| {
            b.branch(skip);
            b.jsr(if is_indirect { inner.label } else { side.select(entry, inner.label) });
        });
        b.ret(address);
        let inner_address = b.enter(&inner);
        if is_indirect && side == Side::Defect {
            b.jsr(entry);
        }
        b.ret(inner_address);
    };
    plant_call(job, |_, _| {}, body, |_, _, _| {})
}

fn single_ret(job: &mut Job) -> Option<Draft> {
    let body = |b: &mut Builder, side: Side, _, address: u16| {
        b.block(|b, last| {
            b.branch(last);
            if side == Side::Defect { b.ret(address) } else { b.goto(last) }
        });
        b.ret(address);
    };
    plant_call(job, |_, _| {}, body, |_, _, _| {})
}

/// Returns a second time with the same address. An inner subroutine may return from the outer
/// one, once.
fn inactive(job: &mut Job) -> Option<Draft> {
    let body = |b: &mut Builder, _, _, address: u16| {
        if b.choices.chance(1, 2) {
            let inner = b.subroutine_entry();
            b.jsr(inner.label);
            b.abandon();
            b.enter(&inner);
        }
        b.ret(address);
    };
    let after = |b: &mut Builder, side: Side, address: u16| {
        if side == Side::Defect {
            b.aside(|b| b.ret(address));
        }
    };
    plant_call(job, |_, _| {}, body, after)
}

fn uninitialized(job: &mut Job) -> Option<Draft> {
    let is_stored = job.choices.chance(1, 2);
    let before = |b: &mut Builder, side: Side| {
        b.allocate(Id::Object);
        if side == Side::Twin {
            b.dup();
            b.call_init(Id::Object, &VOID, 0, Id::Object);
        }
        if is_stored {
            b.keep();
        }
    };
    plant_call(job, before, |b, _, _, address| b.ret(address), |_, _, _| {})
}
