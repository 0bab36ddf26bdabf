//! What a program asks of the oracle: calls of the kernel, and accesses to the chips' registers.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use playpen_fuzz::{seeds, shown};
use psx_disc::MemoryCard;
use psx_oracle::{Config, Image, Oracle};

/// Each request is a kind, a number and three words.
const REQUEST: usize = 16;
/// The input is in memory here too, for pointers to point at.
const DATA: u32 = 0x8010_0000;

/// Carries out the requests at [`DATA`], up to the address in `s1`.
const PLAYER: &str = "
        li s0, 0x80100000 - 16; lw s1, 0(s0); li s2, 0x1f801000
    next:
        addiu s0, s0, 16; sltu t0, s0, s1
    1:  beqz t0, 1b; nop
        lbu t0, 0(s0); lhu t1, 2(s0); lw a0, 4(s0); lw a1, 8(s0); lw a2, 12(s0)
        andi t0, t0, 7; sll t0, t0, 5; la t2, kinds; addu t2, t2, t0
        andi t3, t1, 0xfff; addu t3, t3, s2; jr t2; andi t1, t1, 0xff
        .align 32
    kinds:
        li t2, 0xa0; jalr t2; move a3, a0; b next; nop; .align 32
        li t2, 0xb0; jalr t2; move a3, a0; b next; nop; .align 32
        li t2, 0xc0; jalr t2; move a3, a0; b next; nop; .align 32
        srl t3, t3, 2; sll t3, t3, 2; b next; sw a0, 0(t3); .align 32
        srl t3, t3, 1; sll t3, t3, 1; b next; sh a0, 0(t3); .align 32
        sb a0, 0(t3); lbu a0, 0(t3); b next; nop; .align 32
        sw a0, 0x810(s2); sw a1, 0x810(s2); b next; sw a2, 0x810(s2); .align 32
        andi t3, t3, 0x70; addu t3, t3, s2; sw a0, 0x80(t3); sw a1, 0x84(t3); b next; sw a2, 0x88(t3)
";

static BOOTED: LazyLock<Image> = LazyLock::new(|| {
    let program = Image::from_asm(PLAYER).unwrap();
    let disc = psx_disc::DiscBuilder::new("FUZZ").boot("MAIN.EXE", program.exe());
    Image::from_disc(disc.file("A", vec![1; 5000]).build().unwrap()).unwrap()
});

fn request(kind: u8, number: u16, words: [u32; 3]) -> Vec<u8> {
    let first = u32::from(kind) | u32::from(number) << 16;
    [first]
        .into_iter()
        .chain(words)
        .flat_map(u32::to_le_bytes)
        .collect()
}

fn seed() {
    let text = DATA + 2 * REQUEST as u32;
    let with = |requests: [Vec<u8>; 2], text: &str| [requests.concat(), text.into()].concat();
    let mut samples = vec![
        with(
            [
                request(0, 0x3f, [text, 7, text]),
                request(0, 0x10, [text, 0, 0]),
            ],
            "%-08.3d%s%x\0",
        ),
        with(
            [
                request(1, 0x32, [text, 1, 0]),
                request(1, 0x34, [2, DATA, 2048]),
            ],
            "cdrom:\\A;1\0",
        ),
        with(
            [
                request(1, 0x32, [text, 0x1_0202, 0]),
                request(1, 0x35, [2, DATA, 128]),
            ],
            "bu00:A\0",
        ),
        with(
            [
                request(0, 0x39, [text, 4096, 0]),
                request(0, 0x33, [64, 0, 0]),
            ],
            "",
        ),
        with(
            [
                request(6, 0, [0x6000_00ff, 0, 0x10_0010]),
                request(3, 0x814, [0x0800_0011, 0, 0]),
            ],
            "",
        ),
        with(
            [
                request(5, 0x801, [6, 0, 0]),
                request(4, 0xdaa, [0xc0a1, 0, 0]),
            ],
            "",
        ),
    ];
    for channel in 0..7 {
        let enable = request(3, 0xf0, [0x0fff_ffff, 0, 0]);
        samples.push(with(
            [
                enable,
                request(7, channel << 4, [text, 0x1_0008, 0x1100_0201]),
            ],
            "",
        ));
    }
    let calls = (0..2).flat_map(|table| (0..0xb5).step_by(3).map(move |it| (table, it)));
    samples.extend(calls.map(|(table, number)| request(table, number, [DATA, DATA + 4, 8])));
    seeds::sow("program", samples);
}

thread_local! {
    static CONSOLE: std::cell::RefCell<(Oracle, psx_oracle::Snapshot)> = {
        let mut config = Config::default();
        config.cards[0] = Some(MemoryCard::formatted());
        let psx = Oracle::boot_with(&BOOTED, &config);
        let start = psx.snapshot();
        (psx, start).into()
    };
}

fuzz_target!(init: seed(), |bytes: &[u8]| {
    CONSOLE.with_borrow_mut(|(psx, start)| {
        psx.restore(start).unwrap();
        psx.write_bytes(DATA, bytes).unwrap();
        psx.write(DATA - REQUEST as u32, DATA + bytes.len() as u32).unwrap();
        shown(psx.run_blanks(1));
        psx.take_text();
    });
});
