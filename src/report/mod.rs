//! Rendering, with no logic of its own.

#[cfg(feature = "cli")]
pub mod findings;
#[cfg(feature = "cli")]
pub mod kit;
#[cfg(feature = "cli")]
pub mod lives;
#[cfg(feature = "cli")]
pub mod rules;
pub mod runs;
#[cfg(feature = "cli")]
pub mod verdicts;
#[cfg(feature = "cli")]
pub mod words;
