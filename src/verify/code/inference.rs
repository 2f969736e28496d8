//! Verification by type inference (JVMS 4.10.2).

use super::Method;
use super::constraints::locals_used;
use super::frame::Frame;
use super::listing::Listing;
use super::subroutines::{Call, Subroutines};
use super::types::Type;
use crate::classfile::{Instruction, Member, Op, flags};
use crate::rules::{ErrorClass, Rule};
use crate::verify::fault::require;
use crate::verify::{Fault, Mismatch};

/// What is known on entry to an instruction.
#[derive(Clone)]
pub(super) struct State {
    pub frame: Frame,
    pub active: Subroutines,
}

/// One instruction's part in the analysis. States are kept only where paths can meet, and at
/// `jsr` and `ret`.
#[derive(Clone, Default)]
pub(super) struct Node {
    kept: bool,
    pub changed: bool,
    pub state: Option<Box<State>>,
}

/// The data-flow analysis of one method.
pub(super) struct Flow<'l> {
    pub listing: &'l Listing,
    pub nodes: Vec<Node>,
    pub calls: Vec<Call>,
    /// The subroutines that are active at the current instruction.
    pub active: Subroutines,
    /// How many types the nodes hold.
    held: usize,
}

impl Method<'_, '_> {
    pub(super) fn infer(&mut self, member: &Member, listing: &mut Listing) -> Result<(), Fault> {
        // Only a dialect whose format checking overlooks these flags gets here with them.
        if member.flags & flags::PUBLIC != 0 && member.flags & flags::ACCESS != flags::PUBLIC {
            let fault = Fault::new(Rule::METHOD_FLAGS_ACCESS, "the method is public and more");
            return Err(fault.with_error(ErrorClass::VerifyError));
        }
        self.list(listing)?;
        let (mut nodes, calls) = self.survey(listing)?;
        self.list_handlers(listing)?;
        for handler in &listing.handlers {
            self.offset = Some(listing.instructions()[handler.target].offset);
            self.check_depth(1)?;
            nodes[handler.target].kept = true;
        }
        self.close_gaps(listing);

        let mut flow = Flow { listing, nodes, calls, active: Subroutines::default(), held: 0 };
        self.flow_into(&mut flow, 0)?;
        // Sweeps go in code order, which decides which classes are loaded.
        while flow.nodes.iter().any(|node| node.changed) {
            self.cx.spend(flow.nodes.len() / 4)?;
            for position in 0..flow.nodes.len() {
                if std::mem::take(&mut flow.nodes[position].changed) {
                    self.run_block(&mut flow, position)?;
                }
            }
        }
        Ok(())
    }

    /// Checks every instruction's operands, and finds the branch targets and the `jsr`s.
    fn survey(&mut self, listing: &Listing) -> Result<(Vec<Node>, Vec<Call>), Fault> {
        let mut nodes = vec![Node::default(); listing.instructions().len()];
        let mut calls = Vec::new();
        for (position, &insn) in listing.instructions().iter().enumerate() {
            self.offset = Some(insn.offset);
            self.check_operands(insn)?;
            self.for_each_target(listing, insn, |_, target| {
                nodes[target].kept = true;
                Ok(())
            })?;
            if matches!(insn.op, Op::Jsr | Op::JsrW | Op::Ret) {
                nodes.iter_mut().skip(position).take(2).for_each(|node| node.kept = true);
            }
            if matches!(insn.op, Op::Jsr | Op::JsrW) {
                calls.push(Call::new(position, insn));
            }
        }
        Ok((nodes, calls))
    }

    /// Renumbers the local variables so that none is unused, since every kept state holds them all.
    fn close_gaps(&self, listing: &mut Listing) {
        if self.code.max_locals <= 256 {
            return;
        }
        let parameters = 0..self.frame.locals.len();
        let mut used: Vec<_> = listing
            .instructions()
            .iter()
            .flat_map(|&insn| locals_used(insn))
            .chain(parameters)
            .collect();
        used.sort_unstable();
        used.dedup();
        for insn in
            listing.instructions_mut().iter_mut().filter(|insn| !locals_used(**insn).is_empty())
        {
            insn.index = used.partition_point(|&index| index < insn.index.into()) as u16;
        }
    }

    /// Models the instructions from a kept state up to the next.
    fn run_block(&mut self, flow: &mut Flow, start: usize) -> Result<(), Fault> {
        let listing = flow.listing;
        let Some(state) = &flow.nodes[start].state else { return Ok(()) };
        self.frame.locals.clone_from(&state.frame.locals);
        self.frame.stack.clone_from(&state.frame.stack);
        self.frame.this_uninitialized = state.frame.this_uninitialized;
        flow.active.clone_from(&state.active);
        self.locals_changed = true;
        let mut next_range = 0;

        for (position, &insn) in listing.instructions().iter().enumerate().skip(start) {
            if position > start && flow.nodes[position].kept {
                return self.flow_into(flow, position);
            }
            self.offset = Some(insn.offset);
            self.cx.spend(1)?;
            let this_uninitialized = self.frame.this_uninitialized;
            if !listing.handlers.is_empty() && (self.locals_changed || insn.offset >= next_range) {
                self.flow_into_handlers(flow, insn.offset, this_uninitialized)?;
                next_range = listing.next_range(insn.offset);
                self.locals_changed = false;
            }
            self.apply_in_subroutines(flow, insn)?;
            // Merging both states leaves the object unusable in the handler (4.9.2).
            if std::mem::take(&mut self.just_initialized) {
                self.flow_into_handlers(flow, insn.offset, this_uninitialized)?;
            }
            match insn.op {
                Op::Jsr | Op::JsrW => self.enter_subroutine(flow, position, insn)?,
                Op::Ret => self.leave_subroutine(flow, position, insn)?,
                _ => {}
            }
            self.for_each_target(listing, insn, |method, target| method.flow_into(flow, target))?;
            if !insn.op.falls_through() {
                return Ok(());
            }
        }
        self.flow_into(flow, listing.instructions().len())
    }

    /// Applies an instruction, and notes which locals it touched for the active subroutines.
    fn apply_in_subroutines(&mut self, flow: &mut Flow, insn: Instruction) -> Result<(), Fault> {
        if flow.active.is_empty() {
            return self.apply(flow.listing, insn);
        }
        self.cx.spend(self.size() + flow.active.size())?;
        // A store that spoils the long before it has not touched that local: for another caller of
        // the subroutine, it may hold something else.
        let substitutes = matches!(insn.op, Op::New | Op::Invokespecial);
        let before = if substitutes { self.frame.locals.clone() } else { Vec::new() };
        self.apply(flow.listing, insn)?;
        let rewritten = (0..before.len()).filter(|&index| before[index] != self.frame.local(index));
        for index in rewritten.chain(locals_used(insn)) {
            self.locals_changed |= flow.active.touch(index);
        }
        Ok(())
    }

    fn flow_into_handlers(
        &mut self,
        flow: &mut Flow,
        offset: u32,
        this_uninitialized: bool,
    ) -> Result<(), Fault> {
        self.cx.spend(flow.listing.handlers.len())?;
        let stack = std::mem::take(&mut self.frame.stack);
        let flag = std::mem::replace(&mut self.frame.this_uninitialized, this_uninitialized);
        for handler in flow.listing.covering(offset) {
            self.frame.stack.clear();
            self.frame.stack.push(handler.caught);
            self.flow_into(flow, handler.target)?;
        }
        self.frame.stack = stack;
        self.frame.this_uninitialized = flag;
        Ok(())
    }

    /// Merges the current state into that of the instruction at `target` (step 4 of 4.10.2.2).
    pub(super) fn flow_into(&mut self, flow: &mut Flow, target: usize) -> Result<(), Fault> {
        require!(
            target < flow.nodes.len(),
            CODE_FALLS_OFF_END,
            "execution runs past the last instruction"
        );
        self.cx.spend(1 + self.size() + flow.active.size())?;
        let node = &mut flow.nodes[target];
        let Some(state) = &mut node.state else {
            flow.held += self.frame.locals.len() + self.frame.stack.len() + flow.active.size();
            self.cx.hold(flow.held)?;
            node.state =
                Some(Box::new(State { frame: self.frame.clone(), active: flow.active.clone() }));
            node.changed = true;
            return Ok(());
        };
        let offset = flow.listing.instructions()[target].offset;
        let depth = state.active.depth();
        node.changed |=
            self.merge_frame(&mut state.frame, offset)? | state.active.merge(&flow.active);
        // Each subroutine that has gone was looked for among all the active ones.
        self.cx.spend((depth - state.active.depth()) * flow.active.depth())
    }

    /// Merges the current frame into `old`, and tells whether that changed.
    fn merge_frame(&mut self, old: &mut Frame, offset: u32) -> Result<bool, Fault> {
        let mut changed = self.frame.this_uninitialized && !old.this_uninitialized;
        old.this_uninitialized |= changed;

        let (depth, other) = (self.frame.stack.len(), old.stack.len());
        if depth != other {
            let message =
                format!("offset {offset} is reached with {depth} and with {other} operand slot(s)");
            return Err(self.unmergeable(Rule::MERGE_STACK_DEPTH, message, old, offset, None));
        }
        for slot in 0..depth {
            let (new, known) = (self.frame.stack[slot], old.stack[slot]);
            let merged = self.cx.merge(new, known)?;
            if merged == Type::TOP && new != known {
                let (new, known) = (self.cx.show(new), self.cx.show(known));
                let message = format!(
                    "offset {offset} is reached with {new} and with {known} in stack {slot}"
                );
                return Err(self.unmergeable(
                    Rule::MERGE_STACK_TYPE,
                    message,
                    old,
                    offset,
                    Some(slot),
                ));
            }
            changed |= merged != known;
            old.stack[slot] = merged;
        }

        if !self.frame.locals.starts_with(&old.locals) {
            for (index, known) in old.locals.iter_mut().enumerate() {
                let merged = self.cx.merge(self.frame.local(index), *known)?;
                changed |= merged != *known;
                *known = merged;
            }
        }
        Ok(changed)
    }

    #[cold]
    fn unmergeable(
        &self,
        rule: Rule,
        message: String,
        old: &Frame,
        offset: u32,
        slot: Option<usize>,
    ) -> Fault {
        let rows = self.side_by_side(
            [&[], &old.stack],
            [&[], &self.frame.stack],
            slot.map(|slot| (1, slot)),
        );
        Fault::new(rule, message).with_mismatch(Mismatch { frame: Some(offset), rows })
    }
}
