//! Draws an instruction for a recipe to give operands to.

use crate::classfile::model::{Const, Insn};
use crate::classfile::{Effect, Op, Operands, Tag};
use crate::generate::code::{Builder, return_op, stack_effect};
use crate::generate::plan::{Element, Id, Ty};

/// An instruction that takes operands. What it names need not exist, so it is not to be run.
pub(super) struct Consumer {
    pub op: Op,
    /// None for a branch or switch, whose target is made when it is emitted.
    insn: Option<Insn>,
    /// The types that it requires. Where it takes any reference or array, one of them.
    pub operands: Vec<Ty>,
    result: Option<Ty>,
}

impl Consumer {
    pub fn draw(b: &mut Builder) -> Consumer {
        if b.choices.chance(1, 2) { Consumer::typed(b) } else { Consumer::simple(b) }
    }

    /// One whose opcode tells the types of its operands.
    fn simple(b: &mut Builder) -> Consumer {
        let takes =
            |op: &Op| !stack_effect(*op).0.is_empty() || matches!(op.effect(), Effect::Store(_));
        let op = b.choices.choose(Op::ALL.iter().copied().filter(takes)).unwrap_or(Op::Ineg);
        let (letters, result) = stack_effect(op);
        let mut operands: Vec<_> = letters.iter().map(|&letter| Ty::of_effect(letter)).collect();
        let insn = match (op, op.operands()) {
            (Op::Instanceof, _) => Some(Insn::Const(op, b.plan.constant(Ty::OBJECT))),
            _ if let &Effect::Store(letter) = op.effect() => {
                operands.push(Ty::of_effect(letter));
                let slot = b.reserve(operands[0]);
                Some(b.local_form(Op::Istore, operands[0], slot))
            }
            (_, Operands::None) => Some(Insn::Op(op)),
            _ => None,
        };
        Consumer { op, insn, operands, result }
    }

    /// One whose operands' types come from a constant or from the method.
    pub fn typed(b: &mut Builder) -> Consumer {
        use Op::*;
        #[rustfmt::skip]
        let op = *b.choices.pick(&[
            Putstatic, Getfield, Putfield, Invokestatic, Invokevirtual, Invokeinterface,
            Invokespecial, Areturn, Athrow, Checkcast, Aaload, Newarray, Anewarray, Multianewarray,
            Invokestatic, Invokevirtual, Putstatic,
        ]);
        let plan = b.plan;
        let class = match op {
            Invokeinterface => Id::Runnable,
            Invokespecial => b.owner(),
            _ => b.any_class_or(Id::String),
        };
        let ty = if b.choices.chance(1, 2) { b.any_reference() } else { b.any_type() };
        let (receiver, field) =
            (Ty::Object(class), Insn::Const(op, plan.field_ref(class, "absent", ty)));
        let array = plan.constant(Ty::Array(2, Element::Primitive(b'I')));
        let (insn, operands, result) = match (op, b.method.result) {
            (Putstatic, _) => (field, vec![ty], None),
            (Getfield, _) => (field, vec![receiver], Some(ty)),
            (Putfield, _) => (field, vec![receiver, ty], None),
            (Areturn, Some(result)) => (Insn::Op(return_op(Some(result))), vec![result], None),
            (Areturn | Athrow, _) => (Insn::Op(Athrow), vec![Ty::THROWABLE], None),
            (Checkcast, _) => (Insn::Const(op, array), vec![Ty::OBJECT], Some(Ty::OBJECT)),
            (Aaload, _) => (Insn::Op(op), vec![Ty::OBJECT.array(), Ty::INT], Some(Ty::OBJECT)),
            (Newarray, _) => (Insn::Immediate(op, 10), vec![Ty::INT], Some(Ty::OBJECT)),
            (Anewarray, _) => (Insn::Const(op, array), vec![Ty::INT], Some(Ty::OBJECT)),
            (Multianewarray, _) => {
                (Insn::ConstWith(op, array, 2), vec![Ty::INT; 2], Some(Ty::OBJECT))
            }
            _ => {
                let mut parameters = vec![ty];
                (0..b.choices.index(3)).for_each(|_| parameters.push(b.any_type()));
                let descriptor = plan.method_descriptor(&parameters, None);
                let tag =
                    if op == Invokeinterface { Tag::InterfaceMethodref } else { Tag::Methodref };
                let method = Const::member(tag, plan.name(class), "absent", descriptor);
                let receiver = (op != Invokestatic).then_some(receiver);
                (Insn::Const(op, method), receiver.into_iter().chain(parameters).collect(), None)
            }
        };
        let op = if let Insn::Op(op) = insn { op } else { op };
        Consumer { op, insn: Some(insn), operands, result }
    }

    /// One whose last operand is any initialized object.
    pub fn of_any_object(b: &mut Builder) -> Consumer {
        let op = *b.choices.pick(&[Op::Instanceof, Op::Aastore]);
        let (letters, result) = stack_effect(op);
        let operands = letters.iter().map(|&letter| Ty::of_effect(letter)).collect();
        let test = Insn::Const(op, b.plan.constant(Ty::OBJECT));
        Consumer {
            op,
            insn: Some(if op == Op::Aastore { Insn::Op(op) } else { test }),
            operands,
            result,
        }
    }

    /// Emits it on operands that are in place, and ends the path.
    pub fn finish(self, b: &mut Builder) {
        if let Some(insn) = self.insn {
            b.emit(insn, self.operands.len(), self.result);
            if !self.op.falls_through() {
                return;
            }
        } else {
            let mut next = b.target();
            next.stack.truncate(next.stack.len().saturating_sub(self.operands.len()));
            match self.op {
                Op::Tableswitch | Op::Lookupswitch => {
                    b.switch_to(self.op, next.label.into(), vec![(0, next.label.into())]);
                }
                op => b.jump(op, next.label),
            }
            b.place(&next);
        }
        b.abandon();
    }

    /// Whether it takes a value of type `ty` as operand number `at`.
    pub fn accepts(&self, b: &Builder, at: usize, ty: Ty) -> bool {
        match stack_effect(self.op).0.get(at) {
            Some(b'[') => matches!(ty, Ty::Array(..) | Ty::Null),
            Some(b'b') if ty == Ty::Primitive(b'Z').array() => true,
            _ => b.plan.is_assignable(ty.in_frame(), self.operands[at].in_frame()),
        }
    }
}
