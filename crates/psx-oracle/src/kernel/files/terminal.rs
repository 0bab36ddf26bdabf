//! The device `tty:`, which is the text output, and the ring buffers that the kernel offers to a
//! program's own terminal. Nothing can be typed.

use super::WRITE;
use super::block::{Field, FileBlock};
use crate::kernel::FAILED;
use crate::machine::Machine;

// A ring buffer is a word of flags, where to write next, where to read next, and the bytes.
const RING_IN: u32 = 4;
const RING_OUT: u32 = 8;
const RING_BYTES: u32 = 12;
const RING_SIZE: u32 = 256;

pub fn in_out(m: &mut Machine, block: u32, direction: u32) -> u32 {
    if direction != WRITE {
        return 0;
    }
    let file = FileBlock(block);
    let bytes = m.bytes(file.get(m, Field::Buffer), file.get(m, Field::Count));
    m.text.print(&bytes);
    bytes.len() as u32
}

/// Gives an empty line, where a console would wait for ever.
pub fn gets(m: &mut Machine, to: u32) -> u32 {
    m.set_byte(to, 0);
    to
}

/// The place in the ring after `at`.
fn after(ring: u32, at: u32) -> u32 {
    let first = ring.wrapping_add(RING_BYTES);
    first.wrapping_add(at.wrapping_sub(first).wrapping_add(1) % RING_SIZE)
}

/// A byte that does not fit is lost.
pub fn put_in_ring(m: &mut Machine, byte: u32, ring: u32) {
    let at = m.field(ring, RING_IN);
    if after(ring, at) != m.field(ring, RING_OUT) {
        m.set_byte(at, byte as u8);
        m.set_field(ring, RING_IN, after(ring, at));
    }
}

pub fn take_input(m: &mut Machine, ring: u32, byte: u32) {
    put_in_ring(m, byte, ring);
}

pub fn get_from_ring(m: &mut Machine, ring: u32) -> u32 {
    let at = m.field(ring, RING_OUT);
    if at == m.field(ring, RING_IN) {
        return FAILED;
    }
    m.set_field(ring, RING_OUT, after(ring, at));
    m.byte(at).into()
}
