//! Instructions, labels, frames and handlers.

use super::{Hex, Printer};
use crate::classfile::model::{Code, Const, Frame, Handler, Insn, Label, Pos, Switch, Type};
use crate::classfile::stackmap::FrameKind;
use crate::classfile::text::words::{ARRAY_TYPES, Context, FORMS, Form, SIMPLE_TYPES, spelling};
use crate::classfile::{Op, Operands, Tag};

/// The width of `L7: `.
fn label_width(insn: &Insn) -> Option<usize> {
    let Insn::Label(Label(number)) = insn else { return None };
    Some("L0: ".len() + number.checked_ilog10().unwrap_or(0) as usize)
}

impl Printer {
    pub(super) fn code(&mut self, code: &Code) {
        self.word("stack").word(code.max_stack).word("locals").word(code.max_locals);
        let statements = |printer: &mut Self| {
            printer.instructions(&code.insns);
            code.handlers.iter().for_each(|handler| printer.line().handler(handler));
            printer.attributes(&code.attributes);
        };
        if code.insns.len() + code.handlers.len() + code.attributes.len() <= 1 {
            self.short_block(statements);
        } else {
            self.block(statements);
        }
    }

    /// Labels stand in a margin, on the line of what follows them.
    fn instructions(&mut self, insns: &[Insn]) {
        let margin = insns.iter().filter_map(label_width).max().unwrap_or(0);
        let before = |printer: &mut Self, at: usize| {
            let label = at.checked_sub(1).and_then(|previous| label_width(&insns[previous]));
            match (&insns[at], label) {
                (Insn::Label(_), _) => printer.line(),
                (_, Some(width)) => printer.pad(1 + margin - width),
                (_, None) => printer.line().pad(margin),
            };
        };
        self.runs(insns, before, |printer, insn| {
            printer.indent += margin;
            printer.instruction(insn);
            printer.indent -= margin;
        });
    }

    pub(super) fn pos(&mut self, Pos { label, skew }: Pos) -> &mut Self {
        self.word(format_args!("L{}", label.0));
        if skew == 0 { self } else { self.glue(format_args!("{skew:+}")) }
    }

    fn handler(&mut self, handler: &Handler) {
        match &handler.catch_type {
            Const::Index(0) => self.word("catch any"),
            class => self.word("catch").constant(class, Context::CLASS),
        };
        self.word("from").pos(handler.start).word("to").pos(handler.end);
        self.word("goto").pos(handler.target);
    }

    pub(in crate::classfile::text) fn instruction(&mut self, insn: &Insn) {
        if let Some((op, form)) = Form::used(insn) {
            if form != Form::of(op) || op == Op::Wide {
                self.words(spelling(FORMS, &form));
            }
            let wide =
                matches!(insn, Insn::Local { wide: true, .. } | Insn::Iinc { wide: true, .. });
            self.word_if(wide, "wide").word(op);
        }
        match insn {
            Insn::Label(label) => _ = self.pos((*label).into()).glue(':'),
            Insn::Frame(frame) => self.frame(frame),
            Insn::Op(_) => {}
            Insn::Local { index, .. } => _ = self.word(index),
            Insn::Iinc { index, amount, .. } => _ = self.word(index).word(amount),
            Insn::Immediate(Op::Newarray, code) => _ = self.named_number(ARRAY_TYPES, *code),
            Insn::Immediate(_, value) => _ = self.word(value),
            Insn::Const(op, constant) => _ = self.operand(*op, constant),
            Insn::ConstWith(op, constant, rest) => {
                let [third, fourth] = rest.to_be_bytes();
                self.operand(*op, constant);
                match op.operands() {
                    Operands::Interface | Operands::Dynamic => self.word(third).word(fourth),
                    operands => self.word_if(operands == Operands::Dimensions, rest),
                };
            }
            Insn::Jump(_, target) => _ = self.pos(*target),
            Insn::Switch(op, switch) => self.switch(*op, switch),
            Insn::Bytes(bytes) => self.word("bytes").bytes(bytes),
        }
    }

    fn operand(&mut self, op: Op, constant: &Const) -> &mut Self {
        match constant {
            Const::Dynamic(site) if op == Op::Invokedynamic && site.tag == Tag::InvokeDynamic => {
                self.word(site.bootstrap).signature(&site.name, &site.descriptor)
            }
            _ => self.constant(constant, Context::of_operand(op)),
        }
    }

    fn switch(&mut self, op: Op, switch: &Switch) {
        self.word_if(switch.padding != [0; 3], format_args!("padding {}", Hex(&switch.padding)));
        self.short_block(|printer| {
            for (&(key, target), position) in switch.cases.iter().zip(0..) {
                let counted = switch.cases[0].0.wrapping_add(position);
                let key = if op == Op::Tableswitch { counted } else { key };
                printer.line().word(key).glue(':').pos(target);
            }
            printer.line().word("default:").pos(switch.default);
        });
    }

    fn frame(&mut self, frame: &Frame) {
        self.word("frame").word_if(frame.extended, "extended").skew(frame.skew);
        // The count is left out where the types imply it.
        let counts = (frame.locals.len(), frame.stack.len());
        match frame.kind {
            FrameKind::Same => self.word("same").word_if(counts != (0, 0), 0),
            FrameKind::SameLocals1StackItem => self.word("same").word_if(counts != (0, 1), 1),
            FrameKind::Chop(count) => self.word("chop").word(count),
            FrameKind::Append(count @ 1..=3) if counts == (count.into(), 0) => self.word("append"),
            FrameKind::Append(count) => self.word("append").word(count),
            FrameKind::Full => self.word("full"),
        };
        self.types(&frame.locals);
        self.word_if(!frame.stack.is_empty(), "stack").types(&frame.stack);
    }

    fn types(&mut self, types: &[Type]) {
        for entry in types {
            match entry {
                Type::UninitializedThis => self.word("uninitialized this"),
                Type::Uninitialized(pos) => self.word("uninitialized").pos(*pos),
                Type::Object(class) => {
                    self.word_if(class.class_name().is_none(), "object");
                    self.constant(class, Context::CLASS)
                }
                simple => self.words(spelling(SIMPLE_TYPES, simple)),
            };
        }
    }
}
