//! The ADPCM that the sound chip and the drive share: units of 28 samples, each with a filter and a shift.

use serde::{Deserialize, Serialize};

use crate::saturate;

/// Samples in a unit.
pub(crate) const UNIT: usize = 28;

/// The weights, in 64ths, of the last sample and the one before. XA has only the first four.
const FILTERS: [(i32, i32); 5] = [(0, 0), (60, 0), (115, -52), (98, -55), (122, -60)];

/// The last two samples of a channel, from which the next is predicted. It starts as zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct History {
    last: i16,
    before: i16,
}

impl History {
    #[inline]
    fn predict(self, (last, before): (i32, i32)) -> i32 {
        (last * i32::from(self.last) + before * i32::from(self.before) + 32) >> 6
    }

    #[inline]
    fn push(&mut self, sample: i16) -> i16 {
        *self = Self {
            last: sample,
            before: self.last,
        };
        sample
    }

    /// Decodes a unit. `code(j)` is the code of sample j, in the top bits of 16.
    #[inline]
    pub(crate) fn decode(&mut self, control: u8, code: impl Fn(usize) -> i16) -> [i16; UNIT] {
        // The reserved shifts act as 9.
        let shift = if control & 15 > 12 { 9 } else { control & 15 };
        let filter = FILTERS[usize::from(control >> 4 & 7).min(4)];
        let mut history = *self;
        let samples = std::array::from_fn(|j| {
            history.push(saturate(
                i32::from(code(j) >> shift) + history.predict(filter),
            ))
        });
        *self = history;
        samples
    }

    /// Encodes a unit in codes of `bits` bits, with whichever of the first `filters` filters and
    /// whichever shift come nearest. Returns the control byte and the codes.
    pub(crate) fn encode(
        &mut self,
        samples: &[i16; UNIT],
        filters: u8,
        bits: u8,
    ) -> (u8, [i8; UNIT]) {
        let most = (1 << (bits - 1)) - 1;
        let start = *self;
        let mut least_error = u64::MAX;
        let mut best = (0, [0; UNIT]);
        for filter in 0..filters {
            for shift in 0..=16 - bits {
                let scale = 16 - bits - shift;
                let mut error = 0;
                let mut codes = [0; UNIT];
                let mut history = start;
                for (code, &sample) in codes.iter_mut().zip(samples) {
                    let predicted = history.predict(FILTERS[usize::from(filter)]);
                    let nearest = ((i32::from(sample) - predicted + (1 << scale >> 1)) >> scale)
                        .clamp(-most - 1, most);
                    *code = nearest as i8;
                    let decoded = history.push(saturate((nearest << scale) + predicted));
                    error += u64::from(decoded.abs_diff(sample)).pow(2);
                    if error >= least_error {
                        break;
                    }
                }
                if error < least_error {
                    least_error = error;
                    best = (filter << 4 | shift, codes);
                    *self = history;
                }
            }
        }
        best
    }
}
