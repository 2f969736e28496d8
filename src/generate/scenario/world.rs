//! Loaders, the types that they can find, and steps; and what can be told of them without running.

use std::ops::{Index, IndexMut};

use super::action::{Action, Expr};
use super::library::{CLONE, OBJECT};
use super::reference::{Kind, Name, Reference, Signature};
use crate::case::{Call, Loader, LoaderId, Request, Step};
use crate::classfile::model::Const;
use crate::classfile::{Text, descriptor, flags};

/// The names of the methods that steps call.
const ENTRY_POINTS: [&str; 12] = [
    "run", "run2", "run3", "run4", "run5", "run6", "run7", "run8", "run9", "run10", "run11",
    "run12",
];

/// The most methods that steps can call in one type.
pub const MAX_ENTRY_POINTS: usize = ENTRY_POINTS.len();

/// A field or method.
#[derive(Clone, Debug)]
pub struct Member {
    pub flags: u16,
    pub signature: Signature,
    /// A field's ConstantValue.
    pub constant: Option<Const>,
    /// What a method does. A constructor first calls that of its superclass.
    pub body: Vec<Action>,
    /// What it then returns; zero or null if there is nothing here.
    pub result: Option<Expr>,
}

impl Member {
    /// A field, or a method that logs who it is.
    pub fn new(flags: u16, signature: Signature) -> Member {
        let body = if signature.is_method() { vec![Action::Announce] } else { Vec::new() };
        Member { flags, signature, constant: None, body, result: None }
    }

    pub fn is(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }
}

/// A class or interface: one class file.
#[derive(Clone, Debug)]
pub struct Type {
    pub name: Name,
    /// The loaders that have the file; at least one.
    pub loaders: Vec<LoaderId>,
    pub late: bool,
    /// The lowest version that it gets. Its contents may need a higher one.
    pub major: u16,
    /// Whether it keeps a version too low for its nest or seal, which are then ignored.
    pub outdated: bool,
    /// Whether its file claims to be another class.
    pub misnamed: bool,
    pub flags: u16,
    pub superclass: Name,
    pub interfaces: Vec<Name>,
    pub nest: Nest,
    /// The permitted subclasses, if it is sealed.
    pub permitted: Option<Vec<Name>>,
    pub members: Vec<Member>,
    /// What its initializer does between reporting its beginning and its end.
    pub initializer: Option<Vec<Action>>,
    /// Whether it gets a plain constructor if it declares none and one is needed.
    pub default_constructor: bool,
}

/// What a type says of its nest.
#[derive(Clone, Debug, PartialEq)]
pub enum Nest {
    Alone,
    HostOf(Vec<Name>),
    MemberOf(Name),
}

impl Type {
    /// A public class with nothing in it.
    pub fn class(name: Name, loader: LoaderId, major: u16) -> Type {
        Type {
            name,
            loaders: vec![loader],
            late: false,
            major,
            outdated: false,
            misnamed: false,
            flags: flags::PUBLIC | flags::SUPER,
            superclass: OBJECT,
            interfaces: Vec::new(),
            nest: Nest::Alone,
            permitted: None,
            members: Vec::new(),
            initializer: None,
            default_constructor: true,
        }
    }

    /// A public interface with nothing in it.
    pub fn interface(name: Name, loader: LoaderId, major: u16) -> Type {
        let flags = flags::PUBLIC | flags::INTERFACE | flags::ABSTRACT;
        Type { flags, default_constructor: false, ..Type::class(name, loader, major) }
    }

    pub fn is(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    pub fn is_interface(&self) -> bool {
        self.is(flags::INTERFACE)
    }

    pub fn is_concrete(&self) -> bool {
        !self.is(flags::ABSTRACT)
    }

    pub fn loader(&self) -> LoaderId {
        self.loaders[0]
    }

    pub fn package(&self) -> &'static [u8] {
        descriptor::package(self.name.as_bytes())
    }

    /// Whether the two are in one run-time package, whichever loaders define them.
    pub fn shares_package(&self, other: &Type) -> bool {
        self.loaders.len() == 1
            && self.loaders == other.loaders
            && self.package() == other.package()
    }

    pub fn supertypes(&self) -> impl Iterator<Item = Name> {
        [self.superclass].into_iter().chain(self.interfaces.iter().copied())
    }

    pub fn member(&self, signature: &Signature) -> Option<&Member> {
        self.members.iter().find(|member| member.signature == *signature)
    }

    /// A reference that names this type, with the tag that suits it.
    pub fn reference(&self, kind: Kind, signature: Signature) -> Reference {
        Reference { kind, class: self.name, signature, interface: self.is_interface() }
    }
}

/// A type's position in [`World::types`].
pub type Id = usize;

/// A set of the types of a world, which has at most [`Set::CAPACITY`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Set(u32);

impl Set {
    pub const CAPACITY: usize = u32::BITS as usize;

    pub fn contains(self, id: Id) -> bool {
        self.0 >> id & 1 == 1
    }

    fn insert(&mut self, id: Id) {
        self.0 |= 1 << id;
    }
}

/// A case before it has class files.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub loaders: Vec<Loader>,
    pub types: Vec<Type>,
    pub steps: Vec<Step>,
}

impl Index<Id> for World {
    type Output = Type;

    fn index(&self, id: Id) -> &Type {
        &self.types[id]
    }
}

impl IndexMut<Id> for World {
    fn index_mut(&mut self, id: Id) -> &mut Type {
        &mut self.types[id]
    }
}

pub fn request(loader: LoaderId, name: Name) -> Request {
    Request { loader, name: Text::literal(name) }
}

impl World {
    pub fn add(&mut self, added: Type) -> Id {
        self.types.push(added);
        self.types.len() - 1
    }

    pub fn add_loader(&mut self, loader: Loader) -> LoaderId {
        self.loaders.push(loader);
        LoaderId::user(self.loaders.len() - 1)
    }

    /// Asks a type's own loader for it.
    pub fn request(&self, id: Id) -> Request {
        request(self[id].loader(), self[id].name)
    }

    /// Gives a type a method that does these things, and returns the call of it.
    pub fn entry_point(&mut self, id: Id, body: Vec<Action>) -> Call {
        let members = self[id].members.iter();
        let name = ENTRY_POINTS[members.filter(|m| m.signature.name.starts_with("run")).count()];
        let method = Member::new(flags::PUBLIC | flags::STATIC, Signature::new(name, "()V"));
        self[id].members.push(Member { body, ..method });
        Call { class: self.request(id), method: Text::literal(name) }
    }

    /// Every type with a name.
    pub fn named(&self, name: &[u8]) -> impl Iterator<Item = (Id, &Type)> {
        self.types.iter().enumerate().filter(move |(_, each)| each.name.as_bytes() == name)
    }

    /// Whether more than one loader has a file of this name.
    pub fn is_split(&self, name: &[u8]) -> bool {
        self.named(name).map(|(_, each)| each.loaders.len()).sum::<usize>() > 1
    }

    /// Whether asking a loader for a type's name can lead to one that has its file.
    pub fn finds(&self, loader: LoaderId, wanted: &Type) -> bool {
        let user = |id: LoaderId| self.loaders.get(id.user_index()?);
        let mut asked = loader;
        // Imports are drawn so that this ends.
        loop {
            let imports = user(asked).map_or(&[][..], |loader| &loader.imports);
            if let Some((_, exporter)) = imports.iter().find(|(p, _)| **p == *wanted.package()) {
                asked = *exporter;
            }
            match user(asked) {
                _ if wanted.loaders.contains(&asked) => return true,
                Some(loader) => asked = loader.parent,
                None => return false,
            }
        }
    }

    /// Whether a type's code finds some class of this name from the start.
    pub fn sees(&self, from: &Type, name: &[u8]) -> bool {
        let found = |loader| self.named(name).any(|(_, t)| !t.late && self.finds(loader, t));
        from.loaders.iter().copied().all(found)
    }

    /// A type, and every type that may turn out to be one of its supertypes.
    pub fn lineage(&self, id: Id) -> Set {
        let mut set = Set::default();
        self.extend_lineage(id, &mut set);
        set
    }

    fn extend_lineage(&self, id: Id, set: &mut Set) {
        if !set.contains(id) {
            set.insert(id);
            for name in self[id].supertypes().filter(|&name| name != OBJECT) {
                self.named(name.as_bytes()).for_each(|(id, _)| self.extend_lineage(id, set));
            }
        }
    }

    /// The type that a name denotes for every loader that can load it.
    fn unique(&self, name: &[u8]) -> Option<&Type> {
        // A renewed loader can import from one that still delegates to its predecessor.
        let doubled = self.loaders.iter().any(|loader| !loader.imports.is_empty())
            && self.steps.iter().any(|step| matches!(step, Step::Renew(_)));
        let (_, found) = self.named(name).next()?;
        (!doubled && !self.is_split(name)).then_some(found)
    }

    /// Whether, in the code of `current`, one name is sure to denote a subclass of the other.
    pub fn is_surely_subclass(&self, current: &Type, name: &[u8], superclass: &[u8]) -> bool {
        let is_current = name == current.name.as_bytes();
        if name == superclass || is_current && superclass == current.superclass.as_bytes() {
            return true;
        }
        let first = if is_current { Some(current) } else { self.unique(name) };
        std::iter::successors(first, |class| self.unique(class.superclass.as_bytes()))
            .take(self.types.len())
            .skip(1)
            .any(|class| class.name.as_bytes() == superclass)
    }

    /// Whether the protected check of 4.10.1.8 may apply to a reference in the code of a type.
    pub fn may_check_protected(&self, current: Id, reference: &Reference) -> bool {
        let named = || self.named(reference.class.as_bytes()).map(|(id, _)| id);
        let protects = |holder: &Type| {
            holder.member(&reference.signature).is_some_and(|member| member.is(flags::PROTECTED))
                && !holder.shares_package(&self[current])
        };
        let mut holders = (0..self.types.len()).filter(|&holder| protects(&self[holder]));
        let inherited = reference.signature == CLONE
            || holders.any(|holder| named().any(|id| self.lineage(id).contains(holder)));
        inherited
            && reference.class != self[current].name
            && named().any(|id| self.lineage(current).contains(id))
    }
}
