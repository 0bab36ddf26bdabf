//! Draws a Playpen level and game.
//!
//! A [`View`] is all that one picture shows: a [`Scene`], which says in plain data what is where, and
//! a [`Canvas`] of what lies flat on top of it. Neither needs a graphics adapter. An
//! [`OffscreenTarget`] draws a view into a picture, and a [`WindowTarget`] into a window.
//!
//! Space is the game's: y grows downward, and a cell of the ground is 1024 units wide.
//!
//! This crate is a part of the `playpen` program. It is not published, and is no library for others.

#![forbid(unsafe_code)]

mod baked;
mod camera;
mod canvas;
mod contact_sheet;
mod draw_list;
mod font;
mod gpu;
mod overlay;
mod scene;
mod size;
pub mod space;
mod staging;
pub mod studio;
mod visibility;

pub use camera::Camera;
pub use canvas::{Align, Canvas, Colour, Rect, TextStyle};
pub use contact_sheet::ContactSheet;
pub use font::icon;
pub use gpu::{GraphicsError, Look, OffscreenTarget, View, WindowTarget};
pub use scene::{Line, Piece, Rooms, Scene, Shadow, Sprite, SpriteShape, Transform};
pub use size::Size;
