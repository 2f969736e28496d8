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
mod messages;
mod monitors;
mod null;
mod process;
mod schedule;
mod shortcuts;
mod stack;
mod steps;
mod tasks;
mod tracing;
mod unload;
mod variables;

use std::cell::{Cell, OnceCell, RefCell};

use foldhash::HashMap;

pub(super) use dynamic::Site;
pub(super) use interpret::non_null;
pub(super) use schedule::on_own_stack;
pub(super) use shortcuts::Routine;
pub(super) use stack::{Activation, Position};
pub(super) use tasks::{Life, Task};

use super::Ops;
use super::class::Class;
use super::failure::{Failure, Limits, Stop};
use super::link::{Linker, Loader};
use super::names::BOXES;
use super::object::{Object, Value};
use super::referee::Referee;
use crate::case::probe;
use crate::classfile::Text;
use crate::verify::Fault;

/// What the threads of one run share.
pub(super) struct Machine<'w> {
    pub linker: Linker<'w>,
    /// What the run has if it is a program's, and not a case's.
    pub process: Option<Box<process::Process<'w>>>,
    limits: Limits,
    /// The context class loader; the application loader if none has been set.
    pub context: Cell<Option<&'w Loader<'w>>>,
    /// The objects that the probe keeps.
    pub kept: [Cell<Value<'w>>; probe::SLOTS],
    pub executed: Cell<Ops>,
    pub instructions: Cell<usize>,
    /// The number of instructions at which the running thread must look up from its work.
    checkpoint: Cell<usize>,
    /// The running thread's [`stack::Stack`].
    innermost: Cell<&'w Activation<'w>>,
    depth: Cell<usize>,
    heap_slots: Cell<usize>,
    string_class: OnceCell<&'w Class<'w>>,
    box_classes: [OnceCell<&'w Class<'w>>; BOXES.len()],
    strings: RefCell<HashMap<Text, &'w Object<'w>>>,
    method_types: RefCell<Vec<&'w Object<'w>>>,
    /// While threads run, the history of the one that last wrote each shared variable.
    stamps: RefCell<HashMap<schedule::Variable, u64>>,
}

impl<'w> Machine<'w> {
    pub fn new(linker: Linker<'w>) -> Machine<'w> {
        Machine {
            innermost: Cell::new(linker.arenas.activations.alloc(Activation::default())),
            linker,
            process: None,
            limits: Limits::CASE,
            checkpoint: Limits::CASE.instructions.most.into(),
            depth: Cell::default(),
            string_class: OnceCell::new(),
            box_classes: Default::default(),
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
    pub fn spend(&self, instructions: usize) -> Result<(), Stop> {
        self.instructions.update(|spent| spent + instructions);
        self.limits.instructions.check(self.instructions.get())
    }

    /// Counts one pass over a text or a table of this length.
    #[inline]
    pub fn spend_on(&self, length: usize) -> Result<(), Stop> {
        self.spend(length / 1024)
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
    /// The way to a program's scheduler, unless the linker has called back.
    turns: Option<&'t tasks::Yielder>,
    /// How many monitors and initialization locks it holds, and how long its turn has been kept.
    locks: usize,
    overtime: u8,
    /// The way to a case's scheduler, if there are other threads.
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
            turns: None,
            locks: 0,
            overtime: 0,
            scheduler: None,
            history: number.into(),
        }
    }

    /// Does something that may come back here, within the limit on frames.
    #[inline]
    pub fn nested<T>(&mut self, action: impl FnOnce(&mut Self) -> Exec<'w, T>) -> Exec<'w, T> {
        let (machine, depth) = (self.machine, self.machine.depth.get());
        if let Err(stop) = machine.limits.frames.check(depth + 1) {
            return Err(match machine.process {
                Some(_) => machine.raise("java/lang/StackOverflowError", None),
                None => stop.into(),
            });
        }
        machine.depth.set(depth + 1);
        let result = action(self);
        machine.depth.set(depth);
        result
    }

    /// Counts an instruction, before which a program's thread may lose its turn.
    #[inline]
    fn step(&mut self, frame: &frame::Frame<'w>) -> Result<(), Stop> {
        let spent = self.machine.instructions.get() + 1;
        self.machine.instructions.set(spent);
        if spent > self.machine.checkpoint.get() {
            frame.publish();
            self.end_turn()?;
        }
        Ok(())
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
