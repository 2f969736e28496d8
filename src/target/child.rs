//! Child processes that leave nothing behind, however they or we end.

use std::io;
use std::process::{Child, Command, Stdio};

use crate::classfile::Text;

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
            Ok(leader) => Ok(Group { leader, watchdog }),
            Err(error) => {
                let _ = watchdog.as_mut().map(Child::wait);
                let program = command.get_program().display();
                Err(io::Error::new(error.kind(), format!("cannot start {program}: {error}")))
            }
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // These fail only if the child is gone already.
        let _ = self.leader.kill().and_then(|()| self.leader.wait());
        // Waiting closes its input first.
        let _ = self.watchdog.as_mut().map(Child::wait);
    }
}

/// Puts a command in a process group of its own, where Ctrl-C does not look like a crash, and
/// starts a shell that kills the group once its input closes, as it does however we end.
#[cfg(unix)]
fn watch(command: &mut Command) -> Option<Child> {
    use std::os::unix::process::CommandExt;

    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read line; kill -s KILL 0"]).process_group(0).stdin(Stdio::piped());
    let watchdog = shell.stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
    command.process_group(watchdog.as_ref().map_or(0, |shell| shell.id().cast_signed()));
    watchdog
}

#[cfg(not(unix))]
fn watch(_: &mut Command) -> Option<Child> {
    None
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
