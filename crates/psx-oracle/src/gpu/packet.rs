//! Cuts the stream of GP0 words into commands, and hands each to whatever carries it out.

use serde::{Deserialize, Serialize};

use super::transfer::{self, Transfer};
use super::vram::Region;
use super::{Gpu, cost};
use crate::device::Wires;
use crate::irq::Irq;
use crate::time::Cycles;

/// The words of the longest command, a shaded and textured quadrilateral.
const LONGEST: usize = 12;

/// A command's first word.
#[derive(Clone, Copy, Debug)]
pub struct Command(pub u32);

/// The families of commands, by the top three bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    Other,
    Polygon,
    Line,
    Rectangle,
    Copy,
    Upload,
    Download,
    Setting,
}

impl Command {
    const fn family(self) -> Family {
        match self.0 >> 29 {
            0 => Family::Other,
            1 => Family::Polygon,
            2 => Family::Line,
            3 => Family::Rectangle,
            4 => Family::Copy,
            5 => Family::Upload,
            6 => Family::Download,
            _ => Family::Setting,
        }
    }

    const fn bit(self, bit: u32) -> bool {
        self.0 >> bit & 1 != 0
    }

    /// Whether the texture is drawn without being multiplied by the colour.
    pub const fn is_raw(self) -> bool {
        self.bit(24)
    }

    pub const fn is_blended(self) -> bool {
        self.bit(25)
    }

    pub const fn is_textured(self) -> bool {
        self.bit(26)
    }

    /// Whether a polygon has a fourth vertex, or a line goes on past its second.
    pub const fn has_more_vertices(self) -> bool {
        self.bit(27)
    }

    /// Whether each vertex of a polygon or line has a colour of its own.
    pub const fn is_shaded(self) -> bool {
        self.bit(28)
    }

    /// The side of a rectangle, if it is one of the fixed squares.
    pub const fn side(self) -> Option<i32> {
        [None, Some(1), Some(8), Some(16)][self.0 as usize >> 27 & 3]
    }

    /// The words of a polygon or line from one vertex's position to the next.
    pub const fn vertex_stride(self) -> usize {
        let has_texel = matches!(self.family(), Family::Polygon) && self.is_textured();
        1 + self.is_shaded() as usize + has_texel as usize
    }

    /// The words that must arrive before the command can start, this one included.
    const fn count_words(self) -> usize {
        let flat = !self.is_shaded() as usize;
        match self.family() {
            Family::Other if self.0 >> 24 == 0x02 => 3,
            Family::Other | Family::Setting => 1,
            Family::Polygon => {
                flat + self.vertex_stride() * (3 + self.has_more_vertices() as usize)
            }
            Family::Line => flat + self.vertex_stride() * 2,
            Family::Rectangle => 2 + self.is_textured() as usize + self.side().is_none() as usize,
            Family::Copy => 4,
            Family::Upload | Family::Download => 3,
        }
    }

    fn length(self) -> usize {
        const LENGTHS: [u8; 256] = {
            let mut table = [0; 256];
            let mut code = 0;
            while code < table.len() {
                table[code] = Command((code as u32) << 24).count_words() as u8;
                code += 1;
            }
            table
        };
        LENGTHS[self.0 as usize >> 24].into()
    }
}

/// What the next word on GP0 will be.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Input {
    /// A command.
    #[default]
    Command,
    /// A parameter of the command that `words` begins with.
    Parameter { words: [u32; LONGEST], count: usize },
    /// The end of a polyline, or the first word of its next vertex. The line so far ends at
    /// `position`, in the colour of `command`.
    Vertex { command: u32, position: u32 },
    /// Two pixels for video memory.
    Pixels(Transfer),
}

impl Input {
    pub fn is_idle(&self) -> bool {
        matches!(self, Self::Command)
    }

    pub fn awaits_vertices(&self) -> bool {
        match self {
            Self::Parameter { words, .. } => {
                matches!(Command(words[0]).family(), Family::Polygon | Family::Line)
            }
            Self::Vertex { .. } => true,
            Self::Command | Self::Pixels(_) => false,
        }
    }

    fn starting_with(first: &[u32]) -> Self {
        let mut words = [0; LONGEST];
        words[..first.len()].copy_from_slice(first);
        let count = first.len();
        Self::Parameter { words, count }
    }
}

impl Gpu {
    /// Takes words on GP0.
    pub fn dma_write(&mut self, mut words: &[u32], wires: &mut Wires) {
        while let Some(&first) = words.first() {
            let length = Command(first).length();
            let taken = if self.input.is_idle() && length <= words.len() {
                self.execute(&words[..length], wires);
                length
            } else {
                self.receive_part(words, wires)
            };
            words = &words[taken..];
        }
    }

    /// Takes some of `words` for a command that is not all in one place, and returns how many.
    #[inline(never)]
    fn receive_part(&mut self, words: &[u32], wires: &mut Wires) -> usize {
        match &mut self.input {
            Input::Command => {
                self.input = Input::starting_with(words);
                words.len()
            }
            Input::Parameter { words: held, count } => {
                let length = Command(held[0]).length();
                let have = length.min(*count);
                let taken = words.len().min(length - have);
                held[have..][..taken].copy_from_slice(&words[..taken]);
                *count = have + taken;
                if *count == length {
                    let whole = *held;
                    self.input = Input::Command;
                    self.execute(&whole[..length], wires);
                }
                taken
            }
            Input::Vertex { .. } if words[0] & 0xf000_f000 == 0x5000_5000 => {
                self.input = Input::Command;
                1
            }
            &mut Input::Vertex { command, position } => {
                self.input = Input::starting_with(&[command, position]);
                0
            }
            Input::Pixels(upload) => {
                let masking = self.environment.masking;
                let taken = self
                    .painter
                    .write(|vram| upload.write(words, vram, masking));
                if upload.is_done() {
                    let region = upload.region;
                    self.input = Input::Command;
                    self.overwritten(region);
                }
                self.workload.add(cost::upload(taken), wires.now);
                taken
            }
        }
    }

    /// Carries out the command that is exactly `words`.
    #[inline]
    fn execute(&mut self, words: &[u32], wires: &mut Wires) {
        let command = Command(words[0]);
        let work = match command.family() {
            Family::Polygon => self.polygon(words),
            Family::Rectangle => self.rectangle(words),
            Family::Line => {
                if command.has_more_vertices() {
                    let colour = words[if command.is_shaded() { 2 } else { 0 }];
                    self.input = Input::Vertex {
                        command: command.0 & 0xff00_0000 | colour & 0xff_ffff,
                        position: words[words.len() - 1],
                    };
                }
                self.line(words)
            }
            Family::Setting => return self.environment.set(command.0),
            Family::Copy => return self.copy(words, wires.now),
            Family::Upload => {
                let region = transfer::region(words[1], words[2]);
                self.input = Input::Pixels(Transfer::new(region));
                return;
            }
            Family::Download => {
                let region = transfer::region(words[1], words[2]);
                self.stale.was_read |= self.stale.overlaps(region);
                self.download = Some(Transfer::new(region));
                return;
            }
            Family::Other => match command.0 >> 24 {
                0x01 => return self.palette.forget(),
                0x02 => self.fill(words),
                0x1f if !self.interrupting => {
                    self.interrupting = true;
                    return wires.raise(Irq::Gpu);
                }
                _ => return,
            },
        };
        self.workload.add(work, wires.now);
    }

    fn copy(&mut self, words: &[u32], now: Cycles) {
        let from = transfer::region(words[1], words[3]);
        let to = transfer::region(words[2], words[3]);
        let masking = self.environment.masking;
        self.painter.write(|vram| vram.copy(from, to, masking));
        if self.stale.overlaps(from) {
            self.stale.mark(to);
        } else {
            self.overwritten(to);
        }
        self.workload.add(cost::copy(to.pixels()), now);
    }

    /// Notes that a transfer has written up-to-date pixels to all of `region` that is unprotected.
    fn overwritten(&mut self, region: Region) {
        if self.stale.is_in_use && !self.environment.masking.check {
            self.stale.refresh(region);
        }
    }
}
