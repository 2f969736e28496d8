//! `classcheck run`

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process;

use anyhow::{Context, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::arguments::{Edition, platform};
use super::{Status, files, note, print};
use crate::audit::Pattern;
use crate::case::{Assembled, ClassFiles, End};
use crate::classpath::{ClassPath, Scope};
use crate::report::lives::{Lives, verb};
use crate::report::runs::{Reasons, Runs};
use crate::rules::Dialect;
use crate::runtime;
use crate::runtime::program::{self, Console, Event, Phase, Program, Stream};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  classcheck run corpus/init/superinterface-order.case --trace
  classcheck run --class-path classes:'lib/*' com.example.Main
  classcheck run --class-path classes Main --trace --phase initialize --class com.example
  classcheck run --class-path app.jar Main -- --an-option-of-the-program")]
pub struct Run {
    /// A case file or, with --class-path, a main class
    #[arg(value_name = "CASE|MAIN")]
    subject: PathBuf,
    /// The arguments of the program; put `--` before any that start with a dash
    #[arg(value_name = "ARG", requires = "class_path", allow_negative_numbers = true)]
    arguments: Vec<String>,
    /// Run a Java program from these directories and jars, as `java` does
    #[arg(long, value_name = "CP", visible_alias = "cp", alias = "classpath")]
    class_path: Vec<OsString>,
    /// Show the rule behind each event and error; for a program, on standard error
    #[arg(long)]
    trace: bool,
    /// Trace only these classes or packages, with what is nested in them; `*` matches anything
    #[arg(long, value_name = "CLASSES", value_delimiter = ',', requires_all = ["trace", "class_path"])]
    class: Vec<Pattern>,
    /// Trace only these phases
    #[arg(long, value_name = "PHASES", value_delimiter = ',', requires_all = ["trace", "class_path"])]
    #[arg(value_parser = phase_parser())]
    phase: Vec<Phase>,
    /// Stop a program after so many instructions
    #[arg(long, value_name = "N", default_value_t = 2_000_000_000, requires = "class_path")]
    max_instructions: usize,
    #[command(flatten)]
    edition: Edition,
    /// Follow the known deviations of that release of HotSpot, as a program always does
    #[arg(long)]
    hotspot: bool,
}

fn phase_parser() -> impl TypedValueParser<Value = Phase> {
    use Phase::*;
    let values = [Load, Verify, Prepare, Resolve, Initialize, Unload].map(|phase| {
        let others: &[_] = if phase == Initialize { &["initialise", "init"] } else { &[] };
        (phase, PossibleValue::new(verb(phase)).aliases(others))
    });
    PossibleValuesParser::new(values.clone().map(|it| it.1)).try_map(move |name| {
        values.iter().find(|it| it.1.matches(&name, false)).map(|it| it.0).ok_or("no such phase")
    })
}

impl Run {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        if self.class_path.is_empty() { self.run_case() } else { self.run_program() }
    }

    fn run_case(self) -> anyhow::Result<Status> {
        let case = &files::read_case(&self.subject)?;
        let specification = Dialect::specification(self.edition.release());
        let dialect = Dialect { hotspot: self.hotspot, ..specification };
        let platform = case.real_platform.then(|| platform(None)).transpose()?;
        let platform = platform.as_ref().map(|platform| platform as _);
        let runs = &runtime::permitted(&Assembled { platform, ..case.assemble()? }, dialect);
        let reasons = if self.trace { Reasons::All } else { Reasons::Hidden };
        print(Runs { case, runs, reasons })?;
        if let Some(End::Inconclusive(why)) = runs.first().map(|run| &run.trace.end) {
            bail!("the reference cannot finish the case: {why}");
        }
        Ok(Status::NothingFound)
    }

    fn run_program(self) -> anyhow::Result<Status> {
        let class_path = files::open_classes(&[], &self.class_path)?;
        let release = self.edition.release();
        let program = Program {
            class_path: &Searched(class_path, Scope::of(release)),
            main: self.subject.to_str().context("the name of the main class is not Unicode")?,
            arguments: &self.arguments,
            dialect: Dialect::hotspot(release),
            instructions: self.max_instructions,
            traced: self.trace,
        };
        let terminal = Terminal(Lives::new(self.class, self.phase).into());
        // A program's status may be any number, and everything has been flushed.
        process::exit(program::launch(&program, &terminal)?)
    }
}

#[derive(Debug)]
struct Searched(ClassPath, Scope);

impl ClassFiles for Searched {
    fn class_file(&self, name: &[u8]) -> io::Result<Option<Vec<u8>>> {
        let Some(entry) = self.0.find(name, self.1) else { return Ok(None) };
        entry.read().map(Some).map_err(|problem| io::Error::other(format!("{entry}: {problem}")))
    }
}

/// The standard streams of this process.
struct Terminal(RefCell<Lives>);

impl Console for Terminal {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            Stream::Out => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Stream::Err => io::stderr().write_all(bytes),
        }
    }

    fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(buffer)
    }

    fn observe(&self, event: &Event) {
        self.0.borrow_mut().line(event).into_iter().for_each(note);
    }
}
