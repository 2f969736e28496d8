//! Any bytes as the choices of the generator, for the `java` that `CLASSCHECK_JAVA` names.
#![no_main]

use std::env;
use std::sync::{LazyLock, Mutex};

use classcheck::internal::jvm::{Jvm, Options};

static JVM: LazyLock<Mutex<Jvm>> = LazyLock::new(|| {
    let java = env::var_os("CLASSCHECK_JAVA").unwrap_or("java".into());
    Jvm::new(Options::new(java)).unwrap_or_else(|error| panic!("{error}")).into()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| classcheck_fuzz::jvm(input, &mut JVM.lock().unwrap()));
