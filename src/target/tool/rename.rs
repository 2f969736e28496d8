//! Moves a case's classes under a package of their own, so that many cases fit in one jar.

use std::sync::Arc;

use crate::case::Case;
use crate::classfile::Text;
use crate::classfile::model::{Attribute, Class, Const, Insn, Item, Source, Type};
use crate::classfile::text::{Mode, lift};

pub(super) struct Renaming<'a> {
    pub case: &'a Case,
    /// A package, with a `/` at its end.
    pub prefix: String,
}

impl Renaming<'_> {
    /// The new name of a class or array class.
    pub fn name(&self, name: &[u8]) -> Text {
        match name.starts_with(b"[") {
            true => self.descriptor(name),
            false if self.is_own(name) => Text::concat(&[self.prefix.as_bytes(), name]),
            false => name.into(),
        }
    }

    pub fn is_own(&self, name: &[u8]) -> bool {
        self.case.classes.iter().any(|class| *class.name == *name)
    }

    /// Renames every class in a descriptor or signature.
    fn descriptor(&self, mut rest: &[u8]) -> Text {
        let mut renamed = Vec::new();
        while let Some(start) = rest.iter().position(|&byte| byte == b'L') {
            let (before, after) = rest.split_at(start + 1);
            let Some(end) = after.iter().position(|byte| b";<.".contains(byte)) else { break };
            renamed.extend([before, &self.name(&after[..end])].concat());
            rest = &after[end..];
        }
        Text::concat(&[&renamed, rest])
    }

    pub fn source(&self, source: &Source) -> Source {
        let mut source = match source {
            Source::Bytes(bytes) => lift(bytes, Mode::Readable),
            model => model.clone(),
        };
        if let Source::Model(class) = &mut source {
            self.class(class);
        }
        source
    }

    fn class(&self, class: &mut Class) {
        let header = [&mut class.this_class, &mut class.super_class].into_iter();
        let lists = [&mut class.interfaces, &mut class.pool, &mut class.pool_tail];
        header.chain(lists.into_iter().flatten()).for_each(|it| self.constant(it));
        for member in class.fields.iter_mut().chain(&mut class.methods) {
            self.constant(&mut member.descriptor);
            self.attributes(&mut member.attributes);
        }
        self.attributes(&mut class.attributes);
    }

    fn attributes(&self, table: &mut [Attribute]) {
        table.iter_mut().flat_map(|it| &mut it.items).for_each(|item| self.item(item));
    }

    fn item(&self, item: &mut Item) {
        match item {
            Item::Const(constant) => self.constant(constant),
            Item::List1(rows) | Item::List2(rows) => {
                rows.iter_mut().flatten().for_each(|item| self.item(item));
            }
            Item::Attributes(table) => self.attributes(table),
            Item::Code(code) => {
                code.insns.iter_mut().for_each(|insn| self.instruction(insn));
                code.handlers.iter_mut().for_each(|it| self.constant(&mut it.catch_type));
                self.attributes(&mut code.attributes);
            }
            _ => {}
        }
    }

    fn instruction(&self, insn: &mut Insn) {
        match insn {
            Insn::Const(_, constant) | Insn::ConstWith(_, constant, _) => self.constant(constant),
            Insn::Frame(frame) => {
                for each in frame.locals.iter_mut().chain(&mut frame.stack) {
                    if let Type::Object(class) = each {
                        self.constant(class);
                    }
                }
            }
            _ => {}
        }
    }

    fn constant(&self, constant: &mut Const) {
        let descriptor = match constant {
            Const::Class(name) => return *name = self.name(name),
            Const::MethodHandle(_, member) => return self.constant(Arc::make_mut(member)),
            Const::Member(member) => {
                let member = Arc::make_mut(member);
                member.class = self.name(&member.class);
                &mut member.descriptor
            }
            Const::Utf8(text) | Const::MethodType(text) => text,
            Const::NameAndType(pair) => &mut Arc::make_mut(pair).1,
            Const::Dynamic(dynamic) => &mut Arc::make_mut(dynamic).descriptor,
            _ => return,
        };
        *descriptor = self.descriptor(descriptor);
    }
}
