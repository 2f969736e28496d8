//! Things that run cases: the reference, a real JVM, or an implementation of your own.

#[cfg(feature = "jvm")]
pub mod jvm;

use std::io;
use std::ops::ControlFlow;

use crate::case::{Assembled, Trace};
use crate::rules::Dialect;
use crate::runtime;

/// An implementation under test.
///
/// A crash or a hang is a result, and is told by [`Trace::end`]. An error means that the target
/// cannot be used at all, and ends the campaign.
pub trait Target {
    /// The release by whose specification it is judged, and the deviations that it may have.
    fn dialect(&self) -> Dialect;

    /// Runs a case in fresh loaders.
    fn run(&mut self, case: &Assembled<'_>) -> io::Result<Trace>;

    /// Runs several cases, and hands over their traces in order until `each` has had enough. A
    /// target for which a round trip is dear takes them all at once.
    fn run_all(
        &mut self,
        cases: &[&Assembled<'_>],
        each: &mut dyn FnMut(Trace) -> ControlFlow<()>,
    ) -> io::Result<()> {
        for case in cases {
            if each(self.run(case)?).is_break() {
                break;
            }
        }
        Ok(())
    }
}

/// The reference runtime, behaving as a dialect does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reference(pub Dialect);

impl Target for Reference {
    fn dialect(&self) -> Dialect {
        self.0
    }

    fn run(&mut self, case: &Assembled<'_>) -> io::Result<Trace> {
        Ok(runtime::run(case, self.0).trace)
    }
}
