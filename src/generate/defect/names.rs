//! Malformed names and descriptors, each kind with its legal neighbours (JVMS 4.2, 4.3).

use super::Job;
use crate::classfile::Text;
use crate::generate::plan::Era;

#[rustfmt::skip]
const BAD_CLASS_NAMES: &[&str] = &[
    "a.b", "", "a;b", "a[b", "a//b", "/a", "a/", "/", "La;", "a;", ".a", "a.", "a[]",
    "[", "[V", "[X", "[II", "[La", "[L;", "[La.b;", "[La;;", "[La//b;", "[La[b;", "[a",
];
const CLASS_NAMES: &[&str] = &["a/b", "a", "I", "V", "La", "[I", "[La;", "[[La/b;", "[LL;"];

#[rustfmt::skip]
const BAD_FIELD_DESCRIPTORS: &[&str] = &[
    "V", "", "X", "i", "L", "L;", "La", "La.b;", "La[b;", "La//b;", "L/a;", "La/;", "L[I;", "[",
    "[V", "II", "La;I", "La;;", "TT;", "La<TT;>;", "I ", "a",
];
const FIELD_DESCRIPTORS: &[&str] = &["I", "Z", "La;", "La/b;", "LV;", "LL;", "[I", "[[La;"];

#[rustfmt::skip]
const BAD_METHOD_DESCRIPTORS: &[&str] = &[
    "(V)V", "(", "()", "(I", "(I)", "()VV", "()II", "()X", "()[", "()[V", "()La", "()L;", "()La.b;",
    "(X)V", "([)V", "([V)V", "(La)V", "(L;)V", "(La.b;)V", "(La//b;)V", "(La[b;)V", "(())V",
    "()V;", "(I,I)V", "(TT;)V",
];
const METHOD_DESCRIPTORS: &[&str] = &["(I)V", "()I", "()[I", "(La;)La/b;", "([[JZ)V", "(LV;)V"];

impl Job<'_, '_> {
    fn either_text(&mut self, bad: &[&'static str], good: &[&'static str]) -> Text {
        Text::literal(self.either(bad, good))
    }

    /// A name with one character of `barred` in it, or an empty one; and for the twin, the name
    /// with a legal character in its place.
    fn name_without(&mut self, era: Era, barred: &[&'static str]) -> Text {
        // HotSpot allows only Java identifiers before version 49.
        let legal: &[_] = if era.oldest < 49 { &["$"] } else { &["-", ":", "]", "\\", "=", "("] };
        let middle = self.either(barred, legal);
        let (before, after) = self.pick(&[("a", "b"), ("", "b"), ("a", ""), ("", "")]);
        match self.choices.chance(1, 8) && self.is_defect() {
            true => Text::default(),
            false => Text::concat(&[before, middle, after].map(str::as_bytes)),
        }
    }

    /// The name of a field, local variable or record component.
    pub(super) fn unqualified_name(&mut self, era: Era) -> Text {
        self.name_without(era, &[".", ";", "[", "/"])
    }

    pub(super) fn method_name(&mut self, era: Era) -> Text {
        match self.choices.chance(1, 4) {
            false => self.name_without(era, &[".", ";", "[", "/", "<", ">"]),
            true => self.either_text(&["<x>", "<init", "<Init>", "<init>x", "<clinit"], &["init"]),
        }
    }

    pub(super) fn class_name(&mut self) -> Text {
        self.either_text(BAD_CLASS_NAMES, CLASS_NAMES)
    }

    pub(super) fn field_descriptor(&mut self) -> Text {
        self.either_text(BAD_FIELD_DESCRIPTORS, FIELD_DESCRIPTORS)
    }

    /// A bad one starts as a method descriptor does.
    pub(super) fn method_descriptor(&mut self) -> Text {
        self.either_text(BAD_METHOD_DESCRIPTORS, METHOD_DESCRIPTORS)
    }

    /// The descriptor in a declaration, where one of the other sort is bad too.
    pub(super) fn declared_descriptor(&mut self, of_method: bool) -> Text {
        match (self.choices.chance(1, 6), of_method) {
            (false, false) => self.field_descriptor(),
            (false, true) => self.method_descriptor(),
            (true, false) => self.either_text(&["()V", "()I"], &["I"]),
            (true, true) => self.either_text(&["I", "V", "", ")V", "I)V"], &["()V"]),
        }
    }

    /// An array descriptor with one dimension too many, or with as many as it may have.
    pub(super) fn deep_array(&mut self) -> Text {
        let dimensions = self.either(&[256, 256, 257, 512], &[255]);
        Text::concat(&[&[b'['; 512][..dimensions], self.pick(&["I", "La;", "J"]).as_bytes()])
    }
}
