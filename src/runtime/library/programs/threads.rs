//! Thread, ThreadLocal, and TimeUnit.

use super::maps::new_map;
use super::objects::{ORDINAL, declare_enum};
use super::prelude::*;
use super::system::ERR;
use crate::case::LoaderId;
use crate::runtime::exec::{Life, Machine, Task};
use crate::runtime::library::reflect::{THREAD, loader_object};

/// The slots of a Thread. The context class loader is unset while it is the application loader.
const TARGET: usize = 0;
const HANDLER: usize = 1;
const CONTEXT: usize = 2;
const PRIORITY: usize = 3;
const ID: usize = 4;
const LOCALS: usize = 5;
/// The positions of its static fields.
const DEFAULT_HANDLER: usize = 6;
const UNNAMED: usize = 7;
const MADE: usize = 8;

/// The nanoseconds of each TimeUnit.
const UNITS: [i64; 7] =
    [1, 1_000, 1_000_000, 1_000_000_000, 60_000_000_000, 3_600_000_000_000, 86_400_000_000_000];

type Own<'w> = &'w Task<'w>;

impl<'w> Argument<'w> for Own<'w> {
    fn take(arguments: &mut Arguments<'_, 'w>, t: &mut Thread<'_, 'w>) -> Exec<'w, Self> {
        Ok(Obj::take(arguments, t)?.task()?)
    }
}

pub(super) fn declare(library: &mut Library) {
    library
        .add(INTERFACE, "Thread$UncaughtExceptionHandler")
        .abstracts("uncaughtException(LThread;LThrowable;)V");
    declare_enum(
        library,
        "Thread$State < Enum",
        "LThread$State;",
        "NEW RUNNABLE BLOCKED WAITING TIMED_WAITING TERMINATED",
    );
    let class = library.open("Thread").slots("target handler context priority id locals");
    methods! { class.fields(PRIVATE | STATIC, "defaultHandler unnamed made", "LObject;"), t, c;
        PUBLIC => {
            "<init>({,LRunnable;,LRunnable;LString;})V" (this: Obj, target: Value, name: Option<Text>) =>
                create(t, c, this, target, name)?;
            "<init>(LString;)V" (this: Obj, name: Text) => create(t, c, this, Value::NULL, Some(name))?;
            "<init>(LThreadGroup;LRunnable;{,LString;,LString;J})V"
            (this: Obj, _: Value, target: Value, name: Option<Text>) => create(t, c, this, target, name)?;
            "start()V" (this: Obj) => { unstarted(t, this.task()?)?; t.machine.start(this)? };
            "run()V" (this: Obj) =>
                this.slot(TARGET).object().map(|it| t.send("Runnable.run", &[it.into()])).transpose()?;
            "interrupt()V" (task: Own) => { task.interrupted.set(true); t.machine.signal()? };
            "isInterrupted()Z" (task: Own) => task.interrupted.get();
            "{getId,threadId}()J" (this: Obj) => this.slot(ID);
            "getState()LThread$State;" (task: Own) => t.static_value("Thread$State", state(task))?;
            "getContextClassLoader()LClassLoader;" (this: Obj) => match this.slot(CONTEXT) {
                Value::Unset => loader_object(t, t.linker.loader(LoaderId::APP)?)?,
                loader => loader,
            };
            "setContextClassLoader(LClassLoader;)V" (this: Obj, loader: Value) => this.set(CONTEXT, loader);
            "setUncaughtExceptionHandler(LThread$UncaughtExceptionHandler;)V" (this: Obj, handler: Value) =>
                this.set(HANDLER, handler);
            "getUncaughtExceptionHandler()LThread$UncaughtExceptionHandler;" (this: Obj) =>
                this.slot(HANDLER).object().ok_or_else(|| c.unsupported("for a thread group"))?;
            "getStackTrace()[LStackTraceElement;" (this: Obj) =>
                match t.machine.process()?.current.get() == Some(this) {
                    true => {
                        let own = t.make(
                            "StackTraceElement",
                            &[
                                t.string("java.lang.Thread")?,
                                t.string("getStackTrace")?,
                                t.string("Thread.java")?,
                                (-1).into(),
                            ],
                        );
                        let callers = t.machine.stack().positions().map(|it| super::throwables::element(t, it));
                        Array([own.map(Value::from)].into_iter().chain(callers).collect::<Exec<Vec<_>>>()?)
                    }
                    false => return Err(c.unsupported("for another thread")),
                };
            "toString()LString;" (this: Obj) => {
                let (task, id) = (this.task()?, format!("#{},", this.slot(ID).get::<i64>()));
                let group = if task.life.get() == Life::Ended { "" } else { "main" };
                let id = if t.referee.before(19) { "" } else { &id };
                format!(
                    "Thread[{id}{},{},{group}]",
                    task.name.borrow().to_string_lossy(),
                    this.slot(PRIORITY).get::<i32>()
                )
            };
        }
        PUBLIC | FINAL => {
            "join({,J})V" (task: Own, millis: Option<i64>) => {
                t.wait_until(timeout(t, millis)?, None, || task.life.get() != Life::Alive)?;
            };
            "isAlive()Z" (task: Own) => task.life.get() == Life::Alive;
            "isVirtual()Z" () => false;
            "getName()LString;" (task: Own) => task.name.borrow().clone();
            "setName(LString;)V" (task: Own, name: Text) => { t.afford(name.len())?; *task.name.borrow_mut() = name };
            "isDaemon()Z" (task: Own) => task.daemon.get();
            "setDaemon(Z)V" (task: Own, daemon: bool) => {
                t.require(task.life.get() != Life::Alive, "IllegalThreadStateException")?;
                task.daemon.set(daemon)
            };
            "getPriority()I" (this: Obj) => this.slot(PRIORITY);
            "setPriority(I)V" (this: Obj, priority: i32) => {
                t.require((1..=10).contains(&priority), ILLEGAL)?;
                this.set(PRIORITY, priority.into())
            };
        }
        PUBLIC | STATIC => {
            "currentThread()LThread;" () => t.machine.process()?.current.get();
            "sleep(J{,I})V" (millis: i64) => sleep(t, timeout(t, Some(millis))?.unwrap_or(0))?;
            "{yield,onSpinWait}()V" () => t.give_way()?;
            "interrupted()Z" () => t.machine.task()?.interrupted.replace(false);
            "setDefaultUncaughtExceptionHandler(LThread$UncaughtExceptionHandler;)V" (handler: Value) =>
                c.method.class.statics[DEFAULT_HANDLER].set(handler);
            "getDefaultUncaughtExceptionHandler()LThread$UncaughtExceptionHandler;" () =>
                t.static_value("Thread", DEFAULT_HANDLER)?;
        }
    }

    methods! { library.add(0, "ThreadLocal").slots("supplier"), t, c;
        PUBLIC | STATIC => {
            "withInitial(LSupplier;)LThreadLocal;" (supplier: Obj) => t.make("ThreadLocal", &[supplier.into()])?;
        }
        PROTECTED => {
            "initialValue()LObject;" (this: Obj) =>
                this.slot(0).object().map(|it| t.send("Supplier.get", &[it.into()])).transpose()?;
        }
        PUBLIC => {
            "<init>()V" () => ();
            "get()LObject;" (this: Value) => {
                let locals = locals(t)?;
                if !t.send("Map.containsKey", &[locals, this])?.get::<bool>() {
                    let first = t.send("ThreadLocal.initialValue", &[this])?;
                    t.send("Map.put", &[locals, this, first])?;
                }
                t.send("Map.get", &[locals, this])?
            };
            "set(LObject;)V" (this: Value, value: Value) => t.send("Map.put", &[locals(t)?, this, value])?;
            "remove()V" (this: Value) => t.send("Map.remove", &[locals(t)?, this])?;
        }
    }

    let constants = "NANOSECONDS MICROSECONDS MILLISECONDS SECONDS MINUTES HOURS DAYS";
    methods! { declare_enum(library, "java/util/concurrent/TimeUnit < Enum", "LTimeUnit;", constants), t, c;
        PUBLIC => {
            "sleep(J)V" (unit: Obj, amount: i64) => sleep(t, nanoseconds(unit, amount).max(0) as u64)?;
            "toNanos(J)J" (unit: Obj, amount: i64) => nanoseconds(unit, amount);
            "toMillis(J)J" (unit: Obj, amount: i64) => convert(unit, amount, UNITS[2]);
            "toSeconds(J)J" (unit: Obj, amount: i64) => convert(unit, amount, UNITS[3]);
        }
    }
}

fn convert(unit: Obj, amount: i64, to: i64) -> i64 {
    let from = UNITS.get(unit.slot(ORDINAL).get::<i32>() as usize).copied().unwrap_or(1);
    if from >= to { amount.saturating_mul(from / to) } else { amount / (to / from) }
}

pub(super) fn nanoseconds(unit: Obj, amount: i64) -> i64 {
    convert(unit, amount, 1)
}

/// The nanoseconds of a timeout in milliseconds, of which 0 means none.
pub(super) fn timeout<'w>(t: &Thread<'_, 'w>, millis: Option<i64>) -> Exec<'w, Option<u64>> {
    let millis = u64::try_from(millis.unwrap_or(0))
        .map_err(|_| t.error(ILLEGAL, "timeout value is negative"))?;
    Ok((millis > 0).then(|| millis.saturating_mul(1_000_000)))
}

fn sleep<'w>(t: &mut Thread<'_, 'w>, nanoseconds: u64) -> Exec<'w, ()> {
    t.wait_until(Some(nanoseconds.max(1)), Some("sleep interrupted"), || false).map(drop)
}

/// The ordinal of its `Thread.State`.
fn state(task: &Task) -> usize {
    match (task.life.get(), task.waits_until.get()) {
        (Life::New, _) => 0,
        (Life::Ended, _) => 5,
        _ if task.is_blocked() => 2,
        (_, Some(deadline)) => 3 + usize::from(deadline.is_some()),
        (_, None) => 1,
    }
}

fn unstarted<'w>(t: &Thread<'_, 'w>, task: &Task) -> Exec<'w, ()> {
    t.require(task.life.get() == Life::New, "IllegalThreadStateException")
}

fn locals<'w>(t: &Thread<'_, 'w>) -> Exec<'w> {
    let thread = non_null(t.machine.process()?.current.get().into())?;
    if thread.slot(LOCALS).object().is_none() {
        thread.set(LOCALS, new_map(t, "IdentityHashMap")?.into());
    }
    Ok(thread.slot(LOCALS))
}

fn create<'w>(
    t: &Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    this: Obj<'w>,
    target: Value<'w>,
    name: Option<Text>,
) -> Exec<'w, ()> {
    let count = |position: usize| {
        let counter = &c.method.class.statics[position];
        counter.replace((counter.get().get::<i64>() + 1).into()).get::<i64>()
    };
    let parent = non_null(t.machine.process()?.current.get().into())?;
    let task = Task::named(name.unwrap_or_else(|| format!("Thread-{}", count(UNNAMED)).into()));
    t.afford(task.name.borrow().len())?;
    task.daemon.set(parent.task()?.daemon.get());
    this.adopt(Payload::Task(task.into()));
    this.set(TARGET, target);
    this.set(ID, (count(MADE) + 2).into());
    [CONTEXT, PRIORITY].into_iter().for_each(|slot| this.set(slot, parent.slot(slot)));
    Ok(t.machine.occupy(16)?)
}

pub(in crate::runtime) fn main_thread<'w>(machine: &Machine<'w>) -> Result<Obj<'w>, Stop> {
    let thread = machine.core_object(THREAD, Payload::Task(Task::named("main".into()).into()))?;
    thread.set(PRIORITY, 5.into());
    thread.set(ID, 1.into());
    Ok(thread)
}

/// Hands the exception that has ended a thread to its handler, or prints it (JLS 11.3).
pub(in crate::runtime) fn report_uncaught<'w>(
    t: &mut Thread<'_, 'w>,
    thread: Obj<'w>,
    exception: Obj<'w>,
) -> Exec<'w> {
    if let Some(handler) =
        thread.slot(HANDLER).object().or(t.static_value("Thread", DEFAULT_HANDLER)?.object())
    {
        return t.send(
            "Thread$UncaughtExceptionHandler.uncaughtException",
            &[handler, thread, exception].map(Value::from),
        );
    }
    let (err, name) =
        (t.static_value("System", ERR)?, thread.task()?.name.borrow().to_string_lossy());
    t.send(
        "PrintStream.print(LString;",
        &[err, t.string(&format!("Exception in thread \"{name}\" "))?],
    )?;
    t.send("Throwable.printStackTrace(LPrintStream;", &[exception.into(), err])
}
