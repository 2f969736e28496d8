//! Round trips of what real compilers make.

use std::path::PathBuf;

use classcheck::internal::classfile::Source;
use classcheck::internal::classfile::text::{Mode, lift, print};
use classcheck::internal::classpath::ClassPath;

use super::{assemble, support};

/// Checks the classes whose path starts with `prefix`. Gives the percentage that list their pool.
fn round_trips(input: PathBuf, prefix: &str) -> usize {
    let class_path = ClassPath::open(&[input], &[]).unwrap();
    let (mut classes, mut listed) = (0, 0);
    for entry in class_path.inputs().iter().filter(|entry| entry.path.starts_with(prefix)) {
        let bytes = entry.read().unwrap();
        assert!(assemble(&print(&lift(&bytes, Mode::Exact))) == bytes, "{entry}");

        let readable = lift(&bytes, Mode::Readable);
        assert!(lift(&assemble(&print(&readable)), Mode::Readable) == readable, "{entry}");
        let Source::Model(class) = readable else { panic!("{entry} is plain bytes") };
        classes += 1;
        listed += usize::from(!class.pool.is_empty());
    }
    assert!(classes > 300, "only {classes} classes");
    100 * listed / classes
}

#[test]
#[ignore = "needs a JDK"]
fn classes_of_javac_need_no_pool() {
    assert_eq!(round_trips(support::jar("guava"), ""), 0);
    assert_eq!(round_trips(support::jar("commons-lang3"), ""), 0);
}

#[test]
#[ignore = "needs a JDK"]
fn classes_of_the_platform_need_no_pool() {
    assert_eq!(round_trips(support::jdk(25).join("lib/modules"), "java.base/"), 0);
}

#[test]
#[ignore = "needs a JDK"]
fn classes_of_kotlinc_need_no_pool() {
    assert_eq!(round_trips(support::jar("kotlin-stdlib"), ""), 0);
}

#[test]
#[ignore = "needs a JDK"]
fn classes_of_scalac_keep_the_pool_for_their_own_attributes() {
    assert!(round_trips(support::jar("scala-library"), "") > 0);
}
