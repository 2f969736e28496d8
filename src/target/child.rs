//! Child processes that leave nothing behind, however they or we end.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};

use crate::case::End;
use crate::classfile::Text;

/// The most that a process may print in one run or, if it stays alive, for one answer.
pub(super) const MAX_OUTPUT: u64 = 16 << 20;
/// How many characters of a line are quoted.
const MAX_WORDS: usize = 300;

/// A process and those that it starts. Dropping it kills them all.
pub(super) struct Group {
    pub leader: Child,
    watchdog: Option<Child>,
}

impl Group {
    pub fn start(command: &mut Command) -> io::Result<Group> {
        let mut watchdog = watch(command);
        match command.spawn() {
            Ok(leader) => {
                if let Some(input) = watchdog.as_mut().and_then(|shell| shell.stdin.as_mut()) {
                    let _ = writeln!(input, "{}", leader.id());
                }
                Ok(Group { leader, watchdog })
            }
            Err(error) => {
                let _ = watchdog.as_mut().map(Child::wait);
                let program = command.get_program().display();
                Err(io::Error::new(error.kind(), format!("cannot start {program}: {error}")))
            }
        }
    }

    pub fn kill(&mut self) {
        // These fail only if the child is gone already.
        let _ = self.leader.kill().and_then(|()| self.leader.wait());
        // Waiting closes its input first.
        let _ = self.watchdog.as_mut().map(Child::wait);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Puts a command in a process group of its own, where Ctrl-C does not look like a crash, and
/// starts a shell that kills the group once its input closes, as it does however we end.
#[cfg(unix)]
fn watch(command: &mut Command) -> Option<Child> {
    use std::io::Read;
    use std::os::unix::process::CommandExt;

    // A wrapper may signal its whole group or, as `timeout` does, found one of its own.
    const SCRIPT: &str = "trap '' HUP INT QUIT TERM; echo
        read leader && { read line; kill -s KILL -- -$leader; }
        kill -s KILL 0";
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT]).process_group(0).stdin(Stdio::piped());
    let mut watchdog = shell.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok();
    // Its empty line says that it ignores those signals.
    let _ = watchdog.as_mut().and_then(|shell| shell.stdout.take()?.read_exact(&mut [0]).ok());
    command.process_group(watchdog.as_ref().map_or(0, |shell| shell.id().cast_signed()));
    watchdog
}

#[cfg(not(unix))]
fn watch(_: &mut Command) -> Option<Child> {
    None
}

/// How a run ends that goes past [`MAX_OUTPUT`].
pub(super) fn flooded() -> End {
    End::Inconclusive(format!("it printed more than the limit of {} MiB", MAX_OUTPUT >> 20))
}

/// The few lines that say most about a death: of HotSpot's report, the signal and the frame.
pub(super) fn last_words(noise: &str) -> String {
    let lines = noise.lines().map(|line| line.trim_matches(['#', ' ', '\t']));
    let lines = lines.filter(|line| !line.is_empty());
    let after = |heading| lines.clone().skip_while(|line| !line.starts_with(heading)).nth(1);
    let said: Vec<_> = match after("A fatal error") {
        Some(signal) => signal.split(" at pc=").take(1).chain(after("Problematic frame")).collect(),
        None => lines.take(4).collect(),
    };
    said.into_iter()
        .map(|line| format!("; {:.MAX_WORDS$}", Text::encode(line).to_string()))
        .collect()
}
