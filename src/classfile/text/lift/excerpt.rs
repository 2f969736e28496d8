//! Spells a few instructions, for a diagnostic.

use super::code::instruction;
use super::{Places, Pool};
use crate::classfile::text::Printer;
use crate::classfile::{ClassFile, Instructions};

const MAX_LENGTH: usize = 240;

/// One instruction of an excerpt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Where it starts.
    pub offset: u32,
    /// Its text form, on one line and cut short if it is very long. `L12` is offset 12.
    pub text: String,
}

/// Takes excerpts from the code of one class, whose pool it reads only once.
pub struct Excerpts(Pool);

impl Excerpts {
    /// Reads the pool.
    pub fn new(file: &ClassFile<'_>) -> Excerpts {
        Excerpts(Pool::new(file))
    }

    /// The instruction in which `offset` lies, with up to `before` and `after` others around it.
    /// The code may be malformed, and an offset past its end gives its last instructions.
    pub fn around(&mut self, code: &[u8], offset: u32, before: usize, after: usize) -> Vec<Line> {
        let mut places = Places::new(code);
        let starts: Vec<_> = places.starts().collect();
        let at = starts.partition_point(|&start| start <= offset).saturating_sub(1);
        let around = Instructions::new(code).zip(starts).take(at + after + 1);
        let lines = around.skip(at.saturating_sub(before)).map(|(decoded, offset)| {
            let insn = instruction(decoded, code, &mut self.0, &mut places);
            let text = Printer::fragment(|printer| printer.instruction(&insn));
            let mut text = text.lines().map(str::trim_start).collect::<Vec<_>>().join(" ");
            if text.len() > MAX_LENGTH {
                text.replace_range(text.floor_char_boundary(MAX_LENGTH).., "...");
            }
            Line { offset, text }
        });
        lines.collect()
    }
}
