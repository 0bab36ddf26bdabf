//! Saying why a run goes nowhere.

use psx_oracle::Oracle;

use crate::rig::image;

fn stall(main: &str, rest: &str) -> Option<String> {
    let mut psx = Oracle::boot(&image(main, rest));
    psx.run_blanks(150).unwrap();
    let state = psx.state_hash();
    let stall = psx.stall();
    assert_eq!(psx.state_hash(), state);
    stall.map(|stall| stall.to_string())
}

#[test]
fn a_stall_names_what_is_awaited_where_and_what_to_try() {
    let cases = [
        (
            "wait: li t0, 2000; 1: bnez t0, 1b; addiu t0, t0, -1; lhu t0, 0xdae(s7); b wait; nop",
            ["the sound chip", "wait", "--gdb"],
        ),
        (
            "li t0, 6; sb t0, 0x801(s7)",
            ["refused ReadN", "done", "--insert"],
        ),
        (
            "wait: lhu t0, 0x54(s7); nop; andi t0, t0, 2; beqz t0, wait; nop",
            ["link cable", "wait", "nothing is connected"],
        ),
        (
            "wait: lw t0, 0x824(s7); nop; bltz t0, wait; nop",
            ["the MDEC", "wait", "--gdb"],
        ),
        (
            "la t1, ready; wait: lw t0, 0(t1); nop; beqz t0, wait; nop",
            ["(ready), with the screen black", "wait", "--watch"],
        ),
    ];
    for (main, parts) in cases {
        let said = stall(main, "ready: .word 0").unwrap();
        assert!(parts.iter().all(|part| said.contains(part)), "{said}");
    }
}

#[test]
fn a_program_that_has_ended_or_is_drawing_or_printing_has_not_stalled() {
    let fill =
        "1: li t0, 0x02000000; sw t0, GP0(s7); sw zero, GP0(s7); li t0, 0x100010; sw t0, GP0(s7)";
    let print = "1: li a0, 46; jal B; li t1, 0x3d";
    let pause = "li t2, 50000; 2: lw t0, 0x824(s7); bnez t2, 2b; addiu t2, t2, -1; b 1b; nop";
    for main in [
        String::new(),
        format!("{fill}; {pause}"),
        format!("{print}; {pause}"),
    ] {
        assert_eq!(stall(&main, ""), None, "{main}");
    }
}

#[test]
fn a_program_that_is_working_through_memory_has_not_stalled() {
    let sum = "li t1, BUFFER; 1: andi t2, t2, 0xffc; addu t3, t1, t2; lw t0, 0(t3); addiu t2, t2, 4; b 1b; addu v0, v0, t0";
    assert_eq!(stall(sum, ""), None);
}
