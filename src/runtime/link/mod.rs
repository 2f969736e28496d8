//! Loading, linking, resolution and method selection (JVMS 5.3, 5.4). Nothing here runs code.

mod access;
mod constraints;
mod delegate;
mod handles;
mod hosted;
mod load;
mod lookup;
mod method_types;
mod prepare;
mod resolve;
mod select;
mod slots;
mod tables;

use std::cell::{Cell, OnceCell, RefCell};

use foldhash::HashMap;
use typed_arena::Arena;

pub(super) use constraints::constrained_names;
pub(super) use delegate::{Answer, Loader};
pub(super) use handles::{Adapter, Handle};
pub(super) use hosted::{Host, Subject};
pub(super) use method_types::MethodType;
pub(super) use resolve::Resolved;

use super::class::Class;
use super::exec::Activation;
use super::failure::{Failure, Limit};
use super::object::{Object, Value};
use super::referee::Referee;
use crate::case::{Assembled, LoaderId, Request};
use crate::verify::{Derived, Fault};

/// The memory of one run. What it holds refers to the rest of it, and all goes at once.
pub(super) struct Arenas<'w> {
    bytes: Arena<Vec<u8>>,
    files: Arena<Derived<'w>>,
    classes: Arena<Class<'w>>,
    loaders: Arena<Loader<'w>>,
    pub objects: Arena<Object<'w>>,
    pub activations: Arena<Activation<'w>>,
    pub slots: Arena<Vec<Cell<Value<'w>>>>,
}

impl<'w> Arenas<'w> {
    pub fn new() -> Arenas<'w> {
        Arenas {
            bytes: Arena::with_capacity(0),
            files: Arena::with_capacity(6),
            classes: Arena::with_capacity(16),
            loaders: Arena::with_capacity(6),
            objects: Arena::with_capacity(12),
            activations: Arena::with_capacity(8),
            slots: Arena::with_capacity(8),
        }
    }
}

/// What linking has found out about one class.
#[derive(Default)]
pub(super) struct Linkage<'w> {
    linked: Cell<bool>,
    /// Why verification failed.
    rejected: RefCell<Option<Fault>>,
    /// The references to classes and members that have been tried, by constant pool index.
    references: RefCell<HashMap<u16, Result<resolve::Reference<'w>, Fault>>>,
    nest_host: OnceCell<Result<&'w Class<'w>, Fault>>,
}

/// The loaders and classes of one run.
pub(super) struct Linker<'w> {
    pub arenas: &'w Arenas<'w>,
    pub case: &'w Assembled<'w>,
    pub referee: Referee<'w>,
    /// The program, if the run is a program's.
    pub host: Cell<Option<&'w dyn Host<'w>>>,
    pub bootstrap: &'w Loader<'w>,
    /// The loader that each [`LoaderId`] stands for now.
    pub loaders: RefCell<Vec<&'w Loader<'w>>>,
    /// The late class files that can now be found.
    pub supplied: RefCell<Vec<&'w Request>>,
    /// How often the result of an operation has depended on the operations before it.
    pub order_effects: Cell<usize>,
    primitives: RefCell<Vec<&'w Class<'w>>>,
    constraints: RefCell<Vec<constraints::Constraint<'w>>>,
    depth: Cell<usize>,
}

impl<'w> Linker<'w> {
    pub fn new(
        arenas: &'w Arenas<'w>,
        case: &'w Assembled<'w>,
        referee: Referee<'w>,
    ) -> Linker<'w> {
        let bootstrap = Loader::new(arenas, LoaderId::BOOTSTRAP, None, None);
        let linker = Linker {
            arenas,
            case,
            referee,
            host: Cell::default(),
            bootstrap,
            loaders: RefCell::default(),
            supplied: RefCell::default(),
            order_effects: Cell::default(),
            primitives: RefCell::default(),
            constraints: RefCell::default(),
            depth: Cell::default(),
        };
        linker.create_loaders();
        linker
    }

    /// Does something that may come back here, within the limit on nesting.
    fn nested<T>(&self, action: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
        let depth = self.depth.get();
        Limit::NESTING.check(depth + 1)?;
        self.depth.set(depth + 1);
        let result = action();
        self.depth.set(depth);
        result
    }

    fn note_order_effect(&self) {
        self.order_effects.update(|count| count + 1);
    }
}
