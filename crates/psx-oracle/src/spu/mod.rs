//! The sound chip: 24 voices, reverb, the drive's sound, and 512 KB of memory.
//!
//! It runs behind the rest of the console, and catches up in one batch when it is written to, when a
//! register that moves is read, when an interrupt may be due, and every [`BATCH`] samples.

mod interpolation;
mod mixer;
mod ram;
mod registers;
mod reverb;
#[cfg(test)]
mod tests;
mod voice;

use psx_media::envelope::Envelope;
use serde::{Deserialize, Serialize};

use crate::device::Wires;
use crate::irq::Irq;
use crate::time::Cycles;
use mixer::{CAPTURE, Mixer};
use registers::*;

/// The time of one sample.
const SAMPLE: u64 = 768;
/// The most samples made at once: one turn of the capture buffers.
const BATCH: usize = CAPTURE as usize;
/// Halfwords that can wait for a manual write to begin.
const TRANSFER_QUEUE: usize = 32;

/// The drive's volumes that send each side whole to its own.
pub(crate) const CD_STRAIGHT: [[u8; 2]; 2] = [[0x80, 0], [0, 0x80]];

/// A sample at a volume, of which 0x8000 would be all.
#[inline]
fn scale(sample: i16, volume: i16) -> i32 {
    i32::from(sample).wrapping_mul(volume.into()) >> 15
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Spu {
    registers: Registers,
    mixer: Mixer,
    /// Where the next halfword of a transfer goes.
    transfer_address: u32,
    transfer_queue: Vec<u16>,
    /// The interrupt flag, which stays set until the interrupt is disabled.
    interrupting: bool,
    next_batch: Cycles,
    /// The sound made so far, if anybody wants it.
    #[serde(skip)]
    output: Option<Vec<[i16; 2]>>,
}

impl Default for Spu {
    /// Switched on and at full volume, as a program finds it after the console's start-up chime.
    fn default() -> Self {
        let mut spu = Self {
            registers: Registers::default(),
            mixer: Mixer::default(),
            transfer_address: 0,
            transfer_queue: Vec::new(),
            interrupting: false,
            next_batch: Cycles(BATCH as u64 * SAMPLE),
            output: None,
        };
        for (offset, value) in [
            (SPUCNT, ENABLED | UNMUTED),
            (TRANSFER_CONTROL, 4),
            (MAIN_VOLUME, 0x3fff),
            (MAIN_VOLUME + 2, 0x3fff),
        ] {
            spu.store(offset, value);
        }
        spu.mixer.cd_volumes = CD_STRAIGHT;
        spu
    }
}

impl Spu {
    /// Starts or stops keeping the sound for [`take_samples`](Self::take_samples).
    pub fn set_capture(&mut self, on: bool) {
        self.output = on.then(|| self.output.take().unwrap_or_default());
    }

    /// The left and right samples made since the last call. They lag the console by a batch at most.
    pub fn take_samples(&mut self) -> Vec<[i16; 2]> {
        self.output.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// How many of the drive's samples are still to be played.
    pub fn cd_backlog(&self, now: Cycles) -> usize {
        self.mixer
            .cd
            .len()
            .saturating_sub((now.0 / SAMPLE - self.mixer.made) as usize)
    }

    /// Queues samples from the drive.
    pub fn play_cd(&mut self, frames: impl IntoIterator<Item = [i16; 2]>, wires: &mut Wires) {
        self.catch_up(wires.now);
        self.mixer.cd.extend(frames);
        self.settle(wires);
    }

    /// Drops the drive's samples that have not been played.
    pub fn drop_cd(&mut self, wires: &mut Wires) {
        self.run_event(wires);
        self.mixer.cd.clear();
    }

    /// Sets how much of the drive's left and right goes to each side from now on.
    pub fn set_cd_volumes(&mut self, volumes: [[u8; 2]; 2], wires: &mut Wires) {
        if volumes != self.mixer.cd_volumes {
            self.run_event(wires);
            self.mixer.cd_volumes = volumes;
        }
    }

    pub fn read(&mut self, offset: u32, wires: &mut Wires) -> u16 {
        if Self::moves(offset) {
            self.catch_up(wires.now);
            self.settle(wires);
        }
        let voices = &self.mixer.voices;
        let side = (offset as usize / 2) % 2;
        match offset {
            ..VOICES_END if offset % 16 == VOICE_ADSR_VOLUME => {
                voices[offset as usize / 16].envelope.level() as u16
            }
            ..VOICES_END if offset % 16 == VOICE_REPEAT => voices[offset as usize / 16].repeat,
            VOICE_CURRENT_VOLUMES..VOICE_CURRENT_VOLUMES_END => {
                voices[(offset - VOICE_CURRENT_VOLUMES) as usize / 4].volumes[side].level() as u16
            }
            SPUSTAT => self.status(wires.now),
            _ if offset & !2 == CURRENT_MAIN_VOLUME => self.mixer.main_volumes[side].level() as u16,
            _ if offset & !2 == ENDX => voices
                .iter()
                .skip(16 * side)
                .take(16)
                .rfold(0, |bits, voice| bits << 1 | u16::from(voice.ended)),
            _ => self.registers.get(offset),
        }
    }

    pub fn write(&mut self, offset: u32, value: u16, wires: &mut Wires) {
        self.catch_up(wires.now);
        self.store(offset, value);
        self.settle(wires);
    }

    pub fn next_event(&self) -> Cycles {
        self.next_batch
    }

    pub fn run_event(&mut self, wires: &mut Wires) {
        self.catch_up(wires.now);
        self.settle(wires);
    }

    pub fn steady_until(&self, offset: u32, now: Cycles) -> Cycles {
        const HALF_CAPTURE: u64 = CAPTURE as u64 / 2 * SAMPLE;
        match offset {
            SPUSTAT => Cycles((now.0 / HALF_CAPTURE + 1) * HALF_CAPTURE),
            _ if !Self::moves(offset) => Cycles::NEVER,
            _ if now.0 / SAMPLE == self.mixer.made => Cycles((self.mixer.made + 1) * SAMPLE),
            _ => now,
        }
    }

    pub fn dma_write(&mut self, words: &[u32], wires: &mut Wires) {
        self.catch_up(wires.now);
        for half in words
            .iter()
            .flat_map(|&word| [word as i16, (word >> 16) as i16])
        {
            let address = self.advance_transfer();
            self.mixer.ram.set(address, half);
        }
        self.settle(wires);
    }

    pub fn dma_read(&mut self, words: &mut [u32], wires: &mut Wires) {
        self.catch_up(wires.now);
        for word in words {
            let addresses = [self.advance_transfer(), self.advance_transfer()];
            let [low, high] =
                addresses.map(|address| u32::from(self.mixer.ram.get(address) as u16));
            *word = low | high << 16;
        }
        self.settle(wires);
    }

    /// Whether a register changes as samples are made.
    fn moves(offset: u32) -> bool {
        match offset {
            ..VOICES_END => offset % 16 >= VOICE_ADSR_VOLUME,
            VOICE_CURRENT_VOLUMES..VOICE_CURRENT_VOLUMES_END => true,
            _ => matches!(offset & !2, ENDX | CURRENT_MAIN_VOLUME),
        }
    }

    fn status(&self, now: Cycles) -> u16 {
        let control = self.registers.get(SPUCNT);
        let requests = match control & TRANSFER_MODE {
            // psx-spx gives bit 8, and `DMATimingToDevice` of RobertPeip/PSX waits for bit 9.
            DMA_WRITE => 0x380,
            DMA_READ => 0x280,
            _ => 0,
        };
        let second_half = self.registers.capture_is_watched()
            && now.0 / SAMPLE % u64::from(CAPTURE) >= u64::from(CAPTURE / 2);
        control & 0x3f | u16::from(self.interrupting) << 6 | requests | u16::from(second_half) << 11
    }

    fn store(&mut self, offset: u32, value: u16) {
        let was_enabled = self.registers.has(ENABLED);
        self.registers.set(offset, value);
        let mixer = &mut self.mixer;
        let side = (offset as usize / 2) % 2;
        let chosen = (0..16)
            .filter(|bit| value >> bit & 1 == 1)
            .map(|bit| 16 * side + bit)
            .filter(|&voice| voice < 24);
        match offset {
            ..VOICES_END => {
                let voice = &mut mixer.voices[offset as usize / 16];
                match offset % 16 {
                    VOICE_VOLUME_LEFT | VOICE_VOLUME_RIGHT => voice.volumes[side].set(value),
                    VOICE_PITCH => voice.pitch = value,
                    VOICE_ADSR_LOW | VOICE_ADSR_HIGH => voice.adsr[side] = value,
                    VOICE_ADSR_VOLUME => voice.envelope.set_level(value as i16),
                    VOICE_REPEAT => voice.set_repeat(value),
                    _ => {}
                }
            }
            M_BASE => mixer.reverb.set_base(value),
            REVERB..VOICE_CURRENT_VOLUMES => {
                mixer.reverb.registers[(offset - REVERB) as usize / 2] = value
            }
            TRANSFER_ADDRESS => self.transfer_address = u32::from(value) * 4,
            TRANSFER_FIFO if self.transfer_queue.len() < TRANSFER_QUEUE => {
                self.transfer_queue.push(value)
            }
            SPUCNT => {
                self.interrupting &= value & IRQ_ON != 0;
                if was_enabled && value & ENABLED == 0 {
                    mixer
                        .voices
                        .iter_mut()
                        .for_each(|voice| voice.envelope = Envelope::default());
                }
            }
            _ if offset & !2 == MAIN_VOLUME => mixer.main_volumes[side].set(value),
            _ if offset & !2 == KOFF => {
                chosen.for_each(|voice| mixer.voices[voice].envelope.release())
            }
            _ if offset & !2 == KON => {
                chosen.for_each(|voice| {
                    mixer.voices[voice].key_on(
                        self.registers.get(16 * voice as u32 + VOICE_START),
                        &mut mixer.ram,
                    )
                });
            }
            _ => {}
        }
        let armed = self.registers.has(ENABLED | IRQ_ON) && !self.interrupting;
        let was_armed_at = self.mixer.ram.irq_address;
        self.mixer.ram.irq_address = armed.then(|| u32::from(self.registers.get(IRQ_ADDRESS)) * 4);
        if self.mixer.ram.irq_address != was_armed_at {
            for voice in &self.mixer.voices {
                voice.touch_block(&mut self.mixer.ram);
            }
        }
        if self.registers.get(SPUCNT) & TRANSFER_MODE == MANUAL_WRITE {
            for half in std::mem::take(&mut self.transfer_queue) {
                let address = self.advance_transfer();
                self.mixer.ram.set(address, half as i16);
            }
        }
    }

    fn advance_transfer(&mut self) -> u32 {
        let address = self.transfer_address;
        self.transfer_address = (address + 1) % ram::SIZE;
        self.mixer.ram.touch(address, 1);
        address
    }

    fn samples_left_in_batch(&self) -> u64 {
        BATCH as u64 - self.mixer.made % BATCH as u64
    }

    fn catch_up(&mut self, now: Cycles) {
        while let Some(behind @ 1..) = (now.0 / SAMPLE).checked_sub(self.mixer.made) {
            let count = behind.min(self.samples_left_in_batch());
            self.mixer
                .run(&self.registers, count as usize, self.output.as_mut());
        }
    }

    /// Raises the interrupt if its address has been reached, and plans the next batch.
    fn settle(&mut self, wires: &mut Wires) {
        if std::mem::take(&mut self.mixer.ram.irq_reached) {
            self.interrupting = true;
            wires.raise(Irq::Spu);
        }
        let samples = self
            .samples_left_in_batch()
            .min(self.mixer.samples_to_interrupt(&self.registers).into());
        self.next_batch = Cycles((self.mixer.made + samples) * SAMPLE);
    }
}
