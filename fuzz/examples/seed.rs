//! Fills `fuzz/corpus` with first inputs for each target, and writes the dictionary beside them.

use std::error::Error;
use std::fs;
use std::path::Path;

use classcheck::internal::classfile::{LAYOUTS, Op, text};
use classcheck::internal::generate::{self, Choices};
use classcheck::{Case, Config};

const GENERATED: u64 = 300;

/// Longer inputs slow a fuzzer down more than they help it.
const MAX_LENGTH: usize = 8192;

fn main() -> Result<(), Box<dyn Error>> {
    let fuzz = Path::new(env!("CARGO_MANIFEST_DIR"));
    let corpus = fuzz.join("corpus");
    let mut count = 0;
    let mut save = |target: &str, input: &[u8]| {
        if input.len() > MAX_LENGTH {
            return Ok(());
        }
        count += 1;
        fs::create_dir_all(corpus.join(target))?;
        fs::write(corpus.join(target).join(format!("seed-{count}")), input)
    };

    let mut cases: Vec<Case> = Vec::new();
    for entry in walkdir::WalkDir::new(fuzz.join("../corpus")).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "case") {
            cases.push(fs::read_to_string(path)?.parse::<Case>()?);
        }
    }
    for number in 0..GENERATED {
        let mut choices = [0; 2048];
        fastrand::Rng::with_seed(number).fill(&mut choices);
        save("cases", &choices)?;
        save("jvm", &choices)?;
        cases.push(generate::case(&mut Choices::from_bytes(&choices), &Config::default()));
    }
    for (number, case) in cases.iter().enumerate() {
        save("text", case.to_string().as_bytes())?;
        case.assemble()?.bytes.iter().try_for_each(|file| save("bytes", file))?;
        if let Some(class) = case.classes.first().filter(|_| number % 20 == 0) {
            save("text", text::print(&class.source).as_bytes())?;
            save("archive", &classcheck_fuzz::jar(case, number % 40 == 0))?;
        }
    }

    let mut dictionary = fs::read_to_string(fuzz.join("words.dict"))?;
    let mnemonics = Op::ALL.iter().map(|op| op.mnemonic());
    dictionary.extend(mnemonics.map(|mnemonic| format!("\"{mnemonic}\"\n")));
    // As a whole Utf8 constant, with its tag and length.
    let names = LAYOUTS.iter().map(|layout| (layout.name.len(), layout.name));
    dictionary.extend(names.map(|(length, name)| format!("\"\\x01\\x00\\x{length:02x}{name}\"\n")));
    Ok(fs::write(corpus.join("all.dict"), dictionary)?)
}
