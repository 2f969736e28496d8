//! Rendering, with no logic of its own.

pub mod findings;
pub mod verdicts;
