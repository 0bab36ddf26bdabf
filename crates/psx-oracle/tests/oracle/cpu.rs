//! The R3000A and the memory map. Each program runs on the interpreter and on the recompiler.

use psx_oracle::Reg;

use crate::rig::{BUFFER, Rig, run};

fn results(main: &str) -> [u32; 2] {
    let psx = run(main, "words: .word 0x44332211, 0x88776655");
    [psx.reg(Reg::V0), psx.reg(Reg::V1)]
}

/// `CAUSE`, `EPC` less the address of `here`, `BadVaddr` and `v0`, as the first exception finds them.
fn exception(main: &str) -> [u32; 4] {
    let install = "la t0, vector; lw t1, 0(t0); lw t2, 4(t0); sw t1, 0x80(zero); sw t2, 0x84(zero)";
    let psx = run(
        &format!("{install}; {main}; nop; nop"),
        "vector: j handler; nop
         handler: mfc0 s0, $13; mfc0 s1, $14; mfc0 s2, $8; b done; nop",
    );
    let from_here = psx.reg(Reg::S1).wrapping_sub(psx.at("here"));
    [
        psx.reg(Reg::S0) & !0x3000_0000,
        from_here,
        psx.reg(Reg::S2),
        psx.reg(Reg::V0),
    ]
}

#[test]
fn a_load_lands_after_the_next_instruction() {
    assert_eq!(
        results("la a0, words; li t0, 7; lw t0, 0(a0); move v0, t0; move v1, t0"),
        [7, 0x4433_2211]
    );
}

#[test]
fn a_write_in_the_delay_beats_the_load() {
    assert_eq!(
        results("la a0, words; lw v0, 0(a0); li v0, 7; move v1, v0"),
        [7, 7]
    );
}

#[test]
fn a_second_load_to_a_register_cancels_the_first() {
    assert_eq!(
        results("la a0, words; li t0, 7; lw t0, 0(a0); lw t0, 4(a0); move v0, t0; move v1, t0"),
        [7, 0x8877_6655]
    );
}

#[test]
fn a_load_in_a_delay_slot_lands_after_the_target() {
    assert_eq!(
        results("la a0, words; li t0, 7; b 1f; lbu t0, 0(a0); nop; 1: move v0, t0; move v1, t0"),
        [7, 0x11]
    );
}

#[test]
fn unaligned_pairs_need_no_gap() {
    assert_eq!(
        results("la a0, words; lwr v0, 1(a0); lwl v0, 4(a0); lb v1, 7(a0); nop"),
        [0x5544_3322, 0xffff_ff88]
    );
    let stored = "la a0, words; li t0, 0xddccbbaa; swl t0, 6(a0); swr t0, 3(a0); lw v0, 0(a0); lw v1, 4(a0); nop";
    assert_eq!(results(stored), [0xaa33_2211, 0x88dd_ccbb]);
}

#[test]
fn division_by_zero_and_overflow_give_fixed_answers() {
    let divide = |op: &str, a: i32, b: i32| {
        results(&format!(
            "li a0, {a}; li a1, {b}; {op} a0, a1; mflo v0; mfhi v1"
        ))
        .map(|word| word as i32)
    };
    assert_eq!(divide("div", -7, 2), [-3, -1]);
    assert_eq!(divide("div", 5, 0), [-1, 5]);
    assert_eq!(divide("div", -5, 0), [1, -5]);
    assert_eq!(divide("div", i32::MIN, -1), [i32::MIN, 0]);
    assert_eq!(divide("divu", -5, 0), [-1, -5]);
    assert_eq!(divide("mult", -2, 3), [-6, -1]);
    assert_eq!(divide("multu", -2, 3), [-6, 2]);
}

#[test]
fn a_linking_branch_links_even_if_it_is_not_taken() {
    assert_eq!(
        results("li ra, 1; bltzal ra, done; la v1, 1f; subu v0, v1, ra; 1: li v1, 5"),
        [8, 5]
    );
}

#[test]
fn a_branch_in_a_delay_slot_runs_one_instruction_of_the_first_target() {
    let main = "j 1f; j 2f; li v1, 9; 1: addiu v0, v0, 1; addiu v0, v0, 2; 2: addiu v0, v0, 4";
    assert_eq!(results(main), [5, 0]);
}

#[test]
fn overflow_leaves_the_destination_alone() {
    assert_eq!(
        exception("li v0, 0x7fffffff; here: addi v0, v0, 1"),
        [12 << 2, 0, 0, 0x7fff_ffff]
    );
}

#[test]
fn an_exception_in_a_delay_slot_returns_to_the_branch() {
    assert_eq!(
        exception("here: b done; syscall")[..2],
        [0xc000_0000 | 8 << 2, 0]
    );
    assert_eq!(
        exception("here: bnez zero, done; break")[..2],
        [0x8000_0000 | 9 << 2, 0]
    );
}

#[test]
fn a_bad_address_is_recorded() {
    assert_eq!(
        exception("li v0, BUFFER; here: lw v0, 2(v0)"),
        [4 << 2, 0, BUFFER + 2, BUFFER]
    );
    assert_eq!(
        exception("li v0, BUFFER; here: sh v0, 1(v0)"),
        [5 << 2, 0, BUFFER + 1, BUFFER]
    );
    assert_eq!(
        exception("la v0, here + 2; here: jr v0; nop")[..2],
        [4 << 2, 2]
    );
}

#[test]
fn nothing_at_an_address_is_a_bus_error() {
    for address in [0x8080_0000_u32, 0xbf80_0000, 0x1f80_1078, 0xc000_0000] {
        assert_eq!(
            exception(&format!("li v0, {address}; here: lw v0, 0(v0)")),
            [7 << 2, 0, 0, address]
        );
    }
    assert_eq!(exception("li v0, 0x1f800000; here: jr v0; nop")[0], 6 << 2);
}

#[test]
fn the_gte_must_be_on_and_unknown_opcodes_are_reserved() {
    assert_eq!(
        exception("mtc0 zero, $12; here: mfc2 v0, $0")[..2],
        [11 << 2, 0]
    );
    assert_eq!(exception("here: .word 0xfc000000")[..2], [10 << 2, 0]);
}

#[test]
fn a_software_interrupt_is_taken_at_once() {
    assert_eq!(
        exception("li t0, 0x101; mtc0 t0, $12; mtc0 t0, $13; here: li v0, 1"),
        [0x100, 0, 0, 0]
    );
}

#[test]
fn an_interrupt_never_returns_to_a_gte_command() {
    assert_eq!(
        exception("li t0, 0x40000101; mtc0 t0, $12; mtc0 t0, $13; cop2 0x0180001; here: nop")[..2],
        [0x100, 0]
    );
}

#[test]
fn a_store_that_the_debug_registers_match_is_made_and_then_trapped() {
    let main = "la t0, vector; lw t0, 0(t0); li a0, BUFFER; sw t0, 0x40(zero)
                mtc0 a0, $5; li t0, -16; mtc0 t0, $9; li t0, 0xca800000; mtc0 t0, $7
                sw s7, 16(a0); here: sw s7, 4(a0)";
    let psx = run(
        main,
        "vector: j handler; handler: mfc0 v0, $14; mfc0 v1, $7; b done; nop",
    );
    assert_eq!(
        [psx.reg(Reg::V0), psx.reg(Reg::V1)],
        [psx.at("here"), 0xca80_0015]
    );
    assert_eq!(psx.read::<u32>(BUFFER + 4).unwrap(), 0x1f80_1000);
}

#[test]
fn memory_is_mirrored_in_three_segments_and_four_times_over() {
    let main = "li a0, BUFFER; li t0, 77; sw t0, 0(a0); li a0, 0xa0700000; lw v0, 0(a0); li a0, 0x100000; lw v1, 0(a0); nop";
    assert_eq!(results(main), [77, 77]);
}

#[test]
fn stores_to_an_isolated_cache_leave_memory_alone() {
    let main = "la a0, words; li t0, 0x10000; mtc0 t0, $12; sw zero, 0(a0); mtc0 zero, $12; lw v0, 0(a0); nop";
    assert_eq!(results(main)[0], 0x4433_2211);
}

/// A console's values, from `BUS` in RobertPeip/PSX.
#[test]
fn the_link_port_the_interrupt_mask_and_a_base_address_read_back() {
    let read_back = |offset: u32| {
        let main = format!(
            "li t0, 0x12345678; li t1, 0x1234; sh t1, {offset} + 2(s7); sw t0, {offset}(s7); lw v0, {offset}(s7); nop"
        );
        run(&main, "").reg(Reg::V0)
    };
    assert_eq!(
        [0x58, 0x74, 0].map(read_back),
        [0x1224_0078, 0x1234_0678, 0x1f34_5678]
    );
}
