//! Harmless additions to the subject, which recipes then use to hold a defect.

use std::sync::Arc;

use super::Job;
use crate::classfile::flags::{ABSTRACT, FINAL, NATIVE, PUBLIC, STATIC};
use crate::classfile::layout::{Kind, Location};
use crate::classfile::model::{Attribute, Code, Const, DynamicRef, Insn, Item, Label, Member};
use crate::classfile::{Op, Tag, Text};
use crate::generate::code::{END, START};
use crate::generate::valid::{Draft, Dresser, is_named, sample};

/// The name of an added member.
pub const EXTRA: Text = Text::literal("extra");
/// A descriptor that no generated method has: they stop at three dimensions.
pub const UNTAKEN: Text = Text::literal("([[[[I)V");

/// The labels in [`short_code`] of its second and last instructions.
pub const SECOND: Label = Label(2);
pub const LAST: Label = Label(3);

/// A label for code that is added at the end of a method; generated code does not get that far.
pub const TAIL: Label = Label(9999);

/// Code that suits any method.
pub fn throwing(max_locals: u16) -> Code {
    let [null, throw] = [Op::AconstNull, Op::Athrow].map(Insn::Op);
    Code::new(1, max_locals, vec![Insn::Label(START), null, throw, Insn::Label(END)])
}

/// Gives a method [`throwing`] code, if its flags call for any.
pub fn with_due_code(method: Member, max_locals: u16) -> Member {
    let has_code = method.flags & (ABSTRACT | NATIVE) == 0;
    if has_code { method.with_code(throwing(max_locals)) } else { method }
}

/// Code for a void method, with three local variables and a first instruction of three bytes.
pub fn short_code() -> Code {
    let insns = vec![
        Insn::Label(START),
        Insn::Immediate(Op::Sipush, 1000),
        Insn::Label(SECOND),
        Insn::Op(Op::Pop),
        Insn::Label(LAST),
        Insn::Op(Op::Return),
        Insn::Label(END),
    ];
    Code::new(1, 3, insns)
}

pub fn named(kind: Kind, items: Vec<Item>) -> Attribute {
    Attribute::new(Text::literal(kind.layout().name), items)
}

pub fn dynamic(tag: Tag, bootstrap: u16, name: impl Into<Text>, ty: impl Into<Text>) -> Const {
    Const::Dynamic(Arc::new(DynamicRef {
        tag,
        bootstrap,
        name: name.into(),
        descriptor: ty.into(),
    }))
}

impl Draft {
    /// Takes the subject's attribute of a kind out of it.
    pub(super) fn remove(&mut self, kind: Kind) -> Option<Attribute> {
        self.subject().attributes.extract_if(.., |attribute| is_named(attribute, kind)).last()
    }

    /// Adds a bootstrap method that nothing uses yet, and gives its number.
    pub(super) fn add_bootstrap(&mut self) -> u16 {
        let mut rows = match self.remove(Kind::BootstrapMethods).and_then(|mut a| a.items.pop()) {
            Some(Item::List2(rows)) => rows,
            _ => Vec::new(),
        };
        let arguments = Item::List2(vec![vec![Item::Const(Const::Integer(1))]]);
        rows.push(
            sample(Tag::MethodHandle).map(Item::Const).into_iter().chain([arguments]).collect(),
        );
        let number = rows.len() as u16 - 1;
        self.subject().attributes.push(named(Kind::BootstrapMethods, vec![Item::List2(rows)]));
        number
    }

    /// Gives the subject another entry for a constant, even if it has one already.
    pub(super) fn second_entry(&mut self, constant: Const) -> Const {
        let pool = &mut self.subject().pool;
        pool.extend([constant.clone(), constant]);
        let wide = pool.iter().filter(|entry| matches!(entry, Const::Long(_) | Const::Double(_)));
        Const::Index((pool.len() + wide.count()) as u16)
    }

    /// Flags that any field of the subject may have.
    pub(super) fn plain_field_flags(&self) -> u16 {
        if self.is_interface() { PUBLIC | STATIC | FINAL } else { STATIC }
    }

    /// A method that the subject may have whatever it is, with code if it may have that.
    pub(super) fn plain_method(
        &self,
        name: impl Into<Text>,
        descriptor: impl Into<Text>,
    ) -> Member {
        match self.is_interface() && self.era().oldest < 52 {
            true => Member::new(PUBLIC | ABSTRACT, name, descriptor),
            false => Member::new(PUBLIC, name, descriptor).with_code(throwing(4)),
        }
    }
}

impl<'c> Job<'_, 'c> {
    pub(super) fn dresser(&mut self, draft: &Draft) -> Dresser<'_, 'c> {
        Dresser::new(self.choices, draft.plan.swarm, draft.era())
    }

    pub(super) fn with_field(&mut self, mut draft: Draft, field: Member) -> Option<Draft> {
        self.choices.insert(&mut draft.subject().fields, field);
        Some(draft)
    }

    pub(super) fn with_method(&mut self, mut draft: Draft, method: Member) -> Option<Draft> {
        self.choices.insert(&mut draft.subject().methods, method);
        Some(draft)
    }

    /// Adds a method with this code, which nothing calls, to a subject that can have one.
    pub(super) fn with_code(&mut self, draft: Draft, code: Code) -> Option<Draft> {
        self.with_method(draft, Member::new(PUBLIC | STATIC, EXTRA, "()V").with_code(code))
    }

    /// Adds a constant that nothing uses.
    pub(super) fn with_constant(&mut self, mut draft: Draft, constant: Const) -> Option<Draft> {
        let class = draft.subject();
        let entries =
            if self.choices.chance(1, 2) { &mut class.pool_tail } else { &mut class.pool };
        entries.push(constant);
        Some(draft)
    }

    /// Puts attributes among others of other kinds, in the subject or in a new part of it. A
    /// location in a method needs a subject that can have code.
    pub(super) fn with_attributes(
        &mut self,
        mut draft: Draft,
        location: Location,
        attributes: Vec<Attribute>,
    ) -> Option<Draft> {
        let has = |kind: Kind| attributes.iter().any(|attribute| is_named(attribute, kind));
        let is_taken = |other: &Attribute| attributes.iter().any(|it| it.name == other.name);
        let (has_code, has_nest) = (has(Kind::Code), has(Kind::NestHost) || has(Kind::NestMembers));
        let mut table = Vec::new();
        if location == Location::Class {
            if has_nest {
                draft.remove(Kind::NestHost);
                draft.remove(Kind::NestMembers);
            }
            if has(Kind::PermittedSubclasses) {
                draft.subject().flags &= !FINAL;
            }
            table = std::mem::take(&mut draft.subject().attributes);
        } else {
            let barred = [Kind::LocalVariableTable, Kind::LocalVariableTypeTable];
            self.dresser(&draft).dress(&mut table, location, &barred);
        }
        table.retain(|other| !is_taken(other));
        let mut at = 0;
        for attribute in attributes {
            at += self.choices.index(table.len() - at + 1);
            table.insert(at, attribute);
            at += 1;
        }

        match location {
            Location::Class => draft.subject().attributes = table,
            Location::Field => {
                let field = Member::new(draft.plain_field_flags(), EXTRA, "I");
                return self.with_field(draft, Member { attributes: table, ..field });
            }
            Location::Method => {
                let method = Member { attributes: table, ..Member::new(PUBLIC, EXTRA, "(I)V") };
                return self.with_method(
                    draft,
                    if has_code { method } else { method.with_code(short_code()) },
                );
            }
            Location::Code => {
                return self.with_code(draft, Code { attributes: table, ..short_code() });
            }
            Location::Component => {
                return self.with_component(draft, [EXTRA, Text::literal("I")], table);
            }
        }
        Some(draft)
    }

    /// Makes the subject a record, one of whose components has this name and descriptor.
    pub(super) fn with_component(
        &mut self,
        draft: Draft,
        texts: [Text; 2],
        attributes: Vec<Attribute>,
    ) -> Option<Draft> {
        let [name, descriptor] = texts.map(|text| Item::Const(Const::Utf8(text)));
        let row = vec![name, descriptor, Item::Attributes(attributes)];
        self.with_rows(draft, Kind::Record, vec![row])
    }

    /// Adds a valid attribute of a kind that is one list, with these rows among its own.
    pub(super) fn with_rows(
        &mut self,
        draft: Draft,
        kind: Kind,
        rows: Vec<Vec<Item>>,
    ) -> Option<Draft> {
        let location = kind.layout().locations[0];
        let mut attribute = self.dresser(&draft).make(kind, location)?;
        let Some(Item::List2(list)) = attribute.items.first_mut() else { return None };
        if !self.choices.chance(2, 3) {
            list.clear();
        }
        rows.into_iter().for_each(|row| _ = self.choices.insert(list, row));
        self.with_attributes(draft, location, vec![attribute])
    }
}
