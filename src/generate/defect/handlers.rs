//! Defects in exception tables (JVMS 4.7.3, 4.10.1.5).

use super::edit::{LAST, throwing};
use super::{ANY, Job};
use crate::classfile::model::{Const, Handler, Insn, Pos, Type};
use crate::classfile::stackmap::FrameKind;
use crate::classfile::{Op, Tag};
use crate::generate::Side;
use crate::generate::code::{Builder, END, START, Site, frame_without_locals};
use crate::generate::plan::{Id, Plan, Sort, Ty, VOID};
use crate::generate::valid::Draft;

defects! {
    HANDLER_RANGE 3 range;
    HANDLER_TARGET 2 target;
    HANDLER_BOUNDARY 3 boundary;
    HANDLER_CATCH_TYPE 3 catch_type;
}

/// Emits a valid handler, and gives its entry. The range and the handler each start with an
/// instruction of three bytes, and the range ends with one.
fn valid_handler<'h>(b: &'h mut Builder) -> &'h mut Handler {
    let sipush = |b: &mut Builder| b.emit(Insn::Immediate(Op::Sipush, 0), 0, Some(Ty::INT));
    b.block(|b, end| {
        let (start, catcher) = (b.here(), b.catcher(Id::Throwable));
        sipush(b);
        b.pop();
        b.jump(Op::Goto, end);
        b.protect(start, catcher.label, &catcher, None);
        b.place(&catcher);
        sipush(b);
        b.pop();
        b.op(Op::Athrow);
    });
    let last = b.code.handlers.len() - 1;
    &mut b.code.handlers[last]
}

fn damaged(job: &mut Job, damages: &[fn(&mut Handler)]) -> Option<Draft> {
    let damage = job.either(damages, &[|_| {}]);
    job.anywhere(|b, _| damage(valid_handler(b)))
}

fn range(job: &mut Job) -> Option<Draft> {
    if job.choices.chance(1, 3) {
        return at_the_end(job, |handler, beyond| handler.end.skew = beyond);
    }
    damaged(
        job,
        &[
            |handler| handler.end = handler.start,
            |handler| std::mem::swap(&mut handler.start, &mut handler.end),
            |handler| handler.end = Pos { label: START, skew: 0xffff },
            |handler| (handler.start, handler.end) = (END.into(), END.into()),
        ],
    )
}

fn target(job: &mut Job) -> Option<Draft> {
    if job.choices.chance(1, 2) {
        return at_the_end(job, |handler, beyond| handler.target.skew = beyond);
    }
    damaged(job, &[|h| h.target = END.into(), |h| h.target = Pos { label: START, skew: 0xffff }])
}

/// Adds a method whose handler is its last instruction and covers it all, and has `damage` move
/// one of the two by a byte, or by none.
fn at_the_end(job: &mut Job, damage: fn(&mut Handler, i32)) -> Option<Draft> {
    let draft = job.draft(ANY, Sort::Class)?;
    let mut code = throwing(0);
    let caught = vec![Type::Object(Const::class("java/lang/Throwable"))];
    let frame = frame_without_locals(draft.era(), FrameKind::SameLocals1StackItem, caught);
    code.insns.splice(2..2, [Insn::Label(LAST)].into_iter().chain(frame));
    let [start, end, target] = [START, END, LAST].map(Pos::from);
    let mut handler = Handler { start, end, target, catch_type: Const::NONE };
    damage(&mut handler, job.side.select(1, 0));
    code.handlers.push(handler);
    job.with_code(draft, code)
}

fn boundary(job: &mut Job) -> Option<Draft> {
    damaged(job, &[|h| h.start.skew = 1, |h| h.end.skew = -1, |h| h.target.skew = 2])
}

fn catch_type(job: &mut Job) -> Option<Draft> {
    job.anywhere(|b, side| {
        let plan = b.plan;
        let core = [Id::Object, Id::String, Id::Serializable, Id::Throwable, Id::Error];
        let classes = core.into_iter().chain(Plan::visible(b.owner())).map(Ty::Object);
        let all = classes.chain([Ty::THROWABLE.array()]);
        let fitting = all.filter(|&ty| plan.is_subtype(ty, Ty::THROWABLE) == (side == Side::Twin));
        let ty = b.choices.choose(fitting).unwrap_or(Ty::OBJECT);
        b.block(|b, end| {
            // The handler takes any object, so that nothing else is wrong.
            let (start, catcher) = (b.here(), b.catcher(Id::Object));
            b.goto(end);
            let [start, target] = [start, catcher.label].map(Pos::from);
            b.code.handlers.push(Handler {
                start,
                end: target,
                target,
                catch_type: plan.constant(ty),
            });
            b.place(&catcher);
            b.abandon();
        });
    })
}

/// The catch type is no Class constant, which is a fault of the attribute's format.
pub(super) fn catch_index(job: &mut Job) -> Option<Draft> {
    let era = job.era(ANY)?;
    let stray = job.stray(era, &[Tag::Class], true);
    let catch_type = job.either(&[stray], &[Const::NONE, Const::class("java/lang/Error")]);
    job.plant(era, Site::Anywhere, |b, _| valid_handler(b).catch_type = catch_type.clone())
}

/// A handler reads a local variable that is unusable somewhere in its range: it has another type
/// for a moment, or holds the object whose constructor may have thrown (4.9.2).
pub(super) fn local_type(job: &mut Job) -> Option<Draft> {
    let is_object = job.choices.chance(1, 3);
    job.anywhere(|b, side| {
        if is_object {
            b.allocate(Id::Object);
        } else {
            b.op(Op::Iconst1);
        }
        let slot = b.keep();
        let held = b.locals[usize::from(slot)];
        b.aside(|b| {
            let (start, mut catcher) = (b.here(), b.catcher(Id::Throwable));
            catcher.locals[usize::from(slot)] = side.select(Ty::Top, held);
            if is_object {
                b.load(slot)
            } else {
                b.op(Op::Fconst0)
            }
            // The handler sees what comes before each instruction, so not the range's last store.
            let (before, after) = (b.label(), b.label());
            if is_object {
                b.mark(before);
                b.call_init(Id::Object, &VOID, 0, Id::Object);
            } else {
                b.store(slot);
                b.mark(before);
                b.op(Op::Nop);
            }
            b.mark(after);
            b.abandon();
            b.protect(start, side.select(after, before), &catcher, None);
            b.place(&catcher);
            b.locals[usize::from(slot)] = held;
            b.load(slot);
            b.abandon();
        });
        // Nothing later may meet the uninitialized object.
        b.op(Op::AconstNull);
        b.store(slot);
    })
}
