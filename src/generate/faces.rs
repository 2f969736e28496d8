//! The generator as a proptest strategy and as an `Arbitrary` type.
