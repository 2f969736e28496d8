//! The reference: it loads, links, initializes and runs a case as the specification says.
