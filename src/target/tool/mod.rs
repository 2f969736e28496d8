//! A bytecode tool, whose output must link and behave as its input does.

mod parcel;
mod rename;

use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use super::command::Options;
use super::program;
use super::{Admission, Pace, Target, broken, disk, linking_all};
use crate::case::probe::{self, Probe};
use crate::case::{Assembled, Case, End, Feature, Step, Trace};
use crate::classfile::flags::{NATIVE, PUBLIC, STATIC};
use crate::classfile::model::{Member, Source};
use crate::classpath::{ClassPath, Problem, Scope};
use crate::rules::{Dialect, Phase, Rule};
use crate::runtime::{self, Run};
use parcel::Parcel;

/// What no case for a tool needs: it is valid, has one loader, and looks nothing up by name.
pub const WITHOUT: [Feature; 6] = [
    Feature::FormatChecks,
    Feature::Verifier,
    Feature::Loaders,
    Feature::Reflection,
    Feature::Threads,
    Feature::Unloading,
];

/// The most bytes that the classes of one run's output may inflate to, as they are held in memory.
const MAX_CLASSES: usize = 256 << 20;

/// A command that reads the jar `{in}` and writes the jar or folder `{out}`.
pub struct Tool {
    options: Options,
    runtime: Arc<ClassPath>,
    host: Box<dyn Target>,
}

/// A case with the tool's class files, or why there are none.
type Outcome = Result<Case, End>;

impl Tool {
    /// The output runs on `host`, and may use the classes of `runtime`.
    pub fn new(options: Options, runtime: Arc<ClassPath>, host: Box<dyn Target>) -> Tool {
        Tool { options, runtime, host }
    }

    /// Gives all the parcels to one run of the tool. If that fails, it divides them until it knows
    /// which are to blame.
    fn transform(&self, parcels: Vec<(&Parcel<'_>, &mut Outcome)>) -> io::Result<()> {
        if parcels.is_empty() {
            return Ok(());
        }
        let scratch = disk::scratch()?;
        let (input, output) = (scratch.path().join("in.jar"), scratch.path().join("out.jar"));
        disk::write(&input, &jar(parcels.iter().map(|(parcel, _)| *parcel))?)?;
        let values = [("{in}", &*input.to_string_lossy()), ("{out}", &*output.to_string_lossy())];
        let ran = self.options.run(&values, self.options.timeout)?;
        let classes = match ran.end(output.exists(), &ran.stdout) {
            End::Finished => open(&output),
            end => Err(end),
        };
        let end = match classes {
            Ok(classes) => {
                parcels.into_iter().for_each(|(parcel, it)| *it = self.unpack(parcel, &classes));
                return Ok(());
            }
            Err(end) => end,
        };
        let (messages, count) = (&ran.stderr, parcels.len());
        let (mut suspects, mut others): (Vec<_>, Vec<_>) =
            parcels.into_iter().partition(|(parcel, _)| parcel.is_mentioned(messages));
        if suspects.is_empty() || others.is_empty() {
            suspects.append(&mut others);
            others = suspects.split_off(count / 2);
        }
        match &mut others[..] {
            [(_, only)] if count == 1 => **only = Err(end),
            _ => self.transform(suspects).and_then(|()| self.transform(others))?,
        }
        Ok(())
    }

    /// Takes a case's classes from the output, and has the reference link them.
    fn unpack(&self, parcel: &Parcel<'_>, output: &ClassPath) -> Outcome {
        let scope = Scope::of(self.dialect().release);
        if output.find(&parcel.entry, scope).is_none() {
            return Err(End::Crashed(
                "its output lacks a class of the package classcheck, which it must keep as it is"
                    .into(),
            ));
        }
        let find =
            |name: &[u8]| output.find(name, scope).or_else(|| self.runtime.find(name, scope));
        let case = parcel.case(parcel.closure(|name| find(name)?.read().ok()));
        let mut linking = linking_all(&case).unwrap_or_default();
        linking
            .steps
            .retain(|it| matches!(it, Step::Link(it) if output.find(&it.name, scope).is_some()));
        let run =
            linking.assemble().map(|it| runtime::run(&it, self.dialect())).unwrap_or_default();
        match broken(&run).next() {
            Some(fault) => Err(End::BrokenOutput(fault.rule, fault.to_string())),
            None => Ok(case),
        }
    }
}

/// Opens what the tool has written, if every class in it can be read within the limits.
fn open(output: &Path) -> Result<ClassPath, End> {
    let unreadable = |problem| match problem {
        Problem::ClassSize | Problem::InflatedSize | Problem::Nesting => {
            End::Inconclusive(format!("its output: {problem}"))
        }
        _ => End::Crashed(format!("its output: {problem}")),
    };
    // Opening a pipe would wait for ever.
    if !output.is_file() && !output.is_dir() {
        return Err(End::Crashed("its output is neither a file nor a folder".into()));
    }
    let classes = ClassPath::open(&[output.into()], &[]).map_err(|it| unreadable(it.problem))?;
    let mut size = 0;
    for entry in classes.inputs() {
        size += entry.read().map_err(unreadable)?.len();
        if size > MAX_CLASSES {
            let limit = MAX_CLASSES >> 20;
            let why = format!("its output: more than the limit of {limit} MiB of classes");
            return Err(End::Inconclusive(why));
        }
    }
    Ok(classes)
}

/// The tool's input. The probe's methods are native, so that no tool can reason its calls away.
fn jar<'a>(parcels: impl Iterator<Item = &'a Parcel<'a>>) -> io::Result<Vec<u8>> {
    let mut probe = program::lower::runner(&probe::CLASS.into(), []);
    probe.methods.extend(Probe::ALL.iter().map(|method| {
        let (name, descriptor) = method.signature();
        Member::new(PUBLIC | STATIC | NATIVE, name, descriptor)
    }));
    let probe = (probe::CLASS.into(), Source::from(probe).to_bytes().map_err(io::Error::other)?);
    let mut files = Vec::from_iter(parcels.flat_map(|parcel| &parcel.files));
    files.push(&probe);
    let paths = Vec::from_iter(files.iter().map(|(name, _)| format!("{name}.class")));
    program::jar(paths.iter().zip(files).map(|(path, (_, bytes))| (&**path, &**bytes)))
}

impl Target for Tool {
    fn dialect(&self) -> Dialect {
        self.host.dialect()
    }

    /// A tool may assume that its input links, and need not keep when a class is loaded.
    fn admit(&self, case: &Assembled<'_>, _: &Run) -> Admission {
        let lowered = program::lower::lower_without_loads(case.case);
        let Some(mut whole) = linking_all(&lowered).filter(|_| program::is_plain(&lowered)) else {
            return Admission::Skipped("needs loaders".into());
        };
        whole.steps.extend_from_slice(&lowered.steps);
        let Ok(whole) = whole.assemble() else { return Admission::Skipped("is too large".into()) };
        let [run, on_hotspot] = [Dialect::specification, Dialect::hotspot]
            .map(|dialect| runtime::run(&whole, dialect(self.dialect().release)));
        let is_linkage =
            |rule: Rule| rule.phase() != Phase::Initialization && !rule.id().starts_with("exec.");
        if broken(&run).any(|fault| is_linkage(fault.rule)) {
            Admission::Skipped("does not link".into())
        } else if run.trace != on_hotspot.trace {
            // A tool can serve only one of the two.
            Admission::Skipped("HotSpot and the specification differ".into())
        } else {
            Admission::Lowered(lowered)
        }
    }

    fn pace(&self) -> Pace {
        Pace::ProcessPerBatch
    }

    fn run(&mut self, case: &Assembled<'_>) -> io::Result<Trace> {
        super::run_alone(self, case)
    }

    fn run_all(
        &mut self,
        cases: &[&Assembled<'_>],
        each: &mut dyn FnMut(Trace) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let dialect = self.dialect().strict();
        let parcels = Vec::from_iter((0..).zip(cases).map(|(at, it)| Parcel::new(it, at, dialect)));
        let unpacked = End::Inconclusive("the case depends on the names of its classes".into());
        let mut outcomes = vec![Err(unpacked); cases.len()];
        let packed =
            parcels.iter().zip(&mut outcomes).filter_map(|(it, to)| Some((it.as_ref()?, to)));
        self.transform(packed.collect())?;
        for (parcel, outcome) in parcels.iter().zip(outcomes) {
            let trace = match (outcome, parcel) {
                (Ok(case), Some(parcel)) => {
                    let trace = self.host.run(&case.assemble().map_err(io::Error::other)?)?;
                    parcel.restore(trace, &case)
                }
                (outcome, _) => outcome.err().unwrap_or_default().into(),
            };
            if each(trace).is_break() {
                break;
            }
        }
        Ok(())
    }
}
