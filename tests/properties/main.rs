//! Seeded properties of the generator and the shrinker, and the bodies of the fuzz targets.

mod fuzz_bodies;
mod fuzzing;
mod generated;
mod shrinking;
#[path = "../support/mod.rs"]
mod support;
mod targets;

use classcheck::internal::generate::{self, Choices};
use classcheck::{Case, Config};
use proptest::test_runner::{self, RngSeed, TestRunner};

/// A runner that draws the same values every time, unless `PROPTEST_RNG_SEED` is set.
fn runner(cases: u32) -> TestRunner {
    let mut config = test_runner::Config { cases, ..Default::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config.failure_persistence = None;
    config.max_shrink_iters = 2 * generate::shrink::MAX_RECORD_ATTEMPTS as u32;
    TestRunner::new(config)
}

fn make(choices: &mut Choices) -> Case {
    generate::case(choices, &Config::default())
}

fn numbered(seed: u64, number: u64) -> Case {
    make(&mut Choices::seeded(seed, number))
}
