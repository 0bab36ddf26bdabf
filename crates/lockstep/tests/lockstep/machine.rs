//! What `[machine]` puts in the console, and the steps that work it.

use lockstep::{Cache, Plan, Profile, Scenario};
use psx_disc::DiscBuilder;

use crate::ball::*;

#[test]
fn a_step_holds_the_second_pad_and_presses_analog_for_its_own_frames() {
    let machine = "machine = { controller = 'dualshock', controller2 = 'digital' }";
    let steps = "[
        'expect u8[port1 + 1] == 0x41', 'play 2 right+p2.cross+dt=15', 'expect u16[port2 + 2] == 0xbfff',
        'play 1 analog', 'play 2 none', 'expect u16[port2 + 2] == 0xffff', 'expect u8[port1 + 1] == 0x73',
        'expect ticks - first == 60']";
    let scenario = format!(
        "pad = '1 none'\ncompare.steps = {}",
        steps.replacen('[', "['let first = ticks',", 1)
    );
    let outcome = try_compare(machine, &scenario, Fault::None).unwrap();
    assert_eq!(
        (
            found(&outcome),
            outcome.column("x").unwrap().samples[0].original
        ),
        (None, 106.into())
    );

    for (step, setting) in [
        ("p2.cross", "controller2 = \"digital\""),
        ("analog", "controller = \"dualshock\""),
    ] {
        let error =
            try_compare("", &format!("compare.steps = 'play 1 {step}'"), Fault::None).unwrap_err();
        assert_says(error, &["run.toml:1", setting]);
    }
}

/// Reads the first word of `DATA.BIN` through the kernel, over and over; 0 if it cannot be opened.
const READER: &str = r#"
main_loop:  la a0, name; li a1, 1
            jal kernel; li t1, 0x32             # open
            la a1, word
            bltz v0, 1f; sw zero, 0(a1)
            move s0, v0
            move a0, s0; li a2, 2048
            jal kernel; li t1, 0x34             # read
            move a0, s0
            jal kernel; li t1, 0x36             # close
1:          b main_loop; nop
kernel:     li t2, 0xb0
            jr t2; nop
word:       .space 2048
name:       .asciz "cdrom:DATA.BIN;1"
"#;

#[test]
fn discs_are_inserted_beside_an_executable_and_changed_by_a_step() {
    let folder = tempfile::tempdir().unwrap();
    let paths = [7, 8].map(|number| {
        let path = folder.path().join(format!("{number}.cue"));
        let disc =
            DiscBuilder::new("DATA").file_at("DATA.BIN", psx_disc::Lba(100), vec![number; 2048]);
        disc.build().unwrap().save(&path).unwrap();
        path
    });
    let profile = format!(
        "machine.insert = {paths:?}\nframe.boundary = ['main_loop']\nfields.byte = 'u8[word]'"
    );
    let byte = |steps: &str| {
        let (lines, traced) = trace_of(
            READER,
            &profile,
            &format!("pad = '1 none'\ncompare.steps = {steps}"),
        );
        traced.map(|()| lines[1].clone())
    };
    assert_eq!(byte("''").unwrap(), "7");
    assert_eq!(
        byte(
            "['play 2 lid', 'expect byte == 0', 'play 1 disc=2', 'play none until byte within 999']"
        )
        .unwrap(),
        "8"
    );
    assert_says(
        byte("'play 1 disc=3'").unwrap_err(),
        &["run.toml:2", "the set has 2"],
    );
}

#[test]
fn the_second_slot_has_a_card_if_the_profile_says_so() {
    let source = r#"
            jal kernel; li t1, 0x4a             # InitCARD
            jal kernel; li t1, 0x4b             # StartCARD
            li t2, 0xa0; jalr t2; li t1, 0x70   # _bu_init
            la a0, name; li a1, 0x10202
            jal kernel; li t1, 0x32             # open, to make a file of one block
done:       b done; nop
kernel:     li t2, 0xb0
            jr t2; nop
name:       .asciz "bu10:SAVE"
"#;
    for (has_card, opened) in [(true, "1"), (false, "0")] {
        let profile = format!(
            "machine.card2 = {has_card}\nframe.boundary = 'done'\nfields.opened = 's32($v0) >= 0'"
        );
        let (lines, traced) = trace_of(source, &profile, "pad = '1 none'");
        traced.unwrap();
        assert_eq!(lines[1], opened);
    }
}

#[test]
fn a_fraction_sets_the_processors_speed() {
    let passes = |overclock: &str| -> f64 {
        let source = "again: lw t0, 0(s1); nop; xor s2, s2, s0; b again; addiu s0, s0, 1";
        let profile =
            format!("machine.overclock = {overclock}\nframe.blanks = 9\nfields.passes = '$s0'");
        let (lines, traced) = trace_of(source, &profile, "pad = '1 none'");
        traced.unwrap();
        lines[1].parse().unwrap()
    };
    for (overclock, times) in [("0.5", 0.5), ("1.25", 1.25), ("'1 + 1'", 2.0)] {
        assert!(
            (passes(overclock) / passes("1") - times).abs() < 0.01,
            "{overclock}"
        );
    }
    assert_says(
        try_plan("machine.overclock = 0", "").unwrap_err(),
        &["from 0.01 to 255"],
    );
}

/// A ROM that waits for three blanks, runs a shell at 0x80030000, and leaves `mark` at 0x100.
fn rom(mark: u32) -> Vec<u8> {
    let source = format!(
        "   li s0, 0x1f801070; li s1, 3
        1:  lw t0, 0(s0); nop; andi t0, t0, 1; beqz t0, 1b; nop
            addiu s1, s1, -1; bnez s1, 1b; sw zero, 0(s0)
            li t0, {mark}; sw t0, 0x100(zero)
            li t0, 0x80030000; li t1, 0x03e00008; sw t1, 0(t0); sw zero, 4(t0)
            jalr t0; nop"
    );
    let mut bytes = psx_oracle::asm::assemble(0xbfc0_0000, &source)
        .unwrap()
        .bytes()
        .to_vec();
    bytes.resize(512 << 10, 0);
    bytes
}

#[test]
fn a_rom_takes_the_kernels_place_and_a_cached_boot_is_of_its_content() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rom.bin");
    let profile = format!(
        "version = 1\nmachine.bios = {path:?}\nboot = {{ limit = 2, do = 'play 2 none' }}\nframe.blanks = 1\n\
         fields = {{ mark = 'u32[0x100]', time = 'blanks', ran = '$s7' }}"
    );
    let profile = Profile::parse("profile.toml", &profile).unwrap();
    let plan = Plan::new(&profile, &Scenario::parse("run", "pad = '1 none'").unwrap()).unwrap();
    for mark in [7, 7, 8] {
        std::fs::write(&path, rom(mark)).unwrap();
        let original =
            original_from("li s7, 1; done: b done; nop").cached_in(Cache::new(folder.path()));
        let (lines, traced) = try_trace(&original, &plan, "");
        traced.unwrap();
        assert_eq!(lines[1], format!("{mark},6,1"));
    }
}
