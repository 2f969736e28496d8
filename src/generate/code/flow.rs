//! Branches, switches, loops and dead code.

use super::{Builder, Target, ops, stack_effect};
use crate::classfile::Op;
use crate::classfile::model::{Insn, Label, Pos, Switch};
use crate::generate::plan::{Flavor, Ty};

impl Builder<'_, '_> {
    /// Emits a branch whose operands are on the stack.
    pub fn jump(&mut self, op: Op, to: impl Into<Pos>) {
        self.emit(Insn::Jump(op, to.into()), stack_effect(op).0.len(), None);
    }

    pub fn goto(&mut self, to: Label) {
        let op = if self.sometimes(Flavor::LongForms, 3) { Op::GotoW } else { Op::Goto };
        self.jump(op, to);
    }

    /// Any conditional branch.
    fn any_condition(&mut self) -> Op {
        let all = ops(Op::Ifeq, Op::IfAcmpne).chain([Op::Ifnull, Op::Ifnonnull]);
        self.choices.choose(all).unwrap_or(Op::Ifeq)
    }

    /// Jumps or not, as some values fall.
    pub fn branch(&mut self, to: Label) {
        let op = self.any_condition();
        self.operands(op);
        self.jump(op, to);
    }

    /// Emits a construct, and then its end, to which it and the statements in it may jump.
    pub fn block(&mut self, emit: impl FnOnce(&mut Self, Label)) {
        self.scoped(|b| {
            let end = b.target();
            let label = end.label;
            b.exits.push(end);
            emit(b, label);
            if let Some(end) = b.exits.pop() {
                b.place(&end);
            }
        });
    }

    pub(super) fn conditional(&mut self) -> bool {
        self.block(|b, end| {
            if b.choices.chance(1, 2) {
                let otherwise = b.target();
                b.branch(otherwise.label);
                b.statements();
                b.goto(end);
                b.place(&otherwise);
            } else {
                b.branch(end);
            }
            b.statements();
        });
        true
    }

    /// One of two values, which meet on the stack.
    pub(super) fn either(&mut self, ty: Ty) -> bool {
        self.scoped(|b| {
            let (otherwise, mut end) = (b.target(), b.target());
            end.stack.push(ty);
            b.branch(otherwise.label);
            b.value(ty);
            b.goto(end.label);
            b.place(&otherwise);
            b.value(ty);
            b.place(&end);
        });
        true
    }

    /// Perhaps leaves an enclosing construct, or the method.
    pub(super) fn leave(&mut self) -> bool {
        let level = self.exits.iter().filter(|exit| exit.stack.len() == self.stack.len());
        if let Some(exit) = self.choices.choose(level).map(|exit| exit.label) {
            self.branch(exit);
            return true;
        }
        let can_return =
            !self.context.monitor && self.locals.first() != Some(&Ty::UninitializedThis);
        self.block(|b, end| {
            if b.dares() {
                b.branch(end);
            } else {
                b.op(Op::Iconst0);
                b.jump(Op::Ifeq, end);
            }
            if can_return && b.choices.chance(1, 2) { b.return_value() } else { b.throw() }
        });
        true
    }

    /// Emits a switch on the int on the stack, with these keys.
    pub fn switch_to(&mut self, op: Op, default: Pos, cases: Vec<(i32, Pos)>) {
        // The padding may be anything (6.5), but HotSpot wants zeros before version 51.
        let is_free = self.era.oldest >= 51 || self.plan.swarm.has(Flavor::Disputed);
        let byte = if self.sometimes(Flavor::LongForms, 3) && is_free { 0xa5 } else { 0 };
        let switch = Switch { padding: [byte; 3], default, cases };
        self.emit(Insn::Switch(op, Box::new(switch)), 1, None);
    }

    /// Goes to any of `cases` or to `default`, by either kind of switch.
    pub fn dispatch(&mut self, cases: &[Label], default: Label) {
        let is_table = self.choices.chance(1, 2) && !cases.is_empty();
        let stride = if is_table { 1 } else { *self.choices.pick(&[1, 3, 0x2000_0000]) };
        let span = stride * cases.len().saturating_sub(1) as i32;
        let low = *self.choices.pick(&[0, 1, -1, i32::MIN, i32::MAX - span]);
        if self.choices.chance(1, 4) {
            self.value(Ty::INT);
        } else {
            let steps = self.choices.index(cases.len() + 2) as i32 - 1;
            self.int(low.wrapping_add(stride.wrapping_mul(steps)));
        }
        let cases = (0..).zip(cases).map(|(at, &label)| (low + stride * at, label.into()));
        let op = if is_table { Op::Tableswitch } else { Op::Lookupswitch };
        self.switch_to(op, default.into(), cases.collect());
    }

    fn targets(&mut self, count: u32) -> (Vec<Target>, Vec<Label>) {
        (0..count).map(|_| self.target()).map(|target| (target.clone(), target.label)).unzip()
    }

    pub(super) fn switch(&mut self) -> bool {
        self.block(|b, end| {
            let count = b.choices.range(0..=3);
            let (arms, labels) = b.targets(count);
            b.dispatch(&labels, end);
            for (number, arm) in (0..).zip(&arms) {
                b.place(arm);
                b.int(number);
                b.log();
                b.statements();
                if b.choices.chance(1, 2) {
                    b.goto(end);
                }
            }
        });
        true
    }

    /// Blocks that jump among each other until the fuel is spent. One alone is a loop; more, with
    /// more than one way in, are irreducible.
    pub(super) fn maze(&mut self) -> bool {
        let outer = self.fuel;
        self.scoped(|b| {
            let fuel = outer.unwrap_or_else(|| {
                let amount = b.choices.range(2..=4);
                b.int(amount as i32);
                b.keep()
            });
            b.fuel = Some(fuel);
            b.block(|b, end| b.maze_rooms(fuel, end));
        });
        self.fuel = outer;
        true
    }

    fn maze_rooms(&mut self, fuel: u16, end: Label) {
        let count = self.choices.range(1..=3);
        let (rooms, labels) = self.targets(count);
        if count > 1 {
            let entrance = *self.choices.pick(&labels[1..]);
            self.branch(entrance);
        }
        for (at, room) in rooms.iter().enumerate() {
            self.place(room);
            self.statements();
            self.emit(Insn::Iinc { index: fuel, amount: -1, wide: false }, 0, None);
            self.load(fuel);
            self.jump(Op::Ifle, end);
            let next = *self.choices.pick(&labels);
            match self.choices.weighted(&[2, 2, 1]) {
                // Only the last may jump for certain: each room must be reachable.
                0 if at + 1 == rooms.len() => self.goto(next),
                2 => self.dispatch(&labels, end),
                _ => self.branch(next),
            }
        }
    }

    /// Emits code that nothing reaches.
    pub fn unreachable(&mut self, emit: impl FnOnce(&mut Self)) {
        self.block(|b, end| {
            let start = b.target();
            b.goto(end);
            b.place(&start);
            let outer = std::mem::replace(&mut b.context.dead, true);
            emit(b);
            b.context.dead = outer;
        });
    }

    pub(super) fn dead_code(&mut self) -> bool {
        self.unreachable(Self::statement);
        true
    }

    /// Emits code that verification reaches and execution does not. It may leave the frame in any
    /// state, and must end so that control does not fall out of it.
    pub fn aside(&mut self, emit: impl FnOnce(&mut Self)) {
        self.block(|b, end| {
            b.op(Op::Iconst0);
            b.jump(Op::Ifeq, end);
            emit(b);
        });
    }

    /// Ends a path, whatever its frame holds.
    pub fn abandon(&mut self) {
        self.op(Op::AconstNull);
        self.op(Op::Athrow);
    }
}
