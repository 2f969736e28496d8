//! What each fuzz target does with its input. A failure is a panic.
//!
//! This file is the library of the crate in `fuzz/`, and `cargo test` runs it on seeded input.

use classcheck::internal::classfile::text::Mode;
use classcheck::internal::classfile::{ClassFile, Source, text};
use classcheck::internal::generate::Choices;
use classcheck::internal::rules::{Arbiter, Dialect};
use classcheck::internal::{generate, oracle, runtime, verify};
use classcheck::vm::{ClassEntry, LoaderId, Request, Step, Trace};
use classcheck::{Case, Config, Release, Text};

/// Any bytes can be judged as a class. Exact text keeps the bytes, and readable text the verdict.
pub fn bytes(input: &[u8]) {
    let through_text = |mode| {
        let model = text::lift(input, mode);
        let printed = text::print(&model);
        let parsed = text::parse(&printed).unwrap_or_else(|error| panic!("{error}\n{printed}"));
        assert!(parsed == model, "this text means another class:\n{printed}");
        model
    };
    let exact = through_text(Mode::Exact);
    assert!(exact.to_bytes().as_deref() == Ok(input), "the exact model has other bytes");

    _ = generate::damage(input, &mut Choices::from_bytes(input));

    let original = linking(input, Source::Bytes(input.to_vec()));
    let readable = linking(input, through_text(Mode::Readable));
    for dialect in
        [Dialect::default(), Dialect::hotspot(Release::LATEST), Dialect::hotspot(Release(8))]
    {
        assert_eq!(trace(&readable, dialect), trace(&original, dialect), "{dialect}");
        _ = verify::check_module(input, &Arbiter::new(dialect));
    }

    if let Ok(file) = ClassFile::read(input) {
        assert!(matches!(exact, Source::Model(_)), "a class that can be read has no model");
        if let Some(code) = file.methods.iter().find_map(|method| file.code(method)) {
            let lines = text::Excerpts::new(&file).around(code.code, 9, 2, 2);
            assert_eq!(lines.is_empty(), code.code.is_empty());
        }
    }
}

/// The case that links one class, under the name that `file` gives it.
pub fn linking(file: &[u8], source: Source) -> Case {
    let name = ClassFile::read(file).ok().and_then(|file| file.name().map(Text::from));
    let name = name.unwrap_or(Text::from("A"));
    Case {
        classes: vec![ClassEntry::new(LoaderId::APP, &name, source)],
        steps: vec![Step::Link(Request { loader: LoaderId::APP, name })],
        ..Case::default()
    }
}

fn trace(case: &Case, dialect: Dialect) -> Trace {
    runtime::run(&case.assemble().expect("the case can be assembled"), dialect).trace
}

/// Any text is refused with a place in it, or else prints as text that means the same. Any case
/// can be run.
pub fn text(input: &str) {
    let placed = |error: text::SyntaxError| {
        let line = input.split('\n').nth(error.line - 1).expect("the line exists");
        assert!(error.column <= line.chars().count() + 1, "{error}");
    };
    match text::parse(input) {
        Ok(source) => assert_eq!(text::parse(&text::print(&source)), Ok(source)),
        Err(error) => placed(error),
    }
    match input.parse::<Case>() {
        Ok(case) => {
            assert!(trace(&case, Dialect::default()).steps.len() <= case.steps.len());
            assert_eq!(case.to_string().parse::<Case>(), Ok(case));
        }
        Err(error) => placed(error),
    }
}

/// On the reference, a generated case does what the generator intended and keeps the invariants.
pub fn generated(case: &Case) {
    if let Err(violation) = oracle::check_reference(case, Release::LATEST) {
        panic!("{violation:?}\n{case}");
    }
}

/// The case that some bytes make for a release.
pub fn chosen(input: &[u8], release: Release) -> Case {
    generate::case(&mut Choices::from_bytes(input), &Config { release, ..Config::default() })
}

/// A live JVM does what the reference permits with the case that the bytes make.
#[cfg(feature = "jvm")]
pub fn jvm(input: &[u8], jvm: &mut classcheck::internal::jvm::Jvm) {
    use classcheck::Target;

    let (dialect, case) = (jvm.dialect(), chosen(input, jvm.dialect().release));
    let assembled = case.assemble().expect("the case can be assembled");
    // What does not end on the reference would only hang the JVM.
    if runtime::run(&assembled, dialect).trace.end == classcheck::vm::End::Finished {
        let trace = jvm.run(&assembled).expect("the JVM can be run");
        if let oracle::Verdict::Fail(violation) = oracle::compare(&assembled, dialect, None, &trace)
        {
            panic!("{violation}\n{case}");
        }
    }
}

/// Any file is refused as an input, or has entries that can each be read or refused. Gives the
/// number that were read.
#[cfg(feature = "classpath")]
pub fn archive(input: &[u8]) -> usize {
    let directory = tempfile::tempdir().expect("a temporary directory");
    let path = directory.path().join("input.jar");
    std::fs::write(&path, input).expect("a temporary file");
    let Ok(class_path) = classcheck::internal::classpath::ClassPath::open(&[path], &[]) else {
        return 0;
    };
    assert!(!class_path.inputs().is_empty(), "an input with no classes was accepted");
    class_path.inputs().iter().filter(|entry| entry.read().is_ok()).count()
}

/// A jar of a case's classes, to be damaged. With `nested`, it also holds a jar of them.
#[cfg(feature = "classpath")]
pub fn jar(case: &Case, nested: bool) -> Vec<u8> {
    use std::io::{Cursor, Write};

    let mut files = vec![("META-INF/MANIFEST.MF".into(), b"Multi-Release: true\r\n".to_vec())];
    for (number, bytes) in case.assemble().expect("class files").bytes.into_iter().enumerate() {
        let folder = if number % 2 == 0 { "p" } else { "META-INF/versions/11/p" };
        files.push((format!("{folder}/C{number}.class"), bytes));
    }
    files.extend(nested.then(|| ("BOOT-INF/lib/inner.jar".into(), jar(case, false))));
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(name, zip::write::SimpleFileOptions::default()).expect("an entry");
        writer.write_all(&bytes).expect("room in memory");
    }
    writer.finish().expect("an archive").into_inner()
}
