//! Any bytes as a class file.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| classcheck_fuzz::bytes(input));
