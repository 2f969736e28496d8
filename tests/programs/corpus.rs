//! The programs of `corpus/java`, against HotSpot and against their snapshots.
//!
//! After adding or changing one, run `INSTA_UPDATE=always cargo test --test programs -- --ignored`,
//! and read what changed.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::{assert_agrees, compile, run, transcript};

struct Program {
    path: PathBuf,
    main: String,
    source: String,
}

/// The programs that a release can compile. One that needs more than Java 8 says so first.
fn programs(release: u16) -> Vec<Program> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/java")).unwrap();
    let programs = files.map(|entry| entry.unwrap().path()).map(|path| Program {
        main: path.file_stem().unwrap().to_str().unwrap().into(),
        source: fs::read_to_string(&path).unwrap(),
        path,
    });
    let needed =
        |source: &str| source.strip_prefix("// Needs Java ")?.split('.').next()?.parse().ok();
    programs.filter(|it| needed(&it.source).unwrap_or(8) <= release).collect()
}

/// Compiles and runs the programs with one JDK, and gives their classes.
fn agree(release: u16) -> (Vec<Program>, TempDir) {
    let programs = programs(release);
    assert!(programs.len() >= 30);
    let classes = compile(release, programs.iter().map(|it| it.path.clone()));
    for Program { main, .. } in &programs {
        assert_agrees(release, classes.path(), main);
    }
    println!("{} programs print the same as on HotSpot {release}", programs.len());
    (programs, classes)
}

#[test]
#[ignore = "needs a JDK"]
fn programs_print_what_hotspot_8_prints() {
    agree(8);
}

#[test]
#[ignore = "needs a JDK"]
fn programs_print_what_hotspot_17_prints() {
    agree(17);
}

#[test]
#[ignore = "needs a JDK"]
fn programs_print_what_hotspot_25_prints_and_match_their_snapshots() {
    let (programs, classes) = agree(25);
    for Program { main, source, .. } in programs {
        let phases =
            if source.contains("ClassLoader") { "load,initialize,unload" } else { "initialize" };
        let traced = transcript(&mut run(classes.path(), &[&main, "--trace", "--phase", phases]));
        insta::with_settings!(
            { snapshot_path => "../../snapshots/java", prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!(main, traced) }
        );
    }
}
