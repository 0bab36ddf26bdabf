//! The disc itself: recognising it, its executable's tables, and its files by number.

pub mod bytes;
pub mod executable;
pub mod files;
pub mod image;
