//! `jsr` and `ret` (JVMS 4.10.2.5).

use super::{Builder, Target};
use crate::classfile::Op;
use crate::classfile::model::{Insn, Label};
use crate::generate::plan::{Flavor, Ty};

impl Builder<'_, '_> {
    /// A target, not yet placed, for a subroutine that is called with the present stack.
    pub fn subroutine_entry(&mut self) -> Target {
        let mut entry = self.target();
        entry.stack.push(Ty::ReturnAddress);
        entry
    }

    pub fn jsr(&mut self, to: Label) {
        let op = if self.choices.chance(1, 4) { Op::JsrW } else { Op::Jsr };
        self.jump(op, to);
    }

    /// Starts a subroutine, and gives the local variable that holds its return address.
    pub fn enter(&mut self, entry: &Target) -> u16 {
        self.place(entry);
        self.keep()
    }

    pub fn ret(&mut self, index: u16) {
        let wide = self.sometimes(Flavor::LongForms, 2);
        self.emit(Insn::Local { op: Op::Ret, index, wide }, 0, None);
    }

    /// A subroutine, and calls to it between which a local variable changes its type.
    pub(super) fn subroutine(&mut self) -> bool {
        if !self.linkage.has_subroutines || !self.is_settled() {
            return false;
        }
        self.scoped(|b| {
            let carried = b.reserve(Ty::Top);
            b.block(|b, end| {
                let mut entry = b.subroutine_entry();
                for call in 0..b.choices.range(1..=3) {
                    // Left unassigned at first, it might still be the start of a forgotten long,
                    // which the subroutine would touch by storing its return address.
                    let types = [Ty::INT, Ty::FLOAT, Ty::STRING, Ty::Top];
                    let ty = *b.choices.pick(&types[..if call == 0 { 3 } else { 4 }]);
                    b.call_carrying(entry.label, carried, ty);
                }
                b.goto(end);
                // The body is made last but runs first, so it keeps off a slot taken for untouched.
                entry.locals.resize(entry.locals.len().max(b.fence.into()), Ty::Top);
                let address = b.enter(&entry);
                b.enclosed(|b| {
                    b.context.subroutine = true;
                    b.statements();
                    b.ret(address);
                });
            });
        });
        true
    }

    /// The subroutine does not touch `carried`, so it has the caller's type again afterwards.
    fn call_carrying(&mut self, entry: Label, carried: u16, ty: Ty) {
        if ty != Ty::Top {
            self.value(ty);
            self.store(carried);
        }
        self.jsr(entry);
        self.locals.truncate(self.frozen);
        if ty != Ty::Top {
            let insn = self.local_form(Op::Iload, ty, carried);
            self.emit(insn, 0, Some(ty));
            self.log();
        }
    }
}
