//! The text form of a class, which `docs/text-form.md` describes.

mod lift;
mod parse;
mod print;
mod words;

pub use lift::{Excerpts, Line, Mode, lift};
pub use parse::SyntaxError;
pub(crate) use parse::{Parsed, Parser};
pub(crate) use print::Printer;
pub(crate) use words::spelling;

use super::model::Source;

/// Reads the text of one class.
pub fn parse(text: &str) -> Result<Source, SyntaxError> {
    let mut parser = Parser::new(text);
    parser.skip_separators();
    let source = parser.source(|_| Ok(false))?;
    parser.skip_separators();
    parser.finish()?;
    Ok(source)
}

/// Spells a class. If it can be written, then [`parse()`] gives it back.
pub fn print(source: &Source) -> String {
    let mut printer = Printer::default();
    printer.source(source, |_| {});
    printer.finish()
}
