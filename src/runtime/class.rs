//! Classes, interfaces, array classes and their members at run time.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;
use std::{fmt, iter, ptr};

use foldhash::{HashMap, HashSet};

use super::exec::{Routine, Site};
use super::failure::Stop;
use super::library::CoreClass;
use super::link::{Linkage, Loader};
use super::object::{Object, Value};
use crate::case::ClassId;
use crate::classfile::layout::{self, Location};
use crate::classfile::{ClassFile, Code, Cursor, Escaped, Text, descriptor, flags};
use crate::verify::{Declared, Definition, Derived};

/// Where a class comes from.
#[derive(Clone, Copy)]
pub(super) enum Kind<'w> {
    /// A class file.
    Derived(&'w Derived<'w>),
    /// The core library.
    Core(&'static CoreClass),
    /// An array class, with its component type.
    Array(&'w Class<'w>),
    /// A primitive type or void. Its name is its descriptor.
    Primitive,
}

/// The initialization state (5.5).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Uninitialized,
    /// This thread is initializing the class.
    InProgress(u8),
    Initialized,
    Erroneous,
}

/// A class, interface, array class or primitive type. Classes are equal only if they are the same.
pub(super) struct Class<'w> {
    pub name: Text,
    pub kind: Kind<'w>,
    pub flags: u16,
    /// The defining loader.
    pub loader: &'w Loader<'w>,
    pub superclass: Option<&'w Class<'w>>,
    /// The direct superinterfaces.
    pub interfaces: Vec<&'w Class<'w>>,
    /// Every superinterface, direct or not, once.
    pub all_interfaces: Vec<&'w Class<'w>>,
    /// The length of the longest chain of supertypes.
    pub height: usize,
    /// The array class with this component type.
    pub array: OnceCell<&'w Class<'w>>,
    pub linkage: Linkage<'w>,

    pub state: Cell<State>,
    /// Whether a handle that initializes it was invoked during its initialization.
    pub had_early_handle: Cell<bool>,
    /// The slot of the first declared field in an instance. Static fields leave theirs unused.
    pub first_slot: usize,
    /// The static fields, by their position among all the declared fields.
    pub statics: Box<[Cell<Value<'w>>]>,
    /// The results of the references whose resolution makes objects, or what they threw.
    pub constants: RefCell<HashMap<Site, Result<Value<'w>, &'w Object<'w>>>>,
    /// Its Class object.
    pub mirror: OnceCell<&'w Object<'w>>,
    /// Its methods, by their positions, once a program has called them.
    pub routines: OnceCell<Box<[OnceCell<Box<Routine<'w>>>]>>,
    /// Whether it was made for a lambda expression.
    pub hidden: Cell<bool>,
    finalizes: OnceCell<bool>,
}

impl<'w> Kind<'w> {
    fn derived(self) -> Option<&'w Derived<'w>> {
        match self {
            Kind::Derived(derived) => Some(derived),
            Kind::Core(core) => Some(&core.derived),
            Kind::Array(_) | Kind::Primitive => None,
        }
    }
}

impl<'w> Class<'w> {
    pub fn new(
        name: Text,
        kind: Kind<'w>,
        loader: &'w Loader<'w>,
        superclass: Option<&'w Class<'w>>,
        interfaces: Vec<&'w Class<'w>>,
    ) -> Class<'w> {
        let mut all_interfaces = superclass.map(|c| c.all_interfaces.clone()).unwrap_or_default();
        if !interfaces.is_empty() {
            let mut seen = HashSet::from_iter(all_interfaces.iter().map(|&it| ptr::from_ref(it)));
            let listed = interfaces.iter().flat_map(|it| it.all_interfaces.iter().chain([it]));
            all_interfaces.extend(listed.filter(|&&it| seen.insert(ptr::from_ref(it))));
        }
        let derived = kind.derived();
        let fields = derived.map_or(0, |derived| derived.file.fields.len());
        let initialized = match kind {
            Kind::Derived(_) => false,
            _ => derived.is_none_or(|it| it.definition.methods.get(b"<clinit>", b"()V").is_none()),
        };
        let heights = superclass.iter().chain(&interfaces).map(|class| class.height + 1);
        Class {
            name,
            kind,
            flags: derived.map_or(flags::PUBLIC | flags::ABSTRACT, |it| it.definition.flags),
            loader,
            superclass,
            height: heights.max().unwrap_or(0),
            interfaces,
            all_interfaces,
            array: OnceCell::new(),
            linkage: Linkage::default(),
            state: Cell::new(if initialized { State::Initialized } else { State::Uninitialized }),
            had_early_handle: Cell::default(),
            first_slot: superclass.map_or(0, Class::instance_slots),
            statics: vec![Cell::default(); fields].into(),
            constants: RefCell::default(),
            mirror: OnceCell::new(),
            routines: OnceCell::new(),
            hidden: Cell::default(),
            finalizes: OnceCell::new(),
        }
    }

    pub fn id(&self) -> ClassId {
        ClassId { name: self.name.clone(), loader: self.loader.id }
    }

    pub fn instance_slots(&self) -> usize {
        self.first_slot + self.statics.len()
    }

    pub fn is(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    pub fn is_interface(&self) -> bool {
        self.is(flags::INTERFACE)
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self.kind, Kind::Primitive)
    }

    /// Whether it comes from a class file of the case.
    pub fn is_derived(&self) -> bool {
        matches!(self.kind, Kind::Derived(_))
    }

    pub fn file(&self) -> Result<&'w ClassFile<'w>, Stop> {
        self.kind.derived().map(|derived| &derived.file).ok_or_else(Stop::unverified)
    }

    pub fn definition(&self) -> Option<&'w Arc<Definition>> {
        self.kind.derived().map(|derived| &derived.definition)
    }

    /// The major version of its class file.
    pub fn major(&self) -> u16 {
        self.kind.derived().map_or(0, |derived| derived.file.version.major)
    }

    /// The contents of an attribute of the class, if its version recognizes it (4.7).
    pub fn attribute(&self, kind: layout::Kind) -> Option<Cursor<'w>> {
        let (file, layout) = (&self.kind.derived()?.file, kind.layout());
        let found = file.find(file.attributes(), layout.name);
        found.filter(|_| layout.recognized(Location::Class, file.version.major))
    }

    /// The constant pool index with which an attribute of the class starts.
    pub fn attribute_index(&self, kind: layout::Kind) -> Option<u16> {
        self.attribute(kind)?.u2().ok()
    }

    /// For each bootstrap method, the index of its handle and those of its arguments (4.7.23).
    pub fn bootstrap_methods(&self) -> impl Iterator<Item = (u16, impl Iterator<Item = u16>)> {
        self.attribute(layout::Kind::BootstrapMethods).into_iter().flat_map(|mut table| {
            (0..table.u2().unwrap_or(0)).map_while(move |_| {
                Some((table.u2().ok()?, table.rows().ok()?.map(|[index]| index)))
            })
        })
    }

    /// The index of the constant that the field at this position is initialized to (4.7.2).
    pub fn constant_value(&self, position: usize) -> Option<u16> {
        let file = &self.kind.derived()?.file;
        let field = file.fields.get(position).filter(|field| field.flags & flags::STATIC != 0)?;
        file.find(file.attributes_of(field), "ConstantValue")?.u2().ok()
    }

    pub fn component(&self) -> Option<&'w Class<'w>> {
        match self.kind {
            Kind::Array(component) => Some(component),
            _ => None,
        }
    }

    /// The element type of an array class; otherwise the class itself.
    pub fn element(&'w self) -> &'w Class<'w> {
        iter::successors(self.component(), |class| class.component()).last().unwrap_or(self)
    }

    /// Its field descriptor if it is a primitive type, and nothing otherwise.
    pub fn primitive(&self) -> &[u8] {
        if self.is_primitive() { &self.name } else { b"" }
    }

    /// How many local variables a value of this type takes.
    pub fn slots(&self) -> usize {
        descriptor::slots(self.primitive())
    }

    /// The class itself, then its superclasses, nearest first.
    pub fn lineage(&'w self) -> impl Iterator<Item = &'w Class<'w>> + Clone {
        iter::successors(Some(self), |class| class.superclass)
    }

    /// The class itself, its superclasses, then all its superinterfaces.
    pub fn supertypes(&'w self) -> impl Iterator<Item = &'w Class<'w>> + Clone {
        self.lineage().chain(self.all_interfaces.iter().copied())
    }

    /// Whether it is the other class or a subclass of it.
    pub fn extends(&'w self, other: &Class<'w>) -> bool {
        self.lineage().any(|class| class == other)
    }

    /// Whether its instances are instances of the other (6.5 checkcast).
    #[inline]
    pub fn is_subtype_of(&'w self, other: &'w Class<'w>) -> bool {
        self == other || self.is_proper_subtype_of(other)
    }

    fn is_proper_subtype_of(&'w self, other: &'w Class<'w>) -> bool {
        let (mut source, mut target) = (self, other);
        while let (Some(from), Some(to)) = (source.component(), target.component()) {
            (source, target) = (from, to);
        }
        source.supertypes().any(|class| class == target)
    }

    /// Whether both are in the same run-time package (5.3).
    pub fn shares_package_with(&self, other: &Class<'w>) -> bool {
        self.loader == other.loader
            && descriptor::package(&self.name) == descriptor::package(&other.name)
    }

    /// Whether it overrides `Object.finalize` (JLS 12.6).
    pub fn has_finalizer(&'w self) -> bool {
        let overrides =
            |it: &'w Class<'w>| it.is_derived() && it.method(b"finalize", b"()V").is_some();
        *self.finalizes.get_or_init(|| self.lineage().any(overrides))
    }

    /// Whether it declares a method that is neither abstract nor static.
    pub fn has_instance_code(&'w self) -> bool {
        self.methods().any(|method| !method.is(flags::ABSTRACT | flags::STATIC))
    }

    /// A field that the class itself declares.
    pub fn field(&'w self, name: &[u8], descriptor: &[u8]) -> Option<Member<'w>> {
        Some(Member::new(self, self.kind.derived()?.definition.fields.get(name, descriptor)?))
    }

    /// A method that the class itself declares.
    pub fn method(&'w self, name: &[u8], descriptor: &[u8]) -> Option<Member<'w>> {
        Some(Member::new(self, self.kind.derived()?.definition.methods.get(name, descriptor)?))
    }

    /// The method at a position of its class file.
    pub fn method_at(&'w self, index: u16) -> Option<Member<'w>> {
        let file = self.file().ok()?;
        let method = file.methods.get(usize::from(index))?;
        self.method(file.utf8(method.name)?, file.utf8(method.descriptor)?)
    }

    /// The fields that the class itself declares, in no particular order.
    pub fn fields(&'w self) -> impl Iterator<Item = Member<'w>> {
        let declared = self.kind.derived().into_iter().flat_map(|it| it.definition.fields.iter());
        declared.map(move |field| Member::new(self, field))
    }

    /// The methods that the class itself declares, in no particular order.
    pub fn methods(&'w self) -> impl Iterator<Item = Member<'w>> {
        let declared = self.kind.derived().into_iter().flat_map(|it| it.definition.methods.iter());
        declared.map(move |method| Member::new(self, method))
    }
}

impl PartialEq for Class<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl fmt::Display for Class<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id().fmt(f)
    }
}

/// A field or method, with the class that declares it.
#[derive(Clone, Copy)]
pub(super) struct Member<'w> {
    pub class: &'w Class<'w>,
    /// Its position among the fields or methods of the class file.
    pub index: u16,
    pub flags: u16,
    pub name: &'w [u8],
    pub descriptor: &'w [u8],
}

impl<'w> Member<'w> {
    fn new(class: &'w Class<'w>, declared: Declared<'w>) -> Member<'w> {
        let Declared { index, flags, name, descriptor } = declared;
        Member { class, index, flags, name, descriptor }
    }

    /// Whether it has any of these flags.
    pub fn is(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    /// The code of a method that has some.
    pub fn code(&self) -> Option<Code<'w>> {
        let file = self.class.file().ok()?;
        file.code(file.methods.get(usize::from(self.index))?)
    }

    /// The contents of one of its attributes.
    pub fn attribute(&self, name: &str) -> Option<Cursor<'w>> {
        let file = self.class.file().ok()?;
        let all = if self.is_field() { &file.fields } else { &file.methods };
        file.find(file.attributes_of(all.get(usize::from(self.index))?), name)
    }

    pub fn is_field(&self) -> bool {
        !self.descriptor.starts_with(b"(")
    }

    pub fn is_constructor(&self) -> bool {
        self.name == b"<init>"
    }

    /// Whether it is an instance method that is neither an initializer nor private.
    pub fn is_virtual(&self) -> bool {
        !self.is(flags::STATIC | flags::PRIVATE) && !self.name.starts_with(b"<")
    }

    /// Whether it is a signature polymorphic method (2.9.3).
    pub fn is_polymorphic(&self) -> bool {
        self.is(flags::NATIVE) && self.is(flags::VARARGS) && !self.class.is_derived()
    }

    /// Whether it is the `clone` of an array class, which is public (JLS 10.7).
    pub fn is_array_clone(&self, named: &Class) -> bool {
        named.component().is_some() && self.name == b"clone"
    }

    /// The method with the same name and descriptor that a class declares.
    pub fn namesake_in(&self, class: &'w Class<'w>) -> Option<Member<'w>> {
        class.method(self.name, self.descriptor)
    }
}

impl fmt::Display for Member<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Signature(self.class, self.name, self.descriptor).fmt(f)
    }
}

/// Displays a class with the name and descriptor of a member that it may or may not have.
pub(super) struct Signature<'a, 'w>(pub &'a Class<'w>, pub &'a [u8], pub &'a [u8]);

impl fmt::Display for Signature<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Signature(class, name, descriptor) = *self;
        let colon = if descriptor.starts_with(b"(") { "" } else { ":" };
        write!(f, "{}.{}{colon}{}", class.name, Escaped(name), Escaped(descriptor))
    }
}
