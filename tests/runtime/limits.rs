//! What the reference cannot judge ends a run as inconclusive, and says why.

use std::thread;

use crate::{brief, calling, case, run};

#[test]
fn budgets_end_a_run() {
    for (code, why) in [
        ("a: goto a", "more than 200000 instructions"),
        (
            "a: aconst_null, athrow, b: nop, catch any from a to b goto c, c: pop, goto a",
            "more than 200000 instructions",
        ),
        ("invokestatic p/A.f()V", "more than 200 nested calls"),
        ("ldc int 2147483647, newarray long", "more than 1048576 heap slots"),
        ("sipush 5000, dup, multianewarray [[I 2", "more than 1048576 heap slots"),
    ] {
        assert_eq!(brief(&run(&calling(code))), format!("inconclusive: {why}"), "{code}");
    }
}

#[test]
fn a_step_for_a_malformed_name_is_not_judged() {
    for (name, step) in [("/a", "load"), ("a//b", "link"), ("a;b", "init"), ("[La;", "define")] {
        let trace = run(&case(&format!("class \"{name}\"\n{step} \"{name}\"")));
        assert!(brief(&trace).ends_with("a class that has no binary name"), "{}", brief(&trace));
    }
}

#[test]
fn large_frames_count_as_work() {
    let case = case(&format!(
        "class public super p/A version 49 {{
           method static f()V stack 65535 locals 0 {{ invokestatic p/A.f()V, {} return }}
         }}
         call p/A.f",
        "nop, ".repeat(33_000)
    ));
    assert_eq!(brief(&run(&case)), "inconclusive: more than 200000 instructions");
}

#[test]
fn long_texts_count_as_work_and_as_output() {
    let concat =
        "dup, invokevirtual java/lang/String.concat(Ljava/lang/String;)Ljava/lang/String;, ";
    let long = format!("ldc \"x\", {} astore_0", concat.repeat(20));
    let absent = "x".repeat(60_000);
    for (code, why) in [
        (
            format!("{long}, a: aload_0, invokevirtual java/lang/String.hashCode()I, pop, goto a"),
            "200000 instructions",
        ),
        (
            format!("{long}, a: aload_0, LOG(Ljava/lang/Object;)V, goto a"),
            "16777216 bytes of recorded text",
        ),
        (
            format!(
                "a: getstatic p/A.{absent}:I, b: return, catch any from a to b goto c, \
                 c: pop, iconst_0, LOG(I)V, goto a"
            ),
            "16777216 bytes of recorded text",
        ),
    ] {
        assert_eq!(brief(&run(&calling(&code))), format!("inconclusive: more than {why}"));
    }
}

#[test]
fn a_deep_hierarchy_is_refused_from_either_end() {
    let chain = (1..10_000).map(|n| format!("class public p/C{n} extends p/C{}\n", n - 1));
    let classes = format!("class public p/C0\n{}", chain.collect::<String>());
    let from_the_top: String = (0..10_000).map(|n| format!("load p/C{n}\n")).collect();
    for (steps, why) in [
        ("load p/C9999", "nested requests to load or link"),
        (&from_the_top, "levels of supertypes"),
    ] {
        let end = run(&case(&format!("{classes}{steps}"))).end;
        assert_eq!(end.to_string(), format!("inconclusive: more than 200 {why}"));
    }
}

#[test]
fn the_deepest_loading_fits_under_the_deepest_calls() {
    let chain = (0..300).map(|n| format!("class public p/C{n} extends p/C{}\n", n + 1));
    for steps in ["call p/A.f", "threads p/A.f p/A.f"] {
        let case = case(&format!(
            "{}class public super p/A version 49 {{
           method static f()V stack 1 locals 0 {{ sipush 195, invokestatic p/A.g(I)V, return }}
           method static g(I)V stack 1 locals 1 {{
             iload_0, ifeq deep, iinc 0 -1, iload_0, invokestatic p/A.g(I)V, return
             deep: ldc class p/C0, return
           }}
         }}
         {steps}",
            chain.clone().collect::<String>()
        ));
        let small = thread::Builder::new().stack_size(256 << 10);
        let said = small.spawn(move || brief(&run(&case))).unwrap().join().unwrap();
        assert_eq!(said, "inconclusive: more than 200 nested requests to load or link");
    }
}

#[test]
fn only_what_the_platform_certainly_lacks_is_missing() {
    let on_exception = |member| format!("aconst_null, invokevirtual java/lang/Exception.{member}");
    for (code, expected) in [
        ("ldc class java/util/List", "inconclusive: unsupported: java/util/List"),
        ("ldc class java/absent/A", "throws NoClassDefFoundError; finished"),
        (
            "ldc \"\", invokevirtual java/lang/String.trim()Ljava/lang/String;",
            "inconclusive: unsupported: java/lang/String.trim()Ljava/lang/String;",
        ),
        (
            &on_exception("printStackTrace()V"),
            "inconclusive: unsupported: java/lang/Exception.printStackTrace()V",
        ),
        (&on_exception("absent()V"), "throws NoSuchMethodError; finished"),
        (
            "ldc class p/A, invokevirtual java/lang/Object.hashCode()I",
            "inconclusive: unsupported: java/lang/Object.hashCode()I",
        ),
    ] {
        assert_eq!(brief(&run(&calling(code))), expected, "{code}");
    }
}
