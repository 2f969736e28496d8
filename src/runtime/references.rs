//! Resolving every symbolic reference of a class, without running it.
