//! Damage to a method's code that leaves the rest of it consistent.

use crate::classfile::model::{Class, Code, Const, Handler, Insn, Label, Member, Pos, Type};
use crate::classfile::stackmap::FrameKind;
use crate::classfile::{Op, Operands};
use fastrand::Rng;

use super::structure::{any_class, similar};
use super::{nudge, pick, rearrange};

fn any_code<'a>(methods: &'a mut [Member], rng: &mut Rng) -> Option<&'a mut Code> {
    pick(methods.iter_mut().filter_map(Member::code_mut), rng)
}

fn is_mark(insn: &Insn) -> bool {
    matches!(insn, Insn::Label(_) | Insn::Frame(_))
}

fn any_instruction(code: &Code, rng: &mut Rng) -> Option<usize> {
    rng.choice((0..code.insns.len()).filter(|&at| !is_mark(&code.insns[at])).collect::<Vec<_>>())
}

/// Labels a place that has no label yet. Those of a lifted class are its offsets.
fn label(code: &mut Code, at: usize) -> Pos {
    let label = Label(0x1_0000 + code.insns.len() as u32);
    code.insns.insert(at, Insn::Label(label));
    label.into()
}

/// The start of any instruction, and now and then a byte beside it.
fn any_place(code: &mut Code, rng: &mut Rng) -> Option<Pos> {
    let labels = code.insns.iter().filter_map(|insn| match insn {
        Insn::Label(label) => Some(Pos::from(*label)),
        _ => None,
    });
    let known = rng.choice(labels.collect::<Vec<_>>()).filter(|_| rng.bool());
    let at = any_instruction(code, rng)?;
    let place = known.unwrap_or_else(|| label(code, at));
    Some(Pos { skew: if rng.u8(..8) == 0 { rng.i32(-1..=1) } else { 0 }, ..place })
}

/// An opcode whose operands are laid out as those of `op`.
fn like(op: Op, rng: &mut Rng) -> Op {
    let layout = |op: Op| match op.operands() {
        Operands::Implicit(_) => Operands::None,
        Operands::Interface | Operands::Dimensions | Operands::NarrowConstant => Operands::Constant,
        Operands::LookupSwitch => Operands::TableSwitch,
        operands => operands,
    };
    // Neighbours in the table mostly differ in one type, which is the harder case.
    let reach = if rng.bool() { 4 } else { u8::MAX };
    let alike =
        |other: &&Op| layout(**other) == layout(op) && (**other as u8).abs_diff(op as u8) <= reach;
    *rng.choice(Op::ALL.iter().filter(alike).collect::<Vec<_>>()).unwrap_or(&op)
}

pub fn instruction(class: &mut Class, rng: &mut Rng) -> Option<()> {
    let code = any_code(&mut class.methods, rng)?;
    let (at, other) = (any_instruction(code, rng)?, any_instruction(code, rng)?);
    let insns = &mut code.insns;
    match rng.u8(..8) {
        0 => drop(insns.remove(at)),
        1 => insns.insert(at, insns[other].clone()),
        2 => insns.insert(at, Insn::Op(like(Op::Dup2, rng))),
        3 => insns[at] = insns[other].clone(),
        4 => {
            let next = (at + 1..insns.len()).find(|&next| !is_mark(&insns[next]))?;
            insns.swap(at, next);
        }
        _ => match &mut insns[at] {
            Insn::Op(op)
            | Insn::Local { op, .. }
            | Insn::Const(op, _)
            | Insn::Jump(op, _)
            | Insn::Switch(op, _) => *op = like(*op, rng),
            insn => *insn = Insn::Op(like(Op::Nop, rng)),
        },
    }
    Some(())
}

pub fn operand(class: &mut Class, rng: &mut Rng) -> Option<()> {
    let code = any_code(&mut class.methods, rng)?;
    let place = any_place(code, rng)?;
    let operands = code.insns.iter_mut().filter(|it| !is_mark(it) && !matches!(it, Insn::Op(_)));
    match pick(operands, rng)? {
        Insn::Local { index, .. } | Insn::Iinc { index, .. } => *index = nudge(*index, rng),
        Insn::Immediate(_, value) => *value = nudge(*value as u16, rng) as i16,
        Insn::Const(_, constant) => *constant = similar(constant, &class.pool, rng)?,
        Insn::ConstWith(_, _, value) => *value = nudge(*value, rng),
        Insn::Jump(_, target) => *target = place,
        Insn::Switch(_, switch) => match rng.u8(..4) {
            0 => switch.default = place,
            1 => switch.padding = [rng.u8(..); 3],
            2 => pick(&mut switch.cases, rng)?.1 = place,
            _ => rearrange(&mut switch.cases, rng)?,
        },
        _ => return None,
    }
    Some(())
}

/// Moves a few instructions into a subroutine, which another place may call too.
pub fn subroutine(class: &mut Class, rng: &mut Rng) -> Option<()> {
    let code = any_code(&mut class.methods, rng)?;
    let at = any_instruction(code, rng)?;
    let length = code.insns[at..].iter().take(rng.usize(..4)).take_while(|it| !is_mark(it)).count();
    let start = Label(0x2_0000);
    let call = Insn::Jump(Op::Jsr, start.into());
    let body: Vec<_> = code.insns.splice(at..at + length, [call.clone()]).collect();
    if rng.bool() {
        code.insns.insert(any_instruction(code, rng)?, call);
    }
    let slot = if rng.u8(..4) == 0 { rng.u16(..=code.max_locals) } else { code.max_locals };
    code.insns.extend([Insn::Label(start), Insn::local(Op::Astore, slot)]);
    code.insns.extend(body);
    code.insns.push(Insn::local(Op::Ret, slot));
    code.max_stack = code.max_stack.checked_add(1)?;
    code.max_locals = code.max_locals.checked_add(1)?;
    Some(())
}

pub fn frame(class: &mut Class, rng: &mut Rng) -> Option<()> {
    let (object, array) = (any_class(&class.pool, rng)?, Const::class("[Ljava/lang/Object;"));
    let code = any_code(&mut class.methods, rng)?;
    let place = any_place(code, rng)?;
    let kind = rng.choice([
        Type::Top,
        Type::Integer,
        Type::Float,
        Type::Long,
        Type::Double,
        Type::Null,
        Type::UninitializedThis,
        Type::Uninitialized(place),
        Type::Object(array),
        Type::Object(object.clone()),
        Type::Object(object),
    ])?;
    let frames = (0..code.insns.len()).filter(|&at| matches!(code.insns[at], Insn::Frame(_)));
    let at = rng.choice(frames.collect::<Vec<_>>())?;
    let Insn::Frame(frame) = &mut code.insns[at] else { return None };
    match (rng.u8(..8), frame.kind) {
        (0, _) => drop(code.insns.remove(at)),
        (1, _) => frame.skew = rng.i32(-2..=2),
        (2, _) => frame.kind = FrameKind::Chop(rng.u8(1..=3)),
        (3, _) => (frame.kind, frame.locals) = (FrameKind::Append(1), vec![kind]),
        (4, FrameKind::Full) => rearrange(&mut frame.locals, rng)?,
        (5, FrameKind::Full) => frame.stack.push(kind),
        (4, _) => (frame.kind, frame.stack) = (FrameKind::SameLocals1StackItem, vec![kind]),
        _ => *pick(frame.locals.iter_mut().chain(&mut frame.stack), rng)? = kind,
    }
    Some(())
}

pub fn handler(class: &mut Class, rng: &mut Rng) -> Option<()> {
    let caught = if rng.bool() { Const::NONE } else { any_class(&class.pool, rng)? };
    let add = rng.u8(..5) == 0;
    let codes = class.methods.iter_mut().filter_map(Member::code_mut);
    let code = pick(codes.filter(|code| add || !code.handlers.is_empty()), rng)?;
    let place = any_place(code, rng)?;
    if add {
        let (end, target) = (any_place(code, rng)?, any_place(code, rng)?);
        code.handlers.push(Handler { start: place, end, target, catch_type: caught });
        return Some(());
    }
    let handler = pick(&mut code.handlers, rng)?;
    match rng.u8(..5) {
        0 => handler.start = place,
        1 => handler.end = place,
        2 => handler.target = place,
        3 => handler.catch_type = caught,
        _ => rearrange(&mut code.handlers, rng)?,
    }
    Some(())
}

pub fn limit(class: &mut Class, rng: &mut Rng) -> Option<()> {
    let code = any_code(&mut class.methods, rng)?;
    let limit = if rng.bool() { &mut code.max_stack } else { &mut code.max_locals };
    *limit = nudge(*limit, rng);
    Some(())
}
