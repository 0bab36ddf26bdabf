//! Sample banks: Sony's VAB, with its header and its samples in two files.

use std::ops::Range;

use playpen_content::Result;
use psx_media::spu::{self, Sample};

use crate::disc::bytes::Bytes;

/// A volume and a place, each from 0 to 127.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mix {
    pub volume: u8,
    /// 0 is the left, and 64 the middle.
    pub pan: u8,
}

/// A sample, and how it is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tone {
    pub mix: Mix,
    /// The note at which it plays at 44,100 Hz.
    pub centre: u8,
    /// In 128ths of a semitone.
    pub fine: u8,
    /// The lowest and the highest note that a song plays with it.
    pub notes: [u8; 2],
    /// The semitones of a full bend down, and up.
    pub bend: [u8; 2],
    /// The sound chip's two envelope registers.
    pub adsr: [u16; 2],
    /// From 1.
    pub sample: u16,
}

impl Tone {
    /// Its samples to one of the sound chip's at a note, which may lie between two.
    pub fn pitch_step(self, note: f64) -> f64 {
        let semitones = note - f64::from(self.centre) + f64::from(self.fine) / 128.0;
        // The range of the chip's pitch register.
        (semitones / 12.0).exp2().clamp(1.0 / 4096.0, 4.0)
    }

    /// Samples a second at this note.
    pub fn rate(self, note: u8) -> u32 {
        (44_100.0 * self.pitch_step(note.into())).round() as u32
    }
}

/// An instrument.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    pub mix: Mix,
    pub tones: Vec<Tone>,
}

/// One note of one tone, which is what a sound effect is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Key {
    pub program: u8,
    pub tone: u8,
    pub note: u8,
}

impl From<[u8; 3]> for Key {
    fn from([program, tone, note]: [u8; 3]) -> Self {
        Self {
            program,
            tone,
            note,
        }
    }
}

#[derive(Debug, Default)]
pub struct Bank {
    pub mix: Mix,
    /// All 128, by number.
    pub programs: Vec<Program>,
    /// How many tones the header says there are.
    pub tones: usize,
    /// How many programs it lists with no block of tones behind them.
    pub empty_programs: usize,
    /// Where each sample lies in the other file; the first is number 1.
    pub samples: Vec<Range<usize>>,
}

impl Bank {
    pub fn tone(&self, key: Key) -> Option<(&Program, Tone)> {
        let program = self.programs.get(usize::from(key.program))?;
        Some((program, *program.tones.get(usize::from(key.tone))?))
    }

    /// Decodes its VB file.
    pub fn decode(&self, body: Bytes<'_>) -> Result<Vec<Sample>> {
        let sample =
            |range: &Range<usize>| Ok(spu::decode(body.part(range.start, range.len())?.data));
        self.samples.iter().map(sample).collect()
    }
}

fn mix(bytes: Bytes<'_>, volume: usize, pan: usize) -> Result<Mix> {
    Ok(Mix {
        volume: bytes.u8(volume)?.min(127),
        pan: bytes.u8(pan)?.min(127),
    })
}

fn tone(record: Bytes<'_>) -> Result<Tone> {
    Ok(Tone {
        mix: mix(record, 2, 3)?,
        centre: record.u8(4)?,
        fine: record.u8(5)?,
        notes: record.array(6)?,
        bend: record.array(0x0c)?,
        adsr: [record.u16(0x10)?, record.u16(0x12)?],
        sample: record.u16(0x16)?,
    })
}

/// Reads a VH file.
pub fn bank(file: Bytes<'_>) -> Result<Bank> {
    if file.array(0)? != *b"pBAV" {
        return Err(file.fault(0, "this is not a sample bank's header"));
    }
    let mut blocks = file.records(0x820, file.u16(0x12)?, 0x200)?;
    let lengths = 0x820 + 0x200 * blocks.len();
    let mut bank = Bank {
        mix: mix(file, 0x18, 0x19)?,
        tones: file.u16(0x14)?.into(),
        ..Bank::default()
    };
    for record in file.records(0x20, 128_u8, 16)? {
        let count = record.u8(0)?;
        let mut tones = Vec::new();
        if count != 0 {
            match blocks.next() {
                Some(block) => {
                    record.at_most(0, "tones in this program", count.into(), 16)?;
                    tones = block
                        .records(0, count, 32)?
                        .map(tone)
                        .collect::<Result<_>>()?;
                }
                None => bank.empty_programs += 1,
            }
        }
        let mix = mix(record, 1, 4)?;
        bank.programs.push(Program { mix, tones });
    }
    let count = file.at_most(0x16, "samples", file.u16(0x16)?.into(), 255)?;
    for length in file.records(lengths + 2, count, 2)? {
        let start = bank.samples.last().map_or(0, |previous| previous.end);
        bank.samples
            .push(start..start + 8 * usize::from(length.u16(0)?));
    }
    Ok(bank)
}
