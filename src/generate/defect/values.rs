//! Values whose types only just fit a use, or only just miss it.

use crate::classfile::Op;
use crate::classfile::model::Insn;
use crate::generate::code::Builder;
use crate::generate::plan::{Element, PRIMITIVES, Ty};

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
        let class = b.any_class();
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
