//! The kernel's ROM and its start in RAM, assembled once from `rom.s`, `ram.s` and the calls.

use std::sync::LazyLock;

use super::calls::{Body, FUNCTIONS};
use super::layout::CONSTANTS;
use crate::asm::{Program, assemble_with};
use crate::isa::HOST_OPCODE;
use crate::symbols::Symbols;

pub(crate) struct Firmware {
    pub rom: Program,
    pub ram: Program,
    /// Names for addresses in the ROM.
    pub symbols: Symbols,
}

pub(crate) static FIRMWARE: LazyLock<Firmware> = LazyLock::new(|| {
    let source = include_str!("rom.s").to_owned() + &stubs();
    let rom = build(0xbfc0_0000, &source, &Symbols::default());
    let symbols = rom.symbols();
    let ram = build(0x8000_0000, include_str!("ram.s"), &symbols);
    Firmware { rom, ram, symbols }
});

/// The address of a label in either source.
pub(crate) fn label(name: &str) -> u32 {
    let found = FIRMWARE
        .rom
        .label(name)
        .or_else(|| FIRMWARE.ram.label(name));
    found.unwrap_or_else(|| unreachable!("the kernel's source has no label {name}"))
}

fn build(origin: u32, text: &str, symbols: &Symbols) -> Program {
    let mut source = String::new();
    for (name, value) in CONSTANTS {
        source += &format!("{name} = {value}\n");
    }
    assemble_with(origin, &(source + text), symbols)
        .unwrap_or_else(|error| unreachable!("the kernel's source is at fault: {error}"))
}

/// For each function in Rust, one labelled word that calls it by its index.
fn stubs() -> String {
    let mut source = String::new();
    for (index, function) in (0..).zip(FUNCTIONS) {
        if let Body::Rust(_) = function.body {
            source += &format!("{}: .word {}\n", function.name, HOST_OPCODE << 26 | index);
        }
    }
    source
}
