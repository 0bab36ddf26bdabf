//! Characters: their joints, shapes and clips.

pub mod build;
pub mod character;
pub mod clip;
