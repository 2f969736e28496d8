//! Parsing and printing classes.

use classcheck::Text;
use classcheck::internal::classfile::text::{parse, print};
use classcheck::internal::classfile::{
    Attribute, Class, Code, Const, Insn, Item, Member, Op, Source, Tag, flags,
};

use super::{MALFORMED, ORDINARY, assemble};

#[test]
fn a_text_means_the_model_that_it_looks_like() {
    let call = Insn::Const(Op::Invokestatic, Const::member(Tag::Methodref, "B", "g", "(I)V"));
    let code = Code::new(1, 2, vec![Insn::local(Op::Iload, 1), call]);
    let mut class = Class::new(52, flags::PUBLIC, "A");
    class.methods.push(Member::new(flags::STATIC, "f", "()V").with_code(code));
    let text =
        "class public A { method static f()V stack 1 locals 2 { iload 1, invokestatic B.g(I)V } }";
    assert_eq!(parse(text), Ok(class.into()));
}

#[test]
fn every_spelling_prints_as_it_was_written() {
    for text in [ORDINARY, MALFORMED, "bytes cafe\n", "bytes {}\n"] {
        assert_eq!(print(&parse(text).unwrap()), text);
    }
}

#[test]
fn the_usual_variations_change_nothing() {
    let varied = ORDINARY
        .replace("  ", "\t")
        .replace('\n', " // a comment\r\n\r\n")
        .replace("getstatic", "GetStatic")
        .replace("class public", "CLASS PUBLIC")
        .replace("L26", "allocation");
    assert_eq!(assemble(&format!("\u{feff}{varied}")), assemble(ORDINARY));
}

#[test]
fn any_name_survives_in_any_place() {
    const PIECES: &[&[u8]] = &[
        b"a",
        b"A",
        b"1",
        b"L1",
        b"-",
        b"+",
        b"/",
        b".",
        b":",
        b"(",
        b")V",
        b"[",
        b";",
        b" ",
        b"\"",
        b"\\",
        b"#",
        b"@",
        b"*",
        b",",
        b"{",
        b"'",
        b"\n",
        b"\xff",
        b"\xc3\xa9",
        b"\xc1\x81",
        b"int",
        b"stack",
        b"NONE",
        b"utf8",
        b"version",
        b"any",
        b"skew",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut name = || {
        let pieces: Vec<_> =
            (0..rng.usize(..4)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
        Text::from(pieces.concat())
    };
    for _ in 0..2000 {
        let constants = [
            Const::class(name()),
            Const::string(name()),
            Const::MethodType(name()),
            Const::NameAndType((name(), name()).into()),
            Const::member(Tag::Fieldref, name(), name(), name()),
            Const::member(Tag::Methodref, name(), name(), name()),
        ];
        let insns = constants.iter().map(|it| Insn::Const(Op::Ldc, it.clone())).collect();
        let mut class = Class::new(52, 0, name());
        class.methods.push(Member::new(0, name(), name()).with_code(Code::new(0, 0, insns)));
        class.fields.extend(constants.iter().map(|it| {
            let items = vec![Item::Const(it.clone()); 2];
            let attributes = vec![Attribute { name: it.clone(), items, skew: 0 }];
            Member { flags: 0, name: it.clone(), descriptor: it.clone(), attributes }
        }));
        class.interfaces = constants.to_vec();
        class.pool = constants.to_vec();
        let source = Source::from(class);
        let text = print(&source);
        assert_eq!(parse(&text), Ok(source), "{text}");
    }
}

#[test]
fn an_error_says_where_and_what() {
    for (code, error) in [
        ("iadd2", "column 1: expected an instruction, found `iadd2`"),
        ("bipush 200", "column 8: expected a number from -128 to 127, found `200`"),
        ("iload", "column 6: expected a number from 0 to 65535, found the end of the line"),
        ("nop nop", "column 5: expected the end of the line, found `nop`"),
        ("goto end", "column 6: this method has no label `end`"),
        ("a: a: nop", "column 4: the label `a` is placed twice"),
        ("wide nop", "column 1: nop cannot be wide"),
        ("ldc \"é", "column 5: this string has no closing quote on its line"),
        ("ldc \"é\\q\"", r#"column 7: expected one of the escapes \\ \" \n \t \xXX \uXXXX"#),
        ("a: tableswitch { 0: a, 2: a }", "column 24: expected `1:`, found `2:`"),
        ("\u{1b}[2J", "column 1: expected an instruction, found `\\u001b[2J`"),
        ("nop * 4000000000", "column 5: repetitions are limited to 4194304 bytes of text"),
        (
            "bytes { 00 * 9000 } * 9000",
            "column 21: repetitions are limited to 4194304 bytes of text",
        ),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            let text = format!("class A {{ method f()V stack 0 locals 0 {{{end}{code}{end}}} }}");
            assert_eq!(parse(&text).unwrap_err().to_string(), format!("line 2, {error}"));
        }
    }
}

#[test]
fn nesting_is_limited() {
    for opening in ["{", "methodhandle 1 ", "entry 1 {", "code stack 0 locals 0 {"] {
        let error = parse(&format!("class A {{ attribute B {}", opening.repeat(100_000)));
        assert_eq!(error.unwrap_err().message, "nesting is limited to 200 levels");
    }
}

#[test]
fn copies_of_the_frames_are_limited() {
    let written = |copies| {
        let code = format!("frame same, nop, attribute B {}", "frames ".repeat(copies));
        let class = parse(&format!("class A {{ method f()V stack 0 locals 0 {{ {code} }} }}"));
        class.unwrap().to_bytes().map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(written(16), Ok(()));
    assert_eq!(written(17), Err("`frames` is limited to 16 uses in one method".into()));
}

#[test]
fn the_printer_keeps_within_the_limit_on_repetition() {
    let code = Code::new(0, 0, vec![Insn::Op(Op::Monitorenter); 65535]);
    let mut class = Class::new(52, 0, "A");
    class.methods = vec![Member::new(0, "f", "()V").with_code(code); 6];
    let source = Source::from(class);
    assert!(parse(&print(&source)) == Ok(source));
}
