//! `.kit` files: their words and lines, and their definitions by name.

pub mod library;
pub mod syntax;
