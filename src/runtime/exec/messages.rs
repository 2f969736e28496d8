//! The exceptions that the JVM throws in a program, with HotSpot's messages. A message that is not
//! known stays unset, and a program that asks for it is stopped.

use super::stack::Position;
use super::{Abrupt, Machine, null};
use crate::classfile::descriptor;
use crate::rules::{ErrorClass, Rule};
use crate::runtime::class::Class;
use crate::runtime::failure::{Failure, Stop};
use crate::runtime::library::{self, BACKTRACE, CAUSE, EXPLANATION, MESSAGE};
use crate::runtime::link::MethodType;
use crate::runtime::names::{dotted, lossy, signature, type_name};
use crate::runtime::object::{Object, Payload, Value};
use crate::verify::Fault;

/// The most frames of a stack trace, as in HotSpot.
const TRACE_DEPTH: usize = 1024;

fn name(class: &Class) -> String {
    dotted(&class.name).to_string_lossy()
}

impl<'w> Machine<'w> {
    /// Records the frames of a program's thread, less those that are making the exception.
    pub fn fill_in_stack_trace(&self, exception: &'w Object<'w>) -> Result<(), Stop> {
        if self.process.is_some() {
            let makes_it = |it: &Position<'w>| {
                exception.class.extends(it.class)
                    && it
                        .method()
                        .is_some_and(|it| it.is_constructor() || it.name == b"fillInStackTrace")
            };
            let positions: Box<[_]> =
                self.stack().positions().skip_while(makes_it).take(TRACE_DEPTH).collect();
            self.occupy(positions.len())?;
            let holder = self.core_object(library::OBJECT, Payload::Positions(positions))?;
            exception.set(BACKTRACE, holder.into());
        }
        Ok(())
    }

    fn message(&self, text: Option<&str>) -> Result<Value<'w>, Stop> {
        Ok(text.map(|it| self.string(it.encode_utf16().collect())).transpose()?.into())
    }

    /// Throws a new instance of a core class, with this message and no cause.
    #[cold]
    pub fn raise(&self, class: &str, message: Option<&str>) -> Abrupt<'w> {
        let made = self.throwable(class).and_then(|exception| {
            if self.process.is_some() {
                exception.set(MESSAGE, self.message(message)?);
            }
            Ok(exception)
        });
        made.map_or_else(Abrupt::from, Abrupt::Thrown)
    }

    /// A broken rule. A program gets HotSpot's message for it.
    #[cold]
    fn worded(&self, fault: Fault, message: impl FnOnce(u16) -> Option<String>) -> Abrupt<'w> {
        let release = self.linker.referee.arbiter.release().0;
        match self.process.as_ref().and_then(|_| message(release)) {
            Some(message) => self.raise(fault.error.internal_name(), Some(&message)),
            None => fault.into(),
        }
    }

    pub fn out_of_bounds(&self, index: i32, length: usize) -> Abrupt<'w> {
        let why = format_args!("index {index} is not below {length}");
        self.worded(Fault::new(Rule::EXEC_ARRAY_INDEX, why), |release| match release {
            ..11 => Some(index.to_string()),
            _ => Some(format!("Index {index} out of bounds for length {length}")),
        })
    }

    pub(super) fn negative_size(&self, length: i32) -> Abrupt<'w> {
        let why = format_args!("an array cannot have {length} components");
        let fault = Fault::new(Rule::EXEC_ARRAY_SIZE, why);
        self.worded(fault, |release| (release >= 11).then(|| length.to_string()))
    }

    pub fn cannot_store(&self, class: &Class<'w>, required: &Class<'w>) -> Abrupt<'w> {
        let why = format_args!("an instance of {class} is not a {required}");
        self.worded(Fault::new(Rule::EXEC_ARRAY_STORE, why), |_| Some(name(class)))
    }

    pub(super) fn cannot_cast(
        &self,
        from: &'w Class<'w>,
        to: &'w Class<'w>,
        by_reflection: bool,
    ) -> Abrupt<'w> {
        let fault =
            Fault::new(Rule::EXEC_CAST, format_args!("an instance of {from} is not a {to}"));
        self.worded(fault, |release| {
            library::has_real_name(from).then_some(())?;
            let (one, other) = (name(from), name(to));
            if by_reflection {
                return Some(format!("Cannot cast {one} to {other}"));
            }
            if release < 11 {
                return Some(format!("{one} cannot be cast to {other}"));
            }
            let places = match (self.module(from), self.module(to)) {
                (here, there) if here == there => format!("{one} and {other} are in {here}"),
                (here, there) => format!("{one} is in {here}; {other} is in {there}"),
            };
            Some(format!("class {one} cannot be cast to class {other} ({places})"))
        })
    }

    fn module(&self, class: &'w Class<'w>) -> String {
        match library::loader_title(self, class.loader).filter(|_| class.element().is_derived()) {
            Some(loader) => format!("unnamed module of loader {loader}"),
            None => "module java.base of loader 'bootstrap'".into(),
        }
    }

    /// An object's identity hash code, which is the same in every run of a program.
    pub fn identity_hash(&self, object: &Object) -> i32 {
        if let (0, Some(process)) = (object.hash.get(), &self.process) {
            object.hash.set(process.random.borrow_mut().i32(1..));
        }
        object.hash.get()
    }

    /// The refusal of `asType`.
    pub fn cannot_convert(&self, from: &MethodType<'w>, to: &MethodType<'w>) -> Abrupt<'w> {
        let (from, to) = (library::type_string(from), library::type_string(to));
        let message = format!("cannot convert MethodHandle{from} to {to}");
        self.raise(library::WRONG_METHOD_TYPE, Some(&message))
    }

    /// The refusal of `invokeExact`.
    pub(super) fn inexact(&self, own: &MethodType<'w>, site: &MethodType<'w>) -> Abrupt<'w> {
        let (own, site) = (library::type_string(own), library::type_string(site));
        let message = match self.linker.referee.before(21) {
            true => format!("expected {own} but found {site}"),
            false => format!("handle's method type {own} but found {site}"),
        };
        self.raise(library::WRONG_METHOD_TYPE, Some(&message))
    }

    /// 5.5 step 5
    pub(super) fn erroneous(&self, class: &'w Class<'w>) -> Abrupt<'w> {
        let why = format_args!("the initialization of {class} has failed");
        let error = self.worded(Fault::new(Rule::INIT_ERRONEOUS, why), |_| {
            Some(format!("Could not initialize class {}", name(class)))
        });
        let (Abrupt::Thrown(thrown), Some(process)) = (&error, &self.process) else {
            return error;
        };
        let failures = process.failures.borrow();
        let first = failures.iter().find(|(failed, ..)| *failed == class);
        if let Some((_, exception, thread)) = first.filter(|_| !self.linker.referee.before(17)) {
            let text = exception.slot(MESSAGE).object().and_then(|it| it.text().ok());
            let text = text.map_or(String::new(), |it| format!(": {}", it.to_string_lossy()));
            let (class, thread) = (name(exception.class), thread.to_string_lossy());
            let message = format!("Exception {class}{text} [in thread \"{thread}\"]");
            let wrapper = ErrorClass::ExceptionInInitializerError.internal_name();
            if let Abrupt::Thrown(cause) = self.raise(wrapper, Some(&message)) {
                cause.set(BACKTRACE, exception.slot(BACKTRACE));
                thrown.set(CAUSE, cause.into());
            }
        }
        error
    }

    /// The exception object of an abrupt completion in a program. `at` is the instruction that has
    /// broken a rule, unless a method of the core library has.
    pub(super) fn worded_exception(
        &self,
        abrupt: Abrupt<'w>,
        at: Option<Position<'w>>,
    ) -> Result<&'w Object<'w>, Stop> {
        let from_loader = || self.process().ok()?.thrown.take();
        let not_found = |fault: &Fault| {
            let name = fault.class.as_ref().map(|it| dotted(it).to_string_lossy());
            let own = from_loader().filter(|it| it.is_a(library::NOT_FOUND));
            own.map_or_else(|| self.exception(self.raise(library::NOT_FOUND, name.as_deref())), Ok)
        };
        let (fault, is_repeated) = match abrupt {
            Abrupt::Thrown(exception) => return Ok(exception),
            Abrupt::Failed(Failure::Stop(stop)) => return Err(stop),
            Abrupt::Failed(Failure::LoaderThrew) => {
                return from_loader().ok_or_else(Stop::unverified);
            }
            Abrupt::Failed(Failure::NotFound(fault)) => return not_found(&fault),
            Abrupt::Failed(Failure::Broken(fault)) => (fault, false),
            Abrupt::Failed(Failure::Repeated(_, fault)) => (fault, true),
        };
        if ![Rule::LOAD_NOT_FOUND, Rule::LOAD_WRONG_ANSWER].contains(&fault.rule) {
            return self.error_for(&fault, at);
        }
        let (errors, key) = (&self.process()?.load_errors, (fault.rule, fault.class.clone()));
        let first = errors.borrow().get(&key).copied().filter(|_| is_repeated);
        if let Some(first) = first {
            let again = self.instance(first.class)?;
            again.set(MESSAGE, first.slot(MESSAGE));
            again.set(EXPLANATION, first.slot(EXPLANATION));
            again.set(
                CAUSE,
                if self.linker.referee.before(17) { Value::Unset } else { first.slot(CAUSE) },
            );
            return self.fill_in_stack_trace(again).map(|()| again);
        }
        let error = match fault.rule == Rule::LOAD_NOT_FOUND {
            true => {
                let (error, cause) = (self.error_for(&fault, at)?, not_found(&fault)?);
                error.set(CAUSE, cause.into());
                error
            }
            false => from_loader().map_or_else(|| self.error_for(&fault, at), Ok)?,
        };
        errors.borrow_mut().insert(key, error);
        Ok(error)
    }

    fn error_for(&self, fault: &Fault, at: Option<Position<'w>>) -> Result<&'w Object<'w>, Stop> {
        let error = self.throwable(fault.error.internal_name())?;
        match self.hotspot_message(fault, at) {
            Some(message) => error.set(MESSAGE, self.message(message.as_deref())?),
            None => error.set(EXPLANATION, self.message(Some(&fault.to_string()))?),
        }
        Ok(error)
    }

    /// The message for a fault, if it is known. It may be known to be null.
    fn hotspot_message(&self, fault: &Fault, at: Option<Position<'w>>) -> Option<Option<String>> {
        let before = |release| self.linker.referee.before(release);
        let reference = || at?.class.file().ok()?.member_ref(at?.instruction()?.index);

        Some(Some(match fault.rule {
            Rule::EXEC_DIVIDE_BY_ZERO => "/ by zero".into(),
            Rule::EXEC_NULL if before(15) => return Some(None),
            Rule::EXEC_NULL => null::message(at?)?,
            Rule::EXEC_MONITOR if before(12) => return Some(None),
            Rule::EXEC_MONITOR => "current thread is not owner".into(),
            Rule::EXEC_ARRAY_SIZE | Rule::INIT_EXCEPTION => return Some(None),
            Rule::LOAD_NOT_FOUND | Rule::LOAD_WRONG_ANSWER | Rule::DERIVE_CIRCULAR => {
                fault.class.as_ref()?.to_string_lossy()
            }
            Rule::LOAD_PROHIBITED_PACKAGE => {
                let package = dotted(descriptor::package(fault.class.as_ref()?));
                format!("Prohibited package name: {}", package.to_string_lossy())
            }
            Rule::RESOLVE_ABSTRACT_NEW => {
                lossy(&dotted(at?.class.file().ok()?.class_name(at?.instruction()?.index)?))
            }
            Rule::RESOLVE_NO_SUCH_FIELD => match reference()? {
                field if before(21) => lossy(field.name),
                field => format!(
                    "Class {} does not have member field '{} {}'",
                    lossy(&dotted(field.class)),
                    type_name(field.descriptor),
                    lossy(field.name)
                ),
            },
            Rule::RESOLVE_NO_SUCH_METHOD | Rule::NATIVE_UNBOUND => {
                let (method, descriptor) = reference().map(|it| (it, it.descriptor))?;
                let name = format!("{}.{}", lossy(&dotted(method.class)), lossy(method.name));
                let result = type_name(descriptor::parameters(descriptor).result());
                match before(11) {
                    true => name + &lossy(descriptor),
                    false => format!("'{result} {name}{}'", signature(descriptor, ", ")),
                }
            }
            _ => return None,
        }))
    }
}
