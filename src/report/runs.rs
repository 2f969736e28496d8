//! Renders what the reference does with a case.

use std::fmt::{self, Display, Formatter};

use crate::case::text::print_trace;
use crate::case::{Case, End};
use crate::runtime::{Reason, Run};

/// Which reasons to show in a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reasons {
    /// None.
    Hidden,
    /// The rules that were broken.
    Broken,
    /// The rules that only explain behaviour too.
    All,
}

/// Displays the runs that a dialect permits for a case.
pub struct Runs<'a> {
    /// The case.
    pub case: &'a Case,
    /// As [`permitted`](crate::runtime::permitted) gives them.
    pub runs: &'a [Run],
    /// Which reasons to show, each before the event that it explains.
    pub reasons: Reasons,
}

impl Display for Runs<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (position, run) in self.runs.iter().enumerate() {
            match &run.trace.end {
                _ if position == 0 => {}
                End::Inconclusive(why) if run.trace.steps.is_empty() => {
                    return writeln!(f, "\nThere may be more: {why}");
                }
                _ => writeln!(f, "\nor")?,
            }
            self.run(f, run)?;
        }
        Ok(())
    }
}

impl Runs<'_> {
    fn run(&self, f: &mut Formatter<'_>, run: &Run) -> fmt::Result {
        let text = print_trace(&self.case.steps, &run.trace);
        let mut lines = text.lines();
        let shown = run.reasons.iter().filter(|reason| match self.reasons {
            Reasons::Hidden => false,
            Reasons::Broken => reason.fault.is_some(),
            Reasons::All => true,
        });
        let mut shown = shown.peekable();
        for (step, taken) in run.trace.steps.iter().enumerate() {
            // A step's own line comes first, and then one line for each event.
            for (event, line) in lines.by_ref().take(1 + taken.events.len()).enumerate() {
                writeln!(f, "{line}")?;
                while let Some(next) = shown.next_if(|it| (it.step, it.event) <= (step, event)) {
                    reason(f, next)?;
                }
            }
        }
        lines.try_for_each(|line| writeln!(f, "{line}"))?;
        run.deviations.iter().try_for_each(|deviation| writeln!(f, "deviation {deviation}"))
    }
}

fn reason(f: &mut Formatter<'_>, reason: &Reason) -> fmt::Result {
    let (rule, section) = (reason.rule, reason.rule.section());
    match &reason.fault {
        Some(fault) => writeln!(f, "  # {fault} (JVMS {section})"),
        None => writeln!(f, "  # [{rule}] {} (JVMS {section})", rule.summary()),
    }
}
