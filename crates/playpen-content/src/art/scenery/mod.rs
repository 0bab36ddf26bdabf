//! Rooms and skies, and the light that is baked into them.

pub mod light;
pub mod room;
pub mod sky;
pub mod style;
pub mod terrain;
