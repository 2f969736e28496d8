//! Verification types (JVMS 4.10.1.2), as small integers.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::classfile::{Escaped, descriptor};

/// A verification type. The top byte counts array dimensions; the rest is the element type.
///
/// As in the specification, a long or double is followed by [`Type::TOP`] in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Type(u32);

const DIMENSION: u32 = 1 << 24;
const UNINITIALIZED: u32 = 1 << 16;
const RETURN_ADDRESS: u32 = 2 << 16;
/// A class file within the size limit cannot spell more names than fit above this.
const CLASS: u32 = 3 << 16;

const SIMPLE: [&str; 12] = [
    "top",
    "int",
    "float",
    "long",
    "double",
    "byte",
    "char",
    "short",
    "boolean",
    "null",
    "unusable",
    "uninitializedThis",
];

const WELL_KNOWN: [&str; 8] = [
    "java/lang/Object",
    "java/lang/Cloneable",
    "java/io/Serializable",
    "java/lang/Throwable",
    "java/lang/String",
    "java/lang/Class",
    "java/lang/invoke/MethodHandle",
    "java/lang/invoke/MethodType",
];

impl Type {
    pub const TOP: Type = Type(0);
    pub const INT: Type = Type(1);
    pub const FLOAT: Type = Type(2);
    pub const LONG: Type = Type(3);
    pub const DOUBLE: Type = Type(4);
    // These four are only ever the elements of arrays.
    pub const BYTE: Type = Type(5);
    pub const CHAR: Type = Type(6);
    pub const SHORT: Type = Type(7);
    pub const BOOLEAN: Type = Type(8);
    pub const NULL: Type = Type(9);
    /// An operand that can be moved or dropped, but not used.
    pub const UNUSABLE: Type = Type(10);
    pub const UNINITIALIZED_THIS: Type = Type(11);

    pub const OBJECT: Type = Type(CLASS);
    pub const CLONEABLE: Type = Type(CLASS + 1);
    pub const SERIALIZABLE: Type = Type(CLASS + 2);
    pub const THROWABLE: Type = Type(CLASS + 3);
    pub const STRING: Type = Type(CLASS + 4);
    pub const CLASS: Type = Type(CLASS + 5);
    pub const METHOD_HANDLE: Type = Type(CLASS + 6);
    pub const METHOD_TYPE: Type = Type(CLASS + 7);

    /// The result of the `new` at `offset`.
    pub fn uninitialized(offset: u16) -> Type {
        Type(UNINITIALIZED | u32::from(offset))
    }

    /// The address pushed by a `jsr` to the subroutine at `offset`.
    pub fn return_address(offset: u16) -> Type {
        Type(RETURN_ADDRESS | u32::from(offset))
    }

    pub fn new_offset(self) -> Option<u16> {
        (self.0 & !0xffff == UNINITIALIZED).then_some(self.0 as u16)
    }

    pub fn subroutine(self) -> Option<u16> {
        (self.0 & !0xffff == RETURN_ADDRESS).then_some(self.0 as u16)
    }

    #[inline]
    pub fn is_two_word(self) -> bool {
        self == Type::LONG || self == Type::DOUBLE
    }

    #[inline]
    pub fn is_class_or_array(self) -> bool {
        self.0 >= CLASS
    }

    #[inline]
    pub fn is_uninitialized(self) -> bool {
        self == Type::UNINITIALIZED_THIS || self.new_offset().is_some()
    }

    /// Whether it is a subtype of `reference`.
    #[inline]
    pub fn is_reference(self) -> bool {
        self.is_class_or_array() || self == Type::NULL || self.is_uninitialized()
    }

    #[inline]
    pub fn dimensions(self) -> u32 {
        self.0 / DIMENSION
    }

    #[inline]
    pub fn is_array(self) -> bool {
        self.0 >= DIMENSION
    }

    /// The type with all its dimensions taken off.
    pub fn element(self) -> Type {
        Type(self.0 % DIMENSION)
    }

    /// The component type of an array type.
    pub fn component(self) -> Option<Type> {
        self.0.checked_sub(DIMENSION).map(Type)
    }

    /// The type with more dimensions. The caller has checked that the total is at most 255.
    pub const fn array(self, dimensions: u32) -> Type {
        Type(self.0.wrapping_add(dimensions.wrapping_mul(DIMENSION)))
    }

    /// The position of a class type's name in [`Names`].
    pub fn name_index(self) -> usize {
        self.element().0.saturating_sub(CLASS) as usize
    }
}

/// The class names that one class's verification has met.
#[derive(Default)]
pub(super) struct Names {
    text: Vec<u8>,
    spans: Vec<(u32, u32)>,
    table: HashTable<(u32, u32)>,
    /// The table that every class starts with.
    well_known: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Names {
    pub fn reset(&mut self) {
        if self.spans.is_empty() {
            self.table = HashTable::with_capacity(112);
            WELL_KNOWN.into_iter().for_each(|name| _ = self.class(name.as_bytes()));
            self.well_known = self.table.clone();
        }
        self.spans.truncate(WELL_KNOWN.len());
        self.text.truncate(self.spans.last().map_or(0, |&(_, end)| end as usize));
        self.table.clone_from(&self.well_known);
    }

    /// The name of a class type, or of an array type's element.
    pub fn name(&self, class: Type) -> &[u8] {
        let (start, end) = self.spans.get(class.name_index()).copied().unwrap_or_default();
        &self.text[start as usize..end as usize]
    }

    /// The type of the class or interface with this name.
    pub fn class(&mut self, name: &[u8]) -> Type {
        let short = self.hasher.hash_one(name) as u32;
        let spread = |short: u32| u64::from(short) << 32 | u64::from(short);
        let hash = spread(short);
        let is_it =
            |&(other, index): &(u32, u32)| other == short && self.name(Type(CLASS + index)) == name;
        if let Some(&(_, index)) = self.table.find(hash, is_it) {
            return Type(CLASS + index);
        }
        let (index, start) = (self.spans.len() as u32, self.text.len() as u32);
        self.text.extend_from_slice(name);
        self.spans.push((start, self.text.len() as u32));
        self.table.insert_unique(hash, (short, index), |&(short, _)| spread(short));
        Type(CLASS + index)
    }

    /// The type that a Class constant names.
    pub fn class_or_array(&mut self, name: &[u8]) -> Type {
        if name.starts_with(b"[") { self.field(name) } else { self.class(name) }
    }

    /// The type of a value with this field descriptor.
    pub fn field(&mut self, descriptor: &[u8]) -> Type {
        let dimensions = descriptor::dimensions(descriptor);
        let element = match &descriptor[dimensions..] {
            [b'L', name @ .., b';'] => self.class(name),
            b"F" => Type::FLOAT,
            b"J" => Type::LONG,
            b"D" => Type::DOUBLE,
            b"B" if dimensions > 0 => Type::BYTE,
            b"C" if dimensions > 0 => Type::CHAR,
            b"S" if dimensions > 0 => Type::SHORT,
            b"Z" if dimensions > 0 => Type::BOOLEAN,
            _ => Type::INT,
        };
        element.array(dimensions as u32)
    }

    /// The type as messages show it.
    pub fn show(&self, shown: Type) -> String {
        let element = shown.element();
        let element = match (element.new_offset(), element.subroutine()) {
            (Some(offset), _) => format!("uninitialized({offset})"),
            (_, Some(offset)) => format!("returnAddress({offset})"),
            _ => match SIMPLE.get(element.0 as usize) {
                Some(simple) => simple.to_string(),
                None => Escaped(self.name(element)).to_string(),
            },
        };
        element + &"[]".repeat(shown.dimensions() as usize)
    }
}
