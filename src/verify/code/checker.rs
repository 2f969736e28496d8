//! Verification by type checking (JVMS 4.10.1).

use super::Method;
use super::listing::Listing;
use super::stackmap::{Declared, StackMap};
use super::types::Type;
use crate::classfile::{Instruction, Member, Op};
use crate::rules::Rule;
use crate::verify::fault::{fail, require};
use crate::verify::{Fault, Mismatch, MismatchRow};

/// How many rows of a frame a diagnostic shows, besides the faulty one.
const SHOWN_SLOTS: usize = 12;

/// The part of a type state that can differ from the current frame's as control leaves it.
#[derive(Clone, Copy)]
struct Arrival {
    /// The exception that replaces the operand stack on the way to a handler.
    caught: Option<Type>,
    this_uninitialized: bool,
}

type Step = fn(&mut Method, &Listing, &StackMap, &Instruction, &mut u32) -> Result<bool, Fault>;

/// [`Method::step`] for each opcode. The commonest have a copy in which the opcode is a constant,
/// so that one jump replaces all the branches on it. A group's first stands for the others.
static STEPS: [Step; Op::ALL.len()] = {
    macro_rules! steps {
        ($($first:ident $($alike:ident)*,)*) => {{
            let any: Step = |method, listing, map, insn, next| method.step(listing, map, *insn, next);
            let mut table = [any; Op::ALL.len()];
            $(
                table[Op::$first as usize] = |method, listing, map, insn, next| {
                    method.step(listing, map, Instruction { op: Op::$first, ..*insn }, next)
                };
                $(table[Op::$alike as usize] = table[Op::$first as usize];)*
            )*
            table
        }};
    }
    steps! {
        Aload Aload0 Aload1 Aload2 Aload3,
        Iload Iload0 Iload1 Iload2 Iload3,
        Astore Astore0 Astore1 Astore2 Astore3,
        Istore Istore0 Istore1 Istore2 Istore3,
        Iconst0 IconstM1 Iconst1 Iconst2 Iconst3 Iconst4 Iconst5 Bipush Sipush,
        Ifeq Ifne Iflt Ifge Ifgt Ifle,
        IfIcmpeq IfIcmpne IfIcmplt IfIcmpge IfIcmpgt IfIcmple,
        Iadd Isub Imul Idiv Irem Ishl Ishr Iushr Iand Ior Ixor,
        Ifnull Ifnonnull,
        Getstatic, Getfield, Putfield, Invokevirtual, Invokespecial, Invokestatic, Invokeinterface,
        AconstNull, Ldc, Dup, Pop, New, Checkcast, Aaload, Aastore, Goto, Ireturn, Areturn, Return,
    }
};

impl Method<'_, '_> {
    /// `methodIsTypeSafe`. `late` is a fault that format checking has left for now.
    pub(super) fn type_check(
        &mut self,
        member: &Member,
        late: Option<&Fault>,
        listing: &mut Listing,
        map: &mut StackMap,
    ) -> Result<(), Fault> {
        self.check_descriptor(member.descriptor)?;
        self.list(listing)?;
        self.list_handlers(listing)?;
        late.cloned().map_or(Ok(()), Err)?;
        self.read_frames(listing, map)?;
        self.check_stream(listing, map)
    }

    /// `mergedCodeIsTypeSafe`
    fn check_stream(&mut self, listing: &Listing, map: &StackMap) -> Result<(), Fault> {
        let mut reachable = true;
        let mut next_range = if listing.handlers.is_empty() { u32::MAX } else { 0 };
        for (position, insn) in listing.instructions().iter().enumerate() {
            self.offset = Some(insn.offset);
            if let Some(declared) = map.at(position) {
                if reachable {
                    self.jump(listing, map, position)?;
                }
                self.enter(map, declared);
                self.cx.spend(self.size())?;
            } else {
                require!(
                    reachable,
                    FRAME_MISSING,
                    "an instruction after an unconditional branch has no frame"
                );
            }
            reachable = STEPS[insn.op as usize](self, listing, map, insn, &mut next_range)?;
        }
        require!(!reachable, CODE_FALLS_OFF_END, "execution runs past the last instruction");
        Ok(())
    }

    /// `instructionIsTypeSafe`. Tells whether the next instruction can follow. `next_range` is
    /// where more handlers start to apply.
    #[inline(always)]
    fn step(
        &mut self,
        listing: &Listing,
        map: &StackMap,
        insn: Instruction,
        next_range: &mut u32,
    ) -> Result<bool, Fault> {
        self.check_operands(insn)?;
        // A handler that accepted these locals once need not be asked again.
        let this_uninitialized = self.frame.this_uninitialized;
        if !listing.handlers.is_empty() && (self.locals_changed || insn.offset >= *next_range) {
            self.satisfy_handlers(listing, map, insn.offset, this_uninitialized)?;
            *next_range = listing.next_range(insn.offset);
            self.locals_changed = false;
        }
        self.apply(listing, insn)?;
        // Only top accepts a local both before and after a constructor call, which is the
        // exception frame that 4.10.1.9 gives `invokespecial`.
        if insn.op == Op::Invokespecial && std::mem::take(&mut self.just_initialized) {
            self.satisfy_handlers(listing, map, insn.offset, this_uninitialized)?;
        }
        self.for_each_target(listing, insn, |method, target| method.jump(listing, map, target))?;
        Ok(insn.op.falls_through())
    }

    fn enter(&mut self, map: &StackMap, declared: &Declared) {
        self.frame.locals.clear();
        self.frame.locals.extend_from_slice(&map.locals(declared));
        self.frame.stack.clear();
        self.frame.stack.extend_from_slice(&map.stacks[declared.stack.clone()]);
        self.frame.this_uninitialized = declared.this_uninitialized;
        self.locals_changed = true;
    }

    /// `instructionSatisfiesHandlers`
    fn satisfy_handlers(
        &mut self,
        listing: &Listing,
        map: &StackMap,
        offset: u32,
        this_uninitialized: bool,
    ) -> Result<(), Fault> {
        self.cx.spend(listing.handlers.len())?;
        for handler in listing.covering(offset) {
            self.arrive(
                listing,
                map,
                handler.target,
                Arrival { caught: Some(handler.caught), this_uninitialized },
            )?;
        }
        Ok(())
    }

    fn jump(&mut self, listing: &Listing, map: &StackMap, target: usize) -> Result<(), Fault> {
        self.arrive(
            listing,
            map,
            target,
            Arrival { caught: None, this_uninitialized: self.frame.this_uninitialized },
        )
    }

    /// `targetIsTypeSafe`
    fn arrive(
        &mut self,
        listing: &Listing,
        map: &StackMap,
        target: usize,
        arrival: Arrival,
    ) -> Result<(), Fault> {
        let offset = listing.instructions()[target].offset;
        let Some(declared) = map.at(target) else {
            let role = if arrival.caught.is_some() { "handler" } else { "branch target" };
            fail!(FRAME_MISSING, "the {role} at offset {offset} has no frame");
        };
        let locals = map.locals(declared);
        let expected = [&locals[..], &map.stacks[declared.stack.clone()]];
        let stack =
            if arrival.caught.is_some() { arrival.caught.as_slice() } else { &self.frame.stack };
        let found = [&self.frame.locals[..], stack];
        self.cx.spend(1 + (expected[0].len() + expected[1].len()) / 8)?;

        let mut faulty = None;
        if found[1].len() == expected[1].len() {
            'search: for part in 0..2 {
                if found[part].starts_with(expected[part]) {
                    continue;
                }
                for (slot, &to) in expected[part].iter().enumerate() {
                    let from = found[part].get(slot).copied().unwrap_or(Type::TOP);
                    if !self.cx.is_assignable(from, to)? {
                        faulty = Some((part, slot, from, to));
                        break 'search;
                    }
                }
            }
            if faulty.is_none() && (declared.this_uninitialized || !arrival.this_uninitialized) {
                return Ok(());
            }
        }

        let (depth, declared_depth) = (found[1].len(), expected[1].len());
        let (rule, problem) = match faulty {
            _ if depth != declared_depth => (
                Rule::FRAME_STACK_DEPTH,
                format!("declares {declared_depth} operand slot(s), and there are {depth}"),
            ),
            Some((part, slot, from, to)) => {
                let (from, to) = (self.cx.show(from), self.cx.show(to));
                (
                    Rule::FRAME_MISMATCH,
                    format!("expects {to} in {} {slot}, which holds {from}", PARTS[part]),
                )
            }
            None => (
                Rule::FRAME_THIS_UNINITIALIZED,
                "takes `this` to be initialized, and it is not".into(),
            ),
        };
        let fault = Fault::new(rule, format_args!("the frame at offset {offset} {problem}"));
        let rows = self.side_by_side(expected, found, faulty.map(|(part, slot, ..)| (part, slot)));
        Err(fault.with_mismatch(Mismatch { frame: Some(offset), rows }))
    }

    /// The locals and the stacks of two frames, for a diagnostic.
    #[cold]
    pub(super) fn side_by_side(
        &self,
        expected: [&[Type]; 2],
        found: [&[Type]; 2],
        faulty: Option<(usize, usize)>,
    ) -> Vec<MismatchRow> {
        let mut rows = Vec::new();
        for (part, name) in PARTS.into_iter().enumerate() {
            for slot in 0..expected[part].len().max(found[part].len()) {
                let sides = [expected, found].map(|side| side[part].get(slot));
                let unmatched = part == 1 && sides.contains(&None);
                let is_fault = faulty == Some((part, slot));
                if slot < SHOWN_SLOTS || is_fault {
                    let absent = if part == 0 { "top" } else { "" };
                    let [expected, found] =
                        sides.map(|side| side.map_or(absent.into(), |&t| self.cx.show(t)));
                    rows.push(MismatchRow {
                        slot: format!("{name} {slot}"),
                        expected,
                        found,
                        faulty: is_fault || unmatched,
                    });
                }
            }
        }
        rows
    }
}

const PARTS: [&str; 2] = ["local", "stack"];
