//! Defects in stack map frames (JVMS 4.7.4, 4.10.1.4).
//!
//! At version 50 a JVM may fall back on type inference, which accepts them all, so they are
//! planted from version 51. A twin may have the same frames at version 49, where they are ignored.

use super::edit::{TAIL, named, short_code};
use super::values::{exactly, neighbour, unlike};
use super::{Job, since};
use crate::classfile::layout::Kind;
use crate::classfile::model::{Code, Const, Frame, Insn, Item, Pos, Type};
use crate::classfile::stackmap::FrameKind;
use crate::classfile::{Op, Tag};
use crate::generate::Side;
use crate::generate::code::{Builder, END, Site, Target};
use crate::generate::plan::{Era, Id, Sort, Ty};
use crate::generate::valid::Draft;

defects! {
    FRAME_ENCODING 4 encoding;
    FRAME_OFFSET 2 offset;
    FRAME_LOCALS_SIZE 2 |job| size(job, true);
    FRAME_STACK_SIZE 2 |job| size(job, false);
    FRAME_CHOP 2 chop;
    FRAME_UNINITIALIZED_OFFSET 2 uninitialized_offset;
    FRAME_MISSING 4 missing;
    FRAME_STACK_DEPTH 4 stack_depth;
    FRAME_MISMATCH 12 mismatch;
    FRAME_THIS_UNINITIALIZED 2 this_uninitialized;
}

/// The era, and the side that the code is to be on: a twin at version 49 keeps the defect.
fn era(job: &mut Job) -> Option<(Era, Side)> {
    let era = job.era(since(51))?;
    Some(if job.choices.chance(1, 5) {
        (Era { oldest: 49, ..era }, Side::Defect)
    } else {
        (era, job.side)
    })
}

/// Plants code that type inference accepts on both sides.
fn plant(job: &mut Job, site: Site, emit: impl Fn(&mut Builder, Side)) -> Option<Draft> {
    let (era, side) = era(job)?;
    job.plant(era, site, |b, _| emit(b, side))?.older_if(job.side, Side::Twin)
}

/// Ends the code with a frame that nothing reaches, before a `goto` to itself. So only the frame's
/// own shape can be wrong.
fn append(code: &mut Code, frame: Frame) {
    let frame = Insn::Frame(Box::new(frame));
    code.insns.extend([Insn::Label(TAIL), frame, Insn::Jump(Op::Goto, TAIL.into())]);
    code.max_locals = code.max_locals.max(1);
}

fn size(job: &mut Job, of_locals: bool) -> Option<Draft> {
    let last = job.pick(&[Ty::INT, Ty::LONG, Ty::DOUBLE]);
    plant(job, Site::Anywhere, |b, side| {
        let spelled = b.spell(last);
        b.finally(move |code, _| {
            let most = if of_locals { &mut code.max_locals } else { &mut code.max_stack };
            *most = last.slots().max(*most);
            let mut types = vec![Type::Integer; (*most - last.slots() + side.select(1, 0)).into()];
            types.push(spelled);
            let (locals, stack) = if of_locals { (types, Vec::new()) } else { (Vec::new(), types) };
            append(code, Frame::new(FrameKind::Full, locals, stack));
        });
    })
}

/// A full frame with up to two locals, then one that chops them all, or one more.
fn chop(job: &mut Job) -> Option<Draft> {
    let locals =
        job.pick(&[vec![Type::Integer], vec![Type::Long], vec![Type::Double, Type::Null], vec![]]);
    plant(job, Site::Anywhere, |b, side| {
        let locals = locals.clone();
        b.finally(move |code, _| {
            let kind = match locals.len() as u8 + side.select(1, 0) {
                0 => FrameKind::Same,
                count => FrameKind::Chop(count),
            };
            let frames =
                [Frame::new(FrameKind::Full, locals, vec![]), Frame::new(kind, vec![], vec![])];
            for frame in frames {
                code.insns.extend([
                    Insn::Frame(Box::new(frame)),
                    Insn::Op(Op::AconstNull),
                    Insn::Op(Op::Athrow),
                ]);
            }
            code.max_stack = code.max_stack.max(1);
            code.max_locals = code.max_locals.max(3);
        });
    })
}

/// A frame that nothing needs, inside an instruction or after the last.
fn offset(job: &mut Job) -> Option<Draft> {
    let skew = job.choices.range(0..=2) as i32;
    plant(job, Site::Anywhere, |b, side| {
        if skew == 0 {
            return b.finally(move |code, _| {
                append(code, Frame::new(FrameKind::Full, Vec::new(), Vec::new()));
                code.insns.truncate(code.insns.len() - side.select(1, 0));
            });
        }
        let here = b.target();
        b.op(Op::Nop);
        let at = b.place_alone(&here);
        if let Insn::Frame(frame) = &mut b.code.insns[at] {
            frame.skew = side.select(skew, 0);
        }
        b.emit(Insn::Immediate(Op::Sipush, 0), 0, Some(Ty::INT));
        b.pop();
    })
}

fn uninitialized_offset(job: &mut Job) -> Option<Draft> {
    plant(job, Site::Anywhere, |b, side| {
        let Ty::Uninitialized(new) = b.allocate(Id::Object) else { return };
        let next = b.here();
        b.pop();
        let (label, skew) = *b.choices.pick(&[(next, 0), (new, 1), (END, 0), (END, 1000)]);
        let claimed = Type::Uninitialized(side.select(Pos { label, skew }, new.into()));
        let on_stack = b.choices.chance(1, 2);
        b.finally(move |code, _| {
            let (locals, stack) =
                if on_stack { (vec![], vec![claimed]) } else { (vec![claimed], vec![]) };
            append(code, Frame::new(FrameKind::Full, locals, stack));
        });
    })
}

/// The model writes only whole frames, so these are bytes, for code with no branches.
fn encoding(job: &mut Job) -> Option<Draft> {
    let (era, side) = era(job)?;
    let draft = job.draft_in(era, Sort::Class).older_if(job.side, Side::Twin)?;
    // Before the `pop` of `short_code`, with an int on the stack.
    let valid = [0, 1, 64 + 3, 1];
    let bad: &[&[u8]] = &[
        &[0, 1, 128, 1],
        &[0, 1, 246, 0, 3, 1],
        &[0, 1, 64 + 3, 9],
        &[0, 1, 64 + 3],
        &[0, 2, 64 + 3, 1],
        &[0, 1, 64 + 3, 1, 0],
        &[0, 1, 255, 0, 3, 0, 0, 0, 2, 1],
        &[0, 1, 247, 0],
        &[0, 0, 0],
        &[0],
        &[],
    ];
    if job.choices.chance(1, 4) {
        let class = side.select(job.stray(era, &[Tag::Class], false), Const::class("x/Unused"));
        let mut code = short_code();
        append(&mut code, Frame::new(FrameKind::Append(1), vec![Type::Object(class)], Vec::new()));
        return job.with_code(draft, code);
    }
    let items = vec![Item::Bytes(side.select(job.pick(bad), &valid).to_vec())];
    job.with_code(
        draft,
        Code { attributes: vec![named(Kind::StackMapTable, items)], ..short_code() },
    )
}

/// The ways in which control comes to a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Goto,
    FallThrough,
    Branch,
    Switch,
    Backward,
    Handler,
}

const EDGES: [Edge; 6] =
    [Edge::Goto, Edge::FallThrough, Edge::Branch, Edge::Switch, Edge::Backward, Edge::Handler];

/// Emits what `bring` does, then one edge of a kind to `target`, which only that edge reaches and
/// which `place` puts down. Every path then ends. The caller has set the code aside.
fn cross(
    b: &mut Builder,
    edge: Edge,
    target: &Target,
    bring: impl FnOnce(&mut Builder),
    place: impl FnOnce(&mut Builder, &Target),
) {
    let arrive = |b: &mut Builder| {
        place(b, target);
        b.abandon();
    };
    if edge == Edge::Backward {
        let later = b.target();
        b.goto(later.label);
        arrive(b);
        b.place(&later);
        bring(b);
        return b.goto(target.label);
    }
    bring(b);
    match edge {
        Edge::Branch => {
            b.branch(target.label);
            b.abandon();
        }
        Edge::Switch => b.dispatch(&[target.label], target.label),
        Edge::Handler => {
            let start = b.here();
            b.abandon();
            b.protect(start, target.label, target, Some(Id::RuntimeException));
        }
        Edge::Goto => b.goto(target.label),
        _ => b.op(Op::Nop),
    }
    arrive(b);
}

/// A target for an edge of this kind from the present state.
fn target_for(b: &mut Builder, edge: Edge) -> Target {
    if edge == Edge::Handler { b.catcher(Id::RuntimeException) } else { b.target() }
}

fn missing(job: &mut Job) -> Option<Draft> {
    let edge = job.pick(&EDGES);
    plant(job, Site::Anywhere, |b, side| {
        b.aside(|b| {
            let target = target_for(b, edge);
            let place = |b: &mut Builder, target: &Target| match side {
                Side::Defect => b.arrive(target),
                Side::Twin => b.place(target),
            };
            match edge {
                // Control also falls into it, so only the branch needs the frame.
                Edge::Branch => b.branch(target.label),
                // Nothing leads to it, and it needs a frame all the same.
                Edge::FallThrough => b.abandon(),
                _ => return cross(b, edge, &target, |_| {}, place),
            }
            place(b, &target);
            b.abandon();
        });
    })
}

fn stack_depth(job: &mut Job) -> Option<Draft> {
    let (edge, claims_more) = (job.pick(&EDGES), job.choices.chance(1, 2));
    plant(job, Site::Anywhere, |b, side| {
        b.aside(|b| {
            let mut target = target_for(b, edge);
            let ty = b.any_type().in_frame();
            let is_even = side == Side::Twin;
            let (claims, brings) = match edge {
                Edge::Handler if !is_even && !claims_more => (target.stack.pop().is_none(), false),
                Edge::Handler => (!is_even, false),
                _ => (claims_more || is_even, !claims_more || is_even),
            };
            target.stack.extend(claims.then_some(ty));
            let bring = |b: &mut Builder| b.values(brings.then_some(ty).as_slice());
            cross(b, edge, &target, bring, |b, target| {
                b.place(target);
                // Room for what type inference finds here.
                b.code.max_stack += 2;
            });
        });
    })
}

fn mismatch(job: &mut Job) -> Option<Draft> {
    let (edge, on_stack) = (job.pick(&EDGES), job.choices.chance(1, 2));
    plant(job, Site::Anywhere, |b, side| {
        b.aside(|b| {
            let mut target = target_for(b, edge);
            if edge == Edge::Handler && on_stack {
                let wrong = [Ty::Object(Id::ArithmeticException), Ty::STRING, Ty::INT, Ty::Null];
                let right = [Ty::THROWABLE, Ty::OBJECT, Ty::Object(Id::Runnable)];
                target.stack[0] = side.select(*b.choices.pick(&wrong), *b.choices.pick(&right));
                return cross(b, edge, &target, |_| {}, |b, target| b.place(target));
            }
            let claimed = match b.choices.weighted(&[5, 5, 1]) {
                0 => b.any_type().in_frame(),
                1 => b.any_reference(),
                _ => Ty::Null,
            };
            let fits = |b: &Builder, ty| b.plan.is_assignable(ty, claimed);
            let wrong = neighbour(b, claimed, unlike(claimed), |b, ty| {
                ty.slots() == claimed.slots() && !fits(b, ty)
            });
            let right = neighbour(b, claimed, claimed, fits);
            // Or the local variable is not assigned at all, or an object is not initialized.
            let variant = side.select(
                b.choices.weighted(&[6, (!on_stack).into(), (claimed == Ty::OBJECT).into()]),
                0,
            );
            if variant == 1 {
                target.locals.resize(b.untouched_slot().into(), Ty::Top);
            }
            let slot = target.locals.len() as u16;
            match on_stack {
                true => target.stack.push(claimed),
                false => target.locals.extend(&[claimed, Ty::Half][..claimed.slots().into()]),
            }
            let bring = |b: &mut Builder| {
                match variant {
                    0 => exactly(b, side.select(wrong, right)),
                    1 => return,
                    _ => _ = b.allocate(Id::Object),
                }
                if !on_stack {
                    b.store(slot);
                }
            };
            cross(b, edge, &target, bring, |b, target| b.place(target));
        });
    })
}

fn this_uninitialized(job: &mut Job) -> Option<Draft> {
    let (edge, moves) = (job.pick(&EDGES), job.choices.chance(1, 2));
    plant(job, Site::Prologue, |b, side| {
        b.aside(|b| {
            b.pop_to(0);
            let mut target = target_for(b, edge);
            // It is no help to keep `this` on the stack.
            let moves = moves && edge != Edge::Handler;
            target.stack.extend(moves.then_some(Ty::UninitializedThis));
            if side == Side::Defect {
                target.locals.fill(Ty::Top);
            }
            let bring = |b: &mut Builder| (0..u16::from(moves)).for_each(|slot| b.load(slot));
            cross(b, edge, &target, bring, |b, target| b.place(target));
        });
    })
}
