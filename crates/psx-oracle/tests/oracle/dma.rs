//! The DMA controller.

use psx_oracle::Oracle;

use crate::rig::{BUFFER, Rig, idle};

const I_STAT: u32 = 0x70;
const DPCR: u32 = 0xf0;
const DICR: u32 = 0xf4;
const GP0: u32 = 0x810;
const GPU: u32 = 0xa0;
const CLEARER: u32 = 0xe0;
const BUSY: u32 = 1 << 24;

fn start(psx: &mut Oracle, channel: u32, address: u32, size: u32, control: u32) {
    for (offset, value) in [(0, address), (4, size), (8, control)] {
        psx.output(channel + offset, value);
    }
}

#[test]
fn channel_6_links_an_ordering_table_backwards() {
    let mut psx = idle();
    start(&mut psx, CLEARER, BUFFER + 8, 3, 0x1100_0002);
    assert_eq!(psx.input(CLEARER + 8), 2);
    assert_eq!(
        psx.read::<[u32; 4]>(BUFFER).unwrap(),
        [0xff_ffff, 0x10_0000, 0x10_0004, 0]
    );
}

#[test]
fn a_channel_waits_until_it_is_enabled() {
    let mut psx = idle();
    psx.output(DPCR, 0);
    start(&mut psx, CLEARER, BUFFER, 1, 0x1100_0002);
    psx.wait(1000);
    assert_eq!(psx.read::<u32>(BUFFER).unwrap(), 0);
    psx.output(DPCR, 0x0800_0000);
    assert_eq!(psx.read::<u32>(BUFFER).unwrap(), 0xff_ffff);
}

#[test]
fn a_list_draws_and_interrupts_a_little_later() {
    let mut psx = idle();
    // An empty node, then one that fills 16 by 1 with red.
    psx.write(
        BUFFER,
        [0x10_0004_u32, 0x03ff_ffff, 0x0200_00ff, 0, 0x1_0010],
    )
    .unwrap();
    psx.output(DICR, 0x0084_0000);
    start(&mut psx, GPU, BUFFER, 0, 0x0100_0401);
    assert_eq!(
        (psx.input(GPU + 8) & BUSY, psx.input(I_STAT) & 8),
        (BUSY, 0)
    );
    psx.wait(1000);
    assert_eq!((psx.input(GPU + 8) & BUSY, psx.input(I_STAT) & 8), (0, 8));
    assert_eq!((psx.input(GPU), psx.input(DICR)), (0xff_ffff, 0x8484_0000));
    assert_eq!(psx.vram()[15..17], [0x1f, 0]);
}

#[test]
fn blocks_go_to_video_memory_and_back() {
    let (mut psx, words) = (
        idle(),
        std::array::from_fn::<u32, 32, _>(|index| 0x101 * index as u32),
    );
    psx.write(BUFFER, words).unwrap();
    for (command, address, control) in [
        (0xa000_0000, BUFFER, 0x0100_0201),
        (0xc000_0000, BUFFER + 0x100, 0x0100_0200),
    ] {
        [command, 0, 0x8_0008]
            .into_iter()
            .for_each(|word| psx.output(GP0, word));
        start(&mut psx, GPU, address, 0x2_0010, control);
        psx.wait(2000);
        assert_eq!(
            (psx.input(GPU), psx.input(GPU + 4)),
            ((address + 128) & 0xff_ffff, 0x10)
        );
    }
    assert_eq!(psx.read::<[u32; 32]>(BUFFER + 0x100).unwrap(), words);
}

#[test]
fn a_list_that_loops_stays_busy_lets_time_pass_and_is_named() {
    let mut psx = idle();
    psx.write(BUFFER, 0x10_0000_u32).unwrap();
    start(&mut psx, GPU, BUFFER, 0, 0x0100_0401);
    psx.run_blanks(3).unwrap();
    assert_eq!(psx.input(GPU + 8) & BUSY, BUSY);
    let [note] = psx.notes() else {
        panic!("{:?}", psx.notes())
    };
    assert!(
        note.contains("node at 0x80100000 points at itself"),
        "{note}"
    );
    psx.output(GPU + 8, 0x401);
    assert_eq!(psx.input(GPU + 8), 0x401);
}

#[test]
fn mdec_output_may_start_before_its_input() {
    const MDEC: u32 = 0x820;
    let mut psx = idle();
    psx.output(MDEC + 4, 0x6000_0000);
    psx.write(BUFFER + 0x100, [u32::MAX; 16]).unwrap();
    start(&mut psx, 0x90, BUFFER + 0x100, 0x1_0010, 0x0100_0200);
    psx.wait(10_000);
    assert_eq!(psx.input(0x98) & BUSY, BUSY);
    // One grey block, as unsigned bytes: a zero level, and the end.
    psx.write(BUFFER, 0xfe00_0400_u32).unwrap();
    psx.output(MDEC, 0x2800_0001);
    start(&mut psx, 0x80, BUFFER, 0x1_0001, 0x0100_0201);
    psx.wait(10_000);
    assert_eq!(psx.input(0x98) & BUSY, 0);
    assert_eq!(psx.read::<[u8; 64]>(BUFFER + 0x100).unwrap(), [0x80; 64]);
}

/// A list of `count` nodes at [`BUFFER`]. Each fills the top left corner with red.
fn fills(psx: &mut Oracle, count: u32) {
    for node in 0..count {
        let address = BUFFER + 16 * node;
        let next = if node + 1 == count {
            0xff_ffff
        } else {
            (address + 16) & 0xff_ffff
        };
        psx.write(address, [3 << 24 | next, 0x0200_00ff, 0, 0x20_0100])
            .unwrap();
    }
}

/// PCSX-ReARMed lists eleven games that change a list while it is being drawn.
#[test]
fn a_list_is_read_as_it_is_drawn() {
    let mut psx = idle();
    fills(&mut psx, 1000);
    start(&mut psx, GPU, BUFFER, 0, 0x0100_0401);
    // One is being drawn, and the next waits in the FIFO, as `gpu/gpustat` of ps1-tests shows.
    assert_eq!(psx.input(GPU), 0x10_0020);
    assert_eq!(psx.input(GP0 + 4) >> 28 & 1, 0);
    // A fill takes 720 cycles, so this is half of them.
    psx.wait(360_000);
    let reached = (psx.input(GPU) - 0x10_0000) / 16;
    assert!((500..=755).contains(&reached), "{reached}");
    psx.write(BUFFER + 16 * 999 + 4, 0x0200_ff00_u32).unwrap();
    psx.wait(400_000);
    assert_eq!(psx.input(GPU + 8) & BUSY, 0);
    assert_eq!(psx.vram()[0], 0x3e0);
    assert_eq!(psx.notes(), [""; 0]);
}

#[test]
fn a_loop_that_a_list_runs_into_is_named_by_its_lowest_node() {
    let mut psx = idle();
    fills(&mut psx, 10);
    psx.write(BUFFER + 16 * 9, 0x0310_0070_u32).unwrap();
    start(&mut psx, GPU, BUFFER, 0, 0x0100_0401);
    psx.run_blanks(3).unwrap();
    let [note] = psx.notes() else {
        panic!("{:?}", psx.notes())
    };
    assert!(
        note.contains("0x80100070 is in a loop of 3 nodes"),
        "{note}"
    );
}

/// The first three are in the console's picture of `DMAWrap` in RobertPeip/PSX.
#[test]
fn a_transfer_stops_where_ram_size_says_that_ram_ends() {
    const RAM_SIZE: u32 = 0x60;
    const CDROM: u32 = 0xb0;
    const UNTOUCHED: u32 = 0x1234_5678;
    let two_words = |ram_size, channel, address, control| {
        let mut psx = idle();
        let ends = [0x8000_0000, 0x801f_fffc];
        ends.into_iter()
            .for_each(|end| psx.write(end, UNTOUCHED).unwrap());
        psx.output(DPCR, 0x0888_8888);
        psx.output(RAM_SIZE, ram_size);
        start(&mut psx, channel, address, 2, control);
        psx.wait(1000);
        let [first, last] = ends.map(|end| psx.read::<u32>(end).unwrap() != UNTOUCHED);
        (first, last, psx.input(DICR) & 0x8000 != 0)
    };
    assert_eq!(
        two_words(0xb88, CLEARER, 0, 0x1100_0002),
        (true, false, true)
    );
    assert_eq!(
        two_words(0xb88, CDROM, 0x1f_fffc, 0x1100_0000),
        (true, true, false)
    );
    assert_eq!(
        two_words(0xb88, CDROM, 0x7f_fffc, 0x1100_0000),
        (false, true, true)
    );
    assert_eq!(
        two_words(0x888, CDROM, 0x1f_fffc, 0x1100_0000),
        (false, true, true)
    );
}

/// PCSX-ReARMed gives the bounds: 14 cycles a word for Sol Divide, and 18 for Treasure Planet.
#[test]
fn the_mdec_decodes_at_the_pace_that_games_need() {
    const MDEC: u32 = 0x820;
    const MACROBLOCKS: u32 = 96;
    let done_after = |cycles_a_word: u32| {
        let mut psx = idle();
        psx.write(BUFFER, [0xfe00_0400_u32; 6 * MACROBLOCKS as usize])
            .unwrap();
        psx.output(DPCR, 0x0888_8888);
        psx.output(MDEC + 4, 0x6000_0000);
        psx.output(MDEC, 0x3000_0000 + 6 * MACROBLOCKS);
        start(
            &mut psx,
            0x80,
            BUFFER,
            (6 * MACROBLOCKS / 32) << 16 | 32,
            0x0100_0201,
        );
        start(
            &mut psx,
            0x90,
            BUFFER + 0x1000,
            (6 * MACROBLOCKS) << 16 | 32,
            0x0100_0200,
        );
        psx.wait((192 * MACROBLOCKS * cycles_a_word).into());
        psx.input(0x98) & BUSY == 0
    };
    assert_eq!([14, 15].map(done_after), [false, true]);
}
