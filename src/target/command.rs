//! A user's command, run once to its end.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::child::{Group, MAX_OUTPUT, flooded, last_words};
use crate::case::End;

/// A command with placeholders such as `{main}`. It is split into words as a shell would split it,
/// but no shell runs it, so what takes a placeholder's place stays within its word.
#[derive(Clone, Debug)]
pub struct Template {
    text: String,
    words: Vec<String>,
}

impl FromStr for Template {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Template, &'static str> {
        let words = shlex::split(text).ok_or("a quotation mark is not closed")?;
        if words.is_empty() {
            return Err("the command is empty");
        }
        Ok(Template { text: text.into(), words })
    }
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A command, and when to give up on it.
#[derive(Clone, Debug)]
pub struct Options {
    /// The command.
    pub command: Template,
    /// How long one run may take.
    pub timeout: Duration,
    /// Once this is set, a wait for the command fails with [`io::ErrorKind::Interrupted`].
    pub stop: Arc<AtomicBool>,
}

/// What one run left.
pub(super) struct Ran {
    pub stdout: String,
    /// With each path spelled as its placeholder, so that it is the same in every run.
    pub stderr: String,
    /// How it exited, or why it was killed.
    pub status: Result<ExitStatus, End>,
}

impl Options {
    /// Whether a word of the command holds some text.
    pub fn mentions(&self, text: &str) -> bool {
        self.command.words.iter().any(|word| word.contains(text))
    }

    /// The last part of the program's path.
    pub fn program(&self) -> &str {
        self.command.words[0].rsplit(std::path::is_separator).next().unwrap_or_default()
    }

    pub(super) fn run(&self, values: &[(&str, &str)], patience: Duration) -> io::Result<Ran> {
        let fill =
            |word: &String| values.iter().fold(word.clone(), |word, (a, b)| word.replace(a, b));
        let mut command = Command::new(fill(&self.command.words[0]));
        command.args(self.command.words[1..].iter().map(fill));
        // Files, since a pipe stays open for as long as any process that it forked lives.
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let (mut group, start) = (Group::start(&mut command)?, Instant::now());
        let status = loop {
            let exited = group.leader.try_wait()?;
            if self.stop.load(Ordering::Relaxed) {
                return Err(io::ErrorKind::Interrupted.into());
            } else if stdout.metadata()?.len() + stderr.metadata()?.len() > MAX_OUTPUT {
                break Err(flooded());
            } else if let Some(status) = exited {
                break Ok(status);
            } else if start.elapsed() > patience {
                break Err(End::TimedOut);
            }
            thread::sleep(Duration::from_millis(1));
        };
        drop(group);
        let paths = values.iter().filter(|(_, value)| Path::new(value).is_absolute());
        let stderr = paths.fold(contents(stderr)?, |text, (name, path)| text.replace(path, name));
        Ok(Ran { stdout: contents(stdout)?, stderr, status })
    }
}

fn contents(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl Ran {
    /// How the run ended, given whether it did all its work. `noise` is what else it printed.
    pub fn end(&self, is_complete: bool, noise: &str) -> End {
        match &self.status {
            Ok(status) if status.success() && is_complete => End::Finished,
            Ok(status) => {
                let early = if status.success() { " before the work was done" } else { "" };
                let words = last_words(&format!("{}\n{noise}", self.stderr));
                End::Crashed(format!("{status}{early}{words}"))
            }
            Err(end) => end.clone(),
        }
    }
}
