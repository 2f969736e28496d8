//! What is known so far of one class, shared by all threads.
//!
//! Each stage is computed once, by whichever thread gets there first, and depends only on the
//! class path. A thread that parses or derives waits for nothing else, and one that verifies
//! waits only for those, so threads cannot deadlock.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::Doubt;
use crate::classfile::Text;
use crate::classpath::{Entry, PlatformClass};
use crate::verify::{Definition, Derived, Fault, Origin, Parsed};

pub(super) struct Node<'a> {
    pub name: Text,
    pub source: Source<'a>,
    pub origin: Origin,
    /// Its direct supertypes, once it is parsed. Their tables keep them.
    pub supertypes: OnceLock<Box<[Weak<Node<'a>>]>>,
    /// The least name among the classes with which it shares a cycle of supertypes.
    pub cycle: OnceLock<Text>,
    pub loaded: OnceLock<Loaded>,
    pub linked: OnceLock<Linked>,
    file: Mutex<File>,
}

pub(super) enum Source<'a> {
    /// Trusted: neither checked nor verified.
    Platform(Box<PlatformClass<'a>>),
    Entry(Arc<Entry>),
    Bytes(Box<[u8]>),
    Missing,
}

/// The class file, which is held from parsing until verification.
#[derive(Default)]
pub(super) enum File {
    #[default]
    Absent,
    Parsed(Box<Parsed<'static>>),
    Derived(Box<Derived<'static>>),
}

pub(super) struct Loaded {
    /// `Ok(None)` if the class is waived or in doubt.
    pub class: Result<Option<Arc<Definition>>, Fault>,
    pub doubt: Option<Arc<Doubt>>,
}

#[derive(Default)]
pub(super) struct Linked {
    /// The first fault of a supertype if one has any, then one for each faulty method.
    pub faults: Box<[Fault]>,
    pub doubt: Option<Arc<Doubt>>,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Node<'a> {
    pub fn new(name: Text, source: Source<'a>, origin: Origin) -> Arc<Node<'a>> {
        Arc::new(Node {
            name,
            source,
            origin,
            supertypes: OnceLock::new(),
            cycle: OnceLock::new(),
            loaded: OnceLock::new(),
            linked: OnceLock::new(),
            file: Mutex::default(),
        })
    }

    pub fn is_trusted(&self) -> bool {
        matches!(self.source, Source::Platform(_))
    }

    pub fn entry(&self) -> Option<&Arc<Entry>> {
        match &self.source {
            Source::Entry(entry) => Some(entry),
            _ => None,
        }
    }

    pub fn supertypes(&self) -> impl Iterator<Item = Arc<Node<'a>>> {
        self.supertypes.get().into_iter().flatten().filter_map(Weak::upgrade)
    }

    pub fn definition(&self) -> Option<&Arc<Definition>> {
        self.loaded.get()?.class.as_ref().ok()?.as_ref()
    }

    pub fn keep(&self, file: File) {
        *lock(&self.file) = file;
    }

    pub fn take(&self) -> File {
        std::mem::take(&mut lock(&self.file))
    }
}

impl Loaded {
    pub fn failed(fault: Fault) -> Loaded {
        Loaded { class: Err(fault), doubt: None }
    }

    pub fn waived(doubt: Option<Doubt>) -> Loaded {
        Loaded { class: Ok(None), doubt: doubt.map(Arc::new) }
    }
}

/// Nodes by name, in shards so that threads seldom meet.
#[derive(Default)]
pub(super) struct Table<'a> {
    shards: [Mutex<Shard<'a>>; 32],
    hasher: RandomState,
}

/// Each node has its hash beside it, so that growing reads no names.
type Shard<'a> = HashTable<(u64, Arc<Node<'a>>)>;

impl<'a> Table<'a> {
    /// The class files of the class path that have been asked for, in no particular order.
    pub fn entries(&self) -> Vec<Arc<Entry>> {
        let of_shard = |shard| {
            Vec::from_iter(lock::<Shard>(shard).iter().flat_map(|(_, it)| it.entry().cloned()))
        };
        self.shards.iter().flat_map(of_shard).collect()
    }

    pub fn get(&self, name: &[u8], make: impl FnOnce() -> Arc<Node<'a>>) -> Arc<Node<'a>> {
        let hash = self.hasher.hash_one(name);
        let mut shard = lock(&self.shards[(hash >> 32) as usize % self.shards.len()]);
        let place = shard.entry(hash, |it| it.0 == hash && *it.1.name == *name, |it| it.0);
        place.or_insert_with(|| (hash, make())).get().1.clone()
    }
}
