//! The text form of a class.
