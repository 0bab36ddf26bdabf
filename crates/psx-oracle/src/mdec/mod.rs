//! The picture decoder: its commands, queues and pace. The arithmetic is in [`psx_media::mdec`].

mod output;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use psx_media::mdec::{Block, BlockReader, STANDARD_COSINES, STANDARD_QUANTISER};
use serde::{Deserialize, Serialize};

use crate::device::Wires;
use crate::time::Cycles;
use output::{Format, Output};

const DATA: u32 = 0;

const RESET: u32 = 1 << 31;
const REQUEST_INPUT: u32 = 1 << 30;
const REQUEST_OUTPUT: u32 = 1 << 29;

const DECODE: u32 = 1;
const SET_QUANTISERS: u32 = 2;
const SET_COSINES: u32 = 3;

/// Words in each queue, and in the blocks that DMA usually moves.
const QUEUE_WORDS: usize = 32;
/// The time for one block, so 2,688 cycles a macroblock. No measurement of a console is known:
/// DuckStation found that Disney's Treasure Planet needs this pace, and PCSX-ReARMed that Sol
/// Divide bears no quicker one.
const BLOCK_TIME: Cycles = Cycles(448);

/// The command under way: all that a reset clears.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Job {
    command: u32,
    /// Parameter words still to come.
    expected: u32,
    /// What the status register shows for them.
    shown: u16,
    /// Halfwords not yet used.
    input: VecDeque<u16>,
    reader: BlockReader,
    /// The macroblock so far.
    blocks: [Block<i8>; 6],
    blocks_done: u8,
    output: Output,
    /// When the output that is being worked out can be read.
    ready_at: Option<Cycles>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mdec {
    job: Job,
    control: u32,
    /// For brightness, and for colour.
    quantisers: [Block<u8>; 2],
    cosines: Block<i16>,
}

impl Default for Mdec {
    fn default() -> Self {
        Self {
            job: Job::default(),
            control: 0,
            quantisers: [STANDARD_QUANTISER; 2],
            cosines: STANDARD_COSINES,
        }
    }
}

impl Mdec {
    pub fn read(&mut self, offset: u32, wires: &mut Wires) -> u32 {
        if offset != DATA {
            return self.status();
        }
        // Some programs read without waiting for the status, so the data is there before its time.
        let word = self.job.output.next_by_blocks(self.format());
        self.decode(wires.now);
        word
    }

    pub fn write(&mut self, offset: u32, value: u32, wires: &mut Wires) {
        if offset == DATA {
            return self.dma_write(&[value], wires);
        }
        self.control = value;
        if value & RESET != 0 {
            self.job = Job::default();
        }
    }

    pub fn next_event(&self) -> Cycles {
        self.job.ready_at.unwrap_or(Cycles::NEVER)
    }

    pub fn run_event(&mut self, wires: &mut Wires) {
        self.job.ready_at = None;
        self.decode(wires.now);
    }

    pub fn steady_until(&self, offset: u32, now: Cycles) -> Cycles {
        if offset == DATA && self.job.output.len() > 0 {
            now
        } else {
            Cycles::NEVER
        }
    }

    pub fn dma_wants_words(&self) -> bool {
        self.control & REQUEST_INPUT != 0 && self.job.expected > 0 && !self.is_full()
    }

    pub fn dma_write(&mut self, words: &[u32], wires: &mut Wires) {
        for &word in words {
            if self.job.expected == 0 {
                self.begin(word);
            } else {
                self.take_parameter(word);
            }
        }
        self.decode(wires.now);
    }

    /// Monochrome blocks are smaller than a DMA block, so they are gathered until there are enough.
    pub fn dma_has_words(&self) -> bool {
        let more_coming = self.job.expected > 0 || !self.job.input.is_empty();
        let gathering = more_coming
            && self.format().macroblock_words().is_none()
            && self.readable() < QUEUE_WORDS;
        self.control & REQUEST_OUTPUT != 0 && self.readable() > 0 && !gathering
    }

    pub fn dma_read(&mut self, words: &mut [u32], wires: &mut Wires) {
        for word in words {
            *word = self.job.output.next_by_rows();
            // A DMA block longer than a macroblock goes on into the next without waiting for it.
            if self.job.output.len() == 0 {
                self.decode(wires.now);
            }
        }
        self.decode(wires.now);
    }

    fn format(&self) -> Format {
        Format(self.job.command)
    }

    fn readable(&self) -> usize {
        if self.job.ready_at.is_some() {
            0
        } else {
            self.job.output.len()
        }
    }

    fn is_full(&self) -> bool {
        self.job.command >> 29 == DECODE && self.job.input.len() >= 2 * QUEUE_WORDS
    }

    fn status(&self) -> u32 {
        let job = &self.job;
        let busy = job.expected > 0 || job.output.len() > 0;
        // Cr and Cb come first, and are numbered 4 and 5.
        let block = match self.format().macroblock_words() {
            Some(words) if self.readable() > 0 => 4 - (4 * self.readable()).div_ceil(words) as u32,
            _ => (u32::from(job.blocks_done) + 4) % 6,
        };
        u32::from(self.readable() == 0) << 31
            | u32::from(self.is_full()) << 30
            | u32::from(busy) << 29
            | u32::from(self.dma_wants_words()) << 28
            | u32::from(self.dma_has_words()) << 27
            | (job.command >> 25 & 15) << 23
            | block << 16
            | u32::from(job.shown)
    }

    fn begin(&mut self, command: u32) {
        let expected = match command >> 29 {
            DECODE => command & 0xffff,
            SET_QUANTISERS => 16 << (command & 1),
            SET_COSINES => 32,
            _ => 0,
        };
        let shown = match command >> 29 {
            DECODE..=SET_COSINES => expected.wrapping_sub(1) as u16,
            _ => command as u16,
        };
        self.job = Job {
            command,
            expected,
            shown,
            ..Job::default()
        };
    }

    fn take_parameter(&mut self, word: u32) {
        let job = &mut self.job;
        job.input.extend([word as u16, (word >> 16) as u16]);
        job.expected -= 1;
        job.shown = job.shown.wrapping_sub(1);
        match (job.command >> 29, job.expected) {
            (SET_QUANTISERS, 0) => {
                let steps = self.quantisers.as_flattened_mut().as_flattened_mut();
                let bytes = job.input.drain(..).flat_map(u16::to_le_bytes);
                for (step, byte) in steps.iter_mut().zip(bytes) {
                    *step = byte;
                }
            }
            (SET_COSINES, 0) => {
                let cosines = self.cosines.as_flattened_mut();
                for (cosine, half) in cosines.iter_mut().zip(job.input.drain(..)) {
                    *cosine = half as i16;
                }
            }
            _ => {}
        }
    }

    /// Works through the input for as long as the output has room: for one macroblock in colour, or
    /// for a DMA block's worth in monochrome.
    fn decode(&mut self, now: Cycles) {
        let format = self.format();
        let job = &mut self.job;
        let in_colour = format.macroblock_words().is_some();
        let room = if in_colour { 1 } else { QUEUE_WORDS };
        while job.command >> 29 == DECODE && job.output.len() < room {
            let Some(code) = job.input.pop_front() else {
                break;
            };
            let quantiser = &self.quantisers[usize::from(in_colour && job.blocks_done < 2)];
            let Some(block) = job.reader.push(code, quantiser, &self.cosines) else {
                continue;
            };
            let blocks = if in_colour {
                job.blocks[usize::from(job.blocks_done)] = block;
                job.blocks_done = (job.blocks_done + 1) % 6;
                if job.blocks_done > 0 {
                    continue;
                }
                job.output.push_macroblock(&job.blocks, format);
                6
            } else {
                job.output.push_grey_block(&block, format);
                1
            };
            job.ready_at = Some(job.ready_at.unwrap_or(now) + BLOCK_TIME * blocks);
        }
    }
}
