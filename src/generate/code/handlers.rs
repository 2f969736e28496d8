//! Exceptions and monitors.

use super::{Builder, Target};
use crate::case::Feature;
use crate::classfile::model::{Const, Handler, Insn, Label, Pos};
use crate::classfile::{Op, Tag};
use crate::generate::plan::{Id, Plan, Ty};

impl Builder<'_, '_> {
    /// A target, not yet placed, for a handler of the code that follows.
    pub fn catcher(&mut self, caught: Id) -> Target {
        Target { stack: vec![Ty::Object(caught)], ..self.target() }
    }

    /// Adds an entry to the exception table. Without a class, it catches everything.
    pub fn protect(&mut self, start: Label, end: Label, target: &Target, class: Option<Id>) {
        let [start, end, target] = [start, end, target.label].map(Pos::from);
        let catch_type = class.map_or(Const::NONE, |id| Const::Class(self.plan.name(id)));
        self.code.handlers.push(Handler { start, end, target, catch_type });
    }

    pub(super) fn throw(&mut self) {
        self.object(Ty::THROWABLE);
        self.op(Op::Athrow);
    }

    /// Logs whatever `emit` throws, and goes on. The stack is empty.
    pub(super) fn guarded(&mut self, emit: impl FnOnce(&mut Self)) {
        self.block(|b, end| {
            let (start, catcher) = (b.here(), b.catcher(Id::Throwable));
            emit(b);
            b.goto(end);
            b.protect(start, catcher.label, &catcher, None);
            b.place(&catcher);
            b.log();
        });
    }

    /// A few statements, under handlers whose ranges overlap in any way.
    pub(super) fn try_catch(&mut self) -> bool {
        self.block(|b, end| {
            let (start, can_resume) = (b.target(), b.stack.is_empty());
            let outer = std::mem::replace(&mut b.context.handler, true);
            let mut bounds = vec![b.here()];
            for _ in 0..b.choices.range(1..=3) {
                if b.choices.chance(1, 4) {
                    b.block(|b, end| {
                        b.branch(end);
                        b.throw();
                    });
                } else {
                    b.statement();
                }
                b.plant_here();
                bounds.push(b.here());
            }
            b.context.handler = outer;
            b.goto(end);

            for _ in 0..b.choices.range(1..=3) {
                let class = b.any_catch_type();
                let stack = vec![Ty::Object(class.unwrap_or(Id::Throwable))];
                let catcher = Target { label: b.label(), locals: start.locals.clone(), stack };
                let first = b.choices.index(bounds.len() - 1);
                let last = bounds.len() - 1 - b.choices.index(bounds.len() - 1 - first);
                b.protect(bounds[first], bounds[last], &catcher, class);
                b.place(&catcher);
                b.handle(can_resume.then_some(end));
            }
        });
        true
    }

    /// A statement whose handler comes before it.
    pub(super) fn catch_behind(&mut self) -> bool {
        self.block(|b, end| {
            let (start, class) = (b.target(), b.any_catch_type());
            let catcher = b.catcher(class.unwrap_or(Id::Throwable));
            b.goto(start.label);
            b.place(&catcher);
            b.handle(start.stack.is_empty().then_some(end));
            b.place(&start);
            let outer = std::mem::replace(&mut b.context.handler, true);
            b.statement();
            b.context.handler = outer;
            let after = b.here();
            b.protect(start.label, after, &catcher, class);
        });
        true
    }

    fn any_catch_type(&mut self) -> Option<Id> {
        let plan = self.plan;
        let own = Plan::visible(self.owner()).filter(|&id| plan.inherits(id, Id::Throwable));
        let all = Id::THROWABLES.iter().copied().chain(own);
        self.choices.chance(2, 3).then(|| self.choices.choose(all)).flatten()
    }

    /// The code of a handler. It can resume only where no operands were lost.
    fn handle(&mut self, resume: Option<Label>) {
        if let Some(end) = resume {
            self.log();
            self.statements();
            self.goto(end);
        } else {
            self.dup();
            self.log();
            self.op(Op::Athrow);
        }
    }

    /// Emits code from which no jump leads to an enclosing construct's end.
    pub(super) fn enclosed(&mut self, emit: impl FnOnce(&mut Self)) {
        let (exits, context) = (std::mem::take(&mut self.exits), self.context);
        self.scoped(emit);
        (self.exits, self.context) = (exits, context);
    }

    /// Logs whether the thread holds the monitor of the object in a local variable.
    pub(super) fn log_lock(&mut self, slot: u16) {
        if self.plan.swarm.allows(Feature::Threads) {
            self.load(slot);
            let holds = Const::member(
                Tag::Methodref,
                "java/lang/Thread",
                "holdsLock",
                "(Ljava/lang/Object;)Z",
            );
            self.emit(Insn::Const(Op::Invokestatic, holds), 1, Some(Ty::INT));
            self.log();
        }
    }

    /// Holds a monitor for some statements, and releases it on every path (2.11.10).
    pub(super) fn synchronize(&mut self) -> bool {
        self.block(|b, end| {
            b.object(Ty::OBJECT);
            b.dup();
            let lock = b.keep();
            b.op(Op::Monitorenter);
            b.enclosed(|b| {
                b.context.monitor = true;
                let (start, catcher) = (b.here(), b.catcher(Id::Throwable));
                b.statements();
                b.log_lock(lock);
                b.load(lock);
                let last = b.here();
                b.op(Op::Monitorexit);
                b.goto(end);
                b.protect(start, last, &catcher, None);
                b.place(&catcher);
                b.load(lock);
                b.op(Op::Monitorexit);
                // As javac does, the handler covers itself.
                if b.choices.chance(1, 2) {
                    let after = b.here();
                    b.protect(catcher.label, after, &catcher, None);
                }
                b.op(Op::Athrow);
            });
        });
        true
    }
}
