//! How long code takes. The figures are a console's, from the test programs of RobertPeip/PSX
//! that each test names, and the oracle must come within a fifth of them.

use psx_oracle::{Config, Oracle, Overclock, Reg};

use crate::rig::{Rig, image, run};

/// The cycles of one pass of a loop that calls `body`, after `setup`. With an empty body it is 6.
/// Those programs divide 101 passes by 100, and so does this.
fn pass(setup: &str, body: &str) -> u32 {
    let main = format!(
        "{setup}
         li s0, 2; 1: li s1, 100; sw zero, 0x124(s7)
         2: jal body; nop; bnez s1, 2b; addiu s1, s1, -1
         lhu v0, 0x120(s7); addiu s0, s0, -1; bnez s0, 1b; nop"
    );
    run(&main, &format!("body: {body}; jr ra; nop")).reg(Reg::V0) / 100
}

/// `code`, and `nop`s to make ten instructions.
fn ten(code: &str) -> String {
    code.to_owned() + &"; nop".repeat(10 - code.split(';').count())
}

#[track_caller]
fn assert_near(ours: u32, console: u32, what: &str) {
    assert!(
        5 * ours.abs_diff(console) <= console,
        "{what}: {ours} cycles, not {console}"
    );
}

/// `TimingLoadRAM`.
#[test]
fn later_instructions_hide_part_of_a_load() {
    let cycles = [1, 2, 3, 4, 5, 6, 7].map(|gap| {
        let body = format!("lw t0, 0(a0){}; move t1, t0", "; nop".repeat(gap));
        pass("li a0, BUFFER", &ten(&body))
    });
    assert_eq!(cycles, [22, 22, 21, 20, 19, 18, 18]);
    let two = ten("lw t0, 0(a0); lw t1, 4(a0); move t2, t0; move t3, t1");
    assert_eq!(pass("li a0, BUFFER", &two), 28);
    assert_eq!(pass("li a0, 0x1f800000", &two), 16);
}

/// `TimingStoreRAM`.
#[test]
fn the_write_queue_fills_soonest_when_stores_change_row() {
    for (count, first, apart, console) in [
        (2, 0x10_0000, 0x400, 16),
        (4, 0x10_0000, 0x400, 25),
        (9, 0x10_0000, 0x400, 56),
        (5, 0x10_0000, 4, 16),
        (9, 0x10_0000, 4, 22),
        (9, 0x1f80_0000, 4, 16),
    ] {
        let setup = [0, 1, 2, 3].map(|n| format!("li a{n}, {}", first + n * apart));
        let stores: Vec<_> = (0..count)
            .map(|n| format!("sw t0, 0(a{})", n % 4))
            .collect();
        let ours = pass(&setup.join(";"), &ten(&stores.join(";")));
        assert_near(ours, console, &format!("{count} stores {apart} apart"));
    }
}

/// The delays that those programs set: `COM_DELAY`, and the drive's.
const SLOW_BUS: &str = "li t0, 0x132c; sw t0, 0x20(s7); li t0, 0x20943; sw t0, 0x18(s7)";

/// `TimingLoadReg`.
#[test]
fn a_read_takes_as_long_as_its_bus() {
    for (address, console) in [
        (0x1f80_1070_u32, [20, 20, 20]),
        (0x1f80_1814, [20, 20, 20]),
        (0x1f80_1800, [25, 42, 77]),
        (0x1f80_1da8, [35, 35, 62]),
        (0xbfc0_0000, [24, 32, 48]),
        (0x1fa0_0000, [23, 23, 27]),
        (0xfffe_0130, [16, 16, 16]),
    ] {
        let setup = format!("{SLOW_BUS}; li a0, {address}");
        let ours = ["lb", "lh", "lw"]
            .map(|load| pass(&setup, &ten(&format!("{load} t0, 0(a0); nop; move t1, t0"))));
        let is_near = (0..3).all(|size| ours[size].abs_diff(console[size]) <= 1);
        assert!(is_near, "{address:#x}: {ours:?}, not {console:?}");
    }
}

/// `TimingStoreReg`.
#[test]
fn a_write_waits_for_the_one_before_to_leave_the_bus() {
    for (address, console) in [
        (0x1f80_1110, [16, 16, 16]),
        (0x1f80_1800, [16, 32, 63]),
        (0x1f00_0000, [17, 34, 67]),
    ] {
        let setup = format!("{SLOW_BUS}; li a0, {address}");
        for (store, console) in ["sb", "sh", "sw"].into_iter().zip(console) {
            let ours = pass(&setup, &ten(&format!("{store} zero, 0(a0)")));
            assert_near(ours, console, &format!("{store} to {address:#x}"));
        }
    }
}

/// `TimingCPU`, `GTETiming` and `GTETransfer`.
#[test]
fn the_multiplier_and_the_gte_run_beside_the_cpu() {
    let operands = "li t0, 0xffff; li t1, 1";
    assert_eq!(
        pass("", &format!("{operands}; multu t0, t1; mflo t2; mfhi t3")),
        20
    );
    assert_eq!(
        pass(
            "",
            &format!("{operands}; nop; divu t0, t1; mflo t2; mfhi t3")
        ),
        48
    );
    assert_eq!(pass("", "cop2 0x0280030; mfc2 t0, $26"), 31);
    assert_eq!(pass("", "cop2 0x158002d; mfc2 t0, $7"), 13);
    assert_eq!(pass("", "cop2 0x158002d; nop; mfc2 t0, $7"), 13);
}

/// `PipelineInstructionCache` and `PipelineInstructionNoCache`.
#[test]
fn a_line_that_misses_and_an_uncached_instruction_each_add_five() {
    let calling = |first: u32, second: u32| {
        let main = format!(
            "li s2, {first}; li s3, {second}; li s1, 100; sw zero, 0x124(s7)
             1: jalr s2; nop; jalr s3; nop; bnez s1, 1b; addiu s1, s1, -1
             lhu v0, 0x120(s7); nop"
        );
        let mut psx = Oracle::boot(&image(&main, ""));
        for address in [first, second] {
            psx.patch(address, "nop; nop; nop; nop; nop; nop; jr ra; nop")
                .unwrap();
        }
        psx.finish();
        psx.reg(Reg::V0) / 101
    };
    let side_by_side = calling(0x8002_0800, 0x8002_0900);
    assert_eq!(side_by_side, 22);
    assert_eq!(calling(0x8002_0800, 0x8002_1800), side_by_side + 4 * 5);
    assert_eq!(calling(0x8002_0800, 0x0002_0800), side_by_side);
    assert_eq!(calling(0x8002_0800, 0xa002_1800), side_by_side + 8 * 5);
}

/// The cycles from starting a channel to seeing it done, with the 31 that the programs count
/// for setting it up and for one look.
fn transfer(setup: &str, channel: u32, size: u32, control: u32) -> u32 {
    let main = format!(
        "li t0, 0x0fedcba9; sw t0, 0xf0(s7); {setup}
         li s0, 2; li a0, BUFFER; li a1, {size}; li a2, {control}
         1: sw a0, {channel}(s7); sw a1, {channel} + 4(s7); sw zero, 0x124(s7); nop; nop
            sw a2, {channel} + 8(s7); nop; nop; nop; nop; nop
         2: lw t0, {channel} + 8(s7); nop; sll t0, t0, 7; bltz t0, 2b; nop
            lhu v0, 0x120(s7); addiu s0, s0, -1; bnez s0, 1b; nop"
    );
    let idle = 16;
    run(&main, "").reg(Reg::V0) - idle + 31
}

/// `DMAOTCData`, `DMACD`, `DMASPUDELAY` and `DMATimingToDevice`.
#[test]
fn a_channel_moves_words_at_its_devices_pace() {
    assert_near(
        transfer("", 0xe0, 1, 0x1100_0002),
        35,
        "one word of a table",
    );
    assert_near(transfer("", 0xe0, 511, 0x1100_0002), 575, "a table");
    assert_near(transfer("", 0xb0, 588, 0x1100_0000), 14_358, "a sector");
    assert_near(
        transfer(SLOW_BUS, 0xb0, 588, 0x1100_0000),
        40_151,
        "a slow sector",
    );
    assert_near(transfer("", 0xc0, 16, 0x1100_0001), 100, "a FIFO of sound");
    assert_near(
        transfer("", 0xc0, 0x10_0010, 0x0100_0201),
        16_607,
        "blocks of sound",
    );
}

/// The first figure is `DMAOTCData`'s, and the second from `dma/chain-looping` of
/// JaCzekanski/ps1-tests, where 16,040 cycles of work take 25,632 beside an endless list.
#[test]
fn the_cpu_waits_while_dma_has_the_bus() {
    let working_beside = |start: &str| {
        let main = format!(
            "li t0, 0x0fedcba9; sw t0, 0xf0(s7); li a0, BUFFER; sw zero, 0x124(s7); {start}
             li t1, 1603; 1: lw t0, 4(a0); nop; bnez t1, 1b; addiu t1, t1, -1
             lhu v0, 0x120(s7); nop"
        );
        run(&main, "").reg(Reg::V0)
    };
    let alone = working_beside("");
    assert_near(alone, 16_040, "the work");
    let table = "sw a0, 0xe0(s7); li t0, 511; sw t0, 0xe4(s7); li t0, 0x11000002; sw t0, 0xe8(s7)";
    assert_near(working_beside(table) - alone, 575 - 31, "beside a table");
    let list = "li t0, 0x100000; sw t0, 0(a0); sw a0, 0xa0(s7); li t0, 0x01000401; sw t0, 0xa8(s7)";
    assert_near(working_beside(list), 25_632, "beside a list");
}

#[test]
fn the_clock_may_be_any_fraction_of_a_consoles() {
    let [slow, usual, fast] = ["0.25", "1", "2.5"].map(|times| {
        let mut config = Config::default();
        config.overclock = times.parse().unwrap();
        assert_eq!(config.overclock.to_string(), times);
        let mut psx = Oracle::boot_with(&image("1: b 1b; addiu v0, v0, 1", ""), &config);
        psx.run_blanks(1).unwrap();
        assert!(psx.cycles().0.abs_diff(566_120) < 20, "{}", psx.cycles());
        psx.reg(Reg::V0)
    });
    assert!((4 * slow).abs_diff(usual) < 200, "{slow} {usual}");
    assert!((5 * usual).abs_diff(2 * fast) < 400, "{usual} {fast}");
    for bad in ["0", "-1", "256", "NaN", "inf", "1,5", ""] {
        assert!(bad.parse::<Overclock>().is_err(), "{bad}");
    }
}
