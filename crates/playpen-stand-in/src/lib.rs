//! Makes discs in the retail formats, with content of Playpen's own.
//!
//! A [`StandIn`] is a plain level with objects of the retail types. A [`Press`] lays any level out
//! as the disc's files. It shares no code with `playpen-retail`, whose readers it is there to test.

#![forbid(unsafe_code)]

mod level;
mod press;

pub use level::{StandIn, middle};
pub use press::animation::CLIP_TABLES;
pub use press::{Poke, Press, at, sound};
