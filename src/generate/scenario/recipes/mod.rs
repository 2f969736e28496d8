//! Recipes.
use crate::generate::config::Recipe;
pub static RECIPES: &[Recipe] = &[];
