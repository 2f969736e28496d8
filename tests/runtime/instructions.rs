//! The edges of chapter 6.

use crate::{brief, calling, run};

#[track_caller]
fn gives(code: &str, expected: &str) {
    assert_eq!(brief(&run(&calling(code))), format!("{expected}; finished"), "{code}");
}

#[test]
fn arithmetic_is_exact() {
    for (code, result, expected) in [
        ("ldc int -2147483648, iconst_m1, idiv", 'I', "-2147483648"),
        ("ldc int -2147483648, iconst_m1, irem", 'I', "0"),
        ("bipush -7, iconst_2, irem", 'I', "-1"),
        ("iconst_1, bipush 33, ishl", 'I', "2"),
        ("iconst_m1, iconst_m1, iushr", 'I', "1"),
        ("lconst_1, bipush 97, lshl", 'J', "8589934592L"),
        ("ldc float NaN, f2i", 'I', "0"),
        ("ldc2_w double 1e30, d2l", 'J', "9223372036854775807L"),
        ("ldc2_w double -5.5, ldc2_w double 2.0, drem", 'D', "-1.5d"),
        ("fconst_0, fneg", 'F', "-0.0f"),
        ("ldc float NaN, fconst_0, fcmpl", 'I', "-1"),
        ("ldc float NaN, fconst_0, fcmpg", 'I', "1"),
        ("dconst_0, dneg, dconst_0, dcmpl", 'I', "0"),
        ("iconst_m1, i2c", 'I', "65535"),
        ("sipush 385, i2b", 'I', "-127"),
        (
            "iconst_1, newarray boolean, dup, iconst_0, iconst_2, bastore, iconst_0, baload",
            'I',
            "0",
        ),
    ] {
        gives(&format!("{code}, LOG({result})V"), &format!("{expected}, ok"));
    }
}

#[test]
fn stack_instructions_move_entries() {
    for (op, top_first) in [
        ("swap", "3 4 2 1"),
        ("dup_x1", "4 3 4 2 1"),
        ("dup_x2", "4 3 2 4 1"),
        ("dup2", "4 3 4 3 2 1"),
        ("dup2_x1", "4 3 2 4 3 1"),
        ("dup2_x2", "4 3 2 1 4 3"),
    ] {
        let logs = vec!["LOG(I)V"; top_first.split(' ').count()].join(", ");
        let code = format!("iconst_1, iconst_2, iconst_3, iconst_4, {op}, {logs}");
        gives(&code, &format!("{}, ok", top_first.replace(' ', ", ")));
    }
}

#[test]
fn a_subroutine_returns_to_each_caller() {
    let code = "jsr s, iconst_2, LOG(I)V, jsr_w s, return, s: astore_0, iconst_1, LOG(I)V, ret 0";
    gives(code, "1, 2, 1, ok");
}

#[test]
fn the_first_handler_that_matches_wins() {
    let code = "a: iconst_1, iconst_0, idiv, b: return
        x: iconst_1, LOG(I)V, return
        y: iconst_2, LOG(I)V, return
        z: iconst_3, LOG(I)V
        catch java/lang/Error from a to b goto x
        catch java/lang/Exception from a to b goto y
        catch java/lang/ArithmeticException from a to b goto z";
    gives(code, "2, ok");
}

#[test]
fn run_time_exceptions_have_their_classes() {
    for (code, class) in [
        ("aconst_null, athrow", "NullPointerException"),
        ("iconst_0, iconst_m1, multianewarray [[I 2", "NegativeArraySizeException"),
        ("iconst_1, newarray int, iconst_m1, iaload", "ArrayIndexOutOfBoundsException"),
        ("iconst_1, anewarray p/A, iconst_0, ldc \"x\", aastore", "ArrayStoreException"),
        ("iconst_0, newarray int, checkcast [Ljava/lang/Object;", "ClassCastException"),
        ("ldc \"x\", monitorexit", "IllegalMonitorStateException"),
    ] {
        gives(code, &format!("throws {class}"));
    }
}
