//! The CD drive.

use super::dma::Channel;
use super::{Port, port};
use crate::format::SECTOR;

/// Selects what the other three registers mean, and reads as the status.
const BANK: Port<u8> = port(0x800);
/// In bank 0 it takes a command. It reads as the response.
const COMMAND: Port<u8> = port(0x801);
/// In bank 0 it takes a parameter, and in bank 1 the interrupts that are enabled.
const PARAMETER: Port<u8> = port(0x802);
/// In bank 0 it asks for a sector's data, and in bank 1 it holds the interrupt's number.
const REQUEST: Port<u8> = port(0x803);
/// The bus's timings for the drive.
const BUS_DELAYS: [(Port<u32>, u32); 2] = [(port(0x18), 0x0002_0943), (port(0x20), 0x0000_1325)];

const HAS_RESPONSE: u8 = 1 << 5;
const HAS_DATA: u8 = 1 << 6;
const IS_BUSY: u8 = 1 << 7;
const EVERY_INTERRUPT: u8 = 0x1f;
const WANT_DATA: u8 = 0x80;
const DOUBLE_SPEED: u8 = 0x80;
/// The sectors before the disc's first, by the drive's count.
const LEAD_IN: u32 = 150;

#[derive(Clone, Copy)]
enum Command {
    Setloc = 0x02,
    ReadN = 0x06,
    Pause = 0x09,
    Setmode = 0x0e,
}

#[derive(Clone, Copy)]
enum Interrupt {
    Sector = 1,
    Complete = 2,
    Accepted = 3,
    Error = 5,
}

pub fn start() {
    for (port, value) in BUS_DELAYS {
        port.set(value);
    }
    BANK.set(1);
    REQUEST.set(EVERY_INTERRUPT);
    PARAMETER.set(EVERY_INTERRUPT);
    send(Command::Setmode, &[DOUBLE_SPEED]);
}

/// Fills `words`, which is a whole number of sectors long, from sector `first` on.
pub fn read(first: u32, words: &mut [u32]) {
    // The drive refuses a Pause while it is still seeking.
    if words.is_empty() {
        return;
    }
    let at = first + LEAD_IN;
    let bcd = |number: u32| (number / 10 * 16 + number % 10) as u8;
    send(
        Command::Setloc,
        &[at / 75 / 60, at / 75 % 60, at % 75].map(bcd),
    );
    send(Command::ReadN, &[]);
    for sector in words.chunks_exact_mut(SECTOR / 4) {
        wait_for(Interrupt::Sector);
        BANK.set(0);
        REQUEST.set(0);
        REQUEST.set(WANT_DATA);
        while BANK.get() & HAS_DATA == 0 {}
        let one_block = 1 << 16 | sector.len() as u32;
        // SAFETY: it writes just this sector's words, and is waited for.
        unsafe { Channel::Drive.start(sector.as_mut_ptr(), one_block, 0x1100_0000) };
        Channel::Drive.wait();
    }
    send(Command::Pause, &[]);
    wait_for(Interrupt::Complete);
}

fn send(command: Command, parameters: &[u8]) {
    while BANK.get() & IS_BUSY != 0 {}
    BANK.set(0);
    for parameter in parameters {
        PARAMETER.set(*parameter);
    }
    COMMAND.set(command as u8);
    wait_for(Interrupt::Accepted);
}

/// Acknowledges interrupts until this one has come.
fn wait_for(wanted: Interrupt) {
    BANK.set(1);
    loop {
        // The number's bits do not all change at once, so it counts only when read twice alike.
        let number = REQUEST.get() & 7;
        if number == 0 || number != REQUEST.get() & 7 {
            continue;
        }
        assert!(number != Interrupt::Error as u8, "the disc cannot be read");
        while BANK.get() & HAS_RESPONSE != 0 {
            COMMAND.get();
        }
        REQUEST.set(EVERY_INTERRUPT);
        if number == wanted as u8 {
            return;
        }
    }
}
