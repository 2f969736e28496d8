//! A recursive-descent parser. This file has its tokens and blocks; the grammar is beside it.

mod class;
mod code;
mod constant;

use std::fmt::Display;

use code::Labels;

use super::words::{MAX_DEPTH, MAX_REPEATED, in_one_case};
use crate::classfile::Text;

/// Why a text is not a class or a case.
///
/// ```
/// let error = "classcheck 1\nlode A".parse::<classcheck::Case>().unwrap_err();
/// assert_eq!((error.line, error.column), (2, 1));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct SyntaxError {
    /// The line, counted from 1.
    pub line: usize,
    /// The character in that line, counted from 1.
    pub column: usize,
    /// What is wrong there. Whatever it quotes is escaped.
    pub message: String,
}

pub(crate) type Parsed<T = ()> = Result<T, SyntaxError>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    /// Anything up to a space or a mark, or one of the marks `{` and `@`.
    Word,
    /// Starts with a quote, and may lack the closing one.
    Quoted,
    /// The end of a line, or a comma.
    Separator,
    Close,
    End,
}

/// Reads a text one token at a time.
pub(crate) struct Parser<'a> {
    text: &'a str,
    token: Token,
    start: usize,
    end: usize,
    /// Where the last token that was taken ends.
    taken: usize,
    depth: usize,
    /// How many more bytes the text would have with its repetitions written out.
    repeated: usize,
    /// Those of the code that is being read.
    labels: Option<Labels<'a>>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Parser<'a> {
        let mut parser = Parser {
            text: text.strip_prefix('\u{feff}').unwrap_or(text),
            token: Token::End,
            start: 0,
            end: 0,
            taken: 0,
            depth: 0,
            repeated: 0,
            labels: None,
        };
        parser.advance();
        parser
    }

    pub fn advance(&mut self) {
        self.taken = self.end;
        let mut rest = self.text[self.end..].trim_start_matches([' ', '\t']);
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r');
        }
        let ends_word = |byte: u8| b" \t\r\n,{}@\"".contains(&byte);
        let (token, length) = match rest.as_bytes() {
            [] => (Token::End, 0),
            [b'\n' | b'\r' | b',', ..] => (Token::Separator, 1),
            [b'}', ..] => (Token::Close, 1),
            [b'{' | b'@', ..] => (Token::Word, 1),
            [b'\'', b' '..=b'~', b'\'', ..] => (Token::Word, 3),
            [b'"', ..] => (Token::Quoted, quoted_length(rest)),
            _ => (Token::Word, rest.bytes().position(ends_word).unwrap_or(rest.len())),
        };
        self.token = token;
        self.start = self.text.len() - rest.len();
        self.end = self.start + length;
    }

    /// Where the next token starts, for [`Self::error_at`].
    pub fn position(&self) -> usize {
        self.start
    }

    /// The next token if it is a word, and otherwise nothing.
    pub fn word(&self) -> &'a str {
        if self.token == Token::Word { &self.text[self.start..self.end] } else { "" }
    }

    pub fn error_at(&self, position: usize, message: impl Display) -> SyntaxError {
        let before = self.text[..position].replace("\r\n", "\n");
        let lines = before.split(['\n', '\r']);
        let (line, last) = lines.fold((0, ""), |(count, _), line| (count + 1, line));
        SyntaxError { line, column: last.chars().count() + 1, message: message.to_string() }
    }

    pub fn expected(&self, what: impl Display) -> SyntaxError {
        let found = match &self.text[self.start..self.end] {
            "" => "the end of the file".into(),
            "\n" | "\r" => "the end of the line".into(),
            token if self.token == Token::Quoted => {
                format!("\"{}\"", shown(token.trim_matches('"')))
            }
            token => format!("`{}`", shown(token)),
        };
        self.error_at(self.start, format_args!("expected {what}, found {found}"))
    }

    pub fn at(&self, keyword: &str) -> bool {
        self.word().eq_ignore_ascii_case(keyword) && in_one_case(self.word().as_bytes())
    }

    /// Takes the next token if it is this keyword.
    pub fn eat(&mut self, keyword: &str) -> bool {
        self.take(self.at(keyword).then_some(())).is_some()
    }

    pub fn expect(&mut self, keyword: &str) -> Parsed {
        if self.eat(keyword) { Ok(()) } else { Err(self.expected(format_args!("`{keyword}`"))) }
    }

    /// Takes the next token if it is one of a table's keywords.
    pub fn one_of<T: Clone>(&mut self, table: &[(&str, T)]) -> Option<T> {
        self.take(table.iter().find(|(word, _)| self.at(word)).map(|(_, value)| value.clone()))
    }

    /// Takes the next token if it has a meaning.
    fn take<T>(&mut self, meaning: Option<T>) -> Option<T> {
        meaning.inspect(|_| self.advance())
    }

    /// Takes the next token, which must have a meaning.
    pub fn require<T>(&mut self, meaning: Option<T>, what: impl Display) -> Parsed<T> {
        self.take(meaning).ok_or_else(|| self.expected(what))
    }

    /// Whether the statement goes on.
    pub fn more(&self) -> bool {
        matches!(self.token, Token::Word | Token::Quoted)
    }

    pub fn at_quoted(&self) -> bool {
        self.token == Token::Quoted
    }

    fn at_number(&self) -> bool {
        self.word().starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+')
    }

    pub fn number<N: Number>(&mut self) -> Parsed<N> {
        let (least, most) = N::RANGE;
        self.require(number(self.word()), format_args!("a number from {least} to {most}"))
    }

    /// `skew N`, if that follows.
    fn skew(&mut self) -> Parsed<i32> {
        if self.eat("skew") { self.number() } else { Ok(0) }
    }

    /// Takes the rest of the line as it stands.
    pub fn rest_of_line(&mut self) -> &'a str {
        let line = self.text[self.taken..].split(['\n', '\r']).next().unwrap_or_default();
        self.end = self.taken + line.len();
        self.advance();
        line.trim()
    }

    pub fn skip_separators(&mut self) {
        while self.token == Token::Separator {
            self.advance();
        }
    }

    pub fn finish(&self) -> Parsed {
        if self.token == Token::End { Ok(()) } else { Err(self.expected("the end of the file")) }
    }

    /// Reads statements up to a `}` or the end of the file.
    pub fn statements(&mut self, mut statement: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.skip_separators();
        while self.more() {
            statement(self)?;
            if self.more() {
                return Err(self.expected("the end of the line"));
            }
            self.skip_separators();
        }
        Ok(())
    }

    /// Reads statements in braces.
    pub fn block(&mut self, statement: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        let open = self.start;
        self.expect("{")?;
        self.nested(|parser| parser.statements(statement))?;
        let closed = self.take((self.token == Token::Close).then_some(()));
        closed.ok_or_else(|| self.error_at(open, "this `{` has no `}`"))
    }

    /// Reads a block whose statements each give a value.
    fn list<T>(&mut self, mut element: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut list = Vec::new();
        self.block(|parser| element(parser).map(|element| list.push(element)))?;
        Ok(list)
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            let message = format_args!("nesting is limited to {MAX_DEPTH} levels");
            return Err(self.error_at(self.start, message));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// Reads an element and the `* N` that may follow it.
    fn counted<T>(&mut self, element: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<(T, usize)> {
        let before = self.start + self.repeated;
        let element = element(self)?;
        let (position, size) = (self.start, self.taken + self.repeated - before);
        if !self.eat("*") {
            return Ok((element, 1));
        }
        let count = self.number::<u32>()? as usize;
        self.repeated = self.repeated.saturating_add(size.saturating_mul(count));
        if self.repeated > MAX_REPEATED {
            let message = format_args!("repetitions are limited to {MAX_REPEATED} bytes of text");
            return Err(self.error_at(position, message));
        }
        Ok((element, count))
    }

    /// Reads one word of hexadecimal digits, or a block of such words.
    fn bytes(&mut self) -> Parsed<Vec<u8>> {
        let word = |parser: &mut Self| {
            parser.require(hexadecimal(parser.word()), "pairs of hexadecimal digits")
        };
        if !self.at("{") {
            return word(self);
        }
        let mut bytes = Vec::new();
        self.block(|parser| {
            while parser.more() {
                let (run, count) = parser.counted(word)?;
                bytes.extend(run.repeat(count));
            }
            Ok(())
        })?;
        Ok(bytes)
    }
}

/// The length of the string at the start of `text`. An unclosed one ends with its line.
fn quoted_length(text: &str) -> usize {
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return at,
            b'"' if !escaped => return at + 1,
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    text.len()
}

/// A piece of the input, fit for a message.
fn shown(token: &str) -> Text {
    token.chars().take(60).collect::<String>().into()
}

fn hexadecimal(word: &str) -> Option<Vec<u8>> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let (pairs @ [_, ..], []) = word.as_bytes().as_chunks() else { return None };
    pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8)).collect()
}

/// An integer type that the text can hold.
pub(crate) trait Number: TryFrom<i128> {
    const RANGE: (i128, i128);
}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl Number for $type {
            const RANGE: (i128, i128) = (<$type>::MIN as i128, <$type>::MAX as i128);
        }
    )*};
}

numbers!(u8 i8 u16 i16 u32 i32 u64 i64);

/// A decimal number with an optional sign, or a hexadecimal one.
fn number<N: Number>(word: &str) -> Option<N> {
    let value = match word.strip_prefix("0x").or(word.strip_prefix("0X")) {
        Some(digits) => i128::from_str_radix(digits, 16),
        None => word.parse(),
    };
    value.ok()?.try_into().ok()
}
