//! Fifteen ways in which a PsyQ game of 1998 has tripped other emulators. Each program here is
//! ours, and does what that game or its libraries are reported to do.

use std::num::NonZeroU8;

use psx_disc::{DiscBuilder, Lba, StreamSector};
use psx_oracle::Table::{A, B};
use psx_oracle::{Action, Call, Cause, Config, Controller, Oracle, Reg};

use crate::kernel_cards::card_events;
use crate::rig::{BUFFER, Rig, disc_image, idle, image, run, run_image};

/// Takes the blank's interrupt as the SDK does: through the entry hook, to `on_blank`.
const HOOK_BLANK: &str = "
    li a0, 3; li a1, 0; jal C; li t1, 0x0a; la a0, jump_buffer; jal B; li t1, 0x19
    li t0, 1; sw t0, I_MASK(s7); li a0, 2; syscall";
const DISPATCHER: &str = "
    jump_buffer: .word dispatch, 0x801e0000, 0; .space 28; .word IO, 0x800c0000
    dispatch: sw zero, I_STAT(s7)
              la t0, blanks; lw t1, 0(t0); nop; addiu t1, t1, 1; jal on_blank; sw t1, 0(t0)
              j B; li t1, 0x17
    blanks: .word 0";
const AWAIT_BLANK: &str = "la a1, blanks; 1: lw a2, 0(a1); nop; beqz a2, 1b; nop";

fn with_handler(main: &str, on_blank: &str) -> Oracle {
    run(
        &format!("{HOOK_BLANK}; {main}"),
        &format!("{DISPATCHER}\non_blank: {on_blank}"),
    )
}

/// `command` sends `a0` with the `a1` low bytes of `a2`. `response` waits for the drive's next
/// interrupt and acknowledges it: its number is in `v0`, and its first byte in `v1`.
pub const DRIVE: &str = "
    command:  sb zero, CD(s7)
    1:        beqz a1, 2f; addiu a1, a1, -1; sb a2, CD + 2(s7); b 1b; srl a2, a2, 8
    2:        sb a0, CD + 1(s7)
    response: li t0, 1; sb t0, CD(s7)
    1:        lbu v0, CD + 3(s7); nop; andi v0, v0, 7; beqz v0, 1b; li t0, 7
              lbu v1, CD + 1(s7); sb t0, CD + 3(s7); jr ra; sb zero, CD(s7)
    # Asks for the sector's data, and takes a1 words of it to a0.
    take:     li t0, 0x80; sb t0, CD + 3(s7); sw a0, 0xb0(s7); sw a1, 0xb4(s7); li t0, 0x11000000; sw t0, 0xb8(s7)
    1:        lw t0, 0xb8(s7); nop; bnez t0, 1b; nop; jr ra; nop";

/// Sets the mode, and starts reading.
pub fn start_reading(mode: u32, at: Lba) -> String {
    format!(
        "li a0, 0x0e; li a1, 1; jal command; li a2, {mode}
         li a0, 2; li a1, 3; li a2, {}; jal command; nop
         li a0, 0x1b; jal command; li a1, 0",
        at.msf()
            .to_bcd()
            .iter()
            .rfold(0, |bytes, &byte| bytes << 8 | u32::from(byte))
    )
}

/// Where the tests put what they read.
pub const NEAR: Lba = Lba(225);

#[test]
fn t01_code_that_changes_itself_is_noticed() {
    // Bit 0 makes `add` into `addu`, and bit 20 gives it `s0` in place of `zero`.
    let main = "li s0, 5; li a0, 1; jal sum; nop; move s1, v0
                la t0, sum + 4; lw t1, 0(t0); li t2, 0x100001; or t1, t1, t2; sw t1, 0(t0)
                li a0, 0x7fffffff; jal sum; nop";
    let psx = run(main, "sum: jr ra; add v0, a0, zero");
    assert_eq!([psx.reg(Reg::S1), psx.reg(Reg::V0)], [1, 0x8000_0004]);
    assert!(psx.notes().is_empty());
}

#[test]
fn t01_an_overflow_is_noted_and_does_not_stop_the_run() {
    let psx = run(
        "li a0, 0x7fffffff; jal sum; nop; sub v1, v0, a0",
        "sum: jr ra; addi v0, a0, 2",
    );
    assert_eq!([psx.reg(Reg::V0), psx.reg(Reg::V1)], [0x8000_0001, 2]);
    assert!(psx.notes()[0].contains(&format!("overflow at {:#x}", psx.at("sum") + 4)));
}

#[test]
fn t02_handlers_and_calls_get_the_programs_gp_and_not_a_scratch_value() {
    let mut psx = with_handler(
        &format!("li gp, 77; {AWAIT_BLANK}"),
        "li t0, BUFFER; sw gp, 0(t0); jr ra; move v0, gp",
    );
    assert_eq!(
        [psx.read(BUFFER).unwrap(), psx.reg(Reg::GP)],
        [0x800c_0000, 77]
    );
    let call = Call::new(psx.at("on_blank"), &[]).with(Reg::GP, 0x1234);
    assert_eq!(
        [psx.call_with(&call).unwrap(), psx.reg(Reg::GP)],
        [0x1234, 77]
    );
}

#[test]
fn t03_a_load_in_flight_at_an_interrupt_lands_in_the_program_and_not_the_handler() {
    // The interrupt comes on arriving at the loop's head, just after the load in the delay slot.
    let main = "la a1, blanks; la a3, value; 1: nop; move v0, s0; li s0, 0; lw a2, 0(a1); nop; beqz a2, 1b; lw s0, 0(a3)";
    let psx = with_handler(main, "li t0, BUFFER; jr ra; sw s0, 0(t0); value: .word 77");
    assert_eq!([psx.read(BUFFER).unwrap(), psx.reg(Reg::V0)], [0, 77]);
}

#[test]
fn t04_devices_advance_inside_a_handler() {
    let on_blank = "la t0, list; sw t0, 0xa0(s7); li t0, 0x01000401; sw t0, 0xa8(s7)
                    1: lw t1, 0xa8(s7); addiu t2, t2, 1; beq t0, t1, 1b; nop
                    li t0, BUFFER; jr ra; sw t2, 0(t0)
                    list: .word 0x03ffffff, 0x020000ff, 0, 0x00f00140";
    let psx = with_handler(&format!("li t2, 0; {AWAIT_BLANK}"), on_blank);
    assert!(psx.read::<u32>(BUFFER).unwrap() > 100);
}

#[test]
fn t05_writing_part_of_dicr_acknowledges_nothing_in_the_rest() {
    let main = "li t0, 0xc00000; sw t0, DICR(s7)
                li t0, BUFFER; sw t0, 0xe0(s7); li t0, 1; sw t0, 0xe4(s7); li t0, 0x11000002; sw t0, 0xe8(s7)
                li t0, -0x34; sb t0, DICR + 2(s7); lw s0, DICR(s7)
                li t0, 0x88; sh t0, DICR + 2(s7); lw s1, DICR(s7)
                li t0, 0x40; sb t0, DICR + 3(s7); lw s2, DICR(s7); nop";
    let psx = run(main, "");
    assert_eq!(
        [Reg::S0, Reg::S1, Reg::S2].map(|reg| psx.reg(reg)),
        [0xc0cc_0000, 0xc088_0000, 0x0088_0000]
    );
}

/// Reads the first pad as libpad does. `s0` counts the bytes that were acknowledged.
const READ_PAD: &str = "
    li t0, 0x0d; sh t0, 0x48(s7); li t0, 0x88; sh t0, 0x4e(s7); li t0, 0x1003; sh t0, 0x4a(s7)
    li s1, BUFFER; li s2, 0x4201
 1: sb s2, 0x40(s7); srl s2, s2, 8
 2: lhu t0, 0x44(s7); nop; andi t0, t0, 2; beqz t0, 2b; nop
    li t0, -0x81; sw t0, I_STAT(s7)
    lbu t0, 0x40(s7); li t2, 200; sb t0, 0(s1); addiu s1, s1, 1
 3: lw t0, I_STAT(s7); beqz t2, done; andi t0, t0, 0x80; beqz t0, 3b; addiu t2, t2, -1
    li t0, 0x1013; sh t0, 0x4a(s7); b 1b; addiu s0, s0, 1";

#[test]
fn t06_the_pads_acknowledgement_comes_after_the_driver_has_cleared_it() {
    let psx = run(READ_PAD, "");
    assert_eq!(
        (psx.reg(Reg::S0), psx.read(BUFFER).unwrap()),
        (4, [0xff_u8, 0x41, 0x5a, 0xff, 0xff])
    );
}

#[test]
fn t07_asking_again_for_data_does_not_rewind_the_sector() {
    let words: Vec<u32> = (1..=512).collect();
    let disc = DiscBuilder::new("TEST").file_at("A", NEAR, bytemuck::cast_slice(&words).to_vec());
    let main = format!(
        "{}; jal response; nop; li a0, BUFFER; jal take; li a1, 4; addiu a0, a0, 16; jal take; li a1, 511",
        start_reading(0xa0, NEAR)
    );
    let psx = run_image(&disc_image(disc, &main, DRIVE));
    // Three words of header come first in this mode.
    assert_eq!(
        psx.read_bytes(BUFFER + 12, 2048).unwrap(),
        bytemuck::cast_slice::<u32, u8>(&words)
    );
}

#[test]
fn t08_a_seek_outlasts_three_blanks_so_the_first_sector_is_not_missed() {
    let far = Lba(10 * 60 * 75 - 150);
    let disc =
        DiscBuilder::new("TEST").file_at("A", far, [vec![1; 2048], vec![2; 40 * 2048]].concat());
    let ignore_sectors_for_three_blanks = "
        li s0, 3; sw zero, I_STAT(s7)
     1: li t0, 1; sb t0, CD(s7); li t0, 7; sb t0, CD + 3(s7)
        lw t0, I_STAT(s7); nop; andi t0, t0, 1; beqz t0, 1b; nop
        addiu s0, s0, -1; bnez s0, 1b; sw zero, I_STAT(s7)";
    let start = start_reading(0x80, far);
    let main = format!(
        "{start}; {ignore_sectors_for_three_blanks}; jal response; nop; li a0, BUFFER; jal take; li a1, 1"
    );
    let psx = run_image(&disc_image(disc, &main, DRIVE));
    assert_eq!(psx.read::<u8>(BUFFER).unwrap(), 1);
}

#[test]
fn t09_a_streams_sectors_keep_the_discs_pace_however_fast_the_cpu() {
    let sound = || StreamSector::audio(1, 0, 0, Vec::new());
    let data = |byte: u8| StreamSector::data(1, 0, vec![byte]);
    let stream = vec![data(1), sound(), sound(), data(0), data(2)];
    let main = format!(
        "{}; 1: jal response; nop; li a0, BUFFER; jal take; li a1, 1; got: b 1b; nop",
        start_reading(0xc0, NEAR)
    );
    let image = disc_image(
        DiscBuilder::new("TEST").stream_at("A", NEAR, stream),
        &main,
        DRIVE,
    );
    for overclock in [1, 16] {
        let mut config = Config::default();
        config.overclock = NonZeroU8::new(overclock).unwrap().into();
        let mut psx = Oracle::boot_with(&image, &config);
        let arrivals = [(); 3].map(|()| {
            psx.run_to(psx.at("got"), 60).unwrap();
            (
                psx.read::<u8>(BUFFER).unwrap(),
                psx.cycles().0 as f64 * 150.0 / 33_868_800.0,
            )
        });
        let sectors_in = arrivals.map(|(byte, time)| (byte, (time - arrivals[0].1).round() as u32));
        assert_eq!(sectors_in, [(1, 0), (0, 3), (2, 4)]);
    }
}

#[test]
fn t10_vsyncs_count_outlasts_a_blank_and_a_hook_saves_it_when_overclocked() {
    // The SDK's wait, with its count on the stack. `v1` ends as 1 if it gives up.
    let main = format!(
        "{HOOK_BLANK}; li t0, 0x8000; sw t0, -8(sp)
         wait: lw v0, -8(sp); nop; addiu v0, v0, -1; sw v0, -8(sp); lw v0, -8(sp); nop; bltz v0, done; li v1, 1
         lui v0, %hi(blanks); lw v0, %lo(blanks)(v0); nop; beqz v0, wait; li v1, 0"
    );
    let image = image(&main, &format!("{DISPATCHER}\non_blank: jr ra; nop"));
    let gives_up = |overclock: u8, rests: bool| {
        let mut config = Config::default();
        config.overclock = NonZeroU8::new(overclock).unwrap().into();
        let mut psx = Oracle::boot_with(&image, &config);
        let rest = |psx: &mut Oracle| {
            psx.rest();
            Action::Continue
        };
        psx.hook_if(psx.at("wait"), move |_| rests, rest).unwrap();
        psx.finish();
        psx.reg(Reg::V1) == 1
    };
    assert_eq!(
        [gives_up(1, false), gives_up(4, false), gives_up(4, true)],
        [false, true, false]
    );
}

#[test]
fn t11_the_sdks_firstfile_finds_the_card_in_the_table_of_devices() {
    let mut psx = idle();
    let [table, size] = psx.read::<[u32; 2]>(0x150).unwrap();
    let name = |entry: &u32| psx.read_string(psx.read(*entry).unwrap()).unwrap();
    let entry = (table..table + size)
        .step_by(0x50)
        .find(|entry| name(entry) == "bu")
        .unwrap();
    // It then puts a function of its own in the entry, which goes on to the one that was there.
    let wrapper = format!(
        "li t0, {}; jr t0; sw zero, 0(zero)",
        psx.read::<u32>(entry + 0x34).unwrap()
    );
    psx.patch(0x8002_0000, &wrapper).unwrap();
    psx.write(entry + 0x34, 0x8002_0000_u32).unwrap();
    let file = psx.text(0, "bu00:SAVE");
    psx.kernel(B, 0x32, &[file, 0x1_0200]);
    assert_eq!(psx.kernel(B, 0x42, &[file, BUFFER]), BUFFER);
    assert_eq!(psx.read::<u32>(0).unwrap(), 0);
}

#[test]
fn t12_there_is_a_pad_and_a_card_by_default_and_each_can_be_missed() {
    let mut psx = Oracle::boot(&image(READ_PAD, ""));
    let pending = card_events(&mut psx);
    assert_eq!(pending(&mut psx), []);
    for (port, spec) in [(0x00, 4), (0x10, 0x100)] {
        psx.kernel(B, 0x50, &[]);
        assert_eq!(psx.kernel(A, 0xab, &[port]), 1);
        psx.kernel(B, 0x5d, &[port >> 4]);
        assert_eq!(
            pending(&mut psx),
            [(0xf400_0001, spec), (0xf000_0011, spec)]
        );
    }
    psx.plug(0, Controller::None);
    psx.finish();
    assert_eq!(
        (psx.reg(Reg::S0), psx.read::<u8>(BUFFER).unwrap()),
        (0, 0xff)
    );
}

#[test]
fn t13_getstat_is_answered_straight_after_init() {
    let main = "li a0, 0x0a; jal command; li a1, 0; move s0, v0; jal response; nop; move s1, v0
                li a0, 1; jal command; li a1, 0";
    let psx = run_image(&disc_image(DiscBuilder::new("TEST"), main, DRIVE));
    assert_eq!(
        [Reg::S0, Reg::S1, Reg::V0, Reg::V1].map(|reg| psx.reg(reg)),
        [3, 2, 3, 2]
    );
    assert!(psx.blanks() < 30);
}

#[test]
fn t14_a_break_stops_the_run_where_it_is_with_its_text_still_in_memory() {
    let rest = r#"allocate: addiu sp, sp, -24; sw ra, 16(sp); la a0, why
                  halt: break 1; lw ra, 16(sp); nop; jr ra; addiu sp, sp, 24
                  why: .asciz "out of memory""#;
    let mut psx = Oracle::boot(&image("caller: jal allocate; nop", rest));
    let fault = psx.crash();
    let places: Vec<u32> = fault
        .backtrace
        .frames
        .iter()
        .map(|frame| frame.pc)
        .collect();
    assert_eq!(
        (fault.cause, places),
        (
            Cause::Break { code: 1 },
            vec![psx.at("halt"), psx.at("caller")]
        )
    );
    assert_eq!(psx.read_string(psx.reg(Reg::A0)).unwrap(), "out of memory");
}

#[test]
fn t15_the_kernels_handlers_leave_stale_words_on_the_programs_stack() {
    let open = "li a0, 0xf2000003; li a1, 2; li a2, 0x1000; la a3, callback; jal B; li t1, 8; move a0, v0; jal B; li t1, 0x0c";
    let callback = "callback: addiu sp, sp, -8; sw ra, 0(sp); li t0, BUFFER; sw sp, 0(t0); jr ra; addiu sp, sp, 8";
    let mut psx = run(
        &format!("{open}; li t0, 1; sw t0, I_MASK(s7); li a0, 2; syscall"),
        callback,
    );
    let below = psx.reg(Reg::SP) - 0x400;
    psx.write(below, [0x55_u8; 0x400]).unwrap();
    psx.run_blanks(2).unwrap();
    assert!((0x8000_8000..0x8001_0000).contains(&psx.read::<u32>(BUFFER).unwrap()));
    assert_eq!(psx.read_bytes(below, 0x400).unwrap(), [0x55; 0x400]);
}
