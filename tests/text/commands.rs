//! `asm` and `dis`, run as a user runs them.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{MALFORMED, ORDINARY, assemble};

/// Standard output after success, or standard error after status 2.
fn run(directory: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_classcheck"));
    let output = command.current_dir(directory).args(arguments).output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(2) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

#[test]
fn dis_undoes_asm() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    fs::create_dir_all(directory.join("my classes/p")).unwrap();
    fs::write(directory.join("my classes/p/A.txt"), ORDINARY).unwrap();
    run(directory, &["asm", "my classes/p/A.txt"]).unwrap();
    assert_eq!(run(directory, &["dis", "my classes/p/A.class"]).unwrap(), ORDINARY);
    assert_eq!(run(directory, &["dis", "my classes", "p.A"]).unwrap(), ORDINARY);
    assert!(run(directory, &["dis", "my classes", "p.B"]).unwrap_err().contains("no class p/B"));
    assert!(run(directory, &["dis", "my classes"]).unwrap_err().contains("name one"));
}

#[test]
fn asm_undoes_dis_exact() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    for bytes in [assemble(ORDINARY), assemble(MALFORMED), b"PK\x03\x04".to_vec(), Vec::new()] {
        fs::write(directory.join("in"), &bytes).unwrap();
        let text = run(directory, &["dis", "--exact", "in"]).unwrap();
        fs::write(directory.join("text"), text).unwrap();
        run(directory, &["asm", "text", "--out", "out"]).unwrap();
        assert_eq!(fs::read(directory.join("out")).unwrap(), bytes);
    }
}

#[test]
fn asm_names_the_place_of_an_error_and_spares_its_input() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    fs::write(directory.join("A.txt"), "class A\nversion 52").unwrap();
    fs::write(directory.join("B.class"), "class B").unwrap();
    assert!(run(directory, &["asm", "A.txt"]).unwrap_err().contains("A.txt: line 2, column 1"));
    assert!(run(directory, &["asm", "B.class"]).unwrap_err().contains("would be overwritten"));
    let error = run(directory, &["asm", "B.class", "--out", "./B.class"]).unwrap_err();
    assert!(error.contains("would be overwritten"));
    assert!(!directory.join("A.class").exists());
}
