//! One voice: its place in a sample, and the sound that it makes there.

use psx_media::History;
use psx_media::envelope::{Envelope, Volume};
use psx_media::spu::{self, BLOCK_SAMPLES, FLAG_END, FLAG_LOOP_START, FLAG_REPEAT};
use serde::{Deserialize, Serialize};

use super::interpolation::interpolate;
use super::ram::{self, SoundRam};
use super::scale;

/// Halfwords in an ADPCM block.
const BLOCK: u32 = 8;
/// The pitch counter's value at the end of a block. It counts 4096ths of a sample.
const BLOCK_END: u32 = (BLOCK_SAMPLES as u32) << 12;
const FASTEST: u32 = 0x4000;

/// What a voice takes from the rest of the chip during a batch of samples.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    /// The sound of the voice before, if it bends this one's pitch.
    pub modulation: Option<&'a [i16]>,
    /// The noise that is played in the sample's place.
    pub noise: Option<&'a [i16]>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Voice {
    pub volumes: [Volume; 2],
    pub pitch: u16,
    pub adsr: [u16; 2],
    pub envelope: Envelope,
    /// The loop's start, in the units of its register.
    pub repeat: u16,
    /// Whether it has passed the end of its sample since it was keyed on.
    pub ended: bool,
    address: u32,
    flags: u8,
    counter: u32,
    history: History,
    /// The last three samples of the block before, and then this block's.
    samples: [i16; 3 + BLOCK_SAMPLES],
}

impl Voice {
    pub fn key_on(&mut self, start: u16, ram: &mut SoundRam) {
        *self = Self {
            volumes: self.volumes,
            pitch: self.pitch,
            adsr: self.adsr,
            repeat: self.repeat,
            envelope: Envelope::attack(),
            ..Self::default()
        };
        self.load(u32::from(start) * 4, ram, true);
    }

    /// Plays `sound.len()` samples into `sound`, using `levels`, which is as long, for the envelope.
    pub fn play(
        &mut self,
        ram: &mut SoundRam,
        inputs: Inputs,
        sound: &mut [i16],
        levels: &mut [i16],
    ) {
        let mut silenced_at = self.envelope.is_off().then_some(0);
        for (index, sample) in sound.iter_mut().enumerate() {
            let whole = (self.counter >> 12) as usize;
            let place = (self.counter >> 4) as u8;
            *sample = self.samples[whole..]
                .first_chunk()
                .map_or(0, |four| interpolate(four, place));
            self.counter += self.step(inputs.modulation.map(|sound| sound[index]));
            if self.counter >= BLOCK_END && self.next_block(ram, silenced_at.is_none()) {
                silenced_at.get_or_insert(index + 1);
            }
        }
        if let Some(noise) = inputs.noise {
            sound.copy_from_slice(noise);
        }
        self.run_envelope(levels, silenced_at);
        for (sample, &level) in sound.iter_mut().zip(&*levels) {
            *sample = scale(*sample, level) as i16;
        }
    }

    /// Leaves the voice as [`play`](Self::play) would with no modulation, without working out its sound.
    pub fn skip(&mut self, ram: &mut SoundRam, levels: &mut [i16]) {
        let mut silenced = self.envelope.is_off();
        self.counter += self.step(None) * levels.len() as u32;
        while self.counter >= BLOCK_END {
            silenced |= self.next_block(ram, !silenced);
        }
        if silenced {
            self.finish_silenced();
        } else {
            self.run_envelope(levels, None);
        }
    }

    /// A number of samples, at least one, within which the voice cannot reach the interrupt's address
    /// unless at the last.
    pub fn samples_to_irq_address(&self, ram: &SoundRam, modulated: bool) -> u32 {
        let step = if modulated { FASTEST } else { self.step(None) };
        let blocks = if ram.holds_irq_address(self.next_address(), BLOCK) {
            1
        } else {
            2
        };
        if step == 0 {
            u32::MAX
        } else {
            (blocks * BLOCK_END - self.counter).div_ceil(step)
        }
    }

    fn run_envelope(&mut self, levels: &mut [i16], silenced_at: Option<usize>) {
        self.envelope.run(self.adsr, levels);
        if let Some(index) = silenced_at {
            levels[index..].fill(0);
        }
        if silenced_at.is_some() || self.envelope.is_off() {
            self.finish_silenced();
        }
    }

    /// A voice that is off goes on reading blocks, but only keying on can make it heard again, and that
    /// starts afresh. So it need not decode them.
    fn finish_silenced(&mut self) {
        self.envelope = Envelope::default();
        self.history = History::default();
        self.samples = Default::default();
    }

    #[inline]
    fn step(&self, modulation: Option<i16>) -> u32 {
        // The modulator takes the pitch as signed, and its result as unsigned.
        let bend =
            |by: i16| ((i32::from(self.pitch as i16) * (i32::from(by) + 0x8000)) >> 15) as u16;
        u32::from(modulation.map_or(self.pitch, bend)).min(FASTEST)
    }

    fn next_address(&self) -> u32 {
        if self.flags & FLAG_END != 0 {
            u32::from(self.repeat) * 4
        } else {
            (self.address + BLOCK) % ram::SIZE
        }
    }

    /// Moves on a block, and says whether the one just played silences the voice.
    #[inline]
    fn next_block(&mut self, ram: &mut SoundRam, decode: bool) -> bool {
        let silences = self.flags & (FLAG_END | FLAG_REPEAT) == FLAG_END;
        self.ended |= self.flags & FLAG_END != 0;
        self.counter -= BLOCK_END;
        self.load(self.next_address(), ram, decode);
        silences
    }

    #[inline]
    fn load(&mut self, address: u32, ram: &mut SoundRam, decode: bool) {
        ram.touch(address, BLOCK);
        self.address = address;
        self.flags = (ram.get(address) >> 8) as u8;
        if self.flags & FLAG_LOOP_START != 0 {
            self.repeat = (address / 4) as u16;
        }
        if decode {
            self.samples.copy_within(BLOCK_SAMPLES.., 0);
            self.samples[3..]
                .copy_from_slice(&spu::decode_block(&ram.block(address), &mut self.history));
        }
    }
}
