//! What the code of a world does.

use super::reference::{Kind, Name, Reference, Signature, array_of, class_name};
use crate::classfile::model::{Const, Insn, RawEntry};
use crate::classfile::{Op, Tag, Text};

pub const THROWABLE: Name = "java/lang/Throwable";

/// A statement.
#[derive(Clone, Debug)]
pub enum Action {
    /// Logs the current method's name and arguments.
    Announce,
    /// Evaluates an expression, and logs its value if it has one.
    Log(Expr),
    /// Puts an object in a slot of the probe.
    Keep(Expr, usize),
    Throw(Expr),
    /// Runs an action under a handler for each of these classes, which logs what it caught. Where
    /// there are several, it first logs its position.
    Try(Box<Action>, Vec<Name>),
    /// Evaluates expressions, as [`Action::Log`] does, with an object as [`Expr::It`].
    With(Expr, Vec<Expr>),
    Pause,
}

impl Action {
    pub fn throw(class: Name) -> Action {
        Action::Throw(Expr::new(class))
    }

    /// The action, logging whatever it throws.
    pub fn guarded(self) -> Action {
        Action::Try(Box::new(self), vec![THROWABLE])
    }

    pub fn may_throw(&self) -> bool {
        match self {
            Action::Announce | Action::Pause => false,
            Action::Try(_, classes) => !classes.contains(&THROWABLE),
            _ => true,
        }
    }
}

/// An expression. It has a field descriptor as its type, or `V`.
#[derive(Clone, Debug)]
pub enum Expr {
    Null,
    This,
    /// The parameter at this position.
    Argument(usize),
    /// The object of the enclosing [`Action::With`].
    It,
    /// The object in a slot of the probe.
    Slot(usize),
    Constant(Const),
    /// One instruction, its operands, and the type of its result.
    Apply(Insn, Vec<Expr>, Text),
    /// A use of a member, and its operands. Where they run out, zero or null stands in.
    Use(Reference, Route, Vec<Expr>),
    /// `new` alone: the object is dropped unconstructed.
    Allocate(Name),
    /// `Class.newInstance` on a Class that is meant to have this name.
    Instantiate(Name, Box<Expr>),
    /// `ldc` of a dynamic constant or, with a method descriptor, `invokedynamic` and its operands.
    Dynamic(Box<Dynamic>, Vec<Expr>),
}

/// How a member is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Instruction,
    /// `invoke` on a method handle constant.
    Invoke,
    /// `invokeExact` on one.
    InvokeExact,
}

/// A dynamically-computed constant or call site (5.4.3.6).
#[derive(Clone, Debug, PartialEq)]
pub struct Dynamic {
    pub bootstrap: Reference,
    pub arguments: Vec<StaticArgument>,
    pub signature: Signature,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StaticArgument {
    Constant(Const),
    Dynamic(Dynamic),
    /// The constant that the instruction names, which makes a cycle.
    Outermost,
}

/// A constant of a type, told from others by a small number.
pub fn literal(descriptor: &[u8], number: i32) -> Option<Const> {
    Some(match descriptor {
        b"Z" => Const::Integer(number & 1),
        b"B" | b"C" | b"S" | b"I" => Const::Integer(number),
        b"J" => Const::Long(i64::from(number) << 32 | 1),
        b"F" => Const::Float((number as f32 + 0.5).to_bits()),
        b"D" => Const::Double((f64::from(number) + 0.25).to_bits()),
        b"Ljava/lang/String;" => Const::string(&[b's', b'0' + (number % 10) as u8][..]),
        _ => return None,
    })
}

impl Expr {
    pub fn int(value: i32) -> Expr {
        Expr::Constant(Const::Integer(value))
    }

    /// A [`literal`], or null if the type has none.
    pub fn literal(descriptor: &[u8], number: i32) -> Expr {
        literal(descriptor, number).map_or(Expr::Null, Expr::Constant)
    }

    /// The Class of the reference type with this descriptor.
    pub fn class(descriptor: &[u8]) -> Expr {
        Expr::Constant(Const::class(class_name(descriptor)))
    }

    /// A new instance, made by the constructor without parameters.
    pub fn new(class: Name) -> Expr {
        Reference::new(Kind::NewInvokeSpecial, class, Signature::CONSTRUCTOR).on([])
    }

    /// An instruction that names no constant.
    pub fn op(op: Op, operands: impl Into<Vec<Expr>>, result: &[u8]) -> Expr {
        Expr::Apply(Insn::Op(op), operands.into(), result.into())
    }

    /// An array of a class, with this expression as its length.
    pub fn new_array(self, component: Name) -> Expr {
        let insn = Insn::Const(Op::Anewarray, Const::Class(Text::literal(component)));
        Expr::Apply(insn, vec![self], array_of(component, 1))
    }

    /// The same through a second entry of the pool, which is resolved on its own.
    pub fn new_array_by_duplicate(self, component: Name) -> Expr {
        let entry = RawEntry { tag: Tag::Class as u8, operands: vec![Const::utf8(component)] };
        let insn = Insn::Const(Op::Anewarray, Const::Raw(entry.into()));
        Expr::Apply(insn, vec![self], array_of(component, 1))
    }

    /// `multianewarray` with a length for each dimension.
    pub fn new_arrays(element: Name, lengths: &[i32]) -> Expr {
        let array = array_of(element, lengths.len());
        let insn = Insn::ConstWith(Op::Multianewarray, Const::class(&array), lengths.len() as u16);
        Expr::Apply(insn, lengths.iter().copied().map(Expr::int).collect(), array)
    }

    pub fn cast(self, descriptor: &[u8]) -> Expr {
        let insn = Insn::Const(Op::Checkcast, Const::class(class_name(descriptor)));
        Expr::Apply(insn, vec![self], descriptor.into())
    }

    pub fn instance_of(self, descriptor: &[u8]) -> Expr {
        let insn = Insn::Const(Op::Instanceof, Const::class(class_name(descriptor)));
        Expr::Apply(insn, vec![self], Text::literal("Z"))
    }

    /// Stores the object in a new array of a class.
    pub fn store_in_array(self, component: Name) -> Expr {
        Expr::op(Op::Aastore, [Expr::int(1).new_array(component), Expr::int(0), self], b"V")
    }

    pub fn log(self) -> Action {
        Action::Log(self)
    }
}

impl Reference {
    /// The instruction that uses the member, with these operands.
    pub fn on(self, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr::Use(self, Route::Instruction, operands.into())
    }
}

impl Dynamic {
    pub fn on(self, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr::Dynamic(Box::new(self), operands.into())
    }
}
