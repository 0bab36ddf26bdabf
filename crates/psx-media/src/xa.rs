//! XA sound: each sector holds 18 groups of 128 bytes, and each group 8 units of 4-bit codes or 4 of 8-bit.

use serde::{Deserialize, Serialize};

use crate::adpcm::{History, UNIT};
use crate::saturate;

/// Bytes of sound in a sector.
pub const PAYLOAD_SIZE: usize = GROUPS * GROUP_SIZE;

const GROUPS: usize = 18;
const GROUP_SIZE: usize = 128;

/// The last byte of a sound sector's subheader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coding(pub u8);

impl Coding {
    /// Mono at 37,800 Hz in 4 bits.
    pub const MONO: Self = Self(0);
    /// Stereo at 37,800 Hz in 4 bits.
    pub const STEREO: Self = Self(1);

    /// The same at 18,900 Hz.
    #[must_use]
    pub const fn half_rate(self) -> Self {
        Self(self.0 | 4)
    }

    /// The same in 8 bits.
    #[must_use]
    pub const fn eight_bit(self) -> Self {
        Self(self.0 | 16)
    }

    /// 1 or 2.
    pub const fn channels(self) -> usize {
        1 + (self.0 & 1) as usize
    }

    /// Samples a second in each channel.
    pub const fn rate(self) -> u32 {
        if self.0 & 4 == 0 { 37_800 } else { 18_900 }
    }

    /// Samples in each channel of a sector.
    pub const fn frames_per_sector(self) -> usize {
        GROUPS * self.units() * UNIT / self.channels()
    }

    const fn bits(self) -> u8 {
        if self.0 & 16 == 0 { 4 } else { 8 }
    }

    /// Units in a group. In stereo the even ones are the left channel's.
    const fn units(self) -> usize {
        32 / self.bits() as usize
    }

    /// The byte of a group that holds code `j` of `unit`, and the place in it of the code's lowest bit.
    const fn place(self, unit: usize, j: usize) -> (usize, usize) {
        let bit = unit * self.bits() as usize;
        (16 + 4 * j + bit / 8, bit % 8)
    }
}

/// Decodes the sectors of one stream, in order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Decoder([History; 2]);

impl Decoder {
    /// A sector's left and right samples at its own rate. In mono the two are the same.
    pub fn decode(&mut self, coding: Coding, payload: &[u8]) -> Vec<[i16; 2]> {
        let mut frames = Vec::with_capacity(coding.frames_per_sector());
        for group in payload.as_chunks::<GROUP_SIZE>().0.iter().take(GROUPS) {
            for first in (0..coding.units()).step_by(coding.channels()) {
                let mut decode = |channel: usize| {
                    self.0[channel].decode(group[4 + first + channel] & 0x3f, |j| {
                        let (byte, bit) = coding.place(first + channel, j);
                        i16::from(group[byte] >> bit) << (16 - coding.bits())
                    })
                };
                let left = decode(0);
                let right = if coding.channels() == 2 {
                    decode(1)
                } else {
                    left
                };
                frames.extend(left.into_iter().zip(right).map(<[i16; 2]>::from));
            }
        }
        frames
    }
}

/// Encodes left and right samples at the coding's rate as the payloads of sectors, the last padded with
/// silence. Mono takes the left.
pub fn encode(coding: Coding, frames: &[[i16; 2]]) -> Vec<Vec<u8>> {
    let mut histories = [History::default(); 2];
    let encode_sector = |frames: &[[i16; 2]]| {
        let mut payload = vec![0; PAYLOAD_SIZE];
        for (index, group) in payload.chunks_exact_mut(GROUP_SIZE).enumerate() {
            for unit in 0..coding.units() {
                let channel = unit % coding.channels();
                let start = (index * coding.units() + unit) / coding.channels() * UNIT;
                let samples = std::array::from_fn(|j| {
                    frames.get(start + j).map_or(0, |frame| frame[channel])
                });
                let (control, codes) = histories[channel].encode(&samples, 4, coding.bits());
                group[4 + unit] = control;
                for (j, code) in codes.into_iter().enumerate() {
                    let (byte, bit) = coding.place(unit, j);
                    group[byte] |= (code as u8 & (0xff >> (8 - coding.bits()))) << bit;
                }
            }
            // Each control byte is kept twice. Eight bits use only the first four.
            if coding.units() == 4 {
                group.copy_within(4..8, 8);
            }
            group.copy_within(4..8, 0);
            group.copy_within(8..12, 12);
        }
        payload
    };
    frames
        .chunks(coding.frames_per_sector())
        .map(encode_sector)
        .collect()
}

const TAPS: usize = 29;

/// The drive's seven filters, one for each sample that it makes from six, with the oldest tap first.
/// The values are psx-spx's.
const PHASES: [[i16; TAPS]; 7] = [
    [
        -1, 3, -8, 17, -16, 10, 107, -365, 848, -1571, 3021, -6016, 26516, 9036, -2680, 1024, -266,
        9, 52, -84, 65, -34, 10, -2, 0, 0, 0, 0, 0,
    ],
    [
        0, -1, 3, -8, 6, 5, -27, 166, -424, 882, -1471, 2488, -4532, 29883, 3229, -615, -67, 306,
        -227, 162, -75, 60, -19, 3, 0, -2, 0, 0, 0,
    ],
    [
        0, 0, -1, 3, -2, -5, 31, -74, 179, -402, 689, -926, 1272, -1446, 31033, -1446, 1272, -926,
        689, -402, 179, -74, 31, -5, -2, 3, -1, 0, 0,
    ],
    [
        0, 0, 0, -2, 0, 3, -19, 60, -75, 162, -227, 306, -67, -615, 3229, 29883, -4532, 2488,
        -1471, 882, -424, 166, -27, 5, 6, -8, 3, -1, 0,
    ],
    [
        0, 0, 0, 1, 0, -1, 10, -34, 65, -84, 52, 9, -266, 1024, -2680, 9036, 26516, -6016, 3021,
        -1571, 848, -365, 107, 10, -16, 17, -8, 3, -1,
    ],
    [
        0, 0, 0, 0, 0, 0, -5, 17, -35, 70, -23, -68, 347, -839, 2062, -4681, 15367, 21472, -5882,
        2810, -1352, 635, -235, 26, 43, -35, 16, -8, 2,
    ],
    [
        0, 0, 0, 0, 0, 0, 2, -8, 16, -35, 43, 26, -235, 635, -1352, 2810, -5882, 21472, 15367,
        -4681, 2062, -839, 347, -68, -23, 70, -35, 17, -5,
    ],
];

/// Brings XA sound to 44,100 Hz as the drive does.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Resampler {
    /// The latest input of each channel.
    recent: [[i16; TAPS]; 2],
}

impl Resampler {
    /// Converts one decoded sector. At the half rate each sample is taken twice.
    pub fn resample(&mut self, coding: Coding, frames: &[[i16; 2]]) -> Vec<[i16; 2]> {
        let repeats = (37_800 / coding.rate()) as usize;
        let mut output = vec![[0; 2]; frames.len() * repeats / 6 * 7];
        for (channel, recent) in self.recent.iter_mut().enumerate() {
            let mut input = recent.to_vec();
            input.extend(
                frames
                    .iter()
                    .flat_map(|frame| std::iter::repeat_n(frame[channel], repeats)),
            );
            for (window, seven) in input
                .array_windows::<TAPS>()
                .skip(6)
                .step_by(6)
                .zip(output.chunks_exact_mut(7))
            {
                for (frame, taps) in seven.iter_mut().zip(&PHASES) {
                    frame[channel] = saturate(dot(window, taps));
                }
            }
            recent.copy_from_slice(&input[input.len() - TAPS..]);
        }
        output
    }
}

/// The filter's output. The taps' sizes add up to less than two, so the sum cannot overflow.
fn dot(samples: &[i16; TAPS], taps: &[i16; TAPS]) -> i32 {
    let products = samples
        .iter()
        .zip(taps)
        .map(|(&sample, &tap)| i32::from(sample).wrapping_mul(tap.into()));
    products.fold(0, i32::wrapping_add) >> 15
}
