//! The arguments that say what is to be checked.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::ensure;
use clap::ArgGroup;

use super::arguments::Edition;
use crate::case::Features;
use crate::classpath::ClassPath;
use crate::rules::Release;
use crate::target::command::{self, Template};
use crate::target::jvm::{self, Jvm};
use crate::target::launcher::Launcher;
use crate::target::program::Tier;
use crate::target::tool::{self, Tool};
use crate::target::{Pace, Reference, Target};

/// How long a launcher may take for one case, and a tool for one jar.
const TIMEOUTS: (Duration, Duration) = (Duration::from_secs(10), Duration::from_secs(120));

#[derive(clap::Args)]
#[command(next_help_heading = "Targets")]
#[command(group = ArgGroup::new("process").args(["java", "launcher", "tool"]).multiple(true))]
pub struct Subjects {
    /// A `java` program or its home, of Java 8 or newer [default: the reference alone]
    #[arg(long, value_name = "PATH")]
    java: Vec<PathBuf>,
    /// An argument for the JVM, written `--jvm-arg=-Xint`
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, requires = "java")]
    jvm_arg: Vec<String>,
    /// Repeat each call until the JVM has compiled it
    #[arg(long, requires = "java", conflicts_with = "tool")]
    hot: bool,
    /// Any JVM, as a command with {classpath} and {main}, or with {jar}
    #[arg(long, value_name = "CMD", conflicts_with = "tool")]
    launcher: Vec<Template>,
    /// A bytecode tool, as a command with {in} and {out}. Its output runs on --java, if given
    #[arg(long, value_name = "CMD")]
    tool: Vec<Template>,
    /// A jar that the tool's output needs at run time
    #[arg(long, value_name = "JAR", requires = "tool")]
    tool_runtime: Vec<PathBuf>,
    #[command(flatten)]
    edition: Edition,
    /// When a step, a launcher or a tool counts as hung [default: 10s, or 2m for a tool]
    #[arg(long, value_name = "TIME", requires = "process")]
    timeout: Option<humantime::Duration>,
}

type Maker = Arc<dyn Fn() -> Box<dyn Target> + Send + Sync>;

/// One thing to be checked.
#[derive(Clone)]
pub struct Subject {
    pub name: String,
    /// The arguments that select it.
    pub arguments: Vec<String>,
    /// The release for which cases are made.
    pub release: Release,
    /// There is none for the reference.
    pub make: Option<Maker>,
    pub pace: Pace,
    /// The features that no case for it needs.
    pub without: Features,
    /// Where its class library is, if it says.
    pub home: Option<PathBuf>,
}

impl Subjects {
    /// Finds out what each target is. `without` is what the user says that they lack.
    pub fn identify(
        &self,
        without: Features,
        stop: &Arc<AtomicBool>,
    ) -> anyhow::Result<Vec<Subject>> {
        let release = self.edition.release();
        let name = "the reference".into();
        let (arguments, pace) = (Vec::new(), Pace::InProcess);
        let reference = Subject { name, arguments, release, make: None, pace, without, home: None };
        let jvms = self.java.iter().map(|java| self.jvm(java, &reference, stop));
        let launchers = self.launcher.iter().map(|it| self.launcher(it, &reference, stop));
        let mut subjects = jvms.chain(launchers).collect::<anyhow::Result<Vec<_>>>()?;
        if subjects.is_empty() {
            subjects.push(reference);
        }
        if !self.tool.is_empty() {
            let pairs = self.tool.iter().flat_map(|tool| subjects.iter().map(move |it| (tool, it)));
            subjects =
                pairs.map(|(tool, host)| self.tool(tool, host, stop)).collect::<Result<_, _>>()?;
        }
        let lacking = without.names().join(",");
        let common = [
            self.edition.given().map(|release| format!("--release={release}")),
            (!lacking.is_empty()).then(|| format!("--without={lacking}")),
            self.timeout.map(|timeout| format!("--timeout={timeout}")),
        ];
        subjects.iter_mut().for_each(|it| it.arguments.extend(common.iter().flatten().cloned()));
        Ok(subjects)
    }

    fn jvm(&self, path: &Path, base: &Subject, stop: &Arc<AtomicBool>) -> anyhow::Result<Subject> {
        let java = if path.is_dir() { path.join("bin").join("java") } else { path.into() };
        let defaults = jvm::Options::new(java);
        let jvm = Jvm::new(jvm::Options {
            arguments: self.jvm_arg.clone(),
            hot: self.hot,
            timeout: self.timeout.map_or(defaults.timeout, Duration::from),
            stop: stop.clone(),
            ..defaults
        })?;
        let (own, asked) = (jvm.dialect().release, self.edition.given());
        ensure!(
            asked.is_none_or(|asked| asked == own || asked < own && !self.tool.is_empty()),
            "--release {} does not fit {}, which is judged by its own release",
            base.release,
            jvm.name()
        );
        let mut arguments = vec!["--java".into(), path.to_string_lossy().into_owned()];
        arguments.extend(self.jvm_arg.iter().map(|argument| format!("--jvm-arg={argument}")));
        arguments.extend(self.hot.then(|| "--hot".into()));
        let (make, home) = (Some(Arc::new(jvm.maker()) as Maker), Some(jvm.home().into()));
        let release = asked.unwrap_or(own);
        Ok(Subject {
            name: jvm.name(),
            arguments,
            release,
            make,
            home,
            pace: jvm.pace(),
            ..base.clone()
        })
    }

    fn launcher(
        &self,
        command: &Template,
        base: &Subject,
        stop: &Arc<AtomicBool>,
    ) -> anyhow::Result<Subject> {
        let options = self.options(command, TIMEOUTS.0, stop);
        let launcher = Launcher::new(options, Tier::without(base.without), self.edition.given())?;
        Ok(Subject {
            name: launcher.name().into(),
            arguments: vec!["--launcher".into(), command.to_string()],
            release: launcher.dialect().release,
            pace: launcher.pace(),
            make: Some(Arc::new(move || Box::new(launcher.clone()))),
            ..base.clone()
        })
    }

    fn tool(
        &self,
        command: &Template,
        host: &Subject,
        stop: &Arc<AtomicBool>,
    ) -> anyhow::Result<Subject> {
        let options = self.options(command, TIMEOUTS.1, stop);
        ensure!(
            options.mentions("{in}") && options.mentions("{out}"),
            "a tool's command needs {{in}} and {{out}}"
        );
        let runtime = Arc::new(ClassPath::open(&self.tool_runtime, &[])?);
        let reference = Reference(host.release);
        let make_host = host.make.clone().unwrap_or_else(|| Arc::new(move || Box::new(reference)));
        let mut arguments = vec!["--tool".into(), command.to_string()];
        arguments
            .extend(self.tool_runtime.iter().map(|it| format!("--tool-runtime={}", it.display())));
        arguments.extend_from_slice(&host.arguments);
        Ok(Subject {
            name: format!("{}, then {}", options.program(), host.name),
            arguments,
            pace: Pace::ProcessPerBatch,
            without: host.without.iter().chain(tool::WITHOUT).collect(),
            make: Some(Arc::new(move || {
                Box::new(Tool::new(options.clone(), runtime.clone(), make_host()))
            })),
            ..host.clone()
        })
    }

    fn options(
        &self,
        command: &Template,
        default: Duration,
        stop: &Arc<AtomicBool>,
    ) -> command::Options {
        let timeout = self.timeout.map_or(default, Duration::from);
        command::Options { command: command.clone(), timeout, stop: stop.clone() }
    }
}
