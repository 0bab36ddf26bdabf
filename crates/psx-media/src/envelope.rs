//! The sound chip's levels that move by themselves: a voice's ADSR envelope, and volume sweeps.

use serde::{Deserialize, Serialize};

/// The count at which a level takes a step.
const STEP_AT: u32 = 0x8000;

/// How a level moves.
#[derive(Clone, Copy)]
struct Slope {
    /// A shift of five bits and a step of two. The highest rate stands still.
    rate: u16,
    exponential: bool,
    falling: bool,
    /// Toward the negative limit, or up to zero from it.
    inverted: bool,
}

impl Slope {
    /// What is added to the level at the next step, and to the count at each sample.
    #[inline]
    fn pace(self, level: i32) -> (i32, u32) {
        let shift = u32::from(self.rate >> 2);
        let mut step = 7 - i32::from(self.rate & 3);
        if self.falling != (self.inverted && !(self.falling && self.exponential)) {
            step = !step;
        }
        step <<= 11_u32.saturating_sub(shift);
        let mut count = STEP_AT >> shift.saturating_sub(11);
        if self.exponential && self.falling {
            step = (step * level) >> 15;
        } else if self.exponential && level > 0x6000 {
            // A rise is not truly exponential: it only goes at a quarter of its pace near the top.
            let slower_count = shift.clamp(9, 11) - 9;
            step >>= 2 - slower_count;
            count >>= slower_count;
        }
        (step, if self.rate == 0x7f { 0 } else { count.max(1) })
    }

    #[inline]
    fn limit(self, level: i32) -> i32 {
        match (self.falling, self.inverted) {
            (false, _) => level.clamp(-0x8000, 0x7fff),
            (true, true) => level.clamp(-0x8000, 0),
            (true, false) => level.clamp(0, 0x7fff),
        }
    }
}

/// A level, and its count toward the next step.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Ramp {
    level: i16,
    count: u16,
}

impl Ramp {
    /// Writes the level at each sample until it has `arrived`, and returns the samples left over.
    #[inline]
    fn run<'a>(
        &mut self,
        slope: Slope,
        mut levels: &'a mut [i16],
        arrived: impl Fn(i16) -> bool,
    ) -> &'a mut [i16] {
        while !levels.is_empty() && !arrived(self.level) {
            let (step, count) = slope.pace(self.level.into());
            let next = slope.limit(i32::from(self.level) + step) as i16;
            if count == 0 || next == self.level {
                levels.fill(self.level);
                return &mut [];
            }
            // `count` is a power of two.
            let wait =
                ((STEP_AT - u32::from(self.count) + count - 1) >> count.trailing_zeros()) as usize;
            if wait > levels.len() {
                self.count += (count * levels.len() as u32) as u16;
                levels.fill(self.level);
                return &mut [];
            }
            let (held, rest) = levels.split_at_mut(wait);
            held.fill(self.level);
            *self = Self {
                level: next,
                count: 0,
            };
            levels = rest;
        }
        levels
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    #[default]
    Off,
    Attack,
    Decay,
    Sustain,
    Release,
}

/// How loud a voice is over time. The default is silent.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Envelope {
    phase: Phase,
    ramp: Ramp,
}

impl Envelope {
    /// That of a voice whose key has just gone down.
    pub fn attack() -> Self {
        Self {
            phase: Phase::Attack,
            ramp: Ramp::default(),
        }
    }

    /// Lets the key go.
    pub fn release(&mut self) {
        if !matches!(self.phase, Phase::Off | Phase::Release) {
            self.enter(Phase::Release);
        }
    }

    /// Whether it has died away.
    #[inline]
    pub fn is_off(&self) -> bool {
        self.phase == Phase::Off
    }

    /// The present level, of which 32767 is all.
    #[inline]
    pub fn level(&self) -> i16 {
        self.ramp.level
    }

    /// Goes on from another level.
    pub fn set_level(&mut self, level: i16) {
        self.ramp.level = level;
    }

    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.ramp.count = 0;
    }

    /// Writes the level at each of the next samples, under a voice's two ADSR registers.
    #[inline]
    pub fn run(&mut self, [low, high]: [u16; 2], mut levels: &mut [i16]) {
        let slope = |rate: u16, exponential: bool, falling: bool| Slope {
            rate,
            exponential,
            falling,
            inverted: false,
        };
        while !levels.is_empty() {
            let next;
            (levels, next) = match self.phase {
                Phase::Off => return levels.fill(0),
                Phase::Attack => {
                    let slope = slope(low >> 8 & 0x7f, low & 0x8000 != 0, false);
                    let is_done = |level| level == i16::MAX;
                    (self.ramp.run(slope, levels, is_done), Phase::Decay)
                }
                Phase::Decay => {
                    let slope = slope((low >> 4 & 15) << 2, true, true);
                    let sustain = (i32::from(low & 15) + 1) * 0x800;
                    let is_done = |level| i32::from(level) <= sustain;
                    (self.ramp.run(slope, levels, is_done), Phase::Sustain)
                }
                Phase::Sustain => {
                    let slope = slope(high >> 6 & 0x7f, high & 0x8000 != 0, high & 0x4000 != 0);
                    (self.ramp.run(slope, levels, |_| false), Phase::Sustain)
                }
                Phase::Release => {
                    let rate = if high & 0x1f == 0x1f {
                        0x7f
                    } else {
                        (high & 0x1f) << 2
                    };
                    let slope = slope(rate, high & 0x20 != 0, true);
                    (self.ramp.run(slope, levels, |level| level == 0), Phase::Off)
                }
            };
            if !levels.is_empty() {
                self.enter(next);
            }
        }
    }
}

/// A volume register: a fixed level, or a sweep from the level that it last had.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Volume {
    sweep: Option<u16>,
    ramp: Ramp,
}

impl Volume {
    /// Takes a value written to the register.
    pub fn set(&mut self, register: u16) {
        self.sweep = (register & 0x8000 != 0).then_some(register);
        self.ramp = Ramp {
            level: if self.sweep.is_some() {
                self.ramp.level
            } else {
                (register << 1) as i16
            },
            count: 0,
        };
    }

    /// The present level, of which 32767 is all.
    #[inline]
    pub fn level(&self) -> i16 {
        self.ramp.level
    }

    /// Whether the level is not a fixed one.
    #[inline]
    pub fn is_sweeping(&self) -> bool {
        self.sweep.is_some()
    }

    /// Writes the level at each of the next samples.
    #[inline]
    pub fn run(&mut self, levels: &mut [i16]) {
        let Some(sweep) = self.sweep else {
            return levels.fill(self.ramp.level);
        };
        let bit = |bit: u8| sweep >> bit & 1 == 1;
        let slope = Slope {
            rate: sweep & 0x7f,
            exponential: bit(14),
            falling: bit(13),
            inverted: bit(12),
        };
        self.ramp.run(slope, levels, |_| false);
    }
}
