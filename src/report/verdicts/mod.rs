//! Renders what `verify` found.

mod json;
mod listing;
mod sarif;
mod text;

pub use json::json;
pub use sarif::sarif;
pub use text::text;
