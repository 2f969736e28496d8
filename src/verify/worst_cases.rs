//! Legal classes that are as hard to verify as the format allows get a verdict, and those past a
//! limit get a refusal that names it.

use super::*;
use crate::classfile::text;
use crate::rules::{Arbiter, Dialect, Rule};

/// Waives every other class.
struct Alone;

impl Environment for Alone {
    fn load(&mut self, _: &[u8]) -> Result<Option<Arc<Definition>>, Fault> {
        Ok(None)
    }
}

/// The first fault of a class whose one method takes an int, and has every local there can be.
fn fault(version: u16, code: &str) -> Option<Fault> {
    let class = format!(
        "class A version {version} {{ method static f(I)V stack 2 locals 65535 {{ {code} }} }}"
    );
    let bytes = text::parse(&class).unwrap().to_bytes().unwrap();
    let arbiter = Arbiter::new(Dialect::default());
    let parsed = Parsed::new(bytes, None, &arbiter).unwrap();
    let derived = parsed.derive(Origin::default(), &arbiter, &mut Alone).unwrap();
    Verifier::default().verify(&derived, &arbiter, &mut Alone).pop()
}

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn all_locals_declared() -> String {
    format!("iconst_0, istore 65533, frame full int {} int, nop\n", "top ".repeat(65532))
}

#[test]
fn thousands_of_frames_over_every_local() {
    let branches = repeated(4000, |n| match n % 3 {
        0 => format!("iload_0, ifeq b{n}, b{n}: frame same"),
        1 => format!("iload_0, ifeq b{n}, b{n}: frame chop 1"),
        _ => format!("iconst_0, istore 65533, iload_0, ifeq b{n}, b{n}: frame append int"),
    });
    assert_eq!(fault(52, &format!("{}{branches} return", all_locals_declared())), None);
}

#[test]
fn thousands_of_joins_over_high_locals() {
    let branches = repeated(4000, |n| {
        let store = ["iconst_0, istore 65534", "lconst_0, lstore 65533"][n % 2];
        format!("{store}, iload_0, ifeq b{n}, b{n}:")
    });
    assert_eq!(fault(49, &format!("{branches} lload 65533, return")), None);

    let fault = fault(49, &format!("{branches} iload 65534, return")).unwrap();
    assert_eq!(fault.rule, Rule::CODE_LOCAL_TYPE);
    assert_eq!(fault.mismatch.as_ref().unwrap().rows[0].slot, "local 65534");
}

#[test]
fn thousands_of_handlers_over_thousands_of_stores() {
    let stores = repeated(2000, |n| format!("s{n}: iconst_0, istore_1, fconst_0, fstore_1"));
    let handlers = repeated(2000, |n| format!("catch any from s{n} to end goto end"));
    for version in [49, 52] {
        let code = format!(
            "{stores} return, end: frame same stack java/lang/Throwable, athrow\n{handlers}"
        );
        assert_eq!(fault(version, &code), None);
    }
}

#[test]
fn subroutines_nested_hundreds_deep() {
    let nested = repeated(400, |n| format!("s{n}: astore {0}, jsr s{0}, jsr s{0}, ret {0}", n + 1));
    assert_eq!(fault(49, &format!("jsr s0, return\n{nested} s400: astore 401, ret 401")), None);
}

/// Code whose frames give the last local another type each time.
fn retyping(times: usize) -> String {
    repeated(times, |n| {
        let (store, kind) = [("fconst_0, fstore", "float"), ("aconst_null, astore", "null")][n % 2];
        format!("frame chop 1, {store} 65533, frame append {kind}, nop")
    })
}

#[test]
fn thousands_of_frames_that_differ_in_the_last_local() {
    let code = all_locals_declared() + &retyping(4000);
    assert_eq!(fault(52, &format!("{code} aload 65533, iload_0, return")), None);
    let fault = fault(52, &format!("{code} frame chop 2, iload_0, aload 65533, return")).unwrap();
    assert_eq!(fault.mismatch.as_ref().unwrap().rows[0].slot, "local 65533");
}

#[test]
fn frames_that_share_nothing_are_refused() {
    // A first change far down, so that each later one is to the second of a frame's two ranges.
    let base = format!("frame full int {}, nop, frame chop 1, nop", "top ".repeat(300));
    let growth = repeated(10_000, |_| "frame append null top top, nop".into());
    let frames = repeated(1200, |n| {
        format!("frame chop 1, nop, frame append {}, nop", ["float", "null"][n % 2])
    });
    let fault = fault(52, &format!("{base}\n{growth}{frames} return")).unwrap();
    assert!(fault.is_refusal() && fault.message.contains("limit of 32 Mi types"), "{fault}");
}

#[test]
fn too_much_work_is_refused() {
    let stores = repeated(4000, |_| "iconst_0, istore_1, fconst_0, fstore_1".into());
    let handlers = repeated(40_000, |_| "catch any from start to end goto end".into());
    let code = format!(
        "start: {stores} return, end: frame same stack java/lang/Throwable, athrow\n{handlers}"
    );
    let fault = fault(52, &code).unwrap();
    assert!(fault.is_refusal() && fault.message.contains("limit of 500 million steps"), "{fault}");
}
