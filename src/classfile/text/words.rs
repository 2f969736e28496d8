//! The vocabulary and the limits that the parser and the printer share.

use crate::classfile::flags::*;
use crate::classfile::model::{Const, Insn, Type};
use crate::classfile::{Op, Operands, Tag, Text};

/// How deep blocks and constants may nest.
pub const MAX_DEPTH: usize = 200;

/// How many bytes of text the `* N` repetitions of one file may stand for.
pub const MAX_REPEATED: usize = 4 << 20;

/// Keywords, each with what it stands for.
pub type Table<T> = &'static [(&'static str, T)];

/// The keyword for a value.
pub fn spelling<T: PartialEq>(table: &[(&'static str, T)], value: &T) -> Option<&'static str> {
    table.iter().find(|(_, other)| other == value).map(|&(word, _)| word)
}

/// Keywords are written all in one case, which leaves `Super` and `Top` free to name classes.
pub fn in_one_case(word: &[u8]) -> bool {
    !word.iter().any(u8::is_ascii_uppercase) || !word.iter().any(u8::is_ascii_lowercase)
}

pub const CLASS_FLAGS: Table<u16> = &[
    ("public", PUBLIC),
    ("final", FINAL),
    ("super", SUPER),
    ("abstract", ABSTRACT),
    ("synthetic", SYNTHETIC),
    ("annotation", ANNOTATION),
    ("interface", INTERFACE),
    ("enum", ENUM),
    ("module", MODULE),
];

pub const FIELD_FLAGS: Table<u16> = &[
    ("public", PUBLIC),
    ("private", PRIVATE),
    ("protected", PROTECTED),
    ("static", STATIC),
    ("final", FINAL),
    ("volatile", VOLATILE),
    ("transient", TRANSIENT),
    ("synthetic", SYNTHETIC),
    ("enum", ENUM),
];

pub const METHOD_FLAGS: Table<u16> = &[
    ("public", PUBLIC),
    ("private", PRIVATE),
    ("protected", PROTECTED),
    ("static", STATIC),
    ("final", FINAL),
    ("synchronized", SYNCHRONIZED),
    ("bridge", BRIDGE),
    ("varargs", VARARGS),
    ("native", NATIVE),
    ("abstract", ABSTRACT),
    ("strict", STRICT),
    ("synthetic", SYNTHETIC),
];

/// None of these is also a flag, since a constant may follow flags.
pub const TAGS: Table<Tag> = &[
    ("utf8", Tag::Utf8),
    ("int", Tag::Integer),
    ("float", Tag::Float),
    ("long", Tag::Long),
    ("double", Tag::Double),
    ("class", Tag::Class),
    ("string", Tag::String),
    ("fieldref", Tag::Fieldref),
    ("methodref", Tag::Methodref),
    ("interfacemethodref", Tag::InterfaceMethodref),
    ("nameandtype", Tag::NameAndType),
    ("methodhandle", Tag::MethodHandle),
    ("methodtype", Tag::MethodType),
    ("dynamic", Tag::Dynamic),
    ("invokedynamic", Tag::InvokeDynamic),
    ("modulename", Tag::Module),
    ("packagename", Tag::Package),
];

/// Table 5.4.3.5-A
pub const REFERENCE_KINDS: Table<u8> = &[
    ("getfield", 1),
    ("getstatic", 2),
    ("putfield", 3),
    ("putstatic", 4),
    ("invokevirtual", 5),
    ("invokestatic", 6),
    ("invokespecial", 7),
    ("newinvokespecial", 8),
    ("invokeinterface", 9),
];

/// Table 6.5.newarray-A
pub const ARRAY_TYPES: Table<i16> = &[
    ("boolean", 4),
    ("char", 5),
    ("float", 6),
    ("double", 7),
    ("byte", 8),
    ("short", 9),
    ("int", 10),
    ("long", 11),
];

pub const SIMPLE_TYPES: Table<Type> = &[
    ("top", Type::Top),
    ("int", Type::Integer),
    ("float", Type::Float),
    ("long", Type::Long),
    ("double", Type::Double),
    ("null", Type::Null),
];

/// What a constant without a keyword means, which depends on where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Context {
    /// A bare name.
    pub bare: Tag,
    /// A name in quotes.
    pub quoted: Tag,
    /// `A.f()V`
    pub method: Tag,
}

impl Context {
    pub const CLASS: Context = Context::naming(Tag::Class, Tag::Class);
    pub const NAME: Context = Context::naming(Tag::Utf8, Tag::Utf8);
    pub const ITEM: Context = Context::naming(Tag::Class, Tag::Utf8);
    const LOADABLE: Context = Context::naming(Tag::Class, Tag::String);
    const INTERFACE: Context = Context { method: Tag::InterfaceMethodref, ..Context::CLASS };

    const fn naming(bare: Tag, quoted: Tag) -> Context {
        Context { bare, quoted, method: Tag::Methodref }
    }

    pub fn of_operand(op: Op) -> Context {
        match op {
            Op::Ldc | Op::LdcW | Op::Ldc2W => Context::LOADABLE,
            Op::Invokeinterface => Context::INTERFACE,
            _ => Context::CLASS,
        }
    }

    pub fn of_reference_kind(kind: u8) -> Context {
        if kind == 9 { Context::INTERFACE } else { Context::CLASS }
    }
}

/// The kind and the text of a constant that is nothing but a text.
pub fn named(constant: &Const) -> Option<(Tag, &[u8])> {
    Some(match constant {
        Const::Utf8(text) => (Tag::Utf8, text),
        Const::Class(text) => (Tag::Class, text),
        Const::String(text) => (Tag::String, text),
        Const::MethodType(text) => (Tag::MethodType, text),
        Const::Module(text) => (Tag::Module, text),
        Const::Package(text) => (Tag::Package, text),
        _ => return None,
    })
}

/// The inverse of [`named`].
pub fn with_name(tag: Tag, text: Text) -> Const {
    match tag {
        Tag::Class => Const::Class(text),
        Tag::String => Const::String(text),
        Tag::MethodType => Const::MethodType(text),
        Tag::Module => Const::Module(text),
        Tag::Package => Const::Package(text),
        _ => Const::Utf8(text),
    }
}

/// How many indexes an entry of the pool takes.
pub fn width(constant: &Const) -> usize {
    if matches!(constant, Const::Long(_) | Const::Double(_)) { 2 } else { 1 }
}

/// The operands with which an instruction is spelled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Bare,
    Local,
    Increment,
    Immediate,
    Constant,
    Jump,
    Switch,
}

/// Prefixes that give an opcode operands that are not its own.
pub const FORMS: Table<Form> =
    &[("bare", Form::Bare), ("local", Form::Local), ("jump", Form::Jump), ("switch", Form::Switch)];

impl Form {
    /// The form that an opcode calls for.
    pub fn of(op: Op) -> Form {
        use Operands::*;
        match op.operands() {
            None | Implicit(_) | Wide => Form::Bare,
            Local => Form::Local,
            Increment => Form::Increment,
            Byte | Short | ArrayType => Form::Immediate,
            NarrowConstant | Constant | Interface | Dynamic | Dimensions => Form::Constant,
            Branch | WideBranch => Form::Jump,
            TableSwitch | LookupSwitch => Form::Switch,
        }
    }

    /// The opcode of an instruction, and the form that it has.
    pub fn used(insn: &Insn) -> Option<(Op, Form)> {
        Some(match *insn {
            Insn::Op(op) => (op, Form::Bare),
            Insn::Local { op, .. } => (op, Form::Local),
            Insn::Iinc { .. } => (Op::Iinc, Form::Increment),
            Insn::Immediate(op, _) => (op, Form::Immediate),
            Insn::Const(op, _) | Insn::ConstWith(op, ..) => (op, Form::Constant),
            Insn::Jump(op, _) => (op, Form::Jump),
            Insn::Switch(op, _) => (op, Form::Switch),
            Insn::Label(_) | Insn::Frame(_) | Insn::Bytes(_) => return None,
        })
    }
}
