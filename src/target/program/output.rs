//! What a program prints: a line for each event, one for each step's outcome, and `finished`.
//!
//! At the bare tier a trace is *coarse*. It shows a float as a long, any object but a Throwable as
//! an Object, and no causes. Each line comes in pieces, as `bare/Reply.java` says.

use std::fmt::Write;

use memchr::memmem;

use super::{Tier, embedded};
use crate::case::{
    Assembled, ClassId, End, Event, LoaderId, Outcome, StepTrace, Thrown, Trace, Value,
};
use crate::classfile::Text;
use crate::rules::Dialect;
use crate::runtime;

const FINISHED: &str = "finished";

const PLAIN_OUTCOMES: [Outcome; 6] = [
    Outcome::Done,
    Outcome::Same(true),
    Outcome::Same(false),
    Outcome::Unloaded(true),
    Outcome::Unloaded(false),
    Outcome::Deadlocked,
];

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

/// What the bare tier shows of a trace.
fn coarse(trace: &Trace) -> Trace {
    let mut trace = trace.clone();
    for step in &mut trace.steps {
        if let Outcome::Threw(thrown) = &mut step.outcome {
            thrown.cause = None;
        }
        for (_, event) in &mut step.events {
            let Event::Log(value) = event else { continue };
            match value {
                Value::Int(_) | Value::Long(_) | Value::Null => {}
                Value::Float(bits) => *value = Value::Long(f32::from_bits(*bits) as i64),
                Value::Double(bits) => *value = Value::Long(f64::from_bits(*bits) as i64),
                Value::Thrown(thrown) => thrown.cause = None,
                Value::String(_) | Value::Class(_) | Value::Instance(_) => {
                    let name = "java/lang/Object".into();
                    *value = Value::Instance(ClassId { name, loader: LoaderId::BOOTSTRAP });
                }
            }
        }
    }
    trace
}

/// Whether the bare tier can print every name in a trace.
pub(super) fn is_bare(trace: &Trace) -> bool {
    let is_named = |thrown: &Thrown| {
        // A constant of its own: the length, then the name.
        let name = binary_name(&thrown.class);
        let constant = [&[name.len() as u8], name.as_bytes()].concat();
        embedded::BARE.iter().any(|(_, class)| memmem::find(class, &constant).is_some())
    };
    trace.steps.iter().all(|step| {
        let events = step.events.iter().all(|(_, event)| match event {
            Event::Begin(name, _) => !name.is_empty() && string(name).len() == name.len(),
            Event::Log(Value::Thrown(thrown)) => is_named(thrown),
            Event::Log(_) | Event::End => true,
        });
        events && !matches!(&step.outcome, Outcome::Threw(thrown) if !is_named(thrown))
    })
}

/// Fills in what a coarse trace leaves out, from the permitted trace that agrees for longest.
pub(in crate::target) fn complete(
    mut trace: Trace,
    case: &Assembled<'_>,
    dialect: Dialect,
) -> Trace {
    let dialects = [dialect.strict()].into_iter().chain(dialect.hotspot.then_some(dialect));
    let runs = Vec::from_iter(dialects.flat_map(|dialect| runtime::permitted(case, dialect)));
    let agreement = |shown: &Trace| {
        let steps = shown.steps.iter().zip(&trace.steps).take_while(|(a, b)| a == b).count();
        let both = shown.steps.get(steps).zip(trace.steps.get(steps));
        (
            steps,
            both.map_or(0, |(a, b)| {
                a.events.iter().zip(&b.events).take_while(|(a, b)| a == b).count()
            }),
        )
    };
    let ranked = runs.iter().rev().map(|run| (agreement(&coarse(&run.trace)), &run.trace));
    let Some(((steps, events), nearest)) = ranked.max_by_key(|(rank, _)| *rank) else {
        return trace;
    };
    // The trace that agrees may be one that the search did not reach.
    let mut limits = runs.iter().filter(|run| run.trace.end != End::Finished);
    if let Some(limit) = limits.next().filter(|_| steps < trace.steps.len()) {
        return limit.trace.end.clone().into();
    }
    trace.steps[..steps].clone_from_slice(&nearest.steps[..steps]);
    if let Some((step, whole)) = trace.steps.get_mut(steps).zip(nearest.steps.get(steps)) {
        step.events[..events].clone_from_slice(&whole.events[..events]);
    }
    trace
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::{self, Choices, Config};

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
