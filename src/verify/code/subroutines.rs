//! `jsr` and `ret` under type inference (JVMS 4.10.2.5).

use super::Method;
use super::inference::Flow;
use super::types::Type;
use crate::classfile::Instruction;
use crate::rules::{Deviation, Rule};
use crate::verify::Fault;
use crate::verify::fault::{fail, require};

/// A subroutine that has been entered, and the locals accessed or modified since.
#[derive(Clone)]
struct Active {
    entry: u16,
    touched: Vec<u64>,
}

impl Active {
    fn has_touched(&self, index: usize) -> bool {
        self.touched.get(index / 64).is_some_and(|word| word & 1 << (index % 64) != 0)
    }

    /// Adds locals by the word, and tells whether any was new.
    fn add(&mut self, word: usize, bits: u64) -> bool {
        if self.touched.len() <= word {
            self.touched.resize(word + 1, 0);
        }
        let new = bits & !self.touched[word] != 0;
        self.touched[word] |= bits;
        new
    }
}

/// The subroutines that every path to an instruction has entered, outermost first.
#[derive(Clone, Default)]
pub(super) struct Subroutines(Vec<Active>);

impl Subroutines {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// A measure of the memory and the work that it takes.
    pub fn size(&self) -> usize {
        self.0.iter().map(|active| 8 + 2 * active.touched.len()).sum()
    }

    /// Notes the use of a local, and tells whether that is news.
    pub fn touch(&mut self, index: usize) -> bool {
        self.0.iter_mut().fold(false, |new, active| active.add(index / 64, 1 << (index % 64)) | new)
    }

    /// Keeps the subroutines that `other` has too, and tells whether anything changed.
    pub fn merge(&mut self, other: &Subroutines) -> bool {
        let (mut rest, mut changed) = (&other.0[..], false);
        self.0.retain_mut(|active| {
            let found = rest.iter().position(|other| other.entry == active.entry);
            if let Some(at) = found {
                for (word, &bits) in rest[at].touched.iter().enumerate() {
                    changed |= active.add(word, bits);
                }
                rest = &rest[at + 1..];
            }
            changed |= found.is_none();
            found.is_some()
        });
        changed
    }
}

/// A `jsr` instruction.
#[derive(Clone, Copy)]
pub(super) struct Call {
    position: usize,
    entry: u16,
    /// The position of the `ret` that returns to it, once one is known.
    returned_by: Option<usize>,
}

impl Call {
    pub fn new(position: usize, jsr: Instruction) -> Call {
        Call { position, entry: jsr.target(jsr.value) as u16, returned_by: None }
    }
}

impl Method<'_, '_> {
    pub(super) fn enter_subroutine(
        &mut self,
        flow: &mut Flow,
        position: usize,
        jsr: Instruction,
    ) -> Result<(), Fault> {
        let entry = jsr.target(jsr.value) as u16;
        let recursive = flow.active.0.iter().any(|active| active.entry == entry);
        require!(
            !recursive,
            SUBROUTINE_RECURSIVE,
            "the subroutine at offset {entry} is already active"
        );
        flow.active.0.push(Active { entry, touched: Vec::new() });

        let mut slots = self.frame.locals.iter().chain(&self.frame.stack);
        if slots.any(|slot| slot.is_uninitialized()) {
            let allowed = self.cx.deviates(Deviation::UNINITIALIZED_ACROSS_JSR);
            require!(allowed, SUBROUTINE_UNINITIALIZED, "the frame holds an uninitialized object");
            self.forget_new_objects();
        }
        // What follows this `jsr` depends on its state as well as on that of the `ret`.
        let call = flow.calls.binary_search_by_key(&position, |call| call.position);
        if let Some(ret) = call.ok().and_then(|call| flow.calls[call].returned_by) {
            flow.nodes[ret].changed = true;
        }
        Ok(())
    }

    /// The results of `new` do not survive a call of a subroutine or a return from one, since the
    /// same instruction may since have made another object.
    fn forget_new_objects(&mut self) {
        for (slots, nothing) in
            [(&mut self.frame.locals, Type::TOP), (&mut self.frame.stack, Type::UNUSABLE)]
        {
            slots
                .iter_mut()
                .filter(|slot| slot.new_offset().is_some())
                .for_each(|slot| *slot = nothing);
        }
    }

    pub(super) fn leave_subroutine(
        &mut self,
        flow: &mut Flow,
        position: usize,
        ret: Instruction,
    ) -> Result<(), Fault> {
        let address = self.frame.local(ret.index.into());
        let Some(entry) = address.subroutine() else {
            let slot = self.local_named();
            return Err(self.wrong_type(
                Rule::SUBROUTINE_RETURN_ADDRESS,
                slot,
                "returnAddress",
                address,
            ));
        };
        let Some(depth) = flow.active.0.iter().rposition(|active| active.entry == entry) else {
            fail!(SUBROUTINE_INACTIVE, "the subroutine at offset {entry} may not be active here");
        };
        let left = flow.active.0.split_off(depth).swap_remove(0);
        self.forget_new_objects();
        let inside = std::mem::take(&mut self.frame.locals);

        self.cx.spend(flow.calls.len())?;
        for call in 0..flow.calls.len() {
            let Call { position: jsr, entry: called, returned_by } = &mut flow.calls[call];
            if *called != entry {
                continue;
            }
            let (jsr, only) = (*jsr, *returned_by.get_or_insert(position) == position);
            let offset = flow.listing.instructions()[jsr].offset;
            require!(
                only,
                SUBROUTINE_SINGLE_RET,
                "another `ret` also returns to the `jsr` at offset {offset}"
            );
            let Some(before) = &flow.nodes[jsr].state else { continue };
            let locals = &mut self.frame.locals;
            locals.clear();
            locals.extend((0..inside.len().max(before.frame.locals.len())).map(|index| {
                match before.frame.local(index) {
                    _ if left.has_touched(index) => inside.get(index).copied().unwrap_or(Type::TOP),
                    kept if kept.is_two_word() && left.has_touched(index + 1) => Type::TOP,
                    kept => kept,
                }
            }));
            self.flow_into(flow, jsr + 1)?;
        }
        Ok(())
    }
}
