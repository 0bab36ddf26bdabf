//! The kernel's few calls to the GPU.

use super::Flow;
use super::firmware::label;
use super::guest::length;
use super::layout::DPCR;
use crate::machine::Machine;

const DATA: u32 = 0x1f80_1810;
const CONTROL: u32 = 0x1f80_1814;
const DMA_ADDRESS: u32 = 0x1f80_10a0;
const DMA_CONTROL: u32 = 0x1f80_10a8;

const DMA_BUSY: u32 = 1 << 24;
/// The bits of the GPU's status that are 0 while it takes no DMA.
const DMA_DIRECTION: u32 = 3 << 29;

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

/// While a list is being sent: lets time pass, and starts the function `again` afresh.
fn wait_for_dma(m: &mut Machine, again: &str) -> Option<Flow> {
    let is_sending = m.input(DMA_CONTROL) & DMA_BUSY != 0 && m.input(CONTROL) & DMA_DIRECTION != 0;
    if !is_sending {
        return None;
    }
    m.kernel.spent += m.time_slice();
    Some(Flow::Jump(label(again)))
}

/// Takes as long as the GPU has drawing left.
pub(super) fn sync(m: &mut Machine) -> Flow {
    wait_for_dma(m, "gpu_sync").unwrap_or_else(|| {
        m.kernel.spent += m.overclock.ticks(m.io.gpu.busy_until() - m.now());
        Flow::Return(0)
    })
}

pub(super) fn send_word(m: &mut Machine, word: u32) -> Flow {
    wait_for_dma(m, "GPU_cw").unwrap_or_else(|| {
        m.output(DATA, word);
        Flow::Return(0)
    })
}

pub(super) fn send_words(m: &mut Machine, from: u32, count: u32) -> Flow {
    wait_for_dma(m, "GPU_cwp").unwrap_or_else(|| write_words(m, from, count))
}

fn write_words(m: &mut Machine, from: u32, count: u32) -> Flow {
    let size = length(count.saturating_mul(4));
    for offset in (0..size).step_by(4) {
        m.output(DATA, m.field(from, offset));
    }
    m.pay_for(size as usize);
    Flow::Return(0)
}

pub(super) fn load_image(
    m: &mut Machine,
    x: u32,
    y: u32,
    width: u32,
    height: u32,
    from: u32,
) -> Flow {
    wait_for_dma(m, "GPU_dw").unwrap_or_else(|| {
        m.output(DATA, 0xa000_0000);
        m.output(DATA, y << 16 | x & 0xffff);
        m.output(DATA, height << 16 | width & 0xffff);
        write_words(m, from, (width & 0xffff) * (height & 0xffff) / 2)
    })
}

pub(super) fn send_list(m: &mut Machine, list: u32) -> Flow {
    wait_for_dma(m, "send_gpu_linked_list").unwrap_or_else(|| {
        let priorities = m.input(DPCR) | 0x800;
        m.output(CONTROL, 0x0400_0002);
        m.output(DPCR, priorities);
        m.output(DMA_ADDRESS, list);
        m.output(DMA_CONTROL, DMA_BUSY | 0x401);
        Flow::Return(0)
    })
}

pub(super) fn abort(m: &mut Machine) -> u32 {
    m.output(DMA_CONTROL, 0x401);
    for command in [0x0400_0000, 0x0200_0000, 0x0100_0000] {
        m.output(CONTROL, command);
    }
    CONTROL
}
