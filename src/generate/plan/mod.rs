//! The declarations of a small hierarchy, made before any of its code.
//!
//! A class refers only to itself and to earlier classes. So the last one, the *subject*, can be
//! damaged without harm to the others.

mod declare;
mod names;
mod swarm;
mod types;

use std::borrow::Cow;

pub use declare::{Host, Order, Sort, field_flags, method_flags};
pub use swarm::{Era, Flavor, Swarm};
pub use types::{Element, Id, PRIMITIVES, Ty};

use super::Choices;
use crate::classfile::model::Const;
use crate::classfile::{Tag, Text, descriptor, flags};

pub const INIT: Text = Text::literal("<init>");
pub const CLINIT: Text = Text::literal("<clinit>");
/// The static method of the subject that the case calls.
pub const ENTRY: Text = Text::literal("test");
/// The descriptor of a method with no parameters and no result.
pub const VOID: Text = Text::literal("()V");

pub struct Class {
    pub name: Text,
    pub era: Era,
    pub flags: u16,
    pub superclass: Id,
    pub interfaces: Vec<Id>,
}

pub struct Field {
    pub owner: Id,
    pub flags: u16,
    pub name: Text,
    pub ty: Ty,
}

#[derive(Clone)]
pub struct Method {
    pub owner: Id,
    pub flags: u16,
    pub name: Text,
    pub parameters: Cow<'static, [Ty]>,
    pub result: Option<Ty>,
    pub descriptor: Text,
    /// Code calls only methods of a lower rank, so it ends. An overriding method has the rank of
    /// the method that it overrides.
    pub rank: usize,
}

impl Method {
    /// Whether it has any of these flags.
    pub fn is(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    pub fn is_constructor(&self) -> bool {
        self.name == *"<init>"
    }

    pub fn is_initializer(&self) -> bool {
        self.name == *"<clinit>"
    }

    /// An initializer has none, whatever its flags say (4.6).
    pub fn has_receiver(&self) -> bool {
        !self.is(flags::STATIC) && !self.is_initializer()
    }

    /// Whether an instruction can name it, constructors aside, and find code to run.
    pub fn is_callable(&self) -> bool {
        !self.is_constructor() && !self.is_initializer() && !self.is(flags::NATIVE)
    }
}

pub struct Plan {
    pub swarm: Swarm,
    pub classes: Vec<Class>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    /// The position in `methods` of the one that takes a planted defect.
    pub host: usize,
}

impl Plan {
    pub fn subject(&self) -> Id {
        Id::Own(self.classes.len() as u8 - 1)
    }

    /// The declaration of a class of the case.
    pub fn own(&self, id: Id) -> Option<&Class> {
        self.classes.get(id.core().err()?)
    }

    /// The classes of the case that `user` may name.
    pub fn visible(user: Id) -> impl Iterator<Item = Id> + Clone {
        (0..user.core().err().map_or(0, |index| index as u8 + 1)).map(Id::Own)
    }

    pub fn name(&self, id: Id) -> Text {
        match id.core() {
            Ok((descriptor, _)) => Text::literal(&descriptor[1..descriptor.len() - 1]),
            Err(index) => self.classes[index].name.clone(),
        }
    }

    /// The direct superclass. Object stands for its own.
    pub fn superclass(&self, id: Id) -> Id {
        id.core().map_or_else(|index| self.classes[index].superclass, |(_, superclass)| superclass)
    }

    pub fn is_interface(&self, id: Id) -> bool {
        matches!(id, Id::Cloneable | Id::Serializable | Id::Runnable)
            || self.own(id).is_some_and(|class| class.flags & flags::INTERFACE != 0)
    }

    pub fn same_package(&self, one: Id, other: Id) -> bool {
        descriptor::package(&self.name(one)) == descriptor::package(&self.name(other))
    }

    /// Whether `from` is `to`, extends it or implements it.
    pub fn inherits(&self, from: Id, to: Id) -> bool {
        let interfaces = match from {
            Id::Object => return to == Id::Object,
            Id::String | Id::Class | Id::Throwable | Id::MethodType => &[Id::Serializable][..],
            _ => self.own(from).map_or(&[][..], |class| &class.interfaces),
        };
        from == to
            || self.inherits(self.superclass(from), to)
            || interfaces.iter().any(|&interface| self.inherits(interface, to))
    }

    /// Whether every value of type `from` is one of type `to`.
    pub fn is_subtype(&self, from: Ty, to: Ty) -> bool {
        widens(from, to, &|from, to| self.inherits(from, to))
    }

    /// Whether verification takes `from` for `to`: it takes any class for an interface (4.10.1.2).
    pub fn is_assignable(&self, from: Ty, to: Ty) -> bool {
        widens(from, to, &|from, to| self.is_interface(to) || self.inherits(from, to))
    }

    pub fn descriptor(&self, ty: Ty) -> Text {
        match ty {
            Ty::Primitive(letter) => Text::from(&[letter][..]),
            Ty::Object(id) => match id.core() {
                Ok((descriptor, _)) => Text::literal(descriptor),
                Err(index) => Text::concat(&[b"L", &self.classes[index].name, b";"]),
            },
            Ty::Array(dimensions, element) => {
                let element = self.descriptor(Ty::Array(1, element).component().unwrap_or(ty));
                Text::concat(&[&[b'['; 255][..dimensions.into()], &element])
            }
            _ => self.descriptor(Ty::OBJECT),
        }
    }

    pub fn method_descriptor(&self, parameters: &[Ty], result: Option<Ty>) -> Text {
        if parameters.is_empty() && result.is_none() {
            return VOID;
        }
        let mut bytes = Vec::with_capacity(64);
        bytes.push(b'(');
        parameters.iter().for_each(|&ty| bytes.extend_from_slice(&self.descriptor(ty)));
        bytes.push(b')');
        bytes.extend_from_slice(&result.map_or(Text::literal("V"), |ty| self.descriptor(ty)));
        Text::from(&bytes[..])
    }

    /// The Class constant for a class or array type.
    pub fn constant(&self, ty: Ty) -> Const {
        match ty {
            Ty::Object(id) => Const::Class(self.name(id)),
            _ => Const::Class(self.descriptor(ty)),
        }
    }

    /// A reference to a method through `class`.
    pub fn method_ref(&self, class: Id, name: impl Into<Text>, descriptor: &Text) -> Const {
        let tag = if self.is_interface(class) { Tag::InterfaceMethodref } else { Tag::Methodref };
        Const::member(tag, self.name(class), name, descriptor)
    }

    /// A reference to a field through `class`.
    pub fn field_ref(&self, class: Id, name: impl Into<Text>, ty: Ty) -> Const {
        Const::member(Tag::Fieldref, self.name(class), name, self.descriptor(ty))
    }

    /// Any class or interface that `user` may name.
    pub fn any_class(&self, choices: &mut Choices, user: Id) -> Id {
        use Id::{Cloneable, Object, Runnable, RuntimeException, Serializable, String, Throwable};
        let core = [Object, String, Serializable, Throwable, RuntimeException, Cloneable, Runnable];
        let own = choices.chance(1, 2).then(|| choices.choose(Plan::visible(user))).flatten();
        own.unwrap_or_else(|| *choices.pick(&core))
    }

    /// Any class or array type that `user` may name.
    pub fn any_reference(&self, choices: &mut Choices, user: Id) -> Ty {
        if !self.swarm.sometimes(Flavor::Arrays, 2, choices) {
            return Ty::Object(self.any_class(choices, user));
        }
        self.any_array(choices, user)
    }

    /// Any array type that `user` may name.
    pub fn any_array(&self, choices: &mut Choices, user: Id) -> Ty {
        let element = match choices.chance(1, 3) {
            false => Element::Primitive(*choices.pick(PRIMITIVES)),
            true => Element::Object(self.any_class(choices, user)),
        };
        Ty::Array(1 + choices.weighted(&[6, 2, 1]) as u8, element)
    }

    /// Any type that `user` may declare.
    pub fn any_type(&self, choices: &mut Choices, user: Id) -> Ty {
        match choices.weighted(&[4, 2, 2, 2, 1, 1, 1, 1, 8]) {
            8 => self.any_reference(choices, user),
            at => Ty::Primitive(PRIMITIVES[at]),
        }
    }
}

fn widens(from: Ty, to: Ty, classes: &dyn Fn(Id, Id) -> bool) -> bool {
    match (from, to) {
        _ if from == to => true,
        (Ty::Null, _) => to.is_reference(),
        (Ty::Object(from), Ty::Object(to)) => classes(from, to),
        (Ty::Array(..), Ty::Object(to)) => {
            matches!(to, Id::Object | Id::Cloneable | Id::Serializable)
        }
        _ => from.component().zip(to.component()).is_some_and(|(a, b)| widens(a, b, classes)),
    }
}
