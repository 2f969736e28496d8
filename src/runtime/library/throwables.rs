//! Throwable, and the errors and exceptions that a JVM or a case may throw.

use super::build::Declaration;
use super::{Call, Library, Omitted, SERIALIZABLE, programs};
use crate::classfile::flags::{ABSTRACT, FINAL, PRIVATE, PUBLIC};
use crate::runtime::exec::{Exec, Thread};
use crate::runtime::failure::Stop;
use crate::runtime::object::Value;

/// The slots of a Throwable.
pub(in crate::runtime) const MESSAGE: usize = 0;
pub(in crate::runtime) const CAUSE: usize = 1;

/// Each class with its direct subclasses. All but AssertionError have a constructor that takes a
/// message; `+` marks one that takes a message and a cause, and `!` one that takes only a cause.
const HIERARCHY: &[(&str, &str)] = &[
    ("Throwable", "Exception+! Error+!"),
    (
        "Exception",
        "RuntimeException+! ReflectiveOperationException+! java/io/IOException+! \
         InterruptedException CloneNotSupportedException",
    ),
    (
        "ReflectiveOperationException",
        "ClassNotFoundException+ IllegalAccessException InstantiationException",
    ),
    (
        "RuntimeException",
        "ArithmeticException ArrayStoreException ClassCastException IllegalArgumentException+! \
         IllegalMonitorStateException IllegalStateException+! IndexOutOfBoundsException \
         NegativeArraySizeException NullPointerException SecurityException+! \
         UnsupportedOperationException+! invoke/WrongMethodTypeException",
    ),
    ("IndexOutOfBoundsException", "ArrayIndexOutOfBoundsException StringIndexOutOfBoundsException"),
    ("Error", "AssertionError+ LinkageError+ VirtualMachineError+!"),
    ("VirtualMachineError", "InternalError+! OutOfMemoryError StackOverflowError"),
    (
        "LinkageError",
        "BootstrapMethodError+! ClassCircularityError ClassFormatError ExceptionInInitializerError! \
         IncompatibleClassChangeError NoClassDefFoundError UnsatisfiedLinkError VerifyError",
    ),
    ("ClassFormatError", "UnsupportedClassVersionError"),
    (
        "IncompatibleClassChangeError",
        "AbstractMethodError IllegalAccessError InstantiationError NoSuchFieldError \
         NoSuchMethodError",
    ),
];

/// The other members of Throwable and of its subclasses here.
const OTHERS: Omitted = Omitted::Named(
    "backtrace depth ex exception fillInStackTrace getException getLocalizedMessage getStackTrace \
     initCause printStackTrace readObject serialVersionUID setCause setStackTrace stackTrace \
     suppressedExceptions writeObject",
);

pub(super) fn declare(library: &mut Library) {
    constructors(library.class(0, "Throwable", &["Object", SERIALIZABLE]), "Throwable+!")
        .field(PRIVATE, "detailMessage", "LString;")
        .field(PRIVATE, "cause", "LThrowable;")
        .method(PUBLIC, "getMessage()LString;", |_, call| match call.object(0)?.slot(MESSAGE) {
            Value::Unset => Err(Stop::unsupported("a message that the platform words").into()),
            message => Ok(message),
        })
        .method(PUBLIC, "getCause()LThrowable;", |_, call| match call.object(0)?.slot(CAUSE) {
            Value::Unset => Err(Stop::unsupported("a cause that the platform chooses").into()),
            cause => Ok(cause),
        })
        .bodiless(PUBLIC, &["toString()LString;"])
        .bodiless(PUBLIC | FINAL, &["addSuppressed(LThrowable;)V", "getSuppressed()[LThrowable;"])
        .omitting(OTHERS);

    declare_all(library, HIERARCHY);
}

/// Declares the subclasses in a table like [`HIERARCHY`].
pub(super) fn declare_all(library: &mut Library, hierarchy: &[(&'static str, &'static str)]) {
    for (superclass, subclasses) in hierarchy {
        for marked in subclasses.split_ascii_whitespace() {
            let name = marked.trim_end_matches(['+', '!']);
            let flags = if name == "VirtualMachineError" { ABSTRACT } else { 0 };
            constructors(library.class(flags, name, &[superclass]), marked).omitting(OTHERS);
        }
    }
}

fn constructors<'a>(mut class: &'a mut Declaration, marked: &str) -> &'a mut Declaration {
    if !marked.starts_with("AssertionError") {
        class = class.method(PUBLIC, "<init>(LString;)V", construct);
    }
    if marked.contains('+') {
        class = class.method(PUBLIC, "<init>(LString;LThrowable;)V", construct);
    }
    if marked.contains('!') {
        class = class.method(PUBLIC, "<init>(LThrowable;)V", construct);
    }
    class.method(PUBLIC, "<init>()V", construct)
}

/// Assigns the message and the cause, which are null unless they are given.
fn construct<'w>(thread: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    if thread.machine.process.is_some() {
        return programs::construct_throwable(thread, call);
    }
    let this = call.object(0)?;
    if call.method.descriptor == b"(Ljava/lang/Throwable;)V" {
        this.set(CAUSE, call.get(1));
    } else {
        this.set(MESSAGE, call.reference(1).into());
        this.set(CAUSE, call.reference(2).into());
    }
    Ok(Value::Unset)
}
