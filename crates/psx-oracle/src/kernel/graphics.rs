//! The kernel's few calls to the GPU.

use super::Arguments;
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

pub(super) fn control(m: &mut Machine, [command, ..]: Arguments) -> u32 {
    m.output(CONTROL, command);
    0
}

pub(super) fn status(m: &mut Machine, _: Arguments) -> u32 {
    m.input(CONTROL)
}

/// Takes as long as the GPU has drawing left.
pub(super) fn sync(m: &mut Machine, _: Arguments) -> u32 {
    m.kernel.spent += m.overclock.ticks(m.io.gpu.busy_until() - m.now());
    0
}

pub(super) fn send_word(m: &mut Machine, [word, ..]: Arguments) -> u32 {
    m.output(DATA, word);
    0
}

pub(super) fn send_words(m: &mut Machine, [from, count, ..]: Arguments) -> u32 {
    let size = length(count.saturating_mul(4));
    for offset in (0..size).step_by(4) {
        m.output(DATA, m.field(from, offset));
    }
    m.pay_for(size as usize);
    0
}

pub(super) fn load_image(m: &mut Machine, [x, y, width, height]: Arguments) -> u32 {
    for word in [
        0xa000_0000,
        y << 16 | x & 0xffff,
        height << 16 | width & 0xffff,
    ] {
        m.output(DATA, word);
    }
    send_words(
        m,
        [
            m.argument(4),
            (width & 0xffff) * (height & 0xffff) / 2,
            0,
            0,
        ],
    )
}

pub(super) fn send_list(m: &mut Machine, [list, ..]: Arguments) -> u32 {
    let priorities = m.input(DMA_PRIORITIES) | 0x800;
    let writes = [
        (CONTROL, 0x0400_0002),
        (DMA_PRIORITIES, priorities),
        (DMA_ADDRESS, list),
        (DMA_CONTROL, 0x0100_0401),
    ];
    for (register, value) in writes {
        m.output(register, value);
    }
    0
}

pub(super) fn abort(m: &mut Machine, _: Arguments) -> u32 {
    m.output(DMA_CONTROL, 0x401);
    for command in [0x0400_0000, 0x0200_0000, 0x0100_0000] {
        m.output(CONTROL, command);
    }
    CONTROL
}
