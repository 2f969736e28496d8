//! Real jars and JDKs.

use std::process::Command;

use classcheck::internal::classfile::{ClassFile, Instructions, Op};
use classcheck::internal::classpath::{ClassPath, Platform};

use crate::fixture::*;
use crate::support;

fn on(release: u16, fixture: &Fixture, inputs: &[&str]) -> Report {
    Report::of(fixture.command(inputs).arg("--format=json").env("JAVA_HOME", support::jdk(release)))
}

#[test]
#[ignore = "needs a JDK"]
fn guava_commons_lang_and_java_base_pass() {
    let base = support::jdk(17).join("jmods/java.base.jmod");
    for (input, least) in
        [(support::jar("guava"), 1_900), (support::jar("commons-lang3"), 300), (base, 6_000)]
    {
        let report = on(17, &Fixture::new(), &[input.to_str().unwrap()]);
        assert_eq!(report.status, 0, "{}", input.display());
        assert!(report.lines().len() > least);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn one_damaged_instruction_is_named_by_method_offset_and_rule() {
    let base = support::jdk(17).join("lib/modules");
    for (input, name) in [
        (support::jar("guava"), "com/google/common/collect/ImmutableList"),
        (base, "java/util/ArrayList"),
    ] {
        let class_path = ClassPath::open(std::slice::from_ref(&input), &[]).unwrap();
        let entry = class_path.inputs().iter().find(|entry| entry.name == *name).unwrap();
        let mut bytes = entry.read().unwrap();
        let file = ClassFile::read(&bytes[..]).unwrap();
        let method = file.methods.iter().find(|it| file.utf8(it.name) == Some(b"hashCode"));
        let code = file.code(method.unwrap()).unwrap().code;
        let offset =
            Instructions::new(code).flatten().find(|it| it.op == Op::Ireturn).unwrap().offset;
        let at = code.as_ptr().addr() - bytes.as_ptr().addr() + offset as usize;
        bytes[at] = Op::Iadd as u8;

        let fixture = Fixture::new().with(&format!("out/{name}.class"), bytes);
        let report =
            on(17, &fixture, &["out", "--class-path", support::jar("guava").to_str().unwrap()]);
        let line = &report.lines()[0];
        assert_eq!(report.status, 1);
        assert_eq!(line["outcome"], "java.lang.VerifyError");
        assert_eq!(line["rule"], "code.stack-underflow");
        assert_eq!((&line["method"], &line["offset"]), (&"hashCode()I".into(), &offset.into()));
    }
}

#[test]
#[ignore = "needs a JDK"]
fn the_class_path_sees_only_resolved_modules_and_exported_packages() {
    let fixture = Fixture::new()
        .with("out/A.class", class("A implements java/sql/Driver"))
        .with("out/B.class", class("B implements sun/nio/ch/Interruptible"))
        .with("out/C.class", class("C implements jdk/incubator/vector/VectorSpecies"))
        .with("out/D.class", needing("D", "jdk/nio/zipfs/ZipPath"));
    let report = on(17, &fixture, &["out", "--allow-missing=q"]);
    let expected = [
        "A.class ok",
        "B.class derive.inaccessible-supertype",
        "C.class load.not-found",
        "D.class ok",
    ];
    assert_eq!(report.verdicts(), expected);
    for release in [8, 11] {
        assert_eq!(on(release, &fixture, &["out"]).verdicts()[1], "B.class ok");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_class_in_the_package_of_a_module_is_not_resolved() {
    let stale = running("javax/xml/parsers/Old", "new Gone");
    let fixture = Fixture::new().with("app.jar", jar_of([stale]));
    assert_eq!([8, 11].map(|it| on(it, &fixture, &["app.jar", "--resolve"]).status), [1, 0]);
}

#[test]
#[ignore = "needs a JDK"]
fn the_java_on_the_path_gives_the_release() {
    let fixture = Fixture::new().with("A.class", class("A extends java/lang/Thread"));
    for release in support::RELEASES {
        let mut command = fixture.command(&["A.class"]);
        command.env_remove("JAVA_HOME").env("PATH", support::jdk(release).join("bin"));
        let expected =
            format!("1 class judged by HotSpot {release}: 1 passed, 0 rejected, 0 undecided\n");
        assert_eq!(Report::of(&mut command).out, expected);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_compressed_image_holds_the_same_classes() {
    let fixture = Fixture::new();
    let plain = Platform::open(&support::jdk(17)).unwrap();
    for (level, order) in [("1", "little"), ("2", "little"), ("2", "big")] {
        let home = fixture.path(&format!("{level}-{order}"));
        let mut jlink = Command::new(support::tool(17, "jlink"));
        jlink.args(["--add-modules=java.base", "--compress", level, "--endian", order, "--output"]);
        let output = jlink.arg(&home).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));

        assert_eq!(Platform::open(&home).unwrap().release(), plain.release());
        let image = ClassPath::open(&[home.join("lib/modules")], &[]).unwrap();
        // jlink generates a few classes anew, but none of these.
        let classes = image.inputs().iter().filter(|entry| entry.name.starts_with(b"java/util/"));
        assert!(classes.clone().count() > 1_000);
        for entry in classes {
            assert!(entry.read() == plain.find(&entry.name).unwrap().read(), "{entry}");
        }
    }
}
