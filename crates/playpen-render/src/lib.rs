//! Draws a Playpen level and game.
//!
//! A [`Scene`] says in plain data what is where, and a [`Canvas`] what lies flat on top of it.
//! Neither needs a graphics adapter. A [`Darkroom`] turns them into a [`Picture`], and a [`Screen`]
//! shows them in a window.
//!
//! Space is the game's: y grows downward, and a cell of the ground is 1024 units wide.
//!
//! This crate is a part of the `playpen` program. It is not published, and is no library for others.

#![forbid(unsafe_code)]

mod baked;
mod camera;
mod canvas;
mod font;
mod frame;
mod gpu;
mod overlay;
mod picture;
mod scene;
mod sheets;
pub mod space;
mod staging;
pub mod studio;
mod visibility;

pub use camera::Camera;
pub use canvas::{Align, Canvas, Colour, Lettering, Rect};
pub use font::icon;
pub use gpu::{Darkroom, GraphicsError, Look, Screen};
pub use picture::{BadSize, Picture, Size};
pub use scene::{Line, Piece, PieceKey, Rooms, Scene, Shadow, Speck, SpeckShape, Transform};
pub use sheets::Sheet;
