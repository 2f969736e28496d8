//! Renders what `verify` found.
