//! The things that run cases: the reference, and real JVMs.
