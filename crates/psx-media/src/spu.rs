//! The sound chip's samples: blocks of 16 bytes, each a control byte, flags and 28 codes of 4 bits.

use crate::adpcm::{History, UNIT};

/// Bytes in a block.
pub const BLOCK_SIZE: usize = 16;
/// Samples in a block.
pub const BLOCK_SAMPLES: usize = UNIT;

/// In a block's second byte: after this block, go to the loop's start.
pub const FLAG_END: u8 = 1;
/// With [`FLAG_END`]: go on sounding there. Without it the voice is silenced.
pub const FLAG_REPEAT: u8 = 2;
/// The loop starts at this block.
pub const FLAG_LOOP_START: u8 = 4;

/// A decoded sample.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    /// The sound, in mono.
    pub samples: Vec<i16>,
    /// Where it goes back to after its end, if it repeats.
    pub loop_start: Option<usize>,
}

/// Decodes one block.
#[inline]
pub fn decode_block(block: &[u8; BLOCK_SIZE], history: &mut History) -> [i16; BLOCK_SAMPLES] {
    history.decode(block[0], |j| {
        i16::from(block[2 + j / 2] >> (j % 2 * 4)) << 12
    })
}

/// Decodes blocks up to the first that ends the sample, or else all that are whole.
pub fn decode(bytes: &[u8]) -> Sample {
    let mut sample = Sample::default();
    let mut history = History::default();
    let mut loop_start = 0;
    for block in bytes.as_chunks::<BLOCK_SIZE>().0 {
        let [_, flags, ..] = *block;
        if flags & FLAG_LOOP_START != 0 {
            loop_start = sample.samples.len();
        }
        sample.samples.extend(decode_block(block, &mut history));
        if flags & FLAG_END != 0 {
            sample.loop_start = (flags & FLAG_REPEAT != 0).then_some(loop_start);
            break;
        }
    }
    sample
}

/// Encodes a sample, padded with silence to whole blocks. Its loop starts at the block that holds `loop_start`.
pub fn encode(sample: &Sample) -> Vec<u8> {
    let mut samples = sample.samples.clone();
    samples.resize(samples.len().max(1).next_multiple_of(UNIT), 0);
    let units = samples.as_chunks().0;
    let loop_block = sample
        .loop_start
        .map(|start| (start / UNIT).min(units.len() - 1));
    let mut history = History::default();
    let mut bytes = Vec::with_capacity(units.len() * BLOCK_SIZE);
    for (index, unit) in units.iter().enumerate() {
        let starts_loop = loop_block == Some(index);
        // The loop's first block is reached with two histories, so it may not predict from either.
        let (control, codes) = history.encode(unit, if starts_loop { 1 } else { 5 }, 4);
        let flag = |set: bool, flag: u8| if set { flag } else { 0 };
        let flags = flag(index + 1 == units.len(), FLAG_END)
            | flag(loop_block.is_some(), FLAG_REPEAT)
            | flag(starts_loop, FLAG_LOOP_START);
        bytes.extend([control, flags]);
        bytes.extend(
            codes
                .chunks_exact(2)
                .map(|pair| (pair[0] as u8 & 15) | (pair[1] as u8) << 4),
        );
    }
    bytes
}
