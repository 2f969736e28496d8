//! Many cases on many cores, and the grouping of what they find.
