//! The kernel's few calls to the GPU.

use super::guest::length;
use crate::machine::Machine;

const DATA: u32 = 0x1f80_1810;
const CONTROL: u32 = 0x1f80_1814;
const DMA_ADDRESS: u32 = 0x1f80_10a0;
const DMA_CONTROL: u32 = 0x1f80_10a8;
const DMA_PRIORITIES: u32 = 0x1f80_10f0;

/// The BIOS has shown its logos, so programs find the display on and the whole of video memory
/// open to drawing.
pub(super) fn boot(m: &mut Machine) {
    m.output(CONTROL, 0x0300_0000);
    m.output(DATA, 0xe100_0400);
    m.output(DATA, 0xe407_ffff);
}

pub(super) fn control(m: &mut Machine, command: u32) {
    m.output(CONTROL, command);
}

pub(super) fn status(m: &mut Machine) -> u32 {
    m.input(CONTROL)
}

/// Takes as long as the GPU has drawing left.
pub(super) fn sync(m: &mut Machine) {
    m.kernel.spent += m.overclock.ticks(m.io.gpu.busy_until() - m.now());
}

pub(super) fn send_word(m: &mut Machine, word: u32) {
    m.output(DATA, word);
}

pub(super) fn send_words(m: &mut Machine, from: u32, count: u32) {
    let size = length(count.saturating_mul(4));
    for offset in (0..size).step_by(4) {
        m.output(DATA, m.field(from, offset));
    }
    m.pay_for(size as usize);
}

pub(super) fn load_image(m: &mut Machine, x: u32, y: u32, width: u32, height: u32, from: u32) {
    m.output(DATA, 0xa000_0000);
    m.output(DATA, y << 16 | x & 0xffff);
    m.output(DATA, height << 16 | width & 0xffff);
    send_words(m, from, (width & 0xffff) * (height & 0xffff) / 2);
}

pub(super) fn send_list(m: &mut Machine, list: u32) {
    let priorities = m.input(DMA_PRIORITIES) | 0x800;
    m.output(CONTROL, 0x0400_0002);
    m.output(DMA_PRIORITIES, priorities);
    m.output(DMA_ADDRESS, list);
    m.output(DMA_CONTROL, 0x0100_0401);
}

pub(super) fn abort(m: &mut Machine) -> u32 {
    m.output(DMA_CONTROL, 0x401);
    for command in [0x0400_0000, 0x0200_0000, 0x0100_0000] {
        m.output(CONTROL, command);
    }
    CONTROL
}
