//! Reading symbols.

use miette::Diagnostic;
use psx_oracle::Symbols;

const LISTS: [&str; 15] = [
    "// splat\nmain = 0x80010000; add = 0x80010040; // type:func size:0x10\ngone = 0x80010080; // ignore:true\n",
    "  Start     Stop   Length      Obj Group            Section name\n 80010000 8001007F 00000080 80010000 text .text\n\n\
     Program entry point : 80010000\n\n  Address  Names alphabetically\n 00000000 __bss\n 80010040 add\n 80010000 main\n\n  \
     Address  Names in address order\n 80010000 main\n 80010040 add\n",
    "# Ghidra\nmain 0x80010000 f\nadd ram:80010040\n",
    "80010000 main\n80010040 add\n",
    "ffffffff80010000 T main\n         U missing\nffffffff80010040 t add\n",
    // The other formats of nm.
    "\ngame.o:\n80010000 00000040 T main\tC:/my games/a.c:14\n00000000 a a.c\n80010040 t add\n80010000 t .text\n",
    "a.elf:80010000 T main\na.elf:         U missing\na.elf:80010040 t add\n",
    "main T ffffffff80010000 \tC:/src/core.h:14\nmissing U\nadd b ffffffff80010040 e4\t/src/core.h:44\n",
    "a.elf: main T 80010000 40\na.elf: add t 80010040\n",
    "Symbols from a.elf:\n\nName  Value  Class  Type  Size  Line  Section\n\nmain |80010000|  T |  FUNC|00000040| |.text\n\
     missing |  |  U | NOTYPE|  | |*UND*\nadd |80010040|  t | FUNC|  | |.text\n",
    // Linkers' lists.
    "/* the\n game */ main = 2147549184; /* first */\nEXTERN(puts)\nPROVIDE(add = main +\n (0x100 >> 2));\n",
    "add = main | 1 << 6;\nmain = 80010000;\n",
    "Memory Configuration\nram 0x80010000 0x1f0000\n\nLinker script and memory map\n\n.text  0x80010000  0x80\n .text.a_long_name\n   \
     0x80010000  0x80 a.o\n   0x2b (size before relaxing)\n   0x0000000080010000   main\n   0x80010040  . = ALIGN (0x10)\n   \
     [!provide]  PROVIDE (end = .)\n   0x80010040  PROVIDE (add = .)\n",
    // Ghidra's table of symbols, and a spreadsheet's.
    "\"Name\",\"Location\",\"Type\",\"Namespace\"\n\"main\",\"80010000\",\"Function\",\"Global\"\n\
     \"argc\",\"a0:4\",\"Parameter\",\"main\"\n\"add\",\"ram:80010040\",\"Function\",\"Global\"\n",
    "sep=;\naddress;name\n0x80010000;main\n80010040;add\n",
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
            list.replace("my games", "games").replace(' ', "\t").into(),
            wide,
        ];
        for bytes in forms {
            let symbols = Symbols::parse(&bytes).unwrap_or_else(|error| panic!("{error}"));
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

fn remedy(error: psx_oracle::Error) -> String {
    error.help().unwrap().to_string()
}

#[test]
fn a_number_that_could_be_read_two_ways_and_an_open_comment_are_refused() {
    let refusal = |text: &str| Symbols::parse(text.as_bytes()).unwrap_err();
    assert!(remedy(refusal("a = 00010100;")).contains("`0x`"));
    assert!(remedy(refusal("a = 100e8;")).contains("`0x`"));
    assert!(remedy(refusal("a = 1 / 0;")).contains("divide"));
    assert!(
        refusal("a = 1;\n/* b\nc = 2;")
            .to_string()
            .contains("line 2")
    );
    let sections =
        refusal("  Start  Stop  Length  Obj Group\n 80010000 8001007F 00000080 80010000 text\n");
    assert!(sections.to_string().contains("no symbols"));
    assert_eq!(
        remedy(Symbols::parse(b"caf\xe9 80010000").unwrap_err()),
        "save the file as UTF-8"
    );
}

#[test]
fn a_name_that_overlays_share_must_be_given_its_scope() {
    let folder = tempfile::TempDir::new().unwrap();
    let paths = [
        (
            "symbols.us.main.txt",
            "main = 0x80010000; shared = 0x800fff00; entry = only + 4;",
        ),
        (
            "symbols.us.cave.txt",
            "Update = 0x80100000; only = 0x80100100; shared = 0x800fff00;",
        ),
        (
            "symbols.us.town.txt",
            "Init = 0x80100000; Update = 0x80100040;",
        ),
        ("symbols.us.blank.txt", ""),
    ]
    .map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let symbols = Symbols::open_all(paths).unwrap();
    let found = [
        "Update",
        "us::Update",
        "town::Update",
        "cave::Update",
        "shared",
        "entry",
    ]
    .map(|name| symbols.get(name));
    assert_eq!(
        found,
        [
            None,
            None,
            Some(0x8010_0040),
            Some(0x8010_0000),
            Some(0x800f_ff00),
            Some(0x8010_0104)
        ]
    );
    assert_eq!(
        remedy(symbols.address("Update").unwrap_err()),
        "write the one that you mean: `cave::Update` (0x80100000) or `town::Update` (0x80100040)"
    );
    assert_eq!(symbols.describe(0x8001_0004).unwrap(), "main+0x4");
    assert!(
        symbols
            .describe(0x8010_0008)
            .unwrap()
            .starts_with("town::Init+0x8 or cave::Update+0x8")
    );
}

#[test]
fn a_name_that_one_file_gives_twice_is_taken_for_neither() {
    let symbols =
        Symbols::parse(b"80010000 t seed\n80010040 t seed\nf A::80100000\nf B::80100004").unwrap();
    assert!(remedy(symbols.address("seed").unwrap_err()).ends_with("0x80010000 or 0x80010040"));
    assert_eq!(
        [symbols.get("f"), symbols.get("B::f")],
        [None, Some(0x8010_0004)]
    );
}

#[test]
fn a_hash_starts_a_comment_only_outside_a_name() {
    let symbols = Symbols::parse(b"a::{closure#0} = 0x80010000; # b = 1;").unwrap();
    assert!(symbols.iter().eq([("a::{closure#0}", 0x8001_0000)]));
}

#[test]
fn the_heap_is_not_named_after_the_end_of_a_section() {
    let symbols =
        Symbols::parse(b"80010000 _bss_obj\n80010000 table\n80010100 _bss_objend").unwrap();
    assert_eq!(
        [4, 0x104].map(|offset| symbols.locate(0x8001_0000 + offset)),
        [Some(("table", 4)), None]
    );
}

/// Records of a name, a line, a static array, a local variable, and a function in each of two overlays.
fn psyq_sym() -> Vec<u8> {
    let function = [&b"\x8c"[..], &[0; 20], b"\x03a.c\x01f"].concat();
    let records: [(u32, &[u8]); 10] = [
        (0x8010_0000, b"\x98\0\x01\0\0\x04\0\0\0"),
        (0x8010_0000, b"\x98\0\x01\0\0\x05\0\0\0"),
        (0x8001_0000, b"\x88\x01\0\0\0\x03a.c"),
        (
            0x8002_0000,
            b"\x96\x03\0\x34\0\x08\0\0\0\x01\0\x02\0\0\0\0\x04pair",
        ),
        (0xffff_fff0, b"\x94\x01\0\x04\0\0\0\0\0\x01i"),
        (4, b"\x9a"),
        (0x8010_0000, &function),
        (5, b"\x9a"),
        (0x8010_0020, &function),
        (0x8001_0000, b"\x02\x04main"),
    ];
    let records = records.map(|(value, rest)| [&value.to_le_bytes(), rest].concat());
    [b"MND\x01\0\0\0\0".to_vec(), records.concat()].concat()
}

#[test]
fn a_psyq_sym_file_gives_its_names_statics_and_overlays() {
    let bytes = psyq_sym();
    let symbols = Symbols::parse(&bytes).unwrap();
    let found = ["main", "pair", "i", "f", "overlay5::f"].map(|name| symbols.get(name));
    assert_eq!(
        found,
        [
            Some(0x8001_0000),
            Some(0x8002_0000),
            None,
            None,
            Some(0x8010_0020)
        ]
    );
    assert_eq!(symbols.locate(0x8002_0008), None);
    let cut = Symbols::parse(&bytes[..bytes.len() - 1]).unwrap_err();
    assert!(cut.to_string().contains("cut short"), "{cut}");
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
    for original in LISTS.map(Vec::from).into_iter().chain([elf(), psyq_sym()]) {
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
