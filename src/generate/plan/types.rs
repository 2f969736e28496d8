//! The types of generated members and values.

use crate::classfile::model::Label;

/// A class or interface: one of the core library, or of the case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Id {
    Object,
    String,
    Class,
    Cloneable,
    Serializable,
    Runnable,
    Throwable,
    Exception,
    RuntimeException,
    ArithmeticException,
    NullPointerException,
    Error,
    MethodHandle,
    MethodType,
    /// A position in [`Plan::classes`](super::Plan::classes).
    Own(u8),
}

impl Id {
    /// Throwable and its subclasses in the core library.
    pub const THROWABLES: &[Id] = &[
        Id::Throwable,
        Id::Exception,
        Id::RuntimeException,
        Id::ArithmeticException,
        Id::NullPointerException,
        Id::Error,
    ];

    /// The descriptor and superclass of a core class, or the position of one of the case.
    pub(super) fn core(self) -> Result<(&'static str, Id), usize> {
        Ok(match self {
            Id::Object => ("Ljava/lang/Object;", Id::Object),
            Id::String => ("Ljava/lang/String;", Id::Object),
            Id::Class => ("Ljava/lang/Class;", Id::Object),
            Id::Cloneable => ("Ljava/lang/Cloneable;", Id::Object),
            Id::Serializable => ("Ljava/io/Serializable;", Id::Object),
            Id::Runnable => ("Ljava/lang/Runnable;", Id::Object),
            Id::Throwable => ("Ljava/lang/Throwable;", Id::Object),
            Id::Exception => ("Ljava/lang/Exception;", Id::Throwable),
            Id::RuntimeException => ("Ljava/lang/RuntimeException;", Id::Exception),
            Id::ArithmeticException => ("Ljava/lang/ArithmeticException;", Id::RuntimeException),
            Id::NullPointerException => ("Ljava/lang/NullPointerException;", Id::RuntimeException),
            Id::Error => ("Ljava/lang/Error;", Id::Throwable),
            Id::MethodHandle => ("Ljava/lang/invoke/MethodHandle;", Id::Object),
            Id::MethodType => ("Ljava/lang/invoke/MethodType;", Id::Object),
            Id::Own(index) => return Err(index.into()),
        })
    }
}

/// What an array holds, below all its dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Primitive(u8),
    Object(Id),
}

/// A declared type, or a verification type (JVMS 4.10.1.2).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    /// By the letter of its descriptor.
    Primitive(u8),
    Object(Id),
    Array(u8, Element),
    Null,
    Top,
    /// The second local variable of a long or double.
    Half,
    UninitializedThis,
    /// What the `new` at this label made.
    Uninitialized(Label),
    ReturnAddress,
}

impl Ty {
    pub const INT: Ty = Ty::Primitive(b'I');
    pub const LONG: Ty = Ty::Primitive(b'J');
    pub const FLOAT: Ty = Ty::Primitive(b'F');
    pub const DOUBLE: Ty = Ty::Primitive(b'D');
    pub const OBJECT: Ty = Ty::Object(Id::Object);
    pub const STRING: Ty = Ty::Object(Id::String);
    pub const THROWABLE: Ty = Ty::Object(Id::Throwable);

    /// One type for each family of load, store and return instructions, in their opcodes' order.
    pub const KINDS: [Ty; 5] = [Ty::INT, Ty::LONG, Ty::FLOAT, Ty::DOUBLE, Ty::OBJECT];

    /// The type that a letter of an [`Effect`](crate::classfile::Effect) stands for. Where
    /// several will do, it is one of them.
    pub fn of_effect(letter: u8) -> Ty {
        match letter {
            b'N' => Ty::Null,
            b'O' | b'R' => Ty::OBJECT,
            b'T' => Ty::THROWABLE,
            b'a' | b'[' => Ty::OBJECT.array(),
            b'l' => Ty::LONG.array(),
            b'a'..=b'z' => Ty::Primitive(letter.to_ascii_uppercase()).array(),
            _ => Ty::Primitive(letter),
        }
    }

    /// Its position in [`Ty::KINDS`].
    pub fn kind(self) -> u8 {
        match self {
            Ty::LONG => 1,
            Ty::FLOAT => 2,
            Ty::DOUBLE => 3,
            Ty::Primitive(_) => 0,
            _ => 4,
        }
    }

    pub fn slots(self) -> u16 {
        if matches!(self, Ty::LONG | Ty::DOUBLE) { 2 } else { 1 }
    }

    /// The type that a value of this declared type has in a frame.
    pub fn in_frame(self) -> Ty {
        if self.kind() == 0 { Ty::INT } else { self }
    }

    /// Whether it is null or an initialized reference.
    pub fn is_reference(self) -> bool {
        matches!(self, Ty::Object(_) | Ty::Array(..) | Ty::Null)
    }

    pub fn is_uninitialized(self) -> bool {
        matches!(self, Ty::UninitializedThis | Ty::Uninitialized(_))
    }

    /// An array of this type, or of Object if there can be none.
    pub fn array(self) -> Ty {
        match self {
            Ty::Primitive(letter) => Ty::Array(1, Element::Primitive(letter)),
            Ty::Object(id) => Ty::Array(1, Element::Object(id)),
            Ty::Array(dimensions @ ..=254, element) => Ty::Array(dimensions + 1, element),
            _ => Ty::OBJECT.array(),
        }
    }

    /// The component type, if this is an array.
    pub fn component(self) -> Option<Ty> {
        match self {
            Ty::Array(1, Element::Primitive(letter)) => Some(Ty::Primitive(letter)),
            Ty::Array(1, Element::Object(id)) => Some(Ty::Object(id)),
            Ty::Array(dimensions, element) => Some(Ty::Array(dimensions - 1, element)),
            _ => None,
        }
    }
}

/// The letters of the primitive types, the simplest first.
pub const PRIMITIVES: &[u8] = b"IJFDBCSZ";
