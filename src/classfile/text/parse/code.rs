//! Instructions, labels, frames and handlers.

use std::iter;

use foldhash::{HashMap, HashSet};

use super::{Parsed, Parser, number, shown};
use crate::classfile::model::{Code, Const, Frame, Handler, Insn, Label, Pos, Switch, Type};
use crate::classfile::stackmap::FrameKind;
use crate::classfile::text::words::{ARRAY_TYPES, Context, FORMS, Form, SIMPLE_TYPES};
use crate::classfile::{Op, Operands, Tag};

/// The labels of one method.
#[derive(Default)]
pub(super) struct Labels<'a> {
    by_name: HashMap<&'a str, Mention>,
    numbers: HashSet<u32>,
    lowest_free: u32,
}

struct Mention {
    label: Label,
    /// Where the name first stands in the text.
    position: usize,
    placed: bool,
}

impl<'a> Labels<'a> {
    /// `L7` gets the number 7 if that is free, so that printing and parsing change nothing.
    fn mention(&mut self, name: &'a str, position: usize) -> &mut Mention {
        self.by_name.entry(name).or_insert_with(|| {
            let wanted = name.strip_prefix('L').and_then(|digits| digits.parse().ok());
            let mut number = wanted.unwrap_or(self.lowest_free);
            while !self.numbers.insert(number) {
                self.lowest_free += u32::from(number == self.lowest_free);
                number = self.lowest_free;
            }
            Mention { label: Label(number), position, placed: false }
        })
    }
}

fn is_label(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl<'a> Parser<'a> {
    /// `stack N locals N { ... }`
    pub(super) fn code(&mut self) -> Parsed<Code> {
        self.expect("stack")?;
        let max_stack = self.number()?;
        self.expect("locals")?;
        let mut code = Code::new(max_stack, self.number()?, Vec::new());

        let outer = self.labels.replace(Labels::default());
        self.block(|parser| parser.code_statement(&mut code))?;
        let labels = std::mem::replace(&mut self.labels, outer).unwrap_or_default();
        let unplaced = labels.by_name.iter().filter(|(_, mention)| !mention.placed);
        match unplaced.map(|(name, mention)| (mention.position, name)).min() {
            Some((position, name)) => {
                let message = format_args!("this method has no label `{}`", shown(name));
                Err(self.error_at(position, message))
            }
            None => Ok(code),
        }
    }

    fn code_statement(&mut self, code: &mut Code) -> Parsed {
        while let Some(name) = self.word().strip_suffix(':').filter(|name| is_label(name)) {
            let mention = self.mention(name)?;
            if std::mem::replace(&mut mention.placed, true) {
                let message = format_args!("the label `{}` is placed twice", shown(name));
                return Err(self.error_at(self.start, message));
            }
            code.insns.push(Insn::Label(mention.label));
            self.advance();
        }
        if self.eat("catch") {
            code.handlers.push(self.handler()?);
        } else if self.at_attribute() {
            code.attributes.push(self.attribute()?);
        } else if self.more() {
            let (insn, count) = self.counted(Self::instruction)?;
            code.insns.extend(iter::repeat_n(insn, count));
        }
        Ok(())
    }

    fn mention(&mut self, name: &'a str) -> Parsed<&mut Mention> {
        if self.labels.is_none() {
            return Err(self.error_at(self.start, "a label has no meaning outside code"));
        }
        Ok(self.labels.get_or_insert_default().mention(name, self.start))
    }

    /// `L1`, `L1+2` or `L1-2`
    pub(super) fn pos(&mut self) -> Parsed<Pos> {
        let word = self.word();
        let (name, skew) = word.find(['+', '-']).map_or((word, "0"), |at| word.split_at(at));
        let skew = number(skew).filter(|_| is_label(name));
        let skew = skew.ok_or_else(|| self.expected("a label"))?;
        let label = self.mention(name)?.label;
        self.advance();
        Ok(Pos { label, skew })
    }

    fn handler(&mut self) -> Parsed<Handler> {
        let catch_type = if self.eat("any") { Const::NONE } else { self.constant(Context::CLASS)? };
        let mut after = |keyword| self.expect(keyword).and_then(|()| self.pos());
        Ok(Handler { catch_type, start: after("from")?, end: after("to")?, target: after("goto")? })
    }

    fn instruction(&mut self) -> Parsed<Insn> {
        if self.eat("frame") {
            return Ok(Insn::Frame(Box::new(self.frame()?)));
        }
        if self.eat("bytes") {
            return self.bytes().map(Insn::Bytes);
        }
        let (position, form) = (self.start, self.one_of(FORMS));
        let wide = form != Some(Form::Bare) && self.eat("wide");
        let word = self.word();
        let op = Op::from_mnemonic(word).or_else(|| Op::from_mnemonic(&word.to_ascii_lowercase()));
        let op = self.require(op, "an instruction")?;
        Ok(match form.unwrap_or(Form::of(op)) {
            Form::Local => Insn::Local { op, index: self.number()?, wide },
            Form::Increment => Insn::Iinc { index: self.number()?, amount: self.number()?, wide },
            _ if wide => return Err(self.error_at(position, format_args!("{op} cannot be wide"))),
            Form::Bare => Insn::Op(op),
            Form::Immediate => Insn::Immediate(op, self.immediate(op)?),
            Form::Constant => self.with_constant(op)?,
            Form::Jump => Insn::Jump(op, self.pos()?),
            Form::Switch => Insn::Switch(op, Box::new(self.switch(op)?)),
        })
    }

    fn immediate(&mut self, op: Op) -> Parsed<i16> {
        match op.operands() {
            Operands::ArrayType => self.named_number(ARRAY_TYPES, "a primitive type such as `int`"),
            Operands::Byte => self.number::<i8>().map(i16::from),
            _ => self.number(),
        }
    }

    fn with_constant(&mut self, op: Op) -> Parsed<Insn> {
        let constant = match op {
            Op::Invokedynamic if self.at_number() => self.tagged(Tag::InvokeDynamic)?,
            _ => self.constant(Context::of_operand(op))?,
        };
        let rest = match op.operands() {
            _ if !self.at_number() => return Ok(Insn::Const(op, constant)),
            Operands::Interface | Operands::Dynamic => {
                let count = self.number()?;
                u16::from_be_bytes([count, if self.at_number() { self.number()? } else { 0 }])
            }
            Operands::Dimensions => self.number::<u8>()?.into(),
            _ => return Err(self.expected("the end of the line")),
        };
        Ok(Insn::ConstWith(op, constant, rest))
    }

    fn switch(&mut self, op: Op) -> Parsed<Switch> {
        let mut padding = [0; 3];
        if self.eat("padding") {
            let position = self.start;
            let bytes = self.bytes()?.try_into();
            padding = bytes.map_err(|_| self.error_at(position, "expected three bytes"))?;
        }
        let (position, mut default) = (self.start, None);
        let mut cases: Vec<(i32, Pos)> = Vec::new();
        self.block(|parser| {
            if default.is_none() && parser.eat("default:") {
                default = Some(parser.pos()?);
                return Ok(());
            }
            let key = parser.word().strip_suffix(':').and_then(number);
            let key = match cases.last().filter(|_| op == Op::Tableswitch) {
                Some((last, _)) => {
                    let next = last.wrapping_add(1);
                    parser.require(key.filter(|&key| key == next), format_args!("`{next}:`"))?
                }
                None => parser.require(key, "a key such as `0:`")?,
            };
            cases.push((key, parser.pos()?));
            Ok(())
        })?;
        let default = default.ok_or_else(|| self.error_at(position, "expected a `default:`"))?;
        Ok(Switch { padding, default, cases })
    }

    fn frame(&mut self) -> Parsed<Frame> {
        let (extended, skew, position) = (self.eat("extended"), self.skew()?, self.start);
        let word = self.one_of(&[
            ("same", FrameKind::Same),
            ("chop", FrameKind::Chop(1)),
            ("append", FrameKind::Append(1)),
            ("full", FrameKind::Full),
        ]);
        let word = word.ok_or_else(|| self.expected("`same`, `chop`, `append` or `full`"))?;
        let count = if self.at_number() { Some(self.number::<u8>()?) } else { None };
        let locals = self.types()?;
        let stack = if self.eat("stack") { self.types()? } else { Vec::new() };

        // A stated count is taken as it is, and the types need not agree with it.
        let kind = match (word, count, locals.len(), stack.len()) {
            (FrameKind::Full, None, ..) => word,
            (FrameKind::Same, Some(0), ..) | (FrameKind::Same, None, 0, 0) => word,
            (FrameKind::Same, Some(1), ..) | (FrameKind::Same, None, 0, 1) => {
                FrameKind::SameLocals1StackItem
            }
            (FrameKind::Chop(_), Some(count), ..) => FrameKind::Chop(count),
            (FrameKind::Append(_), Some(count), ..) => FrameKind::Append(count),
            (FrameKind::Append(_), None, count @ 1..=3, 0) => FrameKind::Append(count as u8),
            _ => {
                let message = "expected `same`, `same stack TYPE`, `chop N`, \
                    `append` with one to three types, or `full TYPES stack TYPES`";
                return Err(self.error_at(position, message));
            }
        };
        Ok(Frame { kind, extended, locals, stack, skew })
    }

    fn types(&mut self) -> Parsed<Vec<Type>> {
        let mut types = Vec::new();
        while self.more() && !self.at("stack") && !self.at("*") {
            types.push(if let Some(simple) = self.one_of(SIMPLE_TYPES) {
                simple
            } else if !self.eat("uninitialized") {
                self.eat("object");
                Type::Object(self.constant(Context::CLASS)?)
            } else if self.eat("this") {
                Type::UninitializedThis
            } else {
                Type::Uninitialized(self.pos()?)
            });
        }
        Ok(types)
    }
}
