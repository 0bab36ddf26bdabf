//! The recompiler and the skipping of idle loops against the plain interpreter, on seeded random
//! programs. `ORACLE_SEEDS=N` tries N of each kind in place of the usual number.

use std::fmt::Write;

use fastrand::Rng;
use psx_disc::Exe;
use psx_oracle::asm::assemble;
use psx_oracle::{Config, Cycles, Image, Oracle, Reg, Statistics, Stop, Watch};

use crate::rig::{CPUS, boot_on};

const BODY: u32 = 0x8002_0000;
const BODY_WORDS: u32 = 512;
const DATA: u32 = 0x8010_0000;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("ORACLE_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// Starts a counter's interrupts, and goes to the body.
fn start(period: u32) -> String {
    format!(
        "li k0, 0x1f801000; li k1, {period}; sw k1, 0x128(k0); li k1, 0x58; sw k1, 0x124(k0)
         li k1, 0x41; sw k1, 0x74(k0); li k1, 0x40000401; mtc0 k1, $12; j {BODY}; nop"
    )
}

/// Adds every exception into a sum, and resumes somewhere in the body, whatever went wrong.
const HANDLER: &str = "
    mfc0 k0, $13; mfc0 k1, $14; nop; xor k0, k0, k1; mfc0 k1, $6; nop; addu k0, k0, k1
    lw k1, 0x40(zero); nop; addu k0, k0, k1; sll k1, k1, 5; addu k0, k0, k1; sw k0, 0x40(zero)
    li k1, 0x1f801000; sw zero, 0x70(k1); li k1, 0x40000404; mtc0 k1, $12
    srl k0, k0, 7; andi k0, k0, 0x7fc; li k1, 0x80020000; or k0, k0, k1
    jr k0; rfe";

/// Registers that the random code seldom writes, and what they point to.
const POINTERS: [(Reg, u32); 8] = [
    (Reg::S0, DATA),
    (Reg::SP, 0x807f_ff00),
    (Reg::S2, 0x1f80_0100),
    (Reg::A3, 0xa010_0000),
    (Reg::S4, 0x0010_0000),
    (Reg::S5, 0x1f80_1100),
    (Reg::S6, BODY + 0x400),
    (Reg::S7, 0x1f80_0380),
];

fn awkward_value(rng: &mut Rng) -> u32 {
    match rng.u32(..4) {
        0 => rng
            .choice([0, 1, u32::MAX, 0x8000_0000, 0x7fff_ffff, 0x8000, 32])
            .unwrap(),
        1 => POINTERS[rng.usize(..8)].1,
        _ => rng.u32(..),
    }
}

/// Mostly a few registers, so that neighbours depend on each other; some live in host registers.
fn register(rng: &mut Rng) -> u32 {
    match rng.u32(..400) {
        0 => rng.u32(..32),
        _ => rng.choice([0, 1, 2, 3, 4, 6, 8, 8, 9, 10, 17, 31]).unwrap(),
    }
}

fn instruction(rng: &mut Rng, index: u32) -> u32 {
    let (rs, rt, rd) = (
        register(rng) << 21,
        register(rng) << 16,
        register(rng) << 11,
    );
    let pointer = (POINTERS[rng.usize(..8)].0.index() as u32) << 21;
    let mut pick = |choices: &[u32]| choices[rng.usize(..choices.len())];
    let special = pick(&[
        0, 2, 3, 4, 6, 7, 16, 17, 18, 19, 24, 25, 26, 27, 32, 33, 33, 34, 35, 36, 37, 38, 39, 42,
        43,
    ]);
    let memory = pick(&[
        32, 33, 34, 35, 35, 35, 36, 37, 38, 40, 41, 42, 43, 43, 46, 50, 58,
    ]);
    let (branch, sign) = (pick(&[1, 4, 5, 6, 7]), pick(&[0, 1, 16, 17, 3, 18]) << 16);
    let unaligned = matches!(memory, 32 | 34 | 36 | 38 | 40 | 42 | 46) || rng.u32(..30) == 0;
    let offset = rng.i16(-64..160) as u16 as u32 & if unaligned { !0 } else { !3 };
    let target = (index + rng.u32(..40)).saturating_sub(12) % BODY_WORDS;
    let distance = target.wrapping_sub(index + 1) & 0xffff;
    match rng.u32(..100) {
        0..26 => rs | rt | rd | rng.u32(..32) << 6 | special,
        26..42 => {
            rng.u32(8..16) << 26 | rs | rt | awkward_value(rng) >> (16 * rng.u32(..2)) & 0xffff
        }
        42..46 => pointer | rd | 33,
        46..70 => memory << 26 | pointer | rt | offset,
        70..73 => memory << 26 | rs | rt | offset,
        73..75 => 15 << 26 | rt | rng.choice([0x8010, 0x1f80, 0xbfc0, 0x8002]).unwrap(),
        75..85 if branch == 1 => 1 << 26 | rs | sign | distance,
        75..85 => branch << 26 | rs | rt | distance,
        85..87 => rng.u32(2..4) << 26 | (BODY + 4 * target) >> 2 & 0x03ff_ffff,
        87..89 => rng.choice([31 << 21, 22 << 21, rs]).unwrap() | rd | rng.u32(8..10),
        89..95 => 0x12 << 26 | rng.u32(..4) << 22 | rt | rng.u32(..32) << 11,
        95..98 => 0x4a00_0000 | rng.u32(..1 << 25),
        98 => 0x10 << 26 | rng.choice([0, 4]).unwrap() << 21 | rt | rng.u32(12..15) << 11,
        _ => rng.u32(..),
    }
}

/// One console on each CPU, with the same random registers, data and handler.
fn pair(rng: &mut Rng, body: &[u8], handler: &str) -> [Oracle; 2] {
    let image = Image::from_asm(&start(rng.u32(200..60_000))).unwrap();
    let regs = Reg::all().map(|reg| (reg, awkward_value(rng)));
    let regs: Vec<_> = regs.chain(POINTERS).collect();
    let data: Vec<u32> = (0..256).map(|_| awkward_value(rng)).collect();
    let mut config = Config::default();
    config.overclock = rng
        .choice(["1", "1", "3", "0.7", "1.37"])
        .unwrap()
        .parse()
        .unwrap();
    CPUS.map(|cpu| {
        config.cpu = cpu;
        let mut psx = Oracle::boot_with(&image, &config);
        psx.write_bytes(BODY, body).unwrap();
        psx.patch(BODY + body.len() as u32, &format!("nop; j {BODY}; nop"))
            .unwrap();
        psx.patch(0x8000_0080, handler).unwrap();
        for at in [DATA - 0x100, 0x1f80_0000] {
            psx.write_bytes(at, bytemuck::cast_slice(&data)).unwrap();
        }
        regs.iter()
            .for_each(|&(reg, value)| psx.set_reg(reg, value));
        psx
    })
}

/// Runs both, and insists on the same stop, at the same time, with the same registers.
fn run_both(seed: u64, pair: &mut [Oracle; 2], time: Cycles) -> Option<Stop> {
    let [reference, fast] = pair.each_mut().map(|psx| {
        let stop = psx.run_for(time).map_err(|error| error.to_string());
        let regs: Vec<u32> = Reg::all().map(|reg| psx.reg(reg)).collect();
        (stop, psx.cycles(), psx.pc(), regs)
    });
    assert_eq!(reference, fast, "seed {seed}");
    reference.0.ok()
}

fn finish(seed: u64, [reference, fast]: &[Oracle; 2]) -> [Statistics; 2] {
    assert_eq!(reference.state_hash(), fast.state_hash(), "seed {seed}");
    [reference.statistics(), fast.statistics()]
}

fn random_body(rng: &mut Rng) -> Vec<u8> {
    (0..BODY_WORDS)
        .flat_map(|index| instruction(rng, index).to_le_bytes())
        .collect()
}

#[test]
fn random_instructions_give_the_same_state_at_the_same_cycle() {
    let (mut all, mut interpreted) = (0, 0);
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let body = random_body(rng);
        let mut pair = pair(rng, &body, HANDLER);
        for _ in 0..20 {
            run_both(seed, &mut pair, Cycles(rng.u64(1..8000)));
        }
        let [reference, fast] = finish(seed, &pair);
        (all, interpreted) = (all + reference.interpreted, interpreted + fast.interpreted);
    }
    if cfg!(target_arch = "x86_64") {
        assert!(
            interpreted < all / 2,
            "{interpreted} of {all} were not recompiled"
        );
    }
}

/// The body runs from addresses that share its lines of the instruction cache, and uncached.
#[test]
fn misses_of_the_instruction_cache_fall_at_the_same_cycle() {
    let handler = HANDLER.replace("andi k0, k0, 0x7fc; li k1, 0x80020000;", "andi k0, k0, 0x37fc; sll k1, k0, 23; srl k1, k1, 31; sll k1, k1, 29; or k0, k0, k1; li k1, 0x80020000;");
    assert_ne!(handler, HANDLER);
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let body: Vec<u8> = (0..8).flat_map(|_| random_body(rng)).collect();
        let mut pair = pair(rng, &body, &handler);
        for _ in 0..20 {
            run_both(seed, &mut pair, Cycles(rng.u64(1..8000)));
        }
        finish(seed, &pair);
    }
}

#[test]
fn breakpoints_watchpoints_and_restores_fall_at_the_same_instructions() {
    let (mut breakpoints, mut accesses) = (0, 0);
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let body = random_body(rng);
        let mut pair = pair(rng, &body, HANDLER);
        let (mut snapshot, mut points) = (pair[0].snapshot(), Vec::new());
        for _ in 0..150 {
            let (code, data) = (
                BODY + 4 * rng.u32(..BODY_WORDS),
                rng.choice([DATA, 0x1f80_0100]).unwrap() + rng.u32(..128),
            );
            let kind = rng
                .choice([Watch::Writes, Watch::Changes, Watch::Reads])
                .unwrap();
            match rng.u32(..40) {
                0..4 => points.push(pair.each_mut().map(|psx| psx.break_at(code).unwrap())[0]),
                4 => points.push(pair.each_mut().map(|psx| psx.watch(data, 9, kind).unwrap())[0]),
                5..8 => points
                    .pop()
                    .into_iter()
                    .for_each(|id| pair.iter_mut().for_each(|psx| psx.remove(id))),
                8 => snapshot = pair[1].snapshot(),
                9 => pair
                    .iter_mut()
                    .for_each(|psx| psx.restore(&snapshot).unwrap()),
                _ => {}
            }
            match run_both(seed, &mut pair, Cycles(rng.u64(1..1000))) {
                Some(Stop::Breakpoint(_)) => breakpoints += 1,
                Some(Stop::Watch(_)) => accesses += 1,
                _ => {}
            }
        }
        finish(seed, &pair);
    }
    assert!(
        breakpoints > 500 && accesses > 100,
        "{breakpoints} and {accesses}"
    );
}

/// An unrolled loop of 64 KB, entered at every word, once outgrew the recompiler's buffer for ever.
#[test]
fn code_that_is_entered_everywhere_is_compiled_once() {
    let copy = "lw t5, 0(s3); sw s0, 4(s3)\n".repeat(63) + "jr ra; nop\n";
    let source = format!(
        "   la s2, copies; li s3, {DATA}
         1: addiu s0, s0, 4; andi t2, s0, 0xfffc; addu t2, t2, s2; jalr t2; nop; b 1b; nop
         copies: {} jr ra; nop",
        copy.repeat(128)
    );
    let image = Image::from_asm(&source).unwrap();
    let mut pair = CPUS.map(|cpu| boot_on(cpu, &image));
    run_both(0, &mut pair, Cycles(10_000_000));
    let [_, before] = finish(0, &pair);
    run_both(0, &mut pair, Cycles(10_000_000));
    let [_, after] = finish(0, &pair);
    assert_eq!(after.blocks_compiled, before.blocks_compiled);
    if cfg!(target_arch = "x86_64") {
        assert!(after.interpreted - before.interpreted < 100_000);
    }
}

/// A loop of the kind that waits: counters in registers and memory, tests of them, and polling.
fn waiting_loop(rng: &mut Rng) -> String {
    let mut source = String::new();
    for reg in ["t0", "t1", "t2"] {
        let near = rng.choice([0, 0x7fff_ffff_u32]).unwrap();
        writeln!(
            source,
            "li {reg}, {}",
            near.wrapping_add_signed(rng.i32(-9000..9000))
        )
        .unwrap();
    }
    source += "li t3, 0x80100200; 1:\n";
    for _ in 0..rng.u32(1..5) {
        let [a, b, c] = [(); 3].map(|()| rng.choice(["t0", "t1", "t2", "zero"]).unwrap());
        let (step, word) = (rng.i32(-3..4), 4 * rng.u32(..2));
        let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
        let test = pick(&["bltz", "bgez", "blez", "bgtz", "beqz", "bnez"]);
        let device = pick(&[
            "-0x90",
            "0",
            "0x10",
            "0x14",
            "0x20",
            "0x24",
            "0x714",
            "0xcae - 2",
        ]);
        let (add, less) = (pick(&["addiu", "addi"]), pick(&["slt", "sltu"]));
        let other = pick(&["addu", "subu", "add", "sub", "xor", "and", "or", "sllv"]);
        let narrow = pick(&["lbu", "lh", "sb", "sh", "sw", "lw"]);
        let line = match rng.u32(..12) {
            // The row of a store that is jumped over counts towards the cost of the next.
            11 => format!(
                "b 3f; addiu t3, t3, {step}; sw zero, 0(t3); 3: sw zero, 8(s0); lw v1, 8(s0); nop"
            ),
            0..3 => format!("{add} {a}, {a}, {step}"),
            3 => format!(
                "lw v0, {word}(s0); nop; {add} v0, v0, {step}; sw v0, {word}(s0); {test} v0, 2f; nop"
            ),
            4 => format!("{test} {a}, 2f; nop"),
            5 => format!("{less} v1, {a}, {b}; {test} v1, 2f; nop"),
            6 => format!("{other} {a}, {b}, {c}"),
            7 => format!("lw v1, {device}(s5); nop; andi v1, v1, 0x841; addu a0, a0, v1"),
            8 => format!("{narrow} {a}, {word}(s0)"),
            9 => format!("beq {a}, {b}, 2f; sll a1, {c}, 3"),
            _ => format!("{less}i v1, {a}, {}; {test} v1, 2f; nop", 1000 * step)
                .replace("sltui", "sltiu"),
        };
        writeln!(source, "{line}").unwrap();
    }
    source + "b 1b; nop; 2: addu a2, a2, t0; lw v0, 0x20(s5); nop; addu a2, a2, v0"
}

#[test]
fn skipping_idle_loops_changes_nothing() {
    // An interrupt resumes the loop with a word changed, and an overflow starts it again.
    let handler = "
        lw k0, 4(s0); nop; addiu k0, k0, 7; sw k0, 4(s0); sw zero, -0x90(s5)
        mfc0 k1, $13; mfc0 k0, $14; andi k1, k1, 0x7c; beqz k1, 1f; nop; li k0, 0x80020000
     1: jr k0; rfe";
    let (mut all, mut skipped) = (Cycles::ZERO, Cycles::ZERO);
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let program = assemble(BODY, &waiting_loop(rng)).unwrap();
        let mut pair = pair(rng, program.bytes(), handler);
        for psx in &mut pair {
            // Counter 1 counts lines.
            psx.patch(0x8003_0000, "li k0, 0x100; jr ra; sw k0, 0x14(s5)")
                .unwrap();
            psx.call(0x8003_0000, &[]).unwrap();
        }
        for _ in 0..4 {
            run_both(seed, &mut pair, Cycles(rng.u64(1..100_000)));
        }
        skipped += finish(seed, &pair)[1].skipped;
        all += pair[1].cycles();
    }
    assert!(skipped * 8 > all, "only {skipped} of {all} were skipped");
}

#[test]
fn random_bytes_as_a_program_neither_panic_nor_hang() {
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let bytes = std::iter::repeat_with(|| rng.u8(..)).take(0x2000).collect();
        // Loaded over the kernel, they are their own exception handler and never stop.
        let address = rng.choice([0x8000_0000, 0x8001_0000]).unwrap();
        let image = Image::from_exe(Exe::new(address, address + 0x100, bytes));
        let mut pair = CPUS.map(|cpu| boot_on(cpu, &image));
        run_both(seed, &mut pair, Cycles(200_000));
        finish(seed, &pair);
    }
}

#[test]
fn random_use_of_the_devices_neither_panics_nor_hangs() {
    let mut finished = 0;
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let mut source = String::from("li t0, 0x1f801000\n");
        for _ in 0..200 {
            let (first, size) = rng
                .choice([
                    (0x40, 16),
                    (0x70, 8),
                    (0x80, 128),
                    (0x80, 128),
                    (0x100, 48),
                    (0x800, 4),
                    (0x810, 8),
                    (0x820, 8),
                    (0xc00, 0x200),
                ])
                .unwrap();
            let (access, width) = rng
                .choice([
                    ("sw", 4),
                    ("sw", 4),
                    ("sh", 2),
                    ("sb", 1),
                    ("lw", 4),
                    ("lbu", 1),
                ])
                .unwrap();
            let value = rng.u32(..) & rng.choice([!0, 0x1100_0603, 0x1f, 0x0003_0020]).unwrap();
            writeln!(
                source,
                "li t1, {value}; {access} t1, {}(t0); nop",
                first + rng.u32(..size) / width * width
            )
            .unwrap();
        }
        let image = Image::from_asm(&(source + "1: b 1b; nop")).unwrap();
        let mut pair = CPUS.map(|cpu| boot_on(cpu, &image));
        // A few have DMA overwrite them, and crash.
        finished += u32::from(run_both(seed, &mut pair, Cycles(600_000)).is_some());
        finish(seed, &pair);
    }
    assert!(finished >= 30, "{finished}");
}
