//! A broken rule, as data.

use std::fmt;
use std::ops::Deref;

use crate::classfile::{Tag, Text};
use crate::rules::{ErrorClass, Rule};

/// A broken rule, with its place and reason. One word wide, so that results stay small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Details>);

/// What is known of a [`Fault`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    /// The rule.
    pub rule: Rule,
    /// What the JVM throws. A dialect may differ here from the rule's own error class.
    pub error: ErrorClass,
    /// What is wrong, for people. Names in it are escaped.
    pub message: String,
    /// The class whose file has the fault, or which is missing. It may be a supertype of the class
    /// being judged, or a class that its verification needs.
    pub class: Option<Text>,
    /// The name and descriptor of the method.
    pub method: Option<(Text, Text)>,
    /// The offset in that method's code.
    pub offset: Option<u32>,
    /// The types that do not agree.
    pub mismatch: Option<Mismatch>,
    /// The class, and perhaps the method and offset, that needed the faulty or missing class.
    pub needed_by: Option<Place>,
}

/// A place in a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The class.
    pub class: Text,
    /// The name and descriptor of the method.
    pub method: Option<(Text, Text)>,
    /// The offset in that method's code.
    pub offset: Option<u32>,
}

/// Types that were expected and found, to be shown side by side.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mismatch {
    /// The offset of the frame that holds the expected types, if a frame does.
    pub frame: Option<u32>,
    /// One row for each slot that is shown.
    pub rows: Vec<MismatchRow>,
}

/// One local variable or operand in a [`Mismatch`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MismatchRow {
    /// Such as `local 2` or `stack 0`.
    pub slot: String,
    /// The type that is required; empty if none is.
    pub expected: String,
    /// The type that is there; empty if none is.
    pub found: String,
    /// Whether this row is the fault.
    pub faulty: bool,
}

impl Fault {
    /// A fault with the rule's own error class, and no place yet.
    #[cold]
    pub fn new(rule: Rule, message: impl fmt::Display) -> Fault {
        Fault(Box::new(Details {
            rule,
            error: rule.error().unwrap_or(ErrorClass::LinkageError),
            message: message.to_string(),
            class: None,
            method: None,
            offset: None,
            mismatch: None,
            needed_by: None,
        }))
    }

    /// Not a verdict: the class is past a limit, which the message names, and was not judged.
    #[cold]
    pub fn refusal(message: impl fmt::Display) -> Fault {
        Fault::new(Rule::LIMIT, message)
    }

    /// Whether this is a [`Fault::refusal`].
    pub fn is_refusal(&self) -> bool {
        self.rule == Rule::LIMIT
    }

    /// The fault of an index that names none of the `kinds` of constant.
    #[cold]
    pub(super) fn wrong_constant(
        rule: Rule,
        index: u16,
        found: Option<Tag>,
        kinds: &[Tag],
    ) -> Fault {
        let kinds: Vec<_> = kinds.iter().map(|kind| format!("{kind:?}")).collect();
        let (kinds, found) = (kinds.join(" or "), Fault::describe(index, found));
        Fault::new(rule, format_args!("expected {kinds}, found {found}"))
    }

    pub(super) fn describe(index: u16, found: Option<Tag>) -> String {
        found.map_or_else(
            || format!("the invalid index #{index}"),
            |tag| format!("{tag:?} #{index}"),
        )
    }

    /// Says in which structure the fault lies.
    #[cold]
    pub(super) fn within(mut self, structure: impl fmt::Display) -> Fault {
        self.0.message = format!("{structure}: {}", self.message);
        self
    }

    #[cold]
    pub(super) fn in_method(mut self, name: &[u8], descriptor: &[u8]) -> Fault {
        self.0.method = Some((name.into(), descriptor.into()));
        self
    }

    /// Reports the fault with another error class.
    pub fn with_error(mut self, error: ErrorClass) -> Fault {
        self.0.error = error;
        self
    }

    /// Explains the fault in other words.
    pub fn with_message(mut self, message: String) -> Fault {
        self.0.message = message;
        self
    }

    pub(super) fn with_mismatch(mut self, mismatch: Mismatch) -> Fault {
        self.0.mismatch = Some(mismatch);
        self
    }

    /// Says in which class the fault was met. If it already lies in another class, this one is
    /// what needed that class.
    pub fn in_class(self, class: &[u8]) -> Fault {
        self.at(Place { class: class.into(), method: None, offset: None })
    }

    /// As [`Fault::in_class`], with a method and offset.
    pub fn at(mut self, place: Place) -> Fault {
        match &self.0.class {
            None => {
                self.0.class = Some(place.class);
                self.0.method = self.0.method.take().or(place.method);
                self.0.offset = place.offset;
            }
            Some(class) if *class == place.class => {}
            Some(_) => self.0.needed_by = Some(place),
        }
        self
    }
}

impl Deref for Fault {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}]", self.error, self.rule)?;
        self.class.iter().try_for_each(|class| write!(f, " in {class}"))?;
        self.method.iter().try_for_each(|(name, descriptor)| write!(f, ".{name}{descriptor}"))?;
        self.offset.iter().try_for_each(|offset| write!(f, " at offset {offset}"))?;
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Fault {}

/// Returns a fault for a rule of the catalogue, with a formatted message.
macro_rules! fail {
    ($rule:ident, $($message:tt)*) => {
        return Err($crate::verify::Fault::new($crate::rules::Rule::$rule, format_args!($($message)*)))
    };
}

/// Fails unless a condition holds.
macro_rules! require {
    ($condition:expr, $($fault:tt)*) => {
        if !$condition {
            $crate::verify::fault::fail!($($fault)*);
        }
    };
}

pub(super) use {fail, require};
