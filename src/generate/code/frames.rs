//! Labels, branch targets and their stack map frames (JVMS 4.7.4).

use super::Builder;
use crate::classfile::Op;
use crate::classfile::model::{Frame, Insn, Label, Type};
use crate::classfile::stackmap::FrameKind;
use crate::generate::plan::{Era, Flavor, Ty};

/// A place that code can jump to, and the types that it must bring.
#[derive(Clone)]
pub struct Target {
    pub label: Label,
    pub locals: Vec<Ty>,
    pub stack: Vec<Ty>,
}

/// A frame for code that is written out by hand, in the versions that have frames.
pub fn frame_without_locals(era: Era, kind: FrameKind, stack: Vec<Type>) -> Option<Insn> {
    (era.newest >= 50).then(|| Insn::Frame(Box::new(Frame::new(kind, Vec::new(), stack))))
}

impl Builder<'_, '_> {
    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    pub fn mark(&mut self, label: Label) {
        self.code.insns.push(Insn::Label(label));
    }

    /// A new label for the next instruction.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.mark(label);
        label
    }

    /// A target, not yet placed, for the present stack and the frozen local variables.
    pub fn target(&mut self) -> Target {
        let locals = self.locals[..self.frozen].to_vec();
        Target { label: self.label(), locals, stack: self.stack.clone() }
    }

    /// Puts a target here, and goes on with its types.
    pub fn place(&mut self, target: &Target) {
        self.arrive(target);
        if self.era.newest >= 50 {
            let frame = self.frame();
            self.code.insns.push(Insn::Frame(Box::new(frame)));
        }
    }

    /// Puts a target here with a full frame, on which the next frame does not depend. Gives the
    /// frame's position in the instructions.
    pub fn place_alone(&mut self, target: &Target) -> usize {
        self.arrive(target);
        self.declared = None;
        let frame = self.frame();
        self.declared = None;
        self.code.insns.push(Insn::Frame(Box::new(frame)));
        self.code.insns.len() - 1
    }

    /// Puts a target here without a frame.
    pub fn arrive(&mut self, target: &Target) {
        // One offset cannot have two frames.
        let last = self.code.insns.iter().rfind(|insn| !matches!(insn, Insn::Label(_)));
        if matches!(last, Some(Insn::Frame(_))) {
            self.op(Op::Nop);
        }
        self.mark(target.label);
        self.locals.clone_from(&target.locals);
        self.stack.clone_from(&target.stack);
        self.code.max_locals = self.code.max_locals.max(self.next_slot());
        self.make_room();
    }

    /// The local variables as a frame lists them: a long or double once.
    pub fn frame_locals(&self) -> Vec<Ty> {
        self.locals.iter().copied().filter(|&ty| ty != Ty::Half).collect()
    }

    fn frame(&mut self) -> Frame {
        let locals = self.frame_locals();
        let in_full = self.sometimes(Flavor::LongForms, 4);
        let extended = self.sometimes(Flavor::LongForms, 3);
        let before = self.declared.take().filter(|_| !in_full);
        let (kind, listed) = match (before, self.stack.len()) {
            (Some(before), 0) if before == locals => (FrameKind::Same, &[][..]),
            (Some(before), 1) if before == locals => (FrameKind::SameLocals1StackItem, &[][..]),
            (Some(before), 0) if before.len().abs_diff(locals.len()) <= 3 => {
                match (locals.strip_prefix(&before[..]), before.strip_prefix(&locals[..])) {
                    (Some(added), _) => (FrameKind::Append(added.len() as u8), added),
                    (_, Some(gone)) => (FrameKind::Chop(gone.len() as u8), &[][..]),
                    _ => (FrameKind::Full, &locals[..]),
                }
            }
            _ => (FrameKind::Full, &locals[..]),
        };
        let spell = |types: &[Ty]| types.iter().map(|&ty| self.spell(ty)).collect();
        let mut frame = Frame::new(kind, spell(listed), spell(&self.stack));
        frame.extended =
            extended && matches!(kind, FrameKind::Same | FrameKind::SameLocals1StackItem);
        self.declared = Some(locals);
        frame
    }

    /// A type as a frame gives it.
    pub fn spell(&self, ty: Ty) -> Type {
        match ty {
            Ty::LONG => Type::Long,
            Ty::FLOAT => Type::Float,
            Ty::DOUBLE => Type::Double,
            Ty::Primitive(_) => Type::Integer,
            Ty::Object(_) | Ty::Array(..) => Type::Object(self.plan.constant(ty)),
            Ty::Null => Type::Null,
            Ty::Top | Ty::Half | Ty::ReturnAddress => Type::Top,
            Ty::UninitializedThis => Type::UninitializedThis,
            Ty::Uninitialized(label) => Type::Uninitialized(label.into()),
        }
    }
}
