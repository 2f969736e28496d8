//! HotSpot's deviations in format checking and derivation.

deviations! {}
