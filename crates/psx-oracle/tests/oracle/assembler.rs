//! The assembler and the disassembler.

use psx_oracle::asm::{assemble, disassemble};

const ORIGIN: u32 = 0x8001_0000;

fn words(source: &str) -> Vec<u32> {
    let program = assemble(ORIGIN, source).unwrap();
    program
        .bytes()
        .chunks(4)
        .map(bytemuck::pod_read_unaligned)
        .collect()
}

#[test]
fn words_match_the_listings_in_the_hardware_reference() {
    let source = "li t2, 0xb0; jalr t2; li t1, 0x56
                  1: lw v1, 0(t2); addiu t2, t2, 4; addiu v0, v0, 4; bne t2, t1, 1b; sw v1, -4(v0)
                  mfc0 v0, $13; andi t1, v1, 0xffff; sll t1, t1, 16; jr ra";
    #[rustfmt::skip]
    let expected = [
        0x240a_00b0, 0x0140_f809, 0x2409_0056, 0x8d43_0000, 0x254a_0004, 0x2442_0004,
        0x1549_fffc, 0xac43_fffc, 0x4002_6800, 0x3069_ffff, 0x0009_4c00, 0x03e0_0008,
    ];
    assert_eq!(words(source), expected);
}

#[test]
fn any_word_disassembles_to_text_that_assembles_to_it() {
    let (mut rng, mut instructions) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..20_000 {
        let word = rng.u32(..)
            & rng
                .choice([!0, 0xfc1f_f83f, 0x03ff_f83f, 0xffe0_003f])
                .unwrap();
        let line = disassemble(ORIGIN, word);
        assert_eq!(words(&line.text), [word], "{line}");
        instructions += usize::from(!line.text.starts_with('.'));
    }
    assert!(instructions > 6000);
}

#[test]
fn constants_take_one_word_when_they_can_and_halves_allow_for_the_sign() {
    assert_eq!(
        words("li t0, -1; li t0, 0xffff; li t0, 0x10000"),
        [0x2408_ffff, 0x3408_ffff, 0x3c08_0001]
    );
    assert_eq!(words("li t0, later; later = 1"), [0x3c08_0000, 0x3508_0001]);
    assert_eq!(
        words("X = 0x80018000; lui t0, %hi(X); lw t0, %lo(X)(t0)"),
        [0x3c08_8002, 0x8d08_8000]
    );
}

#[test]
fn data_keeps_what_is_quoted() {
    let program = assemble(
        ORIGIN,
        "\u{feff}.ASCIZ \"a;#,\\n\" # text\r\n.byte ',', -1; .align 4; .half 0x1234",
    )
    .unwrap();
    assert_eq!(program.bytes(), b"a;#,\n\0,\xff\x34\x12");
}

#[test]
fn an_error_names_the_line_the_cause_and_the_remedy() {
    let cases = [
        (
            "nop\nadiiu t0, t0, 1",
            "line 2, `adiiu t0, t0, 1`: no such instruction; did you mean `addiu`?",
        ),
        ("addiu t0, t0, 0x8000", "does not fit; use -32768 to 32767"),
        ("b nowhere", "`nowhere` is neither"),
        ("b 0x80100000", "out of reach"),
        ("a: nop; a: nop", "defined twice"),
        ("lw t0, t1", "offset(register)"),
        ("move t0, x9", "`x9` is not a register"),
        (".byte 1; nop", ".align 4"),
        (".space 0x200000; .byte 0", "2 MB"),
    ];
    for (source, expected) in cases {
        let error = assemble(ORIGIN, source).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn scrambled_source_never_panics() {
    let pieces = [
        "li", "b", "lw", " ", ",", "t0", "1", "f", ":", ";", "(", ")", "-", "'", "\"", "\\", "é",
        "=", "%hi(", ".org ", ".align ", "\n",
    ];
    let mut rng = fastrand::Rng::with_seed(5);
    let sources = std::iter::repeat_with(|| {
        (0..8)
            .map(|_| pieces[rng.usize(..pieces.len())])
            .collect::<String>()
    });
    assert!(
        sources
            .take(20_000)
            .filter(|source| assemble(ORIGIN, source).is_err())
            .count()
            > 10_000
    );
}
