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
fn a_list_that_loops_stays_busy_and_lets_time_pass() {
    let mut psx = idle();
    psx.write(BUFFER, 0x10_0000_u32).unwrap();
    start(&mut psx, GPU, BUFFER, 0, 0x0100_0401);
    psx.run_blanks(3).unwrap();
    assert_eq!(psx.input(GPU + 8) & BUSY, BUSY);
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
