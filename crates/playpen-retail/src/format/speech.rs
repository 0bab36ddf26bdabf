//! SPEECHTB.DAT: where each spoken line lies in a level's interleaved sound.

use playpen_content::Result;
use psx_disc::Sector;
use psx_media::xa::{Coding, Decoder};

use crate::bytes::Bytes;

/// The channels that take turns in a file of speech.
const CHANNELS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub number: u16,
    /// Its first sector, from the start of the file.
    pub start: u32,
    /// How many sectors it spans, those of other channels included.
    pub sectors: u32,
    pub channel: u8,
}

pub fn lines(file: Bytes<'_>) -> Result<Vec<Line>> {
    let count = file.at_most(0, "lines", file.u16(0)?.into(), 4096)?;
    let records = file.records((4 + 2 * count).next_multiple_of(4), count, 4)?;
    let line = |(number, record): (Bytes<'_>, Bytes<'_>)| {
        Ok(Line {
            number: number.u16(0)? & 0xfff,
            start: u32::from(record.u16(0)?).saturating_sub(CHANNELS),
            sectors: CHANNELS * u32::from(record.u8(2)?),
            channel: record.u8(3)?.wrapping_add(1),
        })
    };
    file.records(4, count, 2)?.zip(records).map(line).collect()
}

/// The left and right samples of one channel of XA file 1, and their rate.
pub fn sound(
    sectors: impl Iterator<Item = Result<Sector>>,
    channel: u8,
) -> Result<(Vec<[i16; 2]>, u32)> {
    let (mut decoder, mut frames, mut coding) = (Decoder::default(), Vec::new(), Coding::MONO);
    for sector in sectors {
        let sector = sector?;
        let head = sector.subheader();
        if sector.is_xa_audio() && (head.file, head.channel) == (1, channel) {
            coding = Coding(head.coding);
            frames.extend(decoder.decode(coding, sector.payload()));
        }
    }
    Ok((frames, coding.rate()))
}
