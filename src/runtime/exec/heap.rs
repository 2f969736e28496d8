//! Making objects: instances, arrays, strings, Class objects and exceptions.

use std::cell::{Cell, OnceCell};

use super::{Abrupt, Exec, Machine};
use crate::case::Thrown;
use crate::classfile::Text;
use crate::rules::{ErrorClass, Rule};
use crate::runtime::class::Class;
use crate::runtime::failure::{Failure, Stop};
use crate::runtime::library::{self, CAUSE};
use crate::runtime::object::{Object, Payload, Value};
use crate::verify::Fault;

impl<'w> Machine<'w> {
    /// Counts memory as so many slots. None is ever given back.
    #[inline]
    pub fn occupy(&self, slots: usize) -> Result<(), Stop> {
        self.heap_slots.update(|used| used.saturating_add(slots));
        self.limits.heap.check(self.heap_slots.get())
    }

    /// Checks that so many more slots would fit, for a while.
    pub fn check_room(&self, slots: usize) -> Result<(), Stop> {
        self.limits.heap.check(self.heap_slots.get().saturating_add(slots))
    }

    /// An object with so many slots, which hold default values.
    pub fn allocate(&self, class: &'w Class<'w>, slots: usize) -> Result<&'w Object<'w>, Stop> {
        self.occupy(4 + slots)?;
        let slots = vec![Cell::default(); slots].into();
        let (payload, monitor, shared, hash) = Default::default();
        Ok(self.linker.arenas.objects.alloc(Object {
            class,
            slots,
            payload,
            monitor,
            shared,
            hash,
        }))
    }

    pub fn instance(&self, class: &'w Class<'w>) -> Result<&'w Object<'w>, Stop> {
        self.allocate(class, class.instance_slots())
    }

    /// An instance of a core class.
    pub fn core_object(&self, name: &str, payload: Payload<'w>) -> Result<&'w Object<'w>, Stop> {
        self.instance(self.linker.core(name)?).inspect(|object| object.adopt(payload))
    }

    /// An array with these lengths of its outer dimensions (6.5 multianewarray).
    pub fn array(&self, class: &'w Class<'w>, lengths: &[Value<'w>]) -> Exec<'w> {
        let mut sizes = lengths.iter().map(|it| it.get::<i32>());
        if let Some(length) = sizes.clone().find(|&it| it < 0) {
            return Err(self.negative_size(length));
        }
        if self.process.is_some() && sizes.next().is_some_and(|it| it > i32::MAX - 2) {
            let message = Some("Requested array size exceeds VM limit");
            return Err(self.raise("java/lang/OutOfMemoryError", message));
        }
        let ([length, inner @ ..], Some(component)) = (lengths, class.component()) else {
            return Err(Stop::unverified().into());
        };
        let array = self.allocate(class, length.get::<i32>() as usize)?;
        for slot in array.slots.iter().filter(|_| !inner.is_empty()) {
            slot.set(self.array(component, inner)?);
        }
        Ok(array.into())
    }

    /// An array with this component type and these components.
    pub fn array_with(
        &self,
        component: &'w Class<'w>,
        values: &[Value<'w>],
    ) -> Result<&'w Object<'w>, Stop> {
        let array = self.allocate(self.linker.array_of(component)?, values.len())?;
        array.slots.iter().zip(values).for_each(|(slot, value)| slot.set(*value));
        Ok(array)
    }

    pub fn string(&self, units: Box<[u16]>) -> Result<&'w Object<'w>, Stop> {
        self.occupy(units.len() / 8)?;
        let string = self.instance(self.known(&self.string_class, library::STRING)?)?;
        string.adopt(Payload::String(units));
        Ok(string)
    }

    /// A core class that is needed too often to be looked up by its name.
    pub(super) fn known(
        &self,
        kept: &OnceCell<&'w Class<'w>>,
        name: &str,
    ) -> Result<&'w Class<'w>, Stop> {
        match kept.get() {
            Some(class) => Ok(class),
            None => self.linker.core(name).map(|class| *kept.get_or_init(|| class)),
        }
    }

    /// The one String for a literal (5.1), which is `candidate` if there is none yet.
    pub fn intern(
        &self,
        bytes: &[u8],
        candidate: Option<&'w Object<'w>>,
    ) -> Result<&'w Object<'w>, Stop> {
        self.spend_on(bytes.len())?;
        let mut text = Text::from(bytes);
        if !bytes.is_ascii() {
            // Old class files may spell one string in several ways.
            text = Text::from_units(text.units());
        }
        if let Some(string) = self.strings.borrow().get(&text) {
            return Ok(string);
        }
        let string = candidate.map_or_else(|| self.string(units(&text)), Ok)?;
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
        Err(Abrupt::Thrown(self.throwable(class)?))
    }

    /// A new instance of a core class, whose message and cause are not known.
    pub fn throwable(&self, class: &str) -> Result<&'w Object<'w>, Stop> {
        let exception = self.instance(self.linker.core(class)?)?;
        self.fill_in_stack_trace(exception)?;
        Ok(exception)
    }

    /// The exception object of an abrupt completion. This is where a broken rule is recorded, so
    /// that failures which the program never sees are not.
    pub fn exception(&self, abrupt: Abrupt<'w>) -> Result<&'w Object<'w>, Stop> {
        if self.process.is_some() {
            return self.worded_exception(abrupt, None);
        }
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
        self.throwable(class)
    }

    /// The error for a broken rule, with an exception as its cause.
    pub(super) fn wrap(&self, rule: Rule, cause: &'w Object<'w>) -> Result<&'w Object<'w>, Stop> {
        let fault = Fault::new(rule, format_args!("it throws {}", cause.class.name));
        let error = self.exception(fault.into())?;
        error.set(CAUSE, cause.into());
        Ok(error)
    }
}

/// The code units of a text, in one allocation if it is ASCII.
fn units(text: &Text) -> Box<[u16]> {
    match text.is_ascii() && !text.contains(&0) {
        true => text.iter().map(|&byte| byte.into()).collect(),
        false => text.units().collect(),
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
