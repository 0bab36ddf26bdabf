//! Expected values are from the psx-spx reference, unless a test names a capture from a console.

mod drawing;
mod ports;
mod shortcuts;
mod timing;

use super::Gpu;
use crate::device::Wires;
use crate::irq::Interrupts;
use crate::time::Cycles;

const RED: u32 = 0x00_00ff;
const GREEN: u32 = 0x00_ff00;
const BLUE: u32 = 0xff_0000;

fn xy(x: i32, y: i32) -> u32 {
    (x & 0xffff | y << 16) as u32
}

/// A GPU with a clock and an interrupt controller, drawing to all of video memory.
#[derive(Clone)]
struct Bench {
    gpu: Gpu,
    interrupts: Interrupts,
    now: Cycles,
}

impl Bench {
    fn new() -> Self {
        let mut bench = Self {
            gpu: Gpu::new(false),
            interrupts: Interrupts::default(),
            now: Cycles::ZERO,
        };
        bench.gp0(&[0xe400_0000 | 511 << 10 | 1023]);
        bench
    }

    fn with<T>(&mut self, act: impl FnOnce(&mut Gpu, &mut Wires) -> T) -> T {
        let wires = &mut Wires::new(self.now, &mut self.interrupts);
        act(&mut self.gpu, wires)
    }

    fn gp0(&mut self, words: &[u32]) {
        self.with(|gpu, wires| gpu.dma_write(words, wires));
    }

    fn gp1(&mut self, word: u32) {
        self.with(|gpu, wires| gpu.write(4, word, wires));
    }

    fn data(&mut self) -> u32 {
        self.with(|gpu, wires| gpu.read(0, wires))
    }

    fn status(&mut self) -> u32 {
        self.with(|gpu, wires| gpu.read(4, wires))
    }

    fn next_blank(&mut self) {
        self.now = self.gpu.next_event();
        self.with(Gpu::run_event);
    }

    /// Uploads one row.
    fn put(&mut self, x: i32, y: i32, pixels: &[u16]) {
        self.gp0(&[0xa000_0000, xy(x, y), xy(pixels.len() as i32, 1)]);
        for two in pixels.chunks(2) {
            self.gp0(&[xy(two[0].into(), two[two.len() - 1].into())]);
        }
    }

    fn at(&self, x: usize, y: usize) -> u16 {
        self.gpu.painter.read(|vram| vram.get(x, y))
    }

    fn row<const N: usize>(&self, x: usize, y: usize) -> [u16; N] {
        std::array::from_fn(|i| self.at(x + i, y))
    }

    /// The top left corner, with `#` for each pixel that is not zero.
    fn sketch(&self, width: usize, height: usize) -> Vec<String> {
        let mark = |x, y| if self.at(x, y) == 0 { '.' } else { '#' };
        (0..height)
            .map(|y| (0..width).map(|x| mark(x, y)).collect())
            .collect()
    }
}
