//! Judges every class of some inputs as a JVM would that loads and links it.
