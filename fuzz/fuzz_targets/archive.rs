//! Any bytes as a jar.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    classcheck_fuzz::archive(input);
});
