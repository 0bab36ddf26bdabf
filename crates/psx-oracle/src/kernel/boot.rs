//! Setting the kernel up, and loading executables.

use std::ops::Range;

use psx_disc::{Exe, SystemCnf};

use super::calls::{Body, FUNCTIONS, Table};
use super::firmware::{FIRMWARE, label};
use super::guest::length;
use super::layout::*;
use super::{cd, files, graphics, heap, interrupts, threads};
use crate::cpu::cop0::status;
use crate::cpu::timing::Ticks;
use crate::isa::Reg;
use crate::machine::Machine;
use crate::ram::RAM_SIZE;

/// The state of `rand` in a program that never calls `srand`, as PCSX-ReARMed's results show it.
const FIRST_RANDOM: u32 = 0x2404_0001;

/// The most that fit in the kernel's heap together.
const MOST_THREADS: u32 = 16;
const MOST_EVENTS: u32 = 128;

/// The words of an executable's header that the kernel hands on, and where they are in the file.
const HEADER: Range<usize> = 0x10..0x4c;
const HEADER_STACK: u32 = 0x20;

/// Leaves the console as the BIOS would at the first instruction of `exe`. `config` is a disc's.
pub(crate) fn boot(m: &mut Machine, exe: &Exe, config: Option<&SystemCnf>) {
    install(m, 0..FIRMWARE.ram.bytes().len());
    fill_tables(m);
    let defaults = SystemCnf::default();
    let settings = config.unwrap_or(&defaults);
    configure(m, settings.events, settings.threads, settings.stack);
    let argument = settings.argument.bytes().take(0x7f);
    m.set_bytes(BOOT_ARGUMENT, &argument.collect::<Vec<u8>>());
    graphics::boot(m);
    m.kernel.random = FIRST_RANDOM;

    m.set_bytes(exe.load_address, &exe.text);
    m.set_bytes(exe.bss_address, &vec![0; length(exe.bss_size) as usize]);
    let stack = match exe.stack_base {
        base if base != 0 && config.is_none() => base.wrapping_add(exe.stack_offset),
        _ => settings.stack,
    };
    let registers = [
        (Reg::SP, stack),
        (Reg::FP, stack),
        (Reg::GP, exe.gp),
        (Reg::A0, 1),
        (Reg::RA, label("returned")),
    ];
    for (reg, value) in registers {
        m.cpu.set_reg(reg, value);
    }
    m.cpu.cop0.status = status::GTE_ON;
    m.cpu.jump(exe.entry);
    m.kernel.spent = Ticks(0);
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
    m.kernel.stack_top = stack;
}

pub(super) fn configuration(m: &mut Machine, event_count: u32, thread_count: u32, stack: u32) {
    m.set_field(event_count, 0, m.field(EVENTS, 4) / EVENT_SIZE);
    m.set_field(thread_count, 0, m.field(THREADS, 4) / THREAD_SIZE);
    m.set_field(stack, 0, m.kernel.stack_top);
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

/// Reads the executable named at `name`, and copies its header to `header`.
fn read_exe(m: &mut Machine, name: u32, header: u32) -> Option<Exe> {
    let bytes = files::read_whole(m, name)?;
    let exe = Exe::parse(&bytes).ok()?;
    m.set_bytes(header, &bytes[HEADER]);
    Some(exe)
}

pub(super) fn load_header(m: &mut Machine, name: u32, header: u32) -> u32 {
    read_exe(m, name, header).map_or(0, |exe| exe.entry)
}

pub(super) fn load(m: &mut Machine, name: u32, header: u32) -> bool {
    let Some(exe) = read_exe(m, name, header) else {
        return false;
    };
    m.set_bytes(exe.load_address, &exe.text);
    true
}

/// Loads, and returns the header to hand to `Exec`, or 0.
pub(super) fn load_for_exec(m: &mut Machine, name: u32, stack_base: u32, stack_offset: u32) -> u32 {
    // The caller's handlers are about to be overwritten.
    m.cpu.cop0.status &= !(status::INTERRUPTS_ON | status::HARDWARE_LINE);
    if !load(m, name, EXE_HEADER) {
        let name = String::from_utf8_lossy(&m.string(name))
            .escape_debug()
            .take(80)
            .collect::<String>();
        m.text
            .note(format!("LoadExec found no executable at {name}"));
        return 0;
    }
    m.set_field(EXE_HEADER, HEADER_STACK, stack_base);
    m.set_field(EXE_HEADER, HEADER_STACK + 4, stack_offset);
    EXE_HEADER
}

pub(super) fn record_exit(m: &mut Machine, code: u32) {
    m.kernel.exit_code = Some(code as i32);
}
