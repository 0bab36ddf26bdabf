//! The kernel's own way to the disc. It reads the image, at the drive's double speed, and leaves
//! the drive itself to the program.

use psx_disc::{Entry, Lba, Msf, Sector};
use serde::{Deserialize, Serialize};

use super::FAILED;
use super::events::{self, BECOMES_READY};
use super::guest::{latin1, length};
use crate::machine::Machine;
use crate::time::Cycles;

pub(super) const SECTOR: u32 = Sector::DATA_SIZE as u32;
const SECTOR_TIME: Cycles = Cycles(Cycles::SECOND.0 / 150);

const CD_CLASS: u32 = 0xf000_0003;
const COMPLETED: u32 = 0x20;
const ERROR: u32 = 0x8000;
const MOTOR_ON: u32 = 2;
const LID_OPEN: u32 = 0x10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Driver {
    /// What a path that does not begin with a backslash is under.
    pub directory: String,
    /// Where the asynchronous calls read next.
    position: Lba,
    /// The handles of the driver's own events, which count against the program's allowance.
    events: Vec<u32>,
}

pub(super) fn boot(m: &mut Machine) {
    m.kernel.cd.events.clear();
    init(m);
}

pub(super) fn init(m: &mut Machine) -> u32 {
    remove(m);
    for spec in [0x10, COMPLETED, 0x40, 0x80, ERROR] {
        let handle = events::open(m, CD_CLASS, spec, BECOMES_READY, 0);
        events::enable(m, handle);
        m.kernel.cd.events.push(handle);
    }
    1
}

/// The SDK calls this as it starts, and so has all the events to itself.
pub(super) fn remove(m: &mut Machine) -> u32 {
    for handle in std::mem::take(&mut m.kernel.cd.events) {
        events::close(m, handle);
    }
    1
}

pub(super) fn find(m: &mut Machine, path: &str) -> Option<Entry> {
    pay_for_sectors(m, 1);
    let under = if path.starts_with(['\\', '/']) {
        ""
    } else {
        &m.kernel.cd.directory
    };
    m.disc.as_ref()?.find(&format!("{under}\\{path}")).ok()?
}

pub(super) fn read(m: &mut Machine, first: Lba, size: u32) -> Option<Vec<u8>> {
    pay_for_sectors(m, length(size).div_ceil(SECTOR));
    m.disc.as_ref()?.read(first, length(size)).ok()
}

fn pay_for_sectors(m: &mut Machine, count: u32) {
    m.kernel.spent += m.overclock.ticks(SECTOR_TIME * count.into());
}

pub(super) fn first_sector(m: &mut Machine, name: u32) -> u32 {
    let name = latin1(&m.string(name));
    find(m, &name).map_or(FAILED, |file| file.lba.0)
}

pub(super) fn read_sectors(m: &mut Machine, count: u32, first: u32, to: u32) -> u32 {
    let Some(bytes) = read(m, Lba(first), count.saturating_mul(SECTOR)) else {
        return FAILED;
    };
    m.set_bytes(to, &bytes);
    count
}

pub(super) fn status(m: &mut Machine) -> u32 {
    if m.disc.is_some() { MOTOR_ON } else { LID_OPEN }
}

/// Delivers the event by which an asynchronous call ends.
fn finish(m: &mut Machine, succeeded: bool) -> u32 {
    events::deliver(m, CD_CLASS, if succeeded { COMPLETED } else { ERROR });
    1
}

pub(super) fn complete(m: &mut Machine) -> u32 {
    finish(m, true)
}

pub(super) fn report_status(m: &mut Machine, to: u32) -> u32 {
    let status = status(m);
    m.set_byte(to, status as u8);
    finish(m, true)
}

pub(super) fn seek(m: &mut Machine, time: u32) -> u32 {
    let digits = [0, 1, 2].map(|index| m.byte(time.wrapping_add(index)));
    let position = Msf::from_bcd(digits).and_then(Msf::lba);
    m.kernel.cd.position = position.unwrap_or_default();
    finish(m, position.is_some())
}

/// Reads sectors of 2048 bytes, whatever the mode asks for.
pub(super) fn read_on(m: &mut Machine, count: u32, to: u32) -> u32 {
    let first = m.kernel.cd.position.0;
    m.kernel.cd.position = Lba(first.saturating_add(count));
    let succeeded = read_sectors(m, count, first, to) != FAILED;
    finish(m, succeeded)
}
