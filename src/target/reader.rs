//! A function that accepts or rejects one class file.

use std::fmt::Display;
use std::io;
use std::panic::{self, AssertUnwindSafe};

use super::{Admission, Target, broken, linking_all};
use crate::case::{Assembled, End, Outcome, StepTrace, Thrown, Trace};
use crate::classfile::Text;
use crate::rules::{ErrorClass, Phase, Release};
use crate::runtime::{self, Run};

/// A parser or verifier of single class files, as a target.
///
/// It must accept every valid file, must reject one that breaks a rule of its phases, and must not
/// panic. Which error it gives is not compared.
///
/// ```
/// use classcheck::{Check, Phase, Reader, Rule};
///
/// fn parse(bytes: &[u8]) -> Result<(), &'static str> {
///     bytes.starts_with(&[0xca, 0xfe, 0xba, 0xbe]).then_some(()).ok_or("bad magic")
/// }
///
/// let mut check = Check { cases: 40, ..Check::default() };
/// check.config.only = vec![Rule::CLASS_MAGIC, Rule::POOL_COUNT];
/// let summary = check.run(|| Reader::new(&[Phase::Format], parse))?;
/// assert!(summary.findings.iter().map(|it| it.rule()).eq([Some(Rule::POOL_COUNT)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader<F> {
    read: F,
    phases: &'static [Phase],
    /// The release whose class files it reads. It starts as the latest.
    pub release: Release,
    message: Option<String>,
}

impl<F: FnMut(&[u8]) -> Result<(), E>, E: Display> Reader<F> {
    /// `phases` holds [`Phase::Format`], [`Phase::Verification`], both, or neither for a parser
    /// that does not claim to reject anything.
    ///
    /// ```
    /// # use classcheck::{Check, Reader, Release};
    /// let parse = |bytes: &[u8]| if bytes[7] <= 52 { Ok(()) } else { Err("newer than Java 8") };
    /// let make = || {
    ///     let mut reader = Reader::new(&[], parse);
    ///     reader.release = Release(8);
    ///     reader
    /// };
    /// assert!(Check { cases: 50, ..Check::default() }.run(make)?.findings.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(phases: &'static [Phase], read: F) -> Reader<F> {
        Reader { read, phases, release: Release::LATEST, message: None }
    }
}

impl<F: FnMut(&[u8]) -> Result<(), E>, E: Display> Target for Reader<F> {
    fn release(&self) -> Release {
        self.release
    }

    /// Only linking a class shows that it is valid.
    fn admit(&self, case: &Assembled<'_>, _: &Run) -> Admission {
        let Some(linking) = linking_all(case.case) else {
            return Admission::Skipped("needs loaders".into());
        };
        let run = runtime::run(&Assembled { case: &linking, ..case.clone() }, self.dialect());
        match broken(&run)
            .map(|fault| fault.rule.phase())
            .find(|phase| !self.phases.contains(phase))
        {
            Some(phase) => Admission::Skipped(format!("needs {phase}")),
            None => Admission::Restepped(linking),
        }
    }

    fn run(&mut self, case: &Assembled<'_>) -> io::Result<Trace> {
        // One bit is all that the function tells, so the reference spells out the rest.
        let run = runtime::run(case, self.dialect());
        let is_valid = broken(&run).next().is_none();
        let mut trace = run.trace;
        self.message = None;
        let mut rejected = None;
        for (at, bytes) in case.bytes.iter().enumerate() {
            match panic::catch_unwind(AssertUnwindSafe(|| (self.read)(bytes))) {
                Ok(Ok(())) => {}
                Ok(Err(error)) => {
                    self.message.get_or_insert_with(|| error.to_string());
                    rejected.get_or_insert(at);
                }
                Err(panic) => {
                    let text = panic.downcast_ref::<String>().map(String::as_str);
                    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
                    trace.steps.truncate(at);
                    let end = End::Crashed(format!("panic; {}", text.escape_debug()));
                    return Ok(Trace { end, ..trace });
                }
            }
        }
        let done = StepTrace { events: Vec::new(), outcome: Outcome::Done };
        match (is_valid, rejected.and_then(|at| trace.steps.get_mut(at))) {
            (false, None) => trace.steps.fill(done),
            (true, Some(step)) => {
                let class = ErrorClass::ClassFormatError.internal_name().into();
                step.outcome = Outcome::Threw(Thrown { class, cause: None });
            }
            _ => {}
        }
        Ok(trace)
    }

    fn message(&self, _: usize, _: &Text) -> Option<String> {
        self.message.clone()
    }
}
