//! Reading symbols.

use miette::Diagnostic;
use psx_oracle::Symbols;

const LISTS: [&str; 5] = [
    "// splat\nmain = 0x80010000; add = 0x80010040; // type:func size:0x10\ngone = 0x80010080; // ignore:true\n",
    "  Start     Stop   Length      Obj Group            Section name\n 80010000 8001007F 00000080 80010000 text .text\n\n\
     Program entry point : 80010000\n\n  Address  Names alphabetically\n 00000000 __bss\n 80010040 add\n 80010000 main\n\n  \
     Address  Names in address order\n 80010000 main\n 80010040 add\n",
    "# Ghidra\nmain 0x80010000 f\nadd ram:80010040\n",
    "80010000 main\n80010040 add\n",
    "ffffffff80010000 T main\n         U missing\nffffffff80010040 t add\n",
];

#[test]
fn every_kind_of_list_reads_the_same_however_it_was_saved() {
    for list in LISTS {
        let wide = format!("\u{feff}{list}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let forms: [Vec<u8>; 4] = [
            list.into(),
            format!("\u{feff}{}", list.replace('\n', " \r\n")).into(),
            list.replace(' ', "\t")
                .replace("Names\talpha", "Names alpha")
                .into(),
            wide,
        ];
        for bytes in forms {
            let symbols = Symbols::parse(&bytes).unwrap();
            assert_eq!(
                symbols.iter().collect::<Vec<_>>(),
                [("add", 0x8001_0040), ("main", 0x8001_0000)],
                "{list}"
            );
        }
    }
}

#[test]
fn an_address_is_named_in_any_mirror_but_not_past_its_symbols_size() {
    let symbols = Symbols::parse(LISTS[0].as_bytes()).unwrap();
    let found =
        [0x8000_ffff, 0xa001_003c, 0x0001_004c, 0x8001_0050].map(|address| symbols.locate(address));
    assert_eq!(found, [None, Some(("main", 0x3c)), Some(("add", 12)), None]);
}

#[test]
fn errors_name_the_line_and_the_nearest_symbol() {
    let error = Symbols::parse(b"80010000 main\nwhat is this\n").unwrap_err();
    assert_eq!(
        error.to_string(),
        "the symbols, line 2: `what is this` is not a name and an address"
    );
    let error = Symbols::parse(LISTS[3].as_bytes())
        .unwrap()
        .address("Mian")
        .unwrap_err();
    assert_eq!(error.help().unwrap().to_string(), "did you mean `main`?");
}

/// The least of an ELF file: its header, three section headers, two symbols and their names.
fn elf() -> Vec<u8> {
    let names = b"\0_ZN4game4step17h0123456789abcdefE\0";
    let header = [
        0x464c_457f,
        0x01_0101,
        0,
        0,
        0x8_0002,
        1,
        0,
        0,
        52,
        0,
        52,
        40 << 16,
        3 | 2 << 16,
    ];
    let table = [0, 2, 0, 0, 172, 32, 2, 1, 4, 16];
    let strings = [0, 3, 0, 0, 204, names.len() as u32, 0, 0, 1, 0];
    let symbols = [0, 0, 0, 0, 1, 0x8001_0000, 8, 0xfff1_0012];
    let words = [&header[..], &[0; 10], &table, &strings, &symbols].concat();
    [bytemuck::cast_slice::<u32, u8>(&words), names].concat()
}

#[test]
fn an_elf_files_symbols_are_demangled_and_sized() {
    let symbols = Symbols::parse(&elf()).unwrap();
    assert_eq!(
        [4, 8].map(|offset| symbols.locate(0x8001_0000 + offset)),
        [Some(("game::step", 4)), None]
    );
}

#[test]
fn a_damaged_file_never_panics() {
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(2), 0);
    for original in LISTS.map(Vec::from).into_iter().chain([elf()]) {
        for _ in 0..300 {
            let mut bytes = original.clone();
            (0..3).for_each(|_| bytes[rng.usize(..original.len())] = rng.u8(..));
            refused += usize::from(Symbols::parse(&bytes).is_err());
        }
    }
    assert!(refused > 300);
}

#[test]
fn a_list_is_limited_in_its_lines_and_its_symbols() {
    let refusal = |text: String| Symbols::parse(text.as_bytes()).unwrap_err().to_string();
    let long = refusal(format!("\n{}", "a ".repeat(40_000)));
    assert!(long.contains("line 2") && long.contains("64 KB"), "{long}");
    let many = refusal((0..=1 << 19).map(|n| format!("0 n{n}\n")).collect());
    assert!(many.contains("over 524288 symbols"), "{many}");
}
