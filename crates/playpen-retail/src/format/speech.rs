//! SPEECHTB.DAT: where each spoken line lies in a level's interleaved sound.

use playpen_content::Result;
use psx_disc::Sector;
use psx_media::xa::{Coding, Decoder, Resampler};

use crate::disc::bytes::Bytes;

/// The channels that take turns in a file of speech.
const CHANNELS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub number: u16,
    /// Bit 0 is set once it has been said, and bit 1 lets it be said all the same.
    pub flags: u8,
    /// Its first sector, from the start of the file.
    pub start: u32,
    /// How many sectors it spans, those of other channels included.
    pub sectors: u32,
    pub channel: u8,
}

impl Line {
    /// Saying a line from this number on leaves no mark.
    const FIRST_UNMARKED: u16 = 2040;

    /// Whether the game refuses it from the start.
    pub fn is_refused(self) -> bool {
        self.flags & 3 == 1
    }

    /// Whether the game will say it a second time.
    pub fn repeats(self) -> bool {
        self.flags & 2 != 0 || self.number >= Self::FIRST_UNMARKED
    }

    /// The most sectors of sound that it can have.
    pub fn own_sectors(self) -> usize {
        (self.sectors / CHANNELS) as usize
    }
}

pub fn lines(file: Bytes<'_>) -> Result<Vec<Line>> {
    let count = file.at_most(0, "lines", file.u16(0)?.into(), 4096)?;
    let records = file.records((4 + 2 * count).next_multiple_of(4), count, 4)?;
    let line = |(number, record): (Bytes<'_>, Bytes<'_>)| {
        Ok(Line {
            number: number.u16(0)? & 0xfff,
            flags: (number.u16(0)? >> 12) as u8,
            start: u32::from(record.u16(0)?).saturating_sub(CHANNELS),
            sectors: CHANNELS * u32::from(record.u8(2)?),
            channel: record.u8(3)?.wrapping_add(1),
        })
    };
    file.records(4, count, 2)?.zip(records).map(line).collect()
}

/// The sound of one channel of XA file 1.
#[derive(Debug, Default)]
pub struct Recording {
    /// Left and right.
    pub frames: Vec<[i16; 2]>,
    coding: Coding,
    decoder: Decoder,
}

impl Recording {
    /// Takes any sector, and says whether it was of this channel.
    pub fn push(&mut self, sector: &Sector, channel: u8) -> bool {
        let head = sector.subheader();
        let own = sector.is_xa_audio() && (head.file, head.channel) == (1, channel);
        if own {
            self.coding = Coding(head.coding);
            self.frames
                .extend(self.decoder.decode(self.coding, sector.payload()));
        }
        own
    }

    /// Frames a second.
    pub fn rate(&self) -> u32 {
        self.coding.rate()
    }

    /// At 44,100 Hz, as the drive gives it to the sound chip.
    pub fn resampled(&self) -> Vec<[i16; 2]> {
        Resampler::default().resample(self.coding, &self.frames)
    }
}

/// A line, from the sectors that it spans.
pub fn sound(sectors: impl Iterator<Item = Result<Sector>>, line: Line) -> Result<Recording> {
    let mut recording = Recording::default();
    let mut own = 0;
    for sector in sectors {
        own += usize::from(recording.push(&sector?, line.channel));
        if own == line.own_sectors() {
            break;
        }
    }
    Ok(recording)
}
