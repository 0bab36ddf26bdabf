//! The reverb unit: a network of delays in sound memory, run at half the sample rate for each side.

use psx_media::saturate;
use serde::{Deserialize, Serialize};

use super::ram::{self, SoundRam};
use super::{BATCH, scale};

// Its 32 registers, as psx-spx names them. Where there is one for each side, the left's is named and the right's follows it.
const D_APF: [usize; 2] = [0, 1];
const V_IIR: usize = 2;
const V_COMB: [usize; 4] = [3, 4, 5, 6];
const V_WALL: usize = 7;
const V_APF: [usize; 2] = [8, 9];
const M_SAME: usize = 10;
const M_COMB: [usize; 4] = [12, 14, 20, 22];
const D_SAME: usize = 16;
const M_DIFF: usize = 18;
const D_DIFF: usize = 24;
const M_APF: [usize; 2] = [26, 28];
const V_IN: usize = 30;

/// The even taps of the 39 that convert between the two rates. The odd ones are 0, but for a half in the middle.
const TAPS: [i16; 20] = [
    -1, 2, -10, 35, -103, 266, -616, 1332, -2960, 10246, 10246, -2960, 1332, -616, 266, -103, 35,
    -10, 2, -1,
];
const KEPT: usize = TAPS.len() - 1;

/// The latest samples at the half rate, oldest first.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Recent([i16; KEPT]);

/// [`Recent`] samples with a batch's added, so that the filter can slide along them.
struct Line {
    samples: [i16; KEPT + BATCH / 2],
    len: usize,
}

impl Line {
    fn new(recent: Recent) -> Self {
        let mut samples = [0; KEPT + BATCH / 2];
        samples[..KEPT].copy_from_slice(&recent.0);
        Self { samples, len: KEPT }
    }

    #[inline]
    fn push(&mut self, sample: i16) {
        self.samples[self.len] = sample;
        self.len += 1;
    }

    /// The even taps over the latest samples, in 32768ths. Their sizes add up to less than one.
    #[inline]
    fn filtered(&self) -> i32 {
        let window = &self.samples[self.len - TAPS.len()..self.len];
        window
            .iter()
            .zip(TAPS)
            .map(|(&sample, tap)| i32::from(sample).wrapping_mul(tap.into()))
            .fold(0, i32::wrapping_add)
    }

    /// The sample under the filter's middle tap.
    #[inline]
    fn middle(&self) -> i16 {
        self.samples[self.len - TAPS.len() / 2]
    }

    fn recent(&self) -> Recent {
        Recent(std::array::from_fn(|index| {
            self.samples[self.len - KEPT + index]
        }))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Reverb {
    pub registers: [u16; 32],
    /// The start of the work area, which runs to the end of memory.
    base: u32,
    /// How far round the work area it has come.
    turn: u32,
    /// For each side: the input on its turns, the input between them, and the output.
    lines: [[Recent; 3]; 2],
}

impl Reverb {
    pub fn set_base(&mut self, register: u16) {
        self.base = u32::from(register) * 4;
        self.turn = 0;
    }

    pub fn covers(&self, address: u32) -> bool {
        address >= self.base
    }

    /// Lets `count` samples from number `first` pass with the unit neither writing nor heard.
    pub fn idle(&mut self, first: u64, count: usize) {
        self.turn = (self.turn + ((first % 2) as u32 + count as u32) / 2) % self.size();
        self.lines = Default::default();
    }

    /// Takes each side's input from sample number `first` on, and if it is `heard`, replaces it with the output.
    pub fn run(
        &mut self,
        ram: &mut SoundRam,
        first: u64,
        sound: [&mut [i32]; 2],
        writes: bool,
        heard: bool,
    ) {
        let networks = [0, 1].map(|side| Network::new(self, side));
        let mut lines = self.lines.map(|side| side.map(Line::new));
        for index in 0..sound[0].len() {
            let side = (first as usize ^ index) % 2;
            let [on_turn, between, output] = &mut lines[side];
            on_turn.push(saturate(sound[side][index]));
            let input = saturate((on_turn.filtered() >> 15) + i32::from(between.middle() >> 1));
            output.push(networks[side].step(ram, self.turn, input, writes));
            let filtered = if heard { output.filtered() >> 14 } else { 0 };
            let [_, between, output] = &mut lines[1 - side];
            between.push(saturate(sound[1 - side][index]));
            sound[side][index] = filtered;
            sound[1 - side][index] = output.middle().into();
            if side == 1 {
                self.turn = if self.turn + 1 < self.size() {
                    self.turn + 1
                } else {
                    0
                };
            }
        }
        self.lines = lines.map(|side| side.map(|line| line.recent()));
    }

    fn size(&self) -> u32 {
        ram::SIZE - self.base
    }
}

/// One side's settings, with each address reduced to an offset inside the work area.
struct Network {
    base: u32,
    size: u32,
    input_volume: i16,
    wall: i16,
    iir: i16,
    /// For each reflection: its source, what it wrote last, and where it writes.
    reflections: [[u32; 3]; 2],
    combs: [(u32, i16); 4],
    /// For each all-pass filter: where it reads, where it writes, and its volume.
    all_passes: [(u32, u32, i16); 2],
}

impl Network {
    fn new(reverb: &Reverb, side: usize) -> Self {
        let volume = |register: usize| reverb.registers[register] as i16;
        let halfwords = |register: usize| i32::from(reverb.registers[register]) * 4;
        let offset = |register: usize, back: i32| {
            (halfwords(register) - back).rem_euclid(reverb.size() as i32) as u32
        };
        Self {
            base: reverb.base,
            size: reverb.size(),
            input_volume: volume(V_IN + side),
            wall: volume(V_WALL),
            iir: volume(V_IIR),
            reflections: [
                (D_SAME + side, M_SAME + side),
                (D_DIFF + 1 - side, M_DIFF + side),
            ]
            .map(|(source, target)| [offset(source, 0), offset(target, 1), offset(target, 0)]),
            combs: std::array::from_fn(|comb| {
                (offset(M_COMB[comb] + side, 0), volume(V_COMB[comb]))
            }),
            all_passes: std::array::from_fn(|filter| {
                let target = M_APF[filter] + side;
                (
                    offset(target, halfwords(D_APF[filter])),
                    offset(target, 0),
                    volume(V_APF[filter]),
                )
            }),
        }
    }

    #[inline]
    fn step(&self, ram: &mut SoundRam, turn: u32, input: i16, writes: bool) -> i16 {
        let address = |offset: u32| {
            let offset = offset.wrapping_add(turn);
            self.base
                .wrapping_add(offset.min(offset.wrapping_sub(self.size)))
        };
        let write = |ram: &mut SoundRam, offset: u32, value: i16| {
            if writes {
                ram.touch(address(offset), 1);
                ram.set(address(offset), value);
            }
        };
        let input = scale(input, self.input_volume);
        for [source, last, target] in self.reflections {
            let last = i32::from(ram.get(address(last)));
            let reflected = i32::from(saturate(input + scale(ram.get(address(source)), self.wall)));
            let smoothed = ((reflected - last).wrapping_mul(self.iir.into()) >> 15) + last;
            // A vIIR of exactly −1 negates the whole result.
            let sign = if self.iir == i16::MIN { -1 } else { 1 };
            write(ram, target, saturate(sign * smoothed));
        }
        let mut sound = saturate(
            self.combs
                .iter()
                .map(|&(offset, volume)| scale(ram.get(address(offset)), volume))
                .sum(),
        );
        for (source, target, volume) in self.all_passes {
            let delayed = ram.get(address(source));
            let fed = saturate(i32::from(sound) - scale(delayed, volume));
            write(ram, target, fed);
            sound = saturate(scale(fed, volume) + i32::from(delayed));
        }
        sound
    }
}
