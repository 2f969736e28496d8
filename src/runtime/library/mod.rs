//! The core library: platform classes, with their methods in Rust.
//!
//! Cases see only the few whose behaviour a specification fixes. Programs see those of [`programs`]
//! too. Each view is built once and shared by every run. To add a method, add a line to its class.

mod boxes;
mod build;
mod invoke;
mod lang;
mod probe;
mod programs;
mod reflect;
mod throwables;

use std::sync::{Arc, LazyLock};

pub(super) use boxes::unboxed;
pub(super) use invoke::{POLYMORPHIC, TARGET};
pub(super) use programs::{
    BACKTRACE, EXPLANATION, PHANTOM_REFERENCE, REFERENT, Table, WEAK_REFERENCE, call_lambda,
    has_real_name, loader_title, main_thread, report_uncaught, type_string,
};
pub(super) use throwables::{CAUSE, MESSAGE};

use super::class::Member;
use super::exec::{Exec, Thread, non_null};
use super::failure::Stop;
use super::object::{Object, Operand, Payload, Value};
use super::referee::Referee;
use crate::classfile::Escaped;
use crate::rules::Release;
use crate::verify::{Definition, Derived};
use build::{Classes, Library};

pub(super) const OBJECT: &str = "java/lang/Object";
pub(super) const CLASS: &str = "java/lang/Class";
pub(super) const STRING: &str = "java/lang/String";
pub(super) const ERROR: &str = "java/lang/Error";
pub(super) const CLONEABLE: &str = "java/lang/Cloneable";
pub(super) const SERIALIZABLE: &str = "java/io/Serializable";
pub(super) const NOT_FOUND: &str = "java/lang/ClassNotFoundException";
pub(super) const ILLEGAL_STATE: &str = "java/lang/IllegalStateException";
pub(super) const INSTANTIATION_EXCEPTION: &str = "java/lang/InstantiationException";
pub(super) const CALL_SITE: &str = "java/lang/invoke/CallSite";
pub(super) const LOOKUP: &str = "java/lang/invoke/MethodHandles$Lookup";
pub(super) const METHOD_HANDLE: &str = "java/lang/invoke/MethodHandle";
pub(super) const METHOD_TYPE: &str = "java/lang/invoke/MethodType";
pub(super) const WRONG_METHOD_TYPE: &str = "java/lang/invoke/WrongMethodTypeException";

/// The packages in and under which a JDK from 8 on may have classes.
const PLATFORM_PACKAGES: &[(&str, &str)] = &[
    ("java/", "applet awt beans io lang math net nio rmi security sql text time util"),
    (
        "javax/",
        "accessibility activation activity annotation crypto imageio jws lang management naming \
         net print rmi script security smartcardio sound sql swing tools transaction xml",
    ),
    ("com/", "oracle sun"),
    ("org/", "ietf jcp omg w3c xml"),
    ("", "javafx jdk netscape sun"),
];

static FOR_CASES: LazyLock<Classes> = LazyLock::new(|| {
    let mut library = common();
    probe::declare(&mut library);
    library.build(false)
});

static FOR_PROGRAMS: LazyLock<Classes> = LazyLock::new(|| {
    let mut library = common();
    programs::declare(&mut library);
    library.build(true)
});

fn common() -> Library {
    let mut library = Library::default();
    lang::declare(&mut library);
    throwables::declare(&mut library);
    boxes::declare(&mut library);
    reflect::declare(&mut library);
    invoke::declare(&mut library);
    library
}

/// The definition of `java.lang.Object`, for verifying classes without a JDK.
pub fn object() -> Option<Arc<Definition>> {
    FOR_CASES.get(OBJECT.as_bytes()).map(|class| class.derived.definition.clone())
}

/// The core class with this name. It is an error if only the real platform may have one.
pub(super) fn find(name: &[u8], referee: &Referee) -> Result<Option<&'static CoreClass>, Stop> {
    match if referee.is_absent { &FOR_PROGRAMS } else { &FOR_CASES }.get(name) {
        Some(class) => Ok(Some(class).filter(|class| class.since <= referee.arbiter.release())),
        None if in_platform(name) => Err(Stop::unsupported(Escaped(name))),
        None => Ok(None),
    }
}

/// Whether a JDK may have a class of this name.
pub(super) fn in_platform(name: &[u8]) -> bool {
    PLATFORM_PACKAGES.iter().any(|(parent, packages)| {
        let rest = name.strip_prefix(parent.as_bytes()).unwrap_or_default();
        let package = memchr::memchr(b'/', rest).map(|end| &rest[..end]);
        package.is_some_and(|package| lists(packages, package))
    })
}

fn lists(words: &str, word: &[u8]) -> bool {
    words.split_ascii_whitespace().any(|listed| listed.as_bytes() == word)
}

/// A class of the core library.
pub(super) struct CoreClass {
    pub derived: Derived<'static>,
    since: Release,
    /// The body of each method, if it has one that the reference can run.
    bodies: Vec<Option<Body>>,
    omitted: Omitted,
    is_for_programs: bool,
}

/// The members that the real class has beyond those of ours.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Omitted {
    Nothing,
    /// Constructors, and members with these names. A class that others extend lists them, so that
    /// a member that a subclass lacks is known to be missing.
    Named(&'static str),
    Unknown,
}

impl CoreClass {
    /// Whether a search for a member of this name must stop, unless a class declares it. A program
    /// goes on to the superinterfaces, and is stopped only if the search fails.
    pub fn may_have(&self, name: &[u8]) -> bool {
        !self.is_for_programs && self.may_omit(name)
    }

    /// Whether the real class may have other members of this name than ours.
    pub fn may_omit(&self, name: &[u8]) -> bool {
        match self.omitted {
            Omitted::Nothing => false,
            Omitted::Named(names) => lists(names, name),
            Omitted::Unknown => true,
        }
    }

    /// Whether it has every member of the real class.
    pub fn is_complete(&self) -> bool {
        self.omitted == Omitted::Nothing
    }

    pub fn call<'w>(
        &self,
        thread: &mut Thread<'_, 'w>,
        method: Member<'w>,
        arguments: &[Value<'w>],
    ) -> Exec<'w> {
        if !self.is_for_programs {
            let strings = arguments.iter().filter_map(|it| match it.object()?.payload.get()? {
                Payload::String(units) => Some(units.len()),
                _ => None,
            });
            thread.machine.spend_on(strings.sum())?;
        }
        match self.bodies.get(usize::from(method.index)) {
            Some(Some(body)) => body(thread, &Call { method, arguments }),
            _ => Err(Stop::unsupported(method).into()),
        }
    }
}

type Body = for<'w> fn(&mut Thread<'_, 'w>, &Call<'_, 'w>) -> Exec<'w>;

/// One invocation of a core method. Its arguments are numbered as local variables are.
struct Call<'a, 'w> {
    method: Member<'w>,
    arguments: &'a [Value<'w>],
}

impl<'w> Call<'_, 'w> {
    fn get<T: Operand<'w>>(&self, index: usize) -> T {
        self.arguments.get(index).copied().unwrap_or_default().get()
    }

    fn reference(&self, index: usize) -> Option<&'w Object<'w>> {
        self.get::<Value>(index).object()
    }

    /// An argument for which null means NullPointerException.
    fn object(&self, index: usize) -> Exec<'w, &'w Object<'w>> {
        non_null(self.get(index))
    }
}

/// The body of a method that does nothing.
fn nothing<'w>(_: &mut Thread<'_, 'w>, _: &Call<'_, 'w>) -> Exec<'w> {
    Ok(Value::Unset)
}

/// The body of a method that gives one of the receiver's fields.
fn getter<'w, const SLOT: usize>(_: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    Ok(call.object(0)?.slot(SLOT))
}

/// The body of a constructor that assigns its arguments to the fields from `FIRST` on.
fn assign<'w, const FIRST: usize>(_: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    let this = call.object(0)?;
    (FIRST..).zip(&call.arguments[1..]).for_each(|(slot, value)| this.set(slot, *value));
    Ok(Value::Unset)
}
