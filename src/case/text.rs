//! The text form of a case.
