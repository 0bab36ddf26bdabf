//! Reads of devices that recompiled code can make without leaving: those that change nothing,
//! while no event is due. Polling loops that cannot be skipped are made of them.

use crate::cpu::timing::{DEVICE_WAIT, Ticks};
use crate::io::Port;
use crate::machine::Machine;
use crate::ram::low_bytes;

#[derive(Clone, Copy, Default)]
struct Known {
    address: u32,
    size: u32,
    value: u32,
    until: Ticks,
}

/// The latest such reads. They hold for one stay in recompiled code, in which no device is written.
#[derive(Default)]
pub(super) struct Reads([Known; 4]);

#[derive(Default)]
#[repr(C)]
pub(super) struct Read {
    value: u64,
    /// What the read costs, or 0 if it is for the interpreter.
    wait: Ticks,
}

/// The CPU's clock holds the horizon meanwhile, and `budget` is the ticks left to it.
pub(super) extern "sysv64" fn read(
    reads: &mut Reads,
    m: &mut Machine,
    address: u32,
    size: u32,
    budget: i64,
) -> Read {
    let wait = m.overclock.ticks(DEVICE_WAIT);
    let ticks = Ticks(m.cpu.ticks.0.wrapping_sub(budget as u64)) + wait;
    let is_same = |known: &Known| known.address == address && known.size == size;
    let remembered = reads
        .0
        .into_iter()
        .find(|known| is_same(known) && ticks < known.until);
    let known = remembered.or_else(|| {
        let known = ask(m, address, size, ticks)?;
        let replaced = reads
            .0
            .iter()
            .position(is_same)
            .unwrap_or(reads.0.len() - 1);
        reads.0[..=replaced].rotate_right(1);
        reads.0[0] = known;
        Some(known)
    });
    known.map_or_else(Read::default, |known| Read {
        value: known.value.into(),
        wait,
    })
}

#[inline(never)]
fn ask(m: &mut Machine, address: u32, size: u32, ticks: Ticks) -> Option<Known> {
    let port = Port::of(address)?;

    if !address.is_multiple_of(size) || ticks >= m.deadline {
        return None;
    }
    let now = m.overclock.cycles(ticks);
    let until = m.io.steady_until(port, size, now);
    (until > now).then(|| Known {
        address,
        size,
        value: m.io.read(port, size, now, &mut m.ram) & low_bytes(size),
        until: m.overclock.ticks(until).min(m.deadline),
    })
}
