//! The kernel's events, interrupt chains, threads, counters and pad driver.

use psx_oracle::Table::{A, B, C};
use psx_oracle::{Controller, Oracle, Reg};
use psx_pad::{Buttons, Pad};

use crate::rig::{BUFFER, FAILED, Rig, idle, image, run};

/// Lets the blank interrupt.
const UNMASK: &str = "li t0, 1; sw t0, I_MASK(s7); li a0, 2; syscall";
/// Adds a hexadecimal digit, from `a3`, to `trail`.
const MARK: &str = "
    mark: la t0, trail; lw t1, 0(t0); nop; sll t1, t1, 4; or t1, t1, a3; jr ra; sw t1, 0(t0)
    trail: .word 0";

#[test]
fn entering_a_critical_section_says_whether_it_was_outside_one() {
    let main = "li a0, 2; syscall; mfc0 s0, $12; li a0, 1; syscall; move s1, v0; mfc0 s2, $12; li a0, 1; syscall";
    let psx = run(main, "");
    let [outside, first, inside, second] =
        [Reg::S0, Reg::S1, Reg::S2, Reg::V0].map(|reg| psx.reg(reg));
    assert_eq!(
        [outside & 0x401, first, inside & 0x401, second],
        [0x401, 1, 0, 0]
    );
}

#[test]
fn an_event_is_pending_from_its_delivery_until_it_is_tested() {
    let mut psx = idle();
    let event = psx.kernel(B, 0x08, &[0xf000_0009, 0x20, 0x2000, 0]);
    assert_eq!(event, 0xf100_0005);
    let mut deliver_and_test = |before: u32, spec: u32| {
        psx.kernel(B, before, &[event]);
        psx.kernel(B, 0x07, &[0xf000_0009, spec]);
        [(); 2].map(|()| psx.kernel(B, 0x0b, &[event]))
    };
    let (close, test, enable, disable) = (0x09, 0x0b, 0x0c, 0x0d);
    assert_eq!(deliver_and_test(test, 0x20), [0, 0]);
    assert_eq!(deliver_and_test(enable, 0x20), [1, 0]);
    assert_eq!(deliver_and_test(test, 0x21), [0, 0]);
    assert_eq!(deliver_and_test(disable, 0x20), [0, 0]);
    deliver_and_test(close, 0x20);
    assert_eq!(deliver_and_test(enable, 0x20), [0, 0]);
}

#[test]
fn events_run_out_at_16_less_the_5_that_the_cd_driver_holds_until_it_is_removed() {
    let mut psx = idle();
    let open_all = |psx: &mut Oracle| {
        let opened = std::iter::repeat_with(|| psx.kernel(B, 0x08, &[1, 2, 0x2000, 0]));
        opened.take_while(|&handle| handle != FAILED).count()
    };
    assert_eq!(open_all(&mut psx), 11);
    psx.kernel(A, 0x72, &[]);
    assert_eq!(open_all(&mut psx), 5);
}

#[test]
fn waiting_for_the_blanks_event_takes_a_blank_each_time() {
    let open = "li a0, 0xf2000003; li a1, 2; li a2, 0x2000; jal B; li t1, 8; move s0, v0";
    let wait = "move a0, s0; jal B; li t1, 0x0a";
    let main = format!(
        "{open}; {wait}; move s1, v0; move a0, s0; jal B; li t1, 0x0c; {UNMASK}; {wait}; {wait}"
    );
    let psx = run(&main, "");
    assert_eq!(
        (psx.reg(Reg::S1), psx.reg(Reg::V0), psx.blanks()),
        (0, 1, 2)
    );
}

#[test]
fn a_counters_event_calls_back_at_its_rate() {
    let mut psx = run(
        "li a0, 2; syscall",
        "tick: li t0, BUFFER; lw t1, 0(t0); nop; addiu t1, t1, 1; jr ra; sw t1, 0(t0)",
    );
    let event = psx.kernel(B, 0x08, &[0xf200_0002, 2, 0x1000, psx.at("tick")]);
    psx.kernel(B, 0x0c, &[event]);
    assert_eq!(
        [
            psx.kernel(B, 0x02, &[2, 9999, 0x1001]),
            psx.kernel(B, 0x04, &[2])
        ],
        [1, 1]
    );
    psx.wait(105_000);
    assert_eq!(psx.read::<u32>(BUFFER).unwrap(), 10);
}

/// Three entries that leave a trail, and a hook that ends the interrupt as the SDK's does.
fn chained() -> Oracle {
    let rest = format!(
        "early: .word 0, second, first, 0
         late: .word 0, second, declines, 0
         later: .word 0, 0, third, 0
         first: li v0, 2; b mark; li a3, 1
         second: b mark; move a3, a0
         declines: li v0, 0; b mark; li a3, 3
         third: b mark; li a3, 4
         buffer: .word hooked, BUFFER, 0, 4; .space 32
         hooked: jal mark; addu a3, v0, s0
                 li t0, IO; sw zero, I_STAT(t0); j B; li t1, 0x17
         {MARK}"
    );
    let mut psx = run(UNMASK, &rest);
    for (priority, entry) in [(2, "later"), (2, "late"), (0, "early")] {
        psx.kernel(C, 0x02, &[priority, psx.at(entry)]);
    }
    psx.kernel(B, 0x19, &[psx.at("buffer")]);
    psx
}

fn trail_of_next_blank(psx: &mut Oracle) -> u32 {
    psx.write(psx.at("trail"), 0_u32).unwrap();
    psx.run_blanks(1).unwrap();
    psx.wait(5000);
    psx.word("trail")
}

#[test]
fn an_interrupt_walks_the_chains_by_priority_and_then_the_hook() {
    let mut psx = chained();
    // The kernel's own handler, at priority 1, ends a blank's interrupt unless told not to.
    assert_eq!(trail_of_next_blank(&mut psx), 0x12);
    assert_eq!(psx.kernel(C, 0x0a, &[3, 0]), 1);
    assert_eq!(trail_of_next_blank(&mut psx), 0x12345);
    psx.kernel(C, 0x03, &[2, psx.at("later")]);
    assert_eq!(trail_of_next_blank(&mut psx), 0x1235);
    psx.kernel(B, 0x18, &[]);
    psx.kernel(C, 0x0d, &[0, 1]);
    assert_eq!(trail_of_next_blank(&mut psx), 0x123);
}

#[test]
fn an_interrupt_leaves_every_register_but_k0() {
    let mut psx = chained();
    psx.kernel(C, 0x0a, &[3, 0]);
    let kept = || Reg::all().filter(|&reg| reg != Reg::ZERO && reg != Reg::K0);
    kept().for_each(|reg| psx.set_reg(reg, 0x100 + reg.index() as u32));
    assert_eq!(trail_of_next_blank(&mut psx), 0x12345);
    assert!(kept().all(|reg| psx.reg(reg) == 0x100 + reg.index() as u32));
}

#[test]
fn the_pad_driver_fills_its_buffers_at_each_blank() {
    let main = "li a0, BUFFER; li a1, 34; addiu a2, a0, 64; li a3, 34; jal B; li t1, 0x12; jal B; li t1, 0x13";
    let mut psx = run(main, "");
    let after_blank = |psx: &mut Oracle, held: Buttons| {
        psx.set_pad(0, Pad::holding(held));
        psx.run_blanks(1).unwrap();
        psx.wait(5000);
        assert_eq!(
            psx.pc() & !4,
            psx.at("done") & !4,
            "the blank was not acknowledged"
        );
        psx.read::<[u8; 4]>(BUFFER).unwrap()
    };
    assert_eq!(after_blank(&mut psx, Buttons::CROSS), [0, 0x41, 0xff, 0xbf]);
    assert_eq!(psx.read::<u8>(BUFFER + 64).unwrap(), 0xff);
    psx.kernel(B, 0x14, &[]);
    assert_eq!(after_blank(&mut psx, Buttons::UP), [0, 0x41, 0xff, 0xbf]);

    assert_eq!(psx.kernel(B, 0x15, &[0x2000_0001, BUFFER]), 2);
    assert_eq!(
        u32::from_le_bytes(after_blank(&mut psx, Buttons::START)),
        0xffff_f7ff
    );
    assert_eq!(psx.kernel(B, 0x16, &[]), 0xffff_f7ff);
}

#[test]
fn change_clear_pad_leaves_the_blank_to_the_program() {
    let mut psx = chained();
    psx.kernel(B, 0x13, &[]);
    let hooked = psx.at("hooked");
    for (clears, pending) in [(1, 0), (0, 1)] {
        psx.kernel(B, 0x5b, &[clears]);
        psx.run_to(hooked, 2).unwrap();
        assert_eq!(psx.input(0x70) & 1, pending);
    }
}

#[test]
fn threads_take_turns_with_their_own_registers() {
    let main = "la a0, other; li a1, BUFFER; li a2, 5; jal B; li t1, 0x0e; move s0, v0
                jal mark; li a3, 1; move a0, s0; jal B; li t1, 0x10
                jal mark; li a3, 2; move a0, s0; jal B; li t1, 0x10
                move s1, v0; move a0, s0; jal B; li t1, 0x0f";
    let other = "other: jal mark; move a3, gp; addiu gp, gp, 1; li s0, 0; li a0, 0xff000000; jal B; li t1, 0x10; b other; nop";
    let psx = run(main, &format!("{other}\n{MARK}"));
    assert_eq!(
        [psx.word("trail"), psx.reg(Reg::S0), psx.reg(Reg::S1)],
        [0x1526, 0xff00_0001, 1]
    );
}

#[test]
fn the_sdks_patches_land_where_they_do_no_harm() {
    // As libgte, libcard and libpad do: a new start for the exception handler, a jump written
    // after an address that is read from it, and zeros at distances from `ChangeClearPAD`.
    let main = format!(
        "jal B; li t1, 0x56; lw s0, 0x18(v0); nop
         move a0, s0; la a1, new_start; li a2, 56; jal A; li t1, 0x2a
         lhu t0, 0x70(s0); lhu t1, 0x74(s0); sll t0, t0, 16; addu t0, t0, t1; sw s7, 0x28(t0)
         jal B; li t1, 0x57; lw s0, 0x16c(v0); nop
         sw zero, 0x594(s0); sw zero, 0x62c(s0); sw s7, 0x9c8(s0); sw zero, 0x1988(s0)
         addiu t0, s0, 0x884; jalr t0; nop; li a0, 0; jal B; li t1, 0x5b
         {UNMASK}; li v0, 1; li v1, 2; li at, 3"
    );
    let new_start =
        "new_start: nop; nop; li k0, 0x100; lw k0, 8(k0); nop; lw k0, 0(k0); nop; addi k0, k0, 8
                     sw at, 4(k0); sw v0, 8(k0); sw v1, 12(k0); sw ra, 0x7c(k0); mfc0 v0, $13; nop";
    let mut psx = Oracle::boot(&image(&main, new_start));
    psx.run_blanks(3).unwrap();
    assert_eq!(
        [
            psx.pc(),
            psx.reg(Reg::V0),
            psx.reg(Reg::V1),
            psx.reg(Reg::AT)
        ],
        [psx.at("done"), 1, 2, 3]
    );
}

/// Whether the blank is still pending when the program's own hook is reached.
fn hook_sees_blank(psx: &mut Oracle) -> bool {
    psx.run_to(psx.at("hooked"), 2).unwrap();
    psx.input(0x70) & 1 != 0
}

/// The address of `ChangeClearPAD`, which patches count from.
fn pad_driver(psx: &mut Oracle) -> u32 {
    let table = psx.kernel(B, 0x57, &[]);
    psx.read(table + 4 * 0x5b).unwrap()
}

/// psx-spx, `patch_no_pad_card_auto_ack`.
#[test]
fn a_patch_stops_the_pad_driver_acknowledging_the_blank() {
    let mut psx = chained();
    psx.kernel(B, 0x13, &[]);
    assert!(!hook_sees_blank(&mut psx));
    let driver = pad_driver(&mut psx);
    psx.write(driver + 0x62c, [0_u32; 9]).unwrap();
    psx.kernel(B, 0x5b, &[1]);
    assert!(hook_sees_blank(&mut psx));
}

/// As OpenBIOS does.
#[test]
fn starting_and_stopping_the_pads_sets_who_acknowledges_the_blank() {
    let mut psx = idle();
    for (start, stop) in [(0x13, 0x14), (0x4b, 0x4c)] {
        assert_eq!(psx.kernel(B, 0x5b, &[0]), 0);
        psx.kernel(B, start, &[]);
        assert_eq!(
            [psx.kernel(B, 0x5b, &[0]), psx.kernel(C, 0x0a, &[3, 0])],
            [1, 0]
        );
        psx.kernel(B, stop, &[]);
        assert_eq!(psx.kernel(C, 0x0a, &[3, 1]), 1);
    }
}

/// psx-spx, `patch_optional_pad_output`, and "Old Method, one motor, no config commands".
#[test]
fn what_a_program_gives_for_the_pad_is_sent_with_each_poll() {
    let main = "li a0, BUFFER; li a1, 34; addiu a2, a0, 64; li a3, 34; jal B; li t1, 0x12; jal B; li t1, 0x13";
    let mut psx = run(main, "output_bytes: .byte 1, 0x40, 1, 0, 0, 0, 0");
    psx.plug(0, Controller::DualShock);
    let driver = pad_driver(&mut psx);
    psx.call(driver + 0x7a0, &[psx.at("output_bytes"), 3, 0, 0])
        .unwrap();
    psx.run_blanks(2).unwrap();
    assert_eq!(psx.rumble(0), [0, 0], "unpatched, 0x40 is sent as 1");
    psx.write(driver + 0x3d8, [0x0055_1024_u32, 0, 0, 0])
        .unwrap();
    psx.run_blanks(2).unwrap();
    assert_ne!(psx.rumble(0), [0, 0]);
}

/// psx-spx, `early_card_irq_patch` and `patch_uninstall_early_card_irq_handler`.
#[test]
fn init_card_gives_libcards_patch_spare_memory_to_write_to() {
    let mut psx = run("li a0, 1; jal B; li t1, 0x4a; jal B; li t1, 0x4b", "");
    let table = psx.kernel(B, 0x56, &[]);
    let call = psx.read::<u32>(table + 4 * 6).unwrap() + 0x70;
    let [high, low] = psx
        .read::<[u32; 2]>(call)
        .unwrap()
        .map(|word| word & 0xffff);
    let patched = (high << 16) + low + 0x28;
    assert!((0x500..0xc000).contains(&(patched & 0x1f_ffff)));
    assert_eq!(psx.read::<[u32; 5]>(patched).unwrap(), [0; 5]);
    psx.write(patched, [u32::MAX; 5]).unwrap();
    psx.run_blanks(2).unwrap();
    psx.write(call, [0_u32; 3]).unwrap();
    psx.run_blanks(2).unwrap();
    psx.finish();
}
