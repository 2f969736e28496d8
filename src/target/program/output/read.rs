//! Reads a trace back from what a program has printed.

use super::{FINISHED, Tier};
use crate::case::{ClassId, Event, LoaderId, Outcome, StepTrace, Thrown, Value};
use crate::classfile::Text;

const PLAIN_OUTCOMES: [Outcome; 6] = [
    Outcome::Done,
    Outcome::Same(true),
    Outcome::Same(false),
    Outcome::Unloaded(true),
    Outcome::Unloaded(false),
    Outcome::Deadlocked,
];

/// What a program has printed.
pub(in crate::target) struct Output {
    pub steps: Vec<StepTrace>,
    pub is_finished: bool,
    /// The lines that are not the program's, such as a JVM's warnings.
    pub noise: String,
}

impl Output {
    pub fn read(printed: &str, tier: Tier) -> Output {
        let mut output = Output { steps: Vec::new(), is_finished: false, noise: String::new() };
        let lines = Vec::from_iter(printed.lines());
        let groups = lines.split(|line| line.is_empty());
        let joined: Vec<String> = match tier {
            Tier::Full => lines.iter().map(|&line| line.into()).collect(),
            // Noise can only stand before the first piece of a line.
            Tier::Bare => groups
                .flat_map(|group| {
                    let starts = ["begin \"", "end", "log ", "step ", FINISHED];
                    let first = group.iter().position(|piece| starts.contains(piece));
                    let (noise, pieces) = group.split_at(first.unwrap_or(group.len()));
                    [noise.join("\n"), pieces.concat()]
                })
                .collect(),
        };
        let mut events = Vec::new();
        for line in &joined {
            let step = line.strip_prefix(&format!("step {}: ", output.steps.len() + 1));
            if let Some(outcome) = step.and_then(read_outcome) {
                output.steps.push(StepTrace { events: std::mem::take(&mut events), outcome });
            } else if let Some(event) = read_event(line) {
                events.push(event);
            } else if line == FINISHED {
                output.is_finished = true;
            } else {
                output.noise.extend([line, "\n"]);
            }
        }
        output
    }
}

fn read_event(line: &str) -> Option<(u8, Event)> {
    let (thread, line) = match line.strip_prefix("thread ") {
        Some(rest) => {
            rest.split_once(": ").and_then(|(it, rest)| Some((it.parse().ok()?, rest)))?
        }
        None => (0, line),
    };
    let event = match line.split_once(' ').map(|(verb, rest)| (verb, read_value(rest))) {
        None if line == "end" => Event::End,
        Some(("begin", Some(Value::String(name)))) => Event::Begin(name, None),
        Some(("begin", Some(Value::Class(class)))) => Event::Begin(class.name, Some(class.loader)),
        Some(("log", value)) => Event::Log(value?),
        _ => return None,
    };
    Some((thread, event))
}

fn read_value(text: &str) -> Option<Value> {
    if let Some(quoted) = text.strip_prefix('"') {
        return Some(Value::String(unescape(quoted.strip_suffix('"')?)?));
    }
    Some(match text.split_once(' ').unwrap_or((text, "")) {
        ("null", "") => Value::Null,
        ("float", hex) => Value::Float(u32::from_str_radix(hex.strip_prefix("0x")?, 16).ok()?),
        ("double", hex) => Value::Double(u64::from_str_radix(hex.strip_prefix("0x")?, 16).ok()?),
        ("class", class) => Value::Class(read_class(class)?),
        ("instance", class) => Value::Instance(read_class(class.strip_prefix("of ")?)?),
        ("thrown", thrown) => Value::Thrown(read_thrown(thrown)?),
        _ => match text.strip_suffix('L') {
            Some(long) => Value::Long(long.parse().ok()?),
            None => Value::Int(text.parse().ok()?),
        },
    })
}

fn read_outcome(text: &str) -> Option<Outcome> {
    match text.strip_prefix('[') {
        Some(each) => {
            let each = each.strip_suffix(']')?.split("][").map(read_one_outcome);
            each.collect::<Option<_>>().map(Outcome::Threads)
        }
        None => read_one_outcome(text),
    }
}

fn read_one_outcome(text: &str) -> Option<Outcome> {
    match text.split_once(' ') {
        Some(("ok", class)) => read_class(class).map(Outcome::Class),
        Some(("throws", thrown)) => read_thrown(thrown).map(Outcome::Threw),
        _ => PLAIN_OUTCOMES.into_iter().find(|outcome| outcome.to_string() == text),
    }
}

fn read_class(text: &str) -> Option<ClassId> {
    let (name, loader) = text.rsplit_once('@')?;
    let loader = (0..=u8::MAX).map(LoaderId).find(|id| id.to_string() == loader)?;
    Some(ClassId { name: read_name(name)?, loader })
}

fn read_thrown(text: &str) -> Option<Thrown> {
    Some(match text.split_once(" caused by ") {
        Some((class, cause)) => Thrown { class: read_name(class)?, cause: Some(read_name(cause)?) },
        None => Thrown { class: read_name(text)?, cause: None },
    })
}

fn read_name(text: &str) -> Option<Text> {
    unescape(&text.replace('.', "/"))
}

fn unescape(text: &str) -> Option<Text> {
    let mut parts = text.split("\\u");
    let mut units = Vec::from_iter(parts.next()?.encode_utf16());
    for part in parts {
        let (hex, rest) = part.split_at_checked(4)?;
        units.push(u16::from_str_radix(hex, 16).ok()?);
        units.extend(rest.encode_utf16());
    }
    Some(Text::from_units(units))
}
