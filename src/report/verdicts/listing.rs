//! Shows a place in a class file: the method, its source line, and the instructions around it.

use std::fmt::Write;
use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Snippet};

use crate::classfile::text::{Excerpts, Line};
use crate::classfile::{ClassFile, Code, Cursor, Escaped, Instruction, Member, Text};

const LINES_BEFORE: usize = 4;
const LINES_AFTER: usize = 2;

/// A class file, prepared once, since each of its methods may have a fault to show.
pub(super) struct Listings {
    file: ClassFile<'static>,
    excerpts: Excerpts,
}

impl Listings {
    pub fn new(mut file: ClassFile<'static>) -> Listings {
        let mut methods = std::mem::take(&mut file.methods);
        methods.sort_by_key(|method| signature(&file, method));
        file.methods = methods;
        Listings { excerpts: Excerpts::new(&file), file }
    }

    pub fn of(&mut self, (name, descriptor): &(Text, Text)) -> Option<Listing<'_>> {
        let Listings { file, excerpts } = self;
        let wanted = [Some(&name[..]), Some(&descriptor[..])];
        let at = file.methods.partition_point(|method| signature(file, method) < wanted);
        let method = file.methods.get(at).filter(|method| signature(file, method) == wanted)?;
        Some(Listing { file, excerpts, code: file.code(method)? })
    }
}

fn signature<'a>(file: &'a ClassFile<'_>, method: &Member) -> [Option<&'a [u8]>; 2] {
    [file.utf8(method.name), file.utf8(method.descriptor)]
}

/// The code of one method.
pub(super) struct Listing<'a> {
    file: &'a ClassFile<'a>,
    excerpts: &'a mut Excerpts,
    code: Code<'a>,
}

/// An offset to point at.
pub(super) struct Mark {
    pub offset: u32,
    pub kind: AnnotationKind,
    pub label: String,
}

impl Listing<'_> {
    /// Such as `A.java:12`, as far as the class tells (4.7.10, 4.7.12).
    pub fn source_line(&self, offset: u32) -> Option<String> {
        let file = self.file;
        let source = file.find(file.attributes(), "SourceFile");
        let source = source.and_then(|mut source| file.utf8(source.u2().ok()?)).map(Escaped);
        let tables =
            self.code.attributes.filter(|it| file.utf8(it.name) == Some(b"LineNumberTable"));
        let rows = tables.filter_map(|table| Cursor::new(table.info).rows().ok()).flatten();
        match (source, rows.filter(|&[start, _]| u32::from(start) <= offset).max()) {
            (Some(source), Some([_, line])) => Some(format!("{source}:{line}")),
            (None, Some([_, line])) => Some(format!("line {line}")),
            (source, None) => source.map(|source| source.to_string()),
        }
    }

    /// The instructions around the marks, under a heading.
    pub fn snippet(
        &mut self,
        heading: &str,
        marks: Vec<Mark>,
    ) -> Snippet<'static, Annotation<'static>> {
        let around = |mark: &Mark| {
            let (before, after) = match mark.kind {
                AnnotationKind::Primary => (LINES_BEFORE, LINES_AFTER),
                _ => (0, 0),
            };
            self.excerpts.around(self.code.code, mark.offset, before, after)
        };
        let mut excerpts: Vec<Vec<Line>> = marks.iter().map(around).collect();
        excerpts.sort_by_key(|lines| lines.first().map(|line| line.offset));

        let mut text = format!("{heading}\n");
        let mut spans: Vec<(u32, Range<usize>)> = Vec::new();
        for lines in &excerpts {
            let last = spans.last().map(|&(offset, _)| offset);
            let first = lines.first().map(|line| line.offset);
            if last.zip(first).is_some_and(|(last, first)| self.next(last) < first) {
                text.push_str("       ...\n");
            }
            for line in lines.iter().filter(|line| Some(line.offset) > last) {
                let _ = writeln!(text, "{:5}: {}", line.offset, line.text);
                spans.push((line.offset, text.len() - 1 - line.text.len()..text.len() - 1));
            }
        }
        let annotations = marks.into_iter().filter_map(|Mark { offset, kind, label }| {
            let (_, span) = spans.iter().rfind(|(start, _)| *start <= offset)?;
            Some(kind.span(span.clone()).label(label))
        });
        Snippet::source(text).line_numbering(false).fold(false).annotations(annotations)
    }

    fn next(&self, offset: u32) -> u32 {
        let instruction = Instruction::decode(self.code.code, offset);
        instruction.map_or(u32::MAX, |instruction| instruction.next)
    }
}
