//! Times classcheck beside its peers, whole process and in one run: `cargo bench --bench speed`.
//! Arguments pick sections by name. The section `memory` takes 22 minutes, and runs only if named.

mod commands;
mod measure;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use measure::{Usage, compare};
use tempfile::TempDir;

const RELEASE: u16 = 25;

fn main() {
    let bench = Bench::new();
    let sections = [
        ("verify", Bench::verify as fn(&Bench)),
        ("check", Bench::check),
        ("commands", Bench::commands),
        ("library", commands::library),
    ];
    println!("{} cores, HotSpot {RELEASE}", bench.cores);
    for (name, section) in sections.into_iter().filter(|(name, _)| support::selected(name)) {
        println!("\n{name}");
        section(&bench);
    }
    if std::env::args().any(|argument| argument == "memory") {
        bench.memory();
    }
}

struct Bench {
    /// Holds the peers' classes, and is the working directory of every command.
    directory: TempDir,
    cores: usize,
}

impl Bench {
    fn new() -> Bench {
        let directory = TempDir::new().unwrap();
        let empty = directory.path().join("Empty.java");
        fs::write(&empty, "public class Empty { public static void main(String[] a) {} }").unwrap();
        let link =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/verify/differential/Link.java");
        let mut javac = Command::new(support::tool(8, "javac"));
        assert!(
            javac.arg("-d").arg(directory.path()).args([empty, link]).status().unwrap().success()
        );
        Bench { directory, cores: std::thread::available_parallelism().unwrap().get() }
    }

    fn command(&self, program: PathBuf, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.directory.path()).env("JAVA_HOME", support::jdk(RELEASE));
        command.args(arguments.split_whitespace());
        command
    }

    fn classcheck(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_classcheck").into(), arguments)
    }

    /// With the options under which HotSpot does these short jobs fastest.
    fn java(&self, arguments: &str) -> Command {
        let arguments = format!("-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp . {arguments}");
        self.command(support::tool(RELEASE, "java"), &arguments)
    }

    fn verify(&self) {
        // Kotlin's compiler holds a copy of Guava, and HotSpot would link only one of the two.
        let (guava, others) = support::JARS.split_at(1);
        for jars in [&[others, &["kotlin-compiler"]].concat(), guava] {
            let paths: Vec<_> = jars.iter().map(|name| support::jar(name)).collect();
            let lines = |command: &mut Command| {
                command.output().unwrap().stdout.iter().filter(|&&byte| byte == b'\n').count()
            };
            let classes = lines(self.classcheck("verify --format json").args(&paths));
            let (mut ours, mut peer) =
                (self.classcheck("verify"), self.java(&format!("Link jars {}", self.cores)));
            assert_eq!(lines(peer.args(&paths)), classes, "both must judge the same classes");
            let title = format!("{} jar(s), {classes} classes", jars.len());
            compare(&title, 9, ours.args(&paths), ("define and link", &mut peer));
        }
        let (mut ours, mut peer) = (self.classcheck("verify Link.class"), self.java("Empty"));
        compare("one small class", 41, &mut ours, ("empty java run", &mut peer));
    }

    /// The peak after ten minutes is to be that after one.
    fn memory(&self) {
        let java = format!("--java {}", support::jdk(RELEASE).display());
        for (target, time) in ["", &java].into_iter().flat_map(|it| [(it, "1m"), (it, "10m")]) {
            let usage = Usage::of(&mut self.classcheck(&format!("check --time {time} {target}")));
            println!("  {:<28} {usage}", format!("{time} {}", &target[..target.len().min(6)]));
        }
    }

    fn check(&self) {
        // The least that a JVM for each case can cost: one that runs an empty `main`.
        const STARTS: usize = 100;
        let started = Instant::now();
        std::thread::scope(|scope| {
            for _ in 0..self.cores {
                scope.spawn(|| (0..STARTS).for_each(|_| _ = Usage::of(&mut self.java("Empty"))));
            }
        });
        let baseline = (STARTS * self.cores) as f64 / started.elapsed().as_secs_f64();
        println!("  {:<28} {baseline:>7.0} cases/s", "a JVM for each case");

        let java = support::tool(RELEASE, "java");
        for (title, cases, java) in [("reference", 200_000, None), ("--java", 40_000, Some(java))] {
            let mut check = self.classcheck(&format!("check --cases {cases}"));
            check.args(java.iter().flat_map(|java| [Path::new("--java"), java]));
            let usage = Usage::of(&mut check);
            let rate = f64::from(cases) / usage.wall;
            println!("  {title:<28} {rate:>7.0} cases/s  {:>4.0} times  {usage}", rate / baseline);
        }
    }
}
