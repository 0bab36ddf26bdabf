//! The assembler, and the disassembler on what it makes.

#![no_main]

use libfuzzer_sys::fuzz_target;
use playpen_fuzz::{seeds, shown, text};
use psx_oracle::asm::{assemble, disassemble};

playpen_fuzz::text_mutator!();

fn seed() {
    let mut samples = seeds::texts("/", ".s");
    samples.push(
        "N = 4\n1: lui t0, %hi(x+N); lw t0, %lo(x-'c')(t0); b 1b\n.align 8\nx: .asciz \"a\\n\""
            .into(),
    );
    text::sow("assembler", &samples, &["crates/psx-oracle/src/asm/mod.rs"]);
}

fuzz_target!(init: seed(), |source: &str| {
    let origin = [0x8001_0000, 0xbfc0_0000, 0, 0xffff_fff8][source.len() % 4];
    if let Some(program) = shown(assemble(origin, source)) {
        for word in program.bytes().as_chunks().0.iter().take(256) {
            _ = disassemble(origin, u32::from_le_bytes(*word)).to_string();
        }
    }
});
