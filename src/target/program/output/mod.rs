//! What a program prints: a line for each event, one for each step's outcome, and `finished`.
//!
//! At the bare tier each line comes in pieces, as `bare/Reply.java` says.

mod coarse;
mod read;

pub(in crate::target) use coarse::{complete, is_bare};
pub(in crate::target) use read::Output;

use std::fmt::Write;

use super::Tier;
use crate::case::{ClassId, Event, Outcome, Thrown, Trace, Value};
use crate::classfile::Text;
use coarse::coarse;

const FINISHED: &str = "finished";

/// What a program prints for a trace, with the events of a step in the order of their threads.
pub(super) fn expected_output(trace: &Trace, tier: Tier) -> String {
    let mut lines = Vec::new();
    let trace = if tier == Tier::Bare { &coarse(trace) } else { trace };
    for (number, step) in (1..).zip(&trace.steps) {
        let mut events = Vec::from_iter(&step.events);
        events.sort_by_key(|(thread, _)| thread);
        lines.extend(events.into_iter().map(|(thread, it)| event(*thread, it)));
        let (words, name) = outcome(&step.outcome);
        lines.push(vec![
            word("step "),
            Piece::Number(number),
            word(format!(": {words}")),
            word(name),
        ]);
    }
    lines.push(vec![word(FINISHED)]);
    let after_piece = if tier == Tier::Bare { "\n" } else { "" };
    let spell = |piece: Piece| match piece {
        Piece::Word(word) if word.is_empty() => word,
        Piece::Word(word) => word + after_piece,
        Piece::Number(it) => {
            it.to_string().chars().map(|it| format!("{it}{after_piece}")).collect()
        }
    };
    lines.into_iter().map(|line| String::from_iter(line.into_iter().map(spell)) + "\n").collect()
}

enum Piece {
    Word(String),
    Number(i64),
}

fn word(text: impl Into<String>) -> Piece {
    Piece::Word(text.into())
}

fn event(thread: u8, event: &Event) -> Vec<Piece> {
    let mut line = Vec::from_iter((thread > 0).then(|| word(format!("thread {thread}: "))));
    match event {
        Event::Begin(name, None) => line.extend(["begin \"", &string(name), "\""].map(word)),
        Event::Begin(name, Some(loader)) => {
            line.push(word(format!("begin class {}@{loader}", binary_name(name))));
        }
        Event::End => line.push(word("end")),
        Event::Log(it) => line.extend([word("log ")].into_iter().chain(value(it))),
    }
    line
}

fn value(value: &Value) -> Vec<Piece> {
    let whole = match value {
        Value::Int(it) => return vec![Piece::Number((*it).into())],
        Value::Long(it) => return vec![Piece::Number(*it), word("L")],
        Value::Thrown(it) => return vec![word("thrown "), word(thrown(it))],
        Value::Float(bits) => format!("float {bits:#x}"),
        Value::Double(bits) => format!("double {bits:#x}"),
        Value::Null => "null".into(),
        Value::String(text) => format!("\"{}\"", string(text)),
        Value::Class(it) => format!("class {}", class(it)),
        Value::Instance(it) => format!("instance of {}", class(it)),
    };
    vec![word(whole)]
}

/// The words of an outcome, and the name that follows them.
fn outcome(it: &Outcome) -> (String, String) {
    match it {
        Outcome::Class(it) => ("ok ".into(), class(it)),
        Outcome::Threw(it) => ("throws ".into(), thrown(it)),
        Outcome::Threads(each) => {
            let each = each.iter().map(outcome).map(|(words, name)| format!("[{words}{name}]"));
            (each.collect(), String::new())
        }
        plain => (plain.to_string(), String::new()),
    }
}

fn class(class: &ClassId) -> String {
    format!("{}@{}", binary_name(&class.name), class.loader)
}

fn thrown(thrown: &Thrown) -> String {
    let cause = thrown.cause.iter().map(|cause| format!(" caused by {}", binary_name(cause)));
    binary_name(&thrown.class) + &String::from_iter(cause)
}

fn string(text: &Text) -> String {
    escape(text, "\\\"")
}

fn binary_name(name: &Text) -> String {
    escape(name, "\\ ]").replace('/', ".")
}

fn escape(text: &Text, also: &str) -> String {
    text.units().fold(String::new(), |mut out, unit| {
        let _ = match u8::try_from(unit).map(char::from) {
            Ok(plain @ ' '..='~') if !also.contains(plain) => out.write_char(plain),
            _ => write!(out, "\\u{unit:04x}"),
        };
        out
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::{self, Choices, Config};
    use crate::rules::Dialect;
    use crate::runtime;

    #[test]
    fn what_is_printed_reads_back_amid_noise() {
        for number in 0..1500 {
            let case = generate::case(&mut Choices::seeded(1, number), &Config::default());
            let mut trace = runtime::run(&case.assemble().unwrap(), Dialect::default()).trace;
            trace.steps.iter_mut().for_each(|step| step.events.sort_by_key(|(thread, _)| *thread));
            let is_bare = is_bare(&trace)
                && trace
                    .steps
                    .iter()
                    .all(|it| matches!(it.outcome, Outcome::Done | Outcome::Threw(_)))
                && !trace
                    .steps
                    .iter()
                    .flat_map(|it| &it.events)
                    .any(|it| matches!(it.1, Event::Begin(_, Some(_))));
            let tiers = [(Tier::Full, trace.clone()), (Tier::Bare, coarse(&trace))];
            for (tier, shown) in tiers.into_iter().take(1 + usize::from(is_bare)) {
                let printed = format!("a warning\r\n{}", expected_output(&trace, tier));
                let output = Output::read(&printed, tier);
                assert_eq!((output.steps, output.is_finished), (shown.steps, true), "{printed}");
                assert_eq!(output.noise.trim(), "a warning");
            }
        }
    }
}
