//! Cases about loaders, linking and initialization (JVMS chapter 5).
