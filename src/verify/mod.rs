//! Format checking, derivation and verification (JVMS 4.8 to 4.10, 5.3.5).
//!
//! A class goes from bytes to [`Parsed`] to [`Derived`], and a [`Verifier`] then checks its code.
//! Other classes are seen only through an [`Environment`].

mod code;
mod definition;
mod derive;
mod fault;
mod format;
#[cfg(test)]
mod worst_cases;

use std::sync::Arc;

pub use code::Verifier;
pub use definition::{Declared, Definition, Members, Origin};
pub use derive::Derived;
pub use fault::{Fault, Mismatch, MismatchRow, Place};
pub use format::{MAX_CLASS_SIZE, Parsed, check_module};

/// The defining loader of the class being checked.
pub trait Environment {
    /// Loads a class or interface, never an array class (5.3).
    ///
    /// `Ok(None)` waives it: every check that needs the class is taken to pass. A request for a
    /// class that is still being derived fails with `derive.circular`. A fault names the class
    /// that is missing or faulty; see [`Fault::in_class`].
    fn load(&mut self, name: &[u8]) -> Result<Option<Arc<Definition>>, Fault>;

    /// Whether references to its classes will be resolved. If not, a [`Definition`] keeps only
    /// the methods that can decide whether a subclass links.
    fn resolves(&self) -> bool {
        true
    }

    /// Whether a public class's module exports its package to the module `to` (5.4.4).
    fn exports(&mut self, _class: &Definition, _to: Origin) -> bool {
        true
    }
}
