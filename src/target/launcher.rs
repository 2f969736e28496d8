//! Any JVM, started afresh for each case on a plain [program].

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::command::{Options, Ran};
use super::program::{self, MAIN, Output, Program, Tier};
use super::{Admission, Pace, Target, broken, disk, embedded, wire};
use crate::case::{Assembled, End, Features, Trace};
use crate::classfile::{Cursor, Text, Version};
use crate::rules::{Dialect, Release, Rule};
use crate::runtime::Run;

/// Prints the properties that tell a JVM's dialect.
const IDENTIFY: &str = r#"classcheck 1
class public super classcheck/Main {
  method public static main([Ljava/lang/String;)V stack 1 locals 1 {
    ldc "java.specification.version", invokestatic classcheck/Main.show(Ljava/lang/String;)V
    ldc "java.vm.name", invokestatic classcheck/Main.show(Ljava/lang/String;)V
    return
  }
  method static show(Ljava/lang/String;)V stack 4 locals 1 {
    getstatic java/lang/System.out:Ljava/io/PrintStream;, dup
    aload_0, invokevirtual java/io/PrintStream.println(Ljava/lang/String;)V
    aload_0, invokestatic java/lang/System.getProperty(Ljava/lang/String;)Ljava/lang/String;
    invokevirtual java/io/PrintStream.println(Ljava/lang/String;)V
    return
  }
}"#;

/// The release of a JVM that does not tell its own.
const ASSUMED: Release = Release(8);

/// A command that runs a Java program, with `{classpath}` and usually `{main}`, or with `{jar}`.
#[derive(Clone)]
pub struct Launcher {
    options: Options,
    tier: Tier,
    dialect: Dialect,
    name: String,
    history: Arc<History>,
    /// Of the latest case.
    stderr: String,
}

/// What all the clones of a launcher have seen.
#[derive(Default)]
struct History {
    has_hung: AtomicBool,
    /// The longest run that has ended, in milliseconds.
    slowest: AtomicU64,
}

impl Launcher {
    /// Asks the JVM which it is. `release` overrides what it says.
    pub fn new(options: Options, tier: Tier, release: Option<Release>) -> io::Result<Launcher> {
        if !options.mentions("{classpath}") && !options.mentions("{jar}") {
            return Err(io::Error::other("a launcher's command needs {classpath} or {jar}"));
        }
        let (dialect, name) = (Dialect::specification(ASSUMED), options.program().into());
        let mut launcher = Launcher {
            options,
            tier,
            dialect,
            name,
            history: Arc::default(),
            stderr: String::new(),
        };
        let printed = launcher.launch(&Program { files: embedded::assemble(IDENTIFY) })?.stdout;
        let property = |name| printed.lines().skip_while(|line| *line != name).nth(1);
        let name = property("java.vm.name").filter(|name| *name != "null");
        let version = property("java.specification.version");
        let said = version.and_then(|version| wire::dialect(version, name.unwrap_or_default()));
        let dialect = said.unwrap_or(dialect);
        launcher.dialect = Dialect {
            release: release.unwrap_or(dialect.release),
            preview: launcher.options.mentions("--enable-preview"),
            compiles: launcher.options.mentions("-Xcomp"),
            ..dialect
        };
        let (name, release) =
            (Text::encode(name.unwrap_or(&launcher.name)), launcher.dialect.release);
        launcher.name = match said.is_some() || release != ASSUMED {
            true => format!("{name} {release}"),
            false => format!("{name} (taken for Java {release})"),
        };
        Ok(launcher)
    }

    /// What the JVM calls itself, and its release.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether a case is denied an access that HotSpot 8 allows between classes below version 49,
    /// if its own application loader has defined both.
    fn trusts(&self, case: &Assembled<'_>, run: &Run) -> bool {
        let denials = [Rule::ACCESS_PRIVATE, Rule::ACCESS_PACKAGE, Rule::ACCESS_PROTECTED];
        let versions = case.bytes.iter().flat_map(|it| Version::read(&mut Cursor::new(it)));
        self.dialect.hotspot
            && self.dialect.release == Release(8)
            && broken(run).any(|fault| denials.contains(&fault.rule))
            && versions.filter(|version| version.major < 49).count() > 1
    }

    fn launch(&self, program: &Program) -> io::Result<Ran> {
        let scratch = disk::scratch()?;
        let (folder, jar) = (scratch.path().join("classes"), scratch.path().join("case.jar"));
        if self.options.mentions("{jar}") {
            disk::write(&jar, &program.jar()?)?;
        }
        if self.options.mentions("{classpath}") {
            disk::write_files(&folder, &program.files)?;
        }
        let (folder, jar) = (folder.to_string_lossy(), jar.to_string_lossy());
        let values = [("{classpath}", &*folder), ("{jar}", &*jar), ("{main}", MAIN)];

        // A JVM that is known to hang is likely to do so many times more.
        let (History { has_hung, slowest }, timeout) = (&*self.history, self.options.timeout);
        let short = Duration::from_millis(3 * slowest.load(Relaxed)).max(timeout / 3).min(timeout);
        let start = Instant::now();
        let ran =
            self.options.run(&values, if has_hung.load(Relaxed) { short } else { timeout })?;
        match ran.status {
            Ok(_) => drop(slowest.fetch_max(start.elapsed().as_millis() as u64, Relaxed)),
            Err(End::TimedOut) => has_hung.store(true, Relaxed),
            Err(_) => {}
        }
        Ok(ran)
    }
}

impl Target for Launcher {
    fn dialect(&self) -> Dialect {
        self.dialect
    }

    fn admit(&self, case: &Assembled<'_>, run: &Run) -> Admission {
        let lowered = program::lower(case.case, self.tier);
        if case.case.real_platform {
            Admission::Skipped("needs a JDK's own classes".into())
        } else if program::is_plain(&lowered) && self.trusts(case, run) {
            Admission::Skipped("HotSpot 8 lets old classes on its class path use any member".into())
        } else {
            Admission::Lowered(lowered)
        }
    }

    fn needs(&self, case: &Assembled<'_>, run: &Run) -> Features {
        program::needs(case, run, self.tier)
    }

    fn pace(&self) -> Pace {
        Pace::ProcessPerCase
    }

    fn run(&mut self, case: &Assembled<'_>) -> io::Result<Trace> {
        let ran = match Program::new(case, self.tier) {
            Ok(program) => self.launch(&program)?,
            Err(why) => return Ok(End::Inconclusive(why).into()),
        };
        let tier = self.tier.printing(case.case);
        let Output { steps, is_finished, noise } = Output::read(&ran.stdout, tier);
        let trace = Trace { steps, end: ran.end(is_finished, &noise) };
        self.stderr = ran.stderr;
        Ok(if tier == Tier::Bare { program::complete(trace, case, self.dialect) } else { trace })
    }

    fn message(&self, step: usize, class: &Text) -> Option<String> {
        let start = format!("step {}: {}: ", step + 1, class.to_string().replace('/', "."));
        self.stderr.lines().find_map(|line| line.strip_prefix(&start)).map(String::from)
    }
}
