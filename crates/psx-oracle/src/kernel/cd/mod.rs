//! The kernel's way to the disc. The calls that wait read whatever disc is in the drive, in the
//! time that double speed takes, and remember nothing of it.

pub(super) mod requests;

use psx_disc::{Entry, Lba, Sector};
use serde::{Deserialize, Serialize};

use super::events::{self, BECOMES_READY};
use super::guest::{latin1, length};
use super::{FAILED, interrupts};
use crate::irq::Irq;
use crate::machine::Machine;
use crate::time::Cycles;

pub(super) const SECTOR: u32 = Sector::DATA_SIZE as u32;
const SECTOR_TIME: Cycles = Cycles(Cycles::SECOND.0 / 150);

/// The interrupts that the driver unmasks.
pub(super) const INTERRUPTS: u32 = Irq::Cdrom.bit() | Irq::Dma.bit();

const CD_CLASS: u32 = 0xf000_0003;
const TRANSFERRED: u32 = 0x10;
const COMPLETED: u32 = 0x20;
const DATA_READY: u32 = 0x40;
const DATA_END: u32 = 0x80;
const ERROR: u32 = 0x8000;
const SPECS: [u32; 5] = [TRANSFERRED, COMPLETED, DATA_READY, DATA_END, ERROR];

const MOTOR_ON: u32 = 2;
const LID_OPEN: u32 = 0x10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Driver {
    /// What a path that does not begin with a backslash is under.
    pub directory: String,
    /// The handles of the driver's own events, which count against the program's allowance.
    events: Vec<u32>,
    request: Option<requests::Request>,
    /// The status and the code of the drive's last error.
    last_error: [u8; 2],
}

/// After the control blocks have been made afresh.
pub(super) fn boot(m: &mut Machine) {
    m.kernel.cd.events.clear();
    m.kernel.cd.request = None;
    open_events(m);
}

fn open_events(m: &mut Machine) {
    for spec in SPECS {
        let handle = events::open(m, CD_CLASS, spec, BECOMES_READY, 0);
        events::enable(m, handle);
        m.kernel.cd.events.push(handle);
    }
}

pub(super) fn init(m: &mut Machine) -> u32 {
    remove(m);
    open_events(m);
    interrupts::acknowledge(m, INTERRUPTS);
    m.io.interrupts.mask |= INTERRUPTS;
    interrupts::leave_critical_section(m);
    1
}

/// The SDK calls this as it starts, and so has all the events to itself.
pub(super) fn remove(m: &mut Machine) -> u32 {
    interrupts::enter_critical_section(m);
    requests::abandon(m);
    for handle in std::mem::take(&mut m.kernel.cd.events) {
        events::close(m, handle);
    }
    1
}

pub(super) fn find(m: &mut Machine, path: &str) -> Option<Entry> {
    pay_for_sectors(m, 1);
    note_empty_tray(m);
    let is_absolute = path.starts_with(['\\', '/']);
    let under = if is_absolute {
        ""
    } else {
        &m.kernel.cd.directory
    };
    m.disc.as_ref()?.find(&format!("{under}\\{path}")).ok()?
}

/// Reads whole sectors, and leaves the head after them.
pub(super) fn read(m: &mut Machine, first: Lba, count: u32) -> Option<Vec<u8>> {
    let size = length(count.saturating_mul(SECTOR));
    pay_for_sectors(m, size / SECTOR);
    note_empty_tray(m);
    let bytes = m.disc.as_ref()?.read(first, size).ok()?;
    leave_head_after(m, first, size);
    Some(bytes)
}

/// Leaves the drive as a read of `size` bytes from `first` would.
pub(super) fn leave_head_after(m: &mut Machine, first: Lba, size: u32) {
    if let Some(disc) = &m.disc {
        m.io.cdrom
            .rest_after_read(first + size.div_ceil(SECTOR), disc);
    }
}

fn note_empty_tray(m: &mut Machine) {
    if m.disc.is_none() && !m.io.cdrom.lid_is_open() {
        let note = "the program asked the kernel to read the disc, and the tray is empty; give it one with --insert";
        m.text.note(note.into());
    }
}

fn pay_for_sectors(m: &mut Machine, count: u32) {
    m.kernel.spent += m.overclock.ticks(SECTOR_TIME * count.into());
}

pub(super) fn first_sector(m: &mut Machine, name: u32) -> u32 {
    let name = latin1(&m.string(name));
    find(m, &name).map_or(FAILED, |file| file.lba.0)
}

pub(super) fn read_sectors(m: &mut Machine, count: u32, first: u32, to: u32) -> u32 {
    let Some(bytes) = read(m, Lba(first), count) else {
        return FAILED;
    };
    m.place_bytes(to, &bytes);
    count
}

pub(super) fn status(m: &mut Machine) -> u32 {
    if m.disc.is_some() { MOTOR_ON } else { LID_OPEN }
}

pub(super) fn last_error(m: &mut Machine, status: u32, code: u32) {
    let [last_status, last_code] = m.kernel.cd.last_error;
    m.set_byte(status, last_status);
    m.set_byte(code, last_code);
}
