//! Makes a batch of samples, one voice at a time, doing only the work that somebody can notice.

use std::collections::VecDeque;

use psx_media::envelope::Volume;
use psx_media::saturate;
use serde::{Deserialize, Serialize};

use super::ram::SoundRam;
use super::registers::*;
use super::reverb::Reverb;
use super::voice::{Inputs, Voice};
use super::{BATCH, scale};

/// Samples in each of the four capture buffers at the start of memory: the drive's left and right, and two voices.
pub(super) const CAPTURE: u32 = 0x200;
const CAPTURED_VOICES: [usize; 2] = [1, 3];

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Noise {
    level: u16,
    timer: i32,
}

impl Noise {
    /// Writes the next samples, at the rate that the control register gives.
    fn run(&mut self, control: u16, sound: &mut [i16]) {
        let step = 4 + i32::from(control >> 8 & 3);
        let period = 0x2_0000 >> (control >> 10 & 15);
        if self.timer >= step * sound.len() as i32 {
            self.timer -= step * sound.len() as i32;
            return sound.fill(self.level as i16);
        }
        for sample in sound {
            self.timer -= step;
            if self.timer < 0 {
                self.level = self.level << 1 | !(self.level & 0x9c00).count_ones() as u16 & 1;
                self.timer += if self.timer + period < 0 {
                    2 * period
                } else {
                    period
                };
            }
            *sample = self.level as i16;
        }
    }
}

/// A left and a right sum for each sample of a batch.
struct Bus([[i32; BATCH]; 2]);

impl Bus {
    fn add(&mut self, side: usize, sound: &[i16], levels: &[i16]) {
        for ((sum, &sample), &level) in self.0[side].iter_mut().zip(sound).zip(levels) {
            *sum = sum.wrapping_add(scale(sample, level));
        }
    }
}

/// Room for a batch's work. Nothing in it outlives the batch.
struct Scratch {
    dry: Bus,
    wet: Bus,
    noise: [i16; BATCH],
    sounds: [[i16; BATCH]; 2],
    levels: [i16; BATCH],
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            dry: Bus([[0; BATCH]; 2]),
            wet: Bus([[0; BATCH]; 2]),
            noise: [0; BATCH],
            sounds: [[0; BATCH]; 2],
            levels: [0; BATCH],
        }
    }
}

/// All of the chip that moves with time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Mixer {
    /// Samples made since power-on.
    pub made: u64,
    pub ram: SoundRam,
    pub voices: [Voice; 24],
    pub main_volumes: [Volume; 2],
    pub reverb: Reverb,
    /// What the drive has sent and has not been played.
    pub cd: VecDeque<[i16; 2]>,
    /// For each side, how much of the drive's left and of its right it takes. 0x80 is all.
    pub cd_volumes: [[u8; 2]; 2],
    noise: Noise,
}

impl Mixer {
    /// Makes `count` samples, which may not pass a multiple of [`BATCH`], and adds them to `output` if there is
    /// one. The chip ends in the same state either way.
    pub fn run(&mut self, registers: &Registers, count: usize, output: Option<&mut Vec<[i16; 2]>>) {
        let scratch = &mut Scratch::default();
        let heard = output.is_some();
        self.noise
            .run(registers.get(SPUCNT), &mut scratch.noise[..count]);
        self.run_voices(registers, count, heard, scratch);
        self.run_cd(registers, count, heard, scratch);
        if registers.capture_is_watched() {
            (0..4).for_each(|buffer| self.ram.touch(self.capture_address(buffer), count as u32));
        }

        let writes = registers.has(REVERB_ON);
        let reverb_volumes = registers.volumes(REVERB_VOLUME);
        if writes || reverb_volumes != [0; 2] {
            self.reverb.run(
                &mut self.ram,
                self.made,
                scratch.wet.0.each_mut().map(|side| &mut side[..count]),
                writes,
                heard,
            );
        } else {
            self.reverb.idle(self.made, count);
        }

        for (volume, levels) in self.main_volumes.iter_mut().zip(&mut scratch.sounds) {
            volume.run(&mut levels[..count]);
        }
        if let Some(output) = output {
            output.extend((0..count).map(|index| {
                [0, 1].map(|side| {
                    let echo = scale(saturate(scratch.wet.0[side][index]), reverb_volumes[side]);
                    saturate(scale(
                        saturate(scratch.dry.0[side][index] + echo),
                        scratch.sounds[side][index],
                    ))
                })
            }));
        }
        self.made += count as u64;
    }

    fn run_voices(
        &mut self,
        registers: &Registers,
        count: usize,
        heard: bool,
        scratch: &mut Scratch,
    ) {
        let sounding = registers.has(ENABLED | UNMUTED);
        let dry = if sounding && heard { u32::MAX } else { 0 };
        let wet = if sounding && registers.has(REVERB_ON) {
            registers.voices(EON)
        } else {
            0
        };
        let modulated = registers.modulated();
        let noisy = registers.voices(NON);
        let [mut sound, mut before] = scratch.sounds.each_mut().map(|sound| &mut sound[..count]);
        let levels = &mut scratch.levels[..count];
        for index in 0..self.voices.len() {
            let has = |voices: u32| voices >> index & 1 == 1;
            let voice = &mut self.voices[index];
            let captured = CAPTURED_VOICES
                .iter()
                .position(|&captured| captured == index);
            let kept = captured.is_some() || has(modulated >> 1);
            let plays = has(modulated) || (!voice.envelope.is_off() && (kept || has(dry | wet)));
            if plays {
                let inputs = Inputs {
                    modulation: has(modulated).then_some(before),
                    noise: has(noisy).then_some(&scratch.noise[..count]),
                };
                voice.play(&mut self.ram, inputs, sound, levels);
            } else {
                voice.skip(&mut self.ram, has(noisy), levels);
                if kept {
                    sound.fill(0);
                }
            }
            for (side, volume) in voice.volumes.iter_mut().enumerate() {
                if volume.is_sweeping() || (plays && has(dry | wet)) {
                    volume.run(levels);
                }
                for (bus, voices) in [(&mut scratch.dry, dry), (&mut scratch.wet, wet)] {
                    if plays && has(voices) {
                        bus.add(side, sound, levels);
                    }
                }
            }
            if let Some(buffer) = captured {
                self.capture(2 + buffer as u32, sound);
            }
            std::mem::swap(&mut sound, &mut before);
        }
    }

    fn run_cd(&mut self, registers: &Registers, count: usize, heard: bool, scratch: &mut Scratch) {
        let available = count.min(self.cd.len());
        for (side, volume) in registers.volumes(CD_VOLUME).into_iter().enumerate() {
            let sound = &mut scratch.sounds[side][..count];
            let [of_left, of_right] = self.cd_volumes[side].map(i32::from);
            for (sample, &[left, right]) in sound.iter_mut().zip(&self.cd) {
                *sample = saturate((i32::from(left) * of_left + i32::from(right) * of_right) >> 7);
            }
            sound[available..].fill(0);
            self.capture(side as u32, sound);
            let levels = &mut scratch.levels[..available];
            levels.fill(volume);
            if heard && registers.has(CD_ON) {
                scratch.dry.add(side, sound, levels);
            }
            if registers.has(CD_ON | CD_REVERB) {
                scratch.wet.add(side, sound, levels);
            }
        }
        self.cd.drain(..available);
    }

    fn capture_address(&self, buffer: u32) -> u32 {
        buffer * CAPTURE + (self.made % u64::from(CAPTURE)) as u32
    }

    fn capture(&mut self, buffer: u32, sound: &[i16]) {
        self.ram.fill_from(self.capture_address(buffer), sound);
    }

    /// A number of samples, at least one, within which no interrupt can come unless at the last.
    pub fn samples_to_interrupt(&self, registers: &Registers) -> u32 {
        let Some(irq_address) = self.ram.irq_address else {
            return u32::MAX;
        };
        if registers.has(REVERB_ON) && self.reverb.covers(irq_address) {
            return 1;
        }
        let captured = irq_address < 4 * CAPTURE && registers.capture_is_watched();
        let to_capture = if captured {
            irq_address.wrapping_sub(self.made as u32) % CAPTURE + 1
        } else {
            u32::MAX
        };
        let modulated = registers.modulated();
        let voices = self.voices.iter().enumerate();
        voices
            .map(|(index, voice)| {
                voice.samples_to_irq_address(&self.ram, modulated >> index & 1 == 1)
            })
            .fold(to_capture, u32::min)
    }
}
