//! For a library in two versions, `--resolve` predicts what HotSpot throws with the second.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use super::releases;
use crate::fixture::{Fixture, Report};
use crate::support;

/// A name, the declarations of a library before and after, and the body of a method that uses it.
/// A declaration such as `class L` is public. `Client` extends `Base` if the library has one.
#[rustfmt::skip]
const CHANGES: &[[&str; 4]] = &[
    ["classRemoved", "class L {}", "", "new L();"],
    ["elementRemoved", "class L {}", "", "Object o = new L[1][1];"],
    ["methodRemoved", "class L { public void m() {} }", "class L {}", "new L().m();"],
    ["resultChanged", "class L { public void m() {} }", "class L { public int m() { return 0; } }", "new L().m();"],
    ["constructorRemoved", "class L {}", "class L { public L(int x) {} }", "new L();"],
    ["fieldRemoved", "class L { public int x; }", "class L {}", "new L().x++;"],
    ["fieldRetyped", "class L { public int x; }", "class L { public long x; }", "new L().x++;"],
    ["constantRemoved", "enum L { A, B }", "enum L { A }", "L.B.name();"],
    ["classNarrowed", "class L {}", "final class L {}", "Object o = L.class;"],
    ["methodPrivate", "class L { public void m() {} }", "class L { private void m() {} }", "new L().m();"],
    ["methodPackage", "class L { public void m() {} }", "class L { void m() {} }", "new L().m();"],
    ["methodProtected", "class L { public void m() {} }", "class L { protected void m() {} }", "new L().m();"],
    ["fieldPrivate", "class L { public static int x; }", "class L { private static int x; }", "L.x++;"],
    ["constructorPrivate", "class L {}", "class L { private L() {} }", "new L();"],
    ["fieldFinal", "class L { public int x; }", "class L { public final int x = 1; }", "new L().x = 2;"],
    ["classAbstract", "class L {}", "public abstract class L {}", "new L();"],
    ["classToInterface", "class L { public static void m() {} }", "interface L { static void m() {} }", "L.m();"],
    ["virtualToInterface", "class L { public void m() {} }", "interface L { void m(); }", "try { ((L) null).m(); } catch (NullPointerException linked) {}"],
    ["interfaceToClass", "interface L { void m(); }", "class L { public void m() {} }", "try { ((L) null).m(); } catch (NullPointerException linked) {}"],
    ["methodStatic", "class L { public void m() {} }", "class L { public static void m() {} }", "new L().m();"],
    ["methodInstance", "class L { public static void m() {} }", "class L { public void m() {} }", "L.m();"],
    ["fieldStatic", "class L { public int x; }", "class L { public static int x; }", "new L().x++;"],
    ["fieldInstance", "class L { public static int x; }", "class L { public int x; }", "L.x++;"],
    ["superAbstract", "class Base { public void m() {} }", "public abstract class Base { public abstract void m(); }", "super.m();"],
    ["superRemoved", "class Base { protected void m() {} }", "class Base {}", "super.m();"],
    ["superclassFinal", "class Base {}", "public final class Base {}", ""],
    ["superclassToInterface", "class Base {}", "interface Base {}", ""],
    ["referenceRemoved", "class L { public static void m() {} }", "class L {}", "Runnable r = L::m;"],
    ["referencePrivate", "class L { public static void m() {} }", "class L { private static void m() {} }", "Runnable r = L::m;"],
    ["referenceInstance", "class L { public static void m() {} }", "class L { public void m() {} }", "Runnable r = L::m;"],
    ["lambdaTypeRemoved", "interface L { void m(); }", "", "L l = () -> {};"],
    // Nothing is thrown for the rest.
    ["methodMovedUp", "class L { public void m() {} }", "class S { public void m() {} } | class L extends S {}", "new L().m();"],
    ["methodToDefault", "class L { public void m() {} }", "interface S { default void m() {} } | class L implements S {}", "new L().m();"],
    ["fieldMovedUp", "class L { public static Object X; }", "interface S { Object X = null; } | class L implements S {}", "Object o = L.X;"],
    ["stillProtected", "class Base { public void m() {} }", "class Base { protected void m() {} }", "m();"],
    ["guarded", "class L { public static void m() {} }", "class L {}", "try { L.m(); } catch (NoSuchMethodError old) {}"],
    ["arrays", "", "", "new int[0].clone(); new String[0][0].clone().getClass(); java.util.function.UnaryOperator<int[]> f = int[]::clone;"],
    ["nestmates", "", "", "class A { private int x; } class B { private B() { new A().x++; } } new B();"],
    ["objectMethods", "", "", "Runnable r = () -> {}; r.hashCode(); r.getClass(); String s = \"\" + r;"],
    ["polymorphic", "", "", "int x = (int) java.lang.invoke.MethodHandles.identity(int.class).invokeExact(1);"],
];

/// Changes of the platform, each with the release that compiles it.
#[rustfmt::skip]
const OF_THE_PLATFORM: &[(u16, [&str; 4])] = &[
    (8, ["internal", "", "", "new sun.security.util.DerOutputStream();"]),
    (8, ["removedModule", "", "", "Object o = javax.xml.bind.JAXB.class;"]),
    (25, ["varHandle", "", "", "var h = java.lang.invoke.MethodHandles.arrayElementVarHandle(int[].class); h.set(new int[1], 0, 1); h.compareAndSet(new int[1], 0, 0, 1);"]),
    (25, ["patterns", "", "", "record R(int x) {} enum E { A } Object o = new R(1); switch (o) { case E.A -> {} case R r -> r.hashCode(); default -> {} }"]),
];

const RUN: &str = r#"
public class Run {
    public static void main(String[] names) {
        for (String name : names) {
            String outcome = "ok";
            try {
                Class<?> client = Class.forName(name + ".Client");
                client.getMethod("use").invoke(client.newInstance());
            } catch (java.lang.reflect.InvocationTargetException wrapped) {
                outcome = wrapped.getCause().getClass().getName();
            } catch (Throwable error) {
                outcome = error.getClass().getName();
            }
            System.out.println(name + " " + outcome);
        }
    }
}"#;

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Compiles clients into `app`, and the library into `v1` and `v2`.
fn compile(release: u16, changes: &[[&str; 4]]) -> Fixture {
    let mut sources = BTreeMap::from([("app", vec![("Run.java".to_owned(), RUN.to_owned())])]);
    for [name, old, new, body] in changes {
        for (version, declarations) in [("v1", old), ("v2", new)] {
            for declaration in declarations.split(" | ").filter(|it| !it.is_empty()) {
                let class = declaration.split(' ').find(|it| it.starts_with(char::is_uppercase));
                let plain =
                    ["class", "interface", "enum"].iter().any(|it| declaration.starts_with(it));
                let text = format!(
                    "package {name}.lib; {} {declaration}",
                    if plain { "public" } else { "" }
                );
                let path = format!("{name}/lib/{}.java", class.unwrap());
                sources.entry(version).or_default().push((path, text));
            }
        }
        let import = if old.is_empty() { String::new() } else { format!("import {name}.lib.*;") };
        let client = format!(
            "package {name}; {import}
             public class Client extends {} {{ public void use() throws Throwable {{ {body} }} }}",
            if old.contains("Base") { "Base" } else { "Object" }
        );
        sources.entry("app").or_default().push((format!("{name}/Client.java"), client));
    }
    let mut fixture = Fixture::new();
    for version in ["v1", "v2", "app"] {
        let mut javac = Command::new(support::tool(release, "javac"));
        javac.args(["-J-XX:TieredStopAtLevel=1", "-nowarn", "-cp", "v1", "-d", version]);
        for (path, text) in sources.remove(version).unwrap() {
            let path = format!("src-{version}/{path}");
            fixture = fixture.with(&path, text.into());
            javac.arg(path);
        }
        fs::create_dir(fixture.path(version)).unwrap();
        run(javac.current_dir(fixture.path("")));
    }
    fixture
}

#[test]
#[ignore = "needs a JDK"]
fn resolve_predicts_the_error_for_each_change() {
    for (compiler, jvms) in [(8, releases()), (25, vec![25])] {
        let of_the_platform = OF_THE_PLATFORM.iter().filter(|it| it.0 == compiler).map(|it| it.1);
        let changes: Vec<_> = CHANGES.iter().copied().chain(of_the_platform).collect();
        let fixture = compile(compiler, &changes);
        for (release, version) in jvms.iter().flat_map(|&it| [(it, "v1"), (it, "v2")]) {
            let mut java = Command::new(support::tool(release, "java"));
            java.current_dir(fixture.path("")).arg("-cp");
            java.arg(std::env::join_paths(["app", version]).unwrap()).arg("Run");
            let thrown = run(java.args(changes.iter().map(|change| change[0])));

            let mut verify = fixture.command(&["app", "--class-path", version, "--resolve"]);
            let lines =
                Report::of(verify.arg("--format=json").env("JAVA_HOME", support::jdk(release)))
                    .lines();
            let predict = |[name, ..]: &[&str; 4]| {
                let own = lines
                    .iter()
                    .filter(|it| it["entry"].as_str().unwrap().starts_with(&format!("{name}/")));
                let mut outcomes = own.map(|it| it["outcome"].as_str().unwrap());
                format!("{name} {}", outcomes.find(|&it| it != "ok").unwrap_or("ok"))
            };
            let pairs = changes.iter().map(predict).zip(thrown.lines());
            let wrong: Vec<_> = pairs.filter(|(ours, theirs)| ours != theirs).collect();
            let errors = thrown.lines().filter(|line| !line.ends_with(" ok")).count();
            println!(
                "javac {compiler}, HotSpot {release}, {version}: {errors} of {} throw",
                changes.len()
            );
            assert_eq!((wrong, thrown.lines().count()), (vec![], changes.len()));
        }
    }
}
