//! The kernel's C library, its text output, and how it fails.

use psx_oracle::Table::{A, B, C};
use psx_oracle::{Call, Cause, Error, Oracle, Reg, Table};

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
            .contains("unknown kernel call B0:7F from 0x80010014"),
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

/// The orders are PCSX-ReARMed's.
#[test]
fn qsort_leaves_equal_keys_in_quicksorts_order() {
    let by_high_digit = "compare: lbu v0, 0(a0); lbu v1, 0(a1); srl v0, v0, 4; srl v1, v1, 4; jr ra; subu v0, v0, v1";
    let mut psx = run("", by_high_digit);
    let mut sorted = |bytes: &[u8]| {
        psx.write_bytes(BUFFER, bytes).unwrap();
        psx.kernel(A, 0x31, &[BUFFER, bytes.len() as u32, 1, psx.at("compare")]);
        psx.read_bytes(BUFFER, bytes.len()).unwrap().to_vec()
    };
    let bytes = b"\x20\x11\x22\x13\x14\x25\x16\x27\x38\x09\x1a\x3b\x2c";
    assert_eq!(sorted(&bytes[..8]), b"\x11\x14\x13\x16\x20\x22\x25\x27");
    assert_eq!(
        sorted(bytes),
        b"\x09\x16\x13\x14\x1a\x11\x25\x27\x22\x20\x2c\x38\x3b"
    );

    let mut rng = fastrand::Rng::with_seed(1);
    for count in 0..60 {
        let mut bytes: Vec<u8> = (0..count).map(|_| rng.u8(..)).collect();
        let mut result = sorted(&bytes);
        assert!(result.is_sorted_by_key(|byte| byte >> 4), "{result:x?}");
        bytes.sort();
        result.sort();
        assert_eq!(result, bytes);
    }
}

/// psx-spx, A(34h). The value for a block of 16 is PCSX-ReARMed's too.
#[test]
fn the_word_before_a_block_has_its_size_and_whether_it_is_free() {
    let mut psx = idle();
    psx.kernel(A, 0x39, &[BUFFER, 0x100]);
    let block = psx.kernel(A, 0x33, &[15]);
    assert_eq!(psx.read::<u32>(block - 4).unwrap(), 0x10);
    psx.kernel(A, 0x34, &[block]);
    assert_eq!(psx.read::<u32>(block - 4).unwrap(), 0x11);
}

/// psx-spx, "BIOS Memory Fill/Copy/Compare (SLOW)".
#[test]
fn memcpy_and_bzero_take_a_consoles_time_and_work_through_it() {
    let mut psx = idle();
    for (call, arguments, each) in [
        (0x2a, [BUFFER, 0x8001_0000, 10_000], 160),
        (0x28, [BUFFER, 10_000, 0], 105),
    ] {
        let start = psx.cycles();
        assert_eq!(psx.kernel(A, call, &arguments), BUFFER);
        assert_eq!((psx.cycles() - start).0 / 10_000, each);
    }

    let main = "li a0, BUFFER; li a1, 1; li a2, 10000; jal A; li t1, 0x2b";
    let mut psx = Oracle::boot(&image(main, ""));
    psx.wait(105 * 5000);
    assert_eq!(
        [4500, 5500].map(|at| psx.read::<u8>(BUFFER + at).unwrap()),
        [1, 0]
    );
    psx.finish();
    assert_eq!(psx.state_hash(), run(main, "").state_hash());
}

/// A port has to compare and copy it.
#[test]
fn the_state_of_rand_is_in_ram() {
    let mut psx = idle();
    psx.kernel(A, 0x30, &[77]);
    assert_eq!(psx.read::<u32>(0x8000_9010).unwrap(), 77);
    psx.write(0x8000_9010, 1_u32).unwrap();
    assert_eq!(psx.kernel(A, 0x2f, &[]), 16838);
    assert_eq!(psx.read::<u32>(0x8000_9010).unwrap(), 0x41c6_7ea6);
}

/// psx-spx, "BIOS Character Sets". The addresses are OpenBIOS's too.
#[test]
fn the_font_is_in_the_rom_at_thirty_bytes_a_character() {
    let mut psx = idle();
    for (code, address) in [
        (0x8140, 0xbfc6_6000),
        (0x8260, 0xbfc6_7266),
        (0x1_8260, 0xbfc6_7266),
        (0x84be, 0xbfc6_9d68 - 30),
        (0x889f, 0xbfc6_9d68),
        (0x8980, 0xbfc6_afce),
        (0x9872, 0xbfc7_f8de - 30),
        (0x41, FAILED),
        (0x84bf, FAILED),
        (0x9873, FAILED),
    ] {
        assert_eq!(psx.kernel(B, 0x51, &[code]), address, "{code:#x}");
    }
    assert_eq!(
        [0x8260, 0x88a0].map(|code| psx.kernel(B, 0x53, &[code])),
        [0x9d, 1]
    );
    // The kanji for "one" is a single stroke across, and a narrow `|` a single stroke down.
    let one = psx.kernel(B, 0x51, &[0x88ea]);
    let rows = psx.read::<[u16; 15]>(one).unwrap();
    assert_eq!(rows.iter().filter(|row| row.count_ones() > 10).count(), 1);
    let bar = psx
        .read::<[u8; 15]>(0xbfc7_f8de + 15 * (0x7c - 0x21))
        .unwrap();
    assert!(
        bar[3..11]
            .iter()
            .all(|&row| row == bar[3] && row.count_ones() == 1)
    );
}

/// psx-spx, "BIOS Function Summary". The rest hang a console.
#[test]
fn every_call_that_psx_spx_describes_is_there() {
    let missing = |table: Table, end: u32| -> Vec<u32> {
        (0..end)
            .filter(|&number| table.name_of(number).is_none())
            .collect()
    };
    assert_eq!(missing(A, 0xb5), [0x4f, 0x50, 0x53, 0x9a, 0x9b]);
    let b: Vec<u32> = [0x11]
        .into_iter()
        .chain(0x1a..0x20)
        .chain(0x21..0x32)
        .chain([0x52, 0x5a])
        .collect();
    assert_eq!(missing(B, 0x5e), b);
    // C(06h) is the exception handler itself.
    assert_eq!(missing(C, 0x1e), [0x06, 0x0b]);
}

/// psx-spx, C(04h), C(05h), C(1Ch) and A(3Dh).
#[test]
fn the_kernels_own_helpers_answer() {
    let mut psx = idle();
    assert_eq!([psx.kernel(C, 0x04, &[]), psx.kernel(C, 0x05, &[])], [5, 1]);
    let b_table = psx.kernel(B, 0x57, &[]);
    psx.write(b_table + 4 * 0x3d, 0x1234_u32).unwrap();
    psx.kernel(C, 0x1c, &[]);
    assert_eq!(psx.read::<u32>(0x200 + 4 * 0x3c).unwrap(), 0x1234);
    let line = psx.text(0, "old");
    assert_eq!(psx.kernel(A, 0x3d, &[line]), line);
    assert_eq!(psx.read_string(line).unwrap(), "");

    psx.write(BUFFER, [0, BUFFER + 267, BUFFER + 267]).unwrap();
    psx.kernel(C, 0x18, &[1, BUFFER]);
    psx.kernel(C, 0x15, &[BUFFER, 2]);
    assert_eq!(
        [(); 3].map(|()| psx.kernel(C, 0x17, &[BUFFER])),
        [1, 2, FAILED]
    );
}
