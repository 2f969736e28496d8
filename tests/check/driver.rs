//! The embedded driver: that it is what its source compiles to, and does what each step says.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use classcheck::internal::case::print_trace;
use classcheck::internal::classfile::text::{Mode, lift};
use classcheck::internal::jvm::{Jvm, Options};
use classcheck::vm::{ClassEntry, LoaderId, Outcome};
use classcheck::{Case, Reference, Target};

use crate::support;

const REGENERATE: &str = "CLASSCHECK_BLESS=1 cargo test --test check embedded -- --ignored";

/// Each folder of Java sources, with the classes of the driver that it uses.
const SOURCES: [(&str, &[&str]); 3] = [
    ("jvm/driver", &[]),
    ("program/full", &["Case", "Loader", "Probe", "Request", "Shelf"]),
    ("program/bare", &[]),
];

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = files.filter(|it| it.extension().unwrap() == extension).collect();
    files.sort();
    files
}

#[test]
#[ignore = "needs a JDK"]
fn the_embedded_classes_are_those_of_the_source() {
    let target = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/target");
    for (folder, shared) in SOURCES {
        let (source, out) = (target.join(folder), tempfile::tempdir().unwrap());
        let mut javac = Command::new(support::tool(8, "javac"));
        javac.args(["-g:none", "-Xlint:all", "-Werror", "-d"]).arg(out.path());
        javac.args(shared.iter().map(|name| target.join(format!("jvm/driver/{name}.java"))));
        assert!(javac.args(files_in(&source, "java")).status().unwrap().success());

        let classes =
            files_in(&out.path().join("classcheck"), "class").into_iter().filter_map(|file| {
                let name = file.file_stem()?.to_str()?;
                let source = lift(&fs::read(&file).unwrap(), Mode::Readable);
                let is_own = !shared.contains(&name.split('$').next()?);
                is_own.then(|| ClassEntry::new(LoaderId::APP, format!("classcheck/{name}"), source))
            });
        let about = format!("Generated from the Java files beside it by `{REGENERATE}`.");
        let text = Case { about, classes: classes.collect(), ..Case::default() }.to_string();
        let embedded = source.join("classes.case");
        if env::var_os("CLASSCHECK_BLESS").is_some() {
            fs::write(&embedded, &text).unwrap();
        }
        let embedded = fs::read_to_string(embedded).unwrap();
        assert!(embedded.lines().eq(text.lines()), "run {REGENERATE}");
    }
}

/// Holds each release, and the reference, to a trace that was worked out by hand.
fn expect(case: &str, expected: &str) {
    let case = case.parse::<Case>().unwrap();
    let assembled = case.assemble().unwrap();
    let trace = Reference::default().run(&assembled).unwrap();
    assert_eq!(print_trace(&case.steps, &trace), expected, "the reference");
    for release in support::RELEASES {
        let mut options = Options::new(support::tool(release, "java"));
        // Chatter on the JVM's standard output must not disturb the answers.
        options.arguments.push("-verbose:class".into());
        let mut jvm = Jvm::new(options).unwrap();
        assert_eq!(jvm.dialect().release.0, release);
        // The second run shows that nothing is left of the first.
        for _ in 0..2 {
            let trace = jvm.run(&assembled).unwrap();
            assert_eq!(print_trace(&case.steps, &trace), expected, "release {release}");
        }
    }
}

#[test]
#[ignore = "needs a JDK"]
fn loaders_delegate_and_misbehave_as_they_are_told() {
    let case = r#"classcheck 1
        loader L1 child-first jar
        loader L2 parent bootstrap directory { import p from L1 }
        loader L3 {
          quirk q/Null null, quirk q/Once throw-once, quirk q/Other answer p/A
          quirk q/Twice define-twice
        }
        class public super p/A in app L1
        class public super "p/a b\u0000\ud800" in L1
        class public super q/Late in L2 late
        class public super q/Once in L3
        class public super q/Twice in L3
        class public super java/lang/Fake in L1
        load p/A@L3, load p/A@L2, same p/A p/A@L1, same p/A@L1 p/A@L2
        load "p/a b\u0000\ud800"@L1, load [[Lp/A;@L2, load java/lang/Fake@L1
        load q/Late@L2, supply q/Late@L2, load q/Late@L2, define q/Late@L2
        load q/Null@L3, load q/Once@L3, load q/Once@L3, load q/Other@L3, load q/Twice@L3
    "#;
    let expected = r#"load p/A@L3 => ok p/A@app
load p/A@L2 => ok p/A@L1
same p/A p/A@L1 => different classes
same p/A@L1 p/A@L2 => same class
load "p/a b\u0000\ud800"@L1 => ok p/a b\u0000\ud800@L1
load [[Lp/A;@L2 => ok [[Lp/A;@L1
load java/lang/Fake@L1 => throws java.lang.SecurityException
load q/Late@L2 => throws java.lang.ClassNotFoundException
supply q/Late@L2 => ok
load q/Late@L2 => ok q/Late@L2
define q/Late@L2 => throws java.lang.LinkageError
load q/Null@L3 => throws java.lang.ClassNotFoundException
load q/Once@L3 => throws java.lang.IllegalStateException
load q/Once@L3 => ok q/Once@L3
load q/Other@L3 => throws java.lang.ClassNotFoundException
load q/Twice@L3 => throws java.lang.LinkageError
"#;
    expect(case, expected);
}

#[test]
#[ignore = "needs a JDK"]
fn linking_and_calling_load_and_initialize_nothing_extra() {
    let case = r#"classcheck 1
        class super p/A {
          field static absent:Lp/Absent;
          method static native g(Lp/Absent;)V
          method static <clinit>()V stack 1 locals 0 {
            ldc class p/A, invokestatic classcheck/Probe.begin(Ljava/lang/Class;)V
            invokestatic classcheck/Probe.end()V, return
          }
          method private static f()V stack 2 locals 0 {
            ldc2_w double -0.5, invokestatic classcheck/Probe.log(D)V
            ldc "text", iconst_5, invokestatic classcheck/Probe.put(Ljava/lang/Object;I)V
            iconst_5, invokestatic classcheck/Probe.get(I)Ljava/lang/Object;
            invokestatic classcheck/Probe.log(Ljava/lang/Object;)V, return
          }
        }
        class super p/B extends p/A
        class abstract interface p/Bad { method public static f()V stack 0 locals 0 { pop, return } }
        link p/A, call p/B.f, call p/A.absent, call p/A.f, link p/Bad, link [I, link java/lang/String
    "#;
    let expected = r#"link p/A => ok
call p/B.f => throws java.lang.NoSuchMethodError
call p/A.absent => throws java.lang.NoSuchMethodError
call p/A.f => ok
  begin p/A@app
  end
  log -0.5d
  log "text"
link p/Bad => throws java.lang.VerifyError
link [I => ok
link java/lang/String => ok
"#;
    expect(case, expected);
}

/// The outcome of each step of a case, in each of several runs on one JVM.
fn outcomes(case: &str, release: u16, runs: usize) -> Vec<Vec<Outcome>> {
    let case = case.parse::<Case>().unwrap();
    let mut jvm = Jvm::new(Options::new(support::tool(release, "java"))).unwrap();
    let traces = (0..runs).map(|_| jvm.run(&case.assemble().unwrap()).unwrap());
    traces.map(|trace| trace.steps.into_iter().map(|step| step.outcome).collect()).collect()
}

#[test]
#[ignore = "needs a JDK"]
fn the_driver_pins_no_loader() {
    let case = "classcheck 1
        loader L1 jar
        class super p/A in L1 {
          method static fail()V stack 1 locals 0 { aconst_null, athrow }
          method static keep()V stack 2 locals 0 {
            ldc class p/A, iconst_0, invokestatic classcheck/Probe.put(Ljava/lang/Object;I)V, return
          }
        }
        threads p/A.fail@L1 p/A.fail@L1, call p/A.fail@L1, renew L1, call p/A.keep@L1, renew L1";
    for release in support::RELEASES {
        let outcomes = &outcomes(case, release, 1)[0];
        let renewals = [&outcomes[2], &outcomes[4]];
        assert_eq!(renewals, [&Outcome::Unloaded(true), &Outcome::Unloaded(false)], "{release}");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn schedules_vary_and_a_deadlock_spoils_nothing() {
    let class = |name: &str, other: &str| {
        format!(
            "class super {name} {{
              method static f()V stack 0 locals 0 {{ return }}
              method static <clinit>()V stack 0 locals 0 {{
                invokestatic classcheck/Probe.pause()V, invokestatic {other}.f()V, return
              }}
            }}"
        )
    };
    let case =
        format!("classcheck 1\n{}\n{}\nthreads A.f B.f, init A", class("A", "B"), class("B", "A"));
    let both = |outcome: Outcome| Outcome::Threads(vec![outcome; 2]);
    let (stuck, done) = (vec![both(Outcome::Deadlocked)], vec![both(Outcome::Done), Outcome::Done]);
    for release in support::RELEASES {
        let runs = outcomes(&case, release, 150);
        assert!(runs.contains(&stuck) && runs.contains(&done), "{release}: {runs:?}");
        assert!(runs.iter().all(|run| *run == stuck || *run == done), "{release}: {runs:?}");
    }
}
