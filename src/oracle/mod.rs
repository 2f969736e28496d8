//! Judges traces: by invariants, by intent, and against the reference.
