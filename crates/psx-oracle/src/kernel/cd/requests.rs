//! The calls to the disc that do not wait. They work the drive through its registers, as a program
//! would, and end by its interrupts.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{CD_CLASS, COMPLETED, DATA_END, ERROR, SPECS, TRANSFERRED};
use crate::irq::Irq;
use crate::kernel::firmware::label;
use crate::kernel::layout::DPCR;
use crate::kernel::{events, interrupts};
use crate::machine::Machine;

const PRIORITY: u32 = 0;

// The drive's registers. What the last three are depends on the bank.
const BANK: u32 = 0x1f80_1800;
const COMMAND: u32 = BANK + 1;
const RESULT: u32 = BANK + 1;
const PARAMETER: u32 = BANK + 2;
const REQUEST: u32 = BANK + 3;
const FLAGS: u32 = BANK + 3;

const DMA_ADDRESS: u32 = 0x1f80_10b0;
const DMA_SIZE: u32 = 0x1f80_10b4;
const DMA_CONTROL: u32 = 0x1f80_10b8;

// The drive's interrupts.
const INT1_DATA: u8 = 1;
const INT2_COMPLETE: u8 = 2;
const INT3_ACKNOWLEDGE: u8 = 3;
const INT4_END: u8 = 4;
const INT5_ERROR: u8 = 5;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Command {
    Getstat {
        to: u32,
    },
    Setloc([u8; 3]),
    Setmode(u8),
    SeekL,
    /// With where the next sector goes, and how many are left.
    Read {
        mode: u32,
        to: u32,
        sectors: u32,
    },
    Pause,
}

/// The commands of one call that have not ended. The first has been sent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Request(VecDeque<Command>);

pub fn seek(m: &mut Machine, time: u32) -> bool {
    let time = [0, 1, 2].map(|index| m.byte(time.wrapping_add(index)));
    begin(m, &[Command::Setloc(time), Command::SeekL])
}

pub fn get_status(m: &mut Machine, to: u32) -> bool {
    begin(m, &[Command::Getstat { to }])
}

pub fn set_mode(m: &mut Machine, mode: u32) -> bool {
    begin(m, &[Command::Setmode(mode as u8)])
}

pub fn read(m: &mut Machine, sectors: u32, to: u32, mode: u32) -> bool {
    let read = Command::Read { mode, to, sectors };
    sectors as i32 > 0 && begin(m, &[Command::Setmode(mode as u8), read, Command::Pause])
}

/// Fails if another call is under way.
fn begin(m: &mut Machine, commands: &[Command]) -> bool {
    if m.kernel.cd.request.is_some() {
        return false;
    }
    for spec in SPECS {
        events::undeliver(m, CD_CLASS, spec);
    }
    interrupts::enqueue(m, PRIORITY, label("cd_entry"));
    acknowledge(m);
    m.io.interrupts.mask |= Irq::Cdrom.bit();
    m.kernel.cd.request = Some(Request(commands.iter().copied().collect()));
    send(m, commands[0]);
    true
}

pub(super) fn abandon(m: &mut Machine) {
    m.kernel.cd.request = None;
    interrupts::dequeue(m, PRIORITY, label("cd_entry"));
}

fn end(m: &mut Machine, spec: u32) {
    abandon(m);
    events::deliver(m, CD_CLASS, spec);
}

fn send(m: &mut Machine, command: Command) {
    let (code, parameters): (u8, &[u8]) = match &command {
        Command::Getstat { .. } => (0x01, &[]),
        Command::Setloc(time) => (0x02, time),
        Command::Setmode(mode) => (0x0e, std::slice::from_ref(mode)),
        Command::SeekL => (0x15, &[]),
        // ReadN, or with bit 8 of the mode ReadS.
        Command::Read { mode, .. } if mode & 0x100 == 0 => (0x06, &[]),
        Command::Read { .. } => (0x1b, &[]),
        Command::Pause => (0x09, &[]),
    };
    m.output_byte(BANK, 0);
    for &parameter in parameters {
        m.output_byte(PARAMETER, parameter);
    }
    m.output_byte(COMMAND, code);
}

fn acknowledge(m: &mut Machine) {
    interrupts::acknowledge(m, Irq::Cdrom.bit());
    m.output_byte(BANK, 1);
    m.output_byte(FLAGS, 0x1f);
}

/// Moves the sector that the drive has announced, and gives its size.
fn take_sector(m: &mut Machine, mode: u32, to: u32) -> u32 {
    let size = match mode & 0x30 {
        0x00 => 0x800,
        0x20 => 0x924,
        _ => 0x918,
    };
    m.output_byte(BANK, 0);
    m.output_byte(REQUEST, 0);
    m.output_byte(REQUEST, 0x80);
    let channels = m.input(DPCR);
    m.output(DPCR, channels | 0x8000);
    m.output(DMA_ADDRESS, to);
    m.output(DMA_SIZE, 0x1_0000 | (size / 4));
    m.output(DMA_CONTROL, 0x1100_0000);
    size
}

/// The driver's entry in its chain. Returns whether the interrupt was the drive's.
pub fn serve(m: &mut Machine) -> bool {
    if interrupts::pending(m) & Irq::Cdrom.bit() == 0 {
        return false;
    }
    m.output_byte(BANK, 1);
    let interrupt = m.input_byte(FLAGS) & 7;
    let result = [m.input_byte(RESULT), m.input_byte(RESULT)];
    acknowledge(m);
    match interrupt {
        INT4_END => end(m, DATA_END),
        INT5_ERROR => {
            m.kernel.cd.last_error = result;
            end(m, ERROR);
        }
        _ => advance(m, interrupt, result[0]),
    }
    true
}

/// Takes the drive's response to the command under way, and sends the next if that one has ended.
fn advance(m: &mut Machine, interrupt: u8, status: u8) {
    let Some(Request(mut commands)) = m.kernel.cd.request.take() else {
        return;
    };
    let has_ended = match (commands.front_mut(), interrupt) {
        (Some(Command::Getstat { to }), INT3_ACKNOWLEDGE) => {
            m.set_byte(*to, status);
            true
        }
        (Some(Command::Read { mode, to, sectors }), INT1_DATA) => {
            *to = to.wrapping_add(take_sector(m, *mode, *to));
            *sectors -= 1;
            if *sectors == 0 {
                events::deliver(m, CD_CLASS, TRANSFERRED);
            }
            *sectors == 0
        }
        (Some(Command::Setloc(_) | Command::Setmode(_)), INT3_ACKNOWLEDGE)
        | (Some(Command::SeekL | Command::Pause), INT2_COMPLETE) => true,
        _ => false,
    };
    if has_ended {
        commands.pop_front();
        let Some(&next) = commands.front() else {
            return end(m, COMPLETED);
        };
        send(m, next);
    }
    m.kernel.cd.request = Some(Request(commands));
}

/// The first half of a handler for the DMA interrupt, which these calls have no use for.
pub fn is_dma_pending(m: &mut Machine) -> bool {
    interrupts::pending(m) & Irq::Dma.bit() != 0
}

pub fn acknowledge_drive(m: &mut Machine) {
    interrupts::acknowledge(m, Irq::Cdrom.bit());
}

pub fn acknowledge_dma(m: &mut Machine) {
    interrupts::acknowledge(m, Irq::Dma.bit());
}
