//! Prints an input of the target `bytes`, `cases` or `jvm` as a case file.

use std::error::Error;
use std::io::{self, Write};
use std::{env, fs};

use classcheck::Release;
use classcheck::internal::classfile::text::{Mode, lift};

fn main() -> Result<(), Box<dyn Error>> {
    let case = match &env::args_os().collect::<Vec<_>>()[..] {
        [_, target, file] if target == "bytes" => {
            let input = fs::read(file)?;
            classcheck_fuzz::linking(&input, lift(&input, Mode::Exact))
        }
        [_, target, file] if target == "cases" => {
            classcheck_fuzz::chosen(&fs::read(file)?, Release::LATEST)
        }
        [_, target, file, release] if target == "jvm" => {
            classcheck_fuzz::chosen(&fs::read(file)?, Release(release.to_string_lossy().parse()?))
        }
        _ => return Err("usage: case bytes FILE | cases FILE | jvm FILE RELEASE".into()),
    };
    Ok(io::stdout().write_all(case.to_string().as_bytes())?)
}
