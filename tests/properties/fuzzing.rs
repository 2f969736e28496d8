//! Runs the body of each fuzz target on intact, damaged and random input.

use arbitrary::{Arbitrary, Unstructured};
use classcheck::Generated;
use classcheck::internal::classfile::text;
use fastrand::Rng;

use super::{fuzz_bodies, numbered};

const SAMPLES: [&str; 2] =
    [include_str!("../text/ordinary.txt"), include_str!("../text/malformed.txt")];

/// The input itself, then copies with up to three changes each.
fn variants(input: &[u8], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut rng = Rng::with_seed(input.len() as u64);
    (0..count).map(move |number| {
        let mut bytes = input.to_vec();
        for _ in 0..number.min(1 + number % 3) {
            let Some(at) = rng.choice(0..bytes.len()) else { break };
            match rng.u8(..16) {
                0 => bytes.truncate(at),
                1 => _ = bytes.remove(at),
                2 => bytes.insert(at, rng.u8(..)),
                3..7 => bytes[at] = rng.u8(..),
                7..11 => bytes[at] = bytes[rng.usize(..bytes.len())],
                _ => bytes[at] ^= 1 << rng.u8(..3),
            }
        }
        bytes
    })
}

fn random_bytes(seed: u64) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let mut bytes = vec![0; rng.usize(..2000)];
    rng.fill(&mut bytes);
    bytes
}

#[test]
fn bytes() {
    for sample in SAMPLES {
        let file = text::parse(sample).unwrap().to_bytes().unwrap();
        variants(&file, 1000).for_each(|bytes| fuzz_bodies::bytes(&bytes));
    }
    for number in 0..200 {
        for file in numbered(1, number).assemble().unwrap().bytes {
            variants(&file, 5).for_each(|bytes| fuzz_bodies::bytes(&bytes));
        }
        fuzz_bodies::bytes(&random_bytes(number));
    }
}

#[test]
fn text() {
    let samples = SAMPLES.map(|sample| (sample.to_owned(), 2000));
    let cases = (0..200).map(|number| (numbered(2, number).to_string(), 10));
    for (text, count) in samples.into_iter().chain(cases) {
        for variant in variants(text.as_bytes(), count) {
            fuzz_bodies::text(&String::from_utf8_lossy(&variant));
        }
    }
}

#[test]
fn cases() {
    for bytes in (0..500).map(random_bytes).chain([Vec::new(), vec![0xff; 4096]]) {
        fuzz_bodies::generated(&Generated::arbitrary_take_rest(Unstructured::new(&bytes)).unwrap());
    }
}

#[test]
#[cfg(feature = "classpath")]
fn archive() {
    let case = numbered(3, 0);
    let jar = fuzz_bodies::jar(&case, true);
    assert_eq!(fuzz_bodies::archive(&jar), 2 * case.classes.len());
    variants(&jar, 500).for_each(|bytes| _ = fuzz_bodies::archive(&bytes));
}

#[test]
#[cfg(feature = "jvm")]
#[ignore = "needs a JDK"]
fn jvm() {
    use classcheck::internal::jvm::{Jvm, Options};

    let mut jvm = Jvm::new(Options::new(super::support::tool(21, "java"))).unwrap();
    (0..300).for_each(|seed| fuzz_bodies::jvm(&random_bytes(seed), &mut jvm));
}
