//! The readers by themselves, for the targets in `fuzz/`.

use std::collections::BTreeMap;

use playpen_content::Result;
use psx_disc::{Sector, Submode};

use crate::bytes::Bytes;
use crate::format::*;

/// Reads a file of one format.
pub type Reader = fn(&[u8]) -> Result<()>;

/// One for each format.
pub const READERS: &[Reader] = &[
    |data| animation::index(file(data), 100).map(drop),
    |data| animation::frames(file(data), file(data), &BTreeMap::new()).map(drop),
    |data| cinematic::read("file", sectors(data), None).map(drop),
    |data| cinematic::read("file", sectors(data), Some(0)).map(drop),
    |data| collision::read(file(data)).map(drop),
    |data| models::read(file(data)).map(drop),
    |data| placements::read(file(data), 1272).map(drop),
    |data| rooms::read(file(data)).map(drop),
    |data| (0..8).try_for_each(|who| skeletons::read(file(data), who).map(drop)),
    |data| sound::bank(file(data)).map(drop),
    |data| speech::lines(file(data)).map(drop),
    |data| templates::read(file(data)).map(drop),
    |data| video::texture(file(data)).map(drop),
    |data| video::sprite_periods(file(data)).map(drop),
];

fn file(data: &[u8]) -> Bytes<'_> {
    Bytes::new("file", data)
}

/// Data sectors that each start with the next 256 bytes.
fn sectors(data: &[u8]) -> impl Iterator<Item = Result<Sector>> {
    data.chunks(256).map(|start| {
        let mut sector = Sector([0; Sector::SIZE]);
        (sector.0[15], sector.0[18]) = (2, Submode::DATA.0);
        sector.0[24..][..start.len()].copy_from_slice(start);
        Ok(sector)
    })
}
