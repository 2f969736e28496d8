//! Local variables: which are free to change type, and the instructions that use them.

use super::{Builder, local_insn, nth_op};
use crate::classfile::Op;
use crate::classfile::model::Insn;
use crate::generate::plan::{Flavor, Ty};

impl Builder<'_, '_> {
    /// The first local variable that is not in use.
    pub fn next_slot(&self) -> u16 {
        self.locals.len() as u16
    }

    /// The first local variable in which no verifier can know of a value, as it may of one that
    /// has been forgotten.
    pub fn untouched_slot(&mut self) -> u16 {
        self.fence = self.code.max_locals.saturating_add(2);
        self.code.max_locals
    }

    /// Runs `emit` with the present local variables frozen, and forgets those that it adds.
    pub fn scoped(&mut self, emit: impl FnOnce(&mut Self)) {
        self.forget();
        let outer = std::mem::replace(&mut self.frozen, self.locals.len());
        let pinned = self.pinned.len();
        emit(self);
        self.locals.truncate(self.frozen);
        self.frozen = outer;
        self.pinned.truncate(pinned);
    }

    /// Sometimes widens the type of a free local variable, or drops the last ones.
    fn forget(&mut self) {
        let free = self.locals.len() - self.frozen;
        if free == 0 || !self.choices.chance(1, 4) {
            return;
        }
        let slot = self.frozen + self.choices.index(free);
        match self.locals[slot] {
            Ty::Half => {}
            _ if self.pinned.iter().any(|&pinned| usize::from(pinned) >= slot) => {}
            Ty::Object(id) => self.locals[slot] = Ty::Object(self.plan.superclass(id)),
            Ty::Null => self.locals[slot] = self.any_reference(),
            _ => self.locals.truncate(slot),
        }
    }

    /// Adds a local variable that lasts until the enclosing scope ends. Statements in an inner
    /// scope leave it alone.
    pub fn reserve(&mut self, ty: Ty) -> u16 {
        let slot = self.next_slot();
        self.set_local(slot, ty);
        self.pinned.push(slot);
        slot
    }

    /// Pops the top operand into a reserved local variable.
    pub fn keep(&mut self) -> u16 {
        let slot = self.reserve(self.top());
        self.store(slot);
        slot
    }

    /// Records a store, which destroys any long or double that it overlaps (4.10.1.7).
    pub fn set_local(&mut self, slot: u16, ty: Ty) {
        let (start, end) = (usize::from(slot), usize::from(slot + ty.slots()));
        if self.locals.len() < end {
            self.locals.resize(end, Ty::Top);
        }
        if self.locals[start] == Ty::Half {
            self.locals[start - 1] = Ty::Top;
        }
        if let Some(after @ Ty::Half) = self.locals.get_mut(end) {
            *after = Ty::Top;
        }
        self.locals[start..end].fill(Ty::Half);
        self.locals[start] = ty;
        self.code.max_locals = self.code.max_locals.max(end as u16);
    }

    /// A load or store in any of its forms.
    pub fn local_form(&mut self, first: Op, ty: Ty, index: u16) -> Insn {
        match self.sometimes(Flavor::LongForms, 2) {
            false => local_insn(first, ty, index),
            true => {
                Insn::Local { op: nth_op(first, ty.kind()), index, wide: self.choices.chance(1, 2) }
            }
        }
    }

    pub fn load(&mut self, slot: u16) {
        let ty = self.locals[usize::from(slot)];
        let insn = self.local_form(Op::Iload, ty, slot);
        self.emit(insn, 0, Some(ty));
    }

    /// Pops the top operand into a local variable. A frozen one keeps its type.
    pub fn store(&mut self, slot: u16) {
        let ty = self.top();
        let insn = self.local_form(Op::Istore, ty, slot);
        self.emit(insn, 1, None);
        if usize::from(slot) >= self.frozen {
            self.set_local(slot, ty);
        }
    }

    fn slot_where(&mut self, fits: impl Fn(u16, Ty) -> bool + Copy) -> Option<u16> {
        let slots = (0..).zip(&self.locals).filter(move |&(slot, &ty)| fits(slot, ty));
        self.choices.choose(slots).map(|(slot, _)| slot)
    }

    pub(super) fn read_local(&mut self, ty: Ty) -> bool {
        let plan = self.plan;
        self.slot_where(|_, held| plan.is_subtype(held, ty)).map(|slot| self.load(slot)).is_some()
    }

    pub(super) fn assign_local(&mut self) -> bool {
        let slot = self.locals.len() - self.choices.index(self.locals.len() + 1);
        let gap = match self.sometimes(Flavor::LongForms, 4) {
            true => [1, 2, 3, 254][self.choices.weighted(&[8, 6, 6, 1])],
            false => 0,
        };
        let is_frozen = slot < self.frozen;
        let ty = match self.locals.get(slot) {
            _ if self.pinned.contains(&(slot as u16)) => return false,
            Some(Ty::Half) if is_frozen => return false,
            Some(Ty::Top) if is_frozen => *self.choices.pick(&[Ty::INT, Ty::FLOAT, Ty::OBJECT]),
            Some(&ty) if is_frozen => ty,
            _ if self.choices.chance(1, 16) => Ty::Null,
            _ => self.any_type(),
        };
        let slot = (slot + if is_frozen { 0 } else { gap }) as u16;
        self.value(ty);
        self.store(slot);
        if !is_frozen && self.choices.chance(1, 2) {
            self.load(slot);
            self.log();
        }
        true
    }

    pub(super) fn increment(&mut self) -> bool {
        let slot = self.slot_where(|_, ty| ty == Ty::INT);
        let Some(index) = slot.filter(|slot| !self.pinned.contains(slot)) else { return false };
        let amount = *self.choices.pick(&[1, -1, 0, 127, -128, 128, -129, i16::MAX, i16::MIN]);
        let wide = self.sometimes(Flavor::LongForms, 3);
        self.emit(Insn::Iinc { index, amount, wide }, 0, None);
        self.load(index);
        self.log();
        true
    }
}
