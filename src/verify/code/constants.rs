//! The verification types of a class's constants, worked out once each.

use std::ops::Range;

use super::Context;
use super::types::Type;
use crate::classfile::{Tag, descriptor};

/// A method descriptor, or a field descriptor as a result with no parameters.
#[derive(Clone, Copy, Default)]
pub(super) struct Signature {
    start: u32,
    end: u32,
    /// The slots that the parameters take.
    pub slots: u32,
    /// The type of the result, unless it is void.
    pub result: Option<Type>,
}

impl Signature {
    /// Where its parameters lie in `Tables::parameters`.
    pub fn parameters(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A field reference, method reference, call site or dynamic constant.
#[derive(Clone, Copy)]
pub(super) struct Reference<'c> {
    /// The index of the Class constant, in a field or method reference.
    pub class: u16,
    pub name: &'c [u8],
    pub descriptor: u16,
}

impl<'c> Context<'c> {
    /// The type that a Class constant names.
    #[inline(always)]
    pub(super) fn class_type(&mut self, index: u16) -> Type {
        match self.tables.constants.get(usize::from(index)) {
            Some(0) => self.parse_class(index),
            Some(&cached) => self.tables.classes[usize::from(cached) - 1],
            None => Type::TOP,
        }
    }

    #[inline(never)]
    fn parse_class(&mut self, index: u16) -> Type {
        let tables = &mut *self.tables;
        let named = tables.names.class_or_array(self.file.class_name(index).unwrap_or_default());
        tables.classes.push(named);
        tables.constants[usize::from(index)] = tables.classes.len() as u16;
        named
    }

    /// The types in the descriptor that a Utf8 constant spells.
    #[inline(always)]
    pub(super) fn signature(&mut self, index: u16) -> Signature {
        match self.tables.constants.get(usize::from(index)) {
            Some(0) => self.parse_signature(index),
            Some(&cached) => self.tables.signatures[usize::from(cached) - 1],
            None => Signature::default(),
        }
    }

    #[inline(never)]
    fn parse_signature(&mut self, index: u16) -> Signature {
        let tables = &mut *self.tables;
        let mut text = self.file.utf8(index).unwrap_or_default();
        let (start, mut slots) = (tables.parameters.len() as u32, 0);
        if text.starts_with(b"(") {
            let end = |name: &[u8]| self.file.position(name, |block| block.among(b";"));
            let mut parameters = descriptor::parameters(text);
            while let Some(parameter) = parameters.next_by(end) {
                slots += descriptor::slots(parameter) as u32;
                tables.parameters.push(tables.names.field(parameter));
            }
            text = parameters.result();
        }
        let result = (text != b"V").then(|| tables.names.field(text));
        let signature = Signature { start, end: tables.parameters.len() as u32, slots, result };
        tables.signatures.push(signature);
        tables.constants[usize::from(index)] = tables.signatures.len() as u16;
        signature
    }

    /// The constant at `index`, which has been checked to be of such a kind.
    #[inline(always)]
    pub(super) fn reference(&self, index: u16) -> Reference<'c> {
        let (class, member) = self.file.indexes(index);
        let (name, descriptor) = self.file.indexes(member);
        Reference { class, name: self.file.utf8(name).unwrap_or_default(), descriptor }
    }

    /// `loadableConstant`: the type that `ldc` pushes for a constant, if it can push it.
    pub(super) fn loadable(&mut self, index: u16) -> Option<Type> {
        match self.file.tag(index)? {
            Tag::Integer => Some(Type::INT),
            Tag::Float => Some(Type::FLOAT),
            Tag::Long => Some(Type::LONG),
            Tag::Double => Some(Type::DOUBLE),
            Tag::String => Some(Type::STRING),
            Tag::Class => (self.major >= 49).then_some(Type::CLASS),
            Tag::MethodHandle => Some(Type::METHOD_HANDLE),
            Tag::MethodType => Some(Type::METHOD_TYPE),
            Tag::Dynamic => self.signature(self.reference(index).descriptor).result,
            _ => None,
        }
    }
}
