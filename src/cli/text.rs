//! Commands that convert between class files and text.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::{Status, files, print};
use crate::classfile::Text;
use crate::classfile::text::{self, Mode, lift, parse};
use crate::classpath::{ClassPath, Problem, Scope};
use crate::rules::Release;
use crate::verify::MAX_CLASS_SIZE;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Turn the text form of a class into a class file
    #[command(after_help = "Example:\n  classcheck asm A.txt --out classes/p/A.class")]
    Asm {
        /// The text, as `dis` prints it
        text: PathBuf,
        /// Where to write the class file [default: TEXT with the extension `class`]
        #[arg(long, short, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Print a class file, however malformed, as text
    #[command(
        after_help = "Examples:\n  classcheck dis A.class\n  classcheck dis app.jar p.A --exact"
    )]
    Dis {
        /// A class file; or, with CLASS, a jar, a directory, a jmod or a JDK image
        input: PathBuf,
        /// The class to take from INPUT, such as p/A or p.A
        class: Option<String>,
        /// List the constant pool, so that `asm` gives back the same bytes
        #[arg(long)]
        exact: bool,
    },
}

impl Command {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        match self {
            Command::Asm { text, out } => {
                let out = out.unwrap_or_else(|| text.with_extension("class"));
                let [from, to] = [&text, &out].map(|path| fs::canonicalize(path).ok());
                let is_same = from.is_some() && from == to;
                ensure!(!is_same, "{} would be overwritten: give another --out", out.display());
                let bytes = assemble(&text).with_context(|| text.display().to_string())?;
                files::write(&out, bytes)?;
            }
            Command::Dis { input, class, exact } => {
                let bytes = match class {
                    Some(class) => find(&input, &class)?,
                    None => read(&input, exact).with_context(|| input.display().to_string())?,
                };
                print(text::print(&lift(
                    &bytes,
                    if exact { Mode::Exact } else { Mode::Readable },
                )))?;
            }
        }
        Ok(Status::NothingFound)
    }
}

fn assemble(text: &Path) -> anyhow::Result<Vec<u8>> {
    Ok(parse(&files::read_text(text)?)?.to_bytes()?)
}

/// Reads a file that is meant to be one class. With `exact`, any bytes will do.
fn read(file: &Path, exact: bool) -> anyhow::Result<Vec<u8>> {
    const CONTAINER: &str = "this holds many classes: name one after it";
    ensure!(!file.is_dir(), CONTAINER);
    let mut bytes = Vec::new();
    fs::File::open(file)?.take(MAX_CLASS_SIZE as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(exact || !bytes.starts_with(b"PK\x03\x04") && !bytes.starts_with(b"JM"), CONTAINER);
    ensure!(bytes.len() <= MAX_CLASS_SIZE, Problem::ClassSize);
    Ok(bytes)
}

fn find(input: &Path, class: &str) -> anyhow::Result<Vec<u8>> {
    let name = Text::from(class.strip_suffix(".class").unwrap_or(class).replace('.', "/"));
    let class_path = ClassPath::open(&[input.to_owned()], &[])?;
    let Some(entry) = class_path.find(&name, Scope::of(Release::LATEST)) else {
        bail!("{} has no class {name}", input.display());
    };
    entry.read().with_context(|| entry.to_string())
}
