//! Making objects: instances, arrays, strings, Class objects and exceptions.

use std::cell::Cell;

use super::{Abrupt, Exec, Machine};
use crate::case::Thrown;
use crate::classfile::Text;
use crate::rules::{ErrorClass, Rule};
use crate::runtime::class::Class;
use crate::runtime::failure::{Failure, Limit, Stop, broken};
use crate::runtime::library::{self, CAUSE};
use crate::runtime::object::{Object, Payload, Value};
use crate::verify::Fault;

impl<'w> Machine<'w> {
    /// An object with so many slots, which hold default values.
    pub fn allocate(
        &self,
        class: &'w Class<'w>,
        slots: usize,
        payload: Payload<'w>,
    ) -> Result<&'w Object<'w>, Stop> {
        let text = if let Payload::String(text) = &payload { text.len() } else { 0 };
        self.heap_slots.update(|used| used + 4 + slots + text / 8);
        Limit::HEAP.check(self.heap_slots.get())?;
        let slots = vec![Cell::default(); slots].into();
        let (monitor, shared) = Default::default();
        Ok(self.linker.arenas.objects.alloc(Object { class, slots, payload, monitor, shared }))
    }

    pub fn instance(&self, class: &'w Class<'w>) -> Result<&'w Object<'w>, Stop> {
        self.allocate(class, class.instance_slots(), Payload::None)
    }

    /// An instance of a core class.
    pub fn core_object(&self, name: &str, payload: Payload<'w>) -> Result<&'w Object<'w>, Stop> {
        let class = self.linker.core(name)?;
        self.allocate(class, class.instance_slots(), payload)
    }

    /// An array with these lengths of its outer dimensions (6.5 multianewarray).
    pub(super) fn array(&self, class: &'w Class<'w>, lengths: &[Value<'w>]) -> Exec<'w> {
        if let Some(length) = lengths.iter().map(|it| it.get::<i32>()).find(|&it| it < 0) {
            broken!(EXEC_ARRAY_SIZE, "an array cannot have {length} components");
        }
        let ([length, inner @ ..], Some(component)) = (lengths, class.component()) else {
            return Err(Stop::unverified().into());
        };
        let array = self.allocate(class, length.get::<i32>() as usize, Payload::None)?;
        for slot in array.slots.iter().filter(|_| !inner.is_empty()) {
            slot.set(self.array(component, inner)?);
        }
        Ok(array.into())
    }

    pub fn string(&self, text: Text) -> Result<&'w Object<'w>, Stop> {
        self.core_object(library::STRING, Payload::String(text))
    }

    /// The one String for a literal (5.1), which is `candidate` if there is none yet.
    pub fn intern(
        &self,
        bytes: &[u8],
        candidate: Option<&'w Object<'w>>,
    ) -> Result<&'w Object<'w>, Stop> {
        let mut text = Text::from(bytes);
        if !bytes.is_ascii() {
            // Old class files may spell one string in several ways.
            text = Text::from_units(text.units());
        }
        if let Some(string) = self.strings.borrow().get(&text) {
            return Ok(string);
        }
        let string = candidate.map_or_else(|| self.string(text.clone()), Ok)?;
        self.strings.borrow_mut().insert(text, string);
        Ok(string)
    }

    /// The Class object of a class.
    pub fn mirror(&self, class: &'w Class<'w>) -> Result<&'w Object<'w>, Stop> {
        if let Some(mirror) = class.mirror.get() {
            return Ok(mirror);
        }
        let mirror = self.core_object(library::CLASS, Payload::Class(class))?;
        Ok(class.mirror.get_or_init(|| mirror))
    }

    /// Throws a new instance of a core class, as the class library does.
    pub fn throw<T>(&self, class: &str) -> Exec<'w, T> {
        Err(Abrupt::Thrown(self.core_object(class, Payload::None)?))
    }

    /// The exception object of an abrupt completion. This is where a broken rule is recorded, so
    /// that failures which the program never sees are not.
    pub(super) fn exception(&self, abrupt: Abrupt<'w>) -> Result<&'w Object<'w>, Stop> {
        let referee = &self.linker.referee;
        let blame = |fault: Fault| {
            let class = fault.error.internal_name();
            referee.blame(fault);
            class
        };
        let class = match abrupt {
            Abrupt::Thrown(exception) => return Ok(exception),
            Abrupt::Failed(Failure::Stop(stop)) => return Err(stop),
            Abrupt::Failed(Failure::Broken(fault)) => blame(fault),
            Abrupt::Failed(Failure::Repeated(rule, fault)) => {
                let class = blame(fault);
                referee.note(rule);
                class
            }
            Abrupt::Failed(Failure::NotFound(fault)) => {
                blame(fault);
                library::NOT_FOUND
            }
            Abrupt::Failed(Failure::LoaderThrew) => {
                referee.note(Rule::LOAD_LOADER_EXCEPTION);
                library::ILLEGAL_STATE
            }
        };
        self.core_object(class, Payload::None)
    }

    /// The error for a broken rule, with an exception as its cause.
    pub(super) fn wrap(&self, rule: Rule, cause: &'w Object<'w>) -> Result<&'w Object<'w>, Stop> {
        let fault = Fault::new(rule, format_args!("it throws {}", cause.class.name));
        let error = self.exception(fault.into())?;
        error.construct(CAUSE, cause.into());
        Ok(error)
    }
}

impl Object<'_> {
    /// A Throwable, as a trace shows it.
    pub fn thrown(&self) -> Thrown {
        let wraps = self.class.name == *ErrorClass::ExceptionInInitializerError.internal_name();
        let cause = self.slot(CAUSE).object().filter(|_| wraps);
        Thrown { class: self.class.name.clone(), cause: cause.map(|it| it.class.name.clone()) }
    }
}
