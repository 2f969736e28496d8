//! The core library at its edges, by the programs in `java/`.

use std::path::Path;

use tempfile::TempDir;

use crate::{assert_agrees, compile, run, transcript};

fn compiled(release: u16, main: &str) -> TempDir {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs/java");
    compile(release, [folder.join(main).with_extension("java")])
}

#[test]
#[ignore = "needs a JDK"]
fn corners_print_what_hotspot_prints() {
    for release in [17, 25] {
        assert_agrees(release, compiled(release, "Corners").path(), "Corners");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn hostile_requests_are_refused() {
    let classes = compiled(17, "Hostile");
    let greedy =
        "concat join deepToString replace replaceAll toCharArray String StringBuilder Thread";
    let greedy = greedy.split(' ').map(|how| (how, "error: more than 134217728 heap slots\n"));
    for (how, expected) in greedy.chain([
        ("getter", " for a getter of another type\nstatus 2\n"),
        ("lookup", " for java/lang/invoke/CallSite\nstatus 2\n"),
        ("descriptor", "java.lang.IllegalArgumentException\n"),
    ]) {
        let said = transcript(&mut run(classes.path(), &["Hostile", how]));
        assert!(said.contains(expected), "{how}: {said}");
    }
}
