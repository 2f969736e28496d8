//! Any text as a class and as a case.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| classcheck_fuzz::text(input));
