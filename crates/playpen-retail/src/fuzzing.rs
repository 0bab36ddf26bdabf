//! The readers by themselves, for the targets in `fuzz/`.

use std::collections::BTreeMap;
use std::sync::Arc;

use playpen_content::Result;
use psx_disc::{Sector, Submode};

use crate::disc::bytes::Bytes;
use crate::format::*;
use crate::sound::{Instruments, Repeat, blanks, perform};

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
    |data| movie::read("file", sectors(data), |_, _| ()).map(drop),
    |data| movie::still(file(data)).map(drop),
    |data| placements::read(file(data), 1272).map(drop),
    |data| rooms::read(file(data)).map(drop),
    |data| (0..8).try_for_each(|who| skeletons::read(file(data), who).map(drop)),
    |data| save::read(file(data)).map(drop),
    |data| song::read(file(data)).map(drop),
    |data| sound::bank(file(data))?.decode(file(data)).map(drop),
    |data| {
        let mut lines = speech::lines(file(data))?.into_iter().take(4);
        lines.try_for_each(|line| {
            speech::sound(sectors(data), line).map(|sound| _ = sound.resampled())
        })
    },
    |data| templates::read(file(data)).map(drop),
    |data| video::texture(file(data)).map(drop),
    |data| video::sprite_periods(file(data)).map(drop),
];

fn file(data: &[u8]) -> Bytes<'_> {
    Bytes::new("file", data)
}

/// Plays the start of each song in a file on a bank, which is a header and its samples.
pub fn play(songs: &[u8], header: &[u8], body: &[u8]) -> Result<()> {
    let bank = sound::bank(file(header))?;
    let samples = bank.decode(file(body))?;
    let instruments = Arc::new(Instruments { bank, samples });
    for song in song::read(file(songs))? {
        let song = Arc::new(song?);
        blanks(&song, 100);
        perform(&song, &instruments, Repeat::ForEver)
            .take(5000)
            .for_each(drop);
    }
    Ok(())
}

/// Sectors of data that each start with the next 256 bytes. If those end in 0xff it is one of sound,
/// whose channel and coding come before that.
fn sectors(data: &[u8]) -> impl Iterator<Item = Result<Sector>> {
    data.chunks(256).map(|start| {
        let mut sector = Sector([0; Sector::SIZE]);
        sector.0[15] = 2;
        sector.0[18] = Submode::DATA.0;
        sector.0[24..][..start.len()].copy_from_slice(start);
        if let [.., channel, coding, 0xff] = *start {
            sector.0[16..20].copy_from_slice(&[1, channel, 0x64, coding]);
        }
        Ok(sector)
    })
}
