//! The root counters.

use psx_oracle::Reg;

use crate::rig::{Rig, idle, run};

const I_STAT: u32 = 0x70;
const VALUE: [u32; 3] = [0x100, 0x110, 0x120];
const MODE: u32 = 4;
const TARGET: u32 = 8;

/// How far a counter gets in 20,000 cycles and a few more.
fn count(counter: usize, mode: u32) -> u32 {
    let at = VALUE[counter];
    let main = format!(
        "li t0, {mode}; sw t0, {at} + 4(s7); li t0, 9997; 1: bnez t0, 1b; addiu t0, t0, -1; lw v0, {at}(s7); nop"
    );
    run(&main, "").reg(Reg::V0)
}

#[test]
fn each_counter_has_its_own_second_clock() {
    assert_eq!([0, 1, 2].map(|counter| count(counter, 0)), [20_001; 3]);
    // A dot is 10 ticks of the 53.69 MHz video clock at a width of 256, and a line 3413, which
    // has 341 whole dots.
    assert!(
        (3168..=3169).contains(&count(0, 0x100)),
        "{}",
        count(0, 0x100)
    );
    assert!((9..=10).contains(&count(1, 0x100)));
    assert!((2500..=2501).contains(&count(2, 0x200)));
}

#[test]
fn gates_stop_and_reset_the_counters() {
    assert_eq!(
        [1, 3, 5, 7].map(|mode| count(2, mode)),
        [0, 20_001, 20_001, 0]
    );
    let (outside_blanks, since_blank) = (count(0, 1), count(0, 3));
    assert!(
        (14_000..17_000).contains(&outside_blanks),
        "{outside_blanks}"
    );
    assert!(since_blank < 2153, "{since_blank}");
}

#[test]
fn counter_1_restarts_at_every_vertical_blank() {
    let mut psx = idle();
    psx.output(VALUE[1] + MODE, 0x103);
    psx.run_blanks(3).unwrap();
    psx.wait(22_000);
    assert_eq!(psx.input(VALUE[1]), 10);
}

#[test]
fn a_counter_wraps_at_its_target_and_a_read_clears_the_flag() {
    let mut psx = idle();
    psx.output(VALUE[2] + TARGET, 999);
    psx.output(VALUE[2] + MODE, 0x008);
    psx.wait(100_000);
    assert!(psx.input(VALUE[2]) <= 999);
    assert_eq!(psx.input(VALUE[2] + MODE), 0xc08);
    psx.output(VALUE[2], 0);
    psx.input(VALUE[2] + MODE);
    assert_eq!(psx.input(VALUE[2] + MODE), 0x408);
}

#[test]
fn interrupts_come_once_repeatedly_or_every_other_time() {
    let interrupts = |mode: u32| {
        let mut psx = idle();
        psx.output(VALUE[2] + TARGET, 9999);
        psx.output(VALUE[2] + MODE, mode);
        psx.wait(5000);
        [(); 4].map(|()| {
            psx.output(I_STAT, 0);
            psx.wait(10_000);
            psx.input(I_STAT) >> 6 & 1
        })
    };
    assert_eq!(interrupts(0x18), [1, 0, 0, 0]);
    assert_eq!(interrupts(0x58), [1, 1, 1, 1]);
    assert_eq!(interrupts(0xd8), [1, 0, 1, 0]);
    assert_eq!(interrupts(0x68), [0, 0, 0, 0]);
}

/// What counter 0 reads so many instructions after the last of `writes`, each a register and a value.
fn read_after(writes: &[(u32, u32)], gap: usize) -> u32 {
    let writes = writes
        .iter()
        .map(|(offset, value)| format!("li t0, {value}; sh t0, 0x100 + {offset}(s7)"));
    let writes = writes.collect::<Vec<_>>().join(";");
    let gap = "nop;".repeat(gap);
    // The first pass fills the instruction cache.
    let main =
        format!("li s0, 1; 1: {writes}; {gap} lhu v0, 0x100(s7); bnez s0, 1b; addiu s0, s0, -1");
    run(&main, "").reg(Reg::V0)
}

/// A console's values, from `TimerCalib`, `TimerSet` and `TimerWrap` of RobertPeip/PSX.
#[test]
fn a_counter_rests_for_two_cycles_after_a_write_or_its_target() {
    let reads = |writes: &[(u32, u32)]| [0, 1, 2, 3, 4, 5].map(|gap| read_after(writes, gap));
    assert_eq!(reads(&[(MODE, 0)]), [0, 0, 1, 2, 3, 4]);
    assert_eq!(reads(&[(TARGET, 1), (MODE, 8)]), [0, 0, 1, 0, 0, 1]);
    assert_eq!(
        reads(&[(MODE, 8), (TARGET, 7), (0, 9)])[..4],
        [9, 9, 10, 11]
    );
    assert_eq!(
        reads(&[(MODE, 8), (TARGET, 9), (0, 9)])[..5],
        [9, 9, 0, 0, 1]
    );
}

/// In `TimerHBlank` of RobertPeip/PSX a console reads 1,636 to 1,644, on a clock that is 1% slower.
#[test]
fn counter_0_restarts_at_the_end_of_the_blank_that_counter_1_counts() {
    let main = "li t0, 3; sw t0, 0x104(s7); li t0, 0x100; sw t0, 0x114(s7); li t1, 5
                1: lhu t0, 0x110(s7); nop; bne t0, t1, 1b; nop; lhu v0, 0x100(s7); nop";
    let read = run(main, "").reg(Reg::V0);
    assert!((1615..1644).contains(&read), "{read}");
}
