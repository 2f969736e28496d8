//! Prints an input of the target `bytes` or `cases` as a case file.

use std::error::Error;
use std::io::{self, Write};
use std::{env, fs};

use arbitrary::{Arbitrary, Unstructured};
use classcheck::case::text::print;
use classcheck::classfile::text::{Mode, lift};
use classcheck::generate::faces::Generated;

fn main() -> Result<(), Box<dyn Error>> {
    let case = match &env::args_os().collect::<Vec<_>>()[..] {
        [_, target, file] if target == "bytes" => {
            let input = fs::read(file)?;
            classcheck_fuzz::linking(&input, lift(&input, Mode::Exact))
        }
        [_, target, file] if target == "cases" => {
            Generated::arbitrary_take_rest(Unstructured::new(&fs::read(file)?))?.0
        }
        _ => return Err("usage: case bytes|cases FILE".into()),
    };
    Ok(io::stdout().write_all(print(&case).as_bytes())?)
}
