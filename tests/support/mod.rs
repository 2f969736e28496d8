//! Finds what `.ci/install` installs. Tests that use it are `#[ignore = "needs a JDK"]`.
#![allow(dead_code, reason = "each test binary uses a part")]

use std::env;
use std::path::PathBuf;

/// The releases of HotSpot that have a dialect.
pub const RELEASES: [u16; 5] = [8, 11, 17, 21, 25];

/// Debian's jars from five compilers.
pub const JARS: [&str; 9] = [
    "guava",
    "commons-lang3",
    "scala-library",
    "clojure",
    "xalan2",
    "bcprov",
    "fastutil",
    "kotlin-stdlib",
    "groovy",
];

/// The home directory of a JDK.
pub fn jdk(release: u16) -> PathBuf {
    let default = || env::home_dir().expect("no home directory").join(".cache/classcheck/jdks");
    let home = env::var_os("CLASSCHECK_JDKS").map_or_else(default, PathBuf::from);
    let home = home.join(release.to_string());
    assert!(home.exists(), "{} is missing: run .ci/install", home.display());
    home
}

/// A program of a JDK, such as `java`.
pub fn tool(release: u16, name: &str) -> PathBuf {
    jdk(release).join("bin").join(name)
}

/// One of Debian's jars, such as `guava`.
pub fn jar(name: &str) -> PathBuf {
    let jar = PathBuf::from(format!("/usr/share/java/{name}.jar"));
    assert!(jar.exists(), "{} is missing: run .ci/install", jar.display());
    jar
}

/// Whether a benchmark's command line asks for this part: it names the part, or names none.
pub fn selected(part: &str) -> bool {
    let mut named = env::args().skip(1).filter(|argument| !argument.starts_with('-')).peekable();
    named.peek().is_none() || named.any(|name| name == part)
}
