//! The printer. This file lays out words, lines and blocks; the grammar is beside it.

mod class;
mod code;
mod constant;

use std::fmt::{self, Display, Write};

use super::words::MAX_REPEATED;

/// The width within which a block goes on one line.
const WIDTH: usize = 100;

/// Builds a text.
#[derive(Default)]
pub(crate) struct Printer {
    out: String,
    indent: usize,
    /// Whether the next word needs a space before it.
    spaced: bool,
    /// How many bytes of text the repetitions stand for.
    repeated: usize,
}

impl Printer {
    /// The text, with its last line ended.
    pub fn finish(self) -> String {
        self.out + "\n"
    }

    /// The text of one statement.
    pub fn fragment(print: impl FnOnce(&mut Printer)) -> String {
        let mut printer = Printer::default();
        print(&mut printer);
        printer.out
    }

    /// Adds to the last word.
    pub fn glue(&mut self, text: impl Display) -> &mut Self {
        // Writing to a string cannot fail.
        let _ = write!(self.out, "{text}");
        self.spaced = true;
        self
    }

    pub fn word(&mut self, word: impl Display) -> &mut Self {
        if self.spaced {
            self.out.push(' ');
        }
        self.glue(word)
    }

    pub fn word_if(&mut self, condition: bool, word: impl Display) -> &mut Self {
        if condition { self.word(word) } else { self }
    }

    pub fn words(&mut self, words: impl IntoIterator<Item: Display>) -> &mut Self {
        words.into_iter().fold(self, Self::word)
    }

    /// Starts a line.
    pub fn line(&mut self) -> &mut Self {
        self.out.push('\n');
        self.pad(self.indent)
    }

    fn pad(&mut self, width: usize) -> &mut Self {
        self.out.extend(std::iter::repeat_n(' ', width));
        self.spaced = false;
        self
    }

    /// Puts braces around the lines that `statements` prints.
    fn block(&mut self, statements: impl FnOnce(&mut Self)) {
        self.word('{');
        let start = self.out.len();
        self.indent += 2;
        statements(self);
        self.indent -= 2;
        if self.out.len() > start {
            self.line();
        }
        self.glue('}');
    }

    /// A block that goes on one line if it fits there.
    pub fn short_block(&mut self, statements: impl FnOnce(&mut Self)) {
        let start = self.out.len();
        self.block(statements);
        let line = self.out[..start].bytes().rev().take(WIDTH).take_while(|&byte| byte != b'\n');
        let room = WIDTH - line.count();
        let block = &self.out[start..];
        // The first and the last line have the braces.
        let inner = || block.lines().skip(1).map(str::trim_start).filter(|&line| line != "}");
        let mut length = " { }".len() - ",".len();
        let fits = inner().all(|line| {
            length += line.len() + ", ".len();
            length <= room && !line.ends_with('{')
        });
        if fits && inner().next().is_some() {
            let joined = inner().collect::<Vec<_>>().join(", ");
            self.out.truncate(start);
            self.word('{').word(joined).word('}');
        }
    }

    fn skew(&mut self, skew: i32) -> &mut Self {
        self.word_if(skew != 0, format_args!("skew {skew:+}"))
    }

    /// Prints the first of `count` equal elements, with `* count` if that is worth it and within
    /// the parser's limit. Gives the number of elements that it has dealt with.
    fn counted(&mut self, count: usize, element: impl FnOnce(&mut Self)) -> usize {
        let before = self.out.len() + self.repeated;
        element(self);
        let repeated = self.repeated + (self.out.len() + self.repeated - before) * count;
        if count < 4 || repeated > MAX_REPEATED {
            return 1;
        }
        self.repeated = repeated;
        self.word('*').word(count);
        count
    }

    /// Prints each element of a list, with runs of equal ones counted. `before` starts a line.
    fn runs<T: PartialEq>(
        &mut self,
        list: &[T],
        mut before: impl FnMut(&mut Self, usize),
        element: impl Fn(&mut Self, &T),
    ) {
        let mut at = 0;
        for run in list.chunk_by(T::eq) {
            let end = at + run.len();
            while at < end {
                before(self, at);
                at += self.counted(end - at, |printer| element(printer, &run[0]));
            }
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        const LINE: usize = 32;
        if (1..=LINE).contains(&bytes.len()) {
            self.word(Hex(bytes));
            return;
        }
        let lines: Vec<_> = bytes.chunks(LINE).collect();
        self.block(|printer| {
            printer.runs(
                &lines,
                |printer, _| _ = printer.line(),
                |printer, line| _ = printer.word(Hex(line)),
            );
        });
    }
}

struct Hex<'a>(&'a [u8]);

impl Display for Hex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
