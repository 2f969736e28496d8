//! Writes the statements of one method.

use super::{Writer, class_constant};
use crate::case::probe::Probe;
use crate::classfile::model::{Code, Const, Frame, Handler, Insn, Label, Type};
use crate::classfile::stackmap::FrameKind;
use crate::classfile::{Op, Text, descriptor, flags};
use crate::generate::scenario::action::{Action, Expr, THROWABLE};
use crate::generate::scenario::library::is_throwable;
use crate::generate::scenario::reference::{Kind, Name, Reference, Signature, type_of};
use crate::generate::scenario::world::{self, Member};

/// The code of a method while it is written.
///
/// The operand stack is empty between statements, and no variable outlives one. So every frame has
/// the locals with which the method was entered.
pub struct Body<'a, 'w> {
    pub writer: &'a mut Writer<'w>,
    pub current: &'w world::Type,
    pub method: &'a Member,
    /// The variable and type of [`Expr::It`].
    pub it: (u16, Text),
    code: Code,
    depth: usize,
    labels: u32,
    reachable: bool,
    /// Whether the last frame still has `this` as uninitialized.
    stale_frame: bool,
}

/// Picks from the five opcodes, starting at the one for int, that differ only in their type.
pub fn typed(for_int: Op, descriptor: &[u8]) -> Op {
    let offset = match descriptor.first() {
        Some(b'J') => 1,
        Some(b'F') => 2,
        Some(b'D') => 3,
        Some(b'L' | b'[') => 4,
        _ => 0,
    };
    Op::ALL[for_int as usize + offset]
}

/// Whether an action throws a new Throwable of the platform, and does nothing else.
fn only_throws(action: &Action) -> bool {
    matches!(action, Action::Throw(Expr::Use(new, ..)) if is_throwable(new.class.as_bytes()))
}

impl<'a, 'w> Body<'a, 'w> {
    pub fn new(writer: &'a mut Writer<'w>, method: &'a Member) -> Self {
        let locals = usize::from(!method.is(flags::STATIC))
            + descriptor::parameter_slots(&method.signature.descriptor);
        Body {
            current: &writer.world[writer.unit.id],
            writer,
            method,
            it: Default::default(),
            code: Code::new(0, locals as u16, Vec::with_capacity(4 + 12 * method.body.len())),
            depth: 0,
            labels: 0,
            reachable: true,
            stale_frame: false,
        }
    }

    pub fn method(mut self) -> Code {
        let method = self.method;
        if method.signature.is_constructor() {
            let superclass = self.current.superclass;
            let call = Reference::new(Kind::InvokeSpecial, superclass, Signature::CONSTRUCTOR);
            self.writer.construct(superclass.as_bytes());
            self.value(&Expr::This);
            self.emit(Insn::Const(Op::Invokespecial, call.constant()), 1, 0);
            self.stale_frame = true;
        }
        self.actions(&method.body);
        match descriptor::parameters(&method.signature.descriptor).result() {
            _ if !self.reachable => {}
            b"V" => self.mark(Insn::Op(Op::Return)),
            result => {
                self.operand(method.result.as_ref(), result);
                self.mark(Insn::Op(typed(Op::Ireturn, result)));
            }
        }
        self.code
    }

    pub fn initializer(mut self, actions: &[Action]) -> Code {
        if self.logs_class() {
            self.value(&Expr::Constant(class_constant(self.current.name)));
            self.emit(Probe::BeginClass.call(), 1, 0);
        } else {
            self.value(&Expr::Constant(Const::String(Text::literal(self.current.name))));
            self.emit(Probe::Begin.call(), 1, 0);
        }
        // A handler reports the end of an initializer that is left unawares.
        let (actions, throw) = match actions.split_last() {
            Some((last, others)) if only_throws(last) => (others, Some(last)),
            _ => (actions, None),
        };
        let range = actions.iter().any(Action::may_throw).then(|| self.place());
        self.actions(actions);
        let range = range.map(|start| (start, self.place()));
        if self.reachable {
            self.mark(Probe::End.call());
            match throw {
                Some(throw) => self.action(throw),
                None => self.mark(Insn::Op(Op::Return)),
            }
        }
        if let Some(range) = range {
            self.handler(range, Const::NONE);
            self.mark(Probe::End.call());
            self.mark(Insn::Op(Op::Athrow));
        }
        self.code
    }

    /// Adds an instruction that pops and pushes so many slots.
    pub fn emit(&mut self, insn: Insn, pops: usize, pushes: usize) {
        self.mark(insn);
        self.set_depth(self.depth - pops + pushes);
    }

    /// Adds something that leaves the depth of the stack as it is.
    pub fn mark(&mut self, insn: Insn) {
        self.code.insns.push(insn);
    }

    fn set_depth(&mut self, depth: usize) {
        self.depth = depth;
        self.code.max_stack = self.code.max_stack.max(depth as u16);
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    fn place(&mut self) -> Label {
        let label = self.label();
        self.mark(Insn::Label(label));
        label
    }

    /// Goes on at a place that other code leads to.
    fn frame(&mut self, stack: Vec<Type>) {
        self.set_depth(stack.len());
        self.reachable = true;
        let frame = if std::mem::take(&mut self.stale_frame) {
            let this = Type::Object(class_constant(self.current.name));
            Frame::new(FrameKind::Full, vec![this], stack)
        } else if stack.is_empty() {
            Frame::new(FrameKind::Same, Vec::new(), stack)
        } else {
            Frame::new(FrameKind::SameLocals1StackItem, Vec::new(), stack)
        };
        self.mark(Insn::Frame(Box::new(frame)));
    }

    fn handler(&mut self, (start, end): (Label, Label), catch_type: Const) {
        let [start, end, target] = [start, end, self.place()].map(Into::into);
        self.code.handlers.push(Handler { start, end, target, catch_type });
        self.frame(vec![Type::Object(class_constant(THROWABLE))]);
    }

    /// Whether its name alone does not tell which class the current one is.
    fn logs_class(&self) -> bool {
        self.writer.reflection && self.writer.world.is_split(self.current.name.as_bytes())
    }

    fn actions(&mut self, actions: &[Action]) {
        for action in actions {
            if self.reachable {
                self.action(action);
            }
        }
    }

    fn action(&mut self, action: &Action) {
        match action {
            Action::Announce => self.announce(),
            Action::Log(expr) => self.log(expr),
            Action::Keep(object, slot) => {
                self.value(object);
                self.value(&Expr::int(*slot as i32));
                self.emit(Probe::Put.call(), 2, 0);
            }
            Action::Throw(object) => {
                self.operand(Some(object), &type_of(THROWABLE));
                self.emit(Insn::Op(Op::Athrow), 1, 0);
                self.reachable = false;
            }
            Action::Try(action, classes) => self.attempt(action, classes),
            Action::With(object, uses) => {
                // A variable of its own, so that type inference has no two classes to merge.
                self.it = (self.code.max_locals, self.value(object));
                self.code.max_locals += 1;
                self.emit(Insn::local(Op::Astore, self.it.0), 1, 0);
                uses.iter().for_each(|expr| self.log(expr));
            }
            Action::Pause => self.mark(Probe::Pause.call()),
        }
    }

    fn announce(&mut self) {
        let (class, signature) = (self.current.name, &self.method.signature);
        let who = Text::concat(&[class.as_bytes(), b".", signature.name.as_bytes()]);
        self.log(&Expr::Constant(Const::String(who)));
        if self.logs_class() {
            self.log(&Expr::Constant(class_constant(class)));
        }
        for (position, parameter) in descriptor::parameters(&signature.descriptor).enumerate() {
            if !parameter.starts_with(b"Ljava/lang/invoke/") {
                self.log(&Expr::Argument(position));
            }
        }
    }

    fn log(&mut self, expr: &Expr) {
        let descriptor = self.value(expr);
        let probe = match descriptor.first() {
            Some(b'V') => return,
            Some(b'J') => Probe::Long,
            Some(b'F') => Probe::Float,
            Some(b'D') => Probe::Double,
            Some(b'L' | b'[') | None => Probe::Object,
            Some(_) => Probe::Int,
        };
        self.emit(probe.call(), descriptor::slots(&descriptor), 0);
    }

    fn attempt(&mut self, action: &Action, classes: &[Name]) {
        let start = self.place();
        self.action(action);
        let range = (start, self.place());
        let mut after = None;
        for (position, &class) in classes.iter().enumerate() {
            if self.reachable {
                let target = *after.get_or_insert_with(|| self.label());
                self.mark(Insn::Jump(Op::Goto, target.into()));
            }
            self.handler(range, class_constant(class));
            if classes.len() > 1 {
                self.log(&Expr::int(position as i32));
            }
            self.emit(Probe::Object.call(), 1, 0);
        }
        if let Some(after) = after {
            self.mark(Insn::Label(after));
            self.frame(Vec::new());
        }
    }
}
