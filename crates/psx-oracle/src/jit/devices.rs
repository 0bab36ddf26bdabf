//! Reads of devices that recompiled code can make without leaving: those that change nothing,
//! while no event is due. Polling loops that cannot be skipped are made of them.

use crate::cpu::timing::{DEVICE_WAIT, Ticks};
use crate::io::Port;
use crate::machine::Machine;
use crate::ram::low_bytes;

#[derive(Clone, Copy, Default)]
struct Known {
    /// The address, and the size above it.
    key: u64,
    value: u32,
    until: Ticks,
}

/// The latest such reads. They hold for one stay in recompiled code, in which no device is written.
#[derive(Default)]
pub(super) struct Reads([Known; 4]);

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
    let key = u64::from(address) | u64::from(size) << 32;
    let remembered = reads
        .0
        .iter()
        .find(|known| known.key == key && ticks < known.until)
        .copied();
    match remembered.or_else(|| ask(reads, m, key, ticks)) {
        Some(known) => Read {
            value: known.value.into(),
            wait,
        },
        None => Read {
            value: 0,
            wait: Ticks(0),
        },
    }
}

#[inline(never)]
fn ask(reads: &mut Reads, m: &mut Machine, key: u64, ticks: Ticks) -> Option<Known> {
    let (address, size, now) = (key as u32, (key >> 32) as u32, m.overclock.cycles(ticks));
    let port = Port::of(address).filter(|_| address.is_multiple_of(size) && ticks < m.deadline)?;
    // The kernel's own part of the ROM is memory, and has memory's wait.
    let until = Some(m.io.steady_until(port, size, now))
        .filter(|&until| until > now && port != Port::BlankRom)?;
    let known = Known {
        key,
        value: m.io.read(port, size, now, &mut m.ram) & low_bytes(size),
        until: m.overclock.ticks(until).min(m.deadline),
    };
    let oldest = reads
        .0
        .iter()
        .position(|old| old.key == key)
        .unwrap_or(reads.0.len() - 1);
    reads.0[..=oldest].rotate_right(1);
    reads.0[0] = known;
    Some(known)
}
