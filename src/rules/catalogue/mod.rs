//! Every rule that classcheck knows, one table row each.

use std::fmt;
use std::ops::RangeInclusive;

/// Declares one table of rules. A row is: constant, id, section, phase, error class, the class
/// file major versions to which it applies, and the explanation.
macro_rules! rules {
    (@error -) => { None };
    (@error $error:ident) => { Some($crate::rules::ErrorClass::$error) };
    (@last) => { u16::MAX };
    (@last $last:literal) => { $last };
    ($($name:ident $id:literal $section:literal $phase:ident $error:tt
       [$first:literal $(to $last:literal)?] $summary:literal;)*) => {
        impl $crate::rules::Rule {$(
            #[doc = $summary]
            pub const $name: Self = Self(&super::Row {
                id: $id,
                section: $section,
                phase: $crate::rules::Phase::$phase,
                error: rules!(@error $error),
                versions: ($first, rules!(@last $($last)?)),
                summary: $summary,
            });
        )*}
        pub(super) const TABLE: &[$crate::rules::Rule] = &[$($crate::rules::Rule::$name),*];
    };
}

mod code;
mod format;
mod lifecycle;

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Row {
    id: &'static str,
    section: &'static str,
    phase: Phase,
    error: Option<ErrorClass>,
    versions: (u16, u16),
    summary: &'static str,
}

/// One requirement of the Java Virtual Machine Specification.
///
/// ```
/// use classcheck::{Phase, Rule};
///
/// let rule = Rule::CODE_STACK_OVERFLOW;
/// assert_eq!(rule.to_string(), "code.stack-overflow");
/// assert_eq!(rule.phase(), Phase::Verification);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rule(&'static Row);

impl Rule {
    /// Not in the catalogue: stands in for a rule where an input is too large to be judged.
    pub(crate) const LIMIT: Rule = Rule(&Row {
        id: "limit",
        section: "4.11",
        phase: Phase::Verification,
        error: None,
        versions: (45, u16::MAX),
        summary: "The class is past one of classcheck's own limits, and was not judged.",
    });

    /// The whole catalogue, in the order of a class's life.
    ///
    /// ```
    /// # use classcheck::Rule;
    /// assert_eq!(Rule::all().next(), Some(Rule::CLASS_MAGIC));
    /// ```
    pub fn all() -> impl Iterator<Item = Rule> + Clone {
        [format::TABLE, code::TABLE, lifecycle::TABLE].into_iter().flatten().copied()
    }

    /// The rule with this id.
    ///
    /// ```
    /// # use classcheck::Rule;
    /// assert_eq!(Rule::from_id("init.once"), Some(Rule::INIT_ONCE));
    /// ```
    pub fn from_id(id: &str) -> Option<Rule> {
        Rule::all().find(|rule| rule.id() == id)
    }

    /// The readable id, such as `code.stack-overflow`.
    ///
    /// ```
    /// # use classcheck::Rule;
    /// assert_eq!(Rule::INIT_ONCE.id(), "init.once");
    /// ```
    pub fn id(self) -> &'static str {
        self.0.id
    }

    /// The section of the JVMS, Java SE 25 edition, that states the rule.
    ///
    /// ```
    /// # use classcheck::Rule;
    /// assert_eq!(Rule::INIT_ONCE.section(), "5.5");
    /// ```
    pub fn section(self) -> &'static str {
        self.0.section
    }

    /// When a JVM applies the rule.
    ///
    /// ```
    /// # use classcheck::{Phase, Rule};
    /// assert_eq!(Rule::CLASS_MAGIC.phase(), Phase::Format);
    /// ```
    pub fn phase(self) -> Phase {
        self.0.phase
    }

    /// What a JVM throws when the rule is broken. A rule that only describes behaviour has none.
    ///
    /// ```
    /// # use classcheck::{ErrorClass, Rule};
    /// assert_eq!(Rule::CLASS_MAGIC.error(), Some(ErrorClass::ClassFormatError));
    /// assert_eq!(Rule::INIT_ONCE.error(), None);
    /// ```
    pub fn error(self) -> Option<ErrorClass> {
        self.0.error
    }

    /// The class file major versions to which the rule applies.
    ///
    /// ```
    /// # use classcheck::Rule;
    /// assert!(!Rule::FRAME_MISSING.versions().contains(&49));
    /// ```
    pub fn versions(self) -> RangeInclusive<u16> {
        self.0.versions.0..=self.0.versions.1
    }

    /// What the rule requires, in a sentence or two.
    ///
    /// ```
    /// # use classcheck::Rule;
    /// assert!(Rule::CODE_STACK_OVERFLOW.summary().contains("max_stack"));
    /// ```
    pub fn summary(self) -> &'static str {
        self.0.summary
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

/// A stage in the life of a class.
///
/// ```
/// use classcheck::{Phase, Rule};
///
/// let mut before_any_code_runs = Rule::all().filter(|rule| rule.phase() <= Phase::Verification);
/// assert!(before_any_code_runs.any(|rule| rule == Rule::DERIVE_CIRCULAR));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    /// Format checking (4.8).
    Format,
    /// Creation and loading (5.3).
    Loading,
    /// Verification (4.10, 5.4.1).
    Verification,
    /// Preparation (5.4.2).
    Preparation,
    /// Resolution and access control (5.4.3, 5.4.4).
    Resolution,
    /// Initialization (5.5).
    Initialization,
    /// Method selection and the execution of instructions (5.4.6, 6.5).
    Execution,
    /// Unloading (JLS 12.7).
    Unloading,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: &[Phase] = {
        use Phase::*;
        &[
            Format,
            Loading,
            Verification,
            Preparation,
            Resolution,
            Initialization,
            Execution,
            Unloading,
        ]
    };
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

macro_rules! error_classes {
    ($($name:ident)*) => {
        /// A class of `java.lang` that a JVM throws to report a broken rule.
        ///
        /// ```
        /// assert_eq!(classcheck::ErrorClass::VerifyError.to_string(), "java.lang.VerifyError");
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum ErrorClass {$(
            #[doc = concat!("`java.lang.", stringify!($name), "`")]
            $name,
        )*}

        impl ErrorClass {
            /// The name in internal form, such as `java/lang/VerifyError`.
            ///
            /// ```
            /// # use classcheck::ErrorClass;
            /// assert_eq!(ErrorClass::LinkageError.internal_name(), "java/lang/LinkageError");
            /// ```
            pub fn internal_name(self) -> &'static str {
                match self {$(Self::$name => concat!("java/lang/", stringify!($name)),)*}
            }

            /// The binary name, such as `java.lang.VerifyError`.
            pub(crate) fn binary_name(self) -> &'static str {
                match self {$(Self::$name => concat!("java.lang.", stringify!($name)),)*}
            }
        }
    };
}

error_classes! {
    AbstractMethodError ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException
    BootstrapMethodError ClassCastException ClassCircularityError ClassFormatError
    ExceptionInInitializerError IllegalAccessError IllegalMonitorStateException
    IncompatibleClassChangeError InstantiationError LinkageError NegativeArraySizeException
    NoClassDefFoundError NoSuchFieldError NoSuchMethodError NullPointerException SecurityException
    StackOverflowError UnsatisfiedLinkError UnsupportedClassVersionError VerifyError
}

impl fmt::Display for ErrorClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.binary_name())
    }
}

#[cfg(test)]
mod tests {
    use super::Rule;

    #[test]
    fn an_id_names_one_rule() {
        for rule in Rule::all() {
            assert_eq!(Rule::from_id(rule.id()), Some(rule));
        }
    }
}
