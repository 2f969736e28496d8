//! Commands that judge a user's own classes.

use std::ffi::OsString;
use std::path::PathBuf;
use std::{io, mem};

use anyhow::{Context, bail};

use super::console::{note, stream};
use super::expect::Expect;
use super::{Status, files};
use crate::audit::{self, Audit, Doubt, Options, Outcome, Pattern, Verdict};
use crate::classpath::Platform;
use crate::report::verdicts;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Judge classes as a JVM would that loads and links each of them
    #[command(after_help = "\
Examples:
  classcheck verify app.jar --class-path 'lib/*'
  classcheck verify target/classes --jdk /opt/jdk-21 --allow-missing org.slf4j
  classcheck verify app.jar --class-path 'lib/*' --resolve --expect known.txt
  classcheck verify app.war --format json")]
    Verify(Verify),
}

#[derive(clap::Args)]
pub struct Verify {
    /// Class files, directories, jars, wars, ears, jmods or a JDK's lib/modules
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The JDK that gives the release and the platform classes [default: JAVA_HOME, else that of
    /// `java` on PATH]
    #[arg(long, value_name = "HOME")]
    jdk: Option<PathBuf>,
    /// Where the inputs' dependencies are, as for `java`; they are not reported
    #[arg(long, visible_alias = "classpath", value_name = "CP")]
    class_path: Vec<OsString>,
    /// Follow the specification where HotSpot departs from it
    #[arg(long)]
    strict: bool,
    /// Also resolve every class, field and method that the code uses
    #[arg(long)]
    resolve: bool,
    /// Accept class files that use the release's preview features
    #[arg(long)]
    enable_preview: bool,
    /// Let a class or package be missing, such as `org.slf4j`; `*` stands for any characters
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    allow_missing: Vec<Pattern>,
    #[command(flatten)]
    expect: Expect,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A diagnostic for each cause
    Text,
    /// A line for each class
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl Command {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        match self {
            Command::Verify(verify) => verify.run(),
        }
    }
}

impl Verify {
    fn run(self) -> anyhow::Result<Status> {
        // A small input is done before another thread would have woken.
        rayon::ThreadPoolBuilder::new().use_current_thread().build_global()?;
        let mut expectations = self.expect.read()?;
        let class_path = files::open_classes(&self.inputs, &self.class_path)?;
        let platform = match &self.jdk {
            Some(home) => Some(Platform::open(home)?),
            None => {
                Platform::detect(&class_path).context("cannot use the default JDK; pass --jdk")?
            }
        };
        let Verify { strict, enable_preview: preview, allow_missing, resolve, .. } = self;
        if resolve && platform.is_none() && class_path.release().is_none() {
            bail!("--resolve needs a JDK; pass --jdk HOME, set JAVA_HOME, or put `java` on PATH");
        }
        let options = Options { strict, preview, allow_missing, resolve };
        let audit = Audit::new(&class_path, platform.as_ref(), options);
        let mut verdicts = audit.run();

        if self.expect.accept {
            audit::keys(&verdicts).iter().for_each(|key| expectations.insert(key));
        }
        let passing = audit::expect(&mut verdicts, &expectations, resolve);
        expectations.retain(|entry| passing.binary_search_by(|it| it.as_str().cmp(entry)).is_err());
        self.expect.write(&expectations)?;
        for entry in passing {
            note(format_args!("note: an expected finding now passes: {entry}"));
        }

        let written = match self.format {
            Format::Text => {
                stream(anstream::stdout(), |out| verdicts::text(out, &verdicts, audit.dialect()))
            }
            Format::Json => stream(io::stdout(), |out| verdicts::json(out, &verdicts)),
            Format::Sarif => stream(io::stdout(), |out| verdicts::sarif(out, &verdicts)),
        };
        let status = written.and_then(|_| status(&verdicts));
        // Freeing the classes one by one, on one core, would add a tenth to the time.
        mem::forget((verdicts, audit));
        mem::forget((class_path, platform));
        status
    }
}

/// A run with undecided classes is never a pass, and one with unreadable ones is an error.
fn status(verdicts: &[Verdict]) -> anyhow::Result<Status> {
    let doubts = verdicts.iter().filter_map(|verdict| match &verdict.outcome {
        Outcome::Undecided(doubt) => Some(&**doubt),
        _ => None,
    });
    if let Some(doubt) = doubts.clone().find(|doubt| matches!(doubt, Doubt::Unreadable(..))) {
        bail!("{doubt}");
    }
    if verdicts.iter().flat_map(Verdict::findings).any(|finding| !finding.expected) {
        return Ok(Status::SomethingFound);
    }
    match doubts.count() {
        0 => Ok(Status::NothingFound),
        count => bail!("no verdict on {count} of {} classes", verdicts.len()),
    }
}
