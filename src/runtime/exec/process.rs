//! What a program has beyond a case, and its start (JVMS 5.2).

use std::cell::{Cell, RefCell};

use foldhash::{HashMap, HashSet};

use super::shortcuts::Routine;
use super::tracing::describe;
use super::{Abrupt, Exec, Machine, Thread};
use crate::case::LoaderId;
use crate::classfile::Text;
use crate::classfile::flags::{ABSTRACT, PRIVATE, PUBLIC, STATIC};
use crate::rules::{ErrorClass, Rule};
use crate::runtime::class::{Class, Member};
use crate::runtime::failure::{Failure, Limits, Stop};
use crate::runtime::library;
use crate::runtime::link::{Answer, Linker, Loader};
use crate::runtime::names::{BOXES, dotted};
use crate::runtime::object::{Object, Value};
use crate::runtime::program::{Console, Program};
use crate::verify::Fault;

type Objects<'w> = RefCell<Vec<&'w Object<'w>>>;

/// The state of a running program.
pub(in crate::runtime) struct Process<'w> {
    pub program: &'w Program<'w>,
    pub console: &'w dyn Console,
    pub(super) status: Cell<i32>,
    /// The Thread objects that are alive, in the order of their next turns, and the current one.
    pub threads: Objects<'w>,
    pub current: Cell<Option<&'w Object<'w>>>,
    /// The shutdown hooks that have not been started.
    pub hooks: Objects<'w>,
    /// The nanoseconds during which no thread ran.
    pub(super) idle: Cell<u64>,
    /// What a loader has just thrown, which cannot pass through the linker.
    pub thrown: Cell<Option<&'w Object<'w>>>,
    /// The loaders that the program has made, less those that have been unloaded.
    pub loaders: RefCell<Vec<&'w Loader<'w>>>,
    /// The weak and phantom references that have not been cleared.
    pub references: Objects<'w>,
    /// The objects whose `finalize` is still to be called.
    pub finalizable: Objects<'w>,
    /// The boxes of -128 to 127, for one primitive type after another (JLS 5.1.7).
    pub(super) boxes: Vec<Cell<Option<&'w Object<'w>>>>,
    /// What each initializer that failed has thrown, and in which thread.
    pub(super) failures: RefCell<Vec<(&'w Class<'w>, &'w Object<'w>, Text)>>,
    /// The error that each failure of a loader has become, for when that failure is repeated.
    pub(super) load_errors: RefCell<HashMap<(Rule, Option<Text>), &'w Object<'w>>>,
    /// The method for each call site and class of receiver, by their addresses.
    pub(super) selected: RefCell<HashMap<(usize, usize), &'w Routine<'w>>>,
    /// The warnings that the trace has given.
    pub(super) warned: RefCell<HashSet<String>>,
    /// The source of identity hash codes and unseeded random numbers.
    pub random: RefCell<fastrand::Rng>,
}

impl<'w> Machine<'w> {
    pub fn for_program(
        linker: Linker<'w>,
        program: &'w Program<'w>,
        console: &'w dyn Console,
    ) -> Machine<'w> {
        let process = Process {
            program,
            console,
            status: Cell::default(),
            threads: RefCell::default(),
            current: Cell::default(),
            hooks: RefCell::default(),
            idle: Cell::default(),
            thrown: Cell::default(),
            loaders: RefCell::default(),
            references: RefCell::default(),
            finalizable: RefCell::default(),
            boxes: vec![Cell::default(); 256 * BOXES.len()],
            failures: RefCell::default(),
            load_errors: RefCell::default(),
            selected: RefCell::default(),
            warned: RefCell::default(),
            random: fastrand::Rng::with_seed(0).into(),
        };
        Machine {
            process: Some(Box::new(process)),
            limits: Limits::program(program.instructions),
            checkpoint: Cell::new(0),
            ..Machine::new(linker)
        }
    }

    pub fn process(&self) -> Result<&Process<'w>, Stop> {
        self.process.as_deref().ok_or_else(|| Stop::unsupported("what only a program can do"))
    }

    /// Calls `loadClass` for the linker, which knows no exception objects.
    pub(super) fn call_loader(
        &self,
        loader: &'w Object<'w>,
        name: &[u8],
    ) -> Result<Answer<'w>, Failure> {
        let binary = self.string(dotted(name).units().collect())?;
        let selector = "ClassLoader.loadClass(LString;)LClass;";
        let exception = match self.reentered()?.send(selector, &[loader.into(), binary.into()]) {
            Ok(class) => {
                self.process()?.thrown.take();
                let class = class.object().map(Object::represented).transpose()?;
                return Ok(class.map_or(Answer::Null, |class| Answer::Class(class)));
            }
            Err(abrupt) => self.exception(abrupt)?,
        };
        self.process()?.thrown.set(Some(exception));
        if exception.is_a(library::NOT_FOUND) {
            Ok(Answer::NotFound)
        } else if exception.is_a(ErrorClass::LinkageError.internal_name()) {
            // As a fault it is remembered (5.4.3).
            let why = format_args!("the loader throws {}", describe(exception));
            Err(Fault::new(Rule::LOAD_WRONG_ANSWER, why).in_class(name).into())
        } else {
            Err(Failure::LoaderThrew)
        }
    }

    /// Runs the program, and gives its exit status.
    pub fn launch(&self) -> Result<i32, Stop> {
        let process = self.process()?;
        let main = library::main_thread(self)?;
        self.start(main)?;
        match self.run_tasks(main) {
            Ok(()) | Err(Stop::Abandoned) => Ok(process.status.get()),
            Err(stop) => Err(stop),
        }
    }
}

impl<'w> Thread<'_, 'w> {
    /// The body of the main thread.
    pub(super) fn run_main(&mut self) -> Exec<'w> {
        let (machine, linker) = (self.machine, self.linker);
        let Program { main, arguments, .. } = machine.process()?.program;
        let name = Text::from(main.replace('.', "/"));
        let class = match linker.find(linker.loader(LoaderId::APP)?, &name) {
            Err(Failure::NotFound(_)) => {
                return Err(
                    Stop::because(format_args!("the class path has no class {name}")).into()
                );
            }
            class => class?,
        };
        linker.link(class)?;
        let Some(method) = self.main_method(class) else {
            return Err(Stop::because(format_args!("{name} has no main method")).into());
        };
        self.initialize(class, Rule::INIT_ON_REFLECTION)?;
        let mut operands = Vec::new();
        if !method.is(STATIC) {
            let constructor = class.method(b"<init>", b"()V").filter(|it| !it.is(PRIVATE));
            let Some(constructor) = constructor.filter(|_| !class.is(ABSTRACT)) else {
                let why = format_args!("{name} has an instance main method, but cannot be made");
                return Err(Stop::because(why).into());
            };
            operands.push(machine.instance(class)?.into());
            self.call(constructor, &operands)?;
        }
        if method.descriptor != b"()V" {
            let strings = arguments.iter().map(|it| machine.string(it.encode_utf16().collect()));
            let strings = strings.map(|it| it.map(Value::from)).collect::<Result<Vec<_>, _>>()?;
            operands.push(machine.array_with(linker.core(library::STRING)?, &strings)?.into());
        }
        self.call(method, &operands)
    }

    /// JLS 12.1.4. Until Java 25 only a public static method with a parameter will do.
    fn main_method(&self, class: &'w Class<'w>) -> Option<Member<'w>> {
        let candidate = |descriptor: &[u8]| {
            let mut declared = class.supertypes().filter_map(|it| it.method(b"main", descriptor));
            let inherited = |it: &Member<'w>| !it.class.is_interface() || !it.is(STATIC);
            declared.find(|it| !it.is(PRIVATE | ABSTRACT) && (it.class == class || inherited(it)))
        };
        let usual = candidate(b"([Ljava/lang/String;)V");
        match self.referee.before(25) {
            true => usual.filter(|it| it.is(PUBLIC) && it.is(STATIC)),
            false => usual.or_else(|| candidate(b"()V")),
        }
    }

    /// Keeps what an initializer has thrown, which HotSpot gives as the cause of later errors.
    pub(super) fn remember_failure(
        &self,
        class: &'w Class<'w>,
        exception: &'w Object<'w>,
    ) -> Result<(), Stop> {
        if let Some(process) = &self.machine.process {
            let thread = self.machine.task()?.name.borrow().clone();
            process.failures.borrow_mut().push((class, exception, thread));
        }
        Ok(())
    }

    /// `System.exit` (JVMS 5.7). Only the shutdown hooks keep the program alive after it.
    pub fn exit(&mut self, status: i32) -> Exec<'w, ()> {
        let process = self.machine.process()?;
        process.status.set(status);
        if process.hooks.borrow().is_empty() {
            return Err(Abrupt::from(Stop::Abandoned));
        }
        for thread in process.threads.borrow().iter() {
            thread.task()?.daemon.set(true);
        }
        loop {
            self.park(None)?;
        }
    }
}
