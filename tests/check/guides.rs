//! The commands of the guides, as they are written there.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::{Workspace, support};

/// Runs the `sh` blocks of a page, with HotSpot as `myjvm`. A command may find something.
fn follow(page: &str) {
    let work = Workspace::new();
    symlink(env!("CARGO_BIN_EXE_classcheck"), work.path().join("classcheck")).unwrap();
    symlink(support::tool(17, "java"), work.path().join("myjvm")).unwrap();
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths([work.path().into()].into_iter().chain(env::split_paths(&path)));

    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(page)).unwrap();
    let blocks = text.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let script = String::from_iter(blocks);
    assert!(script.contains("classcheck check"));
    let mut shell = Command::new("bash");
    shell.args(["-c", &format!("trap '[ $? = 1 ] || exit 2' ERR\n{script}\ntrue")]);
    shell.env("PATH", path.unwrap()).env("JDK8", support::jdk(8)).current_dir(work.path());
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs a JDK"]
fn the_guide_for_jvms_works() {
    follow("docs/guide-jvm.md");
}

#[test]
#[ignore = "needs a JDK"]
fn the_guide_for_tools_works() {
    follow("docs/guide-tool.md");
}
