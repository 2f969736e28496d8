//! Defects in the operands and local variables that instructions find (JVMS 4.9.2, 4.10.1).

use super::{ANY, Job};
use crate::case::Feature;
use crate::classfile::model::{Const, Insn};
use crate::classfile::{Effect, Op, Operands, Tag};
use crate::generate::Side;
use crate::generate::code::{Builder, SHUFFLES, Site, return_op, stack_effect};
use crate::generate::plan::{Element, Host, Id, Order, PRIMITIVES, Sort, Ty};
use crate::generate::valid::Draft;

defects! {
    CODE_STACK_OVERFLOW 5 overflow;
    CODE_STACK_UNDERFLOW 8 underflow;
    CODE_OPERAND_TYPE 38 operand_type;
    CODE_OPERAND_CATEGORY 5 category;
    CODE_LOCAL_TYPE 8 local_type;
    CODE_RETURN_TYPE 4 return_type;
}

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
            _ => Some(plan.any_class(b.choices, b.owner()))
                .filter(|&id| !plan.is_interface(id))
                .unwrap_or(Id::String),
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
    fn accepts(&self, b: &Builder, at: usize, ty: Ty) -> bool {
        match stack_effect(self.op).0.get(at) {
            Some(b'[') => matches!(ty, Ty::Array(..) | Ty::Null),
            Some(b'b') if ty == Ty::Primitive(b'Z').array() => true,
            _ => b.plan.is_assignable(ty.in_frame(), self.operands[at].in_frame()),
        }
    }
}

/// Pushes a value that any verifier finds to have exactly this type.
pub(super) fn exactly(b: &mut Builder, ty: Ty) {
    match ty {
        Ty::STRING => b.string(),
        Ty::Object(_) | Ty::Array(..) => {
            b.op(Op::AconstNull);
            b.emit(Insn::Const(Op::Checkcast, b.plan.constant(ty)), 1, Some(ty));
        }
        _ => b.constant(ty),
    }
}

/// A type that `is_wanted`, as close to `near` as a few draws find; or else `fallback`.
pub(super) fn neighbour(
    b: &mut Builder,
    near: Ty,
    fallback: Ty,
    is_wanted: impl Fn(&Builder, Ty) -> bool,
) -> Ty {
    for _ in 0..4 {
        let class = b.plan.any_class(b.choices, b.owner());
        let candidate = match (b.choices.index(7), near) {
            (0, _) => b.any_type().in_frame(),
            (1, Ty::Object(id)) => Ty::Object(b.plan.superclass(id)),
            (1, Ty::Array(dimensions, Element::Object(id))) => {
                Ty::Array(dimensions, Element::Object(b.plan.superclass(id)))
            }
            (2 | 3, Ty::Object(_)) => Ty::Object(class),
            (2, Ty::Array(dimensions, _)) => Ty::Array(dimensions, Element::Object(class)),
            (1 | 3, Ty::Array(dimensions, _)) => {
                Ty::Array(dimensions, Element::Primitive(*b.choices.pick(PRIMITIVES)))
            }
            (4, _) => near.array(),
            (5, _) => near.component().map_or(Ty::Null, Ty::in_frame),
            (6, Ty::Object(_) | Ty::Array(..)) => b.any_array(),
            _ => *b.choices.pick(&Ty::KINDS),
        };
        if is_wanted(b, candidate) {
            return candidate;
        }
    }
    fallback
}

/// A primitive type of the same size as `ty`, but another.
pub(super) fn unlike(ty: Ty) -> Ty {
    match ty.in_frame() {
        Ty::INT => Ty::FLOAT,
        Ty::LONG => Ty::DOUBLE,
        Ty::DOUBLE => Ty::LONG,
        _ => Ty::INT,
    }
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
        while b.stack.len() > floor {
            b.log();
        }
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
