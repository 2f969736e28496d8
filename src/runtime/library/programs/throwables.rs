//! Throwable's methods, stack traces, and the exceptions of the class library.

use super::classes::name;
use super::prelude::*;
use super::system::ERR;
use crate::runtime::exec::Position;
use crate::runtime::library::throwables::declare_all;
use crate::runtime::library::{CAUSE, MESSAGE};
use crate::runtime::names::dotted;

/// The slots that a program's Throwable has besides. The explanation stands in a stack trace for
/// a message that is not known. The backtrace is a holder of positions, or an array of elements.
pub(in crate::runtime) const EXPLANATION: usize = 2;
pub(in crate::runtime) const BACKTRACE: usize = 3;
/// An array, or `true` if suppression is disabled.
const SUPPRESSED: usize = 4;

/// Some are here only so that code which catches them can be verified.
const HIERARCHY: &[(&str, &str)] = &[
    ("Error", "ThreadDeath"),
    ("VirtualMachineError", "UnknownError"),
    (
        "Exception",
        "java/util/concurrent/TimeoutException java/util/concurrent/ExecutionException+! \
         invoke/LambdaConversionException invoke/StringConcatException",
    ),
    (
        "IOException",
        "java/io/EOFException java/io/FileNotFoundException java/io/UnsupportedEncodingException \
         java/net/MalformedURLException",
    ),
    (
        "ReflectiveOperationException",
        "NoSuchFieldException NoSuchMethodException reflect/InvocationTargetException",
    ),
    (
        "RuntimeException",
        "MatchException+ IllegalCallerException+! TypeNotPresentException \
         reflect/InaccessibleObjectException reflect/UndeclaredThrowableException \
         java/io/UncheckedIOException java/util/ConcurrentModificationException+! \
         java/util/NoSuchElementException+! java/util/EmptyStackException",
    ),
    ("NoSuchElementException", "java/util/InputMismatchException"),
    (
        "IllegalArgumentException",
        "NumberFormatException IllegalThreadStateException java/util/IllegalFormatException",
    ),
    (
        "IllegalFormatException",
        "java/util/IllegalFormatConversionException java/util/MissingFormatArgumentException \
         java/util/UnknownFormatConversionException",
    ),
];

pub(super) fn declare(library: &mut Library) {
    declare_all(library, HIERARCHY);
    library.open("MatchException").since(21);
    // These have members of their own, and word their own messages.
    for class in [
        "TypeNotPresentException",
        "UndeclaredThrowableException",
        "IllegalFormatConversionException",
        "MissingFormatArgumentException",
        "UnknownFormatConversionException",
    ] {
        library.open(class).bodiless(PUBLIC, &["<init>(LString;)V"]).omitting(Omitted::Unknown);
    }
    methods! { library.open("Throwable").slots("explanation backtrace suppressed"), t, c;
        PUBLIC => {
            "getCause()LThrowable;" (this: Obj) => this.slot(CAUSE).copied();
            "getMessage()LString;" (this: Obj) => match this.slot(MESSAGE) {
                Value::Unset => return Err(c.unsupported(format_args!("for this {}", this.class.name))),
                message => message,
            };
            "getLocalizedMessage()LString;" (this: Value) => t.send("Throwable.getMessage", &[this])?;
            "toString()LString;" (this: Obj) =>
                match t.send("Throwable.getLocalizedMessage", &[this.into()])?.object() {
                    Some(message) => [&utf16(&format!("{}: ", name(this.class)?)), message.units()?].concat(),
                    None => utf16(&name(this.class)?),
                };
            "initCause(LThrowable;)LThrowable;" (this: Obj, cause: Value) => { init_cause(t, this, cause)?; this };
            "fillInStackTrace()LThrowable;" (this: Obj) => { t.machine.fill_in_stack_trace(this)?; this };
            "getStackTrace()[LStackTraceElement;" (this: Obj) => Array(elements(t, this)?);
            "setStackTrace([LStackTraceElement;)V" (this: Obj, elements: Obj) => this.set(BACKTRACE, elements.into());
            "printStackTrace()V" (this: Value) => {
                let err = t.static_value("System", ERR)?;
                t.send("Throwable.printStackTrace(LPrintStream;", &[this, err])?
            };
            "printStackTrace({LPrintStream;,LPrintWriter;})V" (this: Obj, to: Obj) =>
                Printer { to, seen: Vec::new() }.print(t, this, ["", ""], &[])?;
        }
        PUBLIC | FINAL => {
            "getSuppressed()[LThrowable;" (this: Obj) => Array(suppressed(this));
            "addSuppressed(LThrowable;)V" (this: Obj, other: Option<Obj>) => suppress(t, this, other)?;
        }
    }
    for class in ["Throwable", "Exception", "RuntimeException", "Error"] {
        library.open(class).method(PROTECTED, "<init>(LString;LThrowable;ZZ)V", |t, c| {
            c.object(0)?.set(SUPPRESSED, (!c.get::<bool>(3)).into());
            construct(t, c.object(0)?, c.get(1), c.get::<Value>(2).copied(), c.get(4))
        });
    }
    library.open("UncheckedIOException").method(
        PUBLIC,
        "<init>({,LString;}LIOException;)V",
        construct_throwable,
    );
    methods! { library.open("UncheckedIOException"), t, c;
        PUBLIC => { "getCause()LIOException;" (this: Obj) => this.slot(CAUSE).copied(); }
    }
    methods! { library.open("AssertionError"), t, c;
        PUBLIC => {
            "<init>({Z,C,I,J,F,D,LObject;})V" (this: Obj, detail: Any) => {
                let message = t.shown(detail)?.returned(t, c)?;
                construct(t, this, message, if t.is(detail.0, "Throwable") { detail.0 } else { Value::Unset }, true)?
            };
        }
    }
    for (class, getter) in [
        ("ExceptionInInitializerError", "getException()LThrowable;"),
        ("ClassNotFoundException", "getException()LThrowable;"),
        ("InvocationTargetException", "getTargetException()LThrowable;"),
    ] {
        library.open(class).method(PUBLIC, getter, |_, c| Ok(c.object(0)?.slot(CAUSE).copied()));
    }
    library.open("InvocationTargetException").method(
        PUBLIC,
        "<init>(LThrowable;)V",
        construct_throwable,
    );
    for class in [
        "IndexOutOfBoundsException",
        "ArrayIndexOutOfBoundsException",
        "StringIndexOutOfBoundsException",
    ] {
        library.open(class).method(PUBLIC, "<init>(I)V", |t, c| {
            let start = match &c.method.class.name["java/lang/".len()..] {
                [b'A', ..] => "Array index",
                [b'S', ..] => "String index",
                _ => "Index",
            };
            let message = t.string(&format!("{start} out of range: {}", c.get::<i32>(1)))?;
            construct(t, c.object(0)?, message, Value::Unset, true)
        });
    }

    methods! { library.add(FINAL, "StackTraceElement : Serializable").slots("class method file line"), t, c;
        PUBLIC => {
            "<init>(LString;LString;LString;I)V" () => crate::runtime::library::assign::<0>(t, c)?;
            "getClassName()LString;" (this: Obj) => this.slot(0);
            "getMethodName()LString;" (this: Obj) => this.slot(1);
            "getFileName()LString;" (this: Obj) => this.slot(2);
            "getLineNumber()I" (this: Obj) => this.slot(3);
            "toString()LString;" (this: Obj) => element_text(this)?;
            "equals(LObject;)Z" (this: Obj, other: Option<Obj>) =>
                other.filter(|it| it.class == this.class).map(element_text).transpose()? == Some(element_text(this)?);
        }
    }
    library.open("StackTraceElement").bodiless(PUBLIC, &["hashCode()I"]);
}

/// The constructors that take a message, a cause, both or neither.
pub(in crate::runtime::library) fn construct_throwable<'w>(
    t: &mut Thread<'_, 'w>,
    c: &Call<'_, 'w>,
) -> Exec<'w> {
    let (this, class) = (c.object(0)?, &c.method.class.name);
    let has_message = c.method.descriptor.starts_with(b"(Ljava/lang/String;");
    let cause = c.arguments.get(1 + usize::from(has_message)).map(|it| it.copied());
    // These take no message from a cause, and have a null one if they are given none.
    let wraps = [&b"InInitializerError"[..], b"TargetException", b"ClassNotFoundException"];
    let wraps = wraps.iter().any(|it| class.ends_with(it));
    let message = match cause.filter(|it| it.object().is_some() && !wraps) {
        _ if has_message => c.get(1),
        Some(cause) => t.send("Object.toString", &[cause])?,
        None => Value::NULL,
    };
    construct(
        t,
        this,
        message,
        cause.unwrap_or(if wraps { Value::NULL } else { Value::Unset }),
        true,
    )
}

fn construct<'w>(
    t: &mut Thread<'_, 'w>,
    this: Obj<'w>,
    message: Value<'w>,
    cause: Value<'w>,
    traced: bool,
) -> Exec<'w> {
    this.set(MESSAGE, message.copied());
    this.set(CAUSE, cause);
    if traced { t.send("Throwable.fillInStackTrace", &[this.into()]) } else { Ok(Value::Unset) }
}

fn init_cause<'w>(t: &mut Thread<'_, 'w>, this: Obj<'w>, cause: Value<'w>) -> Exec<'w, ()> {
    if !matches!(this.slot(CAUSE), Value::Unset) {
        let other =
            if cause.object().is_some() { lossy(t.text_of(cause)?) } else { "a null".into() };
        return Err(t.caused(
            t.error("IllegalStateException", format_args!("Can't overwrite cause with {other}")),
            this,
        ));
    }
    if cause.object() == Some(this) {
        return Err(t.caused(t.error(ILLEGAL, "Self-causation not permitted"), this));
    }
    this.set(CAUSE, cause);
    Ok(())
}

fn suppressed(exception: Obj<'_>) -> Vec<Value<'_>> {
    exception.slot(SUPPRESSED).object().map(components).unwrap_or_default()
}

fn suppress<'w>(t: &Thread<'_, 'w>, this: Obj<'w>, other: Option<Obj<'w>>) -> Exec<'w, ()> {
    let other = other
        .ok_or_else(|| t.error("NullPointerException", "Cannot suppress a null exception."))?;
    if other == this {
        return Err(t.caused(t.error(ILLEGAL, "Self-suppression not permitted"), this));
    }
    if !this.slot(SUPPRESSED).get::<bool>() {
        let all = [suppressed(this), vec![other.into()]].concat();
        this.set(SUPPRESSED, t.machine.array_with(t.class("Throwable")?, &all)?.into());
    }
    Ok(())
}

pub(super) fn element<'w>(t: &Thread<'_, 'w>, position: Position<'w>) -> Exec<'w> {
    let string = |text: Option<Text>| {
        text.map(|it| t.machine.intern(&it, None)).transpose().map(Value::from)
    };
    let class = string(Some(dotted(&position.class.name)))?;
    let (method, file) =
        (string(position.method().map(|it| it.name.into()))?, string(position.source_file())?);
    Ok(t.make(
        "StackTraceElement",
        &[class, method, file, position.line().map_or(-1, i32::from).into()],
    )?
    .into())
}

fn elements<'w>(t: &Thread<'_, 'w>, exception: Obj<'w>) -> Exec<'w, Vec<Value<'w>>> {
    match exception.slot(BACKTRACE).object() {
        Some(array) if array.class.component().is_some() => Ok(components(array)),
        Some(holder) => holder.positions()?.iter().map(|&it| element(t, it)).collect(),
        None => Ok(Vec::new()),
    }
}

fn element_text<'w>(element: Obj<'w>) -> Exec<'w, String> {
    let part = |slot| element.slot(slot).object().and_then(|it| it.units().ok()).map(lossy);
    let place = match (part(2), element.slot(3).get::<i32>()) {
        (_, -2) => "Native Method".into(),
        (Some(file), line @ 0..) => format!("{file}:{line}"),
        (file, _) => file.unwrap_or("Unknown Source".into()),
    };
    Ok(format!("{}.{}({place})", part(0).unwrap_or_default(), part(1).unwrap_or_default()))
}

/// Prints a stack trace in the form that `printStackTrace` documents.
struct Printer<'w> {
    to: Obj<'w>,
    seen: Vec<Obj<'w>>,
}

impl<'w> Printer<'w> {
    fn line(&self, t: &mut Thread<'_, 'w>, line: String) -> Exec<'w, ()> {
        let selector = match t.is(self.to, "PrintStream") {
            true => "PrintStream.println(LObject;",
            false => "PrintWriter.println(LObject;",
        };
        t.send(selector, &[self.to.into(), t.string(&line)?]).map(drop)
    }

    fn print(
        &mut self,
        t: &mut Thread<'_, 'w>,
        exception: Obj<'w>,
        [indent, caption]: [&str; 2],
        enclosing: &[String],
    ) -> Exec<'w, ()> {
        let title = match (exception.slot(MESSAGE), exception.slot(EXPLANATION).object()) {
            (Value::Unset, Some(why)) => {
                format!("{}: {}", name(exception.class)?, lossy(why.units()?))
            }
            (Value::Unset, None) => name(exception.class)?,
            _ => lossy(t.text_of(exception.into())?),
        };
        if self.seen.contains(&exception) {
            return self.line(t, format!("{indent}{caption}[CIRCULAR REFERENCE: {title}]"));
        }
        self.seen.push(exception);
        self.line(t, format!("{indent}{caption}{title}"))?;
        let frames = elements(t, exception)?.into_iter().map(|it| element_text(non_null(it)?));
        let frames = frames.collect::<Exec<Vec<_>>>()?;
        let common =
            frames.iter().rev().zip(enclosing.iter().rev()).take_while(|(a, b)| a == b).count();
        for frame in &frames[..frames.len() - common] {
            self.line(t, format!("{indent}\tat {frame}"))?;
        }
        if common > 0 {
            self.line(t, format!("{indent}\t... {common} more"))?;
        }
        t.nested(|t| {
            for other in suppressed(exception) {
                self.print(t, non_null(other)?, [&format!("{indent}\t"), "Suppressed: "], &frames)?;
            }
            let cause = t.send("Throwable.getCause", &[exception.into()])?.object();
            cause.map_or(Ok(()), |cause| self.print(t, cause, [indent, "Caused by: "], &frames))
        })
    }
}
