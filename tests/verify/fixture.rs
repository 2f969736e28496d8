//! Makes classes and archives in a temporary directory, and runs `classcheck verify` there.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::process::Command;

use classcheck::internal::classfile::{ClassFile, Escaped, text};
use serde_json::Value;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// Assembles a class from its text.
pub fn assemble(text: &str) -> Vec<u8> {
    text::parse(text).unwrap_or_else(|error| panic!("{error}")).to_bytes().unwrap()
}

/// A public class with no members, such as `p/B extends p/A`.
pub fn class(heading: &str) -> Vec<u8> {
    assemble(&format!("class public {heading}"))
}

/// The same, with a method that breaks `code.stack-underflow`.
pub fn faulty(heading: &str) -> Vec<u8> {
    assemble(&format!(
        "class public {heading} {{ method static f()V stack 1 locals 0 {{ pop, return }} }}"
    ))
}

/// A class whose verification has to load `needed`.
pub fn needing(name: &str, needed: &str) -> Vec<u8> {
    let method =
        format!("method static f(Lq/Any;)L{needed}; stack 1 locals 1 {{ aload_0, areturn }}");
    assemble(&format!("class public {name} {{ {method} }}"))
}

/// A class with a static method `f` that has this code, and then returns.
pub fn running(heading: &str, code: &str) -> Vec<u8> {
    let method = format!("method static f()V stack 4 locals 1 {{ {code}\n return }}");
    assemble(&format!("class public {heading} {{ {method} }}"))
}

/// A jar of classes, each under its own name.
pub fn jar_of(classes: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let path = |bytes: &[u8]| {
        format!("{}.class", Escaped(ClassFile::read(bytes).unwrap().name().unwrap()))
    };
    jar_with(stored(), &Vec::from_iter(classes.into_iter().map(|bytes| (path(&bytes), bytes))))
}

/// A module declaration for Java 9.
pub fn module(name: &str) -> Vec<u8> {
    assemble(&format!(
        "class module module-info extends none version 53 {{
           attribute Module modulename \"{name}\" 0 none {{ modulename \"java.base\" 0x8000 none }} {{}} {{}} {{}} {{}}
         }}"
    ))
}

pub fn manifest(header: &str) -> (&'static str, Vec<u8>) {
    ("META-INF/MANIFEST.MF", format!("Manifest-Version: 1.0\r\n{header}\r\n\r\n").into())
}

pub fn stored() -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(CompressionMethod::Stored)
}

pub fn jar_with<N: AsRef<str>>(options: SimpleFileOptions, entries: &[(N, Vec<u8>)]) -> Vec<u8> {
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        jar.start_file(name.as_ref(), options).unwrap();
        jar.write_all(bytes).unwrap();
    }
    jar.finish().unwrap().into_inner()
}

pub fn jar<N: AsRef<str>>(entries: &[(N, Vec<u8>)]) -> Vec<u8> {
    jar_with(SimpleFileOptions::default(), entries)
}

/// Overwrites each occurrence of some bytes with as many others.
pub fn replace(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    for at in memchr::memmem::find_iter(&bytes, old).collect::<Vec<_>>() {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    bytes
}

pub struct Fixture(TempDir);

pub struct Report {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

impl Fixture {
    /// A directory whose `jdk` has only Object, Throwable and LinkageError, of Java 17.
    pub fn new() -> Fixture {
        let fixture = Fixture(tempfile::Builder::new().prefix("with space").tempdir().unwrap());
        let object = assemble(
            "class public java/lang/Object extends none version 61 {
               method protected native clone()Ljava/lang/Object;
             }",
        );
        let errors = ["Throwable", "LinkageError extends java/lang/Throwable"];
        let errors = errors.map(|heading| class(&format!("java/lang/{heading}")));
        fixture.with("jdk/lib/rt.jar", jar_of([object].into_iter().chain(errors)))
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn with(self, path: &str, bytes: Vec<u8>) -> Fixture {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
        self
    }

    /// `classcheck verify`, with no Java on `PATH` and `jdk` as `JAVA_HOME`.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_classcheck"));
        command.current_dir(self.0.path()).arg("verify").args(arguments);
        command.env("PATH", "").env("JAVA_HOME", "jdk").env("NO_COLOR", "1");
        command
    }

    pub fn text(&self, arguments: &[&str]) -> Report {
        Report::of(&mut self.command(arguments))
    }

    pub fn json(&self, arguments: &[&str]) -> Report {
        Report::of(self.command(arguments).args(["--format", "json"]))
    }

    /// For each class its entry, and then `ok`, `undecided` or the rule that it breaks.
    pub fn verdicts(&self, arguments: &[&str]) -> Vec<String> {
        self.json(arguments).verdicts()
    }
}

impl Report {
    pub fn of(command: &mut Command) -> Report {
        let output = command.output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Report { status: output.status.code().unwrap(), out, errors }
    }

    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn verdicts(&self) -> Vec<String> {
        assert!(!self.out.is_empty(), "{}", self.errors);
        let verdict = |line: &Value| {
            let verdict = line["rule"].as_str().or(line["outcome"].as_str());
            format!("{} {}", line["entry"].as_str().unwrap(), verdict.unwrap())
        };
        self.lines().iter().map(verdict).collect()
    }

    /// Holds the output against a snapshot.
    pub fn assert_snapshot(&self, name: &str) {
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, self.out);
        });
    }

    /// Asserts that the job could not be done, for a reason with these words.
    #[track_caller]
    pub fn assert_error(&self, words: &str) {
        assert!(
            self.status == 2 && self.errors.contains(words),
            "{}: {}",
            self.status,
            self.errors
        );
    }
}
