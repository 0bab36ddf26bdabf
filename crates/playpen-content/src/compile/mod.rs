//! From a pack's text to a [`Level`](playpen_sim::Level).
//!
//! A level's maps become a [`plan`] of tiles, and that its [`terrain`]. The [`draft`] then lays objects
//! on it, and [`rules`] its goals.

pub mod budget;
pub mod coordinates;
pub mod draft;
pub mod pack;
pub mod plan;
pub mod rules;
pub mod terrain;
