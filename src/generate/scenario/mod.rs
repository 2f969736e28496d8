//! Cases about the life cycle of classes (JVMS 5).
//!
//! A [`world::World`] is loaders, types whose bodies are [`action::Action`]s, and steps. [`random`]
//! draws one freely, [`RECIPES`] build one around a rule, and `lower` turns either into class files
//! that verify however their names come to be resolved.

mod action;
mod bootstrap;
mod library;
mod lower;
mod random;
mod recipes;
mod reference;
mod world;

pub(super) use random::random;
pub(super) use recipes::RECIPES;
