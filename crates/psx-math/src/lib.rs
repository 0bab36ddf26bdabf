//! The fixed-point arithmetic of the PlayStation's PsyQ SDK, and vectors built on it, bit for bit.
//!
//! 4096 is 1.0 and also a full turn. Values are 32 bits wide and wrap. The SDK rounds down and game
//! code mostly rounds toward zero; mixing them up costs a unit a frame, so where both exist the
//! rounding is in the function's name.
//!
//! ```
//! use psx_math::{Heading, Vec3};
//!
//! // The SDK's unit vectors are only roughly 4096 long, and movement depends on the error.
//! let way = Heading::new(1430).to_world() * Vec3::ahead(4096);
//! assert_eq!((way, way.length()), (Vec3::new(3333, 0, -2394), 4103));
//! ```

#![no_std]
#![forbid(unsafe_code)]

mod angle;
mod matrix;
mod scalar;
mod tables;
mod vector;

pub use angle::{Angles, Heading, Turn, atan2, cos, projection_distance, sin};
pub use matrix::Matrix;
pub use scalar::{ONE, mul_down, mul_toward_zero};
pub use vector::Vec3;
