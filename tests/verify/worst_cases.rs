//! Legal hierarchies that are as hard as can be get verdicts, with and without `--resolve`, and
//! those past a limit get a refusal that names it. The verifier has such tests for code.

use crate::fixture::*;

fn summaries(classes: impl IntoIterator<Item = Vec<u8>>) -> [String; 2] {
    let fixture = Fixture::new().with("app.jar", jar_of(classes));
    [&["app.jar"][..], &["app.jar", "--resolve"]].map(|arguments| {
        let report = fixture.text(arguments);
        report.out.rsplit_once(": ").expect(&report.errors).1.trim().into()
    })
}

fn chain(depth: usize) -> impl Iterator<Item = Vec<u8>> {
    (1..=depth).rev().map(|n| class(&format!("C{n} extends C{}", n - 1)))
}

/// Layers of interfaces, each of which extends all those of the layer below and declares `m`.
fn lattice(layers: usize, width: usize) -> impl Iterator<Item = Vec<u8>> {
    (0..layers * width).map(move |n| {
        let below = (n / width).checked_sub(1).map(|layer| layer * width..(layer + 1) * width);
        let below =
            below.map(|all| all.fold("implements".into(), |list, it| format!("{list} I{it}")));
        let method = "method public abstract m()V";
        assemble(&format!(
            "class public abstract interface I{n} {} {{ {method} }}",
            below.unwrap_or_default()
        ))
    })
}

#[test]
fn a_fault_reaches_down_ten_thousand_classes() {
    let all = "0 passed, 10001 rejected, 0 undecided";
    assert_eq!(summaries(chain(10_000).chain([faulty("C0")])), [all; 2]);
}

#[test]
fn members_are_inherited_down_ten_thousand_classes() {
    let top = assemble("class public C0 { field static x:I, method static native m()V }");
    let user = running("User", "getstatic C10000.x:I, invokestatic C10000.m()V");
    let stale = running("Stale", "getstatic C10000.y:I");
    assert_eq!(
        summaries(chain(10_000).chain([top, user, stale])),
        ["10003 passed, 0 rejected, 0 undecided", "10002 passed, 1 rejected, 0 undecided"]
    );
}

#[test]
fn a_deeper_hierarchy_is_refused() {
    let fixture = Fixture::new().with("app.jar", jar_of(chain(20_009).chain([class("C0")])));
    let report = fixture.text(&["app.jar"]);
    assert!(report.out.contains("deeper than the limit of 20,000"), "{}", report.out);
    assert!(report.out.ends_with("20000 passed, 0 rejected, 10 undecided\n"), "{}", report.out);
}

#[test]
fn thousands_of_handlers_guard_thousands_of_references() {
    let uses: String = (0..3000).map(|n| format!("u{n}: new Gone{n}, pop\n")).collect();
    let catch = |n| format!("catch java/lang/Throwable from u{n} to end goto end\n");
    let handlers: String = (0..3000).map(catch).collect();
    let code = format!("{uses} return, end: frame same stack java/lang/Throwable\n{handlers}");
    assert_eq!(summaries([running("A", &code)]), ["1 passed, 0 rejected, 0 undecided"; 2]);
}

#[test]
fn each_of_thousands_of_faulty_methods_is_shown_with_its_own_code() {
    let method = |n| format!("method static f{n}()V stack 1 locals 0 {{ pop, sipush {n} }}\n");
    let methods: String = (0..5000).map(method).collect();
    let fixture = Fixture::new().with("A.class", assemble(&format!("class A {{ {methods} }}")));
    let report = fixture.text(&["A.class"]);
    let shown = report.out.split("A.f").skip(1).filter(|listing| {
        listing.split_once("()V").is_some_and(|(n, code)| code.contains(&format!("sipush {n}\n")))
    });
    assert_eq!(shown.count(), 5000);
}

#[test]
fn dynamic_constants_may_share_arguments_up_to_a_depth() {
    let class = |name: &str, depth: usize| {
        let boot = format!("methodhandle invokestatic {name}.boot()V");
        let method = |n| format!("{boot} {{ dynamic {n} x:I, dynamic {n} y:I }}\n");
        let methods: String = (1..depth).map(method).collect();
        assemble(&format!(
            "class {name} version 55 {{
               method static boot()V stack 1 locals 0 {{ ldc dynamic 0 x:I, return }}
               attribute BootstrapMethods {{ {methods} {boot} {{}} }}
             }}"
        ))
    };
    let fixture = Fixture::new().with("app.jar", jar_of([class("A", 200), class("B", 5000)]));
    let report = fixture.json(&["app.jar", "--resolve"]);
    assert_eq!(report.verdicts(), ["A.class ok", "B.class undecided"]);
    assert!(report.out.contains("deeper than the limit of 200"));
}

#[test]
fn members_are_found_in_a_lattice_of_interfaces() {
    let call = "aconst_null, invokevirtual User.m()V";
    let user = running("abstract User implements I796 I797 I798 I799", call);
    let stale = running("Stale", "getstatic I799.y:I");
    assert_eq!(
        summaries(lattice(200, 4).chain([user, stale])),
        ["802 passed, 0 rejected, 0 undecided", "801 passed, 1 rejected, 0 undecided"]
    );
}

#[test]
fn resolution_refuses_too_many_superinterfaces() {
    let fixture = Fixture::new().with("app.jar", jar_of(lattice(10_000, 1)));
    assert_eq!(fixture.text(&["app.jar"]).status, 0);
    let user = running("User", "getstatic I9999.y:I");
    let fixture = fixture.with("user.jar", jar_of([user, running("Stale", "new Gone")]));
    let report = fixture.text(&["app.jar", "user.jar", "--resolve"]);
    assert!(report.out.contains("more than the limit of 1000 superinterfaces"), "{}", report.out);
    assert!(report.out.ends_with("10000 passed, 1 rejected, 1 undecided\n"), "{}", report.out);
}

#[test]
fn resolution_refuses_too_much_work() {
    let reads: String = (0..6000).map(|n| format!("getstatic C10000.x{n}:I, pop\n")).collect();
    let classes = chain(10_000).chain([class("C0"), running("User", &reads)]);
    let report = Fixture::new().with("app.jar", jar_of(classes)).text(&["app.jar", "--resolve"]);
    report.assert_error("no verdict on 1 of 10002");
    assert!(report.out.contains("limit of 20 million look-ups"), "{}", report.out);
}
