//! The command line, the trace and the limits, on classes in the text form, which need no JDK.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use classcheck::Case;
use tempfile::TempDir;

use crate::{run, transcript};

/// A class path with `Main`, whose `main` has this code, and with other classes. `SAY` prints the
/// String on the operand stack.
fn class_path(code: &str, others: &str) -> TempDir {
    let source = format!(
        "classcheck 1
         class public super Main version 49 {{
           method public static main([Ljava/lang/String;)V stack 8 locals 4 {{ {code}, return }}
         }}
         {others}"
    );
    let say = "getstatic java/lang/System.out:Ljava/io/PrintStream;, swap, \
               invokevirtual java/io/PrintStream.println(Ljava/lang/Object;)V";
    let case = source.replace("SAY", say).parse::<Case>().unwrap_or_else(|error| panic!("{error}"));
    let directory = tempfile::tempdir().unwrap();
    for (class, bytes) in case.classes.iter().zip(case.assemble().unwrap().bytes) {
        fs::write(directory.path().join(class.name.to_string_lossy() + ".class"), bytes).unwrap();
    }
    directory
}

fn outcome(code: &str, others: &str, arguments: &[&str]) -> String {
    transcript(&mut run(class_path(code, others).path(), &[&["Main"], arguments].concat()))
}

/// Each initializer reads the other's field.
const CYCLE: &str = "
    class super A version 49 {
      field static x:I
      method static <clinit>()V stack 1 locals 0 { getstatic B.y:I, putstatic A.x:I, return }
    }
    class super B version 49 {
      field static y:I
      method static <clinit>()V stack 1 locals 0 { getstatic A.x:I, putstatic B.y:I, return }
    }";

#[test]
fn a_program_gets_its_arguments_and_gives_its_status() {
    let code = "aload_0, iconst_1, aaload, SAY, bipush 42, invokestatic java/lang/System.exit(I)V";
    assert_eq!(outcome(code, "", &["--", "first", "--trace"]), "--trace\nstatus 42\n");
    assert_eq!(
        outcome(code, "", &[]),
        "Exception in thread \"main\" java.lang.ArrayIndexOutOfBoundsException: \
         Index 1 out of bounds for length 0\n\tat Main.main(Unknown Source)\nstatus 1\n"
    );
}

#[test]
fn a_class_that_cannot_be_launched_is_named() {
    let classes = class_path("nop", CYCLE);
    let error = |main| transcript(&mut run(classes.path(), &[main]));
    assert_eq!(error("p.Absent"), "error: the class path has no class p/Absent\nstatus 2\n");
    assert_eq!(error("A"), "error: A has no main method\nstatus 2\n");
}

#[test]
fn only_what_the_platform_certainly_lacks_is_missing() {
    let list = "class super List version 49 extends java/util/ArrayList";
    for (code, expected) in [
        ("ldc class java/net/Socket", "error: unsupported: java/net/Socket\nstatus 2"),
        ("getstatic java/lang/Math.E:D", "error: unsupported: java/lang/Math.E:D\nstatus 2"),
        ("aconst_null, invokevirtual List.wipe()V", "error: unsupported: List.wipe()V\nstatus 2"),
        (
            "aconst_null, invokevirtual java/util/UnknownFormatConversionException.getConversion()C",
            "error: unsupported: java/util/UnknownFormatConversionException.getConversion()C",
        ),
        ("invokestatic Main.absent(I)V", "java.lang.VerifyError: "),
        ("invokestatic Main.absent()V", "java.lang.NoSuchMethodError: 'void Main.absent()'\n"),
        ("ldc class p/Absent", "java.lang.NoClassDefFoundError: p/Absent\n"),
    ] {
        let said = outcome(code, list, &[]);
        assert!(said.contains(expected), "{code}: {said}");
    }
}

#[test]
fn a_message_that_is_not_known_is_not_made_up() {
    let code = "a: getstatic Main.main:I, b: return, catch any from a to b goto c, \
                c: invokevirtual java/lang/Throwable.getMessage()Ljava/lang/String;, SAY";
    assert_eq!(
        outcome(code, "", &[]),
        "Class Main does not have member field 'int main'\nstatus 0\n"
    );
    let code = code.replace("getstatic Main.main:I", "getstatic Hidden.x:I");
    let said = outcome(&code, "class super Hidden version 49 { field private static x:I }", &[]);
    assert!(said.starts_with("error: unsupported: java/lang/Throwable.getMessage()"), "{said}");
}

#[test]
fn a_limit_is_named_unless_java_has_an_error_for_it() {
    for (code, expected) in [
        ("a: goto a", "error: more than 3000000 instructions\nstatus 2\n"),
        ("a: ldc \"\", SAY, goto a", "\n\nerror: more than 3000000 instructions\nstatus 2\n"),
        ("ldc int 2000000000, newarray long", "error: more than 134217728 heap slots\nstatus 2\n"),
        ("ldc int 2147483647, newarray long", "OutOfMemoryError: Requested array size exceeds"),
        ("aload_0, invokestatic Main.main([Ljava/lang/String;)V", "java.lang.StackOverflowError\n"),
        (
            "aload_0, monitorenter, aload_0, invokevirtual java/lang/Object.wait()V",
            "error: deadlock: \"main\" waits for another thread\nstatus 2\n",
        ),
    ] {
        let said = outcome(code, "", &["--max-instructions", "3000000"]);
        assert!(said.contains(expected), "{code}: {said}");
    }
}

#[test]
fn a_deep_hierarchy_is_refused_from_either_end() {
    let chain = (1..10_000).map(|n| format!("class public C{n} extends C{}\n", n - 1));
    let classes = format!("class public C0\n{}", chain.collect::<String>());
    let from_the_top: Vec<_> = (0..10_000).map(|n| format!("ldc_w class C{n}, pop")).collect();
    for (code, why) in [
        ("ldc class C9999", "nested requests to load or link"),
        (&from_the_top.join(", "), "levels of supertypes"),
    ] {
        assert_eq!(outcome(code, &classes, &[]), format!("error: more than 200 {why}\nstatus 2\n"));
    }
}

#[test]
fn a_null_whose_source_is_too_much_work_has_no_message() {
    let call = "invokestatic Deep.f()V";
    let index = "aload_0, swap, iaload, ".repeat(2000);
    for code in [
        format!("{} aconst_null", "iconst_0, ".repeat(2000)),
        format!(
            "iconst_1, anewarray java/lang/Object, iconst_1, newarray int, astore_0, iconst_0, {index} aaload"
        ),
    ] {
        let class = format!(
            "class super Deep version 49 {{
               method static f()V stack 2001 locals 1 {{ {code}, monitorenter, return }}
             }}"
        );
        let said = outcome(call, &class, &[]);
        assert!(
            said.contains("java.lang.NullPointerException") && !said.contains("Cannot"),
            "{said}"
        );
    }
}

#[test]
fn output_comes_before_the_program_ends() {
    let code = "ldc \"ready\", SAY, getstatic java/lang/System.in:Ljava/io/InputStream;, \
                invokevirtual java/io/InputStream.read()I, invokestatic java/lang/System.exit(I)V";
    let classes = class_path(code, "");
    let mut command = run(classes.path(), &["Main"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(first.unwrap().unwrap(), "ready");
    // Waiting closes its input, and it reads -1.
    assert_eq!(child.wait().unwrap().code(), Some(255));
}

#[test]
fn the_trace_nests_and_warns() {
    let traced = outcome("getstatic A.x:I", CYCLE, &["--trace"]);
    let heads: Vec<_> = traced.lines().map(|line| line.split(" (app)").next().unwrap()).collect();
    assert_eq!(
        heads[3..21].join("\n"),
        "\
initialize Main
resolve A.x:I
  resolve A
    load A
verify A
prepare A
initialize A
  resolve B.y:I
    resolve B
      load B
  verify B
  prepare B
  initialize B
    resolve A.x:I
      resolve A
    warning: initialization cycle at A
    warning: early read of A.x:I
    resolve B.y:I"
    );
}

#[test]
fn a_filtered_trace_keeps_each_cause() {
    assert_eq!(
        outcome(
            "getstatic A.x:I",
            CYCLE,
            &["--trace", "--class", "B*", "--phase", "load,initialise"]
        ),
        "load B (app): a reference is resolved [JVMS 5.4.3], by getstatic at A.<clinit>+0\n\
         initialize B (app): its static field is used [JVMS 5.5], by getstatic at A.<clinit>+0\n\
         status 0\n"
    );
}

#[test]
fn names_in_a_trace_are_harmless() {
    let code = "a: ldc class \"\\u001bc\", b: return, catch any from a to b goto c, c: pop";
    let traced = outcome(code, "", &["--trace"]);
    assert!(
        traced.contains("failed to resolve \\u001bc (app): java.lang.NoClassDefFoundError"),
        "{traced}"
    );
    assert!(!traced.contains('\x1b'));
}
