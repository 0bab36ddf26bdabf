//! The kernel's ROM and its start in RAM, assembled once from `rom.s`, `ram.s` and the calls.

use std::sync::LazyLock;

use super::calls::{Body, FUNCTIONS};
use super::font;
use super::layout::CONSTANTS;
use crate::asm::{Program, assemble_with};
use crate::isa::HOST_OPCODE;
use crate::ram::ROM_SIZE;
use crate::symbols::Symbols;

const ROM: u32 = 0xbfc0_0000;
/// Some games look for this text. Its last letter is the console's region.
const VERSION: &[u8] = b"System ROM Version 2.2 12/04/95 A";
const VERSION_ADDRESS: u32 = 0xbfc7_ff32;
pub(super) const REGION_LETTER: u32 = VERSION_ADDRESS + VERSION.len() as u32 - 1;

pub(crate) struct Firmware {
    code: Program,
    /// All of the ROM: the code, the font and the version.
    pub rom: Vec<u8>,
    pub ram: Program,
    /// Names for addresses in the ROM.
    pub symbols: Symbols,
}

pub(crate) static FIRMWARE: LazyLock<Firmware> = LazyLock::new(|| {
    let source = include_str!("rom.s").to_owned() + &stubs();
    let code = build(ROM, &source, &Symbols::default());
    let symbols = code.symbols();
    let ram = build(0x8000_0000, include_str!("ram.s"), &symbols);
    let mut rom = vec![0; ROM_SIZE as usize];
    for (address, bytes) in [
        (ROM, code.bytes()),
        (font::ADDRESS, font::GLYPHS),
        (VERSION_ADDRESS, VERSION),
    ] {
        rom[(address - ROM) as usize..][..bytes.len()].copy_from_slice(bytes);
    }
    Firmware {
        code,
        rom,
        ram,
        symbols,
    }
});

/// The address of a label in either source.
pub(crate) fn label(name: &str) -> u32 {
    let found = FIRMWARE
        .code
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

/// For each function in Rust, a labelled word that calls it by its index. The word is in the delay
/// slot of a return, so that a debugger which steps by reading the code knows where it leads.
fn stubs() -> String {
    let mut source = String::new();
    for (index, function) in (0..).zip(FUNCTIONS) {
        if let Body::Rust(_) = function.body {
            source += &format!(
                "{}: jr ra; .word {}\n",
                function.name,
                HOST_OPCODE << 26 | index
            );
        }
    }
    source
}
