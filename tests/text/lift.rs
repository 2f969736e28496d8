//! From bytes to text.

use classcheck::internal::classfile::ClassFile;
use classcheck::internal::classfile::text::{Excerpts, Mode, lift, print};

use super::{ORDINARY, assemble};

fn readable(text: &str) -> String {
    print(&lift(&assemble(text), Mode::Readable))
}

#[test]
fn an_ordinary_class_comes_back_as_it_was_written() {
    assert_eq!(readable(ORDINARY), ORDINARY);
}

#[test]
fn only_unused_constants_that_may_be_invalid_are_listed() {
    let listed = readable(r#"class A { pool { "a", B, long 1, "\xff", "B;", class "B;" } }"#);
    assert_eq!(listed, "class A version 52 {\n  pool tail { \"\\xff\", B; }\n}\n");
}

#[test]
fn the_pool_stays_in_order_where_something_may_depend_on_it() {
    for body in [
        "attribute Unknown bytes 0001",
        "attribute SourceFile #99",
        "attribute SourceFile \"a\" 1",
        "method f()V stack 0 locals 0 { bytes ff0001 }",
        "pool { \"a\", \"a\" }, field #2 I",
        "pool { entry 7 { #1 } }",
    ] {
        let text = format!("class A {{ pool tail {{ int 7 }}, {body} }}");
        assert_eq!(assemble(&readable(&text)), assemble(&text), "{text}");
    }
}

#[test]
fn damage_to_the_outer_structure_leaves_the_rest_readable() {
    for damage in ["magic 0x00000001", "trailing 0102", "cut 3", "pool skew +9", "pool skew -7"] {
        let text = readable(&format!("class A {{ field x:I, {damage} }}"));
        assert!(text.contains("field x:I") && text.contains(damage), "{text}");
    }
}

#[test]
fn a_long_name_is_not_spelled_without_end() {
    let name = "a".repeat(60_000);
    let code = "new #1 * 20000";
    let bytes = assemble(&format!(
        "class A {{ pool {{ {name} }}, method f()V stack 0 locals 0 {{ {code} }} }}"
    ));
    let text = print(&lift(&bytes, Mode::Exact));
    assert!(text.len() < 40 << 20);
    assert!(assemble(&text) == bytes);
}

#[test]
fn an_excerpt_shows_malformed_code() {
    let bytes = assemble(
        "class A { method f()V stack 0 locals 0 { a: nop, nop, new B, goto a+3, bytes ff01 } }",
    );
    let file = ClassFile::read(&bytes).unwrap();
    let code = file.code(&file.methods[0]).unwrap().code;
    let shown = |offset| -> Vec<String> {
        let lines = Excerpts::new(&file).around(code, offset, 1, 1);
        lines.iter().map(|line| format!("{}: {}", line.offset, line.text)).collect()
    };
    assert_eq!(shown(3), ["1: nop", "2: new B", "5: goto L2+1"]);
    assert_eq!(shown(999), ["5: goto L2+1", "8: bytes ff01"]);
}
