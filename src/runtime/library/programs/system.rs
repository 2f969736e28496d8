//! System and Runtime.

use std::time::{SystemTime, UNIX_EPOCH};

use super::prelude::*;
use super::references::collect;
use crate::runtime::names::type_name;

/// The positions of System's static fields.
pub(super) const ERR: usize = 2;
const PROPERTIES: usize = 3;
const RUNTIME: usize = 4;
const EPOCH: usize = 5;

/// The starts of the keys that a JDK may set, whose values the reference does not know.
const RESERVED: [&str; 11] =
    ["java.", "jdk.", "sun.", "os.", "user.", "file.", "path.", "native.", "std", "awt.", "line."];

pub(super) fn declare(library: &mut Library) {
    let class = library.add(FINAL, "System").field(CONSTANT, "in", "LInputStream;");
    class.fields(CONSTANT, "out err", "LPrintStream;").fields(
        PRIVATE | STATIC,
        "properties runtime epoch",
        "LObject;",
    );
    methods! { class, t, c;
        STATIC => {
            "<clinit>()V" () => {
                let epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64;
                let [out, err] = [1, 2].map(|number: i32| t.make("PrintStream", &[number.into()]));
                let objects = [
                    t.make("StandardInput", &[])?,
                    out?,
                    err?,
                    super::maps::new_map(t, "HashMap")?,
                    t.make("Runtime", &[])?,
                ];
                c.assign_statics(objects.map(Value::from).into_iter().chain([epoch.into()]))
            };
        }
        PUBLIC | STATIC => {
            "setIn(LInputStream;)V" (stream: Value) => c.method.class.statics[0].set(stream);
            "setOut(LPrintStream;)V" (stream: Value) => c.method.class.statics[1].set(stream);
            "setErr(LPrintStream;)V" (stream: Value) => c.method.class.statics[ERR].set(stream);
            "lineSeparator()LString;" () => "\n";
            "nanoTime()J" () => t.machine.now() as i64;
            "currentTimeMillis()J" () =>
                t.static_value("System", EPOCH)?.get::<i64>() + (t.machine.now() / 1_000_000) as i64;
            "identityHashCode(LObject;)I" (object: Option<Obj>) => object.map_or(0, |it| t.machine.identity_hash(it));
            "arraycopy(LObject;ILObject;II)V" (from: Obj, at: i32, to: Obj, place: i32, count: i32) =>
                copy(t, (from, at), (to, place), count)?;
            "gc()V" () => collect(t)?;
            "runFinalization()V" () => ();
            "exit(I)V" (status: i32) => t.exit(status)?;
            "getProperty(LString;{,LString;})LString;" (key: Obj, other: Value) =>
                property(t, c, key)?.object().or(other.object());
            "setProperty(LString;LString;)LString;" (key: Obj, value: Obj) => {
                let properties = t.static_value("System", PROPERTIES)?;
                t.send("Map.put", &[properties, key.into(), value.into()])?
            };
            "clearProperty(LString;)LString;" (key: Obj) => {
                let properties = t.static_value("System", PROPERTIES)?;
                t.send("Map.remove", &[properties, key.into()])?
            };
        }
    }
    methods! { library.add(FINAL, "Runtime"), t, c;
        PUBLIC | STATIC => {
            "getRuntime()LRuntime;" () => t.static_value("System", RUNTIME)?;
        }
        PUBLIC => {
            "gc()V" () => collect(t)?;
            "runFinalization()V" () => ();
            "availableProcessors()I" () => 1;
            "exit(I)V" (_: Obj, status: i32) => t.exit(status)?;
            "halt(I)V" (_: Obj, status: i32) => { t.machine.process()?.hooks.take(); t.exit(status)? };
            "addShutdownHook(LThread;)V" (_: Obj, hook: Obj) => t.machine.process()?.hooks.borrow_mut().push(hook);
        }
    }
}

pub(super) fn property<'w>(t: &mut Thread<'_, 'w>, c: &Call<'_, 'w>, key: Obj<'w>) -> Exec<'w> {
    let properties = t.static_value("System", PROPERTIES)?;
    let (value, key) = (t.send("Map.get", &[properties, key.into()])?, key.text()?);
    let release = t.referee.arbiter.release().0;
    match &*key {
        _ if value.object().is_some() => Ok(value),
        b"line.separator" => t.string("\n"),
        b"file.separator" => t.string("/"),
        b"path.separator" => t.string(":"),
        b"java.specification.version" if release == 8 => t.string("1.8"),
        b"java.specification.version" => t.string(&release.to_string()),
        _ if RESERVED.iter().any(|it| key.starts_with(it.as_bytes())) => {
            Err(c.unsupported(format_args!("for {key}")))
        }
        _ => Ok(Value::NULL),
    }
}

/// `System.arraycopy`
pub(super) fn copy<'w>(
    t: &Thread<'_, 'w>,
    (from, at): (Obj<'w>, i32),
    (to, place): (Obj<'w>, i32),
    count: i32,
) -> Exec<'w, ()> {
    let types = from.class.component().zip(to.class.component());
    let Some((source, target)) = types.filter(|(a, b)| a.primitive() == b.primitive()) else {
        return Err(t.unworded("ArrayStoreException"));
    };
    let part = |array: Obj<'w>, start: i32, side: &str| {
        let end = i64::from(start) + i64::from(count);
        if start < 0 || count < 0 || t.referee.before(11) && end > array.slots.len() as i64 {
            return Err(t.unworded("ArrayIndexOutOfBoundsException"));
        }
        array.slots.get(start as usize..end as usize).ok_or_else(|| {
            let kind =
                if source.is_primitive() { type_name(&source.name) } else { "object array".into() };
            let message = format_args!(
                "arraycopy: last {side} index {end} out of bounds for {kind}[{}]",
                array.slots.len()
            );
            t.error("ArrayIndexOutOfBoundsException", message)
        })
    };
    let pairs = part(from, at, "source")?.iter().zip(part(to, place, "destination")?);
    t.machine.spend(pairs.len() / 8)?;
    if from == to && at < place {
        pairs.rev().for_each(|(from, to)| to.set(from.get()));
        return Ok(());
    }
    let fits = source.is_subtype_of(target);
    for (from, to) in pairs {
        if !fits && from.get().object().is_some_and(|it| !it.class.is_subtype_of(target)) {
            return Err(t.unworded("ArrayStoreException"));
        }
        to.set(from.get());
    }
    Ok(())
}
