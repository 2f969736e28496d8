//! Edits that make code smaller. Labels stay where they are, so that the code can be assembled.

use std::ops::Range;

use super::edits::{Edited, Edits, UNEDITED, bodies};
use crate::classfile::model::{Class, Code, Const, Insn, Member};
use crate::classfile::{Effect, Op, Tag, descriptor};

/// The most places at which to try to end one method.
const MAX_ENDINGS: usize = 64;

fn is_constructor(method: &Member) -> bool {
    method.name.text().is_some_and(|name| name == "<init>")
}

/// The fewest instructions that return from a method.
fn ending(method: &Member) -> Vec<Insn> {
    let result = method.descriptor.text().map(|text| descriptor::parameters(text).result());
    let ops: &[Op] = match result.unwrap_or_default() {
        b"V" => &[Op::Return],
        b"J" => &[Op::Lconst0, Op::Lreturn],
        b"F" => &[Op::Fconst0, Op::Freturn],
        b"D" => &[Op::Dconst0, Op::Dreturn],
        [b'L' | b'[', ..] => &[Op::AconstNull, Op::Areturn],
        _ => &[Op::Iconst0, Op::Ireturn],
    };
    ops.iter().copied().map(Insn::Op).collect()
}

/// The shortest whole body of a method.
fn minimal(method: &Member, superclass: &Const) -> Vec<Insn> {
    let mut insns = ending(method);
    if let Some(superclass) = superclass.class_name().filter(|_| is_constructor(method)) {
        let init = Const::member(Tag::Methodref, superclass, "<init>", "()V");
        insns.splice(..0, [Insn::Op(Op::Aload0), Insn::Const(Op::Invokespecial, init)]);
    }
    insns
}

fn replace_body(code: &mut Code, insns: Vec<Insn>) {
    *code = Code::new(code.max_stack.max(insns.len() as u16), code.max_locals, insns);
}

/// Offers to replace each body with the shortest.
pub fn empty(class: &mut Class, edits: &mut Edits) -> Edited {
    for method in &mut class.methods {
        let insns = minimal(method, &class.super_class);
        if let Some(code) = method.code_mut() {
            edits.offer(code.insns.len() > insns.len(), || replace_body(code, insns))?;
        }
    }
    UNEDITED
}

/// Makes each constructor call that of a new superclass, and do nothing else.
pub fn restart_constructors(class: &mut Class) {
    for method in class.methods.iter_mut().filter(|method| is_constructor(method)) {
        let insns = minimal(method, &class.super_class);
        if let Some(code) = method.code_mut() {
            replace_body(code, insns);
        }
    }
}

/// Offers to return at each place, and to drop the rest.
pub fn end_early(class: &mut Class, edits: &mut Edits) -> Edited {
    for method in &mut class.methods {
        let ending = ending(method);
        let Some(code) = method.code_mut() else { continue };
        let length = code.insns.len();
        for at in (1..length).step_by(1 + length / MAX_ENDINGS) {
            let dropped = code.insns[at..].iter().filter(|insn| !matches!(insn, Insn::Label(_)));
            edits.offer(dropped.take(3).count() > ending.len(), || {
                remove(code, at..length);
                code.insns.extend_from_slice(&ending);
            })?;
        }
    }
    UNEDITED
}

fn remove(code: &mut Code, run: Range<usize>) {
    code.insns.extract_if(run, |insn| !matches!(insn, Insn::Label(_))).for_each(drop);
}

/// Offers to remove runs that lie side by side.
pub fn remove_long(class: &mut Class, edits: &mut Edits) -> Edited {
    bodies(class)
        .try_for_each(|code| edits.runs(code.insns.len(), edits.run, |run| remove(code, run)))
}

/// Offers to remove a run at every place.
pub fn remove_short(class: &mut Class, edits: &mut Edits) -> Edited {
    bodies(class).try_for_each(|code| edits.runs(code.insns.len(), 1, |run| remove(code, run)))
}

/// Offers to replace each conditional branch and switch with what drops its operands.
pub fn straighten(class: &mut Class, edits: &mut Edits) -> Edited {
    for insn in bodies(class).flat_map(|code| &mut code.insns) {
        let (Insn::Jump(op, _) | Insn::Switch(op, _)) = insn else { continue };
        match op.effect() {
            Effect::Stack { pops: [_], .. } => edits.set(insn, Insn::Op(Op::Pop))?,
            Effect::Stack { pops: [_, _], .. } => edits.set(insn, Insn::Op(Op::Pop2))?,
            _ => {}
        }
    }
    UNEDITED
}
