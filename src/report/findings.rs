//! Renders what `check` found.
