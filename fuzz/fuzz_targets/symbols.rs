//! Every kind of file of symbols.

#![no_main]

use libfuzzer_sys::fuzz_target;
use playpen_fuzz::{seeds, shown};
use psx_oracle::Symbols;

/// A header, a table of two symbols, their names, and three sections' headers.
fn elf() -> Vec<u8> {
    let words =
        |words: &[u32]| -> Vec<u8> { words.iter().flat_map(|it| it.to_le_bytes()).collect() };
    [
        b"\x7fELF\x01\x01\x01\0\0\0\0\0\0\0\0\0".to_vec(),
        words(&[0x8_0002, 1, 0, 0, 100, 0, 52, 40 << 16, 2 << 16 | 3]),
        words(&[0, 0, 0, 0, 1, 0x8001_0000, 8, 0xfff1_0012]),
        b"\0_ZN1a4mainE\0\0\0\0".to_vec(),
        words(&[0; 10]),
        words(&[0, 2, 0, 0, 52, 32, 2, 1, 4, 16]),
        words(&[0, 3, 0, 0, 84, 16, 0, 0, 1, 0]),
    ]
    .concat()
}

fn seed() {
    Symbols::parse(&elf()).unwrap();
    let own = seeds::text("crates/playpen-console/built/symbols.txt");
    let lists = [
        &own.split_inclusive('\n').take(4).collect::<String>(),
        "main = 0x80010000; b = 0x80010010; // size:0x10 ignore:true\n",
        "main ram:80010000 f\n80010004 next\nffffffff80010008 T last\n U puts\n",
        "  Address  Names alphabetically\n\n 80010000 main\n",
        "/* a */ a = b + (4 << 2); PROVIDE(b = 65536);\nEXTERN(c)\n",
        "Linker script and memory map\n  0x80010000  main\n  0x80010004  end = .\n",
        "\"Name\",\"Location\",\"Type\"\n\"main\",\"A::80010000\",\"Function\"\n",
        "main T 80010000 10\ta.c:1\nnext |80010010| T |FUNC|4| |.text\n",
        "MND\x01\0\0\0\0\0\0\x01\0\x02\x04main",
    ];
    seeds::sow("symbols", lists.map(Vec::from).into_iter().chain([elf()]));
}

fuzz_target!(init: seed(), |bytes: &[u8]| {
    if let Some(symbols) = shown(Symbols::parse(bytes)) {
        shown(symbols.address("mian"));
        shown(symbols.address("main"));
        for (name, address) in symbols.iter() {
            assert!(symbols.describe(address).is_some(), "{name} cannot be found");
        }
    }
});
