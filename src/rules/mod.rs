//! The rule catalogue, and the dialects with their deviations.

mod catalogue;
mod deviations;
mod dialect;
mod editions;

pub use catalogue::{ErrorClass, Phase, Rule};
pub use deviations::Deviation;
pub use dialect::{Arbiter, Dialect, Release};
pub use editions::Change;
