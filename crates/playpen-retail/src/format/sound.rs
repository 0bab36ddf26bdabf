//! Sample banks: Sony's VAB, with its header and its samples in two files.

use std::ops::Range;

use playpen_content::Result;

use crate::bytes::Bytes;

/// A sample, and how it is tuned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tone {
    /// The note at which it plays at 44,100 Hz.
    pub centre: u8,
    /// In 128ths of a semitone.
    pub fine: u8,
    /// From 1.
    pub sample: u16,
}

impl Tone {
    /// Samples a second at this note.
    pub fn rate(self, note: u8) -> u32 {
        let semitones = f64::from(note) - f64::from(self.centre) + f64::from(self.fine) / 128.0;
        // The sound processor plays no faster than four times its own rate.
        (44_100.0 * (semitones / 12.0).exp2())
            .round()
            .clamp(1.0, 176_400.0) as u32
    }
}

#[derive(Debug, Default)]
pub struct Bank {
    /// The tones of each program, by its number.
    pub programs: Vec<Vec<Tone>>,
    /// How many tones the header says there are.
    pub tones: usize,
    /// Where each sample lies in the other file; the first is number 1.
    pub samples: Vec<Range<usize>>,
}

/// Reads a VH file.
pub fn bank(file: Bytes<'_>) -> Result<Bank> {
    if file.array(0)? != *b"pBAV" {
        return Err(file.fault(0, "this is not a sample bank's header"));
    }
    let mut blocks = file.records(0x820, file.u16(0x12)?, 0x200)?;
    let lengths = 0x820 + 0x200 * blocks.len();
    let mut bank = Bank {
        tones: file.u16(0x14)?.into(),
        ..Bank::default()
    };
    let tone = |it: Bytes<'_>| {
        Ok(Tone {
            centre: it.u8(4)?,
            fine: it.u8(5)?,
            sample: it.u16(0x16)?,
        })
    };
    for program in file.records(0x20, 128_u8, 16)? {
        let count = program.u8(0)?;
        // Some banks list more programs than they have blocks of tones for.
        bank.programs
            .push(match (count != 0).then(|| blocks.next()).flatten() {
                Some(block) => block
                    .records(0, count, 32)?
                    .map(tone)
                    .collect::<Result<_>>()?,
                None => Vec::new(),
            });
    }
    let count = file.at_most(0x16, "samples", file.u16(0x16)?.into(), 255)?;
    for length in file.records(lengths + 2, count, 2)? {
        let start = bank.samples.last().map_or(0, |it| it.end);
        bank.samples
            .push(start..start + 8 * usize::from(length.u16(0)?));
    }
    Ok(bank)
}
