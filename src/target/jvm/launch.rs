//! How a `java` is started: the driver's classes, the probe of its identity, and its flags.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tempfile::TempDir;

use super::Options;
use super::process::Process;
use crate::case::End;
use crate::rules::Release;
use crate::target::{disk, embedded, wire};

/// How long a JVM may take to start, on top of the time that it has for a step.
const START: Duration = Duration::from_secs(60);

/// Compiles a method with C1 after about 4 calls and with C2 after about 16, and waits for it.
const HOT_FLAGS: &[&str] = &[
    "-Xbatch",
    "-XX:Tier0InvokeNotifyFreqLog=2",
    "-XX:Tier3InvokeNotifyFreqLog=2",
    "-XX:Tier3InvocationThreshold=4",
    "-XX:Tier4InvocationThreshold=12",
    "-XX:CompileCommand=quiet",
    // Only a case's code is worth compiling so eagerly.
    "-XX:CompileCommand=exclude,java/*.*",
    "-XX:CompileCommand=exclude,jdk/*.*",
    "-XX:CompileCommand=exclude,sun/*.*",
    "-XX:CompileCommand=exclude,classcheck/*.*",
];

/// A `java` that has been identified, with the driver's classes on disk.
pub(super) struct Launch {
    pub options: Options,
    pub identity: wire::Identity,
    /// Whether a case has made it hang twice.
    pub has_hung: AtomicBool,
    classes: TempDir,
}

impl Launch {
    pub fn new(options: Options) -> io::Result<Launch> {
        let classes = disk::scratch()?;
        disk::write_files(classes.path(), &embedded::DRIVER)?;
        let mut launch = Launch {
            options,
            identity: wire::Identity::default(),
            has_hung: false.into(),
            classes,
        };
        let (_, message) = launch.start(Vec::new(), &["classcheck.Identify".into()])?;
        let identity = wire::identity(&message);
        launch.identity = identity.ok_or_else(|| launch.unfit("no known release"))?;
        let Options { hot, arguments, .. } = &launch.options;
        launch.identity.dialect.compiles = *hot || arguments.iter().any(|it| it == "-Xcomp");
        Ok(launch)
    }

    /// How long a step may take. A JVM that is known to hang is likely to do so many times more.
    pub fn patience(&self) -> Duration {
        let timeout = self.options.timeout;
        let short = (timeout / 10).max(Duration::from_secs(1)).min(timeout);
        if self.has_hung.load(Ordering::Relaxed) { short } else { timeout }
    }

    /// Starts the driver, with a directory for whatever it or a crash writes.
    pub fn start_driver(&self) -> io::Result<(Process, TempDir)> {
        let scratch = tempfile::tempdir_in(self.classes.path())?;
        let main = ["classcheck.Driver".into(), scratch.path().into()];
        Ok((self.start(self.flags(scratch.path()), &main)?.0, scratch))
    }

    /// Starts a main class, and waits for its first message.
    fn start(&self, flags: Vec<OsString>, main: &[OsString]) -> io::Result<(Process, Vec<u8>)> {
        let Options { java, arguments, timeout, stop, .. } = &self.options;
        let mut command = Command::new(java);
        // Of two settings the later wins, so the user's come after ours.
        command.args(flags).args(arguments).arg("-cp").arg(self.classes.path()).args(main);
        let mut process = Process::start(command)?;
        match process.receive(timeout.saturating_add(START), stop)? {
            Ok(message) => Ok((process, message)),
            Err(End::Crashed(why) | End::Inconclusive(why)) => Err(self.unfit(&why)),
            Err(_) => Err(self.unfit("no answer")),
        }
    }

    fn unfit(&self, why: &str) -> io::Error {
        let java = self.options.java.to_string_lossy();
        let words = [&*java].into_iter().chain(self.options.arguments.iter().map(String::as_str));
        let launcher = shlex::try_join(words).unwrap_or_default() + " -cp {classpath} {main}";
        io::Error::other(format!(
            "{java} cannot host the driver, which needs the class library of Java 8 or newer \
             ({why})\nTo give it plain programs instead: classcheck check --launcher {}",
            shlex::try_quote(&launcher).unwrap_or_default()
        ))
    }

    /// Flags for speed and tidiness. None of them changes what is checked or verified.
    fn flags(&self, scratch: &Path) -> Vec<OsString> {
        let modules = self.identity.dialect.release > Release(8);
        let mut flags = Vec::new();
        if modules {
            flags.push("--add-opens=java.base/java.lang.invoke=ALL-UNNAMED");
        }
        if !self.identity.dialect.hotspot {
            return flags.into_iter().map(OsString::from).collect();
        }
        flags.push("-XX:-UsePerfData");
        // Java 8 has no switch for core files, but writes none if it is killed first.
        flags.push(if modules { "-XX:-CreateCoredumpOnCrash" } else { "-XX:OnError=kill -9 %p" });
        flags.extend(if self.options.hot { HOT_FLAGS } else { &["-XX:TieredStopAtLevel=1"] });
        // Two collectors are an error, where other settings override each other.
        let is_collector = |flag: &String| flag.starts_with("-XX:+Use") && flag.ends_with("GC");
        if !self.options.arguments.iter().any(is_collector) {
            flags.extend(["-XX:+UseSerialGC", "-Xmn16m"]);
        }
        let files = [("-XX:ErrorFile=", "crash.log"), ("-XX:ReplayDataFile=", "replay.log")];
        let files = files.map(|(flag, name)| {
            OsString::from_iter([flag.as_ref(), scratch.join(name).as_os_str()])
        });
        flags.into_iter().map(OsString::from).chain(files).collect()
    }
}
