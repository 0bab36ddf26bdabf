//! Reads of devices that recompiled code can make without leaving: those that change nothing,
//! while no event is due. Polling loops that cannot be skipped are made of them.

use crate::cpu::icache;
use crate::cpu::timing::Ticks;
use crate::io::Port;
use crate::machine::Machine;
use crate::ram::{Place, low_bytes};

/// What a block has done and not yet charged for.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    /// The bytes of code that it has fetched. If the instruction cache missed, the read is left
    /// to the interpreter.
    pub start: u32,
    pub length: u16,
    pub ticks: u16,
}

impl Pending {
    pub fn to_bits(self) -> u64 {
        u64::from(self.start) << 32 | u64::from(self.length) << 16 | u64::from(self.ticks)
    }

    fn from_bits(bits: u64) -> Self {
        Self {
            start: (bits >> 32) as u32,
            length: (bits >> 16) as u16,
            ticks: bits as u16,
        }
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Read {
    value: u64,
    /// What the read costs, or 0 if it is for the interpreter.
    wait: Ticks,
}

#[derive(Clone, Copy, Default)]
struct Known {
    address: u32,
    size: u32,
    read: Read,
    until: Ticks,
}

/// The latest such reads. They hold for one stay in recompiled code, in which no device is written.
#[derive(Default)]
pub(super) struct Reads([Known; 4]);

/// The CPU's clock holds the horizon meanwhile, and `budget` is the ticks left to it.
pub(super) extern "sysv64" fn read(
    reads: &mut Reads,
    m: &mut Machine,
    address: u32,
    size: u32,
    budget: i64,
    pending: u64,
) -> Read {
    let pending = Pending::from_bits(pending);
    let fetched = pending.start..pending.start.wrapping_add(pending.length.into());
    if !icache::lines(fetched).all(|line| m.cpu.icache.holds(line)) {
        return Read::default();
    }
    let ticks = m.cpu.ticks.0.wrapping_sub(budget as u64);
    let ticks = Ticks(ticks.wrapping_add(pending.ticks.into()));

    let is_same = |known: &Known| known.address == address && known.size == size;
    let index = reads.0.iter().position(is_same);
    if let Some(index) = index
        && ticks < reads.0[index].until
    {
        return reads.0[index].read;
    }
    let Some(known) = ask(m, address, size, ticks) else {
        return Read::default();
    };
    let replaced = index.unwrap_or(reads.0.len() - 1);
    reads.0[..=replaced].rotate_right(1);
    reads.0[0] = known;
    known.read
}

#[inline(never)]
fn ask(m: &mut Machine, address: u32, size: u32, ticks: Ticks) -> Option<Known> {
    if !address.is_multiple_of(size) || Place::of(address).is_some() {
        return None;
    }
    let port = Port::of(address)?;
    let wait = m.overclock.ticks(m.io.read_wait(port, size));
    let now = m.overclock.cycles(ticks);
    // The check point at the end of the read must have nothing to do.
    let steady_until = m.overclock.ticks(m.io.steady_until(port, size, now));
    let until = steady_until.min(m.deadline - wait);
    (ticks < until).then(|| {
        let value = (m.io.read(port, size, now, &mut m.ram) & low_bytes(size)).into();
        Known {
            address,
            size,
            read: Read { value, wait },
            until,
        }
    })
}
