//! The kernel's C library, its text output, and how it fails.

use psx_oracle::Table::{A, B, C};
use psx_oracle::{Call, Cause, Error, Oracle, Reg};

use crate::rig::{BUFFER, FAILED, Rig, idle, image, run};

fn printed(format: &str, arguments: &[u32]) -> String {
    let mut psx = idle();
    psx.text(1, "text");
    let format = psx.text(0, format);
    psx.kernel(A, 0x3f, &[&[format], arguments].concat());
    psx.take_text()
}

#[test]
fn printf_formats_and_takes_later_arguments_from_the_stack() {
    assert_eq!(
        printed(
            "%d %u %x %X %o %c%%\n",
            &[-5_i32 as u32, 7, 255, 255, 8, 65]
        ),
        "-5 7 ff FF 10 A%\n"
    );
    assert_eq!(
        printed(
            "[%5d|%-5d|%05d|%+.3d|%#x|%*ld]",
            &[1, 2, FAILED, 4, 16, 3, 9]
        ),
        "[    1|2    |-0001|+004|0x10|  9]"
    );
    assert_eq!(
        printed("%6s %.2s %s", &[0x8018_0100, 0x8018_0100, 0]),
        "  text te <NULL>"
    );
}

#[test]
fn the_terminal_is_reached_by_puts_putchar_and_handle_1() {
    let mut psx = idle();
    let text = psx.text(0, "ab");
    psx.kernel(B, 0x3f, &[text]);
    psx.kernel(A, 0x3c, &[b'c'.into()]);
    assert_eq!(psx.kernel(B, 0x35, &[1, text, 1]), 1);
    assert_eq!(psx.take_text(), "abca");
}

#[test]
fn strings_are_measured_copied_compared_and_searched() {
    let mut psx = idle();
    let [hello, help, l] =
        [(0, "hello"), (1, "help"), (2, "l")].map(|(place, text)| psx.text(place, text));
    assert_eq!(
        [psx.kernel(A, 0x1b, &[hello]), psx.kernel(A, 0x1b, &[0])],
        [5, 0]
    );
    assert_eq!(psx.kernel(A, 0x17, &[hello, help]) as i32, -4);
    assert_eq!(psx.kernel(A, 0x18, &[hello, help, 3]), 0);
    assert_eq!(
        [0x1e, 0x1f].map(|call| psx.kernel(A, call, &[hello, b'l'.into()]) - hello),
        [2, 3]
    );
    assert_eq!(
        [0x20, 0x24].map(|call| psx.kernel(A, call, &[hello, l]) - hello),
        [2, 2]
    );
    assert_eq!(
        [
            psx.kernel(A, 0x21, &[hello, help]),
            psx.kernel(A, 0x22, &[hello, l])
        ],
        [4, 2]
    );
    psx.kernel(A, 0x19, &[BUFFER, hello]);
    psx.kernel(A, 0x15, &[BUFFER, help]);
    psx.kernel(A, 0x16, &[BUFFER, help, 2]);
    psx.kernel(A, 0x1a, &[BUFFER, l, 1]);
    assert_eq!(psx.read_string(BUFFER).unwrap(), "lellohelphe");
}

#[test]
fn strtok_cuts_a_copy() {
    let mut psx = idle();
    let (text, comma) = (psx.text(0, ",,TEXT,,,END"), psx.text(1, ","));
    let tokens = [text, 0, 0].map(|from| {
        let token = psx.kernel(A, 0x23, &[from, comma]);
        psx.read_string(token).unwrap()
    });
    assert_eq!(tokens, ["", "TEXT", "END"]);
    assert_eq!(psx.kernel(A, 0x23, &[0, comma]), 0);
}

#[test]
fn three_functions_keep_the_consoles_mistakes() {
    let mut psx = idle();
    let [aaab, aab, z] =
        [(0, "aaab"), (1, "aab"), (2, "z")].map(|(place, text)| psx.text(place, text));
    assert_eq!(psx.kernel(A, 0x24, &[aaab, aab]), 0);
    assert_eq!(psx.kernel(A, 0x20, &[aaab, z]), aaab);
    assert_eq!(psx.kernel(A, 0x2d, &[aaab, aab, 4]), u32::from(b'b'));
}

#[test]
fn memcpy_runs_forwards_and_memmove_keeps_what_overlaps() {
    let mut psx = idle();
    for (call, expected) in [(0x2a, "ababab"), (0x2c, "ababcd")] {
        let text = psx.text(0, "abcdef");
        assert_eq!(psx.kernel(A, call, &[text + 2, text, 4]), text + 2);
        assert_eq!(psx.read_string(text).unwrap(), expected);
    }
    psx.kernel(A, 0x2b, &[BUFFER, 7, 6]);
    psx.kernel(A, 0x28, &[BUFFER + 1, 2]);
    assert_eq!(psx.read::<[u8; 7]>(BUFFER).unwrap(), [7, 0, 0, 7, 7, 7, 0]);
}

#[test]
fn numbers_are_parsed_with_the_consoles_prefixes() {
    let mut psx = idle();
    for (call, text, expected) in [
        (0x10, " -12x", -12),
        (0x10, "010", 8),
        (0x0d, "010", 10),
        (0x0d, "0x1F", 31),
        (0x0d, "o17", 15),
        (0x0c, "-1", 0),
    ] {
        let address = psx.text(0, text);
        assert_eq!(
            psx.kernel(A, call, &[address, BUFFER, 10]) as i32,
            expected,
            "{text}"
        );
    }
    psx.kernel(A, 0x30, &[1]);
    // The sequence of the C standard's sample generator.
    assert_eq!(
        [(); 3].map(|()| psx.kernel(A, 0x2f, &[])),
        [16838, 5758, 10113]
    );
}

#[test]
fn the_heap_reuses_and_joins_what_is_freed() {
    let mut psx = idle();
    assert_eq!(psx.kernel(A, 0x33, &[4]), 0);
    psx.kernel(A, 0x39, &[BUFFER, 100]);
    let blocks = [(); 4].map(|()| psx.kernel(A, 0x33, &[25]));
    assert_eq!(blocks, [BUFFER + 4, BUFFER + 36, BUFFER + 68, 0]);
    psx.write(blocks[2], 77_u32).unwrap();
    psx.kernel(A, 0x34, &[blocks[0]]);
    psx.kernel(A, 0x34, &[blocks[1]]);
    assert_eq!(psx.kernel(A, 0x38, &[blocks[2], 60]), blocks[0]);
    assert_eq!(psx.read::<u32>(blocks[0]).unwrap(), 77);
    assert_eq!(psx.kernel(A, 0x37, &[8, 4]), blocks[2]);
    assert_eq!(psx.read::<u32>(blocks[2]).unwrap(), 0);
}

#[test]
fn sorting_and_searching_call_the_program_back() {
    let mut psx = run(
        "",
        "compare: lh v0, 0(a0); lh v1, 0(a1); nop; jr ra; subu v0, v0, v1",
    );
    let compare = psx.at("compare");
    psx.write(BUFFER, [5_i16, -3, 9, 0, 7, 2, -8]).unwrap();
    psx.kernel(A, 0x31, &[BUFFER, 7, 2, compare]);
    let sorted = [-8_i16, -3, 0, 2, 5, 7, 9];
    assert_eq!(psx.read::<[i16; 7]>(BUFFER).unwrap(), sorted);
    for (call, key) in [0x35, 0x36]
        .into_iter()
        .flat_map(|call| (-9..11).map(move |key: i16| (call, key)))
    {
        psx.write(BUFFER + 0x100, key).unwrap();
        let expected = sorted
            .iter()
            .position(|&n| n == key)
            .map_or(0, |index| BUFFER + 2 * index as u32);
        assert_eq!(
            psx.kernel(A, call, &[BUFFER + 0x100, BUFFER, 7, 2, compare]),
            expected
        );
    }
}

#[test]
fn longjmp_returns_to_setjmp_with_its_registers() {
    let main = "li s0, 1; li a0, BUFFER; jal A; li t1, 0x13
                bnez v0, done; nop; li s0, 2; li a0, BUFFER; li a1, 9; jal A; li t1, 0x14";
    let psx = run(main, "");
    assert_eq!([psx.reg(Reg::V0), psx.reg(Reg::S0)], [9, 1]);
}

#[test]
fn gpu_cw_sends_its_word() {
    let mut psx = idle();
    for word in [0x0200_ff00, 0, 0x1_0010] {
        psx.kernel(A, 0x49, &[word]);
    }
    assert_eq!(psx.vram()[0], 0x3e0);
}

#[test]
fn calls_with_nothing_to_do_return_what_programs_expect() {
    let mut psx = idle();
    let calls = [
        (A, 0x44),
        (A, 0x71),
        (A, 0x72),
        (A, 0xad),
        (B, 0x4a),
        (B, 0x4b),
        (B, 0x4c),
        (B, 0x50),
    ];
    assert_eq!(
        calls.map(|(table, number)| psx.kernel(table, number, &[])),
        [0, 1, 1, 0, 1, 1, 1, 1]
    );
}

#[test]
fn a_program_that_returns_leaves_its_exit_code() {
    let mut psx = Oracle::boot(&image("jr ra; li v0, -3", ""));
    assert_eq!(psx.exit_code(), None);
    psx.run_blanks(2).unwrap();
    assert_eq!(psx.exit_code(), Some(-3));
}

#[test]
fn an_unknown_call_stops_with_its_table_number_and_caller() {
    let mut psx = Oracle::boot(&image("culprit: jal B; li t1, 0x7f", ""));
    let (fault, caller) = (psx.crash(), psx.at("culprit"));
    assert_eq!(
        fault.cause,
        Cause::UnknownCall {
            table: B,
            number: 0x7f,
            caller
        }
    );
    assert!(
        fault
            .to_string()
            .contains("unknown kernel call B0:7F from 0x80010008"),
        "{fault}"
    );
    assert_eq!(fault.backtrace.frames[1].pc, caller);
    assert_eq!(psx.crash().cause, fault.cause);
}

#[test]
fn any_call_with_any_arguments_neither_panics_nor_hangs() {
    let (mut psx, mut rng) = (idle(), fastrand::Rng::with_seed(1));
    let names = ["bu00:A", "bu10:", "cdrom:\\*", "%*.*s%n%999999999d%"];
    let texts: Vec<u32> = (0..)
        .zip(names)
        .map(|(place, name)| psx.text(place, name))
        .collect();
    let (fresh, mut returned) = (psx.snapshot(), 0);
    for (table, number) in [(A, 0..0xc1), (B, 0..0x60), (C, 0..0x20)]
        .into_iter()
        .flat_map(|(table, all)| all.map(move |number| (table, number)))
    {
        for _ in 0..if table.name_of(number).is_some() {
            4
        } else {
            1
        } {
            let choices = [
                0,
                1,
                0x80,
                FAILED,
                0x8000_0000,
                0x801f_fffd,
                0x1_0202,
                texts[rng.usize(..4)],
            ];
            let arguments = [(); 5].map(|()| rng.choice(choices).unwrap());
            match psx.call_with(&Call::kernel(table, number, &arguments).within_blanks(1)) {
                Ok(_) => returned += 1,
                Err(Error::Fault(_) | Error::Timeout { .. }) => {}
                Err(other) => panic!("{other}"),
            }
            psx.restore(&fresh).unwrap();
        }
    }
    assert!(returned > 400, "{returned}");
}

/// The values are PCSX-ReARMed's.
#[test]
fn rand_has_a_sequence_of_its_own_before_any_srand() {
    let mut psx = idle();
    assert_eq!([(); 2].map(|()| psx.kernel(A, 0x2f, &[])), [0x4f7a, 0x4422]);
}
