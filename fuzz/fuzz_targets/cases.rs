//! Any bytes as the choices of the generator.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: classcheck::Generated| classcheck_fuzz::generated(&case));
