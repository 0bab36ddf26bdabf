//! PlayStation disc images, ISO 9660, executables and memory cards: read and write.
//!
//! [`open`] recognises what it is given by content. A [`Disc`] reads its sectors on demand, clones
//! cheaply and may be shared between threads. [`DiscBuilder`] makes one.
//!
//! ```
//! use psx_disc::{DiscBuilder, Exe};
//!
//! let disc = DiscBuilder::new("DEMO")
//!     .boot("MAIN.EXE", &Exe::new(0x8001_0000, 0x8001_0000, vec![0; 8]))
//!     .file("DATA/HELLO.TXT", b"hello".to_vec())
//!     .build()?;
//! assert_eq!(disc.read_file("/data/hello.txt")?, b"hello");
//! assert_eq!(disc.boot()?.exe.entry, 0x8001_0000);
//! # Ok::<(), psx_disc::Error>(())
//! ```

#![forbid(unsafe_code)]

mod address;
mod boot;
mod card;
mod digest;
mod disc;
mod ecc;
mod error;
mod exe;
mod extract;
mod image;
mod iso;
pub mod limits;
mod sector;
mod store;
mod subchannel;
mod verify;
mod writer;

pub use address::{Lba, Msf, from_bcd, to_bcd};
pub use boot::{Boot, Region, SystemCnf};
pub use card::{CardError, CardFile, MemoryCard, StoredCard};
pub use digest::Digest;
pub use disc::{Disc, Track, TrackKind};
pub use error::{Error, ErrorKind, Result};
pub use exe::Exe;
pub use extract::{Extractor, Written};
pub use image::{Image, open, open_all, open_bytes, open_set};
pub use iso::{Entry, Storage, Volume};
pub use sector::{Sector, Subheader, Submode};
pub use subchannel::SubchannelQ;
pub use verify::Verification;
pub use writer::{DiscBuilder, StreamSector};
