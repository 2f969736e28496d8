//! HotSpot's deviations in verification.

deviations! {}
