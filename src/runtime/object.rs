//! Values and objects (JVMS 2.2 to 2.4).

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::ptr;

use super::class::{Class, Member};
use super::exec::{Position, Task};
use super::failure::Stop;
use super::library::Table;
use super::link::{Handle, Loader, MethodType};
use crate::classfile::Text;

/// What a variable or an operand stack entry holds. Verified code knows its type.
#[derive(Clone, Copy, Default)]
pub(super) enum Value<'w> {
    /// The default value of any type (2.3, 2.4), or the second half of a long or double.
    #[default]
    Unset,
    /// A primitive value or a return address. Zero is also null.
    Bits(i64),
    Object(&'w Object<'w>),
}

impl<'w> Value<'w> {
    pub const NULL: Value<'w> = Value::Bits(0);

    #[inline]
    pub fn get<T: Operand<'w>>(self) -> T {
        T::from_value(self)
    }

    #[inline]
    pub fn object(self) -> Option<&'w Object<'w>> {
        match self {
            Value::Object(object) => Some(object),
            _ => None,
        }
    }

    /// The value as a read gives it. A copy of a default value is not one.
    #[inline]
    pub fn copied(self) -> Value<'w> {
        if let Value::Unset = self { Value::Bits(0) } else { self }
    }

    /// Cuts an int down to a type that has fewer bits (6.5 putfield, bastore, ireturn).
    #[inline(always)]
    pub fn narrowed(self, descriptor: &[u8]) -> Value<'w> {
        let int: i32 = self.get();
        match descriptor {
            b"Z" => (int & 1).into(),
            b"B" => i32::from(int as i8).into(),
            b"C" => i32::from(int as u16).into(),
            b"S" => i32::from(int as i16).into(),
            _ => self,
        }
    }
}

/// A Rust type that stands for a computational type (2.11.1).
pub(super) trait Operand<'w>: Into<Value<'w>> {
    /// How many local variables or operand stack entries it takes.
    const SLOTS: usize = 1;

    fn from_value(value: Value<'w>) -> Self;
}

macro_rules! primitives {
    ($($type:ty: $slots:literal, $to_bits:expr, $from_bits:expr;)*) => {$(
        impl From<$type> for Value<'_> {
            #[inline]
            fn from(value: $type) -> Self {
                Value::Bits($to_bits(value))
            }
        }

        impl Operand<'_> for $type {
            const SLOTS: usize = $slots;

            #[inline]
            fn from_value(value: Value) -> $type {
                $from_bits(if let Value::Bits(bits) = value { bits } else { 0 })
            }
        }
    )*};
}

primitives! {
    bool: 1, i64::from, |bits| bits != 0;
    i32: 1, i64::from, |bits| bits as i32;
    i64: 2, i64::from, i64::from;
    f32: 1, |value: f32| value.to_bits().into(), |bits| f32::from_bits(bits as u32);
    f64: 2, |value: f64| value.to_bits() as i64, |bits| f64::from_bits(bits as u64);
}

impl<'w> Operand<'w> for Value<'w> {
    #[inline]
    fn from_value(value: Value<'w>) -> Value<'w> {
        value
    }
}

impl<'w> From<&'w Object<'w>> for Value<'w> {
    fn from(object: &'w Object<'w>) -> Value<'w> {
        Value::Object(object)
    }
}

impl<'w> From<Option<&'w Object<'w>>> for Value<'w> {
    fn from(reference: Option<&'w Object<'w>>) -> Value<'w> {
        reference.map_or(Value::NULL, Value::Object)
    }
}

/// A class instance or an array. Objects are equal only if they are the same.
pub(super) struct Object<'w> {
    pub class: &'w Class<'w>,
    /// The instance variables, the superclass's first, or the components.
    pub slots: Box<[Cell<Value<'w>>]>,
    /// Set when it is made, or by a constructor.
    pub payload: OnceCell<Payload<'w>>,
    /// The thread that owns the monitor, and its entry count.
    pub monitor: Cell<Option<(u8, u32)>>,
    /// Whether a thread other than the one that made it may be able to reach it.
    pub shared: Cell<bool>,
    /// Its identity hash code; 0 until it is asked for.
    pub hash: Cell<i32>,
}

/// What an instance of a core class stands for.
pub(super) enum Payload<'w> {
    String(Box<[u16]>),
    /// A Class, or the lookup class of a Lookup.
    Class(&'w Class<'w>),
    Loader(&'w Loader<'w>),
    MethodType(MethodType<'w>),
    Handle(Box<Handle<'w>>),
    /// A Field, Method, Constructor or RecordComponent.
    Member(Box<Member<'w>>),
    Task(Box<Task<'w>>),
    /// The frames of a stack trace.
    Positions(Box<[Position<'w>]>),
    /// The contents of a StringBuilder, or of another buffer of characters or bytes.
    Buffer(RefCell<Vec<u16>>),
    Sequence(Box<RefCell<VecDeque<Value<'w>>>>),
    Table(Box<RefCell<Table<'w>>>),
}

/// Declares the accessors of the payloads. An object that `new` made has none.
macro_rules! payloads {
    ($($name:ident: $variant:ident -> $type:ty;)*) => {$(
        pub fn $name(&self) -> Result<&$type, Stop> {
            match self.payload.get() {
                Some(Payload::$variant(payload)) => Ok(payload),
                _ => Err(Stop::unsupported(format_args!("this instance of {}", self.class.name))),
            }
        }
    )*};
}

impl<'w> Object<'w> {
    /// The value in a slot, for a variable that a case's threads cannot race for.
    #[inline]
    pub fn slot(&self, index: usize) -> Value<'w> {
        self.slots.get(index).map(Cell::get).unwrap_or_default()
    }

    /// Assigns such a variable.
    #[inline]
    pub fn set(&self, index: usize, value: Value<'w>) {
        self.slots.get(index).inspect(|slot| slot.set(value));
    }

    payloads! {
        units: String -> [u16];
        represented: Class -> &'w Class<'w>;
        loader: Loader -> &'w Loader<'w>;
        method_type: MethodType -> MethodType<'w>;
        handle: Handle -> Handle<'w>;
        member: Member -> Member<'w>;
        task: Task -> Task<'w>;
        positions: Positions -> [Position<'w>];
        buffer: Buffer -> RefCell<Vec<u16>>;
        sequence: Sequence -> RefCell<VecDeque<Value<'w>>>;
        table: Table -> RefCell<Table<'w>>;
    }

    /// The contents of a String, as a class file would hold them.
    pub fn text(&self) -> Result<Text, Stop> {
        Ok(Text::from_units(self.units()?.iter().copied()))
    }

    /// Gives a payload to an object that `new` made.
    pub fn adopt(&self, payload: Payload<'w>) {
        self.payload.get_or_init(|| payload);
    }

    /// Whether it is an instance of the core class with this name.
    pub fn is_a(&self, name: &str) -> bool {
        self.class.lineage().any(|class| class.name == *name)
    }
}

impl PartialEq for Object<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}
