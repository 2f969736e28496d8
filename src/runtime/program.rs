//! Running a whole Java program, and watching the lives of its classes.

use std::io;

use super::choice::Chooser;
use super::exec::Machine;
use super::failure::Stop;
use super::link::{Arenas, Linker};
use super::referee::Referee;
use crate::case::{Assembled, Case, ClassFiles};
use crate::classfile::{Op, Text};
use crate::rules::Dialect;

/// What to run.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    /// What the application class loader finds.
    pub class_path: &'a dyn ClassFiles,
    /// The binary name of the main class.
    pub main: &'a str,
    /// The arguments of `main`.
    pub arguments: &'a [String],
    /// The JVM to behave as.
    pub dialect: Dialect,
    /// The most instructions that it may execute.
    pub instructions: usize,
    /// Whether [`Console::observe`] is called.
    pub traced: bool,
}

/// All that a program has of the world.
pub trait Console {
    /// Writes to `System.out` or `System.err`.
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// Reads from `System.in`, as [`io::Read::read`] does.
    fn read(&self, buffer: &mut [u8]) -> io::Result<usize>;

    /// Takes an event of a traced program, as it happens.
    fn observe(&self, event: &Event);
}

/// One of a program's outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// `System.out`
    Out,
    /// `System.err`
    Err,
}

/// Why the reference cannot take a program to its end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unfinished(String);

/// A stage in the life of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// A loader defines it (JVMS 5.3).
    Load,
    /// JVMS 5.4.1
    Verify,
    /// JVMS 5.4.2
    Prepare,
    /// A reference to it, or to a member, is resolved (JVMS 5.4.3).
    Resolve,
    /// JVMS 5.5
    Initialize,
    /// JLS 12.7
    Unload,
}

/// What an [`Event`] says of its phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    /// It begins.
    Begins,
    /// It has failed.
    Fails,
    /// A static field is read before its initializer has set it.
    EarlyRead,
    /// Initializers need each other, so that two threads could deadlock in them.
    Cycle,
}

/// Something that happens to a class from outside the core library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// What happens.
    pub notice: Notice,
    /// In which phase.
    pub phase: Phase,
    /// The name of the class, in internal form.
    pub class: Text,
    /// The name and descriptor of the member, if it concerns one.
    pub member: Option<(Text, Text)>,
    /// The class's defining loader; for resolution, the loader that is asked.
    pub loader: Text,
    /// The name of the thread.
    pub thread: Text,
    /// How many of the thread's phases have begun and not ended.
    pub depth: usize,
    /// The instruction that the thread is executing, if any.
    pub cause: Option<Cause>,
    /// Why it happens. Names in it are escaped.
    pub reason: String,
    /// The section of a specification that says so, such as `JVMS 5.5`.
    pub section: &'static str,
}

/// An instruction of a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    /// Its opcode.
    pub op: Op,
    /// Its class, in internal form.
    pub class: Text,
    /// The name of its method.
    pub method: Text,
    /// Its offset in the code.
    pub offset: u32,
    /// Its source file and line, if the class file gives them.
    pub line: Option<(Text, u16)>,
}

/// Runs a program as the `java` launcher does, and gives its exit status.
pub fn launch(program: &Program, console: &dyn Console) -> Result<i32, Unfinished> {
    let case = Case::default();
    let class_path = Some(program.class_path);
    let case = Assembled { case: &case, bytes: Vec::new(), platform: None, class_path };
    let arenas = Arenas::new();
    let referee = Referee::new(program.dialect, Chooser::default(), None).absent();
    let machine = Machine::for_program(Linker::new(&arenas, &case, referee), program, console);
    machine.linker.host.set(Some(&machine));
    machine.launch().map_err(|stop| match stop {
        Stop::Inconclusive(why) => Unfinished(why.into()),
        _ => Unfinished("HotSpot would crash here, or go on with corrupt memory".into()),
    })
}
