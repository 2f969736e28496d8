//! Rendering, with no logic of its own.

pub mod findings;
pub mod lives;
pub mod rules;
pub mod runs;
pub mod verdicts;
