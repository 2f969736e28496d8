//! What is known so far of one class, shared by all threads.
//!
//! Each stage is computed once, by whichever thread gets there first, and depends only on the
//! class path. A thread that parses or derives waits for nothing else, and one that verifies
//! waits only for those, so threads cannot deadlock.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::Doubt;
use crate::classfile::Text;
use crate::classpath::{Entry, PlatformClass};
use crate::verify::{Definition, Derived, Fault, Origin, Parsed};

pub(super) struct Node<'a> {
    pub name: Text,
    pub source: Source<'a>,
    pub origin: Origin,
    /// The names of its direct supertypes, once it is parsed.
    pub supertypes: OnceLock<Box<[Text]>>,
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

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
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
pub(super) struct Table<'a>([Mutex<Shard<'a>>; 32]);

type Shard<'a> = HashMap<Text, Arc<Node<'a>>>;

impl<'a> Table<'a> {
    /// The class files of the class path that have been asked for, in no particular order.
    pub fn entries(&self) -> Vec<Arc<Entry>> {
        let of_shard = |shard| {
            Vec::from_iter(lock::<Shard>(shard).values().flat_map(|it| it.entry().cloned()))
        };
        self.0.iter().flat_map(of_shard).collect()
    }

    pub fn get(&self, name: &[u8], make: impl FnOnce() -> Arc<Node<'a>>) -> Arc<Node<'a>> {
        let mut shard = lock(&self.0[FixedState::default().hash_one(name) as usize % self.0.len()]);
        shard.get(name).cloned().unwrap_or_else(|| {
            let node = make();
            shard.insert(node.name.clone(), node.clone());
            node
        })
    }
}
