//! What `--resolve` reports, and what it leaves alone.

use crate::fixture::*;

const RESOLVE: &[&str] = &["app.jar", "--resolve"];

fn application(classes: impl IntoIterator<Item = Vec<u8>>) -> Fixture {
    Fixture::new().with("app.jar", jar_of(classes))
}

#[test]
fn only_references_that_the_code_uses_are_resolved_and_only_on_request() {
    let unused = assemble("class public B { method static native f(LGone;)V, field g:LGone; }");
    let fixture = application([running("A", "ldc class \"[[LGone;\""), unused]);
    assert_eq!(fixture.verdicts(RESOLVE), ["A.class load.not-found", "B.class ok"]);
    assert_eq!((fixture.json(RESOLVE).status, fixture.json(&["app.jar"]).status), (1, 0));
    Report::of(fixture.command(RESOLVE).env_remove("JAVA_HOME")).assert_error("needs a JDK");
}

#[test]
fn a_handler_guards_only_what_it_catches_and_does_not_throw_again() {
    let guarded = |name: &str, caught: &str, handler: &str| {
        let code = format!(
            "a: invokestatic {name}.gone()V, b: return
             c: frame same stack java/lang/Throwable, {handler}, frame same
             catch {caught} from a to b goto c"
        );
        running(name, &code)
    };
    let twice = "a: new Gone, b: new Gone, return, c: frame same stack java/lang/Throwable
                 catch java/lang/LinkageError from a to b goto c";
    let report = application([
        guarded("Linkage", "java/lang/LinkageError", "athrow"),
        guarded("Swallows", "java/lang/Throwable", "return"),
        guarded("Rethrows", "java/lang/Throwable", "athrow"),
        guarded("Finally", "any", "return"),
        guarded("Other", "Oops", "return"),
        running("Twice", twice),
        class("Oops extends java/lang/LinkageError"),
    ])
    .json(RESOLVE);
    let lines = report.lines();
    let shape = lines.iter().map(|line| (line["outcome"] == "ok", line["guarded"].is_array()));
    let (guarded, fails) = ((true, true), (false, false));
    let expected = [guarded, guarded, fails, fails, fails, (false, true), (true, false)];
    assert_eq!(shape.collect::<Vec<_>>(), expected);
}

#[test]
fn a_class_that_may_be_missing_waives_only_what_it_could_mend() {
    let fixture = application([
        running("A", "invokestatic opt/Tool.f()V"),
        running("B extends opt/Base", "invokestatic B.inherited()V"),
        running("C implements opt/Face", "getstatic C.inherited:I"),
        running("D extends opt/Base", "invokestatic A.gone()V"),
        running("E", "new B, invokespecial B.<init>()V"),
    ]);
    let verdicts = fixture.verdicts(&[RESOLVE, &["--allow-missing=opt"]].concat());
    let missing = ["D", "E"].map(|name| format!("{name}.class resolve.no-such-method"));
    assert_eq!(verdicts[..3], ["A.class ok", "B.class ok", "C.class ok"]);
    assert_eq!(verdicts[3..], missing);
}

#[test]
fn a_nest_may_span_the_inputs_and_the_class_path() {
    let member = |name: &str| {
        assemble(&format!(
            "class {name} version 55 {{
               field private static own:I
               method static f()V stack 1 locals 0 {{ getstatic Mate.own:I, return }}
               attribute NestHost Host
             }}"
        ))
    };
    let host = assemble("class Host version 55 { attribute NestMembers { Member, Mate } }");
    let fixture = application([member("Member"), member("Stranger")])
        .with("lib.jar", jar_of([host, member("Mate")]));
    let verdicts = fixture.verdicts(&[RESOLVE, &["--class-path=lib.jar"]].concat());
    assert_eq!(verdicts, ["Member.class ok", "Stranger.class access.nest"]);
}

#[test]
fn a_file_that_the_jvm_would_not_load_is_not_resolved() {
    let stale = |name| running(name, "invokestatic Gone.f()V");
    let newer = assemble("class public A { method static native added()V }");
    let entries = [
        manifest("Multi-Release: true"),
        ("A.class", stale("A")),
        ("META-INF/versions/11/A.class", newer),
        ("META-INF/versions/21/B.class", stale("B")),
        ("B.class", running("B", "invokestatic A.added()V")),
    ];
    let fixture =
        Fixture::new().with("app.jar", jar(&entries)).with("old.jar", jar_of([stale("B")]));
    let report = fixture.json(&["app.jar", "old.jar", "--resolve"]);
    assert_eq!((report.status, report.lines().len()), (0, 5), "{}", report.out);
}

#[test]
fn a_fault_of_a_class_that_is_used_is_shown_in_that_class() {
    let fixture = application([running("A", "new B")])
        .with("lib.jar", jar_of([assemble("class public B { field x:I, field x:I }")]));
    let report = fixture.text(&[RESOLVE, &["--class-path=lib.jar"]].concat());
    assert!(report.out.contains("lib.jar!/B.class") && report.out.contains("fails in A"));
}

#[test]
fn no_damage_to_a_class_causes_a_panic() {
    let sound = assemble(
        "class public A version 55 {
           field private static final x:I
           method static f()V stack 2 locals 0 {
             a: getstatic A.x:I, putstatic A.x:I, ldc methodhandle getstatic A.y:I, ldc dynamic 0 x:LB;
             b: pop2, invokedynamic 0 g()V, invokestatic B.f()V, return
             c: frame same stack java/lang/Throwable, athrow
             catch java/lang/Throwable from a to b goto c
           }
           attribute BootstrapMethods { methodhandle invokestatic A.f()V { methodtype (LA;)V } }
           attribute NestHost B
         }",
    );
    // Each copy is a war of its own, so that none shadows another.
    let damaged = (10..sound.len()).flat_map(|at| [1, 2, 8].map(|flip| (at, flip)));
    let wars = damaged.map(|(at, flip)| {
        let mut bytes = sound.clone();
        bytes[at] ^= flip;
        (format!("{at}-{flip}.war"), jar_with(stored(), &[("A.class", bytes)]))
    });
    let wars: Vec<_> = wars.collect();
    let lines = Fixture::new().with("app.jar", jar_with(stored(), &wars)).json(RESOLVE).lines();
    assert_eq!(lines.len(), wars.len());
    assert!(lines.iter().all(|line| line["outcome"] != "undecided"));
    assert!(lines.iter().filter(|line| line["reference"].is_object()).count() > 50);
}
