//! Spells a case, a step, and a trace beside its steps.

use std::fmt;

use super::{DELEGATIONS, QUIRKS, STORAGES, VERSION};
use crate::case::{
    Call, Case, ClassEntry, Delegation, End, Intent, Loader, LoaderId, Quirk, Request, Step,
    Storage, Trace,
};
use crate::classfile::Text;
use crate::classfile::model::Source;
use crate::classfile::text::{Printer, spelling};

/// Writes a case file.
impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::default();
        printer.word("classcheck").word(VERSION);
        if !self.about.is_empty() {
            self.about.split('\n').for_each(|line| about(printer.line(), line));
        }
        match self.intent {
            Intent::Unstated => &mut printer,
            Intent::WellFormed => printer.line().word("intent well-formed"),
            Intent::Valid => printer.line().word("intent valid"),
            Intent::Shows(rule) => printer.line().word("intent shows").word(rule),
            Intent::Twin(rule) => printer.line().word("intent twin").word(rule),
        };
        if self.real_platform {
            printer.line().word("real-platform");
        }
        paragraph(&mut printer, self.loaders.iter().enumerate(), loader);
        paragraph(&mut printer, &self.classes, class);
        paragraph(&mut printer, &self.steps, step);
        f.write_str(&printer.finish())
    }
}

/// Shows each step with its outcome, and under it its events. A step that did not finish says why.
///
/// ```text
/// init p/A => ok
///   begin p/A
///   end
/// call p/A.f => throws java.lang.ArithmeticException
/// ```
pub fn print_trace(steps: &[Step], trace: &Trace) -> String {
    let mut lines = Vec::new();
    for (step, taken) in steps.iter().zip(&trace.steps) {
        lines.push(format!("{step} => {}\n", taken.outcome));
        lines.extend(taken.events.iter().map(|(thread, event)| match thread {
            0 => format!("  {event}\n"),
            _ => format!("  thread {thread}: {event}\n"),
        }));
    }
    if trace.end != End::Finished {
        lines.push(match steps.get(trace.steps.len()) {
            Some(step) => format!("{step} => {}\n", trace.end),
            None => format!("{}\n", trace.end),
        });
    }
    lines.concat()
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Printer::fragment(|printer| step(printer, self)))
    }
}

/// Prints each element on a line of its own, after an empty line.
fn paragraph<T>(
    printer: &mut Printer,
    elements: impl IntoIterator<Item = T>,
    print: impl Fn(&mut Printer, T),
) {
    for (position, element) in elements.into_iter().enumerate() {
        if position == 0 {
            printer.line();
        }
        print(printer.line(), element);
    }
}

fn about(printer: &mut Printer, line: &str) {
    let plain = line.chars().all(|c| matches!(c, ' '..='~') || c.is_alphanumeric());
    match plain && !line.is_empty() && line == line.trim() && !line.starts_with('"') {
        true => printer.word("about").word(line),
        false => printer.word("about").quoted(&Text::encode(line)),
    };
}

fn loader(printer: &mut Printer, (index, loader): (usize, &Loader)) {
    let Loader { parent, delegation, imports, quirks, storage } = loader;
    printer.word("loader").word(LoaderId::user(index));
    printer.word_if(*parent != LoaderId::APP, format_args!("parent {parent}"));
    printer.words(
        spelling(DELEGATIONS, delegation).filter(|_| *delegation != Delegation::ParentFirst),
    );
    printer.words(spelling(STORAGES, storage).filter(|_| *storage != Storage::Memory));
    if imports.is_empty() && quirks.is_empty() {
        return;
    }
    printer.short_block(|printer| {
        for (package, exporter) in imports {
            printer.line().word("import").name(package).word("from").word(exporter);
        }
        for (name, quirk) in quirks {
            printer.line().word("quirk").name(name).words(spelling(QUIRKS, quirk));
            if let Quirk::Answer(other) = quirk {
                printer.word("answer").name(other);
            }
        }
    });
}

fn class(printer: &mut Printer, class: &ClassEntry) {
    printer.source(&class.source, |printer| {
        if !matches!(&class.source, Source::Model(model) if model.name() == Some(&class.name)) {
            printer.word("as").name(&class.name);
        }
        if class.loaders != [LoaderId::APP] {
            printer.word("in").words(&class.loaders).word_if(class.loaders.is_empty(), "none");
        }
        printer.word_if(class.late, "late");
    });
}

fn step(printer: &mut Printer, step: &Step) {
    match step {
        Step::Load(class) => request(printer.word("load"), class),
        Step::Link(class) => request(printer.word("link"), class),
        Step::Init(class) => request(printer.word("init"), class),
        Step::Define(class) => request(printer.word("define"), class),
        Step::Supply(class) => request(printer.word("supply"), class),
        Step::Call(method) => call(printer.word("call"), method),
        Step::Same(first, second) => request(request(printer.word("same"), first), second),
        Step::Context(loader) => printer.word("context").word(loader),
        Step::Renew(loader) => printer.word("renew").word(loader),
        Step::Threads(calls) => calls.iter().fold(printer.word("threads"), call),
    };
}

fn initiator(printer: &mut Printer, loader: LoaderId) -> &mut Printer {
    if loader == LoaderId::APP { printer } else { printer.glue('@').glue(loader) }
}

fn request<'p>(printer: &'p mut Printer, request: &Request) -> &'p mut Printer {
    initiator(printer.name(&request.name), request.loader)
}

fn call<'p>(printer: &'p mut Printer, call: &Call) -> &'p mut Printer {
    initiator(printer.qualified(&call.class.name, &call.method), call.class.loader)
}
