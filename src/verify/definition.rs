//! What one class shows to the others once it is loaded.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;

use super::{Fault, MAX_CLASS_SIZE};
use crate::classfile::{self, ClassFile, Text, Version, descriptor, flags};

/// Where a class was defined. The numbers mean nothing here but for being equal or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The defining loader.
    pub loader: u32,
    /// The run-time module within that loader; 0 for its unnamed module.
    pub module: u32,
}

impl Origin {
    /// The loader of a JDK's classes, where the only other is that of a class path.
    pub const PLATFORM_LOADER: u32 = 0;
}

/// A class that has been derived (JVMS 5.3.5). It does not hold the class file.
#[derive(Debug)]
pub struct Definition {
    /// The binary name in internal form.
    pub name: Text,
    /// The class file version.
    pub version: Version,
    /// The access flags.
    pub flags: u16,
    /// The defining loader and module.
    pub origin: Origin,
    /// The direct superclass, unless this is Object or the superclass was waived.
    pub superclass: Option<Arc<Definition>>,
    /// The direct superinterfaces, in order, less any that were waived.
    pub interfaces: Box<[Arc<Definition>]>,
    /// Whether every superclass up to Object is known.
    pub rooted: bool,
    /// The length of the longest chain of supertypes.
    pub height: u32,
    /// Whether every supertype is known.
    pub complete: bool,
    /// The names in the PermittedSubclasses attribute, sorted, if the class is sealed.
    pub permitted: Option<Box<[Text]>>,
    /// The name in the NestHost attribute.
    pub nest_host: Option<Text>,
    /// The names in the NestMembers attribute, sorted.
    pub nest_members: Box<[Text]>,
    /// The declared fields.
    pub fields: Members,
    /// The declared methods.
    pub methods: Members,
}

impl Definition {
    /// Whether it is an interface.
    pub fn is_interface(&self) -> bool {
        self.flags & flags::INTERFACE != 0
    }

    /// Whether both stand for the same class: the same name and defining loader (5.3).
    pub fn is(&self, other: &Definition) -> bool {
        self.origin.loader == other.origin.loader && self.name == other.name
    }

    /// The class itself, then its superclasses, nearest first.
    pub fn lineage(&self) -> impl Iterator<Item = &Definition> + Clone {
        std::iter::successors(Some(self), |class| class.superclass.as_deref())
    }

    /// Whether both are in the same run-time package (5.3).
    pub fn shares_package_with(&self, other: &Definition) -> bool {
        self.origin.loader == other.origin.loader
            && descriptor::package(&self.name) == descriptor::package(&other.name)
    }
}

// A deep hierarchy would otherwise be dropped by recursion.
impl Drop for Definition {
    fn drop(&mut self) {
        let mut orphans = Vec::new();
        let release = |class: &mut Definition, orphans: &mut Vec<Definition>| {
            let interfaces = std::mem::take(&mut class.interfaces);
            let supertypes = class.superclass.take().into_iter().chain(interfaces);
            orphans.extend(supertypes.filter_map(Arc::into_inner));
        };
        release(self, &mut orphans);
        while let Some(mut orphan) = orphans.pop() {
            release(&mut orphan, &mut orphans);
        }
    }
}

/// A declared field or method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declared<'a> {
    /// Its position among the fields or methods of the class file.
    pub index: u16,
    /// Its access flags. Those of an initializer that are ignored (4.6) are cleared.
    pub flags: u16,
    /// Its name.
    pub name: &'a [u8],
    /// Its descriptor.
    pub descriptor: &'a [u8],
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    hash: u32,
    at: u32,
    name_length: u16,
    descriptor_length: u16,
    flags: u16,
    index: u16,
}

/// The fields or the methods of a class, packed and sorted for look-up.
#[derive(Debug, Default)]
pub struct Members {
    entries: Box<[Entry]>,
    text: Box<[u8]>,
    any_flags: u16,
}

fn hash(name: &[u8], descriptor: &[u8]) -> u32 {
    FixedState::default().hash_one((name, descriptor)) as u32
}

impl Members {
    pub(super) fn new(file: &ClassFile, members: &[classfile::Member]) -> Result<Members, Fault> {
        let utf8 = |index| file.utf8(index).unwrap_or_default();
        let size = members.iter().map(|m| utf8(m.name).len() + utf8(m.descriptor).len()).sum();
        if size > MAX_CLASS_SIZE {
            return Err(Fault::refusal(
                "the members' names and descriptors pass the limit of 64 MiB",
            ));
        }
        let mut text = Vec::with_capacity(size);
        let entries = members.iter().zip(0..=u16::MAX).map(|(member, index)| {
            let (name, descriptor) = (utf8(member.name), utf8(member.descriptor));
            let at = text.len() as u32;
            text.extend_from_slice(name);
            text.extend_from_slice(descriptor);
            Entry {
                hash: hash(name, descriptor),
                at,
                name_length: name.len() as u16,
                descriptor_length: descriptor.len() as u16,
                flags: member.flags,
                index,
            }
        });
        let mut entries: Box<[Entry]> = entries.collect();
        entries.sort_unstable_by_key(|entry| entry.hash);
        let any_flags = members.iter().fold(0, |any, member| any | member.flags);
        Ok(Members { entries, text: text.into(), any_flags })
    }

    pub(super) fn filter(&self, keep: impl Fn(Declared) -> bool) -> Members {
        let kept = self.entries.iter().filter(|entry| keep(self.declared(entry)));
        let mut entries: Box<[Entry]> = kept.copied().collect();
        let size =
            |entry: &Entry| usize::from(entry.name_length) + usize::from(entry.descriptor_length);
        let mut text = Vec::with_capacity(entries.iter().map(size).sum());
        for entry in &mut entries {
            let from = std::mem::replace(&mut entry.at, text.len() as u32) as usize;
            text.extend_from_slice(&self.text[from..][..size(entry)]);
        }
        let any_flags = entries.iter().fold(0, |any, entry| any | entry.flags);
        Members { entries, text: text.into(), any_flags }
    }

    fn declared(&self, entry: &Entry) -> Declared<'_> {
        let (name, rest) = self.text[entry.at as usize..].split_at(entry.name_length.into());
        let descriptor = &rest[..entry.descriptor_length.into()];
        Declared { index: entry.index, flags: entry.flags, name, descriptor }
    }

    /// The member with this name and descriptor.
    pub fn get(&self, name: &[u8], descriptor: &[u8]) -> Option<Declared<'_>> {
        self.find(hash(name, descriptor), name, descriptor)
    }

    /// Each member here, with the member of `other` that has the same name and descriptor.
    pub fn shared_with<'m>(
        &'m self,
        other: &'m Members,
    ) -> impl Iterator<Item = (Declared<'m>, Declared<'m>)> {
        let swapped = other.entries.len() < self.entries.len();
        let (few, many) = if swapped { (other, self) } else { (self, other) };
        few.entries.iter().filter_map(move |entry| {
            let one = few.declared(entry);
            let another = many.find(entry.hash, one.name, one.descriptor)?;
            Some(if swapped { (another, one) } else { (one, another) })
        })
    }

    fn find(&self, hash: u32, name: &[u8], descriptor: &[u8]) -> Option<Declared<'_>> {
        let first = self.entries.partition_point(|entry| entry.hash < hash);
        let alike = self.entries[first..].iter().take_while(|entry| entry.hash == hash);
        alike
            .map(|entry| self.declared(entry))
            .find(|m| m.name == name && m.descriptor == descriptor)
    }

    /// Every member, in no particular order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Declared<'_>> {
        self.entries.iter().map(|entry| self.declared(entry))
    }

    /// Whether any member has one of these flags.
    pub fn any(&self, flags: u16) -> bool {
        self.any_flags & flags != 0
    }

    /// A member whose name and descriptor another one has too.
    pub(super) fn duplicate(&self) -> Option<Declared<'_>> {
        let suspects = self.entries.windows(2).filter(|pair| pair[0].hash == pair[1].hash);
        suspects.map(|pair| self.declared(&pair[1])).find(|member| {
            self.get(member.name, member.descriptor)
                .is_some_and(|first| first.index != member.index)
        })
    }
}
