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

/// The block that a start or repeat register names. The register's lowest bit is not used.
fn block_at(register: u16) -> u32 {
    u32::from(register & !1) * 4
}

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
    /// Whether it is still in the block that it was keyed on to.
    is_in_first_block: bool,
    /// Once a program has moved the loop of a voice that is under way, the sample's own flag does
    /// not move it back. Streamed speech depends on this.
    ignores_loop_start: bool,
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
            is_in_first_block: true,
            ..Self::default()
        };
        self.load(block_at(start), ram, true);
    }

    pub fn set_repeat(&mut self, register: u16) {
        self.repeat = register;
        self.ignores_loop_start |= !self.is_in_first_block;
    }

    /// Raises the interrupt if its address is in the block that the voice is moving through.
    pub fn touch_block(&self, ram: &mut SoundRam) {
        if self.pitch != 0 {
            ram.touch(self.address, BLOCK);
        }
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
            // A noise voice reads its sample too, but is not silenced by its end.
            if self.counter >= BLOCK_END
                && self.next_block(ram, silenced_at.is_none())
                && inputs.noise.is_none()
            {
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
    pub fn skip(&mut self, ram: &mut SoundRam, is_noise: bool, levels: &mut [i16]) {
        let mut silenced = self.envelope.is_off();
        self.counter += self.step(None) * levels.len() as u32;
        while self.counter >= BLOCK_END {
            silenced |= self.next_block(ram, !silenced) && !is_noise;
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
            block_at(self.repeat)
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
        self.is_in_first_block = false;
        self.load(self.next_address(), ram, decode);
        silences
    }

    #[inline]
    fn load(&mut self, address: u32, ram: &mut SoundRam, decode: bool) {
        ram.touch(address, BLOCK);
        self.address = address;
        self.flags = (ram.get(address) >> 8) as u8;
        if self.flags & FLAG_LOOP_START != 0 && !self.ignores_loop_start {
            self.repeat = (address / 4) as u16;
        }
        if decode {
            self.samples.copy_within(BLOCK_SAMPLES.., 0);
            self.samples[3..]
                .copy_from_slice(&spu::decode_block(&ram.block(address), &mut self.history));
        }
    }
}
