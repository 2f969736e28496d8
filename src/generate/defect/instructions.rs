//! Defects in the layout of code and in operands other than constants (JVMS 4.9.1).

use super::edit::TAIL;
use super::{ANY, Job, since};
use crate::case::Feature;
use crate::classfile::Op;
use crate::classfile::model::{Code, Insn, Pos, Switch};
use crate::classfile::stackmap::FrameKind;
use crate::generate::Side;
use crate::generate::code::{
    Builder, END, START, Site, frame_without_locals, local_insn, nth_op, ops,
};
use crate::generate::plan::{Era, Sort, Ty};
use crate::generate::valid::Draft;

defects! {
    CODE_OPCODE 2 opcode;
    CODE_WIDE_OPCODE 2 wide_opcode;
    CODE_TRUNCATED_INSTRUCTION 3 truncated;
    CODE_SUBROUTINE_VERSION 2 subroutine_version;
    CODE_BRANCH_TARGET 6 branch_target;
    CODE_SWITCH_RANGE 2 switch_range;
    CODE_SWITCH_ORDER 2 switch_order;
    CODE_NEWARRAY_TYPE 2 newarray_type;
    CODE_LOCAL_INDEX 5 local_index;
    CODE_FALLS_OFF_END 3 falls_off_end;
}

/// The static constraints hold for all code, so this sometimes puts it where nothing reaches it.
pub(super) fn even_if_dead(b: &mut Builder, emit: impl FnOnce(&mut Builder)) {
    if b.choices.chance(1, 4) { b.unreachable(|b| emit(b)) } else { emit(b) }
}

fn opcode(job: &mut Job) -> Option<Draft> {
    // `breakpoint`, `impdep1` and `impdep2` are reserved, and the rest undefined (6.2).
    let any = job.choices.range(203..=253) as u8;
    let byte = job.pick(&[203, 202, 254, 255, any, any]);
    job.anywhere(|b, side| {
        even_if_dead(b, |b| {
            b.emit(side.select(Insn::Bytes(vec![byte]), Insn::Op(Op::Nop)), 0, None)
        });
    })
}

fn wide_opcode(job: &mut Job) -> Option<Draft> {
    use Op::*;
    let op =
        job.pick(&[Nop, Ldc2W, Iload0, Istore0, Saload, Aload3, I2l, Lxor, Bipush, Goto, Wide]);
    job.anywhere(|b, side| {
        even_if_dead(b, |b| {
            let index = b.reserve(Ty::INT);
            b.op(Iconst0);
            let bad = Insn::Bytes(vec![Wide as u8, op as u8, 0, 0]);
            b.emit(side.select(bad, Insn::Local { op: Istore, index, wide: true }), 1, None);
        });
    })
}

/// Adds code that nothing reaches at the end of a method, with a frame if frames are in use.
fn append(code: &mut Code, era: Era, insns: impl IntoIterator<Item = Insn>) {
    code.insns.push(Insn::Label(TAIL));
    code.insns.extend(frame_without_locals(era, FrameKind::Full, Vec::new()));
    code.insns.extend(insns);
    code.max_stack = code.max_stack.max(2);
    code.max_locals = code.max_locals.max(1);
}

fn truncated(job: &mut Job) -> Option<Draft> {
    use Op::*;
    let switch =
        Box::new(Switch { padding: [0; 3], default: TAIL.into(), cases: vec![(0, TAIL.into())] });
    // The instruction, and the most bytes of it that are certainly too few.
    let (whole, most) = job.pick(&[
        (Insn::Jump(Goto, TAIL.into()), 2),
        (Insn::Jump(GotoW, TAIL.into()), 4),
        (Insn::Immediate(Bipush, 0), 1),
        (Insn::Immediate(Sipush, 0), 2),
        (Insn::local(Istore, 0), 1),
        (Insn::Local { op: Istore, index: 0, wide: true }, 3),
        (Insn::Switch(Tableswitch, switch.clone()), 16),
        (Insn::Switch(Lookupswitch, switch), 8),
    ]);
    let (mut partial, ends) = match whole {
        Insn::Local { op, wide: true, .. } => (vec![Wide as u8, op as u8], false),
        Insn::Local { op, .. } | Insn::Immediate(op, _) => (vec![op as u8], false),
        Insn::Jump(op, _) | Insn::Switch(op, _) => (vec![op as u8], true),
        _ => return None,
    };
    partial.resize(most - job.choices.index(most), 0);
    let mut insns = Vec::from_iter((!matches!(whole, Insn::Jump(..))).then_some(Insn::Op(Iconst0)));
    insns.push(job.side.select(Insn::Bytes(partial), whole));
    if !ends && !job.is_defect() {
        insns.extend([AconstNull, Athrow].map(Insn::Op));
    }
    job.anywhere(|b, _| {
        let (era, insns) = (b.era, insns.clone());
        b.finally(move |code, _| {
            append(code, era, insns);
            code.max_stack += 1;
        });
    })
}

fn falls_off_end(job: &mut Job) -> Option<Draft> {
    // Only type checking looks at code that nothing reaches.
    let is_dead = job.choices.chance(1, 5);
    let era = if is_dead { Era { oldest: 49, ..job.gate(51)? } } else { job.era(ANY)? };
    let last = job.pick(&[Op::Nop, Op::AconstNull, Op::Iconst0]);
    let draft = job.plant(era, Site::Anywhere, |b, side| {
        b.finally(move |code, _| match is_dead {
            true => append(code, era, [Insn::Op(last)]),
            false => {
                code.max_stack += 1;
                // The return, which only the label of the end follows.
                let at = code.insns.len() - 2;
                if side == Side::Defect {
                    code.insns[at] = Insn::Op(last);
                }
            }
        });
    })?;
    draft.older_if(job.side, Side::Twin)
}

fn subroutine_version(job: &mut Job) -> Option<Draft> {
    job.needs(Feature::Subroutines)?;
    let era = Era { oldest: 49, ..job.era(since(51))? };
    let draft = job.plant(era, Site::Settled, |b, _| match b.choices.index(3) {
        // Only a `ret`, which nothing reaches.
        1 => b.unreachable(|b| {
            let slot = b.reserve(Ty::Top);
            b.ret(slot);
        }),
        variant => b.block(|b, end| {
            let entry = b.subroutine_entry();
            b.jsr(entry.label);
            b.goto(end);
            let address = b.enter(&entry);
            if variant == 0 {
                b.ret(address);
            }
        }),
    })?;
    draft.older_if(job.side, Side::Twin)
}

fn branch_target(job: &mut Job) -> Option<Draft> {
    let all = [Op::Goto, Op::GotoW, Op::Ifnull, Op::Ifnonnull]
        .into_iter()
        .chain(ops(Op::Ifeq, Op::IfAcmpne));
    let switches = [Op::Tableswitch, Op::Lookupswitch].into_iter().cycle().take(8);
    let op = job.choices.choose(all.chain(switches))?;
    job.anywhere(|b, side| {
        even_if_dead(b, |b| {
            let wide = Insn::Local { op: Op::Istore, index: b.next_slot(), wide: true };
            let (push, store) = (b.here(), b.label());
            b.emit(Insn::Immediate(Op::Sipush, 0), 0, Some(Ty::INT));
            b.mark(store);
            b.emit(wide, 1, None);
            b.set_local(b.next_slot(), Ty::INT);
            let places = [(push, 1), (push, 2), (store, 1), (END, 0), (END, 1), (START, -1)];
            let (label, skew) = *b.choices.pick(&places);
            b.block(|b, end| {
                let target = side.select(Pos { label, skew }, end.into());
                b.operands(op);
                match (op, b.choices.chance(1, 2)) {
                    (Op::Tableswitch | Op::Lookupswitch, false) => {
                        b.switch_to(op, target, vec![(0, end.into())])
                    }
                    (Op::Tableswitch | Op::Lookupswitch, true) => {
                        b.switch_to(op, end.into(), vec![(0, end.into()), (1, target)]);
                    }
                    _ => b.jump(op, target),
                }
            });
        });
    })
}

/// The model cannot spell these counts, so the switch is bytes, at a known alignment.
fn switch_range(job: &mut Job) -> Option<Draft> {
    let draft = job.draft(ANY, Sort::Class)?;
    let (op, bad, good) = job.pick::<(Op, &[i32], &[i32])>(&[
        (Op::Tableswitch, &[1, 0], &[1, 1, 19]),
        (Op::Tableswitch, &[i32::MAX, i32::MIN], &[i32::MAX, i32::MAX, 19]),
        (Op::Tableswitch, &[0, -5], &[i32::MIN, i32::MIN, 19]),
        (Op::Lookupswitch, &[-1], &[0]),
        (Op::Lookupswitch, &[i32::MIN], &[0]),
    ]);
    let words = job.side.select(bad, good);
    let default = 7 + 4 * words.len() as i32;
    let words = [default].into_iter().chain(words.iter().copied()).flat_map(i32::to_be_bytes);
    let switch = Insn::Bytes([op as u8, 0, 0].into_iter().chain(words).collect());
    let frame = frame_without_locals(draft.era(), FrameKind::Same, Vec::new());
    let insns =
        [Insn::Op(Op::Iconst0), switch].into_iter().chain(frame).chain([Insn::Op(Op::Return)]);
    job.with_code(draft, Code::new(1, 0, insns.collect()))
}

fn switch_order(job: &mut Job) -> Option<Draft> {
    let bad: &[&[i32]] =
        &[&[1, 0], &[0, 0], &[0, -1], &[0, 2, 1], &[1, 0, 2], &[i32::MAX, i32::MIN]];
    let keys = job.either(bad, &[&[0, 1], &[-1, 0], &[i32::MIN, 0, i32::MAX]]);
    job.anywhere(|b, _| {
        even_if_dead(b, |b| {
            b.block(|b, end| {
                b.value(Ty::INT);
                let cases = keys.iter().map(|&key| (key, end.into())).collect();
                b.switch_to(Op::Lookupswitch, end.into(), cases);
            });
        });
    })
}

fn newarray_type(job: &mut Job) -> Option<Draft> {
    let code = job.either(&[3, 12, 0, 13, 14, 0x8a, 0xff], &[4, 11]);
    job.anywhere(|b, _| {
        even_if_dead(b, |b| {
            b.op(Op::Iconst1);
            b.emit(Insn::Immediate(Op::Newarray, code), 1, Some(Ty::OBJECT));
            b.log();
        });
    })
}

/// Uses the local variable after the last that the rest of the method needs.
fn local_index(job: &mut Job) -> Option<Draft> {
    let ty = job.pick(&Ty::KINDS);
    let (reads, form) = (job.choices.chance(1, 2), job.choices.index(3));
    let increments = job.choices.chance(1, 3) && ty == Ty::INT;
    job.anywhere(|b, side| {
        b.constant(ty);
        b.finally(move |code, at| {
            let index = code.max_locals;
            let access = |first| match form {
                0 => local_insn(first, ty, index),
                _ => Insn::Local { op: nth_op(first, ty.kind()), index, wide: form == 2 },
            };
            let discard = Insn::Op(if ty.slots() == 2 { Op::Pop2 } else { Op::Pop });
            // Where it is the read that is to fail, no store comes before it.
            let first = if reads && side == Side::Defect { discard } else { access(Op::Istore) };
            let step = increments.then_some(Insn::Iinc { index, amount: 1, wide: form == 2 });
            let last = match increments || !reads {
                true => code.insns[at - 1].clone(),
                false => access(Op::Iload),
            };
            code.insns.splice(at..at, [first].into_iter().chain(step).chain([last]));
            code.max_locals = index + ty.slots() - side.select(1, 0);
        });
        b.log();
    })
}
