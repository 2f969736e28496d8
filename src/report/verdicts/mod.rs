//! Renders what `verify` found.

mod json;
mod listing;
mod text;

pub use json::json;
pub use text::text;
