//! Names, descriptors and symbolic references.

use std::sync::Arc;

use crate::classfile::model::Const;
use crate::classfile::{Op, Tag, Text, descriptor};

/// A binary name in internal form.
pub type Name = &'static str;

/// The field descriptor of a class or interface.
pub fn type_of(name: Name) -> Text {
    Text::concat(&[b"L", name.as_bytes(), b";"])
}

/// The descriptor of arrays of a class or interface.
pub fn array_of(name: Name, dimensions: usize) -> Text {
    Text::concat(&[&b"[[["[..dimensions], b"L", name.as_bytes(), b";"])
}

/// The name that a Class constant gives to the reference type with this descriptor.
pub fn class_name(descriptor: &[u8]) -> &[u8] {
    descriptor.strip_prefix(b"L").and_then(|rest| rest.strip_suffix(b";")).unwrap_or(descriptor)
}

/// The name and descriptor of a field or method.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub name: &'static str,
    pub descriptor: Text,
}

impl Signature {
    pub const CONSTRUCTOR: Signature = Signature::new("<init>", "()V");

    pub const fn new(name: &'static str, descriptor: &'static str) -> Signature {
        Signature { name, descriptor: Text::literal(descriptor) }
    }

    /// A method with one parameter or, if `parameter` is empty, none.
    pub fn method(name: &'static str, parameter: &[u8], result: &[u8]) -> Signature {
        Signature { name, descriptor: Text::concat(&[b"(", parameter, b")", result]) }
    }

    pub fn is_method(&self) -> bool {
        self.descriptor.starts_with(b"(")
    }

    pub fn is_constructor(&self) -> bool {
        self.name == Signature::CONSTRUCTOR.name
    }
}

/// The ways to use a member, numbered as the kinds of method handle (table 5.4.3.5-A).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    GetField = 1,
    GetStatic,
    PutField,
    PutStatic,
    InvokeVirtual,
    InvokeStatic,
    InvokeSpecial,
    NewInvokeSpecial,
    InvokeInterface,
}

impl Kind {
    pub fn op(self) -> Op {
        match self {
            Kind::GetField => Op::Getfield,
            Kind::GetStatic => Op::Getstatic,
            Kind::PutField => Op::Putfield,
            Kind::PutStatic => Op::Putstatic,
            Kind::InvokeVirtual => Op::Invokevirtual,
            Kind::InvokeStatic => Op::Invokestatic,
            Kind::InvokeSpecial | Kind::NewInvokeSpecial => Op::Invokespecial,
            Kind::InvokeInterface => Op::Invokeinterface,
        }
    }

    pub fn is_field(self) -> bool {
        self as u8 <= Kind::PutStatic as u8
    }

    fn is_put(self) -> bool {
        matches!(self, Kind::PutField | Kind::PutStatic)
    }

    pub fn is_static(self) -> bool {
        matches!(self, Kind::GetStatic | Kind::PutStatic | Kind::InvokeStatic)
    }

    pub fn has_receiver(self) -> bool {
        !self.is_static() && self != Kind::NewInvokeSpecial
    }
}

/// A symbolic reference to a member, and the way in which it is used.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub kind: Kind,
    pub class: Name,
    pub signature: Signature,
    /// Whether a static or special call goes through an InterfaceMethodref.
    pub interface: bool,
}

impl Reference {
    pub const fn new(kind: Kind, class: Name, signature: Signature) -> Reference {
        Reference { kind, class, signature, interface: false }
    }

    pub fn tag(&self) -> Tag {
        match self.kind {
            kind if kind.is_field() => Tag::Fieldref,
            Kind::InvokeInterface => Tag::InterfaceMethodref,
            Kind::InvokeStatic | Kind::InvokeSpecial if self.interface => Tag::InterfaceMethodref,
            _ => Tag::Methodref,
        }
    }

    pub fn constant(&self) -> Const {
        let [class, name] = [self.class, self.signature.name].map(Text::literal);
        Const::member(self.tag(), class, name, &self.signature.descriptor)
    }

    pub fn handle(&self) -> Const {
        Const::MethodHandle(self.kind as u8, Arc::new(self.constant()))
    }

    /// The types of the operands that follow the receiver.
    pub fn parameters(&self) -> impl Iterator<Item = &[u8]> {
        let descriptor = &self.signature.descriptor[..];
        let of_method = if self.kind.is_field() { &[] } else { descriptor };
        descriptor::parameters(of_method).chain(self.kind.is_put().then_some(descriptor))
    }

    /// The type of what the use gives.
    pub fn result(&self) -> Text {
        match self.kind {
            Kind::NewInvokeSpecial => type_of(self.class),
            Kind::PutField | Kind::PutStatic => Text::literal("V"),
            Kind::GetField | Kind::GetStatic => self.signature.descriptor.clone(),
            _ => descriptor::parameters(&self.signature.descriptor).result().into(),
        }
    }

    /// The method descriptor of its method handle (table 5.4.3.5-B).
    pub fn handle_type(&self) -> Text {
        let mut text = vec![b'('];
        if self.kind.has_receiver() {
            text.extend_from_slice(&type_of(self.class));
        }
        self.parameters().for_each(|parameter| text.extend_from_slice(parameter));
        text.push(b')');
        text.extend_from_slice(&self.result());
        text.into()
    }
}
