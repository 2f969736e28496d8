//! Renders the lives of a program's classes, one event a line.

use std::fmt::Write;

use foldhash::HashMap;

use crate::audit::Pattern;
use crate::classfile::Text;
use crate::runtime::program::{Cause, Event, Notice, Phase};

/// Chooses events and indents them. Only the events that are shown count for the indentation.
#[derive(Debug, Default)]
pub struct Lives {
    classes: Vec<Pattern>,
    phases: Vec<Phase>,
    /// For each thread, the depths of the shown phases that may still be open.
    open: HashMap<Text, Vec<usize>>,
}

impl Lives {
    /// Shows these classes in these phases; all, if a list is empty.
    pub fn new(classes: Vec<Pattern>, phases: Vec<Phase>) -> Lives {
        Lives { classes, phases, open: HashMap::default() }
    }

    /// The line for the next event, unless that is filtered out.
    pub fn line(&mut self, event: &Event) -> Option<String> {
        let Event { notice, phase, loader, thread, depth, reason, section, .. } = event;
        let (class, open) = (dotted(&event.class), self.open.entry(thread.clone()).or_default());
        open.retain(|it| it < depth);
        if !(self.classes.is_empty() || self.classes.iter().any(|it| it.matches(&event.class)))
            || !(self.phases.is_empty() || self.phases.contains(phase))
        {
            return None;
        }
        let mut line = if *thread == *"main" { String::new() } else { format!("[{thread}] ") };
        line += &"  ".repeat(open.len());
        line += &match notice {
            Notice::Begins => format!("{} {class}", verb(*phase)),
            Notice::Fails => format!("failed to {} {class}", verb(*phase)),
            Notice::EarlyRead => format!("warning: early read of {class}"),
            Notice::Cycle => format!("warning: initialization cycle at {class}"),
        };
        if let Some((name, descriptor)) = &event.member {
            let colon = if descriptor.starts_with(b"(") { "" } else { ":" };
            _ = write!(line, ".{name}{colon}{descriptor}");
        }
        _ = write!(line, " ({loader}): {reason} [{section}]");
        if let Some(Cause { op, class, method, offset, line: source }) = &event.cause {
            _ = write!(line, ", by {op} at {}.{method}+{offset}", dotted(class));
            source.iter().for_each(|(file, number)| _ = write!(line, " ({file}:{number})"));
        }
        open.extend((*notice == Notice::Begins).then_some(depth));
        Some(line)
    }
}

/// What a phase is called in a trace and on the command line.
pub fn verb(phase: Phase) -> &'static str {
    match phase {
        Phase::Load => "load",
        Phase::Verify => "verify",
        Phase::Prepare => "prepare",
        Phase::Resolve => "resolve",
        Phase::Initialize => "initialize",
        Phase::Unload => "unload",
    }
}

fn dotted(name: &Text) -> String {
    name.to_string().replace('/', ".")
}
