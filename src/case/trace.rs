//! What running a case shows: data that every target can give, and no messages.

use std::fmt;

use super::LoaderId;
use crate::classfile::Text;
use crate::rules::Rule;

/// What happened in one run of a case.
///
/// ```
/// use classcheck::vm::End;
/// use classcheck::{Case, Reference, Target};
///
/// let case: Case = "classcheck 1\nclass A\nload A\nload Missing".parse()?;
/// let trace = Reference::default().run(&case.assemble()?)?;
/// assert_eq!((trace.steps.len(), trace.end), (2, End::Finished));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Trace {
    /// One entry for each step that finished.
    pub steps: Vec<StepTrace>,
    /// Why there are no more.
    pub end: End,
}

/// How a run ended.
///
/// ```
/// use classcheck::vm::{End, Trace};
///
/// // What a target gives for a case that it cannot run.
/// let trace = Trace::from(End::Inconclusive("no jar files yet".into()));
/// assert!(trace.steps.is_empty());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum End {
    /// Every step was taken, or the last one deadlocked.
    #[default]
    Finished,
    /// The target died, or answered with nonsense. The text is for people.
    Crashed(String),
    /// The target did not answer in time.
    TimedOut,
    /// A tool has written a class that breaks this rule. The text is for people.
    BrokenOutput(Rule, String),
    /// The run cannot be judged, as when it reaches a limit. The text says why.
    Inconclusive(String),
}

/// A run that ended before its first step had.
impl From<End> for Trace {
    fn from(end: End) -> Trace {
        Trace { steps: Vec::new(), end }
    }
}

/// What happened in one step.
///
/// ```
/// use classcheck::vm::{Outcome, StepTrace};
/// use classcheck::{Case, Reference, Target};
///
/// let case: Case = "classcheck 1\nclass A\ninit A".parse()?;
/// let trace = Reference::default().run(&case.assemble()?)?;
/// assert_eq!(trace.steps, [StepTrace { events: Vec::new(), outcome: Outcome::Done }]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StepTrace {
    /// The calls to the probe, in order, each with its thread: 0, or in a
    /// [`Step::Threads`](super::Step::Threads) the position of the call counted from 1.
    pub events: Vec<(u8, Event)>,
    /// How the step ended.
    pub outcome: Outcome,
}

/// A call to the [probe](super::probe::Probe).
///
/// ```
/// use classcheck::vm::{Event, Value};
/// use classcheck::{Case, Reference, Target};
///
/// let case: Case = "classcheck 1
///     class A {
///       method static f()V stack 1 locals 0 {
///         bipush 7, invokestatic classcheck/Probe.log(I)V, return
///       }
///     }
///     call A.f"
///     .parse()?;
/// let trace = Reference::default().run(&case.assemble()?)?;
/// assert_eq!(trace.steps[0].events, [(0, Event::Log(Value::Int(7)))]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    /// An initializer started. The loader is known if the probe was given a Class.
    Begin(Text, Option<LoaderId>),
    /// An initializer reached its end.
    End,
    /// A value was recorded.
    Log(Value),
}

/// A class at run time. A renewed loader has the id of the one that it replaced.
///
/// ```
/// use classcheck::vm::{ClassId, LoaderId, Outcome};
/// use classcheck::{Case, Reference, Target};
///
/// let case: Case = "classcheck 1\nloader L1\nclass A\nload A@L1".parse()?;
/// let trace = Reference::default().run(&case.assemble()?)?;
/// let delegated = ClassId { name: "A".into(), loader: LoaderId::APP };
/// assert_eq!(trace.steps[0].outcome, Outcome::Class(delegated));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClassId {
    /// Its name in internal form, or its descriptor if it is an array class.
    pub name: Text,
    /// Its defining loader.
    pub loader: LoaderId,
}

/// A recorded value.
///
/// ```
/// assert_eq!(classcheck::vm::Value::Float(1.5f32.to_bits()).to_string(), "1.5f");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// An int.
    Int(i32),
    /// A long.
    Long(i64),
    /// The bits of a float, with every NaN as `Float.floatToIntBits` gives it.
    Float(u32),
    /// The bits of a double, with every NaN as `Double.doubleToLongBits` gives it.
    Double(u64),
    /// The null reference.
    Null,
    /// A String, by its contents.
    String(Text),
    /// A Class, by the class that it stands for.
    Class(ClassId),
    /// A Throwable.
    Thrown(Thrown),
    /// Any other object, by its class. A method handle's is `java/lang/invoke/MethodHandle`.
    Instance(ClassId),
}

/// A Throwable, by its exact class.
///
/// ```
/// use classcheck::vm::{Outcome, Thrown};
/// use classcheck::{Case, Reference, Target};
///
/// let case: Case = "classcheck 1\nclass A extends A\nload A".parse()?;
/// let trace = Reference::default().run(&case.assemble()?)?;
/// let thrown = Thrown { class: "java/lang/ClassCircularityError".into(), cause: None };
/// assert_eq!(trace.steps[0].outcome, Outcome::Threw(thrown));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Thrown {
    /// The name of its class in internal form.
    pub class: Text,
    /// The class of its cause, only for an ExceptionInInitializerError (JVMS 5.5).
    pub cause: Option<Text>,
}

/// How a step, or one thread of it, ended.
///
/// ```
/// use classcheck::vm::Outcome;
/// use classcheck::{Case, Reference, Target};
///
/// let case: Case = "classcheck 1\nloader L1 jar\nclass A in app L1\nsame A A@L1".parse()?;
/// let trace = Reference::default().run(&case.assemble()?)?;
/// assert_eq!(trace.steps[0].outcome, Outcome::Same(true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// Normally, with no result.
    Done,
    /// With this class.
    Class(ClassId),
    /// With two classes that are, or are not, the same.
    Same(bool),
    /// With the old loader gone, or still there.
    Unloaded(bool),
    /// Abruptly.
    Threw(Thrown),
    /// With an outcome for each thread.
    Threads(Vec<Outcome>),
    /// Never: this thread waits for ever.
    Deadlocked,
}

impl fmt::Display for ClassId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.name, self.loader)
    }
}

impl fmt::Display for Thrown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dotted = |name: &Text| name.to_string().replace('/', ".");
        f.write_str(&dotted(&self.class))?;
        self.cause.iter().try_for_each(|cause| write!(f, " caused by {}", dotted(cause)))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Int(value) => write!(f, "{value}"),
            Value::Long(value) => write!(f, "{value}L"),
            Value::Float(bits) => write!(f, "{:?}f", f32::from_bits(*bits)),
            Value::Double(bits) => write!(f, "{:?}d", f64::from_bits(*bits)),
            Value::Null => f.write_str("null"),
            Value::String(text) => write!(f, "\"{text}\""),
            Value::Class(class) => write!(f, "class {class}"),
            Value::Thrown(thrown) => thrown.fmt(f),
            Value::Instance(class) => write!(f, "instance of {class}"),
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Event::Begin(name, None) => write!(f, "begin {name}"),
            Event::Begin(name, Some(loader)) => write!(f, "begin {name}@{loader}"),
            Event::End => f.write_str("end"),
            Event::Log(value) => write!(f, "log {value}"),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Outcome::Done => f.write_str("ok"),
            Outcome::Class(class) => write!(f, "ok {class}"),
            Outcome::Same(true) => f.write_str("same class"),
            Outcome::Same(false) => f.write_str("different classes"),
            Outcome::Unloaded(true) => f.write_str("unloaded"),
            Outcome::Unloaded(false) => f.write_str("not unloaded"),
            Outcome::Threw(thrown) => write!(f, "throws {thrown}"),
            Outcome::Threads(outcomes) => {
                let each: Vec<_> = outcomes.iter().map(Outcome::to_string).collect();
                f.write_str(&each.join(" | "))
            }
            Outcome::Deadlocked => f.write_str("deadlocked"),
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            End::Finished => f.write_str("finished"),
            End::Crashed(how) => write!(f, "crashed: {how}"),
            End::BrokenOutput(_, why) => f.write_str(why),
            End::TimedOut => f.write_str("timed out"),
            End::Inconclusive(why) => write!(f, "inconclusive: {why}"),
        }
    }
}
