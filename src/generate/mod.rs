//! Makes cases from a stream of choices. It never asks the verifier or the runtime about them.

mod choices;
mod config;
pub mod faces;
mod scenario;
pub mod shrink;

pub use choices::{Choices, Record};
pub use config::{Config, Side};
