//! Initialization and execution (JVMS 5.5, 6), and the resolution that makes objects.

mod arithmetic;
mod convert;
mod dynamic;
mod frame;
mod handles;
mod heap;
mod initialize;
mod interpret;
mod invoke;
mod monitors;
mod schedule;
mod steps;
mod unload;
mod variables;

use std::cell::{Cell, RefCell};

use foldhash::HashMap;

pub(super) use dynamic::Site;
pub(super) use interpret::non_null;

use super::Ops;
use super::class::Class;
use super::failure::{Failure, Limit, Stop};
use super::link::{Linker, Loader};
use super::object::{Object, Value};
use super::referee::Referee;
use crate::case::probe;
use crate::classfile::Text;
use crate::verify::Fault;

/// What the threads of one run share.
pub(super) struct Machine<'w> {
    pub linker: Linker<'w>,
    /// The context class loader; the application loader if none has been set.
    pub context: Cell<Option<&'w Loader<'w>>>,
    /// The objects that the probe keeps.
    pub kept: [Cell<Value<'w>>; probe::SLOTS],
    pub executed: Cell<Ops>,
    pub instructions: Cell<usize>,
    heap_slots: Cell<usize>,
    strings: RefCell<HashMap<Text, &'w Object<'w>>>,
    method_types: RefCell<Vec<&'w Object<'w>>>,
    /// While threads run, the history of the one that last wrote each shared variable.
    stamps: RefCell<HashMap<schedule::Variable, u64>>,
}

impl<'w> Machine<'w> {
    pub fn new(linker: Linker<'w>) -> Machine<'w> {
        Machine {
            linker,
            context: Cell::default(),
            kept: Default::default(),
            executed: Cell::default(),
            instructions: Cell::default(),
            heap_slots: Cell::default(),
            strings: RefCell::default(),
            method_types: RefCell::default(),
            stamps: RefCell::default(),
        }
    }

    /// Counts work as so many instructions.
    #[inline]
    fn spend(&self, instructions: usize) -> Result<(), Stop> {
        self.instructions.update(|spent| spent + instructions);
        Limit::INSTRUCTIONS.check(self.instructions.get())
    }
}

/// One thread. Its Java frames are frames of the Rust stack.
pub(super) struct Thread<'t, 'w> {
    pub machine: &'t Machine<'w>,
    pub linker: &'t Linker<'w>,
    pub referee: &'t Referee<'w>,
    /// Its number in the trace.
    number: u8,
    /// The class of the innermost method that has code.
    pub caller: Option<&'w Class<'w>>,
    /// Its Thread object.
    pub object: Option<&'w Object<'w>>,
    depth: usize,
    /// The way to the scheduler, if there are other threads.
    scheduler: Option<&'t schedule::Yielder<'w>>,
    /// A hash of all that it has seen of other threads, which determines what it has done.
    history: u64,
}

impl<'t, 'w> Thread<'t, 'w> {
    fn new(machine: &'t Machine<'w>, number: u8) -> Thread<'t, 'w> {
        Thread {
            machine,
            linker: &machine.linker,
            referee: &machine.linker.referee,
            number,
            caller: None,
            object: None,
            depth: 0,
            scheduler: None,
            history: number.into(),
        }
    }

    /// Does something that may come back here, within the limit on frames.
    fn nested<T>(&mut self, action: impl FnOnce(&mut Self) -> Exec<'w, T>) -> Exec<'w, T> {
        Limit::FRAMES.check(self.depth + 1)?;
        self.depth += 1;
        let result = action(self);
        self.depth -= 1;
        result
    }
}

/// Why an operation completed abruptly.
pub(super) enum Abrupt<'w> {
    Thrown(&'w Object<'w>),
    Failed(Failure),
}

pub(super) type Exec<'w, T = Value<'w>> = Result<T, Abrupt<'w>>;

impl From<Failure> for Abrupt<'_> {
    fn from(failure: Failure) -> Self {
        Abrupt::Failed(failure)
    }
}

impl From<Fault> for Abrupt<'_> {
    fn from(fault: Fault) -> Self {
        Abrupt::Failed(fault.into())
    }
}

impl From<Stop> for Abrupt<'_> {
    fn from(stop: Stop) -> Self {
        Abrupt::Failed(stop.into())
    }
}
