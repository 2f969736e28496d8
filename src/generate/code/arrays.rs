//! Making and using arrays.

use super::{Builder, nth_op};
use crate::classfile::model::{Const, Insn};
use crate::classfile::{Op, Tag, Text};
use crate::generate::plan::Ty;

/// The load (`first` is `iaload`) or store (`iastore`) for a component type.
fn element_op(first: Op, component: Ty) -> Op {
    let steps = match component {
        Ty::Primitive(b'B' | b'Z') => 5,
        Ty::Primitive(b'C') => 6,
        Ty::Primitive(b'S') => 7,
        _ => component.kind(),
    };
    nth_op(first, steps)
}

impl Builder<'_, '_> {
    fn length(&mut self) {
        let lengths: &[i32] = if self.dares() { &[0, -1] } else { &[1, 2, 3] };
        let length = *self.choices.pick(lengths);
        self.int(length);
    }

    fn subscript(&mut self) {
        if self.dares() { self.value(Ty::INT) } else { self.op(Op::Iconst0) }
    }

    /// Pushes a new array, perhaps with its first component set.
    pub(super) fn new_array(&mut self, ty: Ty) {
        let (Ty::Array(dimensions, _), Some(component)) = (ty, ty.component()) else { return };
        if self.choices.chance(1, if dimensions == 1 { 8 } else { 2 }) {
            let made = self.choices.range(1..=dimensions.min(3).into());
            (0..made).for_each(|_| self.length());
            let insn = Insn::ConstWith(Op::Multianewarray, self.plan.constant(ty), made as u16);
            return self.emit(insn, made as usize, Some(ty));
        }
        self.length();
        let insn = match component {
            Ty::Primitive(letter) => {
                // Table 6.5.newarray-A
                let code = (4..).zip(b"ZCFDBSIJ").find(|&(_, &named)| named == letter);
                Insn::Immediate(Op::Newarray, code.map_or(10, |(code, _)| code))
            }
            _ => Insn::Const(Op::Anewarray, self.plan.constant(component)),
        };
        self.emit(insn, 1, Some(ty));
        if self.has_room() && self.choices.chance(1, 2) {
            self.set_component(component);
        }
    }

    /// Stores into the array on the stack, which stays there. The store narrows an int (6.5).
    fn set_component(&mut self, component: Ty) {
        self.dup();
        self.subscript();
        self.value(component.in_frame());
        self.op(element_op(Op::Iastore, component));
    }

    fn get_component(&mut self, component: Ty) {
        self.subscript();
        self.emit(Insn::Op(element_op(Op::Iaload, component)), 2, Some(component));
    }

    pub(super) fn element(&mut self, ty: Ty) -> bool {
        self.object(ty.array());
        self.get_component(ty);
        true
    }

    pub(super) fn use_array(&mut self) -> bool {
        let ty = self.any_array();
        let Some(component) = ty.component() else { return false };
        self.object(ty);
        match self.choices.weighted(&[6, 2, 1]) {
            0 => {
                self.set_component(component);
                self.get_component(component);
            }
            1 => self.op(Op::Arraylength),
            _ => {
                let (name, descriptor) = ("clone", Text::literal("()Ljava/lang/Object;"));
                let clone =
                    Const::member(Tag::Methodref, self.plan.descriptor(ty), name, descriptor);
                self.emit(Insn::Const(Op::Invokevirtual, clone), 1, Some(Ty::OBJECT));
            }
        }
        self.log();
        true
    }
}
