//! Inputs and class paths as people have them.

use std::env;
use std::io::{Cursor, Write};

use classcheck::Release;
use classcheck::internal::classpath::{ClassPath, Scope};
use zip::ZipWriter;

use crate::fixture::*;

fn sound_and_faulty() -> [(&'static str, Vec<u8>); 2] {
    [("p/A.class", class("p/A")), ("p/B.class", faulty("p/B extends p/A"))]
}

const SOUND_AND_FAULTY: [&str; 2] = ["p/A.class ok", "p/B.class code.stack-underflow"];

fn verdicts_on(archive: Vec<u8>) -> Vec<String> {
    Fixture::new().with("app.jar", archive).verdicts(&["app.jar"])
}

#[test]
fn entries_may_be_deflated_or_stored() {
    assert_eq!(verdicts_on(jar(&sound_and_faulty())), SOUND_AND_FAULTY);
    assert_eq!(verdicts_on(jar_with(stored(), &sound_and_faulty())), SOUND_AND_FAULTY);
}

#[test]
fn a_launch_script_may_stand_in_front() {
    let script = b"#!/bin/sh\nexec java -jar \"$0\"\n";
    assert_eq!(verdicts_on([&script[..], &jar(&sound_and_faulty())].concat()), SOUND_AND_FAULTY);

    // Here the offsets count the script, as after `zip -A`.
    let mut file = Cursor::new(Vec::new());
    file.write_all(script).unwrap();
    let mut adjusted = ZipWriter::new(file);
    adjusted.start_file("p/A.class", stored()).unwrap();
    adjusted.write_all(&class("p/A")).unwrap();
    assert_eq!(verdicts_on(adjusted.finish().unwrap().into_inner()), ["p/A.class ok"]);
}

#[test]
fn zip64_has_large_sizes_and_many_entries() {
    assert_eq!(
        verdicts_on(jar_with(stored().large_file(true), &sound_and_faulty())),
        SOUND_AND_FAULTY
    );
    let mut entries: Vec<_> = (0..66_000).map(|n| (n.to_string(), Vec::new())).collect();
    entries.extend(sound_and_faulty().map(|(name, bytes)| (name.into(), bytes)));
    assert_eq!(
        verdicts_on([&b"#!/bin/sh\n"[..], &jar_with(stored(), &entries)].concat()),
        SOUND_AND_FAULTY
    );
}

#[test]
fn of_a_repeated_entry_both_are_judged_and_the_last_is_loaded() {
    let entries = [
        ("p/A.class", faulty("p/A")),
        ("p/?.class", class("p/A")),
        ("p/B.class", class("p/B extends p/A")),
    ];
    assert_eq!(
        verdicts_on(replace(jar(&entries), b"p/?.class", b"p/A.class")),
        ["p/A.class code.stack-underflow", "p/A.class ok", "p/B.class ok"]
    );
}

#[test]
fn names_may_lie_outside_ascii() {
    let entries = [("é/𝒜.class", class("\"é/𝒜\"")), ("類.class", class("\"類\" extends \"é/𝒜\""))];
    let expected = ["é/𝒜.class ok", "類.class ok"];
    assert_eq!(verdicts_on(jar(&entries)), expected);
    let fixture = entries
        .into_iter()
        .fold(Fixture::new(), |it, (name, bytes)| it.with(&format!("d/{name}"), bytes));
    assert_eq!(fixture.verdicts(&["d"]), expected);
    assert_eq!(fixture.verdicts(&["d/類.class"]), expected[1..]);
}

#[test]
fn a_module_declaration_is_checked_but_not_loaded() {
    assert_eq!(verdicts_on(jar(&[("module-info.class", module("m"))])), ["module-info.class ok"]);
    let bare = assemble("class module module-info extends none version 53");
    assert_eq!(
        verdicts_on(jar(&[("module-info.class", bare)])),
        ["module-info.class module.attributes"]
    );
}

fn versioned(header: &str) -> Vec<u8> {
    jar(&[
        manifest(header),
        ("p/A.class", faulty("p/A")),
        ("p/B.class", class("p/B extends p/A")),
        ("META-INF/versions/11/p/A.class", class("p/A version 55")),
        ("META-INF/versions/21/p/A.class", class("p/A extends p/New version 65")),
        ("META-INF/versions/21/p/New.class", faulty("p/New version 65")),
    ])
}

#[test]
fn the_release_chooses_a_copy_and_the_others_are_judged_by_their_own() {
    let mut expected = [
        "p/A.class code.stack-underflow",
        "p/B.class ok",
        "META-INF/versions/11/p/A.class ok",
        "META-INF/versions/21/p/A.class code.stack-underflow",
        "META-INF/versions/21/p/New.class code.stack-underflow",
    ];
    assert_eq!(verdicts_on(versioned("Multi-Release: true")), expected);
    expected[1] = "p/B.class code.stack-underflow";
    assert_eq!(verdicts_on(versioned("Multi-Release: false")), expected);
}

#[test]
fn a_later_copy_that_needs_a_later_platform_is_undecided() {
    let copy = ("META-INF/versions/21/A.class", class("A extends java/util/New version 65"));
    let archive = jar(&[manifest("Multi-Release: true"), copy]);
    assert_eq!(verdicts_on(archive), ["META-INF/versions/21/A.class undecided"]);
}

#[test]
fn a_spring_boot_jar_has_its_libraries_inside() {
    let archive = jar_with(
        stored(),
        &[
            ("BOOT-INF/lib/lib.jar", jar(&sound_and_faulty())),
            ("BOOT-INF/classes/App.class", class("App extends p/A")),
            ("Launcher.class", class("Launcher")),
        ],
    );
    let expected = [
        "BOOT-INF/classes/App.class ok",
        "Launcher.class ok",
        "BOOT-INF/lib/lib.jar!/p/A.class ok",
        "BOOT-INF/lib/lib.jar!/p/B.class code.stack-underflow",
    ];
    assert_eq!(verdicts_on(archive), expected);
}

#[test]
fn each_war_of_an_ear_sees_its_own_libraries_and_the_shared_ones() {
    let war = |library| {
        let library = jar(&[("Lib.class", library)]);
        jar(&[
            ("WEB-INF/classes/Web.class", class("Web extends Lib")),
            ("WEB-INF/lib/l.jar", library),
        ])
    };
    let ear = jar(&[
        ("a.war", war(faulty("Lib"))),
        ("b.war", war(class("Lib extends Shared"))),
        ("lib/s.jar", jar(&[("Shared.class", class("Shared"))])),
    ]);
    let expected = [
        "a.war!/WEB-INF/classes/Web.class code.stack-underflow",
        "a.war!/WEB-INF/lib/l.jar!/Lib.class code.stack-underflow",
        "b.war!/WEB-INF/classes/Web.class ok",
        "b.war!/WEB-INF/lib/l.jar!/Lib.class ok",
        "lib/s.jar!/Shared.class ok",
    ];
    assert_eq!(verdicts_on(ear), expected);
}

#[test]
fn only_the_jmod_of_a_jdk_may_define_classes_in_java() {
    let jmod = |name| {
        let entries = [
            ("classes/module-info.class", module(name)),
            ("classes/java/sql/A.class", class("java/sql/A")),
            ("lib/native.jar", Vec::new()),
        ];
        verdicts_on([&b"JM\x01\x00"[..], &jar(&entries)].concat())
    };
    assert_eq!(jmod("java.sql"), ["classes/module-info.class ok", "classes/java/sql/A.class ok"]);
    assert_eq!(jmod("mine")[1], "classes/java/sql/A.class load.prohibited-package");
}

#[test]
fn a_lone_class_has_its_own_name_and_the_neighbours_of_its_root() {
    let fixture = Fixture::new()
        .with("out/p/q/Copy.class", class("p/q/B extends r/A"))
        .with("out/r/A.class", faulty("r/A"))
        .with("out/B.class", class("p/q/B extends r/A"));
    assert_eq!(fixture.verdicts(&["out/p/q/Copy.class"]), ["Copy.class code.stack-underflow"]);
    assert_eq!(fixture.verdicts(&["out/B.class"]), ["B.class load.not-found"]);
    assert_eq!(fixture.verdicts(&["out"])[1], "p/q/Copy.class derive.wrong-name");
}

#[test]
fn the_class_path_is_searched_in_order_and_not_reported() {
    let fixture = Fixture::new()
        .with("app.jar", jar(&[("B.class", class("B extends A"))]))
        .with("lib/a.JAR", jar(&[("A.class", class("A")), ("C.class", faulty("C"))]))
        .with("lib/notes.txt", Vec::new())
        .with("out/A.class", faulty("A"));
    let run = |elements: &[&str]| {
        let class_path = env::join_paths(elements).unwrap();
        fixture.json(&["app.jar", "--class-path", class_path.to_str().unwrap()])
    };
    assert_eq!(run(&["lib/*", "out"]).verdicts(), ["B.class ok"]);
    assert_eq!(run(&["out", "lib/*"]).verdicts(), ["B.class code.stack-underflow"]);
    let report = run(&["gone.jar", "lib/*"]);
    assert_eq!((report.status, report.errors.contains("gone.jar")), (0, true));
}

#[test]
fn a_manifest_extends_the_class_path_and_may_go_round() {
    let fixture = Fixture::new()
        .with(
            "app.jar",
            jar(&[
                manifest("Class-Path: gone.jar my%20lib/\r\n a.jar"),
                ("C.class", class("C extends B")),
            ]),
        )
        .with(
            "my lib/a.jar",
            jar(&[manifest("Class-Path: ../app.jar out/"), ("B.class", class("B extends A"))]),
        )
        .with("my lib/out/A.class", class("A"));
    assert_eq!(fixture.verdicts(&["app.jar"]), ["C.class ok"]);
}

#[test]
fn what_a_manifest_names_comes_before_the_next_input() {
    let app = jar(&[manifest("Class-Path: sound.jar"), ("B.class", class("B extends A"))]);
    let fixture = Fixture::new()
        .with("app.jar", app)
        .with("sound.jar", jar_of([class("A")]))
        .with("old.jar", jar_of([faulty("A")]));
    for inputs in [&["app.jar", "old.jar"][..], &["app.jar", "old.jar", "sound.jar"]] {
        assert_eq!(fixture.verdicts(inputs)[0], "B.class ok");
    }
    assert_eq!(fixture.verdicts(&["old.jar", "app.jar"])[1], "B.class code.stack-underflow");
}

#[test]
fn a_class_name_does_not_lead_out_of_a_directory() {
    let fixture = Fixture::new().with("A.class", class("A")).with("out/B.class", class("B"));
    let class_path = ClassPath::open(&[], &[fixture.path("out")]).unwrap();
    let scope = Scope::of(Release::LATEST);
    let finds = |name: &str| class_path.find(name.as_bytes(), scope).is_some();
    assert!(finds("B") && !finds("../A") && !finds(fixture.path("A").to_str().unwrap()));
}

#[test]
fn an_input_without_classes_or_that_cannot_be_read_is_an_error() {
    let whole = jar(&sound_and_faulty());
    let fixture = Fixture::new()
        .with("sound.jar", jar(&[("A.class", class("A"))]))
        .with("sources.jar", jar(&[("A.java", Vec::new())]))
        .with("cut.jar", whole[..whole.len() / 2].into())
        .with("empty.jar", Vec::new())
        .with("modules", b"\xda\xda\xfe\xca\0\0\x01\0".into())
        .with("docs/index.html", Vec::new());
    for (input, reason) in [
        ("sources.jar", "holds no class files"),
        ("docs", "holds no class files"),
        ("docs/*", "holds no class files"),
        ("cut.jar", "not a class file"),
        ("empty.jar", "not a class file"),
        ("modules", "the JDK image is damaged"),
        ("gone.jar", ""),
    ] {
        fixture.text(&["sound.jar", input]).assert_error(&format!("{input}: {reason}"));
    }
    fixture.text(&["sound.jar", "--jdk", "docs"]).assert_error("docs: not a JDK");
}

/// A jar whose first entry states a false size in the central directory.
fn with_first_size(mut archive: Vec<u8>, size: u32) -> Vec<u8> {
    let at = memchr::memmem::find(&archive, b"PK\x01\x02").unwrap() + 24;
    archive[at..at + 4].copy_from_slice(&size.to_le_bytes());
    archive
}

#[test]
fn an_entry_that_cannot_be_read_is_an_error_and_the_others_are_judged() {
    let entries =
        [("A.class", class("A")), ("B.class", class("B extends A")), ("C.class", faulty("C"))];
    for (size, reason) in [(3, "damaged"), (9_999, "damaged"), (65 << 20, "limit of 64 MiB")] {
        let fixture = Fixture::new().with("app.jar", with_first_size(jar(&entries), size));
        let report = fixture.json(&["app.jar"]);
        report.assert_error(reason);
        let expected = ["A.class undecided", "B.class undecided", "C.class code.stack-underflow"];
        assert_eq!(report.verdicts(), expected);
    }
}

#[test]
fn nesting_and_inflated_size_have_limits() {
    let nest =
        |depth| (1..depth).fold(jar(&[("A.class", class("A"))]), |it, _| jar(&[("n.jar", it)]));
    assert_eq!(verdicts_on(nest(4)), ["n.jar!/n.jar!/n.jar!/A.class ok"]);
    let fixture = Fixture::new().with("deep.jar", nest(5));
    fixture.text(&["deep.jar"]).assert_error("limit of 4 archives");

    let bomb = with_first_size(jar(&[("n.jar", vec![0; 1 << 16])]), 3 << 30);
    let fixture = fixture.with("bombs/a.jar", bomb.clone()).with("bombs/b.jar", bomb);
    let report = fixture.with("A.class", class("A")).json(&["bombs", "A.class"]);
    report.assert_error("limit of 4 GiB");
    assert_eq!(report.verdicts(), [" undecided", "A.class ok"]);
}

#[test]
fn no_damage_to_an_archive_causes_a_panic() {
    let archive = jar(&[manifest("Class-Path: a%"), ("n.jar", jar(&sound_and_faulty()))]);
    let fixture = Fixture::new();
    let mut outcomes = [0; 2];
    for (at, byte) in (0..archive.len()).flat_map(|at| [(at, 0), (at, 0xff)]) {
        let mut damaged = archive.clone();
        damaged[at] = byte;
        std::fs::write(fixture.path("app.jar"), damaged).unwrap();
        let opened = ClassPath::open(&[fixture.path("app.jar")], &[]);
        let read = opened.is_ok_and(|it| it.inputs().iter().all(|entry| entry.read().is_ok()));
        outcomes[usize::from(read)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
