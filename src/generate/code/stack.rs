//! The instructions that move operands about, in each of their forms (JVMS 6.5).

use super::Builder;
use crate::classfile::Op;
use crate::classfile::model::Insn;
use crate::generate::plan::Ty;

/// Each with the number of slots that it moves, and the number that it moves them past.
pub const SHUFFLES: &[(Op, u16, u16)] = &[
    (Op::Pop, 1, 0),
    (Op::Pop2, 2, 0),
    (Op::Dup, 1, 0),
    (Op::DupX1, 1, 1),
    (Op::DupX2, 1, 2),
    (Op::Dup2, 2, 0),
    (Op::Dup2X1, 2, 1),
    (Op::Dup2X2, 2, 2),
    (Op::Swap, 1, 1),
];

impl Builder<'_, '_> {
    /// Pushes whole values that take this many slots.
    pub fn fill_slots(&mut self, mut slots: u16) {
        while slots > 0 {
            let ty = match slots >= 2 && self.choices.chance(1, 2) {
                true => *self.choices.pick(&[Ty::LONG, Ty::DOUBLE]),
                false => *self.choices.pick(&[Ty::INT, Ty::FLOAT, Ty::STRING]),
            };
            self.value(ty);
            slots -= ty.slots();
        }
    }

    /// Takes off the stack the operands that lie in its top `slots`.
    fn lift(&mut self, slots: u16) -> Vec<Ty> {
        let (mut at, mut lifted) = (self.stack.len(), 0);
        while at > 0 && lifted < slots {
            at -= 1;
            lifted += self.stack[at].slots();
        }
        self.stack.split_off(at)
    }

    /// Emits a row of [`SHUFFLES`].
    pub fn rearrange(&mut self, (op, moved, passed): (Op, u16, u16)) {
        let (moved, passed) = (self.lift(moved), self.lift(passed));
        let groups: &[&[Ty]] = match op {
            Op::Pop | Op::Pop2 => &[],
            Op::Swap => &[&moved, &passed],
            _ => &[&moved, &passed, &moved],
        };
        self.stack.extend(groups.iter().copied().flatten());
        self.make_room();
        self.emit(Insn::Op(op), 0, None);
    }

    pub(super) fn shuffle(&mut self) -> bool {
        let floor = self.stack.len();
        let row @ (_, moved, passed) = *self.choices.pick(SHUFFLES);
        self.fill_slots(passed);
        self.fill_slots(moved);
        self.rearrange(row);
        self.log_to(floor);
        true
    }

    pub fn dup(&mut self) {
        let ty = self.top();
        self.emit(Insn::Op(if ty.slots() == 2 { Op::Dup2 } else { Op::Dup }), 0, Some(ty));
    }

    pub fn pop(&mut self) {
        self.emit(Insn::Op(if self.top().slots() == 2 { Op::Pop2 } else { Op::Pop }), 1, None);
    }

    /// Logs operands until this many are left.
    pub fn log_to(&mut self, operands: usize) {
        while self.stack.len() > operands {
            self.log();
        }
    }

    /// Pops operands until this many are left.
    pub fn pop_to(&mut self, operands: usize) {
        while self.stack.len() > operands {
            self.pop();
        }
    }
}
