//! PlayStation sound and picture codecs, in both directions.
//!
//! | Module | Format |
//! |---|---|
//! | [`spu`] | The ADPCM samples of the sound chip, as in VAG and VB files |
//! | [`envelope`] | How the sound chip moves a voice's level |
//! | [`xa`] | The ADPCM sound that the drive plays from the disc |
//! | [`mdec`] | The arithmetic of the picture decoder |
//! | [`bs`] | Compressed pictures, versions 1 to 3 |
//! | [`movie`] | The STR sectors that carry those pictures |
//! | [`wav`] | Sound for the host |
//!
//! ```
//! use psx_media::{Picture, bs};
//!
//! let grey = Picture::from_fn(32, 16, |_, _| [100, 100, 100]);
//! let bytes = bs::encode(&grey, bs::Version::V2, 1);
//! assert_eq!(bs::decode(&bytes, 32, 16)?, grey);
//! # Ok::<(), bs::Error>(())
//! ```

#![forbid(unsafe_code)]

mod adpcm;
pub mod bs;
pub mod envelope;
pub mod mdec;
pub mod movie;
mod picture;
pub mod spu;
pub mod wav;
pub mod xa;

pub use adpcm::History;
pub use picture::{Picture, png};

/// Limits a sum to the range of a sample.
#[inline]
pub fn saturate(value: i32) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
