//! Diagnostics for people: one for each cause, then a summary.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Padding, Renderer, Title};

use super::listing::{Listings, Mark};
use crate::audit::{Cause, Causes, Doubt, Finding, MissingPackage, Outcome, Supplier, Verdict};
use crate::classfile::{ClassFile, Escaped};
use crate::classpath::Entry;
use crate::report::words::{abridged, plural};
use crate::rules::{Dialect, ErrorClass};
use crate::verify::{Fault, Mismatch, Place};

/// How many names a list shows before it only counts.
const NAMES_SHOWN: usize = 5;
/// Wide enough that no instruction is cut: descriptors are long, and the end is what matters.
const LINE_WIDTH: usize = 600;

/// Writes the verdicts as diagnostics, with ANSI styles.
pub fn text(out: &mut impl Write, verdicts: &[Verdict], dialect: Dialect) -> io::Result<()> {
    let renderer = Renderer::styled().term_width(LINE_WIDTH);
    let mut write = |groups: Vec<Group>| {
        groups.into_iter().try_for_each(|group| writeln!(out, "{}", renderer.render(&[group])))?;
        writeln!(out)
    };
    let causes = Causes::of(verdicts);
    let mut files = Files::default();
    causes.faults.iter().try_for_each(|cause| write(fault(cause, dialect, &mut files)))?;
    causes.missing.iter().try_for_each(|package| write(missing(package, &mut files)))?;
    if !causes.guarded.is_empty() {
        write(guarded(&causes.guarded))?;
    }
    causes.doubts.iter().try_for_each(|cause| write(doubt(cause)))?;

    let count = |is: fn(&Outcome) -> bool| verdicts.iter().filter(|it| is(&it.outcome)).count();
    let is_expected = |outcome: &Outcome| match outcome {
        Outcome::Rejected(findings) => findings.iter().all(|it| it.expected),
        _ => false,
    };
    let expected = Some(count(is_expected)).filter(|&count| count > 0);
    let expected = expected.map(|count| format!(" ({count} as expected)")).unwrap_or_default();
    writeln!(
        out,
        "{} judged by {dialect}: {} passed, {} rejected{expected}, {} undecided",
        plural(verdicts.len() as u64, "class"),
        count(|outcome| matches!(outcome, Outcome::Passed)),
        count(|outcome| matches!(outcome, Outcome::Rejected(_))),
        count(|outcome| matches!(outcome, Outcome::Undecided(_))),
    )
}

/// Reads faulty classes again, once for all the faults of each.
#[derive(Default)]
struct Files(Option<(Arc<Entry>, Option<Listings>)>);

impl Files {
    fn get(&mut self, entry: &Arc<Entry>) -> Option<&mut Listings> {
        self.0.take_if(|(last, _)| !Arc::ptr_eq(last, entry));
        let read = || ClassFile::read(entry.read().ok()?).ok().map(Listings::new);
        self.0.get_or_insert_with(|| (entry.clone(), read())).1.as_mut()
    }
}

fn fault(cause: &Cause<Finding>, dialect: Dialect, files: &mut Files) -> Vec<Group<'static>> {
    let Finding { fault, file, reference, .. } = cause.reason;
    let title = Level::ERROR.primary_title(fault.message.clone()).id(fault.rule.id());
    let class = fault.class.clone().unwrap_or_default();
    let place = Place { class, method: fault.method.clone(), offset: fault.offset };
    let frame = fault.mismatch.as_ref().and_then(|mismatch| mismatch.frame);
    let mut elements = vec![locate(file.as_ref(), &place, frame, files)];
    elements.extend(fault.mismatch.as_ref().map(side_by_side).map(note));
    elements.extend(reference.iter().flat_map(|it| &it.suppliers).map(supply).map(note));
    elements.extend(rule(fault));

    let is_culprit = |entry: &Arc<Entry>| file.as_ref().is_some_and(|it| Arc::ptr_eq(it, entry));
    let others: Vec<_> = cause.affected.iter().filter(|entry| !is_culprit(entry)).collect();
    if !others.is_empty() {
        let names = list(others.iter().map(|entry| &entry.name));
        elements.push(note(match reference {
            Some(_) => format!("for the same reason a reference fails in {names}"),
            None => format!("for the same reason it rejects {names}"),
        }));
    }
    if fault.error == ErrorClass::UnsupportedClassVersionError {
        let release = dialect.release;
        let hint = format!("this is Java {release}; --jdk and --enable-preview choose otherwise");
        elements.push(help(hint));
    }
    diagnostic(title, file.as_ref(), elements)
}

fn missing(package: &MissingPackage, files: &mut Files) -> Vec<Group<'static>> {
    let Cause { reason: Finding { fault, .. }, affected } = &package.cause;
    let title = match package.classes.len() {
        1 => fault.message.clone(),
        count => format!("{count} classes of {} are missing", describe_package(package.name)),
    };
    let place = fault.needed_by.as_ref();
    let file = place.and_then(|place| affected.iter().copied().find(|it| it.name == place.class));
    let mut elements = Vec::from_iter(place.map(|place| locate(file, place, None, files)));
    if package.classes.len() > 1 {
        elements.push(note(format!("missing: {}", list(package.classes.iter()))));
    }
    if file.is_none() || affected.len() > 1 {
        elements.push(note(format!("needed by {}", list(affected.iter().map(|it| &it.name)))));
    }
    elements.extend(rule(fault));
    let pattern = match (package.name, &fault.class) {
        (b"", Some(class)) => class.to_string(),
        (name, _) => format!("{}.*", Escaped(name)).replace('/', "."),
    };
    let pattern = shlex::try_quote(&pattern).unwrap_or_default();
    elements.push(help(format!(
        "supply it with --class-path or, if it is optional, pass --allow-missing {pattern}"
    )));
    diagnostic(Level::ERROR.primary_title(title).id(fault.rule.id()), file, elements)
}

/// Where a class came from.
pub(super) fn supply(Supplier { class, file, shadowed }: &Supplier) -> String {
    let file = file.as_ref().map_or("the JDK".into(), |file| file.to_string());
    match shadowed.is_empty() {
        true => format!("{class} comes from {file}"),
        false => format!("{class} comes from {file}, which shadows {}", list(shadowed.iter())),
    }
}

fn guarded(causes: &[Cause<Finding>]) -> Vec<Group<'static>> {
    let title = "these references do not resolve, but the code catches the error";
    let lines = causes.iter().map(|Cause { reason, affected }| {
        let users = list(affected.iter().map(|it| &it.name));
        note(format!("{}: {} (in {users})", reason.fault.rule, reason.fault.message))
    });
    diagnostic(Level::NOTE.with_name("guarded").primary_title(title), None, lines.collect())
}

fn doubt(Cause { reason, affected }: &Cause<Doubt>) -> Vec<Group<'static>> {
    let mut elements = Vec::new();
    if let Doubt::Refused(fault) = reason {
        let (class, method) = (fault.class.clone().unwrap_or_default(), fault.method.clone());
        elements.push(note(describe_place(&Place { class, method, offset: None })));
    }
    elements.push(note(format!("no verdict on {}", list(affected.iter()))));
    elements.extend(remedy(reason).map(|remedy| help(remedy.into())));
    diagnostic(
        Level::WARNING.with_name("undecided").primary_title(reason.to_string()),
        None,
        elements,
    )
}

/// The path has a group to itself, as a snippet would add a line and column that no file has.
fn diagnostic<'a>(
    title: Title<'a>,
    file: Option<&Arc<Entry>>,
    mut elements: Vec<Element<'a>>,
) -> Vec<Group<'a>> {
    let head = title.elements(file.map(|file| Origin::path(file.to_string())));
    match elements.first() {
        Some(Element::Cause(_)) => {
            elements.insert(1, Padding.into());
            vec![head, Group::with_level(Level::ERROR).elements(elements)]
        }
        _ => vec![head.elements(elements)],
    }
}

fn remedy(doubt: &Doubt) -> Option<&'static str> {
    match doubt {
        Doubt::NoPlatform(_) => Some("pass --jdk HOME, set JAVA_HOME, or put `java` on PATH"),
        Doubt::OldPlatform(..) => Some("pass a newer JDK with --jdk HOME"),
        Doubt::Unreadable(..) | Doubt::Refused(_) => None,
    }
}

/// A doubt and its remedy, on one line.
pub(super) fn explain(doubt: &Doubt) -> String {
    remedy(doubt).map_or_else(|| doubt.to_string(), |remedy| format!("{doubt}; {remedy}"))
}

/// Names a place, with the code around it if there is any.
fn locate(
    entry: Option<&Arc<Entry>>,
    place: &Place,
    frame: Option<u32>,
    files: &mut Files,
) -> Element<'static> {
    let mut code = || {
        let (method, offset) = (place.method.as_ref()?, place.offset?);
        let mut listing = files.get(entry?)?.of(method)?;
        let source = listing.source_line(offset).map(|line| format!(" ({line})"));
        let label = format!("at offset {offset}{}", source.unwrap_or_default());
        let mut marks = vec![Mark { offset, kind: AnnotationKind::Primary, label }];
        marks.extend(frame.filter(|&frame| frame != offset).map(|offset| Mark {
            offset,
            kind: AnnotationKind::Context,
            label: "the expected frame is here".into(),
        }));
        let heading = describe_place(&Place { offset: None, ..place.clone() });
        Some(listing.snippet(&heading, marks).into())
    };
    code().unwrap_or_else(|| note(describe_place(place)))
}

fn describe_place(Place { class, method, offset }: &Place) -> String {
    let offset = offset.map(|offset| format!(" at offset {offset}")).unwrap_or_default();
    match method {
        Some((name, descriptor)) => format!("in {class}.{name}{descriptor}{offset}"),
        None => format!("in class {class}"),
    }
}

fn describe_package(name: &[u8]) -> String {
    match name {
        b"" => "the unnamed package".into(),
        _ => format!("package {}", Escaped(name)),
    }
}

fn side_by_side(mismatch: &Mismatch) -> String {
    let rows = mismatch
        .rows
        .iter()
        .map(|row| [&*row.slot, &row.expected, &row.found, if row.faulty { "<--" } else { "" }]);
    let rows: Vec<_> = [["slot", "expected", "found", ""]].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    // A wider column would be unreadable, and is more than `format!` can pad.
    let [a, b, c] = [0, 1, 2].map(|column| width(column).unwrap_or(0).min(80));
    let lines = rows.iter().map(|[slot, expected, found, mark]| {
        format!("{slot:a$}  {expected:b$}  {found:c$}  {mark}").trim_end().to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn rule(fault: &Fault) -> [Element<'static>; 2] {
    [
        note(format!("JVMS {}: {}", fault.rule.section(), fault.rule.summary())),
        note(format!("a JVM throws {}", fault.error)),
    ]
}

fn note(text: String) -> Element<'static> {
    Level::NOTE.message(text).into()
}

fn help(text: String) -> Element<'static> {
    Level::HELP.message(text).into()
}

fn list(items: impl ExactSizeIterator<Item = impl Display>) -> String {
    abridged(items, NAMES_SHOWN)
}
