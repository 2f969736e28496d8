//! One case on its way through a tool: its classes in the jar, and its trace afterwards.

use foldhash::HashSet;

use super::rename::Renaming;
use crate::case::{
    Assembled, Call, Case, ClassEntry, Event, LoaderId, Outcome, Request, Step, Trace, Value, probe,
};
use crate::classfile::model::Source;
use crate::classfile::{ClassFile, Text, descriptor};
use crate::rules::Dialect;
use crate::runtime;
use crate::target::program::lower::{invoke, runner};

pub(super) struct Parcel<'a> {
    renaming: Renaming<'a>,
    /// The class that has a method for each step, and which the tool must keep.
    pub entry: Text,
    /// The names and bytes of the classes for the tool.
    pub files: Vec<(Text, Vec<u8>)>,
    /// What the reference does with the case under its own names.
    usual: Trace,
}

fn step_method(step: usize) -> Text {
    format!("step{}", step + 1).into()
}

impl<'a> Parcel<'a> {
    /// Packs a case whose steps are calls, unless it would behave otherwise under new names.
    pub fn new(case: &Assembled<'a>, number: usize, dialect: Dialect) -> Option<Parcel<'a>> {
        let renaming = Renaming { case: case.case, prefix: format!("cases/c{number}/") };
        let entry = Text::from(format!("classcheck/Case{number}"));
        let methods = case.case.steps.iter().enumerate().filter_map(|(at, step)| {
            let Step::Call(Call { class, method }) = step else { return None };
            Some((step_method(at), vec![invoke(renaming.name(&class.name), method, "()V")]))
        });
        let classes = case.case.classes.iter();
        let classes = classes.map(|it| (renaming.name(&it.name), renaming.source(&it.source)));
        let classes = classes.chain([(entry.clone(), runner(&entry, methods).into())]);
        let files = classes.map(|(name, source)| Some((name, source.to_bytes().ok()?)));
        let files = files.collect::<Option<_>>()?;
        let parcel = Parcel { renaming, entry, files, usual: runtime::run(case, dialect).trace };

        let packed = parcel.case(parcel.files.clone());
        let trace = runtime::run(&packed.assemble().ok()?, dialect).trace;
        (parcel.restore(trace, &packed) == parcel.usual).then_some(parcel)
    }

    /// Whether a tool's messages seem to be about this case.
    pub fn is_mentioned(&self, messages: &str) -> bool {
        let prefix = &self.renaming.prefix;
        messages.contains(prefix) || messages.contains(&prefix.replace('/', "."))
    }

    /// The case that makes the same calls with other class files.
    pub fn case(&self, files: Vec<(Text, Vec<u8>)>) -> Case {
        let class = Request { loader: LoaderId::APP, name: self.entry.clone() };
        let call = |at| Step::Call(Call { class: class.clone(), method: step_method(at) });
        let entry = |(name, bytes)| ClassEntry::new(LoaderId::APP, name, Source::Bytes(bytes));
        Case {
            steps: (0..self.renaming.case.steps.len()).map(call).collect(),
            classes: files.into_iter().map(entry).collect(),
            ..Case::default()
        }
    }

    /// The files that `find` has for this case, and for every class that those mention.
    pub fn closure(&self, find: impl Fn(&[u8]) -> Option<Vec<u8>>) -> Vec<(Text, Vec<u8>)> {
        let mut pending = Vec::from_iter(self.files.iter().map(|(name, _)| name.clone()));
        let (mut seen, mut files) = (HashSet::from_iter([Text::from(probe::CLASS)]), Vec::new());
        while let Some(name) = pending.pop() {
            let Some(bytes) = seen.insert(name.clone()).then(|| find(&name)).flatten() else {
                continue;
            };
            if let Ok(file) = ClassFile::read(&bytes[..]) {
                for text in (1..file.pool_count()).filter_map(|index| file.utf8(index)) {
                    let types = text.split(|&byte| byte == b';').filter_map(|piece| {
                        Some(&piece[piece.iter().position(|&byte| byte == b'L')? + 1..])
                    });
                    pending.extend(types.chain([text]).map(Text::from));
                }
            }
            files.push((name, bytes));
        }
        files
    }

    /// Gives the classes in a trace their old names. One that the tool has renamed is taken for
    /// whichever class of the case belongs in its place.
    pub fn restore(&self, mut trace: Trace, ran: &Case) -> Trace {
        let mut usual = self.usual.clone();
        let mut usual = names(&mut usual);
        for name in names(&mut trace) {
            let due = usual.next().filter(|it| self.renaming.is_own(descriptor::element(it)));
            let dimensions = descriptor::dimensions(name);
            let old = descriptor::element(name).strip_prefix(self.renaming.prefix.as_bytes());
            let old = match old.filter(|old| self.renaming.is_own(old)) {
                None if ran.classes.iter().any(|it| *it.name == *descriptor::element(name)) => {
                    due.map(|it| descriptor::element(it))
                }
                old => old,
            };
            *name = match (old, dimensions) {
                (None, _) => continue,
                (Some(old), 0) => old.into(),
                (Some(old), _) => Text::concat(&[&name[..=dimensions], old, b";"]),
            };
        }
        trace
    }
}

/// Every name of a class at run time.
fn names(trace: &mut Trace) -> impl Iterator<Item = &mut Text> + use<'_> {
    let mut names = Vec::new();
    for step in &mut trace.steps {
        for (_, event) in &mut step.events {
            match event {
                Event::Log(Value::Class(it) | Value::Instance(it)) => names.push(&mut it.name),
                Event::Log(Value::Thrown(it)) => {
                    names.extend([&mut it.class].into_iter().chain(&mut it.cause))
                }
                _ => {}
            }
        }
        if let Outcome::Threw(it) = &mut step.outcome {
            names.extend([&mut it.class].into_iter().chain(&mut it.cause));
        }
    }
    names.into_iter()
}
