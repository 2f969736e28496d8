//! Measures from outside how much the default `check` finds: `cargo bench --bench power`.
//! Arguments pick parts: `messages`, `bugs`, or one bug by name.

#[path = "../../tests/support/mod.rs"]
mod support;

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use serde_json::Value;
use tempfile::TempDir;

const RELEASE: u16 = 25;

fn main() -> ExitCode {
    let directory = TempDir::new().unwrap();
    let all_caught = faulty_jvms(directory.path());
    if support::selected("messages") {
        messages(directory.path());
    }
    if all_caught { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let problem = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{command:?}: {problem}");
    String::from_utf8(output.stdout).unwrap()
}

/// Runs `check` on HotSpot with one more option for the JVM, and gives its report.
fn check(directory: &Path, arguments: &[&str], option: &str) -> Value {
    let mut check = Command::new(env!("CARGO_BIN_EXE_classcheck"));
    check.current_dir(directory).args(["check", "--json", "report.json", "--java"]);
    output(
        check
            .arg(support::tool(RELEASE, "java"))
            .arg(format!("--jvm-arg={option}"))
            .args(arguments),
    );
    serde_json::from_slice(&fs::read(directory.join("report.json")).unwrap()).unwrap()
}

/// Gives HotSpot each bug of the agent in turn, and tells whether all were caught.
fn faulty_jvms(directory: &Path) -> bool {
    let tool = |name| {
        let mut command = Command::new(support::tool(RELEASE, name));
        command.current_dir(directory);
        command
    };
    let sources = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/power/agent"));
    output(
        tool("javac").args(["-d", "agent"]).args(sources.unwrap().map(|file| file.unwrap().path())),
    );
    fs::write(directory.join("manifest"), "Premain-Class: FaultyJvm\n").unwrap();
    output(tool("jar").args(["cfm", "agent.jar", "manifest", "-C", "agent", "."]));
    let listed = output(tool("java").args(["-cp", "agent.jar", "FaultyJvm"]));
    let bugs: Vec<_> =
        listed.lines().filter(|bug| support::selected("bugs") || support::selected(bug)).collect();
    if bugs.is_empty() {
        return true;
    }

    let agent = |bug: &str| format!("-javaagent:{}={bug}", directory.join("agent.jar").display());
    let hunt = |bug: &str| check(directory, &["--time", "10s", "--fail-fast"], &agent(bug));
    let control = hunt("none");
    assert!(control["findings"][0].is_null(), "the agent alone changes the JVM: {control:#}");

    let mut lengths = Vec::new();
    for bug in &bugs {
        let report = hunt(bug);
        let (finding, cases) = (&report["findings"][0], report["cases"].to_string());
        let Some(reproducer) = finding["reproducer"].as_str() else {
            println!("{bug:<52} MISSED in {cases} cases, seed {}", report["seed"]);
            continue;
        };
        let text = fs::read_to_string(directory.join(reproducer)).unwrap();
        if !check(directory, &[reproducer], &agent("none"))["findings"][0].is_null() {
            println!("{bug:<52} FALSE ALARM: this fails without the bug too\n{text}");
            continue;
        }
        let lines = text.lines().count();
        println!("{bug:<52} {cases:>6} cases {lines:>4} lines  {}", finding["rule"]);
        lengths.push(lines);
    }
    lengths.sort_unstable();
    let median = lengths.get(lengths.len() / 2).unwrap_or(&0);
    println!(
        "caught {} of {}; the median reproducer has {median} lines",
        lengths.len(),
        bugs.len()
    );
    lengths.len() == bugs.len()
}

/// Counts the rejection messages in HotSpot's library that a minute of `check` makes it throw.
fn messages(directory: &Path) {
    let library = fs::read(support::jdk(RELEASE).join("lib/server/libjvm.so")).unwrap();
    let strings = library.split(|byte| !(b' '..=b'~').contains(byte)).flat_map(str::from_utf8);
    let templates: Vec<_> = strings
        .filter(|text| text.contains("in class %s") || text.contains("in class file %s"))
        .collect();

    let logs = directory.join("logs");
    fs::create_dir(&logs).unwrap();
    let option = format!("-Xlog:exceptions:file={}/%p:none:filecount=0", logs.display());
    let report = check(directory, &["--time", "60s"], &option);
    let mut thrown = HashSet::new();
    for log in fs::read_dir(logs).unwrap() {
        let log = fs::read(log.unwrap().path()).unwrap();
        let log = String::from_utf8_lossy(&log);
        let messages = log.lines().filter(|line| line.contains(" in class "));
        thrown.extend(messages.filter_map(|line| Some(line.split_once("}: ")?.1.to_string())));
    }

    // A message counts only for the template that says most about it.
    let mut patterns: Vec<_> =
        templates.iter().map(|template| (pattern(template), *template)).collect();
    patterns.sort_by_key(|(_, template)| std::cmp::Reverse(template.len()));
    let template_of = |message| patterns.iter().find(|(pattern, _)| pattern.is_match(message));
    let reached: HashSet<_> =
        thrown.iter().filter_map(|message| Some(template_of(message)?.1)).collect();
    for template in templates.iter().filter(|template| !reached.contains(*template)) {
        println!("not reached: {template}");
    }
    println!(
        "reached {} of {} messages in {} cases",
        reached.len(),
        templates.len(),
        report["cases"]
    );
}

/// Matches what a `printf` template can print.
fn pattern(template: &str) -> regex_lite::Regex {
    let conversions =
        [("%s", ".*"), (r"%\.\*s", ".*"), ("%u", r"\d+"), ("%d", r"-?\d+"), ("%X", r"\w+")];
    let escaped = regex_lite::escape(template);
    let pattern = conversions.iter().fold(escaped, |pattern, (from, to)| pattern.replace(from, to));
    regex_lite::Regex::new(&format!("^{pattern}")).unwrap()
}
