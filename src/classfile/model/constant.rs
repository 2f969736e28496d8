//! Constants of the model.

use std::sync::Arc;

use crate::classfile::{Tag, Text};

/// A constant, spelled where it is used. Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Const {
    /// This very index, whatever stands there.
    Index(u16),
    /// `CONSTANT_Utf8`
    Utf8(Text),
    /// `CONSTANT_Integer`
    Integer(i32),
    /// `CONSTANT_Float`, by its bits.
    Float(u32),
    /// `CONSTANT_Long`
    Long(i64),
    /// `CONSTANT_Double`, by its bits.
    Double(u64),
    /// `CONSTANT_Class`
    Class(Text),
    /// `CONSTANT_String`
    String(Text),
    /// `CONSTANT_MethodType`
    MethodType(Text),
    /// `CONSTANT_Module`
    Module(Text),
    /// `CONSTANT_Package`
    Package(Text),
    /// `CONSTANT_NameAndType`
    NameAndType(Arc<(Text, Text)>),
    /// A field, method or interface method reference.
    Member(Arc<MemberRef>),
    /// `CONSTANT_MethodHandle`: the reference kind and the member.
    MethodHandle(u8, Arc<Const>),
    /// A dynamic constant or call site.
    Dynamic(Arc<DynamicRef>),
    /// An entry that the other variants cannot spell.
    Raw(Arc<RawEntry>),
}

/// A Fieldref, Methodref or InterfaceMethodref.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberRef {
    /// Which of the three.
    pub tag: Tag,
    /// The class that is named.
    pub class: Text,
    /// The member's name.
    pub name: Text,
    /// The member's descriptor.
    pub descriptor: Text,
}

/// A Dynamic or InvokeDynamic.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DynamicRef {
    /// Which of the two.
    pub tag: Tag,
    /// The number of an entry of the BootstrapMethods attribute.
    pub bootstrap: u16,
    /// The name.
    pub name: Text,
    /// The descriptor.
    pub descriptor: Text,
}

/// Any tag byte, followed by two-byte indexes of any constants.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RawEntry {
    /// The tag byte.
    pub tag: u8,
    /// What follows it.
    pub operands: Vec<Const>,
}

impl Const {
    /// Index 0, which stands for "none".
    pub const NONE: Const = Const::Index(0);

    /// A Utf8 constant.
    pub fn utf8(text: impl Into<Text>) -> Const {
        Const::Utf8(text.into())
    }

    /// A Class constant.
    pub fn class(name: impl Into<Text>) -> Const {
        Const::Class(name.into())
    }

    /// A String constant.
    pub fn string(text: impl Into<Text>) -> Const {
        Const::String(text.into())
    }

    /// A member reference with the given tag.
    pub fn member(
        tag: Tag,
        class: impl Into<Text>,
        name: impl Into<Text>,
        descriptor: impl Into<Text>,
    ) -> Const {
        let (class, name, descriptor) = (class.into(), name.into(), descriptor.into());
        Const::Member(Arc::new(MemberRef { tag, class, name, descriptor }))
    }

    /// The name, if this is a Class constant.
    pub fn class_name(&self) -> Option<&Text> {
        match self {
            Const::Class(name) => Some(name),
            _ => None,
        }
    }

    /// The text, if this is a Utf8 constant.
    pub fn text(&self) -> Option<&Text> {
        match self {
            Const::Utf8(text) => Some(text),
            _ => None,
        }
    }
}
