//! Drives `Link.java`, which tells what HotSpot makes of a class.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use tempfile::TempDir;

use crate::support;

/// What HotSpot did with one class.
#[derive(Clone, Debug)]
pub struct Answer {
    /// `ok`, the class of the error, or [`CRASH`].
    pub outcome: String,
    pub message: String,
}

/// The outcome when the JVM died or hung.
pub const CRASH: &str = "crash";

fn parse(line: &str) -> Option<(String, Answer)> {
    let mut fields = line.trim_end_matches(['\r', '\n']).splitn(3, '\t').map(String::from);
    Some((fields.next()?, Answer { outcome: fields.next()?, message: fields.next()? }))
}

/// `Link.java`, compiled, and the JVM that runs it.
pub struct HotSpot {
    release: u16,
    directory: TempDir,
}

impl HotSpot {
    pub fn new(release: u16) -> HotSpot {
        let directory = TempDir::new().unwrap();
        let source = directory.path().join("Link.java");
        fs::write(&source, include_str!("Link.java")).unwrap();
        let javac = Command::new(support::tool(8, "javac")).arg(source).output().unwrap();
        assert!(javac.status.success(), "{}", String::from_utf8_lossy(&javac.stderr));
        HotSpot { release, directory }
    }

    fn java(&self, options: &[&str]) -> Command {
        let mut java = Command::new(support::tool(self.release, "java"));
        java.current_dir(self.directory.path()).args(options);
        java.args(["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", ".", "Link"]);
        java
    }

    fn answers(mut java: Command) -> HashMap<String, Answer> {
        let output = java.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).lines().filter_map(parse).collect()
    }

    /// Links every class of some jars.
    pub fn link_jars(&self, jars: &[PathBuf]) -> HashMap<String, Answer> {
        let mut java = self.java(&[]);
        java.args(["jars", "2"]).args(jars);
        HotSpot::answers(java)
    }

    /// Links classes of the JDK itself, which it verifies only when told to.
    pub fn link_platform(&self, names: &[String]) -> HashMap<String, Answer> {
        let list = self.directory.path().join("names");
        fs::write(&list, names.join("\n")).unwrap();
        let mut options = vec!["-Xverify:all", "-Xshare:off"];
        if self.release > 8 {
            options.push("--add-modules=ALL-SYSTEM");
        }
        let mut java = self.java(&options);
        java.args(["platform", "2"]).stdin(File::open(list).unwrap());
        HotSpot::answers(java)
    }

    /// Starts a JVM that links damaged classes of some jars.
    pub fn session<'a>(&'a self, jars: &'a [PathBuf]) -> Session<'a> {
        let mut java = self.java(&[]);
        java.arg("damaged").args(jars);
        java.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = java.spawn().unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        Session { hotspot: self, jars, child, answers }
    }
}

pub struct Session<'a> {
    hotspot: &'a HotSpot,
    jars: &'a [PathBuf],
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Session<'_> {
    /// Links a class in a fresh loader. A JVM that dies is replaced.
    pub fn link(&mut self, name: &[u8], bytes: &[u8]) -> Answer {
        let (name_length, length) = (name.len() as u16, bytes.len() as u32);
        let request = [&name_length.to_be_bytes()[..], name, &length.to_be_bytes(), bytes].concat();
        let mut line = Vec::new();
        let sent = self.child.stdin.as_mut().unwrap().write_all(&request);
        let received = sent.and_then(|()| self.answers.read_until(b'\n', &mut line));
        match received.ok().and_then(|_| parse(&String::from_utf8_lossy(&line))) {
            Some((_, answer)) => answer,
            None => {
                *self = self.hotspot.session(self.jars);
                Answer { outcome: CRASH.into(), message: "the JVM died or hung".into() }
            }
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
