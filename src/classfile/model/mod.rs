//! A class as an editable tree: constants stand where they are used, and code has labels.
//!
//! The model repairs nothing. Whatever is put in it is written, so it holds malformed classes as
//! readily as valid ones.

mod code;
mod constant;

pub use code::{Code, Frame, Handler, Insn, Label, Pos, Switch, Type};
pub use constant::{Const, DynamicRef, MemberRef, RawEntry};

use super::read::MAGIC;
use super::{Text, Version};

/// A `ClassFile` structure (JVMS 4.1).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    /// `magic`
    pub magic: u32,
    /// The version.
    pub version: Version,
    /// Entries that take the first indexes of the pool, in this order, whether or not they are
    /// used or repeated. Every other constant is added after them, once.
    pub pool: Vec<Const>,
    /// `access_flags`
    pub flags: u16,
    /// `this_class`
    pub this_class: Const,
    /// `super_class`
    pub super_class: Const,
    /// `interfaces`
    pub interfaces: Vec<Const>,
    /// `fields`
    pub fields: Vec<Member>,
    /// `methods`
    pub methods: Vec<Member>,
    /// `attributes`
    pub attributes: Vec<Attribute>,
    /// Entries that take the last indexes of the pool.
    pub pool_tail: Vec<Const>,
    /// Added to `constant_pool_count`, to make it false.
    pub pool_skew: i32,
    /// Bytes after the end of the class.
    pub trailing: Vec<u8>,
    /// How many bytes to drop from the end of the file.
    pub cut: u32,
}

impl Class {
    /// A class with no members that extends Object.
    pub fn new(major: u16, flags: u16, name: impl Into<Text>) -> Class {
        Class {
            magic: MAGIC,
            // 45.3 is the first version that the specification describes in full.
            version: Version { major, minor: if major == 45 { 3 } else { 0 } },
            pool: Vec::new(),
            flags,
            this_class: Const::class(name),
            super_class: Const::Class(Text::literal("java/lang/Object")),
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            attributes: Vec::new(),
            pool_tail: Vec::new(),
            pool_skew: 0,
            trailing: Vec::new(),
            cut: 0,
        }
    }

    /// The name in `this_class`, if that is spelled as a Class constant.
    pub fn name(&self) -> Option<&Text> {
        self.this_class.class_name()
    }
}

/// A field or method.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// `access_flags`
    pub flags: u16,
    /// `name_index`
    pub name: Const,
    /// `descriptor_index`
    pub descriptor: Const,
    /// `attributes`
    pub attributes: Vec<Attribute>,
}

impl Member {
    /// A member with no attributes.
    pub fn new(flags: u16, name: impl Into<Text>, descriptor: impl Into<Text>) -> Member {
        let (name, descriptor) = (Const::utf8(name), Const::utf8(descriptor));
        Member { flags, name, descriptor, attributes: Vec::new() }
    }

    /// Adds a Code attribute.
    pub fn with_code(mut self, code: Code) -> Member {
        self.attributes.push(Attribute::new("Code", vec![Item::Code(Box::new(code))]));
        self
    }

    /// The first Code attribute.
    pub fn code(&self) -> Option<&Code> {
        self.attributes.iter().find_map(|attribute| match attribute.items.first()? {
            Item::Code(code) => Some(&**code),
            _ => None,
        })
    }

    /// The first Code attribute, for editing.
    pub fn code_mut(&mut self) -> Option<&mut Code> {
        self.attributes.iter_mut().find_map(|attribute| match attribute.items.first_mut()? {
            Item::Code(code) => Some(&mut **code),
            _ => None,
        })
    }
}

/// An attribute. Its items describe themselves, so they need not follow the
/// layout that its name calls for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    /// `attribute_name_index`
    pub name: Const,
    /// The contents.
    pub items: Vec<Item>,
    /// Added to `attribute_length`, to make it false.
    pub skew: i32,
}

impl Attribute {
    /// An attribute with its true length.
    pub fn new(name: impl Into<Text>, items: Vec<Item>) -> Attribute {
        Attribute { name: Const::utf8(name), items, skew: 0 }
    }
}

/// A piece of an attribute's contents.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// One byte.
    U1(u8),
    /// Two bytes.
    U2(u16),
    /// The two-byte index of a constant.
    Const(Const),
    /// A two-byte offset in the enclosing code.
    Pc(Pos),
    /// A range of the enclosing code, written as a start and a length.
    Span(Pos, Pos),
    /// A one-byte count, then the rows.
    List1(Vec<Vec<Item>>),
    /// A two-byte count, then the rows.
    List2(Vec<Vec<Item>>),
    /// An attributes table with its count.
    Attributes(Vec<Attribute>),
    /// The contents of a Code attribute.
    Code(Box<Code>),
    /// The count and the frames of the enclosing code's [`Insn::Frame`]s. Code that has frames but
    /// no attribute with this item gets a StackMapTable as its last attribute.
    Frames,
    /// Any bytes.
    Bytes(Vec<u8>),
}

/// A class file as a model where one can express it, and as plain bytes otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// A model.
    Model(Box<Class>),
    /// The whole file.
    Bytes(Vec<u8>),
}

impl From<Class> for Source {
    fn from(class: Class) -> Source {
        Source::Model(Box::new(class))
    }
}
