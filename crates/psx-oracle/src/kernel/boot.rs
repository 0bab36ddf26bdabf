//! Setting the kernel up, and starting executables.

use std::ops::Range;

use psx_disc::{Exe, Region, SystemCnf};

use super::calls::{Body, FUNCTIONS, Table};
use super::firmware::{FIRMWARE, REGION_LETTER, label};
use super::guest::{latin1, length};
use super::layout::*;
use super::{
    Kernel, cd, files, graphics, halt, heap, interrupts, numbers, printf, system_error, threads,
};
use crate::cpu::cop0::status;
use crate::cpu::timing::Ticks;
use crate::fault::Cause;
use crate::isa::Reg;
use crate::machine::Machine;
use crate::ram::RAM_SIZE;

/// The state of `rand` in a program that never calls `srand`, as PCSX-ReARMed's results show it.
const FIRST_RANDOM: u32 = 0x2404_0001;

/// The most that fit in the kernel's heap together.
const MOST_THREADS: u32 = 16;
const MOST_EVENTS: u32 = 128;

/// The room for the name of the boot executable, and for its argument.
const BOOT_TEXT_SIZE: usize = 0x7f;

/// The DMA channels that are on at a program's start: the drive's and the MDEC's.
const BOOT_DPCR: u32 = 0x9099;

/// Leaves the console as the BIOS would at the first instruction of `exe`. `config` is that of the
/// disc in the drive.
pub(crate) fn boot(m: &mut Machine, exe: &Exe, config: Option<&SystemCnf>, region: Region) {
    m.kernel.region = Some(region);
    write_region_letter(m);
    let settings = config.cloned().unwrap_or_default();
    set_up(m, &settings);
    graphics::boot(m);
    if let Some(disc) = &m.disc
        && let Ok(Some(file)) = disc.find(&settings.boot)
    {
        cd::leave_head_after(m, file.lba, file.size);
    }
    let stack = match config {
        Some(config) if config.stack != 0 => config.stack,
        Some(_) => BOOT_STACK,
        None => stack_of(exe),
    };
    start(m, exe, stack);
    m.cpu.set_reg(Reg::RA, label("returned"));
    m.kernel.spent = Ticks(0);
}

pub(super) fn write_region_letter(m: &mut Machine) {
    let letter = match m.kernel.region {
        Some(Region::America) => b'A',
        Some(Region::Europe) => b'E',
        Some(Region::Japan) => b'J',
        None => return,
    };
    m.ram.set_rom_byte(REGION_LETTER, letter);
}

fn set_up(m: &mut Machine, settings: &SystemCnf) {
    install(m, 0..FIRMWARE.ram.bytes().len());
    fill_tables(m);
    configure(m, settings.events, settings.threads, settings.stack);
    files::boot(m);
    numbers::srand(m, FIRST_RANDOM);
    for (address, text) in [
        (BOOT_FILE, &settings.boot),
        (BOOT_ARGUMENT, &settings.argument),
    ] {
        let bytes: Vec<u8> = text.chars().map(|c| c as u8).take(BOOT_TEXT_SIZE).collect();
        m.set_bytes(address, &bytes);
    }
    m.cpu.cop0.status = status::GTE_ON;
    m.io.interrupts.mask = cd::INTERRUPTS;
    m.output(DPCR, BOOT_DPCR);
}

/// The first half of `_boot`: a fresh kernel, with the settings that the old one has now.
pub(super) fn restart(m: &mut Machine) {
    let settings = SystemCnf {
        boot: latin1(&m.string(BOOT_FILE)),
        argument: latin1(&m.string(BOOT_ARGUMENT)),
        threads: m.field(CONFIGURATION, 0),
        events: m.field(CONFIGURATION, 4),
        stack: m.field(CONFIGURATION, 8),
    };
    m.kernel = Kernel {
        region: m.kernel.region,
        ..Kernel::default()
    };
    m.set_bytes(0, &vec![0; USER_RAM as usize]);
    set_up(m, &settings);
    interrupts::acknowledge(m, u32::MAX);
}

/// The stack of an executable that no disc starts.
pub(super) fn stack_of(exe: &Exe) -> u32 {
    match exe.stack_base {
        0 => BOOT_STACK,
        base => base.wrapping_add(exe.stack_offset),
    }
}

/// Loads `exe`, and goes to its first instruction.
pub(super) fn start(m: &mut Machine, exe: &Exe, stack: u32) {
    m.place_bytes(exe.load_address, &exe.text);
    m.place_bytes(exe.bss_address, &vec![0; length(exe.bss_size) as usize]);
    m.cpu.set_reg(Reg::SP, stack);
    m.cpu.set_reg(Reg::FP, stack);
    m.cpu.set_reg(Reg::GP, exe.gp);
    m.set_arguments(&[1, 0]);
    interrupts::enter_critical_section(m);
    m.cpu.jump(exe.entry);
}

/// Puts back a part of what the kernel starts with in RAM.
fn install(m: &mut Machine, part: Range<usize>) {
    m.set_bytes(part.start as u32, &FIRMWARE.ram.bytes()[part]);
}

pub(super) fn install_call_vectors(m: &mut Machine) {
    install(m, 0xa0..0xd0);
}

pub(super) fn install_exception_vector(m: &mut Machine) {
    install(m, 0x80..0x90);
}

fn fill_tables(m: &mut Machine) {
    let tables = [
        (A_TABLE, A_CALLS, "unknown_a"),
        (B_TABLE, B_CALLS, "unknown_b"),
        (C_TABLE, C_CALLS, "unknown_c"),
    ];
    for (table, calls, unknown) in tables {
        m.set_bytes(table, &label(unknown).to_le_bytes().repeat(calls as usize));
    }
    let mut set = |table: Table, number: u32, address: u32| {
        m.set_field(tables[table as usize].0, 4 * number, address)
    };
    for function in FUNCTIONS {
        let address = label(match function.body {
            Body::Rust(_) => function.name,
            Body::Mips(label) => label,
        });
        for &(table, number) in function.numbers {
            set(table, number, address);
        }
    }
    // Libraries find what to patch from these two, so they must be in RAM.
    set(Table::C, 0x06, EXCEPTION_HANDLER % RAM_SIZE);
    set(Table::B, 0x5b, PAD_DRIVER % RAM_SIZE);
}

/// Gives the A table the B table's functions on files and on the terminal, patched or not.
pub(super) fn copy_b_table_to_a(m: &mut Machine) {
    for (a, b) in (0x00..=0x09).chain(0x3b..=0x3e).zip(0x32..) {
        m.set_field(A_TABLE, 4 * a, m.field(B_TABLE, 4 * b));
    }
}

/// Makes the control blocks afresh. Every handler, event and other thread is lost.
pub(super) fn configure(m: &mut Machine, event_count: u32, thread_count: u32, stack: u32) {
    heap::init_own(m, KERNEL_HEAP, KERNEL_HEAP_SIZE);
    let sizes = [
        (CHAINS, 4 * 8),
        (EVENTS, event_count.min(MOST_EVENTS) * EVENT_SIZE),
        (PROCESS, 4),
        (THREADS, thread_count.clamp(1, MOST_THREADS) * THREAD_SIZE),
    ];
    for (table, size) in sizes {
        let address = heap::allocate_own(m, size);
        m.set_bytes(address, &vec![0; size as usize]);
        m.set_field(table, 0, address);
        m.set_field(table, 4, size);
    }
    threads::boot(m);
    cd::boot(m);
    interrupts::boot(m);
    m.set_field(CONFIGURATION, 0, thread_count);
    m.set_field(CONFIGURATION, 4, event_count);
    m.set_field(CONFIGURATION, 8, stack);
}

pub(super) fn set_memory_size(m: &mut Machine, megabytes: u32) {
    m.set_field(RAM_MEGABYTES, 0, megabytes);
}

pub(super) fn system_info(m: &mut Machine, index: u32) -> u32 {
    match index {
        0 | 1 => m.field(0xbfc0_0100, 4 * index),
        2 => label("version"),
        5 => m.field(RAM_MEGABYTES, 0) << 10,
        _ => 0,
    }
}

/// Hands on the words of the header that `Load` has read, and returns the first: the entry point.
/// The kernel checks nothing of a header, not even its `PS-X EXE`.
pub(super) fn copy_header(m: &mut Machine, to: u32) -> u32 {
    let words = m.bytes(SECTOR_BUFFER + 0x10, 0x3c);
    m.set_bytes(to, &words);
    m.field(SECTOR_BUFFER, 0x10)
}

pub(super) fn no_executable(m: &mut Machine, name: u32) {
    let name = latin1(&m.string(name))
        .chars()
        .filter(|c| !c.is_control())
        .take(80)
        .collect();
    halt(m, Cause::NoExecutable { name });
}

pub(super) fn abort(m: &mut Machine, first: u32, second: u32) {
    printf::puts(m, first);
    printf::puts(m, second);
    abort_silently(m, 1);
}

/// A console goes back into its boot code, which hangs.
pub(super) fn abort_silently(m: &mut Machine, code: u32) {
    system_error(m, b'B'.into(), code);
}

pub(super) fn record_exit(m: &mut Machine, code: u32) {
    m.kernel.exit_code = Some(code as i32);
}
