//! What the reference cannot judge ends a run as inconclusive, and says why.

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
fn the_deepest_loading_fits_under_the_deepest_calls() {
    let chain = (0..300).map(|n| format!("class public p/C{n} extends p/C{}\n", n + 1));
    let case = case(&format!(
        "{}class public super p/A version 49 {{
           method static f()V stack 1 locals 0 {{ sipush 195, invokestatic p/A.g(I)V, return }}
           method static g(I)V stack 1 locals 1 {{
             iload_0, ifeq deep, iinc 0 -1, iload_0, invokestatic p/A.g(I)V, return
             deep: ldc class p/C0, return
           }}
         }}
         threads p/A.f p/A.f",
        chain.collect::<String>()
    ));
    assert_eq!(brief(&run(&case)), "inconclusive: more than 200 nested requests to load or link");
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
