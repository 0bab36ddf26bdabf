//! The kernel's handler of the vertical blank, which fills the program's pad buffers and serves the
//! cards.

use serde::{Deserialize, Serialize};

use super::card;
use super::firmware::label;
use super::guest::length;
use super::interrupts::{self, BLANK_COUNTER};
use super::layout::{EARLY_CARD_CALL, HIDDEN_PAD_BUFFERS};
use crate::irq::Irq;
use crate::machine::Machine;

const PRIORITY: u32 = 2;
const BUFFER_SIZE: u32 = 0x22;
const OUTPUT_SIZE: u32 = 6;
const NO_REPLY: u8 = 0xff;
const DIGITAL_PAD: u8 = 0x41;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Driver {
    /// For each port: a status, the pad's identifier, then its data.
    buffers: [u32; 2],
    /// For each port: a byte that says whether to send, then the bytes for the pad's motors.
    outputs: [u32; 2],
    /// Where `PAD_init` wants both pads' buttons as one word.
    buttons: u32,
    enabled: bool,
    /// If not, the blank is left for the program's own handler.
    acknowledges: bool,
}

pub(super) fn init(
    m: &mut Machine,
    first: u32,
    first_size: u32,
    second: u32,
    second_size: u32,
) -> u32 {
    for (buffer, size) in [(first, first_size), (second, second_size)] {
        if buffer != 0 {
            m.set_bytes(buffer, &vec![0; length(size) as usize]);
        }
    }
    let driver = &mut m.kernel.pads;
    driver.buffers = [first, second];
    driver.outputs = [0; 2];
    driver.buttons = 0;
    driver.enabled = true;
    1
}

pub(super) fn init_for_cards(m: &mut Machine, with_pads: u32) -> u32 {
    enable(m, with_pads);
    let call = m.bytes(label("early_card_call"), 16);
    m.set_bytes(EARLY_CARD_CALL, &call);
    1
}

pub(super) fn enable(m: &mut Machine, on: u32) {
    m.kernel.pads.enabled = on != 0;
}

pub(super) fn set_output(m: &mut Machine, first: u32, _first_size: u32, second: u32) {
    m.kernel.pads.outputs = [first, second];
}

/// Cards share the handler, so this starts them too.
pub(super) fn start(m: &mut Machine) -> u32 {
    interrupts::enqueue(m, PRIORITY, label("pad_entry"));
    interrupts::acknowledge(m, Irq::VBlank.bit());
    interrupts::unmask_counter(m, BLANK_COUNTER);
    interrupts::set_counter_acknowledging(m, BLANK_COUNTER, 0);
    set_acknowledging(m, 1);
    interrupts::leave_critical_section(m);
    1
}

pub(super) fn stop(m: &mut Machine) -> u32 {
    interrupts::dequeue(m, PRIORITY, label("pad_entry"));
    interrupts::set_counter_acknowledging(m, BLANK_COUNTER, 1);
    interrupts::leave_critical_section(m);
    1
}

pub(super) fn init_and_start(m: &mut Machine, kind: u32, buttons: u32) -> u32 {
    if kind & !1 != 0x2000_0000 {
        return 0;
    }
    let second = HIDDEN_PAD_BUFFERS + BUFFER_SIZE;
    init(m, HIDDEN_PAD_BUFFERS, BUFFER_SIZE, second, BUFFER_SIZE);
    m.kernel.pads.buttons = buttons;
    start(m);
    2
}

/// Both pads' buttons, 0 for held, each with its bytes swapped. Only a digital pad counts.
pub(super) fn buttons(m: &mut Machine) -> u32 {
    let [first, second] =
        [0, BUFFER_SIZE].map(|offset| match m.bytes(HIDDEN_PAD_BUFFERS + offset, 4)[..] {
            [0, DIGITAL_PAD, high, low] => u32::from(u16::from_be_bytes([high, low])),
            _ => 0xffff,
        });
    let both = second << 16 | first;
    if m.kernel.pads.buttons != 0 {
        m.set_field(m.kernel.pads.buttons, 0, both);
    }
    both
}

pub(super) fn set_acknowledging(m: &mut Machine, on: u32) -> bool {
    std::mem::replace(&mut m.kernel.pads.acknowledges, on != 0)
}

/// Whether a library has blanked a word of the driver's code, to take away what it does there.
fn is_patched(m: &Machine, place: &str) -> bool {
    m.field(label(place), 0) == 0
}

/// What a poll sends from the buffer at `address`.
fn output(m: &mut Machine, address: u32) -> Vec<u8> {
    if address == 0 || m.byte(address) == 0 {
        return Vec::new();
    }
    let most = if is_patched(m, "clips_output") {
        0xff
    } else {
        1
    };
    m.bytes(address.wrapping_add(1), OUTPUT_SIZE)
        .into_iter()
        .map(|byte| byte.min(most))
        .collect()
}

/// The driver's entry in its chain.
pub(super) fn poll(m: &mut Machine) -> u32 {
    if interrupts::pending(m) & Irq::VBlank.bit() == 0 {
        return 0;
    }
    let driver = m.kernel.pads.clone();
    for (port, buffer) in driver.buffers.into_iter().enumerate() {
        if driver.enabled && buffer != 0 {
            let sent = output(m, driver.outputs[port]);
            let reply =
                m.io.sio
                    .poll(port, &sent)
                    .map(|reply| [&[0], &reply[..]].concat());
            m.set_bytes(buffer, reply.as_deref().unwrap_or(&[NO_REPLY]));
        }
    }
    if driver.enabled && driver.buttons != 0 {
        buttons(m);
    }
    if driver.acknowledges && !is_patched(m, "acknowledges_blank") {
        interrupts::acknowledge(m, Irq::VBlank.bit());
    }
    card::serve(m);
    0
}
