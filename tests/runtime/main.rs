//! The reference runtime, against results that were worked out by hand from the specification.

mod instructions;
mod latitude;
mod limits;
mod threads;

use classcheck::Case;
use classcheck::internal::rules::Dialect;
use classcheck::internal::runtime::{self, Permit};
use classcheck::vm::{Event, Trace};

/// Parses a case, in which `LOG` stands for a call to the probe's `log`.
fn case(source: &str) -> Case {
    let source = source.replace("LOG", "invokestatic classcheck/Probe.log");
    format!("classcheck 1\n{source}").parse::<Case>().unwrap_or_else(|error| panic!("{error}"))
}

/// A trace on one line: the values that each step records, then its outcome.
fn brief(trace: &Trace) -> String {
    let steps = trace.steps.iter().map(|step| {
        let events = step.events.iter().map(|(_, event)| match event {
            Event::Log(value) => format!("{value}, "),
            other => format!("{other}, "),
        });
        format!("{}{}; ", events.collect::<String>(), step.outcome)
    });
    format!("{}{}", steps.collect::<String>(), trace.end).replace("java.lang.", "")
}

fn run(case: &Case) -> Trace {
    runtime::run(&case.assemble().unwrap(), Dialect::default()).trace
}

fn permits(case: &Case, trace: &Trace) -> Permit {
    runtime::permits(&case.assemble().unwrap(), Dialect::default(), trace)
}

/// Every permitted trace, each of which `permits` must agree to.
fn permitted(case: &Case) -> Vec<String> {
    let runs = runtime::permitted(&case.assemble().unwrap(), Dialect::default());
    assert_eq!(runs[0].trace, run(case));
    for run in &runs {
        assert!(matches!(permits(case, &run.trace), Permit::Yes(_)), "{}", brief(&run.trace));
    }
    runs.iter().map(|run| brief(&run.trace)).collect()
}

/// A case that calls one method with this code, which needs no stack map frames.
fn calling(code: &str) -> Case {
    case(&format!(
        "class public super p/A version 49 {{
           method static f()V stack 8 locals 4 {{ {code}, return }}
         }}
         call p/A.f"
    ))
}
